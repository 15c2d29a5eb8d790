// Measures of stored noise, on grids with whole tiles and with more vertices in one than are cached.

#include "table.hpp"

#include <isoblock/measure.hpp>

namespace isoblock::testing {
namespace {

constexpr Index<3> with_whole_tiles{66, 67, 68};

void expect_the_same_measures(Measures<3> const& found, Measures<3> const& expected) {
  ASSERT_GT(expected.volume, 1);
  EXPECT_NEAR(found.area / expected.area, 1, 1e-11);
  EXPECT_NEAR(found.volume / expected.volume, 1, 1e-11);
  for (int a = 0; a < 3; ++a) EXPECT_NEAR(found.centroid()[a], expected.centroid()[a], 1e-9) << "axis " << a;
}

/// From the cones between the origin and each triangle.
Measures<3> measures_of_closed(HostMesh<3> const& mesh) {
  Measures<3> sum;
  sum.area = mesh_measure(Host(), mesh);
  for (std::int64_t row = 0; row < mesh.simplex_count(); ++row) {
    auto const at = [&](int corner, int axis) {
      return mesh.vertices(mesh.simplices(row, corner), axis % 3);
    };
    double cone = 0;
    for (int a = 0; a < 3; ++a)
      cone += at(0, a) * (at(1, a + 1) * at(2, a + 2) - at(1, a + 2) * at(2, a + 1)) / 6;
    sum.volume += cone;
    for (int a = 0; a < 3; ++a) sum.moment[a] += cone * (at(0, a) + at(1, a) + at(2, a)) / 4;
  }
  return sum;
}

TEST(Measures, AreThoseOfTheClosedMeshInEveryLayoutAndMirror) {
  std::mt19937 random(1);
  Table<3> table = noise<3>(with_whole_tiles, random);
  for_each_index<3>(table.extents, [&](Index<3> const& index) {
    for (int a = 0; a < 3; ++a) {
      if (index[a] == 0 || index[a] + 1 == table.extents[a]) table[index] = 1;
    }
  });
  Exact<3> extractor;
  for (auto const& [fastest_first, spacing] : {std::pair{std::array{0, 1, 2}, Point<3>{0.5, -0.25, 0.75}},
                                               std::pair{std::array{2, 1, 0}, Point<3>{0.5, 0.25, 0.75}},
                                               std::pair{std::array{1, 2, 0}, Point<3>{-0.5, 0.25, -0.75}}}) {
    Stored<3> const stored(table, fastest_first);
    Grid<3> const grid(table.extents, {3, -2, 1}, spacing);
    auto const mesh = on_host(extractor.extract(grid, stored.field, std::vector{-0.5}, with_ids, normals()));
    expect_the_same_measures(measure(extractor, grid, stored.field, -0.5, Options{}),
                             measures_of_closed(mesh));
  }
}

TEST(Measures, OfLayersOneCellThickAddUpAroundMissingData) {
  std::mt19937 random(2);
  Table<3> const table = noise<3>({35, 66, 19}, random, 0.05);
  Stored<3> const stored(table);
  Grid<3> const grid(table.extents, {3, -2, 1}, {0.5, 0.25, -0.75});
  Exact<3> extractor;
  Measures<3> sum;
  for (std::int64_t k = 0; k + 1 < table.extents[2]; ++k) {
    Index<3> const extents{table.extents[0], table.extents[1], 2};
    auto const field =
        samples<3>(stored.memory.data() + table.offset({0, 0, k}), extents, stored.field.strides);
    auto const layer = measure(extractor, grid.window({0, 0, k}, extents), field, 0.7, Options{});
    sum.area += layer.area;
    sum.volume += layer.volume;
    for (int a = 0; a < 3; ++a) sum.moment[a] += layer.moment[a];
  }
  expect_the_same_measures(measure(extractor, grid, stored.field, 0.7, Options{}), sum);
}

struct Constant {
  double value;

  KOKKOS_FUNCTION double operator()(Vertex<1> const& /*unused*/) const { return value; }
};

TEST(Measures, TakeMoreIntegralsThanAreAddedUpAtOnce) {
  Stored<1> const stored(waves<1>({3000}));
  auto const of = [](double value) { return integral(Constant{value}); };
  auto const found = measure(Device(), Grid<1>(stored.field.extents), stored.field, 0.0, of(1), of(2), of(3),
                             of(4), of(5), of(6), of(7));
  EXPECT_EQ(found.area, 200);
  for (int n = 0; n < 7; ++n) EXPECT_EQ(found.integrals.at(n), 200 * (n + 1));
}

}  // namespace
}  // namespace isoblock::testing
