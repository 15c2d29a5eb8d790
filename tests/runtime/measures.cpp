// Measures, integrals and fluxes on every kind of domain, and domains on stored nodes.

#include "noise.hpp"

#include <isoblock/formula/formula.hpp>
#include <isoblock/isoblock.hpp>
#include <isoblock/measure.hpp>
#include <isoblock/runtime/curvilinear.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <mpi.h>
#endif

#include <cmath>

namespace measure_tests {

using namespace runtime_tests;
using isoblock::Boundary;
using isoblock::Centring;
using Kokkos::numbers::pi;

rt::Field of_position(std::string const& text) { return rt::formula_field(isoblock::Formula(text)); }

/// The integrals of `other` and of x², and the flux of the position.
rt::MeasureOptions integrands(int dimension, rt::Field const& other) {
  rt::MeasureOptions options;
  options.integrals = {other, of_position("x * x")};
  options.fluxes.emplace_back();
  for (int a = 0; a < dimension; ++a) options.fluxes[0].push_back(of_position({"xyz"[a]}));
  return options;
}

std::vector<double> numbers_of(std::vector<rt::LevelMeasures> const& levels) {
  std::vector<double> all;
  for (rt::LevelMeasures const& level : levels) {
    all.insert(all.end(), {level.area, level.volume});
    all.insert(all.end(), level.moment.begin(), level.moment.end());
    all.insert(all.end(), level.integrals.begin(), level.integrals.end());
    all.insert(all.end(), level.fluxes.begin(), level.fluxes.end());
  }
  return all;
}

void expect_close(std::vector<double> const& actual, std::vector<double> const& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  ASSERT_GT(expected.front(), 0);
  for (std::size_t n = 0; n < actual.size(); ++n)
    EXPECT_NEAR(actual[n], expected[n], 1e-10 * (expected.front() + std::abs(expected[n]))) << "number " << n;
}

/// `place(i, j)` as the nodes of a grid in the plane.
struct PlaneNodes {
  std::array<std::vector<double>, 2> coordinates;
  rt::Field field{Number::float64, rt::Space::host, {}};

  template <class Place>
  PlaneNodes(Noise const& noise, Place const& place) {
    for (int w = 0; w < 2; ++w) {
      for (int j = 0; j < noise.extents[1]; ++j) {
        for (int i = 0; i < noise.extents[0]; ++i) coordinates[w].push_back(place(i, j)[w]);
      }
      field.arrays.push_back(noise.array(coordinates[w].data()));
    }
  }
};

rt::Point sheared(double i, double j) { return {i + 0.3 * j * j, 0.1 * i - j}; }

/// One block of cells round the samples of `noise`, in index space.
rt::Domain cells_round(Noise const& noise, std::array<Boundary, 3> const& boundaries) {
  return {{},
          {{noise.extents[0] + 1, -0.5}, {noise.extents[1] + 1, -0.5}},
          {{{}, noise.extents}},
          {Centring::cell, 0, boundaries}};
}

struct SquareOfX {
  KOKKOS_FUNCTION double operator()(isoblock::Vertex<3> const& vertex) const {
    return vertex.position[0] * vertex.position[0];
  }
};

struct PositionOf {
  KOKKOS_FUNCTION isoblock::Point<3> operator()(isoblock::Vertex<3> const& vertex) const {
    return vertex.position;
  }
};

TEST(RuntimeMeasures, OnASphericalGridAreThoseOfTheCore) {
  Noise const noise(3);
  Noise const other(3, 1);
  Kokkos::DefaultHostExecutionSpace const exec;
  isoblock::Index<3> const extents{37, 11, 10};
  auto const grid = isoblock::mapped(exec, isoblock::Grid<3>(extents, {1, 2.5, 0}, {0.1, -0.2, 0.3}),
                                     isoblock::Spherical{});
  auto const stored = [&](Noise const& some) {
    return isoblock::samples<3>(some.values.data(), extents, isoblock::Index<3>{1, 37, 37 * 11});
  };
  std::vector<double> expected;
  for (double const level : {30.0, 60.5}) {
    auto const core = isoblock::measure(exec, grid, stored(noise), level, isoblock::integral(stored(other)),
                                        isoblock::integral(SquareOfX{}), isoblock::flux(PositionOf{}));
    expected.insert(expected.end(), {core.area, core.volume, core.moment[0], core.moment[1], core.moment[2]});
    expected.insert(expected.end(), core.integrals.begin(), core.integrals.end());
  }
  rt::Domain const flat({}, {{37, 1, 0.1}, {11, 2.5, -0.2}, {10, 0, 0.3}});
  rt::Domain const blocks({}, flat.description().axes, noise.node_blocks(), {Centring::node});
  rt::Extractor extractor;
  expect_close(numbers_of(extractor.measure(flat.mapped(rt::Map::spherical), noise.field(), {30, 60.5},
                                            integrands(3, other.field()))),
               expected);
  expect_close(numbers_of(extractor.measure(blocks.mapped(rt::Map::spherical), noise.field(4), {30, 60.5},
                                            integrands(3, other.field(4)))),
               expected);
}

TEST(RuntimeMeasures, TheFluxOfThePositionGivesTheVolume) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    Noise const noise(dimension);
    rt::Domain const closed({}, noise.axes, noise.node_blocks(),
                            {Centring::node, 0, {Boundary::closed, Boundary::closed, Boundary::closed}});
    rt::MeasureOptions options = integrands(dimension, of_position("2"));
    options.inside = isoblock::Inside::above;
    for (rt::LevelMeasures const& level :
         rt::Extractor().measure(closed, noise.field(4), {30, 70}, options)) {
      EXPECT_GT(level.volume, 1);
      EXPECT_NEAR(level.fluxes[0], dimension * level.volume, 1e-9);
      EXPECT_NEAR(level.integrals[0], 2 * level.area, 1e-9);
    }
  }
}

/// Two levels of blocks on 40 cells along the first two axes, which read the same noise wherever they are.
struct TwoLevels {
  std::vector<rt::Axis> nodes;
  std::vector<rt::Block> blocks;
  std::vector<double> values;
  rt::Field field{Number::float64, rt::Space::host, {}};

  explicit TwoLevels(int dimension) : values(Noise(3).values) {
    for (int a = 0; a < dimension; ++a) nodes.push_back({a < 2 ? 41 : 5, 1, a == 1 ? -0.05 : 0.5});
    blocks = {{{}, {40, 40, 4}, 0}, {{0, 20, 2}, {46, 50, 4}, 1}};
    for (rt::Block const& block : blocks)
      field.arrays.push_back({values.data(), block.cells, {3, 53, 1}, block.lower});
  }

  [[nodiscard]] rt::Domain domain() const {
    return {{},
            nodes,
            blocks,
            {Centring::cell,
             0,
             {Boundary::closed, Boundary::periodic, Boundary::to_wall},
             2,
             isoblock::Seams::stitched}};
  }
};

TEST(RuntimeMeasures, LevelsThatShareAPassKeepTheirBits) {
  std::vector<double> const levels{50, 5, 15, 25, 35, 45, 55, 65, 75, 200};
  rt::Extractor extractor;
  auto const expect_as_alone = [&](rt::Domain const& domain, rt::Field const& field) {
    std::vector<rt::LevelMeasures> alone;
    for (double const level : levels) alone.push_back({extractor.measure(domain, field, level), {}, {}});
    EXPECT_GT(alone.front().area, 0);
    EXPECT_EQ(numbers_of(extractor.measure(domain, field, levels, {})), numbers_of(alone));
    EXPECT_TRUE(extractor.measure(domain, field, std::vector<double>{}, {}).empty());
  };
  for (int dimension = 1; dimension <= 3; ++dimension) {
    Noise const noise(dimension);
    expect_as_alone({{}, noise.axes}, noise.field());
    expect_as_alone({{}, noise.axes}, of_position("x * x"));
    TwoLevels const refined(dimension);
    expect_as_alone(refined.domain(), refined.field);
  }
}

TEST(RuntimeMeasures, RegionsHaveTheirShareOfTheMeshAndAddUp) {
  rt::Extractor extractor;
  auto const expect_sum = [&](rt::Domain const& domain, rt::Field const& field, int level) {
    int const dimension = domain.dimension();
    rt::MeasureOptions options = integrands(dimension, field);
    std::vector<double> const whole = numbers_of(extractor.measure(domain, field, {30, 150}, options));
    rt::Options with_cells;
    with_cells.cells = true;
    with_cells.real = Number::float64;
    rt::Mesh const mesh = extractor.extract(domain, field, {30}, with_cells);
    std::vector<double> sums(whole.size());
    for (int part = 0; part < 1 << dimension; ++part) {
      rt::Block& region = options.region.emplace(rt::Block{{}, {35, 37, 3}, level});
      for (int a = 0; a < dimension; ++a) {
        if ((part >> a & 1) != 0) region.lower[a] = std::exchange(region.cells[a], 80);
      }
      std::vector<double> const share = numbers_of(extractor.measure(domain, field, {30, 150}, options));
      for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += share[n];
      if (level == 0) continue;
      EXPECT_NEAR(share[0], rt::mesh_measure(rt::within(mesh, domain, region)), 1e-9);
    }
    expect_close(sums, whole);
    options.region->level = 1 - level;
    EXPECT_THROW(static_cast<void>(extractor.measure(domain, field, {30}, options)), std::invalid_argument);
  };
  for (int dimension = 1; dimension <= 3; ++dimension) {
    TwoLevels const refined(dimension);
    expect_sum(refined.domain(), refined.field, 1);
    if (dimension > 1) expect_sum(refined.domain().mapped(rt::Map::cylindrical), refined.field, 1);
    expect_sum({{}, std::vector<rt::Axis>(dimension, {70, -3})},
               of_position(dimension < 3 ? "x + 0.1" : "hypot(x, y, z)"), 0);
  }
  rt::MeasureOptions corner;
  corner.region = rt::Block{{1, 30, 2}, {40, 5, 9}};
  rt::Domain const cube({}, {{70}, {70}, {70}});
  EXPECT_DOUBLE_EQ(extractor.measure(cube, of_position("x"), {100}, corner)[0].volume, 40 * 5 * 9);
}

TEST(RuntimeMeasures, AFormulaOnAPolarGridSeesTheWorld) {
  rt::Domain const disc({}, {{41, 0, 0.1}, {129, 0, pi / 64}}, {{{}, {40, 128}}},
                        {Centring::cell, 0, {Boundary::open, Boundary::periodic}});
  rt::Measures const circle =
      rt::Extractor().measure(disc.mapped(rt::Map::cylindrical), of_position("hypot(x - 2, y)"), 1);
  EXPECT_NEAR(circle.area, 2 * pi, 0.02);
  EXPECT_NEAR(circle.volume, pi, 0.02);
  EXPECT_NEAR(circle.moment[0] / circle.volume, 2, 0.01);
}

TEST(RuntimeMeasures, LeaveTheLastMeshToBeInterpolatedOn) {
  Noise const noise(2);
  rt::Domain const grid({}, noise.axes);
  rt::Extractor extractor;
  rt::Mesh mesh = extractor.extract(grid, noise.field(), {30}, everything());
  static_cast<void>(extractor.measure(grid, noise.field(), {70}, integrands(2, noise.field())));
  mesh.attributes.push_back({"own", extractor.interpolate(noise.field())});
  for (std::vector<double> const& row : vertex_rows(mesh)) EXPECT_NEAR(row[0], 30, 1e-12);
  EXPECT_THROW(static_cast<void>(extractor.measure(grid, noise.field(), {70}, integrands(1, noise.field()))),
               std::invalid_argument);
}

TEST(RuntimeMeasures, BinsHaveTheSameBitsOnTheHostAndTheDevice) {
  auto const binned = [](int dimension, rt::Space space, bool by_position, std::vector<double> const& edges) {
    TwoLevels const refined(dimension);
    rt::DomainDescription described = refined.domain().description();
    described.exec = {space};
    rt::Bins const bins{by_position ? of_position(dimension > 1 ? "x - 30 * y" : "x") : refined.field, edges};
    std::vector<double> all;
    for (auto const& level :
         rt::Extractor().measure_bins(rt::Domain::from(described), refined.field, {30, 60},
                                      integrands(dimension, refined.field), bins)) {
      for (rt::SurfaceMeasures const& part : level)
        all.insert(all.end(),
                   {part.area, part.wall_area, part.integrals[0], part.integrals[1], part.fluxes[0]});
    }
    return all;
  };
  std::vector<double> many(2000);
  for (std::size_t n = 0; n < many.size(); ++n) many[n] = 0.03 * static_cast<double>(n);
  for (int kind = 0; kind < 12; ++kind) {
    std::vector<double> const edges = kind < 6 ? std::vector<double>{0, 9, 30, 31} : many;
    std::vector<double> const on_host = binned(1 + kind % 3, rt::Space::host, kind % 2 == 0, edges);
    EXPECT_GT(*std::max_element(on_host.begin(), on_host.end()), 0);
    EXPECT_EQ(binned(1 + kind % 3, rt::Space::device, kind % 2 == 0, edges), on_host);
  }
  for (auto const& edges : std::vector<std::vector<double>>{{}, {1}, {1, 1}, {0, HUGE_VAL}, {NAN, 1}})
    EXPECT_THROW(binned(2, rt::Space::host, true, edges), std::invalid_argument);
}

TEST(OnNodes, WindowsAndBlocksGiveTheSurfaceOfTheGrid) {
  Noise const noise(2);
  PlaneNodes const nodes(noise, sheared);
  rt::Domain const indices({}, {{37}, {11}});
  rt::Field const field = rt::formula_field(isoblock::Formula("u + x - y", {}, {"u"}), {noise.field()});
  rt::Domain const whole = indices.on_nodes(nodes.field);
  rt::Domain const blocks = cells_round(noise, {}).on_nodes(nodes.field);
  expect_same_surface(surface_of(blocks, field, field), surface_of(whole, field, field));

  rt::Extractor extractor;
  rt::Options options = everything();
  options.real = Number::float64;
  rt::Mesh const placed = extractor.extract(indices, noise.field(), {30}, options);
  rt::place_on_nodes(placed, nodes.field);
  expect_same_surface(extractor.extract(whole, noise.field(), {30}, options), placed);

  auto const measured = [&](rt::Domain const& domain, rt::Field const& samples) {
    return numbers_of(extractor.measure(domain, samples, {30}, integrands(2, samples)));
  };
  std::vector<double> const expected = measured(whole, noise.field());
  expect_close(measured(blocks, noise.field()), expected);
  std::vector<double> sums(expected.size());
  for (std::int64_t const first : {0, 18}) {
    auto const part_of = [&](rt::Field part) {
      for (rt::Samples& array : part.arrays)
        array = {static_cast<double const*>(array.data) + first, {19, 11}, array.strides, {first, 0}};
      return part;
    };
    rt::Domain const window = indices.window({first, 0}, {19, 11}).on_nodes(part_of(nodes.field));
    std::vector<double> const part = measured(window, part_of(noise.field()));
    for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += part[n];
    EXPECT_THROW(static_cast<void>(indices.on_nodes(part_of(nodes.field))), std::invalid_argument);
  }
  expect_close(sums, expected);
  EXPECT_THROW(static_cast<void>(rt::Domain({}, noise.axes).on_nodes(nodes.field)), std::invalid_argument);
}

TEST(OnNodes, MayBeNaNAwayFromTheSurface) {
  Noise noise(2);
  PlaneNodes nodes(noise, sheared);
  nodes.coordinates[0][0] = NAN;
  rt::Domain const grid = rt::Domain({}, {{37}, {11}}).on_nodes(nodes.field);
  rt::Extractor extractor;
  noise.values[0] = NAN;
  EXPECT_GT(extractor.measure(grid, noise.field(), 30).volume, 1);
  EXPECT_GT(rt::mesh_measure(extractor.extract(grid, noise.field(), {30})), 1);
  noise.values[0] = 0;
  noise.values[1] = 99;
  EXPECT_THROW(static_cast<void>(extractor.measure(grid, noise.field(), 30)), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(extractor.extract(grid, noise.field(), {30})), std::invalid_argument);
}

TEST(OnNodes, APeriodicAxisMustMakeAFullTurn) {
  Noise spot(2);
  std::fill(spot.values.begin(), spot.values.end(), 1);
  spot.values[5 * 37] = spot.values[5 * 37 + 36] = 0;
  rt::Domain const wrapped = cells_round(spot, {Boundary::periodic});
  auto const ring = [](double turns) {
    return [turns](double i, double j) {
      return rt::Point{(9 + j) * std::cos(2 * pi * turns * i / 37),
                       (9 + j) * std::sin(2 * pi * turns * i / 37)};
    };
  };
  auto const longitudes = [](double turns) {
    return [turns](double i, double j) { return rt::Point{360 * turns * i / 37 + j, 2 * j}; };
  };
  // The spot covers one and a half cells.
  auto const expect_one_spot = [&](PlaneNodes const& nodes, double cell, double tolerance) {
    rt::Domain const domain = wrapped.on_nodes(nodes.field);
    rt::Extractor extractor;
    rt::Components const spots(extractor.extract(domain, spot.field(), {0.5}, everything()), domain);
    ASSERT_EQ(spots.count(), 1);
    EXPECT_TRUE(spots.table()[0].closed);
    EXPECT_NEAR(spots.table()[0].volume, 1.5 * cell, tolerance);
    EXPECT_NEAR(extractor.measure(domain, spot.field(), 0.5).volume, 1.5 * cell, tolerance);
  };
  expect_one_spot({spot, ring(1)}, 14 * std::sin(2 * pi / 37), 0.01);
  expect_one_spot({spot, longitudes(1)}, 2 * 360.0 / 37, 1e-4);
  EXPECT_THROW(static_cast<void>(wrapped.on_nodes(PlaneNodes(spot, ring(0.9)).field)), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(wrapped.on_nodes(PlaneNodes(spot, longitudes(0.9)).field)),
               std::invalid_argument);
}

#ifdef ISOBLOCK_HAS_MPI
TEST(RuntimeMeasures, AreTheWholeDomainsOnEveryRank) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  Noise const noise(2);
  PlaneNodes const nodes(noise, sheared);
  std::vector<rt::Block> const own = noise.node_blocks(rank, size);
  rt::Domain const grid = rt::Domain::curvilinear({}, nodes.field);
  rt::Domain const blocks =
      rt::Domain({}, {{37}, {11}}, own, {Centring::node}, rt::Communicator{MPI_Comm_c2f(MPI_COMM_WORLD)})
          .on_nodes(nodes.field);
  rt::Extractor extractor;
  rt::Field const field = noise.field(own.size());
  std::vector<double> const found =
      numbers_of(extractor.measure(blocks, field, {30, 60}, integrands(2, field)));
  expect_close(found,
               numbers_of(extractor.measure(grid, noise.field(), {30, 60}, integrands(2, noise.field()))));
  std::vector<double> first = found;
  MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_DOUBLE, 0, MPI_COMM_WORLD);
  EXPECT_EQ(found, first);

  rt::MeasureOptions const bad_on_one = integrands(2, rank == 0 ? noise.field(0) : field);
  EXPECT_THROW(static_cast<void>(extractor.measure(blocks, field, {30}, bad_on_one)), std::invalid_argument);
  if (size == 1) return;
  rt::MeasureOptions const only_on_one = rank == 0 ? integrands(2, field) : rt::MeasureOptions{};
  EXPECT_THROW(static_cast<void>(extractor.measure(blocks, field, {30}, only_on_one)), std::invalid_argument);
}
#endif

}  // namespace measure_tests
