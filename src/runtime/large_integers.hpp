#pragma once

// A formula works in floating point, where large integers run together. This refuses one that would then
// compare them wrongly.

#include "memory.hpp"

#include <isoblock/formula/detail/integers.hpp>
#include <isoblock/runtime/field.hpp>

namespace isoblock::runtime {

/// Whether a sample of an array of `T` is at least `limit` in size.
template <class T>
struct IsLargeInteger {
  T const* data;
  isoblock::Index<3> extents;
  isoblock::Index<3> strides;
  double limit;

  KOKKOS_FUNCTION bool operator()(std::int64_t n) const {
    std::int64_t element = 0;
    for (int a = 0; a < 3; n /= extents[a++]) element += n % extents[a] * strides[a];
    return Kokkos::fabs(static_cast<double>(data[element])) >= limit;
  }
};

template <class T, class ExecutionSpace>
bool has_large_integer(ExecutionSpace const& exec, Field const& field, int dimension, double limit) {
  return std::any_of(field.arrays.begin(), field.arrays.end(), [&](Samples const& array) {
    IsLargeInteger<T> test{static_cast<T const*>(array.data), {1, 1, 1}, first_of<3>(array.strides), limit};
    for (int a = 0; a < dimension; ++a) test.extents[a] = array.extents[a];
    std::int64_t const count = test.extents[0] * test.extents[1] * test.extents[2];
    char const* const label = "isoblock::runtime::large_integers";
    return (on_host(field.memory) ? detail::analysis::sum_of(Host(), label, count, test)
                                  : detail::analysis::sum_of(exec, label, count, test)) > 0;
  });
}

/// `field` is a formula, whose inputs are known to be readable. They are read once more only if the formula
/// depends on their last digits.
template <class ExecutionSpace>
void refuse_large_integers(ExecutionSpace const& exec, Field const& field, int dimension) {
  namespace formula = detail::formula;
  int const digits = field.type == io::Number::float32 ? 24 : 53;
  for (std::size_t n = 0; n < field.inputs->size(); ++n) {
    Field const& input = (*field.inputs)[n];
    bool const is_inexact = io::visit_number(input.type, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
        return std::numeric_limits<T>::digits > digits &&
               formula::use_of_integers(*field.formula, n, digits) != formula::IntegerUse::exact &&
               has_large_integer<T>(exec, input, dimension, std::ldexp(1.0, digits));
      } else {
        return false;
      }
    });
    if (is_inexact) formula::refuse_integers(*field.formula, n, digits);
  }
}

}  // namespace isoblock::runtime
