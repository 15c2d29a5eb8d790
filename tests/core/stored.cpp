// Stored fields on one grid: the contract, case by case, and random fields against the plain loop.

#include "plain_loop.hpp"

#include <algorithm>
#include <set>

namespace isoblock::testing {
namespace {

using Levels = std::vector<double>;
using MemoryOrder = std::array<int, 3>;

template <int Dim>
struct Trial {
  Table<Dim> table;
  Levels levels;
  Grid<Dim> grid;
  Inside inside = Inside::below;
  MemoryOrder order{0, 1, 2};
  std::size_t scratch_limit = 0;

  Trial(Table<Dim> some_table, double level)
      : table(std::move(some_table)), levels{level}, grid(table.extents) {}

  template <class Exec>
  [[nodiscard]] HostMesh<Dim> on(Exec const& exec) const {
    Exact<Dim, Exec> extractor(exec);
    extractor.set_scratch_limit(scratch_limit);
    Stored<Dim, Exec> const stored(table, order);
    return on_host(extractor.extract(grid, stored.field, levels, Options{inside, true, true}, normals()));
  }

  /// The device's mesh, once it is seen to have the host's bytes.
  [[nodiscard]] HostMesh<Dim> mesh() const {
    HostMesh<Dim> result = on(Device());
    if constexpr (has_device) {
      EXPECT_TRUE(same_bytes(result, on(Host())));
    }
    return result;
  }

  /// The same, once it is seen to be the plain loop's.
  HostMesh<Dim> checked() const {  // NOLINT(modernize-use-nodiscard): the checks are often all that is wanted
    HostMesh<Dim> result = mesh();
    EXPECT_TRUE(same_surface(result, PlainLoop<Dim>(table, grid, levels[0], inside).mesh(), 1e-9));
    Validity const found = validate(Device(), result);
    EXPECT_TRUE(found.valid()) << found;
    for (std::int64_t v = 0; v < result.vertex_count(); ++v) {
      double squares = 0;
      for (int a = 0; a < Dim; ++a) squares += result.normals(v, a) * result.normals(v, a);
      if (!(std::abs(squares - 1) < 1e-12)) ADD_FAILURE() << "normal " << v << " is not a unit vector";
    }
    return result;
  }
};

template <int Dim>
Validity validity(Trial<Dim> const& run) {
  return validate(Device(), run.checked());
}

/// All sign patterns of a small box side by side, each in its own shell of outside samples.
template <int Dim>
Table<Dim> all_patterns(Index<Dim> const& box, std::int64_t across) {
  Index<Dim> extents{};
  for (int a = 0; a < Dim; ++a) extents[a] = across * (box[a] + 1) + 1;
  return {extents, [&](Index<Dim> const& index) {
            std::int64_t pattern = 0;
            std::int64_t bit = 0;
            for (int a = 0; a < Dim; ++a) {
              if (index[a] % (box[a] + 1) == 0) return 1.0;
              pattern = pattern * across + index[a] / (box[a] + 1);
              bit = bit * box[a] + index[a] % (box[a] + 1) - 1;
            }
            return (pattern >> bit & 1) != 0 ? -1.0 : 1.0;
          }};
}

TEST(Topology, EveryPairOfCubesIsClosedAndManifold) {
  for (Index<3> const& box : {Index<3>{3, 2, 2}, Index<3>{2, 3, 2}, Index<3>{2, 2, 3}}) {
    Validity const found = validate(Device(), Trial(all_patterns<3>(box, 16), 0).mesh());
    EXPECT_TRUE(found.closed()) << found;
    EXPECT_GT(found.signed_volume, 0);
  }
}

TEST(Topology, EveryPairOfSquaresIsClosed) {
  for (Index<2> const& box : {Index<2>{3, 2}, Index<2>{2, 3}}) {
    Validity const found = validity(Trial(all_patterns<2>(box, 8), 0));
    EXPECT_TRUE(found.closed()) << found;
    EXPECT_GT(found.signed_volume, 0);
  }
}

TEST(Topology, InsideCornersOfASaddleStayApart) {
  auto const diagonal = [](auto const& i) { return i[0] == i[1] && i[0] % 3 != 0 ? -1.0 : 1.0; };
  EXPECT_EQ(validity(Trial(Table<2>({4, 4}, diagonal), 0)).signed_volume, 1.0);
  Table<3> const cubes({4, 4, 3}, [&](Index<3> const& i) { return i[2] == 1 ? diagonal(i) : 1.0; });
  EXPECT_EQ(validity(Trial(cubes, 0)).euler_number, 4);
}

TEST(Contract, SamplesOnTheLevelAreInsideUnderEitherRule) {
  Table<3> const squares({15, 15, 15}, [](Index<3> const& i) {
    return static_cast<double>((i[0] - 7) * (i[0] - 7) + (i[1] - 7) * (i[1] - 7) + (i[2] - 7) * (i[2] - 7));
  });
  Trial run(squares, 25);
  EXPECT_TRUE(validity(run).closed());
  EXPECT_EQ(run.mesh().vertex_count(), Trial(squares, 25.5).mesh().vertex_count());
  run.inside = Inside::above;
  EXPECT_LT(validity(run).signed_volume, 0);
  EXPECT_EQ(run.mesh().vertex_count(), Trial(squares, 24.5).mesh().vertex_count());
}

TEST(Contract, ANaNRemovesOnlyItsCellsAndAnInfinityNone) {
  Trial run(ball(), 4.5);
  std::int64_t const whole = run.mesh().simplex_count();
  run.table[{7, 7, 12}] = not_a_number;
  EXPECT_EQ(validity(run).open_edges, 8);
  EXPECT_EQ(run.mesh().simplex_count(), whole - 8);
  for (double const value : {infinity, -infinity}) {
    run.table[{7, 7, 12}] = value;
    EXPECT_TRUE(validity(run).closed());
  }
}

TEST(Contract, ScaleDoesNotMatter) {
  HostMesh<3> const usual = Trial(ball(), 4.5).mesh();
  for (double const scale : {1e-20, 1e-300, 1e300}) {
    Trial scaled(ball(), 4.5 * scale);
    for (double& value : scaled.table.values) value *= scale;
    HostMesh<3> mesh = scaled.checked();
    mesh.levels = usual.levels;
    EXPECT_TRUE(same_surface(mesh, usual, 1e-12));
  }
  Table<1> const widest({2}, [](Index<1> const& i) { return i[0] == 0 ? -DBL_MAX : DBL_MAX; });
  EXPECT_EQ(Trial(widest, DBL_MAX / 2).mesh().vertices(0, 0), 0.75);
}

TEST(Contract, NoSurfaceIsAnEmptyMesh) {
  for (double const value : {0.0, 1.0, not_a_number}) {
    HostMesh<3> const mesh =
        Trial(Table<3>({40, 9, 9}, [&](auto const& /*unused*/) { return value; }), 0).mesh();
    EXPECT_EQ(mesh.vertex_count() + mesh.simplex_count(), 0);
    EXPECT_EQ(mesh.levels.size(), 1U);
  }
  EXPECT_EQ(Trial(ball(), 100).mesh().vertex_count(), 0);
  EXPECT_EQ(Trial(waves<3>({30, 1, 30}), 0).mesh().vertex_count(), 0);
}

TEST(Contract, TheLastLayerCounts) {
  Index<3> const extents{33, 34, 9};
  Trial run(Table<3>(extents,
                     [&](Index<3> const& i) {
                       for (int a = 0; a < 3; ++a) {
                         if (i[a] == 0 || i[a] == extents[a] - 1) return -1.0;
                       }
                       return 1.0;
                     }),
            0);
  run.inside = Inside::above;
  Validity const found = validity(run);
  EXPECT_TRUE(found.closed());
  EXPECT_EQ(found.euler_number, 2);
}

TEST(Contract, MirroredAndStretchedGridsKeepTheirOrientation) {
  for (Point<3> const& spacing :
       {Point<3>{-1, 1, 1}, Point<3>{-1, -1, 1}, Point<3>{1, 1, 5}, Point<3>{2, 1, -3}}) {
    Trial run(ball(), 4.5);
    run.grid = Grid<3>(run.table.extents, {-7 * spacing[0], -7 * spacing[1], -7 * spacing[2]}, spacing);
    HostMesh<3> const mesh = run.checked();
    EXPECT_GT(validate(Device(), mesh).signed_volume, 360 * std::abs(spacing[0] * spacing[1] * spacing[2]));
    for (std::int64_t v = 0; v < mesh.vertex_count(); ++v) {
      Point<3> gradient{};
      for (int a = 0; a < 3; ++a) gradient[a] = mesh.vertices(v, a) / (spacing[a] * spacing[a]);
      double along = 0;
      for (int a = 0; a < 3; ++a) along += gradient[a] * mesh.normals(v, a);
      ASSERT_GT(along / std::hypot(gradient[0], gradient[1], gradient[2]), 0.999);
    }
  }
}

TEST(Contract, VerticesStayDistinctFarFromTheOrigin) {
  Trial run(ball(), 4.5);
  run.grid = Grid<3>(run.table.extents, {1e6, 1e6, 1e6}, {0.01, 0.01, 0.01});
  HostMesh<3> const mesh = run.checked();
  std::set<std::array<double, 3>> distinct;
  for (std::int64_t v = 0; v < mesh.vertex_count(); ++v) {
    distinct.insert({mesh.vertices(v, 0), mesh.vertices(v, 1), mesh.vertices(v, 2)});
  }
  EXPECT_EQ(static_cast<std::int64_t>(distinct.size()), mesh.vertex_count());
}

TEST(Contract, RootsComeInGridOrderWithTheirDirection) {
  HostMesh<1> const mesh = Trial(waves<1>({5000}), 0).checked();
  ASSERT_GT(mesh.vertex_count(), 300);
  EXPECT_EQ(mesh.directions(0), -1);
  for (std::int64_t v = 1; v < mesh.vertex_count(); ++v) {
    ASSERT_LT(mesh.vertices(v - 1, 0), mesh.vertices(v, 0));
    ASSERT_EQ(mesh.directions(v), -mesh.directions(v - 1));
    ASSERT_EQ(mesh.simplices(v, 0), v);
  }
}

TEST(Tiles, ExtentsRoundEachMultipleAndThinGrids) {
  std::mt19937 random(1);
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t const extent : {2, 7, 8, 9, 10, 16, 17, 31, 32, 33, 34, 63, 64, 65, 66}) {
      Index<3> extents{2, 2, 2};
      extents[axis] = extent;
      extents[(axis + 1 + extent % 2) % 3] += extent > 2 ? 3 : 0;
      Trial(noise<3>(extents, random), 0).checked();
      if (axis < 2) Trial(noise<2>({extents[0], extents[1]}, random), 0).checked();
    }
  }
  for (std::int64_t const extent : {2, 32, 33, 1023, 1024, 1025, 1026, 1056, 1057, 2049}) {
    Trial(noise<1>({extent}, random), 0).checked();
  }
  Trial(waves<2>({2100, 40}), 0).checked();
}

TEST(Tiles, PlanesOnAndBetweenTheirFaces) {
  for (int axis = 0; axis < 3; ++axis) {
    Index<3> extents{9, 9, 9};
    extents[axis] = 66;
    for (double const place : {7.5, 8.0, 31.0, 31.5, 32.0, 32.5, 64.0}) {
      Table<3> const ramp(extents, [&](Index<3> const& i) { return static_cast<double>(i[axis]); });
      EXPECT_EQ(Trial(ramp, place).checked().vertex_count(), 81);
    }
  }
}

template <int Dim>
void check_random_fields(int trials, std::int64_t most_samples) {
  std::mt19937 random(Dim);
  for (int trial = 0; trial < trials; ++trial) {
    SCOPED_TRACE(trial);
    Index<Dim> extents{};
    Point<Dim> spacing{};
    std::int64_t room = most_samples;
    for (int n = 0; n < Dim; ++n) {
      int const a = (n + trial) % Dim;
      extents[a] =
          2 + static_cast<std::int64_t>(random() % std::clamp<std::int64_t>(room, 1, Dim == 1 ? room : 100));
      room /= extents[a];
      spacing[a] = (random() % 4 == 0 ? -0.1 : 0.1) * (1 + a);
    }
    Trial run(noise<Dim>(extents, random, std::array{0.0, 0.01, 0.4}.at(trial % 3)), 0);
    run.grid = Grid<Dim>(extents, spacing, spacing);
    run.inside = random() % 2 == 0 ? Inside::below : Inside::above;
    HostMesh<Dim> const first = run.checked();
    std::shuffle(run.order.begin(), run.order.end(), random);
    EXPECT_TRUE(same_surface(run.mesh(), first));
  }
}

TEST(RandomFields, MatchThePlainLoopInEveryLayout) {
  check_random_fields<1>(18, 4000);
  check_random_fields<2>(24, 8000);
  check_random_fields<3>(is_sanitized ? 6 : 18, 20000);
}

TEST(RandomFields, MatchThePlainLoopAcrossWholeTilesAndTheirCorners) {
  std::mt19937 random(4);
  for (double const odd_share : {0.0, 0.3}) Trial(noise<3>({35, 66, 10}, random, odd_share), 0).checked();
  Trial smooth(waves<3>({70, 67, 19}), 0);
  smooth.table[{32, 32, 8}] = not_a_number;
  HostMesh<3> const first = smooth.checked();
  while (std::next_permutation(smooth.order.begin(), smooth.order.end()))
    EXPECT_TRUE(same_surface(smooth.mesh(), first));
}

TEST(RandomFields, GiveTheSameBytesOnEveryRunAndThreadCount) {
  std::mt19937 random(5);
  Trial const run(noise<3>({34, 34, 10}, random, 0.01), 0);
  HostMesh<3> const first = run.mesh();
  for (int repeat = 0; repeat < (is_sanitized ? 2 : 20); ++repeat)
    ASSERT_TRUE(same_bytes(run.on(Device()), first));
#if defined(KOKKOS_ENABLE_OPENMP)
  for (int const threads : {1, 2, 3}) {
    if (threads > Host().concurrency()) break;
    EXPECT_TRUE(same_bytes(run.on(Host(threads)), first));
  }
#endif
}

template <int Dim>
void check_levels_and_slabs(Table<Dim> const& table, std::size_t limit) {
  Trial run(table, 0);
  run.levels = {0.3, -0.2, 0.3, 9, 0, 0.1, 0.2, -0.4, 0.5, -0.6, 0.7};
  HostMesh<Dim> const all = run.mesh();
  ASSERT_EQ(all.levels.size(), run.levels.size());
  for (std::size_t n = 0; n < run.levels.size(); ++n) {
    HostMesh<Dim> const one = Trial(table, run.levels[n]).mesh();
    EXPECT_EQ(all.levels[n].level, run.levels[n]);
    EXPECT_EQ(all.levels[n].vertices.size(), one.vertex_count());
    EXPECT_EQ(all.levels[n].simplices.size(), one.simplex_count());
    EXPECT_EQ(fingerprint(Host(), all, n), fingerprint(Host(), one));
  }
  for (std::size_t const times : {1, 2, 9}) {
    run.scratch_limit = times * limit;
    EXPECT_TRUE(same_bytes(run.mesh(), all));
  }
}

TEST(Levels, EachHasItsOwnRangeAndSlabsChangeNoByte) {
  std::mt19937 random(6);
  check_levels_and_slabs(noise<1>({30000}, random, 0.05), 30000);
  check_levels_and_slabs(noise<2>({40, 400}, random, 0.05), 22000);
  Table<3> table = waves<3>({34, 6, 130});
  for (int n = 0; n < 400; ++n) table.values[random() % table.values.size()] = not_a_number;
  check_levels_and_slabs(table, 75000);
}

TEST(Windows, LieOnTheWholeGridsSurface) {
  Trial whole(waves<3>({45, 20, 30}), 0);
  whole.grid = Grid<3>(whole.table.extents, {3, 4, 5}, {0.1, 0.2, -0.3});
  HostMesh<3> const all = whole.mesh();
  Trial part(Table<3>({36, 12, 11},
                      [&](Index<3> const& i) {
                        return whole.table[{i[0] + 4, i[1], i[2] + 19}];
                      }),
             0);
  part.grid = whole.grid.window({5, 0, 20}, {34, 11, 10}, {1, 0, 1}, {1, 1, 0});
  HostMesh<3> const mesh = part.mesh();
  auto const in_window = [](Index<3> const& cell) {
    return cell[0] >= 5 && cell[0] < 38 && cell[1] < 10 && cell[2] >= 20;
  };
  EXPECT_TRUE(same_surface(mesh, PlainLoop<3>(whole.table, whole.grid, 0).mesh_of(in_window), 1e-12));
  std::map<std::int64_t, std::int64_t> rows;
  for (std::int64_t v = 0; v < all.vertex_count(); ++v) rows[all.edge_ids(v)] = v;
  for (std::int64_t v = 0; v < mesh.vertex_count(); ++v) {
    for (int a = 0; a < 3; ++a) ASSERT_EQ(mesh.normals(v, a), all.normals(rows.at(mesh.edge_ids(v)), a));
  }
}

TEST(Views, OfAnyLayoutAndStrideGiveTheSameSurface) {
  Table<3> const table = waves<3>({13, 21, 35});
  Grid<3> const grid(table.extents);
  auto const expected = PlainLoop<3>(table, grid, 0).mesh();
  Kokkos::View<double****, Kokkos::LayoutRight> const padded("padded", 39, 25, 17, 2);
  Kokkos::View<double***, Kokkos::LayoutLeft> const left("left", 13, 21, 35);
  auto const padded_on_host = Kokkos::create_mirror_view(padded);
  auto const left_on_host = Kokkos::create_mirror_view(left);
  std::fill_n(padded_on_host.data(), padded.size(), not_a_number);
  for_each_index<3>(table.extents, [&](Index<3> const& i) {
    left_on_host(i[0], i[1], i[2]) = padded_on_host(i[2] + 2, i[1] + 2, i[0] + 2, 1) = table[i];
  });
  Kokkos::deep_copy(padded, padded_on_host);
  Kokkos::deep_copy(left, left_on_host);

  Exact<3> extractor;
  auto const mesh_of = [&](auto const& field) {
    return on_host(extractor.extract(grid, field, Levels{0}, with_ids, normals()));
  };
  auto const interior = Kokkos::subview(padded, std::pair(2, 37), std::pair(2, 23), std::pair(2, 15), 1);
  Kokkos::View<double const***, Kokkos::LayoutRight, Kokkos::MemoryUnmanaged> const borrowed(left.data(), 35,
                                                                                             21, 13);
  EXPECT_TRUE(same_surface(mesh_of(samples(left, axes::xyz)), expected, 1e-12));
  EXPECT_TRUE(same_surface(mesh_of(samples(interior, axes::zyx)), expected, 1e-12));
  EXPECT_TRUE(same_surface(mesh_of(samples(borrowed, axes::zyx)), expected, 1e-12));
  EXPECT_TRUE(throws_about("axis order", [&] { mesh_of(samples(left, axes::zyx)); }));

  Table<3> const flipped(table.extents, [&](Index<3> const& i) { return table[{12 - i[0], i[1], 0}]; });
  EXPECT_TRUE(same_surface(mesh_of(samples<3>(left.data() + 12, table.extents, {-1, 13, 0})),
                           PlainLoop<3>(flipped, grid, 0).mesh(), 1e-12));
}

TEST(Errors, NameTheArgument) {
  EXPECT_TRUE(throws_about("extents", [] { Grid<2>({4, 0}); }));
  EXPECT_TRUE(throws_about("extents", [] { Grid<3>({1 << 22, 1 << 22, 1 << 22}); }));
  EXPECT_TRUE(throws_about("spacing", [] { Grid<2>({4, 4}, {0, 0}, {1, 0}); }));
  EXPECT_TRUE(throws_about("spacing", [] { Grid<2>({4, 4}, {0, 0}, {1, DBL_MAX}); }));
  EXPECT_TRUE(throws_about("origin", [] { Grid<2>({4, 4}, {not_a_number, 0}); }));
  EXPECT_TRUE(throws_about("upper", [] { Grid<2>::spanning({4, 4}, {0, 0}, {1, 0}); }));
  EXPECT_TRUE(throws_about("window", [] { static_cast<void>(Grid<2>({4, 4}).window({2, 0}, {3, 3})); }));
  EXPECT_TRUE(throws_about("margins", [] {
    static_cast<void>(Grid<2>({4, 4}).window({0, 0}, {3, 3}, {1, 0}));
  }));
  for (double const level : {not_a_number, infinity}) {
    EXPECT_TRUE(throws_about("level", [&] { static_cast<void>(Trial(ball(), level).mesh()); }));
  }
}

}  // namespace
}  // namespace isoblock::testing
