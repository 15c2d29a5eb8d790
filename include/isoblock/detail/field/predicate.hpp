#pragma once

#include <isoblock/base/box.hpp>
#include <isoblock/detail/field/field.hpp>

namespace isoblock::detail {

template <class Field, class Predicate>
struct Pruned {
  Field field;
  Predicate predicate;
};

struct NoPredicate {};

/// The predicate that a formula has by itself.
template <class Reader>
struct FormulaPredicate {
  Reader reader;

  template <int Dim>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Box<Dim> const& box, double level) const {
    return reader.may_cross(box, level);
  }
};

/// Whether a call descends by this predicate.
template <class Predicate>
bool prunes(Predicate const& /*unused*/) {
  return !std::is_same_v<Predicate, NoPredicate>;
}

template <class Reader>
bool prunes(FormulaPredicate<Reader> const& predicate) {
  return predicate.reader.is_of_position;
}

/// `KeepsBoxes` says that the domain is a grid with no map.
template <bool KeepsBoxes, class Field, class Reader>
auto predicate_of(Field const& /*unused*/, [[maybe_unused]] Reader const& reader) {
  using Unmasked = std::decay_t<decltype(without_mask(reader))>;
  if constexpr (KeepsBoxes && is_formula<Unmasked>) {
    return FormulaPredicate<Unmasked>{without_mask(reader)};
  } else {
    return NoPredicate{};
  }
}

template <bool KeepsBoxes, class Field, class Predicate, class Reader>
Predicate predicate_of(Pruned<Field, Predicate> const& pruned, Reader const& /*unused*/) {
  return pruned.predicate;
}

}  // namespace isoblock::detail
