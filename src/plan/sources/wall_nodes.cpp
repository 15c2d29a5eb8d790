#include "wall_nodes.hpp"

#include <algorithm>
#include <cmath>

namespace isoblock::plan {
namespace {

/// To judge by the corners and the middle of its first and last layer.
bool has_plane_ends(BoxGrid const& grid, std::size_t axis, runtime::Index const& last) {
  bool is_plane = true;
  for (unsigned corner = 0; corner < 8; ++corner) {
    runtime::Index at{};
    runtime::Index middle{};
    for (std::size_t a = 0; a < 3; ++a) {
      at[a] = (corner >> a & 1U) * last[a];
      middle[a] = a == axis ? at[a] : last[a] / 2;
    }
    double const height = grid.node(middle)[axis];
    is_plane = is_plane && std::abs(grid.node(at)[axis] - height) <= 1e-12 * std::abs(height);
  }
  return is_plane;
}

}  // namespace

BoxGrid::ReadNodes with_layer_beyond_walls(BoxGrid const& grid, BoxGrid::ReadNodes read_nodes) {
  runtime::Index last{};
  std::array<bool, 3> is_plane{};
  for (std::size_t a = 0; a < grid.dimension(); ++a) last[a] = grid.samples()[a].count - 1;
  for (std::size_t a = 0; a < grid.dimension(); ++a) is_plane[a] = has_plane_ends(grid, a, last);
  return [=, read_nodes = std::move(read_nodes)](std::size_t coordinate, io::SampleBox const& box,
                                                 io::SampleData& nodes) {
    io::SampleBox within = box;
    for (std::size_t a = 0; a < 3; ++a) {
      within.first[a] = std::max<std::int64_t>(box.first[a], 0);
      within.count[a] = std::min(box.first[a] + box.count[a], last[a] + 1) - within.first[a];
    }
    io::SampleData read;
    read_nodes(coordinate, within, read);
    auto const stored = [&read](std::int64_t place) {
      return std::visit([place](auto const& values) -> double { return values[place]; }, read.values);
    };
    nodes.strides = {1, box.count[0], box.count[0] * box.count[1]};
    auto& values = nodes.values.emplace<std::vector<double>>(nodes.strides[2] * box.count[2]);
    for (std::size_t n = 0; n < values.size(); ++n) {
      std::int64_t nearest = 0;
      runtime::Index inwards{};
      for (std::size_t a = 0; a < 3; ++a) {
        std::int64_t const index =
            box.first[a] + static_cast<std::int64_t>(n) / nodes.strides[a] % box.count[a];
        std::int64_t const inside = std::clamp<std::int64_t>(index, 0, last[a]);
        nearest += (inside - within.first[a]) * read.strides[a];
        if (a == coordinate || !is_plane[a]) inwards[a] = (inside - index) * read.strides[a];
      }
      values[n] = stored(nearest);
      for (std::int64_t const step : inwards) values[n] += stored(nearest) - stored(nearest + step);
    }
  };
}

}  // namespace isoblock::plan
