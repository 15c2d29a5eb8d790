#include "window.hpp"

#include <algorithm>
#include <utility>

namespace isoblock::io::reading {
namespace {

/// Pairs the axes of two arrays, by ever weaker evidence.
class AxisMatcher {
 public:
  AxisMatcher(ArrayHeader const& ours, ArrayHeader const& theirs)
      : matches(ours.shape.size(), Window::absent), ours_(ours), theirs_(theirs) {
    for (auto axis = static_cast<int>(theirs.shape.size()) - 1; axis >= 0; --axis) {
      if (theirs.shape[axis] != 1) unmatched.push_back(axis);
    }
  }

  /// Takes each pair for which `fits(own axis, their axis)`, from the last axes on.
  template <class Fits>
  void pair(Fits const& fits) {
    for (int const axis : std::exchange(unmatched, {})) {
      auto own = static_cast<int>(matches.size()) - 1;
      while (own >= 0 && (matches[own] != Window::absent || !fits(own, axis))) --own;
      if (own >= 0) matches[own] = axis;
      if (own < 0) unmatched.push_back(axis);
    }
  }

  /// Pairs all that are left, or none: axes in the same order whose lengths differ by at most `slack`. Unless
  /// it `skips` some, they count from the last as NumPy's do.
  void pair_by_length(std::int64_t slack, bool skips) {
    AxisMatcher trial = *this;
    auto before = static_cast<int>(matches.size());
    int const shift = before - static_cast<int>(theirs_.shape.size());
    trial.pair([&](int own, int axis) {
      char const direction = ours_.axes[own].meaning.direction;
      char const other = theirs_.axes[axis].meaning.direction;
      bool const fits = (skips ? own < before : own == axis + shift) &&
                        (direction == other || direction == 0 || other == 0) &&
                        std::abs(ours_.shape[own] - theirs_.shape[axis]) <= slack;
      if (fits) before = own;
      return fits;
    });
    if (!trial.unmatched.empty()) return;
    matches = trial.matches;
    unmatched.clear();
  }

  std::vector<int> matches;
  std::vector<int> unmatched;

 private:
  ArrayHeader const& ours_;
  ArrayHeader const& theirs_;
};

/// Joins two boxes that lie side by side, each made of runs of the given length.
void interleave(SampleData& first, std::int64_t first_run, SampleData const& second,
                std::int64_t second_run) {
  std::visit(
      [&](auto& values) {
        using Values = std::decay_t<decltype(values)>;
        Values const& more = std::get<Values>(second.values);
        Values both;
        both.reserve(values.size() + more.size());
        auto other = more.begin();
        for (auto own = values.begin(); own != values.end(); own += first_run, other += second_run) {
          both.insert(both.end(), own, own + first_run);
          both.insert(both.end(), other, other + second_run);
        }
        values = std::move(both);
      },
      first.values);
}

}  // namespace

std::optional<std::vector<int>> match_axes(ArrayHeader const& ours, ArrayHeader const& theirs,
                                           bool same_lengths) {
  AxisMatcher matcher(ours, theirs);
  matcher.pair([&](int own, int axis) {
    return !ours.axes[own].label.empty() && ours.axes[own].label == theirs.axes[axis].label &&
           (!same_lengths || ours.shape[own] == theirs.shape[axis]);
  });
  matcher.pair([&](int own, int axis) {
    AxisMeaning const& meaning = ours.axes[own].meaning;
    AxisMeaning const& other = theirs.axes[axis].meaning;
    return !same_lengths && ((meaning.direction != 0 && meaning.direction == other.direction) ||
                             (meaning.is_time && other.is_time));
  });
  matcher.pair_by_length(0, false);
  matcher.pair_by_length(0, true);
  if (!same_lengths) matcher.pair_by_length(1, false);
  return matcher.unmatched.empty() ? std::optional(matcher.matches) : std::nullopt;
}

std::optional<Window> Window::matched(ArrayPointer other) const {
  auto const matches = match_axes(array->header(), other->header(), true);
  if (!matches) return std::nullopt;
  Window window{other, Selection(other->header().shape.size()), {}};
  for (std::size_t own = 0; own < selection.size(); ++own) {
    if ((*matches)[own] != absent) window.selection[(*matches)[own]] = selection[own];
  }
  for (int const own : axes) window.axes.push_back((*matches)[own]);
  return window;
}

std::size_t Window::dimension() const { return storage_order().size(); }

std::vector<std::size_t> Window::storage_order() const {
  std::vector<std::size_t> order;
  for (std::size_t a = 0; a < axes.size(); ++a) {
    if (axes[a] != absent) order.push_back(a);
  }
  std::sort(order.begin(), order.end(), [this](std::size_t a, std::size_t b) { return axes[a] > axes[b]; });
  if (array->header().first_axis_fastest) std::reverse(order.begin(), order.end());
  return order;
}

void Window::read(std::vector<Axis> const& field_axes, SampleBox const& box, bool round_down,
                  SampleData& samples) const {
  Selection part = select_all(counts_of(selection));
  samples.strides = {};
  std::int64_t stride = 1;
  std::optional<std::size_t> wrapping;
  for (std::size_t const a : storage_order()) {
    std::int64_t const count = field_axes[a].count;
    Span& span = part[axes[a]] = span_of(box, a, count);
    span.first = (span.first + field_axes[a].rotation) % count;
    std::int64_t const before_end = (count - 1 - span.first) / span.step + 1;
    if (span.count > before_end) wrapping = a;
    span.count = std::min(span.count, before_end);
    samples.strides[a] = stride;
    stride *= box.count[a];
  }
  read_values(*array, part_of(selection, part), round_down, samples);
  if (!wrapping) return;

  std::size_t const a = *wrapping;
  Span& span = part[axes[a]];
  std::int64_t const done = span.count;
  span = {span.first + done * span.step - field_axes[a].count, box.count[a] - done, span.step};
  SampleData rest;
  read_values(*array, part_of(selection, part), round_down, rest);
  interleave(samples, done * samples.strides[a], rest, span.count * samples.strides[a]);
}

SampleBox whole_box(std::vector<Axis> const& axes) {
  SampleBox box;
  for (std::size_t a = 0; a < axes.size(); ++a) box.count[a] = axes[a].count;
  return box;
}

SampleBox checked_box(SampleBox const& box, std::vector<Axis> const& axes) {
  SampleBox checked;
  for (std::size_t a = 0; a < axes.size(); ++a) {
    Span const span = span_of(box, a, axes[a].count);
    checked.first[a] = span.first;
    checked.count[a] = span.count;
    checked.step[a] = span.step;
  }
  return checked;
}

}  // namespace isoblock::io::reading
