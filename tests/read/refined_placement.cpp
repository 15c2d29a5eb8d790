// Grids that another reader describes are placed as files are.

#include <isoblock/io/read_refined.hpp>

#include <gtest/gtest.h>

namespace {

using isoblock::io::Geometry;
using isoblock::io::GridDescription;
using isoblock::io::place_grid;
using isoblock::io::PlacedGrid;
using Cells = std::array<std::int64_t, 3>;
using AxisList = std::vector<std::size_t>;

constexpr double full_turn = 6.283185307179586;

/// One box on the unit cube.
GridDescription described(std::string const& system, std::array<char const*, 3> labels, Cells const& cells) {
  GridDescription grid{system, {}, {{{0, 0, 0}, {1, 1, 1}, cells}}, {}, 2};
  for (std::size_t a = 0; a < 3; ++a)
    grid.axes[a] = {labels[a], cells[a], 0, 1 / static_cast<double>(cells[a]), {}, false};
  return grid;
}

std::string placement_refusal(GridDescription const& grid) try {
  place_grid(grid);
  return "";
} catch (std::invalid_argument const& error) {
  return error.what();
}

TEST(PlaceGrid, AxesAreTakenByTheirLabels) {
  EXPECT_EQ(place_grid(described("cartesian", {"z", "x", "y"}, {2, 3, 4})).source_axes, (AxisList{1, 2, 0}));
  EXPECT_EQ(place_grid(described("cartesian", {"x", "y", "z"}, {16, 1, 16})).source_axes, (AxisList{0, 2}));
  EXPECT_EQ(place_grid(described("polar", {"r", "theta", "z"}, {2, 3, 4})).source_axes, (AxisList{0, 1, 2}));
  PlacedGrid const placed = place_grid(described("cylindrical", {"r", "z", "theta"}, {2, 3, 4}));
  EXPECT_EQ(placed.source_axes, (AxisList{0, 2, 1}));
  EXPECT_EQ(placed.grid.geometry, Geometry::cylindrical);
  EXPECT_EQ(placed.grid.boxes.at(0).cells, (Cells{2, 4, 3}));
}

TEST(PlaceGrid, RAndThetaAreAPlaneThroughTheAxis) {
  PlacedGrid const placed = place_grid(described("spherical", {"theta", "r", "phi"}, {4, 8, 1}));
  EXPECT_EQ(placed.source_axes, (AxisList{1, 0}));
  EXPECT_EQ(placed.grid.geometry, Geometry::cylindrical);
  EXPECT_DOUBLE_EQ(placed.grid.axes[1].node(4), full_turn / 4 - 1);
}

TEST(PlaceGrid, AFullTurnWrapsAndARadiusDoesNot) {
  GridDescription grid = described("spherical", {"r", "theta", "phi"}, {4, 4, 4});
  grid.axes[0].periodic = grid.axes[1].periodic = true;
  EXPECT_FALSE(place_grid(grid).grid.axes[2].periodic);
  grid.axes[2].spacing = full_turn / 4;
  grid.edge_boxes[0].upper[2] = full_turn;
  auto const axes = place_grid(grid).grid.axes;
  EXPECT_EQ((std::array{axes[0].periodic, axes[1].periodic, axes[2].periodic}),
            (std::array{false, false, true}));
}

TEST(PlaceGrid, EdgesAndLevelsGiveTheSameBoxes) {
  GridDescription by_edges = described("cartesian", {"x", "y", "z"}, {4, 4, 1});
  by_edges.axes[0].nodes = {0, 0.1, 0.3, 0.6, 1};
  by_edges.edge_boxes.push_back({{0.2, 0.5, 0}, {0.45, 0.75, 1}, {8, 8, 1}});
  by_edges.edge_boxes.push_back({{0.1, 0.25, 0}, {0.6, 1, 1}, {4, 6, 1}});
  GridDescription by_levels = by_edges;
  by_levels.edge_boxes.clear();
  by_levels.boxes = {{{0, 0, 0}, {4, 4, 1}, 0}, {{12, 16, 0}, {8, 8, 1}, 3}, {{2, 2, 0}, {4, 6, 1}, 1}};
  for (GridDescription const& grid : {by_edges, by_levels}) {
    PlacedGrid const placed = place_grid(grid);
    EXPECT_FALSE(placed.has_gaps);
    ASSERT_EQ(placed.grid.boxes.size(), 3U);
    for (std::size_t n = 0; n < 3; ++n) {
      EXPECT_EQ(placed.grid.boxes[n].lower, by_levels.boxes[n].lower);
      EXPECT_EQ(placed.grid.boxes[n].cells, by_levels.boxes[n].cells);
      EXPECT_EQ(placed.grid.boxes[n].level, by_levels.boxes[n].level);
    }
  }
}

TEST(PlaceGrid, Refusals) {
  auto const says = [](GridDescription const& grid, char const* words) {
    return placement_refusal(grid).find(words) != std::string::npos;
  };
  EXPECT_TRUE(says(described("spherical", {"r", "theta", "phi"}, {1, 4, 4}), "not flat"));
  EXPECT_TRUE(says(described("spherical", {"r", "r", "phi"}, {4, 4, 4}), "cannot be 'r', 'r', 'phi'"));
  EXPECT_TRUE(says(described("toroidal", {"a", "b", "c"}, {4, 4, 4}), "option index_space"));
  GridDescription grid = described("cartesian", {"x", "y", "z"}, {4, 4, 4});
  grid.edge_boxes.push_back({{0, 0, 0}, {0.5, 0.5, 0.5}, {4, 4, 2}});
  EXPECT_TRUE(says(grid, "option max_level = 0"));
  grid.edge_boxes[1].upper[0] = 0.4;
  EXPECT_TRUE(says(grid, "box 1 do not divide"));
  grid.axes[0].nodes = {0, 1};
  EXPECT_TRUE(says(grid, "one more"));
}

}  // namespace
