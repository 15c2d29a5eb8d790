#include "box_grid.hpp"

#include "../text.hpp"
#include "read_ahead.hpp"
#include "wall_nodes.hpp"

#include <isoblock/runtime/derived.hpp>
#include <isoblock/runtime/field.hpp>

#include <cmath>
#include <numeric>
#include <set>

namespace isoblock::plan {
namespace {

/// A cell's upper corner is one beyond it, and a gradient there looks one further.
constexpr std::int64_t block_margin = 2;

/// Each sample is the centre of a cell, whose faces are midway to the next samples.
io::RefinedAxis cells_round(io::Axis const& axis) {
  io::RefinedAxis cells{axis.label,   axis.count, axis.origin - axis.spacing / 2,
                        axis.spacing, {},         axis.periodic};
  std::vector<double> const& centres = axis.coordinates;
  if (centres.size() < 2) return cells;
  cells.nodes.push_back(centres[0] - (centres[1] - centres[0]) / 2);
  for (std::size_t n = 0; n < centres.size(); ++n) {
    double const step = n + 1 < centres.size() ? centres[n + 1] - centres[n] : centres[n] - centres[n - 1];
    cells.nodes.insert(cells.nodes.end(), {centres[n], centres[n] + step / 2});
  }
  return cells;
}

template <class Reader>
BoxGrid::ReadNodes nodes_of(Reader const& reader) {
  return [reader](std::size_t coordinate, io::SampleBox const& box, io::SampleData& nodes) {
    reader.read_nodes(coordinate, box, nodes);
  };
}

}  // namespace

BoxGrid::BoxGrid(std::vector<io::Axis> samples, std::vector<Boundary> const& given)
    : samples_(std::move(samples)) {
  io::RefinedBox& box = grid_.boxes.emplace_back();
  for (io::Axis const& axis : samples_) {
    box.cells[dimension()] = axis.count;
    storage_order_.push_back(dimension());
    grid_.axes.push_back(cells_round(axis));
  }
  set_boundaries(given, Boundary::open);
  has_windows_ = std::count(boundaries_.begin(), boundaries_.end(), Boundary::open) == 3;
}

BoxGrid::BoxGrid(io::FieldReader const& field, std::vector<Boundary> const& given)
    : BoxGrid(field.axes(), given) {
  storage_order_ = field.storage_order();
  if (!field.curvilinear().empty()) use_indices(nodes_of(field));
}

BoxGrid::BoxGrid(io::RefinedGrid grid, std::vector<Boundary> const& given) : grid_(std::move(grid)) {
  set_boundaries(given, Boundary::to_wall);
  std::set<int> levels;
  for (io::RefinedBox const& box : grid_.boxes) levels.insert(box.level);
  if (!levels.empty()) levels_.assign(levels.begin(), levels.end());
  for (io::RefinedAxis const& root : grid_.axes) {
    // `Blocks` has a lower limit, but the regions are planned before it can refuse.
    if (std::pow(grid_.ratio, levels_.back()) * static_cast<double>(root.cells) > 0x1p60)
      refuse("level ", levels_.back(), " is too deep for 64-bit ids");
    io::Axis& axis = samples_.emplace_back();
    axis.count = root.cells * refinement(levels_.back()) + 1;
    axis.origin = root.node(0);
    axis.spacing = (root.node(root.cells) - root.node(0)) / static_cast<double>(axis.count - 1);
  }
}

BoxGrid::BoxGrid(io::RefinedReader const& reader, std::vector<Boundary> const& given)
    : BoxGrid(reader.grid(), given) {
  if (!reader.is_curvilinear()) return;
  use_indices(nodes_of(reader));
  read_nodes_ = with_layer_beyond_walls(*this, read_nodes_);
  layers_beyond_walls_ = 1;
}

void BoxGrid::set_boundaries(std::vector<Boundary> const& given, Boundary otherwise) {
  // A word too many is no harmless surplus: it may be meant for a flat axis between the others.
  bool const are_alike = std::adjacent_find(given.begin(), given.end(), std::not_equal_to<>()) == given.end();
  if (given.size() > 1 && (given.size() < dimension() || (given.size() > dimension() && !are_alike))) {
    refuse("option boundary needs one word for all axes, or one for each of the ", dimension(),
           "; an axis that is one sample thick does not count");
  }
  boundaries_.fill(Boundary::open);
  for (std::size_t a = 0; a < dimension(); ++a) {
    boundaries_[a] = !given.empty()           ? given[given.size() == 1 ? 0 : a]
                     : grid_.axes[a].periodic ? Boundary::periodic
                                              : otherwise;
  }
}

void BoxGrid::use_indices(ReadNodes read_nodes) {
  read_nodes_ = std::move(read_nodes);
  for (std::size_t a = 0; a < dimension(); ++a) {
    io::RefinedAxis& cells = grid_.axes[a];
    cells = {cells.label, cells.cells, -0.5, 1, {}};
    samples_[a] = {samples_[a].file_axis, cells.label, "index", cells.cells, samples_[a].chunk, 0, 1, {}, {}};
  }
}

bool BoxGrid::has_faces() const {
  return std::any_of(samples_.begin(), samples_.end(),
                     [](io::Axis const& axis) { return axis.widths.size() > 1; });
}

BoxGrid BoxGrid::with_faces() const {
  BoxGrid grid = *this;
  grid.has_windows_ = has_windows_ && !has_faces();
  for (std::size_t a = 0; a < dimension(); ++a) {
    std::vector<double> const& widths = samples_[a].widths;
    std::vector<double>& nodes = grid.grid_.axes[a].nodes;  // Faces and centres take turns.
    if (widths.size() < 2) continue;
    for (std::size_t n = 0; n < widths.size(); ++n) nodes[2 * n] = nodes[2 * n + 1] - widths[n] / 2;
    nodes.back() = samples_[a].coordinates.back() + widths.back() / 2;
  }
  return grid;
}

bool BoxGrid::is_periodic() const { return contains(boundaries_, Boundary::periodic); }

runtime::Point BoxGrid::node(runtime::Index const& index) const {
  runtime::Point position{};
  io::SampleData coordinate;
  for (std::size_t w = 0; w < dimension(); ++w) {
    read_nodes_(w, {index}, coordinate);
    position[w] = std::visit([](auto const& values) -> double { return values.front(); }, coordinate.values);
  }
  return position;
}

std::int64_t BoxGrid::refinement(int level) const {
  std::int64_t factor = 1;
  for (int n = 0; n < level; ++n) factor *= grid_.ratio;
  return factor;
}

runtime::Block BoxGrid::whole() const {
  runtime::Block region{{}, {1, 1, 1}, levels_.back()};
  for (std::size_t a = 0; a < dimension(); ++a)
    region.cells[a] = grid_.axes[a].cells * refinement(region.level) - (has_windows_ ? 1 : 0);
  return region;
}

int BoxGrid::finest_unnested() const {
  for (std::size_t n = levels_.size() - 1; !unnested_ && n >= 2; --n) {
    // In cells of the finest level: this level's boxes with one cell round them, and those that may hold
    // that.
    std::vector<Cutting> grown;
    std::vector<Cutting> near;
    for (io::RefinedBox const& box : grid_.boxes) {
      if (box.level < levels_[n - 1] || box.level > levels_[std::min(n + 1, levels_.size() - 1)]) continue;
      std::int64_t const cell = refinement(levels_.back() - box.level);
      auto const scaled = [&](std::int64_t more) {
        Cutting cutting{0, {box.lower, box.cells}};
        for (std::size_t a = 0; a < dimension(); ++a) {
          cutting.block.lower[a] = (box.lower[a] - more) * cell;
          cutting.block.cells[a] = (box.cells[a] + 2 * more) * cell;
        }
        return cutting;
      };
      near.push_back(scaled(0));
      if (box.level == levels_[n]) grown.push_back(scaled(1));
    }
    for (std::size_t a = 0; a < dimension(); ++a) {
      std::int64_t const period = whole().cells[a];
      std::int64_t const beyond = boundaries_[a] == Boundary::periodic ? period : 0;
      clip(grown, a, {{-beyond, 0}, {0, period}, {period, period + beyond}});
      for (Cutting& cutting : grown) cutting.block.lower[a] = (cutting.block.lower[a] + period) % period;
    }
    if (!cover(near, grown)) unnested_ = levels_[n];
  }
  if (!unnested_) unnested_ = levels_.front();
  return *unnested_;
}

std::vector<Cutting> BoxGrid::around(runtime::Block const& region, bool needs_gradients,
                                     int derivative_depth) const {
  std::int64_t const layers =
      std::int64_t{derivative_depth} *
      (levels_.size() > 1 ? runtime::refined_derivative_reach : runtime::derivative_reach);
  std::int64_t const below = layers + (!has_windows_ ? block_margin : needs_gradients ? 1 : 0);
  std::int64_t const above = !has_windows_ ? below : below + 1;
  std::vector<Cutting> all;
  int coarser = levels_.front();
  for (int const level : levels_) {
    std::vector<Cutting> cuttings;
    for (std::size_t n = 0; n < grid_.boxes.size(); ++n) {
      io::RefinedBox const& box = grid_.boxes[n];
      if (box.level == level) cuttings.push_back({n, {box.lower, box.cells, level}});
    }
    // The margin is in cells of the coarsest level that this one may touch, so that those are covered whole,
    // and as they were.
    if (layers > 0 || (region.cells != whole().cells && level <= finest_unnested()))
      coarser = levels_.front();
    std::int64_t const in_region = refinement(region.level - coarser);
    std::int64_t const in_level = refinement(level - coarser);
    for (std::size_t a = 0; a < dimension(); ++a) {
      std::int64_t const begin = (region.lower[a] / in_region - below) * in_level;
      std::int64_t const end = ((region.lower[a] + region.cells[a] - 1) / in_region + 1 + above) * in_level;
      std::int64_t const period = grid_.axes[a].cells * refinement(level);
      if (boundaries_[a] != Boundary::periodic) {
        clip(cuttings, a, {{begin, end}});
      } else if (end - begin < period) {
        clip(cuttings, a, {{begin - period, end - period}, {begin, end}, {begin + period, end + period}});
      }
    }
    all.insert(all.end(), cuttings.begin(), cuttings.end());
    coarser = level;
  }
  return all;
}

runtime::Domain BoxGrid::on_nodes(runtime::Domain const& indices, io::SampleBox const& box) const {
  std::vector<io::SampleData> coordinates(dimension());
  runtime::Field nodes{io::Number::float64, runtime::Space::host, {}};
  for (io::SampleData& coordinate : coordinates) {
    auto const turn = turn_to_read();
    read_nodes_(nodes.arrays.size(), box, coordinate);
    if (auto const* narrow = std::get_if<std::vector<float>>(&coordinate.values))
      coordinate.values = std::vector<double>(narrow->begin(), narrow->end());
    nodes.arrays.emplace_back(field_of(coordinate, box.count).arrays.front()).lower = box.first;
  }
  return indices.on_nodes(nodes);
}

runtime::Domain BoxGrid::domain(runtime::Execution const& exec, runtime::Block const& region,
                                std::vector<Cutting> const& cuttings) const {
  runtime::DomainDescription described{exec, {}};
  if (grid_.geometry != io::Geometry::cartesian)
    described.map =
        grid_.geometry == io::Geometry::spherical ? runtime::Map::spherical : runtime::Map::cylindrical;
  if (has_windows_) {
    runtime::Block const& held = cuttings.front().block;
    runtime::Index extents{}, below{}, above{};
    for (std::size_t a = 0; a < dimension(); ++a) {
      io::Axis const& axis = samples_[a];
      described.axes.push_back({axis.count, axis.origin, axis.spacing, axis.coordinates});
      extents[a] = region.cells[a] + 1;
      below[a] = region.lower[a] - held.lower[a];
      above[a] = held.cells[a] - extents[a] - below[a];
    }
    runtime::Domain grid = runtime::Domain::from(described);
    if (region.cells != whole().cells) grid = grid.window(region.lower, extents, below, above);
    return is_curvilinear() ? on_nodes(grid, {held.lower, held.cells}) : grid;
  }
  io::SampleBox box;
  for (std::size_t a = 0; a < dimension(); ++a) {
    io::RefinedAxis const& axis = grid_.axes[a];
    described.axes.push_back({axis.cells + 1, axis.origin, axis.spacing, axis.nodes});
    std::int64_t const reach = boundaries_[a] == Boundary::periodic ? axis.cells : block_margin;
    std::int64_t const beyond =
        boundaries_[a] == Boundary::periodic || boundaries_[a] == Boundary::open ? 0 : layers_beyond_walls_;
    box.first[a] = std::max(region.lower[a] - reach, -beyond);
    box.count[a] = std::min(region.lower[a] + region.cells[a] + reach, axis.cells + beyond) - box.first[a];
  }
  described.blocks.emplace();
  for (Cutting const& cutting : cuttings) described.blocks->push_back(cutting.block);
  described.layout = {Centring::cell, 0, boundaries_, grid_.ratio, Seams::stitched};
  runtime::Domain const blocks = runtime::Domain::from(described);
  return is_curvilinear() ? on_nodes(blocks, box) : blocks;
}

Boundary boundary_named(std::string const& word) {
  if (word == "wall" || word == "to_wall") return Boundary::to_wall;
  return word == "closed" ? Boundary::closed : word == "periodic" ? Boundary::periodic : Boundary::open;
}

runtime::Field field_of(io::SampleData const& samples, runtime::Index const& extents,
                        runtime::Index const& first) {
  std::int64_t const offset =
      std::inner_product(first.begin(), first.end(), samples.strides.begin(), std::int64_t{0});
  return std::visit(
      [&](auto const& values) {
        return runtime::Field{detail::number_for<std::decay_t<decltype(values[0])>>(),
                              runtime::Space::host,
                              {{values.data() + offset, extents, samples.strides}}};
      },
      samples.values);
}

}  // namespace isoblock::plan
