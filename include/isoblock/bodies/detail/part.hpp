#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/bodies/detail/place_leaves.hpp>
#include <isoblock/bodies/table.hpp>
#include <isoblock/components/detail/periodicity.hpp>

#include <optional>

// What a census is given, with the types of its domain and its fields erased.
namespace isoblock::detail::census {

/// A whole domain, a rank's share of one, or a part that is read by itself.
struct PartDomain {
  Frame frame;
  Lattice<3> lattice;           ///< Numbers the edges of its meshes. In 2D its third axis has one sample.
  LeafGeometry curved;          ///< Empty if there is no map.
  std::optional<CellBox> grid;  ///< A grid's samples that are the part's leaves.

  // Of blocks.
  std::function<std::vector<LevelBox>()> blocks;
  std::function<std::vector<Piece<3>>()> leaves;
  /// In 3D, the tiles over all those leaves, if the blocks keep them. Another thread may be making them.
  std::function<std::shared_ptr<Plan<3> const>(Order<3> const&)> kept_plan;
  std::shared_ptr<void const> identity;  ///< Equal for two parts only if their blocks are the same.
  std::optional<CellBox> region;         ///< On the finest level: it holds the lowest corners of the leaves.

  [[nodiscard]] std::vector<LevelBox> boxes() const {
    return grid ? std::vector<LevelBox>{{*grid, 0}} : blocks();
  }

  [[nodiscard]] std::vector<Piece<3>> own_leaves() const {
    if (grid) return grid->is_empty() ? std::vector<Piece<3>>{} : std::vector<Piece<3>>{{*grid}};
    if (!region) return leaves();
    std::vector<Piece<3>> own;
    for (Piece<3> piece : leaves()) {
      std::int64_t const width = frame.fineness(frame.finest - piece.level);
      for (int a = 0; a < frame.dimension; ++a) {
        piece.box.begin[a] = greatest(piece.box.begin[a], divide_up(region->begin[a], width));
        // The last node of an axis starts no cell, and goes with the one before.
        if (region->end[a] < frame.axes[a].last_node * frame.fineness(frame.finest))
          piece.box.end[a] = least(piece.box.end[a], divide_up(region->end[a], width));
      }
      if (!piece.box.is_empty()) own.push_back(piece);
    }
    return own;
  }
};

/// A mesh of a part, as kernels see it.
struct SurfaceRows {
  void const* vertices = nullptr;
  bool has_doubles = true;  ///< Otherwise floats.
  void const* simplices = nullptr;
  bool has_wide_indices = false;  ///< 64 bits, and not 32.
  std::int64_t const* edge_ids = nullptr;
  std::int64_t vertex_count = 0;
  std::int64_t simplex_count = 0;
};

struct Part {
  PartDomain domain;
  LeafField field;
  LeafField weight;
  BodyQuantities names;
  std::vector<LeafField> integrals, means, extremes, velocity;
  /// Its free surface, which is valid until the next call. It is asked for only for areas.
  std::function<SurfaceRows()> surface;
};

template <int Dim>
Cell padded(Index<Dim> const& index, std::int64_t beyond = 0) {
  return {index[0], index[1], Dim == 3 ? index[Dim - 1] : beyond};
}

template <int Dim>
CellBox padded_box(IndexBox<Dim> const& box) {
  return {padded<Dim>(box.begin), padded<Dim>(box.end, 1)};
}

/// Each kind of coordinates overloads this.
template <int Dim>
void describe_nodes(Uniform<Dim> const& coordinates, int a, LeafAxis& axis) {
  axis.origin = coordinates.origin[a];
  axis.spacing = coordinates.spacing[a];
}

template <int Dim, class MemorySpace>
void describe_nodes(Rectilinear<Dim, MemorySpace> const& coordinates, int a, LeafAxis& axis) {
  axis.listed = coordinates.nodes.data() + coordinates.first[a];
  axis.listed_step = 1;
}

template <class ExecutionSpace, int Dim, class Coordinates>
PartDomain describe_grid(ExecutionSpace const& exec, Grid<Dim, Coordinates> const& nodes,
                         Lattice<Dim> const& lattice, LeafKind kind) {
  static_assert(Dim == 2 || Dim == 3, "isoblock: bodies need two or three dimensions");
  static_assert(can_read_coordinates<ExecutionSpace, Coordinates>,
                "isoblock: the execution space cannot read the grid's nodes; make the grid with that space");
  PartDomain part;
  part.frame.dimension = Dim;
  part.frame.ratio = part.lattice.ratio = lattice.ratio;
  part.lattice.above[2] = 1;
  for (int a = 0; a < Dim; ++a) {
    LeafAxis& axis = part.frame.axes[a];
    axis.kind = kind;
    axis.periodic = part.lattice.periodic[a] = lattice.periodic[a];
    axis.last_node = part.lattice.cells[a] = lattice.cells[a];
    axis.length = nodes.period()[a];
    axis.period = axis.periodic ? axis.length : 0;
    part.lattice.below[a] = lattice.below[a];
    part.lattice.above[a] = lattice.above[a];
    describe_nodes(nodes.coordinates(), a, axis);
    if (axis.listed == nullptr) continue;
    require(axis.last_node > 0,
            "bodies need the width of a cell, which an axis with one listed node does not tell");
    axis.origin = analysis::download_one(exec, axis.listed);
  }
  if constexpr (Coordinates::is_mapped) {
    using Map = decltype(Coordinates::map);
    part.frame.map = std::is_same_v<Map, Cylindrical> ? MapKind::cylindrical
                     : std::is_same_v<Map, Spherical> ? MapKind::spherical
                                                      : MapKind::other;
    part.curved = leaf_geometry(exec, PaddedMap<Dim, Map>{nodes.coordinates().map});
    Scratch<ExecutionSpace> scratch(exec);
    for (int a = 0; a < Dim; ++a) {
      if (lattice.periodic[a]) part.frame.axes[a].period = analysis::mapped_period<Dim>(scratch, nodes, a);
    }
  }
  return part;
}

template <class ExecutionSpace, int Dim, class Coordinates>
PartDomain describe(ExecutionSpace const& exec, Grid<Dim, Coordinates> const& grid) {
  PartDomain part = describe_grid(exec, grid, grid.lattice(), LeafKind::round_nodes);
  part.grid = padded_box(cells_of(Block<Dim>{grid.start(), grid.extents()}));
  return part;
}

/// The leaves of blocks that know of no others.
template <int Dim, class Coordinates>
std::vector<Piece<Dim>> leaves_of(Blocks<Dim, Coordinates> const& domain, int finest) {
  BlockSet<Dim>& set = DomainAccess<Blocks<Dim, Coordinates>>::set(domain);
  if (set.has_stitched_levels()) return set.leaves();
  Lattice<Dim> const lattice = domain.lattice();
  std::vector<Piece<Dim>> whole;
  for (Block<Dim> const& block : domain.blocks()) {
    IndexBox<Dim> box = cells_of(block);
    for (int a = 0; a < Dim && domain.layout().centring == Centring::node; ++a)
      box.end[a] +=
          !lattice.periodic[a] && box.end[a] == lattice.cells[a] * lattice.refinement(finest) ? 1 : 0;
    whole.push_back({box, block.lower, static_cast<int>(whole.size()), block.level, Provenance::owned});
  }
  return whole;
}

/// Blocks that are a rank's share give the `levels` of all ranks, and where these are several their `pieces`.
template <class ExecutionSpace, int Dim, class Coordinates>
PartDomain describe(ExecutionSpace const& exec, Blocks<Dim, Coordinates> const& domain,
                    LevelSpan levels = {LevelSpan{}.finest, 0},
                    std::vector<Piece<Dim>> const* pieces = nullptr) {
  BlockLayout<Dim> const& layout = domain.layout();
  int const shared_nodes = layout.centring == Centring::node ? 1 : 0;
  PartDomain part = describe_grid(exec, domain.nodes(), domain.lattice(),
                                  shared_nodes != 0 ? LeafKind::on_nodes : LeafKind::between_nodes);
  for (int a = 0; a < Dim; ++a)
    part.frame.axes[a].has_walls =
        layout.boundaries[a] == Boundary::to_wall || layout.boundaries[a] == Boundary::closed;
  for (Block<Dim> const& block : domain.blocks())
    levels = {least(levels.coarsest, block.level), greatest(levels.finest, block.level)};
  require(layout.seams == Seams::stitched || levels.coarsest >= levels.finest,
          "bodies need refinement levels to be stitched, and these have option seams = open");
  part.frame.finest = levels.finest;
  auto const kept = detail::make_guarded<Blocks<Dim, Coordinates>>(domain);
  part.identity = {kept, &domain.blocks()};
  part.blocks = [kept, shared_nodes] {
    std::vector<LevelBox> boxes;
    for (Block<Dim> const& block : kept->blocks())
      boxes.push_back({padded_box(cells_of(block).grown(0, shared_nodes)), block.level});
    return boxes;
  };
  part.leaves = [kept, pieces, finest = levels.finest] {
    std::vector<Piece<3>> leaves;
    leaves.reserve(kept->blocks().size());
    for (Piece<Dim> const& piece : pieces != nullptr ? *pieces : leaves_of(*kept, finest)) {
      if (piece.provenance == Provenance::owned)
        leaves.push_back({padded_box(piece.box), padded<Dim>(piece.shift), piece.block, piece.level});
    }
    return leaves;
  };
  if constexpr (Dim == 3) {
    BlockSet<3>& set = DomainAccess<Blocks<Dim, Coordinates>>::set(*kept);
    if (pieces == nullptr && set.has_stitched_levels())
      part.kept_plan = [kept, &set](Order<3> const& order) { return set.plan_of_leaves(order); };
  }
  return part;
}

}  // namespace isoblock::detail::census
