#pragma once

#include <isoblock/bodies/table.hpp>
#include <isoblock/runtime/extractor.hpp>

#include <functional>

namespace isoblock::runtime {

/// The fields of a census, each stored or a formula.
struct BodyFields {
  Field field;                       ///< The one that has the level.
  std::optional<Field> weight{};     ///< Otherwise 1.
  std::vector<Carried> integrals{};  ///< Each gives a column of its name.
  std::vector<Carried> means{};      ///< The same, divided by `volume`.
  std::vector<Carried> extremes{};   ///< Each gives the columns `min_` and `max_` with its name.
  std::vector<Field> velocity{};     ///< For overlaps: none, or one for each world axis.
};

/// A part of a domain that is too large to hold at once. The parts must tile the domain.
struct BodyPart {
  /// A window of a grid, which shares its last layer of samples with the next window; or blocks, of one
  /// process. The nodes of a curvilinear window must reach one layer below it.
  Domain domain;
  BodyFields fields;
  /// Where blocks reach beyond the part: a box on the whole domain's finest level. The leaves whose lowest
  /// corner is in it are the part's.
  std::optional<Block> region{};
};

/// Calls its argument with each of this rank's parts, which need be valid only during that call.
using BodyParts = std::function<void(std::function<void(BodyPart const&)> const&)>;

/// Each leaf's body, or -1, as 32-bit integers in the memory of the domain's execution space.
struct BodyLabels {
  Field field;  ///< A packed array, x fastest, for the grid or for each block. Covered cells have -1.
  std::shared_ptr<void> owner;
};

/// As `isoblock::Census`, on the execution space and in the dimension of each call's domain.
class Census {
 public:
  class Typed;

  /// Finds the bodies. It is collective if the domain is spread over ranks.
  /// @param domain A grid or blocks, of two or three dimensions.
  /// @param fields The samples on it.
  /// @param level The value of `fields.field` that parts inside from outside.
  /// @param options The inside, and what to compute.
  /// @throws std::invalid_argument as `Extractor::extract` does; if two columns would have one name, or
  ///   several levels are not stitched; or if the footprint for `options.overlaps` is of another grid.
  /// @throws CapacityError if 32 bits cannot number the bodies' pieces.
  [[nodiscard]] BodyTable take(Domain const& domain, BodyFields const& fields, double level,
                               BodyOptions const& options = {});

  /// The same table from one part after another.
  /// @param exec That of every part's domain.
  /// @param parts It is called once; again for moments, areas, overlaps or a footprint; and a third time for
  ///   areas. It must give the same parts each time.
  /// @param level,options As above, with the same errors.
  /// @param ranks If given, they all make this call, each with its own parts, which may be none. An error
  ///   on one is raised on all.
  [[nodiscard]] BodyTable take(Execution const& exec, BodyParts const& parts, double level,
                               BodyOptions const& options = {}, std::optional<Communicator> ranks = {});

  /// Each leaf's body in the last census. It is not collective.
  /// @param domain That census' domain, or one of this rank's parts.
  /// @throws std::invalid_argument unless that census kept its footprint, and was of this grid.
  [[nodiscard]] BodyLabels labels(Domain const& domain);

  /// For each vertex, as 32-bit integers: the body of whichever end of its edge is in one of the last census,
  /// the later if both are, or -1. At that census' level just one is. It is not collective.
  /// @param mesh With edge ids, of this rank's leaves in that census or in the footprint restored since.
  /// @param domain The one that it was extracted from.
  /// @throws std::invalid_argument as `labels` does, or if the edge ids are missing.
  [[nodiscard]] Array bodies_at(Mesh const& mesh, Domain const& domain);

  /// This rank's share of the footprint that was kept or restored last. It is not collective.
  /// @throws std::invalid_argument if there is none.
  [[nodiscard]] BodyFootprint footprint() const;

  /// Sets what labels are looked up in, and what the next census finds its overlaps with. It is not
  /// collective.
  /// @param footprint Any share of the runs, so that the ranks together have them all.
  /// @throws std::invalid_argument if a run lies outside its grid.
  void restore(BodyFootprint footprint);

  /// Gives up all memory, and the footprint.
  void release() {
    typed_.reset();
    restored_.reset();
  }

  Census() = default;
  Census(Census const&) = delete;
  Census& operator=(Census const&) = delete;
  Census(Census&&) noexcept = default;
  Census& operator=(Census&&) noexcept = default;
  ~Census() = default;

 private:
  Typed& typed_for(Execution const& exec);

  std::shared_ptr<Typed> typed_;
  std::optional<BodyFootprint> restored_;  ///< Until a census says in which space it is needed.
};

}  // namespace isoblock::runtime
