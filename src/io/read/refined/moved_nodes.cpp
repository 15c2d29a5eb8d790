#include "moved_nodes.hpp"

#include <cmath>
#include <limits>

namespace isoblock::io::reading {
namespace {

/// Calls `visit` with each index below `counts`, the first axis fastest.
template <class Visit>
void for_each_index(Triple const& counts, Visit const& visit) {
  for (std::int64_t k = 0; k < counts[2]; ++k) {
    for (std::int64_t j = 0; j < counts[1]; ++j) {
      for (std::int64_t i = 0; i < counts[0]; ++i) visit(Triple{i, j, k});
    }
  }
}

std::size_t packed_place(Triple const& index, Triple const& counts) {
  return static_cast<std::size_t>(index[0] + counts[0] * (index[1] + counts[1] * index[2]));
}

/// How far some nodes of a box are moved along one axis, which is evenly spaced.
std::vector<double> node_moves(StoredGrid const& stored_grid, StoredNodes const& nodes, std::size_t box,
                               std::size_t coordinate, Triple const& first, Triple const& counts) {
  BoxPart part;
  for (std::size_t a = 0; a < 3; ++a) part[a] = {first[a], counts[a], 1};
  SampleData stored;
  nodes.components[coordinate].read(box, part, false, stored);
  std::vector<double> moves = std::visit(
      [](auto const& values) { return std::vector<double>(values.begin(), values.end()); }, stored.values);
  if (!nodes.are_positions) return moves;
  RefinedAxis const& axis = stored_grid.axes[coordinate];
  RefinedBox const& place = stored_grid.boxes[box];
  double const width =
      axis.spacing / static_cast<double>(stored_grid.refinements.at(place.level)[coordinate]);
  for_each_index(counts, [&](Triple const& index) {
    auto const node = static_cast<double>(place.lower[coordinate] + first[coordinate] + index[coordinate]);
    moves[packed_place(index, counts)] -= axis.origin + node * width;
  });
  return moves;
}

/// Whether the nodes are moved along an axis by more than rounding. Along one that is dropped, only a move
/// that differs among them counts.
bool moves_along(StoredGrid const& stored_grid, StoredNodes const& nodes, std::size_t coordinate) {
  RefinedAxis const& axis = stored_grid.axes[coordinate];
  double const epsilon = nodes.components[coordinate].info.sample_bytes == 4 ? 1e-6 : 1e-12;
  double const rounding = epsilon * std::max(std::abs(axis.node(0)), std::abs(axis.node(axis.cells)));
  for (std::size_t box = 0; box < stored_grid.boxes.size(); ++box) {
    Triple counts = stored_grid.boxes[box].cells;
    for (std::size_t a = 0; a < 3; ++a) counts[a] += nodes.beyond_cells[a];
    std::vector<double> const moves = node_moves(stored_grid, nodes, box, coordinate, {}, counts);
    double const usual = axis.cells > 1 ? 0 : moves[0];
    for (double const move : moves) {
      if (!(std::abs(move - usual) <= rounding)) return true;
    }
  }
  return false;
}

bool moves_any(StoredGrid const& stored_grid, StoredNodes const& nodes) {
  for (std::size_t a = 0; a < nodes.components.size(); ++a) {
    if (moves_along(stored_grid, nodes, a)) return true;
  }
  return false;
}

/// Settles whether one of `possible_nodes` holds the positions.
void choose_among_possible(std::vector<std::string> const& chosen, StoredGrid& stored_grid) {
  if (chosen == std::vector<std::string>{"Locations"}) return stored_grid.nodes.reset();
  for (StoredNodes const& nodes : stored_grid.possible_nodes) {
    if (chosen == std::vector{nodes.name}) {
      stored_grid.nodes = nodes;
      return;
    }
    if (chosen.empty() && moves_any(stored_grid, nodes)) {
      refuse("'", nodes.name,
             "' may hold the positions of its nodes, and no .xdmf file beside it says; option ",
             "coordinates = ", nodes.name, " takes them, and option coordinates = Locations the even grid");
    }
  }
  if (!chosen.empty()) refuse("option coordinates must name one variable with three components on its nodes");
}

}  // namespace

void choose_nodes(ReadOptions const& options, StoredGrid& stored_grid) {
  std::optional<StoredNodes>& nodes = stored_grid.nodes;
  if (options.index_space) return nodes.reset();
  if (!nodes || !(options.coordinates.empty() || options.coordinates == std::vector{nodes->name}))
    choose_among_possible(options.coordinates, stored_grid);
  if (!nodes || !moves_any(stored_grid, *nodes)) return nodes.reset();

  std::string const moved = text("'", nodes->name, "' moves its nodes, ");
  if (stored_grid.refinements.size() > 1) {
    refuse(
        moved, "and several such levels cannot be joined; ",
        stored_grid.levels_overlap ? "option max_level = 0 reads the coarsest in its true place, and " : "",
        "option index_space reads all as even cubes");
  }
  if (!options.origin.empty() || !options.spacing.empty())
    refuse(moved, "so option origin and option spacing need option index_space");
  for (std::size_t a = 0; a < nodes->components.size(); ++a) {
    if (stored_grid.axes[a].cells == 1 && moves_along(stored_grid, *nodes, a))
      refuse(moved, "onto a surface that is not flat; option index_space takes its cells as even cubes");
  }
  if (nodes->are_positions) {
    stored_grid.system = System::x_y_z;
    stored_grid.system_name = "cartesian";
  }
}

std::vector<double> moved_centres(StoredGrid const& stored_grid, std::size_t coordinate,
                                  BoxPart const& cells) {
  StoredNodes const& nodes = stored_grid.nodes.value();
  Triple const all{cells[0].count, cells[1].count, cells[2].count};
  Triple const corners{1 + nodes.beyond_cells[0], 1 + nodes.beyond_cells[1], 1 + nodes.beyond_cells[2]};
  RefinedAxis const& axis = stored_grid.axes[coordinate];
  std::vector<double> centres(static_cast<std::size_t>(all[0] * all[1] * all[2]),
                              std::numeric_limits<double>::quiet_NaN());
  for (std::size_t box = 0; box < stored_grid.boxes.size(); ++box) {
    RefinedBox const& place = stored_grid.boxes[box];
    // Of the wanted cells, how many come before the box and how many lie in it; and the nodes round those.
    Triple before{}, within{}, first_node{}, node_counts{};
    for (std::size_t a = 0; a < 3; ++a) {
      Span const& span = cells[a];
      auto const below = [&span](std::int64_t cell) {
        return std::clamp<std::int64_t>((cell - span.first + span.step - 1) / span.step, 0, span.count);
      };
      before[a] = below(place.lower[a]);
      within[a] = below(place.lower[a] + place.cells[a]) - before[a];
      first_node[a] = span.first + before[a] * span.step - place.lower[a];
      node_counts[a] = (within[a] - 1) * span.step + corners[a];
    }
    if (std::count(within.begin(), within.end(), 0) > 0) continue;

    std::vector<double> const moves =
        node_moves(stored_grid, nodes, box, coordinate, first_node, node_counts);
    for_each_index(within, [&](Triple const& index) {
      double sum = 0;
      for_each_index(corners, [&](Triple node) {
        for (std::size_t a = 0; a < 3; ++a) node[a] += index[a] * cells[a].step;
        sum += moves[packed_place(node, node_counts)];
      });
      Triple const wanted{before[0] + index[0], before[1] + index[1], before[2] + index[2]};
      std::int64_t const cell = cells[coordinate].first + wanted[coordinate] * cells[coordinate].step;
      centres[packed_place(wanted, all)] = (axis.node(cell) + axis.node(cell + 1)) / 2 +
                                           sum / static_cast<double>(corners[0] * corners[1] * corners[2]);
    });
  }
  return centres;
}

}  // namespace isoblock::io::reading
