#include "longitudes.hpp"

#include "errors.hpp"

#include <cmath>
#include <functional>
#include <limits>

namespace isoblock::io::reading {
namespace {

constexpr double full_circle = 360;

/// The same meridian, within half a turn of `near`, if that is a number.
double nearest(double longitude, double near) {
  return std::isfinite(near) ? longitude + full_circle * std::nearbyint((near - longitude) / full_circle)
                             : longitude;
}

/// The sample after a step that is far wider than all others, and than that from the last round to the first.
std::size_t sample_after_gap(std::vector<double> const& longitudes) {
  constexpr double far_wider = 3;
  double const closing_step = full_circle - std::abs(longitudes.back() - longitudes.front());
  double widest = closing_step;
  double next_widest = 0;
  std::size_t after = 0;
  for (std::size_t n = 1; n < longitudes.size(); ++n) {
    double const step = std::abs(longitudes[n] - longitudes[n - 1]);
    next_widest = std::max(next_widest, std::min(step, widest));
    if (step > widest) after = n;
    widest = std::max(step, widest);
  }
  return closing_step > 0 && widest > far_wider * next_widest ? after : 0;
}

struct Lines {
  std::size_t count;
  std::size_t stride;
};

/// Unwraps each line from its start, and each start from that of the line before.
std::vector<double> unwrapped(std::vector<double> longitudes, Lines const& along, Lines const& across) {
  double last_start = std::numeric_limits<double>::quiet_NaN();
  for (std::size_t line = 0; line < across.count; ++line) {
    double last = last_start;
    bool has_started = false;
    for (std::size_t n = 0; n < along.count; ++n) {
      double& longitude = longitudes[line * across.stride + n * along.stride];
      if (!std::isfinite(longitude)) continue;
      last = longitude = nearest(longitude, last);
      if (!has_started) last_start = last;
      has_started = true;
    }
  }
  return longitudes;
}

/// Unwrapping starts wherever the first sample lies, so that a map might run from 320 to 680.
void keep_middle_on_the_map(std::vector<double>& longitudes) {
  double west = std::numeric_limits<double>::quiet_NaN();
  double east = west;
  for (double const longitude : longitudes) {
    west = std::fmin(west, longitude);
    east = std::fmax(east, longitude);
  }
  double const middle = (west + east) / 2;
  double const shift = middle > full_circle ? -full_circle : middle < -full_circle / 2 ? full_circle : 0;
  for (double& longitude : longitudes) longitude += shift;
}

/// The later end of each step that is wider than `limit`.
std::vector<std::size_t> jumps_of(std::vector<double> const& longitudes, std::size_t row_length,
                                  double limit = full_circle / 2) {
  auto const jumps = [&](std::size_t a, std::size_t b) {
    return std::abs(longitudes[a] - longitudes[b]) > limit;
  };
  std::vector<std::size_t> ends;
  for (std::size_t n = 0; n < longitudes.size(); ++n) {
    if ((n % row_length > 0 && jumps(n, n - 1)) || (n >= row_length && jumps(n, n - row_length)))
      ends.push_back(n);
  }
  return ends;
}

}  // namespace

bool is_monotonic(std::vector<double> const& values) {
  auto const never = [&values](auto const& order) {
    return std::adjacent_find(values.begin(), values.end(), std::not_fn(order)) == values.end();
  };
  return never(std::less<>()) || never(std::greater<>());
}

std::string order_longitudes(Axis& axis) {
  std::vector<double> longitudes = axis.coordinates;
  if (longitudes.size() < 2) return "";
  if (!is_monotonic(longitudes)) longitudes = unwrapped(longitudes, {longitudes.size(), 1}, {1, 0});
  if (!is_monotonic(longitudes)) return "";
  auto const after = static_cast<std::int64_t>(sample_after_gap(longitudes));
  double const onwards = std::copysign(full_circle, longitudes[1] - longitudes[0]);
  for (std::int64_t n = 0; n < after; ++n) longitudes[n] += onwards;
  std::rotate(longitudes.begin(), longitudes.begin() + after, longitudes.end());
  if (longitudes == axis.coordinates) return "";
  axis.coordinates = std::move(longitudes);
  axis.rotation = after;
  return text("the longitudes of axis ", axis.file_axis, " wrap round, and are taken to run from ",
              axis.coordinates.front(), " to ", axis.coordinates.back());
}

std::vector<std::size_t> unwrap_longitudes(std::vector<double>& longitudes, std::size_t row_length) {
  // Jumps remain from each pole to the grid's edge, in the direction of the lines. The shorter way is kept.
  Lines const row{row_length, 1};
  Lines const column{longitudes.size() / row_length, row_length};
  bool const has_jumps = !jumps_of(longitudes, row_length).empty();
  std::vector<double> by_columns = unwrapped(longitudes, column, row);
  longitudes = unwrapped(std::move(longitudes), row, column);
  if (jumps_of(by_columns, row_length).size() < jumps_of(longitudes, row_length).size())
    longitudes = std::move(by_columns);
  if (has_jumps) keep_middle_on_the_map(longitudes);
  // A cell that passes a pole closely spans the map as well, unless the whole grid is as coarse.
  constexpr std::size_t rare = 4;
  std::vector<std::size_t> const wide = jumps_of(longitudes, row_length, full_circle / 4);
  return wide.size() < longitudes.size() / rare ? wide : jumps_of(longitudes, row_length);
}

}  // namespace isoblock::io::reading
