// Kernels on teams of several threads must give the bytes that they give on a lone thread.

#include "../amr/calls.hpp"

#include <isoblock/measure.hpp>
#include <isoblock/predicates.hpp>

namespace isoblock::testing {

template HostMesh<3> mesh_of(Exact<3>&, Inputs<3> const&, std::vector<double> const&, Inside);

namespace {

template <class Call>
auto on_lone_threads(Call const& call) {
  detail::host_runs_teams = false;
  auto result = call();
  detail::host_runs_teams = true;
  return result;
}

template <int Dim>
void expect_the_same_meshes(int hierarchies) {
  Exact<Dim> extractor;
  std::int64_t vertices = 0;
  for_each_seed(hierarchies, [&](Dice& dice) {
    auto const inputs = Inputs<Dim>::scattered(random_hierarchy<Dim>(dice), dice);
    // One level is parked, once the call before has made room.
    for (auto const& levels : {std::vector<double>{0}, {0}, {0, 0.3}}) {
      auto const call = [&] { return mesh_of(extractor, inputs, levels); };
      auto const mesh = call();
      EXPECT_TRUE(same_bytes(mesh, on_lone_threads(call)));
      vertices += mesh.vertex_count();
    }
  });
  EXPECT_GT(vertices, 0);
}

TEST(Teams, GiveTheSameMeshesOfRefinedBlocks) {
  expect_the_same_meshes<3>(5);
  expect_the_same_meshes<1>(5);
}

/// Noise, which fills every list past its window, beside a smooth half with tiles that are not cut.
template <class T>
Kokkos::View<T***, Kokkos::LayoutLeft> half_noise(Index<3> const& extents) {
  Kokkos::View<T***, Kokkos::LayoutLeft> field("field", extents[0], extents[1], extents[2]);
  std::mt19937 random(26);
  for (std::int64_t k = 0; k < extents[2]; ++k) {
    for (std::int64_t j = 0; j < extents[1]; ++j) {
      for (std::int64_t i = 0; i < extents[0]; ++i)
        field(i, j, k) = static_cast<T>(k < 8 && j < 34 ? random() % 200 : i + j / 2 + 4 * k);
    }
  }
  return field;
}

/// The first call has no room to park, and a limit leaves room for only some tiles.
template <class T, class Real>
void expect_the_same_when_parked(Axes<3> const& order, bool with_nan) {
  Index<3> const extents{65, 40, 19};
  auto const view = half_noise<T>(extents);
  if (with_nan) view(32, 31, 8) = view(64, 7, 3) = view(30, 5, 2) = std::numeric_limits<T>::quiet_NaN();
  auto const field = samples(view, order);
  Grid<3> const grid(field.extents, {-1, 2, 0.3}, {0.1, -0.3, 0.7});
  for (Options const& options : {Options{Inside::above}, with_ids}) {
    Extractor<3, Device, Real> extractor;
    auto const call = [&] { return to_host(Device(), extractor.extract(grid, field, 90.0, options)); };
    auto const expected = on_lone_threads(call);
    std::size_t const unparked = extractor.statistics().scratch_bytes;
    extractor.release();
    EXPECT_TRUE(same_bytes(call(), expected));
    EXPECT_GT(extractor.statistics().scratch_bytes, unparked + 6 * expected.vertex_count());
    EXPECT_TRUE(same_bytes(call(), expected));
    EXPECT_EQ(extractor.statistics().reallocations, 0);
    std::size_t const limit = unparked + 4 * expected.vertex_count();
    extractor.set_scratch_limit(limit);
    for (int turn = 0; turn < 2; ++turn) {
      EXPECT_TRUE(same_bytes(call(), expected));
      EXPECT_EQ(extractor.statistics().scratch_bytes, limit);
    }
  }
}

TEST(Teams, GiveTheSameMeshFromParkedVertices) {
  expect_the_same_when_parked<float, float>(axes::xyz, false);
  expect_the_same_when_parked<float, float>(axes::zyx, true);
}

TEST(Teams, GiveTheSameMeasures) {
  NestedBoxes<3> boxes = nested_cubes<3>(8);
  boxes.hierarchy.fill(reference_sphere<3>);
  auto const inputs = boxes.inputs();
  auto const call = [&] { return measure(Device(), inputs.domain, inputs.field, 0.0); };
  auto const found = call();
  auto const expected = on_lone_threads(call);
  EXPECT_GT(found.area, 1);
  EXPECT_EQ(found.area, expected.area);
  EXPECT_EQ(found.volume, expected.volume);
  for (int a = 0; a < 3; ++a) EXPECT_EQ(found.moment[a], expected.moment[a]);
}

struct Circle {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x, T y) const {
    return x * x + y * y - 0.6;
  }
};

TEST(Teams, GiveTheSameMeshAfterADescent) {
  auto const grid = Grid<2>::spanning({200, 130}, {-1, -1}, {1, 1});
  auto const field = pruned(analytic(Circle{}), interval_predicate(analytic(Circle{})));
  Exact<2> extractor;
  auto const call = [&] { return to_host(Device(), extractor.extract(grid, field, 0.0, with_ids)); };
  auto const mesh = call();
  EXPECT_GT(mesh.vertex_count(), 400);
  EXPECT_TRUE(same_bytes(mesh, on_lone_threads(call)));
}

}  // namespace
}  // namespace isoblock::testing
