#pragma once

// From choices made at run time to template arguments.

#include <isoblock/base/errors.hpp>
#include <isoblock/base/types.hpp>
#include <isoblock/detail/backend/current_device.hpp>
#include <isoblock/detail/support/guest_scope.hpp>
#include <isoblock/detail/support/lifetime.hpp>
#include <isoblock/runtime/domain.hpp>

#include <type_traits>
#include <utility>

namespace isoblock::runtime {

using detail::require;
using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;

/// Without a GPU this is `Host`, so nothing is compiled twice.
template <class ExecutionSpace>
inline constexpr bool is_host = std::is_same_v<ExecutionSpace, Host>;

inline bool on_host(Space space) { return space == Space::host || is_host<Device>; }

inline void require_running() {
  if (!is_running()) throw std::logic_error("isoblock: Kokkos is not running; start a Session");
}

inline Device device_of(Execution const& exec) {
  return exec.instance ? *static_cast<Device const*>(exec.instance.get()) : Device();
}

/// Every call that reaches Kokkos holds one. It is a `detail::GuestScope` that also leaves the caller's GPU
/// current.
class CallScope {
 public:
  explicit CallScope(Execution const& exec) {
    require_running();
    if (exec.space == Space::host) {
      guest_.emplace(Host());
    } else {
      guest_.emplace(device_of(exec));
    }
  }

 private:
  detail::CurrentDevice device_;
  std::optional<detail::GuestScope> guest_;
};

/// Calls `work` with the Kokkos instance, within a `CallScope`.
template <class Work>
auto with_space(Execution const& exec, Work const& work) {
  CallScope const scope(exec);
  if (exec.space == Space::host) return work(Host());
  return work(device_of(exec));
}

template <int Dim>
using Dimension = std::integral_constant<int, Dim>;

/// Calls `work(Dimension<dimension>())`. Analysis has a `Least` of 2.
template <int Least = 1, class Work>
auto with_dimension(int dimension, Work const& work) {
  require(dimension >= Least && dimension <= 3,
          Least == 1 ? "dimension must be 1, 2 or 3" : "mesh must be of segments or triangles");
  if (dimension == 3) return work(Dimension<3>());
  if (dimension == 2) return work(Dimension<2>());
  return work(Dimension<Least>());
}

/// Calls `work` with both.
template <int Least = 1, class Work>
auto with_space(Execution const& exec, int dimension, Work const& work) {
  return with_space(exec, [&](auto const& space) {
    return with_dimension<Least>(dimension, [&](auto dim) { return work(space, dim); });
  });
}

template <int Dim, class T>
Kokkos::Array<T, Dim> first_of(std::array<T, 3> const& values) {
  Kokkos::Array<T, Dim> first{};
  for (int a = 0; a < Dim; ++a) first[a] = values[a];
  return first;
}

template <class T, std::size_t Dim>
std::array<T, 3> padded(Kokkos::Array<T, Dim> const& values) {
  std::array<T, 3> all{};
  for (std::size_t a = 0; a < Dim; ++a) all[a] = values[a];
  return all;
}

/// Whether memory can still go back to the device.
inline bool has_live_device() {
  return !Kokkos::is_finalized() && !detail::was_forked_in_a_call &&
         (is_host<Device> || !detail::is_forked_child);
}

/// As `detail::make_guarded`, and the caller's GPU stays current when the object goes.
template <class T, class... Arguments>
std::shared_ptr<T> make_guarded(Arguments&&... arguments) {
  return {new T(std::forward<Arguments>(arguments)...), [](T* object) {
            if (!has_live_device()) return detail::abandon(object);
            detail::CurrentDevice const callers;
            delete object;
          }};
}

}  // namespace isoblock::runtime
