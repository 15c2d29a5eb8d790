#include "handles.hpp"

#include <isoblock/runtime/derived.hpp>

#include <cmath>

using namespace isoblock;
using namespace isoblock::c;

namespace {

runtime::Samples samples_of(isoblock_samples const& array) {
  return {array.data, index_of(array.extents), index_of(array.strides), index_of(array.lower)};
}

/// The runtime trusts that an array exists. This refuses one that cannot, such as an unset struct describes.
void require_addressable(runtime::Samples const& array, int dimension, char const* name) {
  constexpr double address_space = 0x1p48;
  constexpr double index_space = 0x1p61;
  for (int a = 0; a < dimension; ++a) {
    auto const extent = static_cast<double>(array.extents[a]);
    if (extent > address_space || extent * std::abs(static_cast<double>(array.strides[a])) > address_space)
      refuse(name, "has extents and strides beyond any memory");
    if (std::abs(static_cast<double>(array.lower[a])) > index_space)
      refuse(name, "has a lower corner beyond any domain");
  }
  for (int a = dimension; a < 3; ++a) {
    if (array.extents[a] > 1) refuse(name, "has more axes than the domain");
  }
}

}  // namespace

runtime::Field isoblock::c::field_of(isoblock_field const* field, int dimension, char const* name) {
  runtime::Field const& own = given(field, name).field;
  for (runtime::Samples const& array : own.arrays) require_addressable(array, dimension, name);
  if (own.inputs) {
    for (runtime::Field const& input : *own.inputs)
      for (runtime::Samples const& array : input.arrays) require_addressable(array, dimension, name);
  }
  return own;
}

isoblock_field isoblock::c::stored_field(isoblock_number type, isoblock_space memory,
                                         isoblock_samples const* arrays, std::int64_t array_count) {
  return {{choice_of(type, io::Number::float64, "type"), space_of(memory, "memory"),
           list_of(arrays, array_count, "arrays", samples_of)}};
}

isoblock_status isoblock_field_create(isoblock_number type, isoblock_space memory,
                                      isoblock_samples const* arrays, int64_t array_count,
                                      isoblock_field** field) {
  return create(field, "field", [&] { return stored_field(type, memory, arrays, array_count); });
}

isoblock_status isoblock_field_stagger(isoblock_field* field, char const* along) {
  return guarded([&] {
    require(!given(field, "field").field.formula, "field must be stored, not a formula");
    field->field.staggered = runtime::axes_named(text_of(along, "along"));
  });
}

void isoblock_field_destroy(isoblock_field* field) { delete field; }
