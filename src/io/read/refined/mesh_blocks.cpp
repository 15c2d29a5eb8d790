#ifdef ISOBLOCK_HAS_HDF5

#include "mesh_blocks.hpp"

#include <cmath>
#include <limits>

namespace isoblock::io::reading {
namespace {

constexpr int max_level = 40;

/// Places the blocks along one axis.
class AxisPlacer {
 public:
  AxisPlacer(hid_t file, MeshBlockAxis const& given, std::size_t axis, Table const& locations,
             std::int64_t stored, StoredGrid& stored_grid)
      : given_(given),
        axis_(axis),
        stored_(stored),
        locations_(locations),
        faces_(open_numbers(file, given.faces)),
        root_(stored_grid.axes[axis]),
        boxes_(stored_grid.boxes) {
    if (faces_->header().shape != std::vector{static_cast<std::int64_t>(boxes_.size()), stored + 1})
      refuse_damaged("'", given.faces, "' does not hold the faces of ", stored, " cells for each block");
    root_.origin = given.lower;
    root_.spacing = (given.upper - given.lower) / static_cast<double>(root_.cells);
  }

  /// Returns the layers of ghosts.
  std::int64_t place() {
    std::int64_t const ghosts = given_.ghosts ? *given_.ghosts : count_ghosts();
    std::int64_t const cells = stored_ - 2 * ghosts;
    if (ghosts < 0 || cells < 1 || root_.cells % cells != 0)
      refuse_damaged("blocks of ", cells, " cells do not divide a root grid of ", root_.cells);
    for (std::size_t n = 0; n < boxes_.size(); ++n) {
      boxes_[n].cells[axis_] = cells;
      boxes_[n].lower[axis_] = whole_number(location(n) * static_cast<double>(cells), "a block's first cell");
    }
    if (given_.growth != 1) gather_nodes(ghosts);
    return ghosts;
  }

  /// For an axis along which each block is one cell thick. Returns where the blocks are cut.
  double place_slice() {
    std::size_t finest = 0;
    for (std::size_t n = 0; n < boxes_.size(); ++n)
      finest = boxes_[n].level > boxes_[finest].level ? n : finest;
    for (std::size_t n = 0; n < boxes_.size(); ++n) {
      if (std::floor(std::ldexp(location(finest), boxes_[n].level - boxes_[finest].level)) != location(n)) {
        refuse("each block is summed by itself along axis ", axis_ + 1,
               ", and blocks that lie behind one another are not one field");
      }
    }
    std::vector<double> const faces = faces_of(finest);
    root_.cells = 1;
    root_.origin = faces[0];
    root_.spacing = faces[1] - faces[0];
    return (faces[0] + faces[1]) / 2;
  }

 private:
  [[nodiscard]] double location(std::size_t block) const { return locations_.at(block, axis_); }

  [[nodiscard]] std::vector<double> faces_of(std::size_t block) const {
    return read_doubles(*faces_, {{static_cast<std::int64_t>(block), 1, 1}, {0, stored_ + 1, 1}});
  }

  /// The count that puts the lowest block's first own face nearest to where its location says.
  [[nodiscard]] std::int64_t count_ghosts() const {
    auto const rank = [this](std::size_t n) {
      return std::pair(std::ldexp(location(n), -boxes_[n].level), boxes_[n].level);
    };
    std::size_t lowest = 0;
    for (std::size_t n = 0; n < boxes_.size(); ++n) lowest = rank(n) < rank(lowest) ? n : lowest;
    std::vector<double> const faces = faces_of(lowest);
    auto const miss = [&](std::int64_t ghosts) {
      double const root_cell = rank(lowest).first * static_cast<double>(stored_ - 2 * ghosts);
      return std::abs(faces[ghosts] - root_.origin - root_cell * root_.spacing);
    };
    std::int64_t best = 0;
    for (std::int64_t ghosts = 1; 2 * ghosts < stored_; ++ghosts)
      best = miss(ghosts) < miss(best) ? ghosts : best;
    return best;
  }

  /// Every node of the root grid is a face of some block. One that no block holds stays NaN.
  void gather_nodes(std::int64_t ghosts) {
    if (static_cast<double>(root_.cells) > static_cast<double>(boxes_.size()) * static_cast<double>(stored_))
      refuse_damaged("its blocks do not span its stretched axis ", axis_ + 1);
    root_.nodes.assign(static_cast<std::size_t>(root_.cells + 1), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t n = 0; n < boxes_.size(); ++n) {
      RefinedBox const& box = boxes_[n];
      std::int64_t const split = std::int64_t{1} << box.level;
      std::vector<double> faces;
      for (std::int64_t face = 0; face <= box.cells[axis_]; ++face) {
        std::int64_t const index = box.lower[axis_] + face;
        if (index % split != 0 || index < 0 || index / split > root_.cells) continue;
        double& node = root_.nodes[index / split];
        if (!std::isnan(node)) continue;
        if (faces.empty()) faces = faces_of(n);
        node = faces[ghosts + face];
      }
    }
  }

  MeshBlockAxis const& given_;
  std::size_t axis_;
  std::int64_t stored_;
  Table const& locations_;
  ArrayPointer faces_;
  RefinedAxis& root_;
  std::vector<RefinedBox>& boxes_;
};

}  // namespace

MeshBlockShape read_mesh_blocks(hid_t file, hid_t info, std::array<MeshBlockAxis, 3> const& axes,
                                StoredGrid& stored_grid) {
  std::vector<double> const root = required_attribute(info, "RootGridSize", 3);
  std::vector<double> const stored = required_attribute(info, "MeshBlockSize", 3);
  Table const levels = read_table(file, "Levels");
  if (levels.rows() == 0) refuse("it holds no box of cells");
  if (auto const stated = scalar_attribute(info, "NumMeshBlocks");
      stated && *stated != static_cast<double>(levels.rows()))
    refuse_damaged("it holds ", levels.rows(), " of its ", *stated, " blocks");
  Table const locations = read_table(file, "LogicalLocations", levels.rows(), 3);
  stored_grid.boxes.resize(levels.rows());
  for (std::size_t n = 0; n < levels.rows(); ++n) {
    std::int64_t const level = whole_number(levels.at(n), "a block's level");
    if (level < 0 || level > max_level) refuse_damaged("a block's level is ", level);
    stored_grid.boxes[n].level = static_cast<int>(level);
  }

  MeshBlockShape shape;
  std::array<bool, 3> refined{};
  for (std::size_t a = 0; a < 3; ++a) {
    stored_grid.axes[a].cells = whole_number(root[a], "RootGridSize");
    shape.stored[a] = whole_number(stored[a], "MeshBlockSize");
    if (root[a] < 1 || stored[a] < 1) refuse_damaged("RootGridSize and MeshBlockSize must be 1 or more");
    AxisPlacer placer(file, axes[a], a, locations, shape.stored[a], stored_grid);
    refined[a] = shape.stored[a] > 1 || (axes[a].blocks_have_one_cell && root[a] > 1);
    if (refined[a]) {
      shape.ghosts[a] = placer.place();
    } else if (root[a] > 1) {
      double const position = placer.place_slice();
      stored_grid.notes.push_back(text("the file is a slice or a sum at x", a + 1, " = ", position));
    }
  }
  stored_grid.refinements = halving_refinements(stored_grid, refined);
  stored_grid.time = scalar_attribute(info, "Time");
  return shape;
}

}  // namespace isoblock::io::reading

#endif
