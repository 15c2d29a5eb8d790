#pragma once

// The parts of a formula with derivatives.

#include "layout.hpp"

#include <isoblock/formula/formula.hpp>

#include <functional>
#include <set>

namespace isoblock::runtime {

/// The derived fields that several formulas have in common. A term has the same number in all of them.
class SharedTerms {
 public:
  explicit SharedTerms(std::vector<Formula> const& formulas);

  /// For each of a formula's nodes: its number if it is shared, or else -1.
  [[nodiscard]] std::vector<int> shared_nodes(Formula const& formula);

  /// Those that have been worked out on `domain`, by their numbers and types. Any of another domain go.
  std::map<std::pair<int, io::Number>, Field>& fields_on(Domain const& domain);

 private:
  std::vector<int> numbers_of(Formula const& formula);

  std::map<std::tuple<int, std::vector<int>, std::string>, int> numbers_;
  std::set<int> shared_;
  std::optional<derived::Footing> footing_;
  std::map<std::pair<int, io::Number>, Field> fields_;
};

namespace derived {

/// A part of a formula, as a formula of its own with no derivatives.
struct Term {
  Formula formula;
  std::vector<int> inputs;  ///< For each of its fields, the node that it is in the whole.

  [[nodiscard]] bool only_names_input() const;
};

/// The term from `root` down to the stored fields, the derivatives, and the nodes for which `is_input` holds.
Term term_of(Formula const& whole, int root, std::function<bool(int)> const& is_input);

/// Refuses a derivative that has no meaning on the domain.
void require_possible(Layout const& layout, detail::formula::Derivative const& derivative);

}  // namespace derived
}  // namespace isoblock::runtime
