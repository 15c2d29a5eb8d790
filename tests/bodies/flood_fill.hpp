#pragma once

#include "../amr/hierarchy.hpp"

#include <isoblock/bodies/table.hpp>

#include <map>

namespace isoblock::testing {

/// The bodies of a hierarchy, by a flood fill from leaf to leaf. It knows nothing of blocks, tiles or runs.
template <int Dim>
class FloodFill {
 public:
  using Cell = typename Hierarchy<Dim>::Cell;
  using Value = std::function<double(Cell const&)>;

  Hierarchy<Dim> const& hierarchy;
  std::vector<int> bodies;               ///< For each of the hierarchy's cells, or -1.
  std::vector<std::vector<int>> leaves;  ///< Of each body.
  std::vector<int> rest;

  FloodFill(Hierarchy<Dim> const& given, Inside inside)
      : hierarchy(given), bodies(given.cells.size(), -1), turns_(given.cells.size()) {
    auto const is_inside = [&](int n) {
      return n >= 0 && cell(n).is_leaf && (inside == Inside::below ? cell(n).value <= 0 : cell(n).value >= 0);
    };
    std::vector<std::vector<Neighbour>> neighbours(given.cells.size());
    std::vector<int> starts;
    for (int n = 0; n < static_cast<int>(given.cells.size()); ++n) {
      if (is_inside(n)) starts.push_back(n);
      if (cell(n).is_leaf && !is_inside(n) && !std::isnan(cell(n).value)) rest.push_back(n);
      for (int face = 0; face < 2 * Dim && is_inside(n); ++face) {
        Neighbour const other = across(n, face / 2, face % 2);
        if (!is_inside(other.cell)) continue;
        neighbours[n].push_back(other);
        neighbours[other.cell].push_back({n, other.axis, -other.turns});
      }
    }
    auto const order = [&](int n) {
      return std::tuple(cell(n).level, cell(n).index[Dim - 1], cell(n).index[1], cell(n).index[0]);
    };
    std::sort(starts.begin(), starts.end(), [&](int a, int b) { return order(a) < order(b); });
    for (int const start : starts) {
      if (bodies[start] < 0) flood(start, neighbours);
    }
  }

  [[nodiscard]] Cell const& cell(int n) const { return hierarchy.cells[n]; }

  /// At the fraction `within` of a cell along an axis.
  [[nodiscard]] double coordinate(Cell const& of, int axis, double within) const {
    double const place =
        (static_cast<double>(of.index[axis]) + within) / static_cast<double>(hierarchy.refinement(of.level));
    std::vector<double> const& nodes = hierarchy.nodes[axis];
    std::size_t const before = std::min(static_cast<std::size_t>(place), nodes.size() - 2);
    return nodes[before] + (place - static_cast<double>(before)) * (nodes[before + 1] - nodes[before]);
  }

  [[nodiscard]] double width(Cell const& of, int axis) const {
    return std::abs(coordinate(of, axis, 1) - coordinate(of, axis, 0));
  }
  [[nodiscard]] double length(int axis) const {
    return hierarchy.nodes[axis].back() - hierarchy.nodes[axis].front();
  }

  [[nodiscard]] double volume(Cell const& of) const {
    double product = 1;
    for (int a = 0; a < Dim; ++a) product *= width(of, a);
    return product;
  }

  /// The columns of a body, or with -1 the sums of the rest. `quantity` has the integral `g`, the mean `m`
  /// and the extremes `e`.
  [[nodiscard]] std::map<std::string, double> row(int body, Value const& weight,
                                                  Value const& quantity) const {
    std::vector<int> const& own = body < 0 ? rest : leaves[body];
    auto const sum = [&](auto const& term) {
      double total = 0;
      for (int const n : own) total += weight(cell(n)) * volume(cell(n)) * term(n);
      return total;
    };
    std::map<std::string, double> row{
        {"body", body}, {"cells", own.size()}, {"volume", sum([](int) { return 1; })}};
    row["g"] = sum([&](int n) { return quantity(cell(n)); });
    row["m"] = row["g"] / row["volume"];
    if (body < 0) return row;
    row["diameter"] = Dim == 3 ? std::cbrt(6 * row["volume"] / pi) : std::sqrt(4 * row["volume"] / pi);
    auto const cover = [&](std::string const& name, double value) {
      row["min_" + name] = std::min(row.emplace("min_" + name, value).first->second, value);
      row["max_" + name] = std::max(row.emplace("max_" + name, value).first->second, value);
    };
    auto const unwrapped = [&](int n, int a, double within) {
      return coordinate(cell(n), a, within) +
             (wraps_[body][a] ? 0 : static_cast<double>(turns_[n][a]) * length(a));
    };
    Point<Dim> centroid{};
    for (int a = 0; a < Dim; ++a) {
      std::string const axis{"xyz"[a]};
      centroid[a] =
          wraps_[body][a] ? not_a_number : sum([&](int n) { return unwrapped(n, a, 0.5); }) / row["volume"];
      row["centroid_" + axis] = centroid[a];
      row["wraps_" + axis] = wraps_[body][a];
      for (int b = 0; b <= a; ++b) {
        row[std::string("moment_") + "xyz"[b] + axis] = sum([&](int n) {
          return (unwrapped(n, a, 0.5) - centroid[a]) * (unwrapped(n, b, 0.5) - centroid[b]);
        });
      }
      for (int const n : own) {
        cover(axis, unwrapped(n, a, 0));
        cover(axis, unwrapped(n, a, 1));
        cover("e", quantity(cell(n)));
        row["wall_area"] += walls_at(cell(n), a) * volume(cell(n)) / width(cell(n), a);
      }
    }
    return row;
  }

  /// With `old`, of the leaves that have each moved by `step(leaf, axis)` since.
  template <class Step>
  [[nodiscard]] std::map<std::pair<int, int>, double> overlaps(FloodFill const& old, Step const& step) const {
    std::map<std::pair<int, int>, double> found;
    int const level = old.hierarchy.finest_level();
    for (std::vector<int> const& own : leaves) {
      for (int const n : own) {
        Index<Dim> index{};
        for (int a = 0; a < Dim; ++a)
          index[a] = old.index_at(coordinate(cell(n), a, 0.5) - step(cell(n), a), a, level);
        int const before = old.hierarchy.find(level, index);
        if (before >= 0 && old.bodies[before] >= 0) found[{bodies[n], old.bodies[before]}] += volume(cell(n));
      }
    }
    return found;
  }

 private:
  struct Neighbour {
    int cell;
    int axis;
    int turns;
  };

  [[nodiscard]] bool is_periodic(int axis) const {
    return hierarchy.layout.boundaries[axis] == Boundary::periodic;
  }
  [[nodiscard]] bool has_walls(int axis) const {
    return !is_periodic(axis) && hierarchy.layout.boundaries[axis] != Boundary::open;
  }
  [[nodiscard]] std::int64_t count(int axis, int level) const {
    return hierarchy.root_cells[axis] * hierarchy.refinement(level);
  }

  [[nodiscard]] int walls_at(Cell const& of, int axis) const {
    return has_walls(axis) ? int{of.index[axis] == 0} + int{of.index[axis] + 1 == count(axis, of.level)} : 0;
  }

  [[nodiscard]] std::int64_t index_at(double place, int axis, int level) const {
    std::vector<double> const& nodes = hierarchy.nodes[axis];
    if (is_periodic(axis)) place -= std::floor((place - nodes.front()) / length(axis)) * length(axis);
    std::size_t before = 0;
    while (before + 2 < nodes.size() && (place - nodes[before + 1]) * length(axis) >= 0) ++before;
    double const root =
        static_cast<double>(before) + (place - nodes[before]) / (nodes[before + 1] - nodes[before]);
    auto const index =
        static_cast<std::int64_t>(std::floor(root * static_cast<double>(hierarchy.refinement(level))));
    return has_walls(axis) ? std::clamp<std::int64_t>(index, 0, count(axis, level) - 1) : index;
  }

  /// The cell beyond a face, on the same level or a coarser one.
  [[nodiscard]] Neighbour across(int n, int axis, int side) const {
    Index<Dim> index = cell(n).index;
    index[axis] += 2 * side - 1;
    std::int64_t const end = count(axis, cell(n).level);
    int const turns = !is_periodic(axis) ? 0 : index[axis] < 0 ? -1 : index[axis] == end ? 1 : 0;
    index[axis] -= turns * end;
    return {hierarchy.find(cell(n).level, index), axis, turns};
  }

  void flood(int start, std::vector<std::vector<Neighbour>> const& neighbours) {
    bodies[start] = static_cast<int>(leaves.size());
    std::vector<int>& own = leaves.emplace_back(1, start);
    auto& wraps = wraps_.emplace_back();
    for (std::size_t next = 0; next < own.size(); ++next) {
      for (Neighbour const& other : neighbours[own[next]]) {
        Index<Dim> turns = turns_[own[next]];
        turns[other.axis] += other.turns;
        if (std::exchange(bodies[other.cell], bodies[start]) < 0) {
          turns_[other.cell] = turns;
          own.push_back(other.cell);
        }
        for (int a = 0; a < Dim; ++a) wraps[a] = wraps[a] || turns_[other.cell][a] != turns[a];
      }
    }
  }

  std::vector<Index<Dim>> turns_;  ///< The periods by which each leaf moves to meet its body's first.
  std::vector<std::array<bool, Dim>> wraps_;
};

}  // namespace isoblock::testing
