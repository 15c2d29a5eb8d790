#pragma once

#include <isoblock/base/box.hpp>
#include <isoblock/detail/field/field.hpp>
#include <isoblock/detail/field/predicate.hpp>

namespace isoblock {
namespace detail {

/// Predicates that were built for one grid specialise this to refuse another.
template <class Predicate>
struct PredicateAccess {
  template <class ExecutionSpace, class Domain>
  static void check(Predicate const& /*unused*/, Domain const& /*unused*/) {}
};

template <class Field, class Predicate>
struct FieldAccess<Pruned<Field, Predicate>> {
  template <class ExecutionSpace, class Domain>
  static auto reader(Pruned<Field, Predicate> const& pruned, Domain const& domain) {
    using Access = DomainAccess<Domain>;
    static_assert(Access::is_grid, "isoblock: a predicate needs a Grid, not Blocks or a Batch");
    static_assert(
        !decltype(Access::geometry(domain))::is_mapped,
        "isoblock: a predicate needs a uniform or rectilinear grid: a map does not keep boxes boxes");
    static_assert(std::is_invocable_r_v<bool, Predicate const&, Box<Access::dimension> const&, double>,
                  "isoblock: a predicate is a callable bool(Box<Dim> const&, double level)");
    PredicateAccess<Predicate>::template check<ExecutionSpace>(pruned.predicate, domain);
    return reader_for<ExecutionSpace>(pruned.field, domain);
  }
};

}  // namespace detail

/// A field that is looked at only where the surface may be, so that time and memory follow the surface.
/// @param field Any field on a uniform or rectilinear `Grid`. Apply `masked` first.
/// @param predicate A device callable `bool(Box<Dim> const&, double level)`, true if the box may hold samples
///   on both sides of the level.
template <class Field, class Predicate>
detail::Pruned<Field, Predicate> pruned(Field const& field, Predicate const& predicate) {
  return {field, predicate};
}

}  // namespace isoblock
