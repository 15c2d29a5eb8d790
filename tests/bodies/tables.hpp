#pragma once

#include <isoblock/runtime/bodies.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

namespace isoblock::testing {

namespace rt = isoblock::runtime;

inline void expect_same_bits(BodyTable const& table, BodyTable const& expected) {
  ASSERT_EQ(table.rows, expected.rows);
  ASSERT_EQ(table.columns.size(), expected.columns.size());
  for (BodyTable::Column const& column : expected.columns) {
    BodyTable::Column const& other = table.column(column.name);
    EXPECT_EQ(std::memcmp(other.values, column.values, table.rows * sizeof(double)), 0) << column.name;
    EXPECT_TRUE(other.rest == column.rest || (std::isnan(other.rest) && std::isnan(column.rest)))
        << column.name;
  }
  auto const is_same = [](Overlap const& a, Overlap const& b) {
    return a.body == b.body && a.old_body == b.old_body && a.volume == b.volume;
  };
  EXPECT_TRUE(std::equal(table.overlaps.begin(), table.overlaps.end(), expected.overlaps.begin(),
                         expected.overlaps.end(), is_same));
}

/// A host copy of the first of some 32-bit integers in a space's memory.
inline std::vector<std::int32_t> integers_of(std::shared_ptr<void> const& data, std::int64_t count) {
  rt::Mesh carrier;
  carrier.levels.emplace_back().vertex_count = count;
  carrier.attributes = {{"labels", {io::Number::int32, 1, data}}};
  rt::Mesh const copy = rt::moved_to({rt::Space::host}, carrier);
  auto const* const first = static_cast<std::int32_t const*>(copy.attributes[0].values.data.get());
  return {first, first + count};
}

}  // namespace isoblock::testing
