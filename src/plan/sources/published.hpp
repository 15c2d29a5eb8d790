#pragma once

#include "../../runtime/planning.hpp"
#include "../ranks.hpp"
#include "../source.hpp"

#include <isoblock/plan/analysis.hpp>
#include <isoblock/runtime/derived.hpp>

namespace isoblock::plan {

/// A simulation's domain and fields, where they lie.
class Published final : public Source {
 public:
  explicit Published(Ranks ranks) : ranks_(std::move(ranks)) {}

  void set_domain(runtime::DomainDescription description);
  void set_domain(runtime::Domain const& domain);
  /// As `Analysis::publish_cells`.
  void set_cells(runtime::Domain const& cells, bool is_axisymmetric) { cells_ = {cells, is_axisymmetric}; }
  void set_field(std::string const& name, Analysis::FieldOnDomain field);
  void set_staggered(std::string const& name, std::array<bool, 3> const& axes) { staggered_[name] = axes; }

  /// Plans the domain, unless every rank has the blocks that it had. It is collective. The result
  /// is what other threads go on with meanwhile.
  std::vector<std::future<void>> prepare(runtime::Foreseen calls);

  [[nodiscard]] std::vector<std::string> names() const override;
  [[nodiscard]] std::optional<std::string> lack_of(std::string const& name) const override;
  [[nodiscard]] std::unique_ptr<OpenFields> open(Request const& request) const override;

 private:
  struct Entry {
    Analysis::FieldOnDomain field;
    bool is_new = true;     ///< It was published since the last `prepare`.
    bool is_stale = false;  ///< It was published for other blocks.
  };

  [[nodiscard]] runtime::Field stored(std::string const& name) const;

  Ranks ranks_;
  std::optional<runtime::DomainDescription> wanted_;  ///< Of blocks, or of a grid that is not made yet.
  std::optional<runtime::Domain> domain_;
  bool is_planned_here_ = false;  ///< `domain_` was made from a description.
  Description about_;
  std::optional<detail::ProcessCores> cores_;
  std::optional<std::pair<runtime::Domain, bool>> cells_;  ///< What `set_cells` was given.
  std::map<std::string, Entry> fields_;
  std::map<std::string, std::array<bool, 3>> staggered_;
};

/// Refuses listed nodes that have ghosts, and gives the finest level that any rank has. It is collective.
int survey_blocks(runtime::DomainDescription const& domain, Ranks const& ranks);

/// What a domain says about itself, given the finest level that any rank has.
Description describe(runtime::Domain const& domain, int finest_level);

}  // namespace isoblock::plan
