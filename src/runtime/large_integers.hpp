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
  Kokkos::Array<std::int64_t, 6> extents;  ///< A domain's axes, and then a batch's.
  Kokkos::Array<std::int64_t, 6> strides;
  int axes;
  double limit;

  KOKKOS_FUNCTION bool operator()(std::int64_t n) const {
    std::int64_t element = 0;
    for (int a = 0; a < axes; n /= extents[a++]) element += n % extents[a] * strides[a];
    return Kokkos::fabs(static_cast<double>(data[element])) >= limit;
  }
};

template <class T, class ExecutionSpace>
bool has_large_integer(ExecutionSpace const& exec, Field const& field, int dimension,
                       std::vector<std::int64_t> const& batch, double limit) {
  return std::any_of(field.arrays.begin(), field.arrays.end(), [&](Samples const& array) {
    IsLargeInteger<T> test{
        static_cast<T const*>(array.data), {}, {}, dimension + static_cast<int>(batch.size()), limit};
    std::int64_t count = 1;
    for (int a = 0; a < test.axes; ++a) {
      test.extents[a] = a < dimension ? array.extents[a] : batch[a - dimension];
      test.strides[a] = a < dimension ? array.strides[a] : array.batch_strides[a - dimension];
      count *= test.extents[a];
    }
    char const* const label = "isoblock::runtime::large_integers";
    return (on_host(field.memory) ? detail::analysis::sum_of(Host(), label, count, test)
                                  : detail::analysis::sum_of(exec, label, count, test)) > 0;
  });
}

/// `field` is a formula, whose inputs are known to be readable. They are read once more only if the formula
/// depends on their last digits.
template <class ExecutionSpace>
void refuse_large_integers(ExecutionSpace const& exec, Field const& field, int dimension,
                           std::vector<std::int64_t> const& batch = {}) {
  namespace formula = detail::formula;
  int const digits = field.type == io::Number::float32 ? 24 : 53;
  for (std::size_t n = 0; n < field.inputs->size(); ++n) {
    Field const& input = (*field.inputs)[n];
    bool const is_inexact = io::visit_number(input.type, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
        return std::numeric_limits<T>::digits > digits &&
               formula::use_of_integers(*field.formula, n, digits) != formula::IntegerUse::exact &&
               has_large_integer<T>(exec, input, dimension, batch, std::ldexp(1.0, digits));
      } else {
        return false;
      }
    });
    if (is_inexact) formula::refuse_integers(*field.formula, n, digits);
  }
}

}  // namespace isoblock::runtime
