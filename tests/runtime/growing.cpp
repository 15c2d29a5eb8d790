// The rows that a host reports while it emits.

#include <isoblock/runtime.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <thread>

namespace {

namespace rt = isoblock::runtime;

TEST(OnRows, ReportsOnlyRowsThatAreFinal) {
  if (std::thread::hardware_concurrency() > 100) GTEST_SKIP() << "so many threads take it in one portion";
  constexpr std::int64_t count = 34;
  constexpr std::int64_t layers = 2000;
  std::vector<float> values(count * count * layers);
  for (std::size_t n = 0; n < values.size(); ++n)
    values[n] = static_cast<float>(n % count) + std::sin(1e-4F * static_cast<float>(n));
  rt::Domain const grid({rt::Space::host}, {{count}, {count}, {layers}});
  rt::Field const field{isoblock::io::Number::float32,
                        rt::Space::host,
                        {{values.data(), {count, count, layers}, {1, count, count * count}}}};

  // Each row as it was when it was first called final. Both kinds have three numbers of four bytes.
  constexpr std::size_t row_bytes = 12;
  std::string vertices;
  std::string simplices;
  auto const append = [](std::string& bytes, rt::Array const& array, std::int64_t rows) {
    ASSERT_GE(rows * row_bytes, bytes.size());
    bytes.append(static_cast<char const*>(array.data.get()) + bytes.size(), rows * row_bytes - bytes.size());
  };
  rt::Options options;
  options.on_rows = [&](rt::Mesh const& growing, std::int64_t final_vertices, std::int64_t final_simplices) {
    append(vertices, growing.vertices, final_vertices);
    append(simplices, growing.simplices, final_simplices);
  };
  rt::Mesh const mesh = rt::Extractor().extract(grid, field, {3.5, 99, 9.5, 15.5, 21.5}, options);

  ASSERT_GT(vertices.size(), 0U);
  ASSERT_LT(simplices.size(), mesh.simplex_count() * row_bytes);
  EXPECT_EQ(std::memcmp(vertices.data(), mesh.vertices.data.get(), vertices.size()), 0);
  EXPECT_EQ(std::memcmp(simplices.data(), mesh.simplices.data.get(), simplices.size()), 0);
}

}  // namespace
