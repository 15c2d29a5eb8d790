#pragma once

#include <isoblock/runtime/field.hpp>

namespace isoblock::runtime {

/// How many samples away a derivative may look: one, or two beside missing data. A window needs margins of
/// this many for each of `Formula::derivative_depth`.
inline constexpr int derivative_reach = 2;
/// The same across refinement levels, in cells of the coarsest.
inline constexpr int refined_derivative_reach = 4;

/// Whether a field is a formula with derivatives, or has staggered values, and so takes an array of its own.
/// @param field Stored, or a formula.
[[nodiscard]] bool is_derived(Field const& field);

/// For `Field::staggered`.
/// @param letters Some of `x`, `y` and `z`, or none.
/// @throws std::invalid_argument for any other, and for one that comes twice.
[[nodiscard]] std::array<bool, 3> axes_named(std::string const& letters);

/// The names of the derivatives that a formula's value depends on.
/// @param formula Perhaps with none.
[[nodiscard]] std::vector<std::string> derivatives_in(Formula const& formula);

/// Lets the fields of some formulas, given the result as `Field::shared`, work out once what they have in
/// common: a whole formula with derivatives, or such a definition. It keeps those arrays, for the last
/// domain, so the stored fields must stay as they are while it is used.
/// @param formulas They must mean the same stored field by the same name.
[[nodiscard]] std::shared_ptr<SharedTerms> share_terms(std::vector<Formula> const& formulas);

/// Works out derived fields. Each `Extractor` has its own, so this is for a caller that wants the samples, or
/// has several uses for them. It never overwrites an array that is still held.
class Deriver {
 public:
  class Workshop;

  /// For a formula with derivatives it is collective, if the domain is spread over ranks.
  /// @param domain Where the samples lie, and where the call runs.
  /// @param field Unless it `is_derived`, it comes back as it is.
  /// @returns A stored field that owns its arrays, in the memory of the domain's execution space. Cells that
  /// a finer level covers, and ghosts that another of this rank's blocks has, may have any value.
  /// @throws std::invalid_argument if a field does not fit the domain, or the domain cannot have a
  /// derivative.
  [[nodiscard]] Field stored(Domain const& domain, Field const& field);

  Deriver() = default;
  Deriver(Deriver const&) = delete;
  Deriver& operator=(Deriver const&) = delete;
  Deriver(Deriver&&) noexcept = default;
  Deriver& operator=(Deriver&&) noexcept = default;
  ~Deriver() = default;

 private:
  std::shared_ptr<Workshop> workshop_;
};

}  // namespace isoblock::runtime
