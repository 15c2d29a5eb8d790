#pragma once

#include "../step.hpp"
#include "pieces.hpp"

namespace isoblock::plan {

/// The components of a surface's levels, as one table. Within a level they are numbered by their least edge
/// id, so the numbers hold however the field was cut up.
class ComponentList {
 public:
  /// `holders` are the ranks that have a part of each level's mesh, and `wrapping` is its domain.
  ComponentList(Ranks holders, std::optional<runtime::Domain> wrapping, runtime::SizeRange const& kept);

  /// Counts a level's components, and drops those of other sizes. It is collective.
  void add(Level& level, bool takes_means, bool labels_vertices);

  /// Refuses a count that would be another if an axis were periodic, where nobody has said whether it is.
  void require_known_ends(Description const& about) const;

  /// On the first of the holders.
  [[nodiscard]] Table table(Moment const& moment, Description const& about) const;

 private:
  struct Row : runtime::Component {
    double level;
    std::int64_t number;
    std::vector<double> means;
  };

  Ranks holders_;
  std::optional<runtime::Domain> wrapping_;
  runtime::SizeRange kept_;
  std::vector<Row> rows_;
  std::vector<std::string> averaged_;
};

}  // namespace isoblock::plan
