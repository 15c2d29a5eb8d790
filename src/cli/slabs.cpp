#include "slabs.hpp"

#include <algorithm>

namespace isoblock::cli {
namespace {

constexpr std::int64_t efficient_thickness = 16;
constexpr std::int64_t efficient_row = 1024;
constexpr std::int64_t least_thickness = 4;

std::int64_t divide_up(std::int64_t total, std::int64_t part) { return (total + part - 1) / part; }

}  // namespace

io::SampleBox Slab::box() const { return {start, extents, {1, 1, 1}}; }

io::SampleBox Slab::box_with_margins() const {
  io::SampleBox wider = box();
  for (std::size_t a = 0; a < 3; ++a) {
    wider.first[a] -= margin_below[a];
    wider.count[a] += margin_below[a] + margin_above[a];
  }
  return wider;
}

bool Slab::has_on_face(GridEdge const& edge) const {
  for (std::size_t a = 0; a < 3; ++a) {
    std::int64_t const place = edge.lower[a] - start[a];
    if (a != edge.axis && extents[a] > 1 && (place == 0 || place == extents[a] - 1)) return true;
  }
  return false;
}

SlabPlan::SlabPlan(io::FieldReader const& field, double max_samples, int margin, int ranks)
    : fastest_first_(field.storage_order()), margin_(margin) {
  for (std::size_t const a : fastest_first_) slab_cells_[a] = cells_[a] = field.axes()[a].count - 1;
  std::size_t const slowest = fastest_first_.back();
  slab_cells_[slowest] = divide_up(cells_[slowest], ranks);

  for (auto a = fastest_first_.rbegin(); a != fastest_first_.rend() && slab_samples() > max_samples; ++a) {
    std::int64_t const chunk = field.axes()[*a].chunk;
    double const layers = max_samples * held_along(*a) / slab_samples();
    std::int64_t const fitting = static_cast<std::int64_t>(layers) - 1 - 2 * margin;
    std::int64_t const least = *a == fastest_first_.front() ? efficient_row : efficient_thickness;
    slab_cells_[*a] = std::min(slab_cells_[*a], std::max(fitting / chunk, divide_up(least, chunk)) * chunk);
  }
  while (slab_samples() > max_samples) {
    std::int64_t& longest = *std::max_element(slab_cells_.begin(), slab_cells_.end());
    if (longest <= least_thickness) break;
    longest = std::max(divide_up(longest, 2), least_thickness);
  }
}

std::int64_t SlabPlan::count_along(std::size_t axis) const {
  return divide_up(cells_[axis], slab_cells_[axis]);
}

double SlabPlan::held_along(std::size_t axis) const {
  return static_cast<double>(std::min(slab_cells_[axis] + 2 * margin_, cells_[axis]) + 1);
}

std::int64_t SlabPlan::count() const {
  std::int64_t slabs = 1;
  for (std::size_t const a : fastest_first_) slabs *= count_along(a);
  return slabs;
}

double SlabPlan::slab_samples() const { return held_along(0) * held_along(1) * held_along(2); }

Slab SlabPlan::slab(std::int64_t number) const {
  Slab slab;
  slab.margin = margin_;
  for (std::size_t const a : fastest_first_) {
    slab.start[a] = number % count_along(a) * slab_cells_[a];
    number /= count_along(a);
    std::int64_t const last = std::min(slab.start[a] + slab_cells_[a], cells_[a]);
    slab.extents[a] = last - slab.start[a] + 1;
    slab.margin_below[a] = std::min<std::int64_t>(margin_, slab.start[a]);
    slab.margin_above[a] = std::min<std::int64_t>(margin_, cells_[a] - last);
  }
  return slab;
}

GridEdge SlabPlan::edge(std::int64_t edge_id) const {
  auto const dimension = static_cast<std::int64_t>(fastest_first_.size());
  GridEdge found{{}, static_cast<std::size_t>(edge_id % dimension)};
  std::int64_t sample = edge_id / dimension;
  for (std::size_t a = 0; a < fastest_first_.size(); ++a) {
    found.lower[a] = sample % (cells_[a] + 1);
    sample /= cells_[a] + 1;
  }
  return found;
}

bool SlabPlan::is_shared(GridEdge const& edge) const {
  return std::any_of(fastest_first_.begin(), fastest_first_.end(), [&](std::size_t a) {
    return a != edge.axis && edge.lower[a] > 0 && edge.lower[a] < cells_[a] &&
           edge.lower[a] % slab_cells_[a] == 0;
  });
}

}  // namespace isoblock::cli
