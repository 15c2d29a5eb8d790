#include "alignment.hpp"
#include "cf.hpp"
#include "errors.hpp"
#include "flat_file.hpp"
#include "placement.hpp"
#include "refined/recognise.hpp"

#include <isoblock/io/read.hpp>

#include <cmath>
#include <limits>

namespace isoblock::io {
namespace {

using reading::refuse;

/// Marks samples that have no place as missing, in every layer.
void leave_out(std::vector<std::array<std::int64_t, 2>> const& unplaced, SampleBox const& box,
               SampleData& samples) {
  for (auto const& indices : unplaced) {
    std::int64_t offset = 0;
    bool is_in_box = true;
    for (std::size_t a = 0; a < 2; ++a) {
      std::int64_t const from_first = indices[a] - box.first[a];
      is_in_box = is_in_box && from_first >= 0 && from_first % box.step[a] == 0 &&
                  from_first / box.step[a] < box.count[a];
      offset += from_first / box.step[a] * samples.strides[a];
    }
    for (std::int64_t k = 0; is_in_box && k < box.count[2]; ++k) {
      std::visit(
          [&](auto& values) {
            values[offset + k * samples.strides[2]] = std::numeric_limits<float>::quiet_NaN();
          },
          samples.values);
    }
  }
}

/// The arrays of several axes that hold a field's horizontal coordinates, x first, at its first and last
/// sample.
std::array<std::vector<double>, 2> corners_of(reading::FileCoordinates const& found) {
  std::array<std::vector<double>, 2> corners;
  for (reading::ArrayPointer const& array : found.arrays) {
    char const direction = reading::meaning_of_array(*array).direction;
    if (direction == 0 || direction == 'z' || reading::lone_axis(array->header())) continue;
    reading::Selection last;
    for (std::int64_t const extent : array->header().shape) last.push_back({extent - 1, 1, 1});
    corners[direction - 'x'] = {reading::read_doubles(*array, reading::Selection(last.size()))[0],
                                reading::read_doubles(*array, last)[0]};
  }
  return corners;
}

/// Whether two fields of one shape name curvilinear grids that differ, as those of staggered components do.
bool lie_apart(reading::FileCoordinates const& one, reading::FileCoordinates const& other) {
  auto const ours = corners_of(one);
  auto const theirs = corners_of(other);
  for (std::size_t c = 0; c < 2; ++c) {
    for (std::size_t n = 0; n < std::min(ours[c].size(), theirs[c].size()); ++n) {
      if (std::abs(ours[c][n] - theirs[c][n]) > std::numeric_limits<float>::epsilon() * std::abs(ours[c][n]))
        return true;
    }
  }
  return false;
}

}  // namespace

struct FieldReader::State {
  reading::OpenFile source;
  reading::ArrayPointer stored;  ///< The window's array, before a companion is aligned.
  reading::Window window;
  reading::Window
      grid;  ///< The window of the field whose samples these are: of a companion, the first one's.
  std::vector<reading::Taps> taps;  ///< For each stored axis; empty where the samples are taken as they are.
  reading::Placement placement;
  std::string type;

  [[nodiscard]] reading::ArrayHeader const& header() const { return stored->header(); }
};

FieldReader::FieldReader(std::shared_ptr<State const> state) : state_(std::move(state)) {}

FieldReader::FieldReader(std::string const& path, ReadOptions const& options) {
  reading::OpenFile const source(path, options);
  reading::Window window{source.open_field(options.dataset), {}, {}};
  reading::ArrayHeader const& header = window.array->header();
  if (source.format() == reading::Format::hdf5) reading::refuse_if_refined(path, header.name);
  window.selection = reading::select(header, options.slice);
  reading::Placement placement = reading::place_field(source, window.array, window.selection);
  for (Axis const& axis : placement.axes) window.axes.push_back(axis.file_axis);
  std::vector<std::string>& warnings = placement.warnings;
  warnings.insert(warnings.begin(), header.warnings.begin(), header.warnings.end());
  state_ = std::make_shared<State>(
      State{source, window.array, window, window, {}, std::move(placement), header.type.name()});
}

std::string const& FieldReader::name() const { return state_->header().name; }
std::string const& FieldReader::type() const { return state_->type; }
std::vector<std::int64_t> const& FieldReader::file_shape() const { return state_->header().shape; }
std::vector<Axis> const& FieldReader::axes() const { return state_->placement.axes; }
std::vector<std::string> const& FieldReader::warnings() const { return state_->placement.warnings; }
std::vector<std::string> const& FieldReader::notes() const { return state_->placement.notes; }
std::string FieldReader::units() const { return state_->header().attributes.word("units"); }
std::optional<double> FieldReader::time() const { return state_->placement.time; }
std::int64_t FieldReader::sample_bytes() const {
  return reading::fits_float(state_->window.array->header()) ? 4 : 8;
}
bool FieldReader::reads_concurrently() const { return state_->window.array->reads_concurrently(); }
std::vector<NodeSource> const& FieldReader::curvilinear() const { return state_->placement.curvilinear; }

std::vector<std::size_t> FieldReader::storage_order() const {
  std::vector<std::size_t> order = state_->window.storage_order();
  for (std::size_t a = 0; a < axes().size(); ++a) {
    if (state_->window.axes[a] == reading::Window::absent) order.push_back(a);
  }
  return order;
}

std::optional<StoredView> FieldReader::in_place() const {
  reading::ArrayHeader const& header = state_->header();
  if (header.packing.changes_values() || header.type.is_complex || !header.gaps.empty() ||
      !state_->placement.unplaced.empty())
    return std::nullopt;
  reading::Selection selection = state_->window.selection;
  for (std::size_t axis = 0; axis < state_->taps.size(); ++axis) {
    if (state_->taps[axis].empty()) continue;
    auto const span = reading::as_span(state_->taps[axis], selection[axis]);
    if (!span) return std::nullopt;
    selection[axis] = *span;
  }
  StoredView view;
  for (reading::Span const& span : selection) view.first.push_back(span.first);
  for (std::size_t a = 0; a < axes().size(); ++a) {
    int const axis = state_->window.axes[a];
    if (axis == reading::Window::absent) continue;
    if (axes()[a].rotation != 0) return std::nullopt;
    view.file_axis[a] = axis;
    view.step[a] = selection[axis].step;
  }
  return view;
}

FieldReader FieldReader::companion(std::string const& dataset, std::shared_ptr<Dataset const> memory) const {
  reading::OpenFile const& own = state_->source;
  ReadOptions options = own.options();
  options.memory = std::move(memory);
  reading::OpenFile const source = options.memory ? reading::OpenFile(dataset, options) : own;
  State other = *state_;
  other.stored = source.open_other(dataset, reading::Use::field);
  reading::FileCoordinates const ours = reading::named_coordinates(own, other.grid.array);
  reading::FileCoordinates const theirs = reading::named_coordinates(source, other.stored);
  reading::Alignment alignment =
      reading::align(ours.header, other.grid.selection, theirs.header, !options.index_space);
  std::vector<int> const& matches = alignment.matches;
  bool const is_as_stored =
      std::all_of(alignment.taps.begin(), alignment.taps.end(), std::mem_fn(&reading::Taps::empty));
  if (alignment.problem.empty() && is_as_stored && !options.index_space && lie_apart(ours, theirs))
    alignment.problem =
        "it lies on another curvilinear grid; option index_space pairs the samples by their indices";
  if (!alignment.problem.empty()) {
    refuse("the field '", dataset, "' of shape ", reading::shape_text(theirs.header.shape), " does not fit '",
           ours.header.name, "' of shape ", reading::shape_text(ours.header.shape), ": ", alignment.problem);
  }
  other.window = {is_as_stored ? other.stored
                               : reading::resampled(other.stored, ours.header, alignment, options.round_down),
                  reading::Selection(theirs.header.shape.size()),
                  {}};
  for (std::size_t axis = 0; axis < matches.size(); ++axis) {
    if (matches[axis] != reading::Window::absent)
      other.window.selection[matches[axis]] = other.grid.selection[axis];
  }
  for (std::size_t a = 0; a < axes().size(); ++a) {
    other.window.axes.push_back(matches[other.grid.axes[a]]);
    other.placement.axes[a].file_axis = other.window.axes[a];
  }
  other.type = theirs.header.type.name();
  other.placement.warnings = theirs.header.warnings;
  other.placement.notes.clear();
  if (alignment.averages) {
    other.placement.notes.push_back(reading::text("'", theirs.header.name,
                                                  "' is staggered, and is averaged to the samples of '",
                                                  ours.header.name, "'"));
  }
  other.taps = std::move(alignment.taps);
  return FieldReader(std::make_shared<State>(std::move(other)));
}

void FieldReader::read(SampleBox const& box, SampleData& samples) const {
  SampleBox const checked = reading::checked_box(box, axes());
  state_->window.read(axes(), checked, state_->source.options().round_down, samples);
  // A companion that lacks an axis of the map has no sample of its own there.
  if (samples.strides[0] != 0 && (samples.strides[1] != 0 || axes().size() == 1))
    leave_out(state_->placement.unplaced, checked, samples);
}

SampleData FieldReader::read() const {
  SampleData samples;
  read(reading::whole_box(axes()), samples);
  return samples;
}

std::optional<MappedSamples> FieldReader::map(SampleBox const& box) const {
  SampleBox const checked = reading::checked_box(box, axes());
  reading::FlatFile const* const file = state_->stored->flat_file();
  std::optional<StoredView> const view = file != nullptr ? in_place() : std::nullopt;
  if (!view) return std::nullopt;

  std::vector<std::int64_t> const& shape = file_shape();
  std::vector<std::int64_t> file_strides(shape.size());
  std::int64_t first = 0;
  std::int64_t stride = 1;
  for (std::size_t n = 0; n < shape.size(); ++n) {
    std::size_t const axis = state_->header().first_axis_fastest ? n : shape.size() - 1 - n;
    file_strides[axis] = stride;
    first += view->first[axis] * stride;
    stride *= shape[axis];
  }
  std::array<std::int64_t, 3> strides{};
  std::int64_t count = 1;
  for (std::size_t const a : storage_order()) {
    std::int64_t const step = view->step[a] * file_strides[view->file_axis[a]];
    if (step <= 0 || (checked.count[a] > 1 && checked.step[a] * step != count)) return std::nullopt;
    first += checked.first[a] * step;
    strides[a] = count;
    count *= checked.count[a];
  }
  std::optional<MappedSamples> samples = file->map(first, count);
  if (samples) samples->strides = strides;
  return samples;
}

void FieldReader::require_unchanged() const {
  if (reading::FlatFile const* const file = state_->stored->flat_file()) file->require_unchanged();
}

void FieldReader::read_nodes(std::size_t coordinate, SampleBox const& box, SampleData& nodes) const {
  if (coordinate >= axes().size()) refuse("coordinate must be below ", axes().size());
  state_->placement.nodes[coordinate](reading::checked_box(box, axes()), nodes);
}

}  // namespace isoblock::io
