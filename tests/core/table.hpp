#pragma once

#include <isoblock/checks.hpp>
#include <isoblock/isoblock.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>
#include <vector>

namespace isoblock::testing {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
inline constexpr bool has_device = !std::is_same_v<Device, Host>;
#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

template <int Dim>
using HostMesh = Mesh<Dim, Kokkos::HostSpace, double, std::int32_t>;
template <int Dim, class Exec = Device>
using Exact = Extractor<Dim, Exec, double, std::int32_t>;

inline constexpr Options with_ids{Inside::below, true, true};
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = 3.141592653589793;

template <int Dim, class Visit>
void for_each_index(Index<Dim> const& extents, Visit const& visit) {
  std::int64_t count = 1;
  for (int a = 0; a < Dim; ++a) count *= extents[a];
  for (std::int64_t n = 0; n < count; ++n) {
    Index<Dim> index{};
    std::int64_t rest = n;
    for (int a = 0; a < Dim; rest /= extents[a++]) index[a] = rest % extents[a];
    visit(index);
  }
}

/// Samples on the host, x fastest.
template <int Dim>
struct Table {
  Index<Dim> extents;
  std::vector<double> values;

  template <class Function>
  Table(Index<Dim> const& some_extents, Function const& function) : extents(some_extents) {
    for_each_index<Dim>(extents, [&](Index<Dim> const& index) { values.push_back(function(index)); });
  }

  [[nodiscard]] std::int64_t offset(Index<Dim> const& index) const {
    std::int64_t sum = 0;
    for (int a = Dim - 1; a >= 0; --a) sum = sum * extents[a] + index[a];
    return sum;
  }

  double& operator[](Index<Dim> const& index) { return values[offset(index)]; }
  double operator[](Index<Dim> const& index) const { return values[offset(index)]; }
};

/// The distance from the centre of a 15^3 grid.
inline Table<3> ball() {
  return {{15, 15, 15}, [](Index<3> const& i) { return std::hypot(i[0] - 7.0, i[1] - 7.0, i[2] - 7.0); }};
}

/// Uniform in [-1, 1], with a share of the samples NaN, infinite or exactly 0.
template <int Dim>
Table<Dim> noise(Index<Dim> const& extents, std::mt19937& random, double odd_share = 0) {
  std::uniform_real_distribution<double> uniform(0, 1);
  return {extents, [&](Index<Dim> const& /*unused*/) {
            std::array<double, 6> const odd{not_a_number, not_a_number, not_a_number, infinity, -infinity, 0};
            return uniform(random) < odd_share ? odd.at(random() % odd.size()) : 2 * uniform(random) - 1;
          }};
}

/// A smooth field whose surface leaves by every face.
template <int Dim>
Table<Dim> waves(Index<Dim> const& extents) {
  return {extents, [](Index<Dim> const& index) {
            double sum = 0.1;
            for (int a = 0; a < Dim; ++a)
              sum += std::sin((0.21 + 0.05 * a) * static_cast<double>(index[a]) + a);
            return sum;
          }};
}

template <class Exec = Device, class T>
Kokkos::View<T*, typename Exec::memory_space> upload(std::vector<T> const& values) {
  Kokkos::View<T*, typename Exec::memory_space> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<T const*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// A table where `Exec` can read it, with `fastest_first` naming its axes in memory order.
template <int Dim, class Exec = Device, class T = double>
struct Stored {
  Kokkos::View<T*, typename Exec::memory_space> memory;
  Samples<T, Dim> field;

  explicit Stored(Table<Dim> const& table, std::array<int, 3> const& fastest_first = {0, 1, 2}) : field{} {
    Index<Dim> strides{};
    std::int64_t stride = 1;
    for (int const axis : fastest_first) {
      if (axis >= Dim) continue;
      strides[axis] = stride;
      stride *= table.extents[axis];
    }
    std::vector<T> values(table.values.size());
    for_each_index<Dim>(table.extents, [&](Index<Dim> const& index) {
      std::int64_t offset = 0;
      for (int a = 0; a < Dim; ++a) offset += index[a] * strides[a];
      values[offset] = static_cast<T>(table[index]);
    });
    memory = upload<Exec>(values);
    field = samples<Dim>(memory.data(), table.extents, strides);
  }
};

template <class SomeMesh>
auto on_host(SomeMesh const& mesh) {
  return to_host(Device(), mesh);
}

/// Whether two host meshes hold the same bytes in the same order.
template <class SomeMesh>
::testing::AssertionResult same_bytes(SomeMesh a, SomeMesh const& b) {
  if (a.attributes.size() != b.attributes.size()) return ::testing::AssertionFailure() << "attributes differ";
  int view = 0;
  int first_different = -1;
  detail::for_each_view(a, b, [&](auto const& mine, auto const& other) {
    bool const same =
        mine.size() == other.size() &&
        (mine.size() == 0 || std::memcmp(mine.data(), other.data(), mine.size() * sizeof(*mine.data())) == 0);
    if (!same && first_different < 0) first_different = view;
    ++view;
  });
  if (first_different < 0) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << "View " << first_different << " differs; " << compare(Device(), a, b);
}

template <class MeshA, class MeshB>
::testing::AssertionResult same_surface(MeshA const& a, MeshB const& b, double tolerance = 0) {
  Comparison const found = compare(Device(), a, b, tolerance);
  return found ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << found;
}

/// Whether `call` throws an `Error` whose message holds `word`.
template <class Error = std::invalid_argument, class Call>
::testing::AssertionResult throws_about(char const* word, Call const& call) {
  try {
    call();
  } catch (Error const& error) {
    if (std::strstr(error.what(), word) != nullptr) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "it says: " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace isoblock::testing
