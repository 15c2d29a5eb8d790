#pragma once

#include <isoblock/io/read.hpp>

#include <array>
#include <cstdint>

namespace isoblock::cli {

using Triple = std::array<std::int64_t, 3>;

/// The edge from sample `lower` to the next one along `axis`.
struct GridEdge {
  Triple lower{};
  std::size_t axis = 0;
};

/// A box of cells, by its samples. Neighbouring slabs share one layer of samples.
struct Slab {
  Triple start{};
  Triple extents{1, 1, 1};
  Triple margin_below{};  ///< Samples around it, for gradients.
  Triple margin_above{};
  int margin = 0;  ///< How many of those there are where the field does not end.

  [[nodiscard]] io::SampleBox box() const;
  [[nodiscard]] io::SampleBox box_with_margins() const;
  [[nodiscard]] bool has_on_face(GridEdge const& edge) const;
};

/// Cuts a field into slabs of at most `max_samples`, margins included, and into one for each rank at least.
/// It cuts across the file's slowest axis, and across the others when that would leave slabs so thin that
/// shared layers and the file's chunks were read many times.
class SlabPlan {
 public:
  SlabPlan(io::FieldReader const& field, double max_samples, int margin, int ranks);

  [[nodiscard]] std::int64_t count() const;
  /// In the order of the file.
  [[nodiscard]] Slab slab(std::int64_t number) const;
  /// More than `max_samples` if no slab can be that small.
  [[nodiscard]] double slab_samples() const;

  /// See `Lattice` for the numbering.
  [[nodiscard]] GridEdge edge(std::int64_t edge_id) const;
  /// Whether the edge lies in a layer that two slabs share.
  [[nodiscard]] bool is_shared(GridEdge const& edge) const;

 private:
  [[nodiscard]] std::int64_t count_along(std::size_t axis) const;
  [[nodiscard]] double held_along(std::size_t axis) const;

  std::vector<std::size_t> fastest_first_;
  int margin_;
  Triple cells_{};
  Triple slab_cells_{};
};

}  // namespace isoblock::cli
