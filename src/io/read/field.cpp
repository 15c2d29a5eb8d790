#include "axes.hpp"
#include "errors.hpp"
#include "placement.hpp"
#include "refined/hierarchy.hpp"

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

/// Whether the file puts two windows' samples at different places along an axis, as on a staggered grid.
bool lie_apart(reading::Window const& one, reading::Window const& other, std::size_t a) {
  auto const start_of = [a](reading::Window const& window) {
    reading::Span const span = window.selection[window.axes[a]].part({0, 2, 1});
    return reading::file_axis(window.array->header(), window.axes[a], span, false);
  };
  Axis const ours = start_of(one);
  Axis const theirs = start_of(other);
  if (ours.source == "index" || theirs.source == "index") return false;
  double const tolerance = std::abs(ours.position(1) - ours.position(0)) / 100;
  return std::abs(ours.position(0) - theirs.position(0)) > tolerance ||
         std::abs(ours.position(1) - theirs.position(1)) > tolerance;
}

}  // namespace

struct FieldReader::State {
  reading::OpenFile source;
  bool round_down;
  reading::Window window;
  reading::Placement placement;
  std::string type;

  [[nodiscard]] reading::ArrayHeader const& header() const { return window.array->header(); }
};

FieldReader::FieldReader(std::shared_ptr<State const> state) : state_(std::move(state)) {}

FieldReader::FieldReader(std::string const& path, ReadOptions const& options) {
  reading::OpenFile const source(path, options);
  reading::Window window{source.open_field(options.dataset), {}, {}};
  reading::ArrayHeader const& header = window.array->header();
  window.selection = reading::select(header, options.slice);
  reading::Placement placement = reading::place_field(source, window.array, window.selection, options);
  for (Axis const& axis : placement.axes) window.axes.push_back(axis.file_axis);
  std::vector<std::string>& warnings = placement.warnings;
  warnings.insert(warnings.begin(), header.warnings.begin(), header.warnings.end());
  if (source.format() == reading::Format::hdf5) {
    if (std::string warning = reading::raw_dataset_warning(path, header.name); !warning.empty())
      warnings.push_back(std::move(warning));
  }
  state_ = std::make_shared<State>(
      State{source, options.round_down, window, std::move(placement), header.type.name()});
}

std::string const& FieldReader::name() const { return state_->header().name; }
std::string const& FieldReader::type() const { return state_->type; }
std::vector<std::int64_t> const& FieldReader::file_shape() const { return state_->header().shape; }
std::vector<Axis> const& FieldReader::axes() const { return state_->placement.axes; }
std::vector<std::size_t> FieldReader::storage_order() const { return state_->window.storage_order(); }
std::vector<std::string> const& FieldReader::warnings() const { return state_->placement.warnings; }
std::vector<std::string> const& FieldReader::notes() const { return state_->placement.notes; }
std::string FieldReader::units() const { return state_->header().attributes.word("units"); }
std::optional<double> FieldReader::time() const { return state_->placement.time; }
std::int64_t FieldReader::sample_bytes() const { return reading::fits_float(state_->header()) ? 4 : 8; }
bool FieldReader::reads_concurrently() const { return state_->window.array->reads_concurrently(); }
std::vector<NodeSource> const& FieldReader::curvilinear() const { return state_->placement.curvilinear; }

std::optional<StoredView> FieldReader::in_place() const {
  if (state_->header().packing.changes_values() || !state_->placement.unplaced.empty()) return std::nullopt;
  reading::Window const& window = state_->window;
  StoredView view;
  for (reading::Span const& span : window.selection) view.first.push_back(span.first);
  for (std::size_t a = 0; a < axes().size(); ++a) {
    if (axes()[a].rotation != 0) return std::nullopt;
    view.file_axis[a] = window.axes[a];
    view.step[a] = window.selection[window.axes[a]].step;
  }
  return view;
}

FieldReader FieldReader::companion(std::string const& dataset) const {
  reading::ArrayPointer const array = state_->source.open_other(dataset, reading::Use::field);
  reading::ArrayHeader const& header = array->header();
  // The other field may lack axes that are dropped here, such as time.
  auto const window = state_->window.matched(array);
  if (!window || window->dimension() != axes().size()) {
    refuse("the field '", dataset, "' has shape ", reading::shape_text(header.shape),
           ", which does not fit '", name(), "' of shape ", reading::shape_text(file_shape()));
  }
  State other = *state_;
  other.window = *window;
  other.type = header.type.name();
  other.placement.warnings = header.warnings;
  other.placement.notes.clear();
  std::vector<char> apart;
  for (std::size_t a = 0; a < axes().size(); ++a) {
    other.placement.axes[a].file_axis = window->axes[a];
    if (lie_apart(state_->window, *window, a)) apart.push_back("xyz"[a]);
  }
  if (!apart.empty()) {
    other.placement.warnings.push_back(reading::text(
        "'", header.name, "' has other positions than '", name(), "' along ", reading::joined(apart, " and "),
        ", but its samples are taken to lie at the same places"));
  }
  return FieldReader(std::make_shared<State>(std::move(other)));
}

void FieldReader::read(SampleBox const& box, SampleData& samples) const {
  SampleBox const checked = reading::checked_box(box, axes());
  state_->window.read(axes(), checked, state_->round_down, samples);
  leave_out(state_->placement.unplaced, checked, samples);
}

SampleData FieldReader::read() const {
  SampleData samples;
  read(reading::whole_box(axes()), samples);
  return samples;
}

void FieldReader::read_nodes(std::size_t coordinate, SampleBox const& box, SampleData& nodes) const {
  if (coordinate >= axes().size()) refuse("coordinate must be below ", axes().size());
  state_->placement.nodes[coordinate](reading::checked_box(box, axes()), nodes);
}

}  // namespace isoblock::io
