#include "partition.hpp"

#include <isoblock/runtime/extractor.hpp>

#include <cmath>

namespace isoblock::plan {
namespace {

constexpr double share_of_samples = 0.25;
constexpr double share_of_scratch = 0.125;
constexpr double share_of_mesh = 0.5;
/// Less would be lost among the program's own memory.
constexpr double least_scratch = 1 << 20;
/// With its triangles, in the extractor and in the copy that is welded.
constexpr double bytes_a_vertex = 200;
/// Of one part, well within what its indices can count.
constexpr double most_vertices = 1 << 30;
constexpr double most_regions = 1 << 20;

constexpr std::int64_t least_cells = 4;
/// In thinner regions, shared layers and the file's chunks would be read many times.
constexpr std::int64_t efficient_thickness = 16;
constexpr std::int64_t efficient_row = 1024;
/// Slabs of about this size use their memory again and again, and can be read while another is worked on.
constexpr double brisk_bytes = 32 << 20;
/// With 32 layers of samples they fill whole tiles.
constexpr std::int64_t brisk_thickness = 31;
/// The chunks that hold a shared layer are read twice.
constexpr std::int64_t brisk_chunks = 8;

std::int64_t divide_up(std::int64_t total, std::int64_t part) { return (total + part - 1) / part; }

[[noreturn]] void refuse_memory(char const* subject, double needed_bytes) {
  refuse("option memory is too small: ", subject, " needs ", exact(std::ceil(needed_bytes)),
         " bytes or more; a limit with no unit, such as M or G, is in bytes");
}

}  // namespace

Partition::Partition(BoxGrid const& grid, Request const& request, Sizes sizes, MemoryLimit memory, int ranks)
    : grid_(grid), request_(request), sizes_(sizes), memory_(memory) {
  runtime::Block const whole = grid.whole();
  std::vector<Cutting> const all = around(whole);
  if (double const excess = load(all) / most_regions; excess > 1)
    refuse_memory("this field", excess * memory_.bytes);
  double const bytes = samples_in(all) * sizes.own;
  // In one call, nothing needs edge ids or a weld.
  bool const fits = ranks == 1 && load(all) <= 1;
  if (!grid.has_windows() || fits || bytes <= 2 * brisk_bytes) {
    add(whole, ranks);
    return;
  }
  std::size_t const slowest = grid.storage_order().back();
  std::int64_t const cells = whole.cells[slowest];
  std::int64_t const chunk = grid.samples()[slowest].chunk;
  auto const brisk = static_cast<std::int64_t>(static_cast<double>(cells) * brisk_bytes / bytes);
  std::int64_t const thickness =
      std::min(divide_up(cells, ranks),
               std::max(divide_up(std::max(brisk, brisk_thickness), chunk), brisk_chunks) * chunk);
  for (runtime::Block slab = whole; slab.lower[slowest] < cells; slab.lower[slowest] += thickness) {
    slab.cells[slowest] = std::min(thickness, cells - slab.lower[slowest]);
    add(slab, 1);
  }
}

double Partition::load(std::vector<Cutting> const& cuttings) const {
  if (sizes_.own == 0 && grid_.has_windows()) return 0;
  double scratch = 0;
  for (Cutting const& cutting : cuttings) {
    runtime::Index const& cells = cutting.block.cells;
    std::vector<std::int64_t> extents(cells.begin(),
                                      cells.begin() + static_cast<std::ptrdiff_t>(grid_.dimension()));
    for (std::size_t n = 0; n < grid_.storage_order().size(); ++n)
      extents[n] = cells[grid_.storage_order()[n]];
    double const forwards = runtime::scratch_bytes(extents, request_.levels.size());
    // Which axis of a refined grid is fastest in memory is known only once a box is read.
    if (grid_.storage_order().empty()) std::reverse(extents.begin(), extents.end());
    scratch += std::max(forwards, runtime::scratch_bytes(extents, request_.levels.size()));
  }
  return std::max(samples_in(cuttings) * (sizes_.own + sizes_.other) / (memory_.bytes * share_of_samples),
                  scratch / std::max(memory_.bytes * share_of_scratch, least_scratch));
}

std::vector<runtime::Block> Partition::cut(runtime::Block const& region, double share) const {
  auto axis = static_cast<std::size_t>(std::max_element(region.cells.begin(), region.cells.end()) -
                                       region.cells.begin());
  if (region.cells[axis] <= least_cells) return {};
  // An array is cut across its slowest axis that leaves efficient parts, where its chunks end.
  std::int64_t grain = 1;
  for (std::size_t const a : grid_.storage_order()) {
    std::int64_t const chunk = grid_.samples()[a].chunk;
    std::int64_t const efficient = a == grid_.storage_order().front() ? efficient_row : efficient_thickness;
    if (region.cells[a] < 2 * std::max(efficient, chunk)) continue;
    axis = a;
    grain = chunk;
  }
  std::int64_t const grains = region.cells[axis] / grain;
  std::vector<runtime::Block> parts{region, region};
  parts[0].cells[axis] =
      grain * std::clamp<std::int64_t>(std::llround(share * static_cast<double>(grains)), 1, grains - 1);
  parts[1].cells[axis] -= parts[0].cells[axis];
  parts[1].lower[axis] += parts[0].cells[axis];
  return parts;
}

void Partition::add(runtime::Block const& region, std::int64_t least_parts) {
  std::vector<Cutting> const cuttings = around(region);
  if (cuttings.empty()) return;
  double const taken = load(cuttings);
  std::int64_t const count = std::max<std::int64_t>(least_parts, 2);
  std::int64_t const first = (count + 1) / 2;
  std::vector<runtime::Block> const parts =
      cut(region, static_cast<double>(first) / static_cast<double>(count));
  if (parts.empty() && taken > 1) refuse_memory("the smallest part", taken * memory_.bytes);
  if (parts.empty() || (taken <= 1 && least_parts <= 1)) {
    most_samples_ = std::max(most_samples_, samples_in(cuttings));
    return regions_.push_back(region);
  }
  add(parts[0], first);
  add(parts[1], count - first);
}

double Partition::regions_at_once() const {
  return (memory_.bytes * share_of_samples / most_samples_ - sizes_.other) / std::max(sizes_.own, 1.0);
}

bool Partition::bounds_mesh() const {
  return request_.makes_mesh &&
         (memory_.is_given || (!request_.keeps_mesh && most_samples_ * sizes_.own > 2 * brisk_bytes));
}

std::vector<runtime::Block> Partition::cut_if_dense(runtime::Block const& region, double vertices) const {
  std::vector<runtime::Block> const halves = cut(region);
  double const room = std::min(memory_.bytes * share_of_mesh / bytes_a_vertex, most_vertices);
  if (vertices <= room || halves.empty()) return {region};
  // Where the margins are most of a region, its halves take nearly as much memory, and twice the time.
  constexpr double most_growth = 1.4;
  double const samples = samples_in(around(region));
  if (samples_in(around(halves[0])) + samples_in(around(halves[1])) > most_growth * samples) return {region};
  std::vector<runtime::Block> parts;
  for (runtime::Block const& half : halves) {
    for (runtime::Block const& part : cut_if_dense(half, vertices * samples_in(around(half)) / samples))
      parts.push_back(part);
  }
  return parts;
}

}  // namespace isoblock::plan
