#pragma once

#include <isoblock/detail/mesh/kernels.hpp>
#include <isoblock/detail/support/storage.hpp>

namespace isoblock::detail::analysis {

/// As a function's parameter, it lets a caller pass a pool as it is: the execution space is not deduced here.
template <class ExecutionSpace>
using ResourceArgument = std::common_type_t<MemoryResource<ExecutionSpace>>;

/// The working memory of one call. Each `take` gets a buffer of its own, in turn. After `start_over` they are
/// handed out again, so a repeated call allocates only where it needs more than before.
template <class ExecutionSpace>
class Scratch {
 public:
  explicit Scratch(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource = {})
      : memory_{exec, resource, {}} {}

  [[nodiscard]] ExecutionSpace const& exec() const { return memory_.exec; }

  void start_over() { taken_ = 0; }

  template <class T>
  T* take(std::int64_t count) {
    if (taken_ == buffers_.size()) buffers_.emplace_back("analysis::scratch");
    return buffers_[taken_++].template take<T>(memory_, count);
  }

  template <class T>
  T* filled(std::int64_t count, T const& value) {
    T* const values = take<T>(count);
    fill(exec(), values, count, value);
    return values;
  }

  template <class T>
  T* copy_of(std::vector<T> const& values) {
    T* const copy = take<T>(static_cast<std::int64_t>(values.size()));
    upload(exec(), copy, values);
    return copy;
  }

  /// Makes `view` the first `rows` of `buffer`, which grows if it must, and returns its first element.
  /// An earlier View of it that is still held keeps its values.
  template <class View>
  typename View::value_type* place_in(Storage<ExecutionSpace>& buffer, View& view, std::int64_t rows) {
    buffer.spare_what_is_held(memory_);
    buffer.template fit<View>(memory_, rows, {row_bytes<View>(), {}});
    view = buffer.template view<View>(static_cast<std::size_t>(rows) * row_bytes<View>());
    return view.data();
  }

  /// Gives `array`, one of the Views of `mesh`, new memory that lives as long as the mesh.
  template <class MeshType, class View>
  typename View::value_type* allocate_in(MeshType& mesh, View& array, std::int64_t rows) {
    Storage<ExecutionSpace> buffer("analysis::mesh");
    place_in(buffer, array, rows);
    if (buffer.owner()) mesh.owners.push_back(buffer.owner());
    return array.data();
  }

 private:
  Memory<ExecutionSpace> memory_;
  std::vector<Storage<ExecutionSpace>> buffers_;
  std::size_t taken_ = 0;
};

}  // namespace isoblock::detail::analysis
