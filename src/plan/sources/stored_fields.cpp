#include "stored_fields.hpp"

#include "read_ahead.hpp"

#include <isoblock/runtime/derived.hpp>

#include <map>

namespace isoblock::plan {
namespace {

void read_in_turn(Input const& input, std::size_t box, io::SampleBox const& part, io::SampleData& samples) {
  auto const turn = input.reads_concurrently ? std::unique_lock<std::mutex>() : turn_to_read();
  input.read(box, part, samples);
}

bool lies_in(runtime::Block const& inner, runtime::Block const& outer) {
  for (std::size_t a = 0; a < 3; ++a) {
    if (inner.lower[a] < outer.lower[a] || inner.lower[a] + inner.cells[a] > outer.lower[a] + outer.cells[a])
      return false;
  }
  return true;
}

/// Ranks must all cut the grid alike, and a GPU's memory is not known before it starts.
MemoryLimit limit_of(Resources const& resources) {
  if (resources.memory) return {*resources.memory, true};
  bool const on_gpu = runtime::has_device() && resources.exec.space == runtime::Space::device;
  MemoryLimit limit;
  if (resources.ranks.size() == 1 && !on_gpu) limit.bytes = std::max(limit.bytes, resources.spare_memory);
  return limit;
}

}  // namespace

StoredFields::StoredFields(BoxGrid grid, Request request, std::vector<std::vector<Input>> inputs,
                           Resources resources)
    : grid_(request.counts_cells ? grid.with_faces() : std::move(grid)),
      request_(std::move(request)),
      inputs_(std::move(inputs)),
      resources_(std::move(resources)),
      partition_(grid_, request_, sizes(), limit_of(resources_), resources_.ranks.size()) {
  about.exec = resources_.exec;
  about.part_count = static_cast<std::int64_t>(partition_.regions().size());
  describe(grid_, about);
  // The first ranks get the odd parts, so that a lone part stays where it is written.
  Ranks const& ranks = resources_.ranks;
  first_region_ = (about.part_count * ranks.rank() + ranks.size() - 1) / ranks.size();
  end_region_ = (about.part_count * (ranks.rank() + 1) + ranks.size() - 1) / ranks.size();
}

Partition::Sizes StoredFields::sizes() const {
  Partition::Sizes sizes{0, 0};
  for (std::vector<Input> const& inputs : inputs_) {
    double bytes = derived_bytes(request_.quantities[&inputs - inputs_.data()]);
    for (Input const& input : inputs) bytes += static_cast<double>(input.sample_bytes);
    if (&inputs == inputs_.data()) {
      sizes.own = bytes;
    } else {
      sizes.other = request_.needs_all_at_once ? sizes.other + bytes : std::max(sizes.other, bytes);
    }
  }
  // A formula of stored fields is worked out into an array of doubles.
  auto const is_stored_formula = [](Quantity const& some) { return some.formula && !some.stored.empty(); };
  if (std::any_of(request_.quantities.begin(), request_.quantities.end(), is_stored_formula))
    sizes.other += sizeof(double);
  // Nodes are doubles, as they were read and as the domain keeps them.
  if (grid_.is_curvilinear()) sizes.other += 2.0 * sizeof(double) * static_cast<double>(grid_.dimension());
  if (sizes.other > 0) sizes.own = std::max(sizes.own, 1.0);
  return sizes;
}

void StoredFields::read(std::size_t quantity, std::vector<Cutting> const& cuttings, Reading& reading) const {
  reading.resize(cuttings.size());
  for (std::size_t n = 0; n < cuttings.size(); ++n) {
    auto const& [box, block] = cuttings[n];
    io::SampleBox part{block.lower, block.cells};
    for (std::size_t a = 0; a < 3; ++a) part.first[a] -= grid_.boxes().boxes[box].lower[a];
    // Of many boxes, the memory of the last region's would stay beside that of this one's.
    if (cuttings.size() > 1) reading[n].clear();
    reading[n].resize(inputs_[quantity].size());
    for (std::size_t input = 0; input < reading[n].size(); ++input) {
      if (!reading[n][input].map(inputs_[quantity][input].mappable, part))
        read_in_turn(inputs_[quantity][input], box, part, reading[n][input].copy);
    }
  }
}

runtime::Field StoredFields::field(std::size_t quantity, std::vector<Cutting> const& cuttings,
                                   std::vector<Cutting> const& read, Reading const& reading) const {
  std::multimap<std::size_t, std::size_t> read_of_box;
  for (std::size_t n = 0; n < read.size(); ++n) read_of_box.emplace(read[n].box, n);
  std::vector<runtime::Field> stored(inputs_[quantity].size());
  for (Cutting const& cutting : cuttings) {
    auto holder = read_of_box.lower_bound(cutting.box);
    while (!lies_in(cutting.block, read[holder->second].block)) ++holder;
    runtime::Index first = cutting.block.lower;
    for (std::size_t a = 0; a < 3; ++a) first[a] -= read[holder->second].block.lower[a];
    for (std::size_t input = 0; input < stored.size(); ++input) {
      runtime::Field const one = field_of(reading[holder->second][input], cutting.block.cells, first);
      stored[input].type = one.type;
      stored[input].arrays.emplace_back(one.arrays.front()).lower = cutting.block.lower;
    }
  }
  return request_.quantities[quantity].field(std::move(stored));
}

double StoredFields::vertices_in(std::vector<Cutting> const& cuttings, Reading const& reading) const {
  if (inputs_.front().empty()) return 0;
  // A formula's values are not at hand, so it is taken for noise: a vertex for each sample, or a little more.
  if (request_.quantities.front().formula)
    return 1.5 * samples_in(cuttings) * static_cast<double>(request_.levels.size());
  double vertices = 0;
  for (auto const& samples : reading) vertices += samples.front().estimate_vertices(request_.levels);
  return vertices;
}

void StoredFields::for_each_part(std::function<void(Part const&)> const& visit) {
  // One region is read while another is worked on. Several threads can read a flat file, if there are cores.
  bool const is_concurrent = std::all_of(inputs_.front().begin(), inputs_.front().end(),
                                         [](Input const& input) { return input.reads_concurrently; });
  double const useful = is_concurrent ? std::clamp(resources_.cores / 2, 2, 6) : 2;
  std::vector<runtime::Block> const& regions = partition_.regions();
  ReadAhead<Reading> reader(
      first_region_, end_region_, static_cast<int>(std::clamp(partition_.regions_at_once(), 1.0, useful)),
      [&](std::int64_t number, Reading& reading) { read(0, partition_.around(regions[number]), reading); });
  resources_.start_kokkos();

  std::vector<Reading> others(inputs_.size());
  for (std::int64_t number = first_region_; number < end_region_; ++number) {
    resources_.show_progress(number - first_region_, end_region_ - first_region_);
    std::vector<Cutting> const held = partition_.around(regions[number]);
    Reading const& own = reader.next();
    double const vertices = partition_.bounds_mesh() ? vertices_in(held, own) : 0;
    for (runtime::Block const& region : partition_.cut_if_dense(regions[number], vertices)) {
      std::vector<Cutting> const cuttings = partition_.around(region);
      if (cuttings.empty()) continue;
      auto const field_on_region = [&](std::size_t quantity) {
        if (quantity == 0) return field(0, cuttings, held, own);
        Reading& other = others[request_.needs_all_at_once ? quantity : 0];
        read(quantity, cuttings, other);
        return field(quantity, cuttings, cuttings, other);
      };
      bool const is_whole = region.cells == grid_.whole().cells;
      try {
        visit({grid_.domain(about.exec, region, cuttings), field_on_region, is_whole,
               is_whole || grid_.has_windows() ? std::nullopt : std::optional(region)});
      } catch (std::invalid_argument const& error) {
        if (reason_of(error).rfind("nodes ", 0) != 0) throw;
        refuse(reason_of(error), "; option index_space does without the file's coordinates",
               grid_.is_periodic() ? ", and option boundary says what is periodic" : "");
      }
    }
  }
  for (std::vector<Input> const& inputs : inputs_) {
    for (Input const& input : inputs) {
      if (input.mappable) input.mappable->require_unchanged();
    }
  }
  resources_.show_progress(end_region_ - first_region_, end_region_ - first_region_);
}

std::optional<runtime::Domain> StoredFields::wrapping() const {
  return grid_.is_periodic() ? std::optional(grid_.domain(about.exec, grid_.whole(), {})) : std::nullopt;
}

io::FiniteRange StoredFields::range() const {
  io::FiniteRange found;
  Reading reading;
  for (std::int64_t number = first_region_; number < end_region_; ++number) {
    read(0, partition_.around(partition_.regions()[number]), reading);
    for (auto const& samples : reading) samples.front().widen(found);
  }
  return found;
}

runtime::Field StoredFields::thinned(io::SampleBox const& box) {
  thinned_.resize(inputs_.front().size());
  std::vector<runtime::Field> stored;
  for (io::SampleData& samples : thinned_) {
    read_in_turn(inputs_.front()[stored.size()], 0, box, samples);
    stored.push_back(field_of(samples, box.count));
  }
  runtime::Field field = request_.quantities.front().field(std::move(stored));
  if (!runtime::is_derived(field)) return field;
  std::vector<runtime::Axis> axes;
  for (io::Axis const& all : grid_.samples()) {
    std::size_t const a = axes.size();
    runtime::Axis& axis = axes.emplace_back(runtime::Axis{box.count[a]});
    for (std::int64_t n = 0; n < axis.count; ++n)
      axis.nodes.push_back(all.position(box.first[a] + n * box.step[a]));
  }
  field.shared = nullptr;
  return thinned_field_ = runtime::Deriver().stored({about.exec, axes}, field);
}

}  // namespace isoblock::plan
