#include "alignment.hpp"

#include "axes.hpp"
#include "errors.hpp"
#include "longitudes.hpp"
#include "window.hpp"

#include <cmath>
#include <numeric>

namespace isoblock::io::reading {
namespace {

/// In cells, how far from a sample is still at it.
constexpr double coincident = 0.01;

/// An array with one sample more lies on the faces round the field's samples, and with one fewer between
/// them.
Taps staggered_taps(std::int64_t count, std::int64_t stored) {
  Taps taps;
  for (std::int64_t n = 0; n < count; ++n) {
    double const place = static_cast<double>(n) + (stored > count ? 0.5 : -0.5);
    std::int64_t const lower = std::clamp<std::int64_t>(stored > count ? n : n - 1, 0, stored - 2);
    taps.push_back({lower, lower + 1, place - static_cast<double>(lower)});
  }
  return taps;
}

/// The positions along an axis in rising order, each with its index. A periodic one has its first twice.
struct SortedPositions {
  std::vector<std::pair<double, std::int64_t>> samples;
  double period = 0;

  SortedPositions(ArrayHeader const& header, int index) {
    Axis axis = file_axis(header, index, {0, header.shape[index], 1}, false);
    bool const is_longitude = header.axes[index].meaning.is_longitude;
    if (is_longitude) order_longitudes(axis);
    for (std::int64_t n = 0; n < axis.count; ++n) {
      if (std::isfinite(axis.position(n)))
        samples.emplace_back(axis.position(n), (n + axis.rotation) % axis.count);
    }
    std::sort(samples.begin(), samples.end());
    if (samples.size() < 2) return;
    double const length = samples.back().first - samples.front().first;
    double const step = length / static_cast<double>(samples.size() - 1);
    period = axis.period != 0 ? axis.period : axis.periodic ? length + step : is_longitude ? 360 : 0;
    if (axis.periodic && period > length + coincident * step)
      samples.emplace_back(samples[0].first + period, samples[0].second);
  }

  /// Nothing unless the position is that of a sample, or about half a cell from one. `cell` is the field's.
  [[nodiscard]] std::optional<Tap> tap_at(double position, double cell, Alignment& alignment) const {
    if (samples.size() < 2) return std::nullopt;
    double const middle = (samples.front().first + samples.back().first) / 2;
    if (period != 0) position += period * std::nearbyint((middle - position) / period);
    auto const upper =
        std::lower_bound(samples.begin() + 1, samples.end() - 1, std::pair(position, std::int64_t{0}));
    auto const lower = upper - 1;
    double const weight = (position - lower->first) / (upper->first - lower->first);
    double const near = coincident * std::min(1.0, cell / (upper->first - lower->first));
    if (std::abs(weight) < near) return Tap{lower->second, lower->second, 0};
    if (std::abs(weight - 1) < near) return Tap{upper->second, upper->second, 0};
    constexpr double off_centre = 0.24;  // Stretching moves the faces from midway between the centres.
    if (!(std::abs(weight - 0.5) < 1 + off_centre &&
          std::abs(weight - std::floor(weight) - 0.5) < off_centre))
      return std::nullopt;
    alignment.averages = true;
    alignment.extrapolates = alignment.extrapolates || weight < 0 || weight > 1;
    return Tap{lower->second, upper->second, weight};
  }
};

void align_by_positions(ArrayHeader const& field, int own, Span const& span, ArrayHeader const& array,
                        Alignment& alignment) {
  int const axis = alignment.matches[own];
  Axis const ours = file_axis(field, own, span, false);
  if (field.shape[own] == array.shape[axis]) {
    Axis const theirs = file_axis(array, axis, span, false);
    if (ours.coordinates == theirs.coordinates && ours.origin == theirs.origin &&
        ours.spacing == theirs.spacing)
      return;
  }
  SortedPositions const sorted(array, axis);
  Axis const start = file_axis(field, own, {0, std::min<std::int64_t>(field.shape[own], 2), 1}, false);
  double const cell = start.count > 1 ? std::abs(start.position(1) - start.position(0)) : HUGE_VAL;
  Taps& taps = alignment.taps[axis];
  taps.resize(static_cast<std::size_t>(field.shape[own]));
  for (std::int64_t n = 0; n < span.count; ++n) {
    auto const tap = sorted.tap_at(ours.position(n), cell, alignment);
    if (!tap || (ours.is_time && tap->weight != 0)) {
      alignment.problem = text("along axis ", own, " it has no sample at or round ", ours.position(n),
                               "; option index_space pairs the samples by their indices");
      return;
    }
    taps[span.first + n * span.step] = *tap;
  }
}

void align_by_lengths(ArrayHeader const& field, int own, ArrayHeader const& array, Alignment& alignment) {
  int const axis = alignment.matches[own];
  std::int64_t const extra = array.shape[axis] - field.shape[own];
  if (extra == 0) return;
  // Only a dimension of its own says that a shorter array is staggered, and not cut short.
  std::string const& label = array.axes[axis].label;
  bool const is_staggered = extra == 1 || (extra == -1 && !label.empty());
  if (!is_staggered || field.shape[own] == 1 || field.axes[own].meaning.is_time ||
      (!label.empty() && label == field.axes[own].label)) {
    alignment.problem = text("it has ", array.shape[axis], " samples along axis ", own);
    return;
  }
  alignment.taps[axis] = staggered_taps(field.shape[own], array.shape[axis]);
  alignment.averages = true;
  alignment.extrapolates = alignment.extrapolates || extra < 0;
}

class ResampledArray final : public StoredArray {
 public:
  ResampledArray(ArrayHeader header, ArrayPointer array, std::vector<Taps> taps, bool round_down)
      : StoredArray(std::move(header)),
        array_(std::move(array)),
        taps_(std::move(taps)),
        round_down_(round_down) {}

  [[nodiscard]] bool reads_concurrently() const override { return array_->reads_concurrently(); }

  void read(Selection const& selection, Number type, void* values) const override {
    Selection box = selection;
    std::vector<Taps> within(selection.size());
    for (std::size_t axis = 0; axis < selection.size(); ++axis) {
      if (taps_[axis].empty()) continue;
      std::int64_t first = array_->header().shape[axis];
      std::int64_t last = 0;
      for (std::int64_t n = 0; n < selection[axis].count; ++n) {
        Tap const& tap =
            within[axis].emplace_back(taps_[axis][selection[axis].first + n * selection[axis].step]);
        first = std::min({first, tap.lower, tap.upper});
        last = std::max({last, tap.lower, tap.upper});
      }
      for (Tap& tap : within[axis]) tap = {tap.lower - first, tap.upper - first, tap.weight};
      box[axis] = {first, last - first + 1, 1};
    }
    SampleData stored;
    read_values(*array_, box, round_down_, stored);
    auto all = std::visit([](auto const& some) { return std::vector<double>(some.begin(), some.end()); },
                          stored.values);
    std::vector<std::int64_t> counts = counts_of(box);
    if (header().first_axis_fastest) {
      std::reverse(counts.begin(), counts.end());
      std::reverse(within.begin(), within.end());
    }
    for (std::size_t axis = 0; axis < counts.size(); ++axis) {
      if (!within[axis].empty()) apply_taps(within[axis], axis, counts, all);
    }
    if (type == Number::float64) {
      std::copy(all.begin(), all.end(), static_cast<double*>(values));
    } else {
      std::transform(all.begin(), all.end(), static_cast<float*>(values),
                     [](double value) { return static_cast<float>(value); });
    }
  }

 private:
  ArrayPointer array_;
  std::vector<Taps> taps_;
  bool round_down_;
};

}  // namespace

void apply_taps(Taps const& taps, std::size_t axis, std::vector<std::int64_t>& counts,
                std::vector<double>& values) {
  std::int64_t const run = std::accumulate(counts.begin() + static_cast<std::ptrdiff_t>(axis) + 1,
                                           counts.end(), std::int64_t{1}, std::multiplies<>());
  std::vector<double> taken;
  taken.reserve(values.size() / static_cast<std::size_t>(counts[axis]) * taps.size());
  for (auto block = values.begin(); block != values.end(); block += counts[axis] * run) {
    for (Tap const& tap : taps) {
      for (std::int64_t n = 0; n < run; ++n) {
        double const lower = block[tap.lower * run + n];
        taken.push_back(tap.weight == 0 ? lower
                                        : (1 - tap.weight) * lower + tap.weight * block[tap.upper * run + n]);
      }
    }
  }
  values = std::move(taken);
  counts[axis] = static_cast<std::int64_t>(taps.size());
}

std::optional<Span> as_span(Taps const& taps, Span const& span) {
  auto const tap = [&](std::int64_t n) { return taps[span.first + n * span.step]; };
  Span const stored{tap(0).lower, span.count, span.count > 1 ? tap(1).lower - tap(0).lower : 1};
  for (std::int64_t n = 0; n < span.count; ++n) {
    if (tap(n).weight != 0 || tap(n).lower != stored.first + n * stored.step) return std::nullopt;
  }
  return stored;
}

Alignment align(ArrayHeader const& field, Selection const& selection, ArrayHeader const& array,
                bool use_positions) {
  Alignment alignment;
  auto const matches =
      sample_count(select_all(array.shape)) == 0 ? std::nullopt : match_axes(field, array, false);
  if (!matches) {
    alignment.problem = "their axes differ";
    return alignment;
  }
  alignment.matches = *matches;
  alignment.taps.resize(array.shape.size());
  bool lacks_axes = false;
  bool is_guessed = false;
  for (int own = 0; own < static_cast<int>(field.shape.size()) && alignment.problem.empty(); ++own) {
    int const axis = alignment.matches[own];
    lacks_axes = lacks_axes || (axis == Window::absent && selection[own].count > 1);
    if (axis == Window::absent) continue;
    StoredAxis const& ours = field.axes[own];
    StoredAxis const& theirs = array.axes[axis];
    if (use_positions && !ours.source.empty() && !theirs.source.empty()) {
      align_by_positions(field, own, selection[own], array, alignment);
    } else {
      align_by_lengths(field, own, array, alignment);
    }
    bool const are_named = !ours.label.empty() && !theirs.label.empty();
    bool const are_alike =
        are_named && (ours.label == theirs.label || (ours.meaning.is_time && theirs.meaning.is_time) ||
                      (ours.meaning.direction != 0 && ours.meaning.direction == theirs.meaning.direction));
    is_guessed = is_guessed || (!are_alike && (are_named || field.shape[own] != array.shape[axis]));
    // Unless names or NumPy's rule say which, an axis might be any other of its length.
    bool const is_trailing = field.shape.size() - own == array.shape.size() - axis;
    for (std::size_t other = 0; other < field.shape.size() && !are_alike && !is_trailing; ++other)
      is_guessed = is_guessed ||
                   (alignment.matches[other] == Window::absent && field.shape[other] == array.shape[axis]);
  }
  if (lacks_axes && is_guessed && alignment.problem.empty())
    alignment.problem = "it lacks some axes, and it is not clear which";
  return alignment;
}

ArrayPointer resampled(ArrayPointer array, ArrayHeader const& field, Alignment const& alignment,
                       bool round_down) {
  ArrayHeader header;
  header.name = array->header().name;
  header.shape = array->header().shape;
  header.type = StoredType::of(NumberKind::floating, fits_float(array->header()) ? 4 : 8);
  header.first_axis_fastest = array->header().first_axis_fastest;
  header.attributes = array->header().attributes;
  header.axes.resize(header.shape.size());
  for (std::size_t own = 0; own < field.shape.size(); ++own) {
    if (alignment.matches[own] == Window::absent) continue;
    header.shape[alignment.matches[own]] = field.shape[own];
    header.axes[alignment.matches[own]] = field.axes[own];
  }
  return std::make_shared<ResampledArray>(std::move(header), std::move(array), alignment.taps, round_down);
}

}  // namespace isoblock::io::reading
