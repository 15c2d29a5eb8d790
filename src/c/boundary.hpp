#pragma once

// What crosses the boundary to C: arguments are checked on the way in, and exceptions become statuses.

#include <isoblock/isoblock.h>
#include <isoblock/base/errors.hpp>
#include <isoblock/detail/support/number.hpp>
#include <isoblock/detail/support/quiet_arithmetic.hpp>
#include <isoblock/runtime/domain.hpp>

#include <climits>
#include <cstring>

namespace isoblock::c {

using detail::require;

/// Keeps the message of the exception that is being handled.
isoblock_status note_failure() noexcept;
void note_warnings(std::vector<std::string> const& warnings);

/// Throws if Kokkos has ended since a context was made. Using the runtime's objects then would abort.
void require_not_ended();

template <class Work>
isoblock_status status_of(Work const& work) noexcept {
  detail::QuietArithmetic const quiet;
  try {
    work();
    return ISOBLOCK_OK;
  } catch (...) {
    return note_failure();
  }
}

template <class Work>
isoblock_status guarded(Work const& work) noexcept {
  return status_of([&] {
    require_not_ended();
    work();
  });
}

[[noreturn]] inline void refuse(char const* name, std::string const& complaint) {
  throw std::invalid_argument(std::string("isoblock: ") + name + " " + complaint);
}

template <class T>
T& given(T* pointer, char const* name) {
  if (pointer == nullptr) refuse(name, "must not be null");
  return *pointer;
}

inline std::string text_of(char const* text, char const* name) { return &given(text, name); }

/// Gives the caller a new handle of what `make` returns, or null.
template <class Handle, class Make>
isoblock_status create(Handle** handle, char const* name, Make const& make) noexcept {
  if (handle != nullptr) *handle = nullptr;
  return guarded([&] {
    // `make` may be collective, so it runs even if there is nowhere to put its result.
    std::unique_ptr<Handle> made(new Handle(make()));
    Handle*& result = given(handle, name);
    result = made.release();
  });
}

/// A caller's array, with `convert` applied to each entry.
template <class T, class Convert>
auto list_of(T const* first, std::int64_t count, char const* name, Convert const& convert) {
  if (count < 0 || count > INT_MAX) refuse(name, "cannot have a count of " + std::to_string(count));
  std::vector<decltype(convert(*first))> list;
  if (count > 0) given(first, name);
  list.reserve(static_cast<std::size_t>(count));
  for (std::int64_t n = 0; n < count; ++n) list.push_back(convert(first[n]));
  return list;
}

template <class T>
std::vector<T> list_of(T const* first, std::int64_t count, char const* name) {
  return list_of(first, count, name, [](T const& entry) { return entry; });
}

/// C's constants have the values of the enumerators, which go from 0 to `last`.
template <class Enum>
Enum choice_of(int constant, Enum last, char const* name) {
  if (constant < 0 || constant > static_cast<int>(last))
    refuse(name, "has the unknown value " + std::to_string(constant));
  return static_cast<Enum>(constant);
}

inline runtime::Space space_of(isoblock_space space, char const* name) {
  return choice_of(space, runtime::Space::device, name);
}

inline runtime::Index index_of(std::int64_t const (&entries)[3]) {
  return {entries[0], entries[1], entries[2]};
}

/// `defaults`, overwritten by as many members as the caller's version of the struct has.
template <class Struct>
Struct completed(Struct const* own, Struct defaults, char const* name) {
  if (own == nullptr) return defaults;
  if (own->size < sizeof own->size || own->size > sizeof defaults || own->size % alignof(Struct) != 0)
    refuse(name, "has a wrong size: start from its defaults, and use a library as new as the header");
  std::memcpy(&defaults, own, own->size);
  return defaults;
}

}  // namespace isoblock::c
