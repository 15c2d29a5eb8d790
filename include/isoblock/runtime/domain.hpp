#pragma once

#include <isoblock/base/options.hpp>
#include <isoblock/runtime/execution.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace isoblock::runtime {

/// In the order x, y, z. Entries beyond the dimension are ignored.
using Index = std::array<std::int64_t, 3>;
using Point = std::array<double, 3>;

/// The nodes of a grid along one axis.
struct Axis {
  std::int64_t count = 0;
  double origin = 0;
  double spacing = 1;
  /// If not empty, the `count` positions, in place of origin and spacing. Where the centres of cells are not
  /// midway, it has each centre between its two nodes as well.
  std::vector<double> nodes{};

  [[nodiscard]] double first() const { return nodes.empty() ? origin : nodes.front(); }
  [[nodiscard]] double last() const {
    return nodes.empty() ? origin + static_cast<double>(count - 1) * spacing : nodes.back();
  }
};

/// As `isoblock::Block`.
struct Block {
  Index lower{};
  Index cells{};
  int level = 0;
};

/// As `isoblock::BlockLayout`.
struct BlockLayout {
  Centring centring = Centring::cell;
  int valid_ghosts = 0;
  std::array<Boundary, 3> boundaries{Boundary::to_wall, Boundary::to_wall, Boundary::to_wall};
  int refinement_ratio = 2;
  Seams seams = Seams::stitched;
};

/// `isoblock::Cylindrical` and `isoblock::Spherical`.
enum class Map { none, cylindrical, spherical };

/// What a `Domain` is made of. Describing one plans nothing, and sends no message.
struct DomainDescription {
  Execution exec;
  std::vector<Axis> axes;                      ///< For blocks, the cell corners of level 0.
  std::optional<std::vector<Block>> blocks{};  ///< None for a grid.
  BlockLayout layout{};
  Map map = Map::none;
  std::vector<std::int64_t> batch{};  ///< As for `Domain::batch`; empty for one problem.

  [[nodiscard]] bool operator==(DomainDescription const& other) const;
};

struct Field;

/// A grid, a window of one, or blocks, made ready for one execution space. Copies are cheap.
class Domain {
 public:
  /// A grid.
  /// @param exec Where calls on it run.
  /// @param axes One to three, x first.
  /// @throws std::invalid_argument if their number is wrong, or `isoblock::Grid` or `rectilinear` would
  ///   refuse one.
  Domain(Execution const& exec, std::vector<Axis> const& axes);

  /// Blocks.
  /// @param exec Where calls on it run.
  /// @param nodes The cell corners of level 0.
  /// @param blocks With `ranks`, this rank's.
  /// @param layout Centring, ghosts, boundaries and refinement.
  /// @param ranks If given, making the domain and every call that is given it are collective.
  /// @throws std::invalid_argument as `isoblock::Blocks` does, or if `ranks` is given and MPI is not built in
  ///   or not running.
  Domain(Execution const& exec, std::vector<Axis> const& nodes, std::vector<Block> const& blocks,
         BlockLayout const& layout = {}, std::optional<Communicator> ranks = {});

  /// A grid or blocks, with their map.
  /// @param description,ranks As for the constructors above and for `mapped`, with the same errors.
  [[nodiscard]] static Domain from(DomainDescription const& description,
                                   std::optional<Communicator> ranks = {});

  /// As `isoblock::curvilinear`, in two or three dimensions.
  /// @param exec Where calls on it run.
  /// @param nodes An array for each coordinate, of any type, which the domain copies.
  /// @throws std::invalid_argument if they are not two or three, have no cells, are not finite, or enclose no
  ///   volume.
  [[nodiscard]] static Domain curvilinear(Execution const& exec, Field const& nodes);

  /// The domain, which is in index space, on the stored nodes of a curvilinear grid. It must be a grid with
  /// origin 0 and spacing 1, a window of one, or blocks of level 0 whose samples lie at the whole numbers.
  /// The nodes must close on themselves along a periodic axis, or be longitudes that run through a full turn.
  /// @param nodes An array for each of two or three coordinates, of any type, which the domain copies. They
  /// are
  ///   one box from `Samples::lower` on, which holds the samples of the domain's cells, all of a periodic
  ///   axis, and for normals one more layer where the grid has it. Those that no surface touches may be NaN.
  /// @throws std::invalid_argument if the domain or the nodes are not so, or the domain is curved already.
  [[nodiscard]] Domain on_nodes(Field const& nodes) const;

  /// As `Grid::window`.
  /// @param start,extents,margin_below,margin_above As for `isoblock::Grid::window`, with the same errors.
  /// @throws std::invalid_argument also for blocks, a curvilinear grid or a batch.
  [[nodiscard]] Domain window(Index const& start, Index const& extents, Index const& margin_below = {},
                              Index const& margin_above = {}) const;

  /// The domain with each point sent through `map`.
  /// @param map Cylindrical in two or three dimensions, or spherical in three.
  /// @throws std::invalid_argument if it is neither, a radius is negative, or the domain is curved already.
  [[nodiscard]] Domain mapped(Map map) const;

  /// As `isoblock::Batch`: many independent problems on this grid, such as a stack of fields, or the columns
  /// of one. A field's one array has them all, `Samples::batch_strides` apart. `Mesh::problem_offsets` tells
  /// their rows, and measures are summed over them.
  /// @param counts The problems along each of one to three axes. Their numbers count the first fastest.
  /// @throws std::invalid_argument if a count is below 1, or `isoblock::Batch` would refuse their product; or
  ///   for blocks, a window or a batch.
  [[nodiscard]] Domain batch(std::vector<std::int64_t> const& counts) const;

  /// The domain of a mesh that `gather` has brought to one rank's host: it has no blocks, and serves only
  /// `Components`, which join across its periodic axes. Making it is not collective.
  [[nodiscard]] Domain gathered() const;

  /// Of a window, that of the whole grid; of a curvilinear grid, that of its indices.
  [[nodiscard]] DomainDescription const& description() const { return *description_; }
  [[nodiscard]] Map map() const { return description_->map; }
  /// Of a batch, else 0.
  [[nodiscard]] std::int64_t problem_count() const;
  /// Of a curvilinear grid, else null.
  [[nodiscard]] Field const* nodes() const { return nodes_.get(); }
  /// Whether `Components` needs a mesh's edge ids, to join it across periodic axes or ranks.
  [[nodiscard]] bool needs_edge_ids() const { return needs_edge_ids_; }
  [[nodiscard]] int dimension() const { return static_cast<int>(description_->axes.size()); }
  [[nodiscard]] Execution const& execution() const { return description_->exec; }

 private:
  friend struct Parts;

  std::shared_ptr<DomainDescription const> description_;
  bool needs_edge_ids_ = false;
  std::shared_ptr<void const> typed_;
  std::shared_ptr<Field const> nodes_;
};

}  // namespace isoblock::runtime
