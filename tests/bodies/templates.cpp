// What only the core's templates do: functors, a map of one's own, and a mesh's areas. A host runs
// these with the kernels in the form that GPUs have.

#include "../teams/lone_threads.hpp"
#include "tables.hpp"

#include <isoblock/bodies.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/bodies.hpp>
#endif

namespace isoblock::testing {
namespace {

/// Two bars of 10 by 3 cells, of which the second lies across the ends of an axis of 40.
struct TwoBars {
  KOKKOS_FUNCTION float operator()(std::int64_t i, std::int64_t j) const {
    return (j / 3 == 1 && i / 10 == 1) || (j / 3 == 3 && (i + 3) % 40 < 10) ? -1 : 1;
  }
};

struct ColumnNumber {
  KOKKOS_FUNCTION int operator()(std::int64_t i, std::int64_t /*j*/) const { return static_cast<int>(i); }
};

struct Shear {
  KOKKOS_FUNCTION Point<2> operator()(Point<2> const& point) const {
    return {2 * point[0] + point[1], point[1]};
  }
};

TEST(BodyTemplates, TakeFunctorsOnAMappedGrid) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const grid = mapped(exec, Grid<2>({40, 14}), Shear{});
  auto const mesh = extract<double>(exec, grid, TwoBars{}, 0.0, Options{Inside::below, true});
  BodyOptions options;
  options.footprint = true;
  Census<> census(exec);
  BodyTable const table =
      census.take(grid, TwoBars{}, 0, options, weighted_by(ColumnNumber{}), mean_of("column", ColumnNumber{}),
                  extremes_of("column", ColumnNumber{}), area_of(mesh));
  ASSERT_EQ(table.rows, 3);
  EXPECT_DOUBLE_EQ(table["volume"][0], 2 * 3 * 145);
  EXPECT_DOUBLE_EQ(table["column"][0], 2185.0 / 145);
  EXPECT_DOUBLE_EQ(table["centroid_x"][0], 2 * 2185.0 / 145 + 4);
  EXPECT_EQ(table["max_column"][1], 6);
  EXPECT_EQ(table["min_x"][0], 2 * 9.5 + 2.5);
  EXPECT_NEAR(table["area"][0], 36 + 4 * std::sqrt(2.0) + std::sqrt(10.0) + std::sqrt(2.0), 1e-13);

  auto const labels = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), census.labels(grid));
  EXPECT_EQ(labels(40 * 10 + 39), 2);
  auto const of_vertices =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), census.bodies_at(mesh, grid));
  EXPECT_EQ(std::count(of_vertices.data(), of_vertices.data() + of_vertices.size(), 0), 2 * (10 + 3));
}

TEST(BodyTemplates, TeamsGiveTheBitsOfLoneThreads) {
  Kokkos::DefaultExecutionSpace const exec;
  Index<3> const extents{37, 34, 10};
  Kokkos::View<float*> const values("noise", 37 * 34 * 10);
  auto const on_host = Kokkos::create_mirror_view(values);
  for (std::size_t n = 0; n < values.size(); ++n)
    on_host(n) = static_cast<float>(detail::scramble(n) % 100) / 7 - 4;
  Kokkos::deep_copy(values, on_host);
  auto const noise = samples<3>(values.data(), extents, {1, 37, std::int64_t{37} * 34});
  BodyOptions options;
  options.overlaps = true;
  options.elapsed = 0.5;
  auto const second_census = [&] {
    Census<> census(exec);
    census.take(Grid<3>(extents), noise, -1, options);
    return census.take(Grid<3>(extents), noise, 0, options, weighted_by(noise), integral_of("g", noise),
                       extremes_of("g", noise), moving_with(noise, noise, noise));
  };
  BodyTable const table = second_census();
  EXPECT_GT(table.overlaps.size(), 100U);
  expect_same_bits(table, on_lone_threads(second_census));
}

#ifdef ISOBLOCK_HAS_MPI
struct BarsInStrips {
  std::int64_t first_column;

  KOKKOS_FUNCTION float operator()(std::int64_t /*block*/, std::int64_t i, std::int64_t j) const {
    return TwoBars{}(first_column + i, j);
  }
};

TEST(Bodies, TemplatesJoinAcrossRanks) {
  std::int64_t const first = 40 * world.rank / world.size;
  std::int64_t const end = 40 * (world.rank + 1) / world.size;
  BlockLayout<2> layout;
  layout.boundaries[0] = Boundary::periodic;
  mpi::Blocks<2> const strips(MPI_COMM_WORLD, Grid<2>({41, 15}), {{{first, 0}, {end - first, 14}}}, layout);
  BodyTable const table = bodies(Kokkos::DefaultExecutionSpace(), strips, BarsInStrips{first}, 0);
  ASSERT_EQ(table.rows, 2);
  EXPECT_EQ(table["centroid_x"][1], 2);
  EXPECT_EQ(table["min_x"][1], -3);
  EXPECT_EQ(table["moment_xx"][1], 3 * 82.5);
}
#endif

}  // namespace
}  // namespace isoblock::testing
