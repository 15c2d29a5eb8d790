#pragma once

#include <isoblock/base/errors.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace isoblock {

/// A borrowed allocator for all of an extractor's device memory. It refers to any object with either pair:
///
///     void* allocate_async(std::size_t bytes, ExecutionSpace const&);    // ordered on that instance
///     void deallocate_async(void*, std::size_t bytes, ExecutionSpace const&);
///
///     void* allocate(std::size_t bytes);                                 // synchronous
///     void deallocate(void*, std::size_t bytes);
///
/// The object must outlive the extractor and its meshes. Memory must be aligned to 16 bytes.
template <class ExecutionSpace>
class MemoryResource {
  template <class Resource, class = void>
  struct IsOrdered : std::false_type {};
  template <class Resource>
  struct IsOrdered<Resource, std::void_t<decltype(std::declval<Resource&>().allocate_async(
                                 std::size_t{}, std::declval<ExecutionSpace const&>()))>> : std::true_type {};

  template <class Resource, class = void>
  struct IsSynchronous : std::false_type {};
  template <class Resource>
  struct IsSynchronous<Resource, std::void_t<decltype(std::declval<Resource&>().allocate(std::size_t{}))>>
      : std::true_type {};

 public:
  /// Kokkos' own allocator.
  MemoryResource() = default;

  /// @param resource The allocator, which is referred to and not copied.
  template <class Resource,
            std::enable_if_t<!std::is_same_v<std::remove_const_t<Resource>, MemoryResource>, int> = 0>
  // NOLINTNEXTLINE(google-explicit-constructor): a pool is passed as it is
  MemoryResource(Resource& resource)
      : resource_(std::addressof(resource)), allocate_(&allocate_from<Resource>) {
    static_assert(
        IsOrdered<Resource>::value || IsSynchronous<Resource>::value,
        "isoblock: a memory resource needs allocate_async(bytes, exec) and deallocate_async(pointer, "
        "bytes, exec), or allocate(bytes) and deallocate(pointer, bytes)");
  }

  explicit operator bool() const { return resource_ != nullptr; }

  /// The memory goes back, after the work on `exec`, when the last copy of the pointer goes.
  /// @param exec The instance that will use it.
  /// @param bytes Its size.
  /// @throws std::bad_alloc if the allocator gives null. What that throws is passed on.
  /// @throws std::invalid_argument if the memory is not aligned to 16 bytes.
  [[nodiscard]] std::shared_ptr<void> borrow(ExecutionSpace const& exec, std::size_t bytes) const {
    std::shared_ptr<void> memory = allocate_(resource_, exec, bytes);
    if (memory.get() == nullptr) throw std::bad_alloc();
    detail::require(reinterpret_cast<std::uintptr_t>(memory.get()) % 16 == 0,
                    "resource must return memory that is aligned to 16 bytes");
    return memory;
  }

 private:
  template <class Resource>
  static std::shared_ptr<void> allocate_from(void* erased, ExecutionSpace const& exec, std::size_t bytes) {
    auto* const resource = static_cast<Resource*>(erased);
    if constexpr (IsOrdered<Resource>::value) {
      void* const memory = resource->allocate_async(bytes, exec);
      if (memory == nullptr) return nullptr;
      return {memory, [resource, exec, bytes](void* used) { resource->deallocate_async(used, bytes, exec); }};
    } else {
      void* const memory = resource->allocate(bytes);
      if (memory == nullptr) return nullptr;
      return {memory, [resource, exec, bytes](void* used) {
                exec.fence("isoblock::deallocate");
                resource->deallocate(used, bytes);
              }};
    }
  }

  void* resource_ = nullptr;
  std::shared_ptr<void> (*allocate_)(void*, ExecutionSpace const&, std::size_t) = nullptr;
};

}  // namespace isoblock
