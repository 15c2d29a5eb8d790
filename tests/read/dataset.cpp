#include <isoblock/io/dataset.hpp>
#include <isoblock/io/read_steps.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace {

namespace io = isoblock::io;

/// A field `f(lon, lat)` whose value is 10 times the first index plus the second.
class InMemory : public testing::Test {
 protected:
  InMemory() {
    dataset->variables = {{"f", {"lon", "lat"}, {3, 2}, "int16", values.data()},
                          {"lon", {"lon"}, {3}, "float64", longitudes.data()},
                          {"lat", {"lat"}, {2}, "float32", latitudes.data()}};
    options.memory = dataset;
    options.dataset = "f";
  }

  [[nodiscard]] io::FieldReader open() const { return io::FieldReader("arrays", options); }
  [[nodiscard]] io::DatasetVariable& stored() const { return dataset->variables[0]; }

  /// With x fastest.
  static std::vector<double> values_of(io::FieldReader const& field) {
    io::SampleData const samples = field.read();
    std::vector<double> all;
    for (std::int64_t j = 0; j < field.axes()[1].count; ++j) {
      for (std::int64_t i = 0; i < field.axes()[0].count; ++i) {
        std::int64_t const at = i * samples.strides[0] + j * samples.strides[1];
        std::visit([&](auto const& read) { all.push_back(read.at(at)); }, samples.values);
      }
    }
    return all;
  }

  std::array<std::int16_t, 6> values{0, 1, 10, 11, 20, 21};
  std::array<double, 3> longitudes{5, 6, 8};
  std::array<float, 2> latitudes{0, 10};
  std::shared_ptr<io::Dataset> dataset = std::make_shared<io::Dataset>();
  io::ReadOptions options;
};

TEST_F(InMemory, IsPlacedByItsNames) {
  io::FieldReader const field = open();
  EXPECT_EQ(field.axes()[0].coordinates, (std::vector<double>{5, 6, 8}));
  EXPECT_EQ(values_of(field), (std::vector<double>{0, 10, 20, 1, 11, 21}));
  options.slice = "1:";
  io::StoredView const view = open().in_place().value();
  EXPECT_EQ(view.first, (std::vector<std::int64_t>{1, 0}));
  EXPECT_EQ(view.file_axis, (std::array{0, 1, 0}));
  options.dataset.clear();
  EXPECT_EQ(io::list_fields("arrays", options).fields.size(), 1U);
}

TEST_F(InMemory, HasAnyStrides) {
  stored().data = &values[2];
  stored().strides = {-2, 6};
  EXPECT_EQ(values_of(open()), (std::vector<double>{10, 1, 0, 21, 20, 11}));
}

TEST_F(InMemory, IsNotUsedInPlaceIfPackedOrRotated) {
  stored().attributes = {{"scale_factor", {"", {0.5}}}};
  EXPECT_EQ(values_of(open()), (std::vector<double>{0, 5, 10, 0.5, 5.5, 10.5}));
  EXPECT_FALSE(open().in_place());
  stored().attributes = {{"_FillValue", {"", {std::nan("")}}}};
  EXPECT_TRUE(open().in_place());
  longitudes = {0.5, 350.5, 355.5};
  EXPECT_EQ(values_of(open()), (std::vector<double>{10, 20, 0, 11, 21, 1}));
  EXPECT_FALSE(open().in_place());
}

TEST_F(InMemory, IsPlacedWithoutItsValues) {
  stored().data = nullptr;
  EXPECT_EQ(open().axes()[1].position(1), 10);
  EXPECT_THROW(values_of(open()), std::invalid_argument);
}

TEST_F(InMemory, UsesAReversedOrFlatCompanionInPlace) {
  std::array const reversed{10.0F, 0.0F};
  auto const other = std::make_shared<io::Dataset>(io::Dataset{
      {{"g", {"lat"}, {2}, "int16", &values[2]}, {"lat", {"lat"}, {2}, "float32", reversed.data()}}});
  io::FieldReader const companion = open().companion("g", other);
  EXPECT_EQ(values_of(companion), (std::vector<double>{11, 11, 11, 10, 10, 10}));
  io::StoredView const view = companion.in_place().value();
  EXPECT_EQ(view.first, std::vector<std::int64_t>{1});
  EXPECT_EQ(view.step, (std::array<std::int64_t, 3>{0, -1, 0}));
}

TEST_F(InMemory, HasSteps) {
  dataset->variables[1].attributes = {{"units", {"days since 2000-01-01"}}};
  io::TimeSteps const found = io::list_steps({"arrays"}, options);
  ASSERT_EQ(found.steps.size(), 3U);
  EXPECT_EQ(found.steps[2].time, 8);
}

TEST_F(InMemory, MustAgreeWithItself) {
  dataset->variables[1].shape = {2};
  EXPECT_THROW(static_cast<void>(open()), std::invalid_argument);
  dataset->variables[1].shape = {3};
  stored().strides = {2};
  EXPECT_THROW(static_cast<void>(open()), std::invalid_argument);
}

}  // namespace
