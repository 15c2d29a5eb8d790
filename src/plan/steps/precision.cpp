#include "precision.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace isoblock::plan {
namespace {

/// With fewer positions than this along a cell's edge, the surface shows steps and triangles collapse.
constexpr double least_positions_in_a_cell = 8;

constexpr double positions_in_a_fine_cell = 4096;

/// Between the numbers at whichever of two places is further from 0.
template <class Real>
double gap_at(double from, double to) {
  double const furthest = std::max(std::abs(from), std::abs(to));
  if (furthest >= std::numeric_limits<Real>::max()) return std::numeric_limits<double>::infinity();
  auto const far = static_cast<Real>(furthest);
  return std::nextafter(far, std::numeric_limits<Real>::infinity()) - far;
}

template <class Real>
bool resolves(io::Axis const& axis, double positions = least_positions_in_a_cell) {
  // Even cells are resolved worst at one of the ends.
  std::int64_t const step = axis.coordinates.empty() ? std::max<std::int64_t>(axis.count - 2, 1) : 1;
  for (std::int64_t cell = 0; cell + 1 < axis.count; cell += step) {
    double const from = axis.position(cell);
    double const to = axis.position(cell + 1);
    double const gap = gap_at<Real>(from, to);
    if (std::isinf(gap) || !(gap * positions <= std::abs(to - from))) return false;
  }
  return true;
}

/// The axes along which `Real` resolves no cell, such as "x, z".
template <class Real>
std::string too_fine_for(Description const& about) {
  std::set<char> letters;
  for (std::size_t n = 0; n < about.finest_cells.size(); ++n) {
    if (!resolves<Real>(about.finest_cells[n])) letters.insert("xyz"[n % about.axes.size()]);
  }
  return joined(letters, ", ");
}

}  // namespace

std::vector<io::Axis> corner_cells(runtime::Block const& nodes, int dimension,
                                   std::function<runtime::Point(runtime::Index const&)> const& position) {
  std::vector<io::Axis> cells;
  for (bool const at_end : {false, true}) {
    runtime::Index corner{};
    for (int a = 0; a < dimension; ++a) corner[a] = nodes.lower[a] + (at_end ? nodes.cells[a] - 1 : 0);
    runtime::Point const from = position(corner);
    for (int a = 0; a < dimension; ++a) {
      runtime::Index beside = corner;
      beside[a] += at_end ? -1 : 1;
      runtime::Point const to = position(beside);
      io::Axis& cell = cells.emplace_back();
      cell.count = 2;
      cell.origin = std::max({std::abs(from[0]), std::abs(from[1]), std::abs(from[2])});
      cell.spacing = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
      // An edge at a pole has no length, and one on land may have no ends.
      if (!(cell.spacing > 0) || !std::isfinite(cell.spacing)) cell = {};
    }
  }
  return cells;
}

io::Number choose_precision(Description const& about, std::optional<io::Number> asked) {
  std::string const beyond_float = too_fine_for<float>(about);
  if (beyond_float.empty()) return asked.value_or(io::Number::float32);
  if (std::string const beyond = too_fine_for<double>(about); !beyond.empty()) {
    refuse("even double vertices cannot resolve a cell along ", beyond,
           " so far from 0; use an option origin nearer to 0, or option index_space");
  }
  if (asked == io::Number::float32) {
    refuse("float vertices cannot resolve a cell along ", beyond_float,
           " so far from 0; use option precision = double, or an option origin nearer to 0");
  }
  return io::Number::float64;
}

std::optional<double> gap_of_fine_floats(Description const& about) {
  double gap = 0;
  for (io::Axis const& axis : about.finest_cells) {
    if (!resolves<float>(axis, positions_in_a_fine_cell)) return std::nullopt;
    gap = std::max(gap, gap_at<float>(axis.position(0), axis.position(axis.count - 1)));
  }
  return gap;
}

}  // namespace isoblock::plan
