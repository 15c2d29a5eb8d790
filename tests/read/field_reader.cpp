#include <isoblock/io/read.hpp>

#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>
#include <numeric>
#include <random>

namespace {

namespace io = isoblock::io;

/// A raw file in which each sample holds its own number. Its rows are longer than a page, and it is larger
/// than the reader's buffer.
class FieldReader : public testing::Test {
 protected:
  static constexpr std::array<std::int64_t, 3> extents{1300, 11, 13};

  void SetUp() override {
    std::vector<std::int32_t> numbers(extents[0] * extents[1] * extents[2]);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<char const*>(numbers.data()),
               static_cast<std::streamsize>(4 * numbers.size()));
    options.raw = io::RawLayout{{extents[2], extents[1], extents[0]}, "int32", {}};
  }

  void TearDown() override { std::remove(path.c_str()); }

  std::string path = testing::TempDir() + "isoblock_read_" + std::to_string(std::random_device()());
  io::ReadOptions options;
};

TEST_F(FieldReader, ReadsAnyBox) {
  io::FieldReader const field(path, options);
  std::mt19937 random(3);
  auto const below = [&random](std::int64_t end) { return static_cast<std::int64_t>(random()) % end; };
  io::SampleData samples;
  for (int trial = 0; trial < 300; ++trial) {
    io::SampleBox box{{}, extents, {1, 1, 1}};
    for (std::size_t a = 0; a < 3; ++a) {
      if (below(3) == 0) continue;
      box.first[a] = below(2) * below(extents[a]);
      box.step[a] = 1 + below(2) * below(extents[a]);
      box.count[a] = 1 + below((extents[a] - 1 - box.first[a]) / box.step[a] + 1);
    }
    field.read(box, samples);
    std::vector<double> expected;
    for (std::int64_t k = 0; k < box.count[2]; ++k) {
      for (std::int64_t j = 0; j < box.count[1]; ++j) {
        std::int64_t const row =
            (box.first[2] + k * box.step[2]) * extents[1] + box.first[1] + j * box.step[1];
        for (std::int64_t i = 0; i < box.count[0]; ++i) {
          expected.push_back(static_cast<double>(row * extents[0] + box.first[0] + i * box.step[0]));
        }
      }
    }
    ASSERT_EQ(std::get<std::vector<double>>(samples.values), expected) << "trial " << trial;
  }
}

TEST_F(FieldReader, KeepsTheFilesOrderUnderOtherAxes) {
  options.axes = "xy";
  options.slice = "2,1::2";
  isoblock::io::FieldReader const field(path, options);
  isoblock::io::SampleData const samples = field.read();
  ASSERT_EQ(field.axes().size(), 2U);
  EXPECT_EQ(field.axes()[0].position(4), 9);
  EXPECT_EQ(std::get<1>(samples.values)[4 * samples.strides[0] + 7 * samples.strides[1]],
            (2 * 11 + 9) * 1300 + 7);
}

TEST_F(FieldReader, RefusesABoxOutsideTheField) {
  io::SampleData samples;
  io::SampleBox const box{{0, 10, 0}, {1, 2, 1}, {1, 1, 1}};
  EXPECT_THROW(io::FieldReader(path, options).read(box, samples), std::invalid_argument);
}

}  // namespace
