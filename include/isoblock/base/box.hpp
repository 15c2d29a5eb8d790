#pragma once

#include <isoblock/base/types.hpp>

namespace isoblock {

/// What a predicate is asked about: the samples `first` to `last`, both included, and the region they span.
/// The bounds are exactly the positions at which an analytic field is evaluated, with `lower <= upper`.
template <int Dim>
struct Box {
  Point<Dim> lower;
  Point<Dim> upper;
  Index<Dim> first;
  Index<Dim> last;
};

}  // namespace isoblock
