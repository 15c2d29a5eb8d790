#include <isoblock/isoblock.hpp>
#include <isoblock/sampler.hpp>
#include <isoblock/texture.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <iostream>
#include <random>
#include <vector>

namespace sampling {

using namespace isoblock;
using Exec = Kokkos::DefaultExecutionSpace;
using Line = Kokkos::View<double*, Exec::memory_space>;
using Volume = Kokkos::View<float***, Kokkos::LayoutRight, Exec::memory_space>;
using HostVolume = Kokkos::View<float***, Kokkos::LayoutRight, Kokkos::HostSpace>;

constexpr Addressing all_modes[] = {Addressing::clamp, Addressing::wrap, Addressing::mirror,
                                    Addressing::border};

Line upload(std::vector<double> values) {
  Line const line("line", values.size());
  Kokkos::deep_copy(line, Kokkos::View<double*, Kokkos::HostSpace>(values.data(), values.size()));
  return line;
}

Volume to_device(HostVolume const& values) {
  Volume const volume("volume", values.layout());
  detail::copy_bytes(Exec(), volume, values);
  Kokkos::fence();
  return volume;
}

/// `coordinates` holds `Dim` numbers for each position.
template <int Dim, class Functor>
std::vector<double> evaluate(Functor const& functor, std::vector<double> const& coordinates) {
  Line const positions = upload(coordinates);
  Line const results("results", coordinates.size() / Dim);
  Kokkos::parallel_for(
      results.size(), KOKKOS_LAMBDA(std::size_t n) {
        Point<Dim> position{};
        for (int a = 0; a < Dim; ++a) position[a] = positions(Dim * n + a);
        results(n) = functor(position);
      });
  std::vector<double> values(results.size());
  Kokkos::deep_copy(Kokkos::View<double*, Kokkos::HostSpace>(values.data(), values.size()), results);
  return values;
}

/// Random samples from 0 to 1, indexed (j, k, i), and positions up to two lengths beyond them.
struct Trial {
  Grid<3> grid = Grid<3>({9, 7, 6}, {1, -2, 100}, {0.3, -0.5, 2}).window({2, 0, 1}, {5, 7, 3});
  HostVolume samples{"samples", 7, 3, 5};
  std::vector<double> indices;
  std::vector<double> coordinates;

  explicit Trial(unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> unit;
    for (std::size_t n = 0; n < samples.size(); ++n) samples.data()[n] = static_cast<float>(unit(random));
    for (int n = 0; n < 3 * 2000; ++n) {
      int const a = n % 3;
      auto const length = static_cast<double>(grid.extents()[a]);
      indices.push_back(n % 7 == 0 ? (5 * unit(random) - 2) * length : (length + 2) * unit(random) - 1.5);
      coordinates.push_back(grid.position({})[a] + indices.back() * grid.coordinates().spacing[a]);
    }
  }

  /// A sum over the eight corners, each index walked back into range step by step.
  [[nodiscard]] double expected(std::size_t n, Beyond<3> const& beyond) const {
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      double weight = 1;
      bool outside = false;
      Index<3> at{};
      for (int a = 0; a < 3; ++a) {
        std::int64_t const count = grid.extents()[a];
        std::int64_t& i = at[a] =
            static_cast<std::int64_t>(std::floor(indices[3 * n + a])) + (corner >> a & 1);
        weight *= 1 - std::abs(indices[3 * n + a] - static_cast<double>(i));
        while (i < 0 || i >= count) {
          outside |= beyond.axes[a] == Addressing::border;
          i = beyond.axes[a] == Addressing::wrap     ? (i < 0 ? i + count : i - count)
              : beyond.axes[a] == Addressing::mirror ? (i < 0 ? -1 - i : 2 * count - 1 - i)
                                                     : (i < 0 ? 0 : count - 1);
        }
      }
      sum += weight * (outside ? beyond.border : samples(at[1], at[2], at[0]));
    }
    return sum;
  }
};

Beyond<3> mixed_modes(int n) { return {{all_modes[n % 4], all_modes[n / 4 % 4], all_modes[n / 16]}, 0.75}; }

TEST(Sampler, MatchesASumOverCornersInEveryMode) {
  for (int modes = 0; modes < 64; modes += 3) {
    Trial const trial(modes);
    Beyond<3> const beyond = mixed_modes(modes);
    auto const values =
        evaluate<3>(sampler(to_device(trial.samples), axes::yzx, trial.grid, beyond), trial.coordinates);
    auto const on_host = sampler(trial.samples, axes::yzx, trial.grid, beyond);
    for (std::size_t n = 0; n < values.size(); ++n) {
      double const* const p = &trial.coordinates[3 * n];
      ASSERT_NEAR(values[n], trial.expected(n, beyond), 1e-6) << modes;
      ASSERT_EQ(values[n], on_host(p[0], p[1], p[2]));
    }
  }
}

TEST(Sampler, AddressesALineAsTexturesDo) {
  Line const line = upload({1, 2, 4});
  std::vector<double> const places{-2, -1, -0.5, 0.25, 2, 2.5, 3, 4};
  auto const with = [&](Beyond<1> const& beyond) {
    return evaluate<1>(sampler(line, axes::x, Grid<1>({3}), beyond), places);
  };
  EXPECT_EQ(with(Addressing::clamp), (std::vector<double>{1, 1, 1, 1.25, 4, 4, 4, 4}));
  EXPECT_EQ(with(Addressing::wrap), (std::vector<double>{2, 4, 2.5, 1.25, 4, 2.5, 1, 2}));
  EXPECT_EQ(with(Addressing::mirror), (std::vector<double>{2, 1, 1, 1.25, 4, 4, 4, 2}));
  EXPECT_EQ(with({Addressing::border, 8}), (std::vector<double>{8, 8, 4.5, 1.25, 4, 6, 8, 8}));
}

TEST(Sampler, TakesAnyPositionAndAnySample) {
  double const nan = std::nan("");
  for (Addressing const mode : all_modes) {
    auto const values =
        evaluate<1>(sampler(upload({1, nan, HUGE_VAL, HUGE_VAL, 5}), axes::x, Grid<1>({5}), {mode, nan}),
                    {0, 4, 2.5, 3.5, 0.5, nan, -HUGE_VAL, 1e300});
    EXPECT_EQ(std::vector(values.begin(), values.begin() + 4),
              (std::vector<double>{1, 5, HUGE_VAL, HUGE_VAL}));
    EXPECT_TRUE(std::isnan(values[4]) && std::isnan(values[5]));
    EXPECT_TRUE(mode == Addressing::clamp ? values[6] == 1 && values[7] == 5
                                          : std::isnan(values[6]) && std::isnan(values[7]));
    EXPECT_EQ(evaluate<1>(sampler(upload({3}), axes::x, Grid<1>({1}), {mode, 3}), {-7.5, 0, 0.5}),
              std::vector(3, 3.0));
  }
  std::uint8_t bytes[] = {200, 100, 0, 255};
  Kokkos::View<std::uint8_t const**, Kokkos::LayoutRight, Kokkos::HostSpace> const image(bytes, 2, 2);
  EXPECT_EQ(sampler(image, axes::yx, Grid<2>({2, 2}))(0.5F, 0.25), 150 * 0.75F + 127.5F * 0.25F);
  EXPECT_THROW(sampler(image, axes::yx, Grid<2>({2, 3})), std::invalid_argument);
}

/// The distance from the origin on 24 x 20 x 16 samples, indexed (k, j, i).
struct Ball {
  Grid<3> grid = Grid<3>::spanning({24, 20, 16}, {-1, -1, -1}, {1, 1, 1});
  Volume distances;

  Ball() {
    HostVolume const host("distances", 16, 20, 24);
    for (std::int64_t n = 0; n < static_cast<std::int64_t>(host.size()); ++n) {
      Point<3> const p = grid.position({n % 24, n / 24 % 20, n / 480});
      host.data()[n] = static_cast<float>(std::hypot(p[0], p[1], p[2]));
    }
    distances = to_device(host);
  }
};

template <class Functor>
void expect_ball_at_another_resolution(Functor const& distance) {
  Exec const exec;
  Grid<3> const finer = Grid<3>::spanning({37, 37, 37}, {-0.9, -0.9, -0.9}, {0.9, 0.9, 0.9});
  auto const field = isoblock::analytic<float>(distance);
  auto const on_finer = isoblock::extract(exec, finer, field, 0.7, isoblock::normals(),
                                          isoblock::interpolated("distance", field));
  auto const mesh = to_host(exec, on_finer);
  auto const distances = mesh.template attribute<float>("distance");
  ASSERT_GT(mesh.vertex_count(), 3000);
  EXPECT_EQ(mesh.simplex_count(), 2 * mesh.vertex_count() - 4);
  for (std::int64_t v = 0; v < mesh.vertex_count(); ++v) {
    double outward = 0;
    for (int a = 0; a < 3; ++a) outward += mesh.vertices(v, a) * mesh.normals(v, a);
    ASSERT_NEAR(std::hypot(mesh.vertices(v, 0), mesh.vertices(v, 1), mesh.vertices(v, 2)), 0.7, 0.009);
    ASSERT_NEAR(outward, 0.7, 0.016);
    ASSERT_NEAR(distances(v), 0.7, 0.005);
  }
}

TEST(Sampler, ExtractsAtAnotherResolution) {
  Ball const ball;
  auto const& view = ball.distances;
  Grid<3> const& stored_grid = ball.grid;
  auto const distance = isoblock::sampler(view, isoblock::axes::zyx, stored_grid);
  expect_ball_at_another_resolution(distance);
}

#if defined(KOKKOS_ENABLE_CUDA)

/// For samples from 0 to 1: twice what 8-bit weights account for.
template <int Dim, class Hardware, class Portable>
double expect_close(Hardware const& hardware, Portable const& portable,
                    std::vector<double> const& coordinates) {
  auto const found = evaluate<Dim>(hardware, coordinates);
  auto const right = evaluate<Dim>(portable, coordinates);
  double worst = 0;
  for (std::size_t n = 0; n < found.size(); ++n) {
    double const miss = std::abs(found[n] - right[n]);
    worst = std::max(worst, std::isnan(miss) ? HUGE_VAL : miss);
  }
  EXPECT_LT(worst, Dim / 128.0);
  return worst;
}

TEST(Texture, MatchesThePortableSamplerInEveryMode) {
  double worst = 0;
  for (int modes = 0; modes < 64; modes += 3) {
    SCOPED_TRACE(modes);
    Trial const trial(modes);
    Volume const volume = to_device(trial.samples);
    Texture const texture(Exec(), volume, axes::yzx, trial.grid, mixed_modes(modes));
    worst = std::max(
        worst, expect_close<3>(texture.sampler(), sampler(volume, axes::yzx, trial.grid, mixed_modes(modes)),
                               trial.coordinates));
  }
  std::cout << "greatest error of a trilinear fetch, as a share of the samples' range: " << worst << '\n';
}

TEST(Texture, TakesLinesAndSlicesAndNewValues) {
  Trial const trial(1);
  auto const slice = Kokkos::subview(to_device(trial.samples), Kokkos::ALL, 1, Kokkos::ALL);
  Grid<2> const plane({7, 5}, {-1, 0}, {0.5, -2});
  Grid<1> const ruler({4}, {-1}, {0.5});
  for (Addressing const mode : all_modes) {
    Texture const flat(Exec(), slice, axes::xy, plane, mode);
    expect_close<2>(flat.sampler(), sampler(slice, axes::xy, plane, mode), trial.indices);
    Line const before = upload({9, 9, 9, 9});
    Line const after = upload({0, 1, 0.25, 0.5});
    Texture thin(Exec(), before, axes::x, ruler, mode);
    thin.update(after, axes::x);
    expect_close<1>(thin.sampler(), sampler(after, axes::x, ruler, mode), trial.indices);
    EXPECT_THROW(thin.update(Line("short", 2), axes::x), std::invalid_argument);
  }
}

TEST(Texture, TakesTheCallersOwnObject) {
  Trial const trial(2);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  cudaChannelFormatDesc const format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms copy{};
  copy.extent = make_cudaExtent(5, 3, 7);
  ASSERT_EQ(cudaMalloc3DArray(&resource.res.array.array, &format, copy.extent), cudaSuccess);
  copy.srcPtr = make_cudaPitchedPtr(trial.samples.data(), 5 * sizeof(float), 5, 3);
  copy.dstArray = resource.res.array.array;
  copy.kind = cudaMemcpyHostToDevice;
  ASSERT_EQ(cudaMemcpy3D(&copy), cudaSuccess);
  Volume const volume = to_device(trial.samples);
  for (int const normalised : {0, 1}) {
    cudaTextureDesc reading{};
    reading.filterMode = cudaFilterModeLinear;
    reading.normalizedCoords = normalised;
    for (auto& mode : reading.addressMode) mode = cudaAddressModeClamp;
    cudaTextureObject_t object = 0;
    ASSERT_EQ(cudaCreateTextureObject(&object, &resource, &reading, nullptr), cudaSuccess);
    expect_close<3>(sampler(object, axes::yzx, trial.grid), sampler(volume, axes::yzx, trial.grid),
                    trial.coordinates);
    EXPECT_THROW(sampler(object, axes::zyx, trial.grid), std::invalid_argument);
    EXPECT_THROW(sampler(object, axes::yx, Grid<2>({5, 3})), std::invalid_argument);
    EXPECT_EQ(cudaDestroyTextureObject(object), cudaSuccess);
  }
  EXPECT_EQ(cudaFreeArray(resource.res.array.array), cudaSuccess);
}

TEST(Texture, ExtractsAtAnotherResolution) {
  Ball const ball;
  Texture const texture(Exec(), ball.distances, axes::zyx, ball.grid);
  expect_ball_at_another_resolution(texture.sampler());
}

#endif

}  // namespace sampling
