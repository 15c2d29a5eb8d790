#pragma once

#include <isoblock/bodies/detail/part.hpp>

#include <cstring>
#include <tuple>

namespace isoblock::detail::census {

/// What all parts and ranks of a census have in common.
struct Outline {
  Frame frame;
  int integrals = 0;
  int means = 0;
  int extremes = 0;
  bool counts_cells = false;  ///< Volumes and positions are sums of whole numbers, which the bits tell.
  bool has_rest = false;
  bool has_moments = false;
  bool has_wall_area = false;

  /// As positions are counted.
  [[nodiscard]] KOKKOS_FUNCTION Point<3> periods() const {
    Cell const cells = frame.counts(frame.finest);
    return generate<3>([&](int a) {
      return counts_cells && frame.axes[a].periodic ? 2 * static_cast<double>(cells[a])
                                                    : frame.axes[a].period;
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION int extreme_count() const { return Tallies::box_extremes + extremes; }
  [[nodiscard]] KOKKOS_FUNCTION int wall_sum() const { return Tallies::geometric_sums + integrals + means; }
  [[nodiscard]] KOKKOS_FUNCTION int sum_count() const { return wall_sum() + (has_wall_area ? 1 : 0); }
  [[nodiscard]] KOKKOS_FUNCTION int moment_count() const {
    return has_moments ? frame.dimension * (frame.dimension + 1) / 2 : 0;
  }
};

/// Throws if the part and the options do not fit together.
inline Outline outline_of(Part const& part, BodyOptions const& options) {
  Frame const& frame = part.domain.frame;
  int const radial = frame.radial_axis;
  require(radial == -1 || (frame.dimension == 2 && (radial == 0 || radial == 1)),
          "radial_axis must be -1, or in two dimensions 0 or 1");
  if (radial >= 0 && frame.map == MapKind::none) {
    LeafAxis const& axis = frame.axes[radial];
    require(std::min(axis.origin, axis.origin + axis.length) >= -1e-6 * std::abs(axis.length),
            "volumes of revolution need radii that are not negative");
  }
  require(part.velocity.empty() || static_cast<int>(part.velocity.size()) == frame.dimension,
          "velocity must have a field for each axis");
  require(!options.area || part.surface != nullptr, "area needs the mesh of the surface, from area_of");
  return {frame,
          static_cast<int>(part.integrals.size()),
          static_cast<int>(part.means.size()),
          static_cast<int>(part.extremes.size()),
          frame.is_even() && !part.weight && frame.has_small_indices(),
          options.rest,
          options.moments,
          options.wall_area};
}

/// The names as ranks send them: each ends with a 0.
inline std::vector<char> packed(BodyQuantities const& quantities) {
  std::vector<char> text;
  for (auto const* names : {&quantities.integrals, &quantities.means, &quantities.extremes}) {
    for (std::string const& name : *names)
      text.insert(text.end(), name.c_str(), name.c_str() + std::strlen(name.c_str()) + 1);
  }
  return text;
}

inline BodyQuantities unpacked(Outline const& outline, std::vector<char> const& text) {
  char const* next = text.data();
  auto const read = [&](int count) {
    std::vector<std::string> names;
    for (int n = 0; n < count; ++n) next += names.emplace_back(next).size() + 1;
    return names;
  };
  return {read(outline.integrals), read(outline.means), read(outline.extremes)};
}

inline void require_alike(Outline const& a, std::vector<char> const& names, Outline const& b,
                          std::vector<char> const& other_names) {
  auto const grid = [](Frame const& frame) {
    Cell const counts = frame.counts(frame.finest);
    return std::tuple(frame.dimension, frame.finest, frame.map, counts[0], counts[1], counts[2]);
  };
  require(grid(a.frame) == grid(b.frame), "parts must be of one grid, and their regions on its finest level");
  require(names == other_names && std::tie(a.integrals, a.means, a.extremes, a.counts_cells) ==
                                      std::tie(b.integrals, b.means, b.extremes, b.counts_cells),
          "every part and rank must have the same weight, integrals, means and extremes, in the same order");
}

}  // namespace isoblock::detail::census
