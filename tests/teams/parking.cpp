// Teams that park their vertices must give a lone host thread's bytes, however much room there is to park.

#include "../core/table.hpp"
#include "lone_threads.hpp"

#include <gtest/gtest.h>

#include <random>

namespace isoblock::testing {
namespace {

using HostCube = Kokkos::View<float***, Kokkos::LayoutLeft, Kokkos::HostSpace>;

/// Noise, which fills every list past its window, beside a ramp with tiles that are not cut.
HostCube noise_beside_ramp() {
  HostCube cube("cube", 65, 40, 19);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is repeatable
  for (int k = 0; k < 19; ++k) {
    for (int j = 0; j < 40; ++j) {
      for (int i = 0; i < 65; ++i)
        cube(i, j, k) = static_cast<float>(k < 8 && j < 34 ? static_cast<int>(random() % 200) - 90
                                                           : 2 * i + j + 8 * k - 180);
    }
  }
  return cube;
}

void expect_the_same_when_parked(HostCube const& cube, Axes<3> const& order, Options const& options) {
  std::vector<double> const level{0};
  Grid<3> const grid(samples(cube, order).extents, {-1, 2, 0.3}, {0.1, -0.3, 0.7});
  Extractor<3, Host> reference;
  auto const expected = on_lone_threads(
      [&] { return to_host(Host(), reference.extract(grid, samples(cube, order), level, options)); });
  std::size_t const unparked = reference.statistics().scratch_bytes;

  auto const field = samples(Kokkos::create_mirror_view_and_copy(Device::memory_space(), cube), order);
  Extractor<3, Device> extractor;
  auto const call = [&] { return to_host(Device(), extractor.extract(grid, field, level, options)); };
  EXPECT_TRUE(same_bytes(call(), expected)) << "with no room";
  EXPECT_GT(extractor.statistics().scratch_bytes, unparked + 6 * expected.vertex_count());
  EXPECT_TRUE(same_bytes(call(), expected)) << "with room for all";
  EXPECT_EQ(extractor.statistics().reallocations, 0);

  std::size_t const limit = unparked + 4 * expected.vertex_count();
  extractor.set_scratch_limit(limit);
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_TRUE(same_bytes(call(), expected)) << "with room for some";
    EXPECT_EQ(extractor.statistics().scratch_bytes, limit);
  }
}

TEST(Parking, GivesTheSameMeshFromCoordinatesAndFromWeights) {
  expect_the_same_when_parked(noise_beside_ramp(), axes::xyz, Options{Inside::above});
  expect_the_same_when_parked(noise_beside_ramp(), axes::zyx, with_ids);
}

TEST(Parking, GivesTheSameMeshBesideSamplesThatAreNotFinite) {
  HostCube const cube = noise_beside_ramp();
  cube(32, 31, 8) = cube(64, 7, 3) = cube(30, 5, 2) = cube(3, 32, 7) =
      std::numeric_limits<float>::quiet_NaN();
  cube(40, 3, 3) = std::numeric_limits<float>::infinity();
  cube(9, 9, 1) = -cube(40, 3, 3);
  cube(12, 20, 4) = cube(12, 21, 4) = std::numeric_limits<float>::max();
  cube(5, 5, 5) = -0.0F;
  expect_the_same_when_parked(cube, axes::zyx, {});
}

TEST(Parking, StaysWithinTheBuffersInACallThatMeetsItsFirstNan) {
  HostCube const cube = noise_beside_ramp();
  for (int i = 0; i < 65; i += 2) cube(i, 9, 3) = std::numeric_limits<float>::quiet_NaN();
  auto const field = samples(Kokkos::create_mirror_view_and_copy(Device::memory_space(), cube), axes::xyz);
  Grid<3> const grid(field.extents);
  std::vector<double> const level{0};
  Extractor<3, Device> extractor;
  auto const expected = to_host(Device(), extractor.extract(grid, field, level));

  // Rows beyond the lent ones must keep their mark.
  auto const rows = static_cast<std::size_t>(expected.simplex_count());
  decltype(Extractor<3, Device>::mesh_type::simplices) const buffer("buffer", 2 * rows);
  Kokkos::deep_copy(buffer, -7);
  Extractor<3, Device> fresh;
  fresh.output(Output::vertices).reserve(2 * expected.vertex_count());
  fresh.output(Output::simplices).use(decltype(buffer)(buffer.data(), rows));
  EXPECT_TRUE(same_bytes(to_host(Device(), fresh.extract(grid, field, level)), expected));
  auto const after = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), buffer);
  EXPECT_EQ(std::count(after.data() + 3 * rows, after.data() + 6 * rows, -7), 3 * rows);
}

}  // namespace
}  // namespace isoblock::testing
