#include "derived_fields.hpp"

#include <isoblock/runtime/derived.hpp>

namespace isoblock::plan {

void require_derivatives_fit(Formula const& formula, Description const& about) {
  for (std::string const& name : runtime::derivatives_in(formula)) {
    if (name.rfind("dd", 0) == 0) continue;
    if (!about.length_unit) {
      refuse(name,
             " cannot be taken where the axes are in unlike units; write it with ddx, ddy and ddz, and the "
             "factors between those units");
    }
    if (about.is_axisymmetric && name != "gradient_norm" && name.rfind("vorticity", 0) != 0)
      refuse(
          name,
          " cannot be taken on a plane through an axis of symmetry; write it with ddx, ddy and the radius x");
  }
}

int derivative_depth(Request const& request) {
  int depth = 0;
  for (Quantity const& quantity : request.quantities)
    depth = std::max(depth, quantity.formula ? quantity.formula->derivative_depth() : 0);
  return depth;
}

double derived_bytes(Quantity const& quantity) {
  int const depth = quantity.formula ? quantity.formula->derivative_depth() : 0;
  // The result, and for each inner derivative about the components of a vector.
  return depth == 0 ? 0 : sizeof(double) * (1 + 3.0 * (depth - 1));
}

}  // namespace isoblock::plan
