#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/domain/index_box.hpp>
#include <isoblock/detail/support/search.hpp>

// Where the leaves of a whole domain lie, for any kind of domain and in either dimension.
namespace isoblock::detail::census {

using Cell = Index<3>;
using CellBox = IndexBox<3>;

/// How leaves lie among the nodes of an axis.
enum class LeafKind : int {
  between_nodes,  ///< Cell-centred blocks.
  round_nodes,    ///< A grid: each sample is the centre of a cell, and the end cells are as wide as the next.
  on_nodes,       ///< Node-centred blocks, whose end cells a wall cuts in half.
};

enum class MapKind : int { none, cylindrical, spherical, other };

/// One axis before any map. `fineness` is how many leaves of some level span one of level 0.
struct LeafAxis {
  LeafKind kind = LeafKind::round_nodes;
  bool periodic = false;
  bool has_walls = false;
  int listed_step = 0;             ///< From one node to the next in `listed`; 0 for an even axis.
  double const* listed = nullptr;  ///< On the device, and valid only while the part is.
  std::int64_t last_node = 0;
  double origin = 0;  ///< The first node.
  double spacing = 1;
  double length = 0;  ///< With its sign.
  /// From a point to its periodic image in the world: 0 for a full turn, and NaN if no step along this axis.
  double period = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t count(std::int64_t fineness) const {
    return last_node * fineness + (kind == LeafKind::between_nodes || periodic ? 0 : 1);
  }

  /// `node` need not be whole. The end cells go on beyond the ends.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double position(double node) const {
    if (listed_step == 0) return origin + product(node, spacing);
    node = product(node, static_cast<double>(listed_step));
    auto const before = least(static_cast<std::int64_t>(greatest(node, 0.0)), last_node * listed_step - 1);
    return blend(listed[before], listed[before + 1], node - static_cast<double>(before));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double centre(std::int64_t leaf, double fineness) const {
    return position(in_nodes(static_cast<double>(leaf) + 0.5, fineness));
  }

  /// The one before `leaf`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double face(std::int64_t leaf, double fineness) const {
    double const node = in_nodes(static_cast<double>(leaf), fineness);
    auto const last = static_cast<double>(last_node);
    if (kind != LeafKind::on_nodes) return position(node);
    return node < 0 && periodic ? position(node + last) - length : position(least(greatest(node, 0.0), last));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_equal_widths() const {
    return listed_step == 0 && kind != LeafKind::on_nodes;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double width(std::int64_t leaf, double fineness) const {
    return Kokkos::fabs(has_equal_widths() ? spacing / fineness
                                           : face(leaf + 1, fineness) - face(leaf, fineness));
  }

  /// A place that is counted in leaves, so that leaf `n` reaches from `n` to `n + 1`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double in_nodes(double place, double fineness) const {
    double const node = kind == LeafKind::between_nodes ? place : place - 0.5;
    return fineness == 1 ? node : node / fineness;
  }

  /// Of a listed axis: the place that lies `step` from another, both counted in leaves. It may be beyond the
  /// ends.
  [[nodiscard]] ISOBLOCK_OUT_OF_LINE static double moved(LeafAxis axis, double from, double fineness,
                                                         double step) {
    return axis.in_leaves(axis.position(axis.in_nodes(from, fineness)) + step, fineness);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double in_leaves(double place, double fineness) const {
    double const turns = periodic ? Kokkos::floor((place - origin) / length) : 0;
    place -= product(turns, length);
    std::int64_t const after = partition_point(std::int64_t{1}, last_node * listed_step, [&](std::int64_t n) {
      return length > 0 ? listed[n] <= place : listed[n] >= place;
    });
    double const in_list =
        static_cast<double>(after - 1) + (place - listed[after - 1]) / (listed[after] - listed[after - 1]);
    double const node = in_list / listed_step + product(turns, static_cast<double>(last_node));
    return product(node, fineness) + (kind == LeafKind::between_nodes ? 0 : 0.5);
  }
};

/// In 2D the third axis has one leaf, of width 1, on every level.
struct Frame {
  int dimension = 0;
  int ratio = 1;
  int finest = 0;  ///< Of the whole domain.
  int radial_axis = -1;
  MapKind map = MapKind::none;
  Kokkos::Array<LeafAxis, 3> axes{};

  /// How many leaves of a level lie along one that is `steps` coarser.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t fineness(int steps) const {
    std::int64_t factor = 1;
    for (int n = 0; n < steps; ++n) factor *= ratio;
    return factor;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Cell counts(int level) const {
    std::int64_t const factor = fineness(level);
    return {axes[0].count(factor), axes[1].count(factor), axes[2].count(factor)};
  }

  /// Leaves count x fastest, level after level.
  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t leaf_id(Cell const& leaf, int level) const {
    Cell count = counts(level);
    std::int64_t id = leaf[0] + count[0] * (leaf[1] + count[1] * leaf[2]);
    for (int coarser = 0; coarser < level; ++coarser) {
      count = counts(coarser);
      id += count[0] * count[1] * count[2];
    }
    return static_cast<std::uint64_t>(id);
  }

  /// Whether all leaves of a level have one volume.
  [[nodiscard]] KOKKOS_FUNCTION bool is_even() const {
    return map == MapKind::none && radial_axis < 0 && axes[0].has_equal_widths() &&
           axes[1].has_equal_widths() && axes[2].has_equal_widths();
  }

  /// That volume.
  [[nodiscard]] KOKKOS_FUNCTION double even_volume(int level) const {
    auto const factor = static_cast<double>(fineness(level));
    double const area = product(axes[0].width(0, factor), axes[1].width(0, factor));
    return dimension == 2 ? area : product(area, axes[2].width(0, factor));
  }

  /// Whether whole numbers hold the moments of even cells, in half cells of the finest level.
  [[nodiscard]] bool has_small_indices() const {
    Cell const count = counts(finest);
    auto const longest = static_cast<double>(greatest(count[0], greatest(count[1], count[2])));
    auto const widest = static_cast<double>(fineness(finest));
    return std::pow(longest, dimension + 2) <= 0x1p80 && std::pow(widest, dimension) <= 0x1p30;
  }

  [[nodiscard]] bool is_periodic() const { return axes[0].periodic || axes[1].periodic || axes[2].periodic; }

  [[nodiscard]] Point<3> periods() const { return {axes[0].period, axes[1].period, axes[2].period}; }

  [[nodiscard]] CellBox on_finest(CellBox box, int level) const {
    std::int64_t const factor = fineness(finest - level);
    for (int a = 0; a < dimension; ++a) {
      box.begin[a] *= factor;
      box.end[a] *= factor;
    }
    return box;
  }

  /// The cells of `level` that overlap a box of the finest level.
  [[nodiscard]] CellBox cells_under(CellBox box, int level) const {
    std::int64_t const factor = fineness(finest - level);
    for (int a = 0; a < dimension; ++a) {
      box.begin[a] /= factor;
      box.end[a] = divide_up(box.end[a], factor);
    }
    return box;
  }
};

/// A box of cells on some level.
struct LevelBox {
  CellBox box;
  int level = 0;
};

}  // namespace isoblock::detail::census
