#pragma once

// What the kernels of a derived field work through: lists of boxes of samples. Every domain has three axes
// here, of which the unused ones are one sample thick.

#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/domain/index_box.hpp>
#include <isoblock/detail/support/number.hpp>
#include <isoblock/detail/support/search.hpp>

namespace isoblock::runtime::derived {

using Index3 = isoblock::Index<3>;
using Small3 = Kokkos::Array<int, 3>;
using Box = detail::IndexBox<3>;

/// The threads of a GPU's group, which share a tile.
inline constexpr int group_bits = 8;

/// Where the samples of every level lie along one axis.
struct Ruler {
  double origin = 0;
  double spacing = 1;
  double const* listed = nullptr;  ///< In place of those two.
  int listed_in_cell = 0;          ///< 2 if the centres are listed too.
  std::int64_t cells = 0;          ///< On level 0.
  double centring = 0;             ///< Where a sample lies in its cell.
  bool is_periodic = false;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t wrapped(std::int64_t index, std::int64_t refinement) const {
    std::int64_t const period = cells * refinement;
    return !is_periodic || (index >= 0 && index < period) ? index : (index % period + period) % period;
  }

  /// The coordinate `steps` on from a sample. It goes on beyond the ends of the axis.
  [[nodiscard]] KOKKOS_FUNCTION double at(std::int64_t index, double steps, std::int64_t refinement) const {
    double const node = (static_cast<double>(index) + centring + steps) / static_cast<double>(refinement);
    if (listed == nullptr) return origin + detail::product(node, spacing);
    auto const last = static_cast<double>(cells);
    if (node >= 0 && node <= last) return between(node);
    if (cells == 0) return listed[0] + node;
    if (is_periodic) {
      double const turns = Kokkos::floor(node / last);
      return between(node - detail::product(turns, last)) + detail::product(turns, between(last) - listed[0]);
    }
    return node < 0 ? listed[0] + detail::product(node, between(1) - listed[0])
                    : between(last) + detail::product(node - last, between(last) - between(last - 1));
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION double between(double node) const {
    double const place = node * listed_in_cell;
    auto const before = static_cast<std::int64_t>(place);
    double const fraction = place - static_cast<double>(before);
    return fraction == 0 ? listed[before] : detail::blend(listed[before], listed[before + 1], fraction);
  }
};

using Rulers = Kokkos::Array<Ruler, 3>;

/// All that a difference needs to know of one sample's place along one axis.
struct alignas(16) Spacing {
  // Weights of the rises from the sample before and to the sample after, for a central difference.
  Kokkos::Array<double, 2> slope{};
  Kokkos::Array<float, 2> narrow_slope{};
  Kokkos::Array<double, 2> bend{};
  Kokkos::Array<double, 4> gaps{};  ///< Between the five samples round it.
  double per_width = 1;             ///< Between its two faces.

  // For the radius and the angles of a curved domain.
  Kokkos::Array<double, 2> face_per_volume{1, 1};
  double mean_per_radius = 1;  ///< `per_radius`, as a mean over the cell's volume.
  double per_radius = 1;       ///< 1 / r, or along the polar angle 1 / sin θ.
  double cosine = 1;
  double sine = 0;
};

/// How a box is cut into tiles, and those into lines. A tile is one item of a kernel, and a thread takes a
/// line.
struct Tiling {
  Small3 extents;  ///< In the order of `axes`.
  Kokkos::Array<std::int8_t, 3>
      axes;               ///< Along which lines follow each other, then their rows, and each line.
  std::int8_t lane_bits;  ///< A tile's row has 2 to this power lines.
  std::int8_t skipped;    ///< Lanes before the box, so that tiles start where the memory does.
  std::int16_t rows;
  std::int16_t length;
  int first_item;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int tiles_across() const {
    return ((extents[0] + skipped - 1) >> lane_bits) + 1;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int tiles_down() const { return (extents[1] - 1) / rows + 1; }
  [[nodiscard]] int items() const { return tiles_across() * tiles_down() * ((extents[2] - 1) / length + 1); }
};

/// Samples of a box that follow each other.
struct Line {
  Small3 start;  ///< From the box's first.
  int axis;
  int count;
  Kokkos::Array<bool, 3> ends_box;  ///< Along each axis, whether its last sample is the box's.
};

/// Where a box is in a plane of scratch, in elements.
struct Place {
  std::int64_t offset;
  Small3 strides;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t of(Small3 const& sample) const {
    std::int64_t element = offset;
    for (int a = 0; a < 3; ++a) element += std::int64_t{sample[a]} * strides[a];
    return element;
  }
};

/// Where the samples beyond one face of a box are stored.
struct Link {
  int block;
  Index3 shift;  ///< From their indices in the box's block to those in this one.
};

/// A box of one block's samples, which also has a place in the scratch.
struct Job {
  Tiling tiling;
  int block;
  Index3 in_block;  ///< Its first sample, from the block's.
  Index3 first;     ///< The same in the domain.
  std::int64_t refinement;
  Place place;
  // Only for differences.
  int links;        ///< The first of six, for the lower and upper face along each axis; or -1.
  Small3 spacings;  ///< The first sample's, in the table.
  Kokkos::Array<bool, 3> has_own_spacings;  ///< Else all its samples share those.
  Kokkos::Array<bool, 3> is_flat;           ///< The domain has no other sample along the axis.
};

/// Patches with links first get their central differences alone. Any that are not finite are mended later.
enum class Task { all, central, mend };

/// A box of the scratch whose samples no block of this rank has.
struct Resampling {
  enum class Kind : std::int8_t { missing, received, from_finer, from_coarser };

  Tiling tiling;
  Kind kind;
  Index3 first;
  std::int64_t refinement;
  Place place;
  Index3 source_first;
  std::int64_t source_refinement;
  Place source;
};

/// A list of jobs in the memory of the execution space.
template <class SomeJob>
struct Jobs {
  SomeJob const* list = nullptr;
  int count = 0;
  int items = 0;

  /// Calls `visit(job, line)` for this thread's lines of a tile.
  template <class Group, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_line(Group const& group, int item, Visit const& visit) const {
    SomeJob const* const all = list;
    SomeJob const& job =
        all[detail::partition_point(1, count, [=](int n) { return all[n].tiling.first_item <= item; }) - 1];
    Tiling const tiling = job.tiling;
    int const tile = item - tiling.first_item;
    int const above = tile / tiling.tiles_across();
    int const first_lane = (tile % tiling.tiles_across() << tiling.lane_bits) - tiling.skipped;
    int const first_row = above % tiling.tiles_down() * tiling.rows;
    int const along = above / tiling.tiles_down() * tiling.length;
    ISOBLOCK_ROLLED
    for (int n = group.rank; n < tiling.rows << tiling.lane_bits; n += Group::size) {
      int const lane = first_lane + (n & ((1 << tiling.lane_bits) - 1));
      int const row = first_row + (n >> tiling.lane_bits);
      Line line{{}, tiling.axes[2], detail::least<int>(tiling.length, tiling.extents[2] - along), {}};
      for (int a = 0; a < 3; ++a) {
        line.start[a] = a == tiling.axes[0] ? lane : a == tiling.axes[1] ? row : along;
        line.ends_box[a] = a == tiling.axes[0]   ? lane + 1 == tiling.extents[0]
                           : a == tiling.axes[1] ? row + 1 == tiling.extents[1]
                                                 : along + line.count == tiling.extents[2];
      }
      if (lane >= 0 && lane < tiling.extents[0] && row < tiling.extents[1]) visit(job, line);
      // A GPU's tile has a line for each thread, which so need keep none of this in its registers.
      if constexpr (Group::size > 1) return;
    }
  }
};

/// An array from one of its samples on, with strides in bytes.
struct Bytes {
  char* first;
  Index3 strides;
};

/// What a kernel reads or writes: an array for each block, or else a plane of scratch.
struct Operand {
  Bytes const* arrays = nullptr;
  char* plane = nullptr;
  io::Number type = io::Number::float64;
  int staggered = 0;  ///< A bit for each axis.

  /// A plane holds numbers of the type `Real`.
  template <class Real>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bytes at(Job const& job, Small3 const& sample) const {
    constexpr auto size = static_cast<std::int64_t>(sizeof(Real));
    if (arrays == nullptr) {
      Small3 const strides = job.place.strides;
      return {plane + job.place.of(sample) * size, {strides[0] * size, strides[1] * size, strides[2] * size}};
    }
    Bytes found = arrays[job.block];
    for (int a = 0; a < 3; ++a) found.first += (job.in_block[a] + sample[a]) * found.strides[a];
    return found;
  }
};

}  // namespace isoblock::runtime::derived
