#pragma once

// A domain as boxes of samples, with who holds each.

#include "jobs.hpp"

#include <isoblock/detail/domain/box_tree.hpp>
#include <isoblock/runtime/derived.hpp>

namespace isoblock::runtime::derived {

/// A block, or a grid with its window's margins.
struct Holder {
  Box samples;  ///< With the nodes that it shares, and no ghosts.
  int level;
};

/// Samples that one block has.
struct Holding {
  Box box;
  Index3 shift;  ///< A sample's index in the block is its index in the domain minus this.
  int level;
  int block;
  int rank;
  bool is_ghost;  ///< It counts only where nobody else has the sample.
};

/// All that decides where a derived field has samples.
struct Footing {
  DomainDescription description;
  Box window;  ///< Of a grid: the samples that are stored.
  int rank = 0;
  int ranks = 1;

  [[nodiscard]] bool is_of(Domain const& domain) const;
  static Footing of(Domain const& domain);
};

/// It sends no message, but for `survey`. The domain must outlive it.
class Layout {
 public:
  explicit Layout(Domain const& given);

  /// Finds `outputs` and `sources`. Across ranks it is collective.
  void survey();

  /// The whole blocks with their ghosts, which are the outputs of a field that needs no neighbours.
  [[nodiscard]] std::vector<Holding> whole_blocks() const;

  [[nodiscard]] std::int64_t refinement(int level) const;
  /// All of a level's, each once.
  [[nodiscard]] Box samples(int level) const;
  [[nodiscard]] Box within_walls(Box box, int level) const;
  [[nodiscard]] Box refined(Box box, int level, int finer) const;
  /// The cells of `level` that overlap a box of a finer one, which has no negative index.
  [[nodiscard]] Box coarsened(Box box, int finer, int level) const;
  /// Along the axes that the domain has.
  [[nodiscard]] Box grown(Box box, std::int64_t layers) const;
  /// The parts of a box, each moved into the first period of the periodic axes, and how far that was.
  [[nodiscard]] std::vector<std::pair<Box, Index3>> wrapped(Box const& box, int level) const;

  /// On the finest level.
  [[nodiscard]] detail::BoxTree<3> tree_of(std::vector<Holding> const& holdings) const;

  /// Whether it is a radius or an angle.
  [[nodiscard]] bool is_curved(int axis) const;
  [[nodiscard]] Spacing spacing(int axis, std::int64_t index, int level) const;

  Domain const& domain;
  int dimension;
  int ghosts;  ///< The valid layers that are read and worked out.
  Rulers rulers;
  std::vector<Holder> holders;
  int rank = 0;
  int finest = 0;            ///< On any rank, once surveyed.
  bool is_stitched = false;  ///< Levels take samples from each other.
  std::vector<Holding> outputs;
  std::vector<Holding> sources;  ///< Within the domain: this rank's, and those of others that are near.

 private:
  [[nodiscard]] std::vector<Holding> own_samples() const;
  [[nodiscard]] std::vector<Holding> samples_to_read(std::vector<Holding> const& own) const;
  template <int Dim>
  [[nodiscard]] std::vector<Holding> leaves(std::vector<Holding> const& blocks) const;
  /// Adds the other ranks' that lie in this one's `reach`, which is on the finest level.
  [[nodiscard]] std::vector<Holding> with_those_near(std::vector<Holding> own, Box const& reach) const;
};

/// Refuses a window whose margins lack what `layers` round its samples would take from the whole grid.
void require_margins(Domain const& domain, int layers);

}  // namespace isoblock::runtime::derived
