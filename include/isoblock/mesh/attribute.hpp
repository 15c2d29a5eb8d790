#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/base/types.hpp>
#include <isoblock/base/value_format.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace isoblock {

namespace detail {

template <class T>
struct Components {
  using scalar = T;
  static constexpr int count = 1;
};

template <class T, std::size_t N>
struct Components<Kokkos::Array<T, N>> {
  using scalar = typename Components<T>::scalar;
  static constexpr int count = static_cast<int>(N) * Components<T>::count;
};

}  // namespace detail

/// Numbers and (nested) `Kokkos::Array`s of numbers have a format that the writers understand.
template <class T>
ValueFormat format_of() {
  static_assert(std::is_trivially_copyable_v<T>, "isoblock: a vertex attribute must be trivially copyable");
  using Scalar = typename detail::Components<T>::scalar;
  using Kind = ValueFormat::Kind;
  Kind const kind = std::is_floating_point_v<Scalar> ? Kind::floating
                    : !std::is_integral_v<Scalar>    ? Kind::opaque
                    : std::is_signed_v<Scalar>       ? Kind::signed_integer
                                                     : Kind::unsigned_integer;
  return {kind, detail::Components<T>::count, sizeof(T), typeid(T)};
}

/// A named value for each vertex, packed in vertex order.
template <class MemorySpace>
struct Attribute {
  std::string name;
  ValueFormat format;
  Kokkos::View<std::byte*, MemorySpace> bytes;

  /// The values by their own type. The View is unmanaged: it is valid while this attribute lives.
  /// @throws std::invalid_argument if they are not of type `T`.
  template <class T>
  [[nodiscard]] Kokkos::View<T*, MemorySpace> values() const {
    if (format.type != typeid(T)) {
      throw std::invalid_argument("isoblock: attribute '" + name + "' holds another type");
    }
    return Kokkos::View<T*, MemorySpace>(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T));
  }
};

}  // namespace isoblock
