#pragma once

#include <isoblock/base/lattice.hpp>

namespace isoblock {

/// What a property functor is told about a vertex.
template <int Dim>
struct Vertex {
  Point<Dim> position;
  Edge<Dim> edge;
  double weight;  ///< 0 at the edge's lower sample, 1 at its upper one.
  double level;
};

}  // namespace isoblock
