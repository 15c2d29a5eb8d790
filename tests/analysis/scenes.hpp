#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/detail/mesh/scratch.hpp>
#include <isoblock/detail/support/scramble.hpp>
#include <isoblock/mesh/mesh.hpp>

#include <array>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

namespace scenes {

using Exec = Kokkos::DefaultExecutionSpace;
using isoblock::Index;
using isoblock::Point;
template <int Dim>
using Mesh = isoblock::Mesh<Dim, Exec::memory_space, double>;

inline constexpr double pi = Kokkos::numbers::pi;

/// With normals, edge ids, cell ids, and the attribute "x", which is the vertex's x as a float.
template <int Dim>
Mesh<Dim> mesh_of(isoblock::Blocks<Dim> const& domain,
                  std::vector<isoblock::BlockArray<double, Dim>> const& arrays,
                  std::vector<double> const& levels);

/// A cell-centred field, given as a function of the place in cells: the first sample is at 0.5.
template <int Dim>
struct Scene {
  Index<Dim> cells;
  std::function<double(Point<Dim> const&)> field;
  std::array<bool, Dim> periodic{};
  std::vector<double> levels{0.0};
  Point<Dim> origin{};
  Point<Dim> spacing = isoblock::detail::filled<Dim>(1);

  [[nodiscard]] isoblock::Blocks<Dim> domain(std::vector<isoblock::Block<Dim>> const& blocks) const;
  [[nodiscard]] isoblock::Blocks<Dim> domain() const { return domain({{{}, cells}}); }

  [[nodiscard]] Mesh<Dim> mesh(std::vector<isoblock::Block<Dim>> const& blocks) const;
  [[nodiscard]] Mesh<Dim> mesh() const { return mesh({{{}, cells}}); }
};

/// The elements of a contiguous View, row after row.
template <class View>
std::vector<typename View::non_const_value_type> values(View const& view) {
  return isoblock::detail::analysis::download(Exec(), view.data(), static_cast<std::int64_t>(view.size()));
}

/// The distance to `centre`, or to its nearest image along the axes that have a period.
template <int Dim>
double distance(Point<Dim> const& p, Point<Dim> const& centre, Point<Dim> const& period = {}) {
  double squares = 0;
  for (int a = 0; a < Dim; ++a) {
    squares += std::pow(period[a] > 0 ? std::remainder(p[a] - centre[a], period[a]) : p[a] - centre[a], 2);
  }
  return std::sqrt(squares);
}

inline Scene<3> ball(double radius, Point<3> const& off_centre = {0.13, -0.21, 0.34}) {
  auto const half = static_cast<std::int64_t>(radius) + 3;
  double const middle = static_cast<double>(half) + 0.5;
  Point<3> const centre{middle + off_centre[0], middle + off_centre[1], middle + off_centre[2]};
  Scene<3> scene{{2 * half + 1, 2 * half + 1, 2 * half + 1},
                 [=](Point<3> const& p) { return distance<3>(p, centre) - radius; }};
  scene.origin = {-centre[0], -centre[1], -centre[2]};
  return scene;
}

/// Around the z axis.
inline Scene<3> torus(double major, double minor) {
  Point<3> const centre{major + minor + 2.2, major + minor + 2.1, minor + 2.3};
  auto const width = static_cast<std::int64_t>(2 * centre[0]) + 1;
  Scene<3> scene{
      {width, width, static_cast<std::int64_t>(2 * centre[2]) + 1}, [=](Point<3> const& p) {
        return std::hypot(std::hypot(p[0] - centre[0], p[1] - centre[1]) - major, p[2] - centre[2]) - minor;
      }};
  scene.origin = {-centre[0], -centre[1], -centre[2]};
  return scene;
}

/// Random samples from 0 to 1, in `steps` steps if that is not 0, of which a share is missing.
template <int Dim>
Scene<Dim> noise(Index<Dim> const& cells, unsigned seed, double missing = 0, int steps = 0) {
  return {cells, [=](Point<Dim> const& p) {
            std::uint64_t bits = seed;
            for (int a = 0; a < Dim; ++a) {
              bits = isoblock::detail::scramble(bits + static_cast<std::uint64_t>(p[a]) + 1);
            }
            if (static_cast<double>(bits % 1024) < 1024 * missing) return std::nan("");
            double const value = static_cast<double>(bits >> 11U) * 0x1p-53;
            return steps > 0 ? std::floor(value * (steps + 1)) / steps : value;
          }};
}

}  // namespace scenes
