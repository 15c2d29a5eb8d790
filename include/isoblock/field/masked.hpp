#pragma once

#include <isoblock/detail/field/field.hpp>

namespace isoblock {
namespace detail {

template <class Field, class Mask>
struct Masked {
  Field field;
  Mask mask;
};

template <class Reader, class MaskReader>
struct MaskedReader {
  using value_type = Maybe<NumberOf<typename Reader::value_type>>;
  using position_type = typename Reader::position_type;
  static constexpr int batch = least(Reader::batch, 8);
  static constexpr bool is_computed = Reader::is_computed;

  Reader unmasked;
  MaskReader mask;

  template <class Values, class Flags>
  struct Line {
    Values values;
    Flags flags;

    KOKKOS_FORCEINLINE_FUNCTION value_type operator()(int n) const {
      if (static_cast<bool>(flags(n))) return {0, true};
      auto const sample = values(n);
      return {number_of(sample), is_missing(sample)};
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto order() const { return unmasked.order(); }

  template <int Dim>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto line(Site<Dim> const& site, int axis) const {
    return Line<decltype(unmasked.line(site, axis)), decltype(mask.line(site, axis))>{
        unmasked.line(site, axis), mask.line(site, axis)};
  }
};

template <class Field, class Mask>
struct FieldAccess<Masked<Field, Mask>> {
  template <class ExecutionSpace, class Domain>
  static auto reader(Masked<Field, Mask> const& field, Domain const& domain) {
    return MaskedReader<ReaderFor<ExecutionSpace, Field, Domain>, ReaderFor<ExecutionSpace, Mask, Domain>>{
        reader_for<ExecutionSpace>(field.field, domain), reader_for<ExecutionSpace>(field.mask, domain)};
  }
};

template <class Reader, class MaskReader>
KOKKOS_FORCEINLINE_FUNCTION auto const& without_mask(MaskedReader<Reader, MaskReader> const& reader) {
  return without_mask(reader.unmasked);
}

}  // namespace detail

/// A field with missing samples. A cell with such a corner yields nothing.
/// @param field Any field. It is never read where it is masked.
/// @param is_masked Any field of the same domain, true where a sample is missing.
template <class Field, class Mask>
detail::Masked<Field, Mask> masked(Field const& field, Mask const& is_masked) {
  return {field, is_masked};
}

}  // namespace isoblock
