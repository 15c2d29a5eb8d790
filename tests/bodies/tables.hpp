#pragma once

#include <isoblock/runtime/bodies.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

namespace isoblock::testing {

namespace rt = isoblock::runtime;

inline struct World {
  int rank = 0;
  int size = 1;
  std::optional<rt::Communicator> ranks;
} world;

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

}  // namespace isoblock::testing
