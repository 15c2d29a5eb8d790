#include "periodic.hpp"

#include <cmath>

namespace isoblock::io::reading {
namespace {

/// As a share of a cell, how far a sample may be from its place.
constexpr double misplaced = 0.1;
/// Models keep a few columns of halo.
constexpr std::int64_t max_repeats = 6;

/// The samples that make one turn, or 0 if they make none.
std::int64_t samples_in_turn(Axis const& axis, double turn) {
  if (axis.count < 3) return 0;
  auto const step_to = [&](std::int64_t n) {
    return std::remainder(axis.position(n) - axis.position(n - 1), turn);
  };
  double const sign = std::copysign(1.0, step_to(1));
  double left = turn;
  for (std::int64_t n = 1; n < axis.count; ++n) {
    double const step = sign * step_to(n);
    left -= step;
    if (!(step > 0) || left < -misplaced * step) return 0;
    if (left < misplaced * step) return n >= 3 && axis.count - n <= max_repeats ? n : 0;
  }
  double const seam = sign * (step_to(1) + step_to(axis.count - 1)) / 2;
  return std::abs(left - seam) < misplaced * seam ? axis.count : 0;
}

/// The nodes of `box` that have the index `index` along axis `a`.
std::vector<Point> layer_of(Placement const& placement, std::size_t coordinates, SampleBox box, std::size_t a,
                            std::int64_t index) {
  box.first[a] = index;
  box.count[a] = 1;
  std::vector<Point> points(static_cast<std::size_t>(box.count[0] * box.count[1] * box.count[2]));
  SampleData nodes;
  for (std::size_t c = 0; c < coordinates; ++c) {
    placement.nodes[c](box, nodes);
    for (std::int64_t n = 0; n < static_cast<std::int64_t>(points.size()); ++n) {
      std::int64_t const at = n % box.count[0] * nodes.strides[0] +
                              n / box.count[0] % box.count[1] * nodes.strides[1] +
                              n / box.count[0] / box.count[1] * nodes.strides[2];
      points[n][c] = std::visit([at](auto const& values) -> double { return values[at]; }, nodes.values);
    }
  }
  return points;
}

Point operator-(Point const& to, Point const& from) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}
double dot(Point const& one, Point const& other) {
  return one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
}
double length_of(Point const& step) { return std::sqrt(dot(step, step)); }

/// Whether the lines in `box` close after `count` samples, once the first coordinate is moved by `shift`.
bool closes(Placement const& placement, std::size_t coordinates, SampleBox const& box, std::size_t a,
            std::int64_t count, double shift) {
  auto const layer = [&](std::int64_t index) { return layer_of(placement, coordinates, box, a, index); };
  bool const repeats = count < placement.axes[a].count;
  std::array const layers{layer(count - 2), layer(count - 1), layer(0), layer(1), layer(repeats ? count : 0)};
  int votes = 0;
  for (std::size_t n = 0; n < layers[0].size(); ++n) {
    Point image = layers[2][n];
    image[0] += shift;
    Point const before = layers[1][n] - layers[0][n];
    Point const across = image - layers[1][n];
    Point const after = layers[3][n] - layers[2][n];
    double const longest = std::max(length_of(before), length_of(after));
    // A line with a missing node passes, and so does one that is a single point, as on an axis.
    if (!std::isfinite(length_of(before) + length_of(after)) || longest == 0) continue;
    constexpr double stretched = 1.5;
    if (length_of(across) > stretched * longest) return false;
    if (repeats && !(length_of(layers[4][n] - image) < misplaced * longest)) return false;
    // A few lines may turn back, as they do at the fold of a tripolar grid.
    votes += repeats || (dot(before, across) > 0 && dot(across, after) > 0) ? 1 : -1;
  }
  return votes > 0;
}

}  // namespace

double full_turn(Axis const& axis, std::vector<double> const& turns) {
  // Steps of whole degrees are small ones in radians too, after some turns.
  double extent = 0;
  for (double const position :
       {axis.position(0), axis.position(axis.count / 2), axis.position(axis.count - 1)})
    extent = std::max(extent, std::abs(position));
  for (double const turn : turns) {
    if ((turns.size() == 1 || extent < 2 * turn) && samples_in_turn(axis, turn) > 0) return turn;
  }
  return 0;
}

std::int64_t samples_in_period(Axis const& axis) { return samples_in_turn(axis, axis.period); }

std::optional<std::int64_t> samples_in_ring(Placement const& placement, std::size_t a, bool has_longitudes) {
  std::size_t const coordinates = has_longitudes ? 2 : placement.nodes.size();
  SampleBox const whole = whole_box(placement.axes);
  // Most grids are open, which one line shows.
  SampleBox line;
  for (std::size_t other = 0; other < 3; ++other) line.first[other] = whole.count[other] / 2;
  std::int64_t const stored = whole.count[a];
  for (std::int64_t count = std::max<std::int64_t>(stored - max_repeats, 3); count <= stored; ++count) {
    for (double const shift : has_longitudes ? std::vector<double>{0, 360, -360} : std::vector<double>{0}) {
      if (closes(placement, coordinates, line, a, count, shift) &&
          closes(placement, coordinates, whole, a, count, shift))
        return count;
    }
  }
  return std::nullopt;
}

}  // namespace isoblock::io::reading
