#pragma once

// Kokkos' memory at its two ends: an allocation that fails, and an owner that outlives Kokkos.

#include <isoblock/detail/support/guest_scope.hpp>

#include <atomic>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

namespace isoblock::detail {

/// What `allocate` returns. Kokkos reports a lack of memory as a `std::runtime_error`, and this as C++ does.
template <class Allocate>
auto or_bad_alloc(Allocate const& allocate) {
  try {
    return allocate();
  } catch (std::runtime_error const&) {
    throw std::bad_alloc();
  }
}

/// A View whose elements are not initialised.
/// @throws std::bad_alloc if there is no memory for it.
template <class View, class ExecutionSpace, class... Extents>
View new_view(ExecutionSpace const& exec, std::string const& label, Extents const&... extents) {
  return or_bad_alloc(
      [&] { return View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), extents...); });
}

/// Keeps an object until the process ends, where a leak checker can still reach it.
inline void abandon(void const* object) {
  struct Entry {
    void const* object;
    Entry const* earlier;
  };
  static std::atomic<Entry const*> last{nullptr};
  auto* const entry = new Entry{object, nullptr};
  entry->earlier = last.exchange(entry);
}

/// Shares an object that holds Kokkos' memory or instances. Kokkos aborts if those go after it has ended, as
/// what is `static` does, so then the object is abandoned. So it is in a child in which freeing it could
/// hang.
template <class T, class... Arguments>
std::shared_ptr<T> make_guarded(Arguments&&... arguments) {
  return {new T(std::forward<Arguments>(arguments)...), [](T* object) {
            Kokkos::is_finalized() || was_forked_in_a_call ? abandon(object) : delete object;
          }};
}

}  // namespace isoblock::detail
