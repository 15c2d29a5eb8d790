// The kernels for teams of threads, which GPUs run, must give the bytes of those for a lone host thread.

#include "../amr/calls.hpp"
#include "lone_threads.hpp"

#include <isoblock/measure.hpp>
#include <isoblock/predicates.hpp>

namespace isoblock::testing {

namespace {

/// Gives the number of vertices.
template <int Dim, class Domain, class Field>
std::int64_t expect_the_same_mesh(Exact<Dim>& extractor, Domain const& domain, Field const& field,
                                  std::vector<double> const& levels) {
  auto const call = [&] {
    return to_host(
        Device(), extractor.extract(domain, field, levels, with_ids, normals(), interpolated("copy", field)));
  };
  auto const mesh = call();
  EXPECT_TRUE(same_bytes(mesh, on_lone_threads(call)));
  return mesh.vertex_count();
}

template <int Dim, class Domain, class Field>
void expect_the_same_measures(Exact<Dim>& extractor, Domain const& domain, Field const& field) {
  auto const call = [&] { return measure(extractor, domain, field, 0.0); };
  auto const found = call();
  auto const expected = on_lone_threads(call);
  EXPECT_EQ(found.area, expected.area);
  EXPECT_EQ(found.volume, expected.volume);
  for (int a = 0; a < Dim; ++a) EXPECT_EQ(found.moment[a], expected.moment[a]);
}

/// Waves or noise, on extents that end before, at and after a tile's end, in any order in memory.
template <int Dim, class T>
struct RandomArray {
  Index<Dim> extents;
  Index<Dim> strides;
  std::vector<T> values;

  explicit RandomArray(Dice& dice) {
    std::int64_t size = dice.one_in(5) ? 2 : 1;
    int rank = 0;
    for (int const axis : dice.axis_order()) {
      if (axis >= Dim) continue;
      std::array<int, 6> const along{2, 31, 33, 34, 64, 70};
      std::array<int, 6> const up{2, 8, 9, 10, 17, 19};
      extents[axis] = (rank++ == 2 ? up : along).at(dice.below(6));
      strides[axis] = size;
      size *= extents[axis];
    }
    // Small whole numbers often equal the level, and often make a gradient vanish.
    bool const is_noise = dice.one_in(3);
    bool const has_holes = std::is_floating_point_v<T> && dice.one_in(2);
    for (std::int64_t n = 0; n < size; ++n) {
      double wave = 0;
      for (int a = 0; a < Dim; ++a)
        wave += 9 * std::sin(0.3 * static_cast<double>(n / strides[a] % extents[a]) + a);
      values.push_back(static_cast<T>(is_noise ? dice.below(5) - 2 : wave));
      if (has_holes && dice.one_in(200))
        values.back() =
            dice.one_in(2) ? std::numeric_limits<T>::quiet_NaN() : std::numeric_limits<T>::infinity();
    }
  }

  [[nodiscard]] Grid<Dim> grid() const {
    return Grid<Dim>(extents, detail::generate<Dim>([](int a) { return 0.1 - 3 * a; }),
                     detail::generate<Dim>([](int a) { return a == 1 ? -0.7 : 0.3; }));
  }
  [[nodiscard]] auto field() const { return samples<Dim>(values.data(), extents, strides); }
};

TEST(Teams, GiveTheSameMeshesAndMeasuresOfGrids) {
  Exact<3> extractor;
  Exact<2> flat_extractor;
  std::int64_t vertices = 0;
  for_each_seed(15, [&](Dice& dice) {
    RandomArray<3, float> const array(dice);
    vertices += expect_the_same_mesh(extractor, array.grid(), array.field(), {0, 1.5});
    expect_the_same_measures(extractor, array.grid(), array.field());
    RandomArray<2, std::int8_t> const flat(dice);
    vertices += expect_the_same_mesh(flat_extractor, flat.grid(), flat.field(), {0, 1.5});
    expect_the_same_measures(flat_extractor, flat.grid(), flat.field());
  });
  EXPECT_GT(vertices, 0);
}

template <int Dim>
void expect_the_same_of_hierarchies(int hierarchies) {
  Exact<Dim> extractor;
  std::int64_t vertices = 0;
  for_each_seed(hierarchies, [&](Dice& dice) {
    auto const inputs = Inputs<Dim>::scattered(random_hierarchy<Dim>(dice), dice);
    // One level is parked, once the call before has made room.
    for (auto const& levels : {std::vector<double>{0}, {0}, {0, 0.3}})
      vertices += expect_the_same_mesh(extractor, inputs.domain, inputs.field, levels);
    expect_the_same_measures(extractor, inputs.domain, inputs.field);
  });
  EXPECT_GT(vertices, 0);
}

TEST(Teams, GiveTheSameMeshesAndMeasuresOfRefinedBlocks) {
  expect_the_same_of_hierarchies<3>(5);
  expect_the_same_of_hierarchies<1>(5);
}

TEST(Teams, RootsInVectorsAreTakenOnlyIfTheyAreThoseOfSqrt) {
  using detail::host::is_rounded_root;
  Dice dice(1);
  int guessed = 0;
  constexpr int trials = 20000;
  for (int n = 0; n < trials; ++n) {
    // Every other square is next to that of a power of two, where the gaps between doubles change.
    double const digits =
        n % 2 == 0 ? dice.between(1, 4) * dice.between(1, 2) : 1 + (dice.below(9) - 4) * 0x1p-53;
    double const square = std::ldexp(digits, 2 * (dice.below(1040) - 535));
    double const root = std::sqrt(square);
    ASSERT_FALSE(is_rounded_root(std::nextafter(root, 0), square)) << square;
    ASSERT_FALSE(is_rounded_root(std::nextafter(root, INFINITY), square)) << square;
    double const guess = detail::host::guess_root(square);
    if (!is_rounded_root(guess, square)) continue;
    ASSERT_EQ(guess, root);
    ++guessed;
  }
  EXPECT_GT(guessed, trials / 2);
  EXPECT_EQ(detail::host::guess_root(0), 0);
  EXPECT_FALSE(is_rounded_root(detail::host::guess_root(INFINITY), INFINITY));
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
