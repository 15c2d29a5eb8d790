#pragma once

// [[bodies]]: a census of the connected sets of inside cells, and their tracks.

#include "bodies_tracking.hpp"

#include <isoblock/runtime/bodies.hpp>

namespace isoblock::plan {

class BodiesStep final : public Step {
 public:
  BodiesStep(Settings given, Client client);

  void link(std::vector<std::unique_ptr<Step>> const& steps) override;
  void check(Description const& about) override;
  Outcome run(OpenFields& fields, Occasion const& occasion) override;
  double rewind(Occasion const& occasion) override;

  /// Those of its table but `step` and `time`, on a domain of this dimension.
  [[nodiscard]] std::vector<std::string> column_names(int dimension) const;

  /// From now on, each run keeps what the two calls below need.
  void keep_bodies() { is_kept_ = true; }
  /// Each leaf's body in the last run.
  [[nodiscard]] runtime::BodyLabels labels(runtime::Domain const& domain) const;
  /// Gives a mesh with edge ids an array of doubles for each of these columns of the last run.
  /// A vertex of no body gets NaN. It is not collective.
  void add_arrays(runtime::Mesh& mesh, runtime::Domain const& domain,
                  std::vector<std::string> const& columns) const;

 private:
  /// The place of a field among the request's quantities. One that is named twice is read once.
  std::size_t quantity_of(Value const& field);
  [[nodiscard]] runtime::BodyFields fields_on(Part const& part, bool with_drift);
  [[nodiscard]] BodyTable take_census(OpenFields& fields, Occasion const& occasion, Motion& motion);
  void share_footprint(Ranks const& ranks);
  void write(Outcome const& outcome, Occasion const& occasion);

  BodyOptions options_;
  std::vector<std::string> own_columns_;  ///< Of the integrals, the means and the extremes.
  std::optional<Tracking> tracking_;
  /// The time of the census whose footprint is kept, if the tracks are those of that census too.
  std::optional<double> last_time_;
  bool is_kept_ = false;
  Table kept_;
  mutable runtime::Census census_;
  /// From files on several ranks, where a surface is cut into other parts: all ranks' footprints.
  mutable std::optional<runtime::Census> of_all_ranks_;
};

}  // namespace isoblock::plan
