#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/field/field.hpp>
#include <isoblock/detail/support/huge_pages.hpp>
#include <isoblock/domain/grid.hpp>

namespace isoblock {
namespace detail {

template <int Dim, class Reader, class T>
struct SampleField {
  GridLocator<Dim> locator;
  Reader reader;
  Index<Dim> extents;
  std::int64_t count;
  T* values;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const { return count; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t n) const {
    Index<Dim> index{};
    std::int64_t rest = n;
    for (int a = 0; a < Dim - 1; ++a) {
      index[a] = rest % extents[a];
      rest /= extents[a];
    }
    index[Dim - 1] = rest;
    auto const value = read(reader, locator.at_index(index));
    if constexpr (std::is_same_v<typename Reader::value_type, T>) {
      values[n] = value;
    } else {
      values[n] = static_cast<T>(to_double(value));
    }
  }
};

template <class Sample>
struct StoredAs {
  using type = Sample;
};
template <class T>
struct StoredAs<Maybe<T>> {
  using type = std::conditional_t<std::is_same_v<T, float>, float, double>;
};

}  // namespace detail

/// The values of any field on `grid`, in a new LayoutLeft View indexed `(i, j, k)`, ordered on `exec`.
/// Masked samples are NaN.
/// @param exec The instance that does the work.
/// @param grid The samples to take.
/// @param field Any field on it.
/// @throws std::invalid_argument if `field` does not fit `grid`.
template <class ExecutionSpace, int Dim, class Coordinates, class Field>
auto sample(ExecutionSpace const& exec, Grid<Dim, Coordinates> const& grid, Field const& field) {
  using Reader = detail::ReaderFor<ExecutionSpace, Field, Grid<Dim, Coordinates>>;
  using T = typename detail::StoredAs<typename Reader::value_type>::type;
  using Data = std::conditional_t<Dim == 1, T*, std::conditional_t<Dim == 2, T**, T***>>;
  Reader const reader = detail::reader_for<ExecutionSpace>(field, grid);
  Kokkos::LayoutLeft layout;
  for (int a = 0; a < Dim; ++a) layout.dimension[a] = grid.extents()[a];
  Kokkos::View<Data, Kokkos::LayoutLeft, typename ExecutionSpace::memory_space> values(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("isoblock::samples")), layout);
  if constexpr (!detail::is_device<ExecutionSpace>)
    detail::prefer_huge_pages(values.data(), values.size() * sizeof(T));
  auto const count = static_cast<std::int64_t>(values.size());
  detail::launch_elementwise(
      "isoblock::sample", exec,
      detail::SampleField<Dim, Reader, T>{detail::DomainAccess<Grid<Dim, Coordinates>>::locator(grid), reader,
                                          grid.extents(), count, values.data()},
      count);
  return values;
}

}  // namespace isoblock
