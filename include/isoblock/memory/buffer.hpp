#pragma once

#include <isoblock/mesh/attribute.hpp>

namespace isoblock {

/// An extractor's output buffers, named as in `Mesh`.
enum class Output { vertices, simplices, normals, edge_ids, weights, cell_ids, directions, problem_offsets };

/// What a buffer does when it is too small.
enum class Growth {
  exact,      ///< Grows to the size needed.
  geometric,  ///< Starts at the size needed, and then grows by at least half.
  fixed,      ///< Stays as reserved, and the call throws a `CapacityError` with the size needed.
};

namespace detail {

template <class ExecutionSpace>
class Storage;

}  // namespace detail

/// The settings of one of an extractor's buffers. They take effect at the next call.
template <class ExecutionSpace>
class Buffer {
 public:
  /// @param growth What happens when the buffer is too small. It starts as `Growth::geometric`.
  Buffer& set_growth(Growth growth) {
    growth_ = growth;
    return *this;
  }

  /// Asks for room beforehand.
  /// @param rows The least number of vertices or simplices; for scratch, of bytes.
  /// @throws std::invalid_argument if it is negative.
  Buffer& reserve(std::int64_t rows) {
    detail::require(rows >= 0, "rows must not be negative");
    reserved_rows_ = rows;
    return *this;
  }

  /// Sends output to the caller's memory, which never grows. An extraction refuses memory of the wrong type.
  /// @param data Memory that the execution space can write to.
  /// @param rows How many packed rows it has room for.
  /// @throws std::invalid_argument if `rows` is negative, or is positive and `data` is null.
  template <class T>
  Buffer& use(T* data, std::int64_t rows) {
    detail::require(rows >= 0 && (data != nullptr || rows == 0),
                    "data must point to room for rows >= 0 rows");
    lent_ = {true, data, rows, 0, {}};
    if constexpr (!std::is_void_v<T>) lent_.format = format_of<T>();
    return *this;
  }

  /// The same for a View.
  /// @param view Of rank 1, or LayoutRight. The caller keeps it alive.
  /// @throws std::invalid_argument if it is not contiguous.
  template <class View>
  Buffer& use(View const& view) {
    static_assert(Kokkos::is_view_v<View>,
                  "isoblock: use takes a Kokkos::View, or a pointer and a number of rows");
    static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, typename View::memory_space>::accessible,
                  "isoblock: the execution space cannot write to this View");
    static_assert(View::rank == 1 || std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>,
                  "isoblock: an output View of several columns must be LayoutRight");
    detail::require(view.span_is_contiguous(), "view must be contiguous");
    using T = typename View::value_type;
    lent_ = {true, view.data(), -1, view.size() * sizeof(T), format_of<T>()};
    if (View::rank > 1 && view.size() > 0) lent_.row_bytes = lent_.bytes / view.extent(0);
    return *this;
  }

  /// Goes back to the extractor's own memory.
  Buffer& use_own() {
    lent_ = {};
    return *this;
  }

 private:
  friend class detail::Storage<ExecutionSpace>;

  struct Lent {
    bool active = false;
    void* data = nullptr;
    std::int64_t rows = 0;  ///< Or -1, where the bytes are known instead.
    std::size_t bytes = 0;
    ValueFormat format;
    std::size_t row_bytes = 0;  ///< 0 if any will do.
  };

  Growth growth_ = Growth::geometric;
  std::int64_t reserved_rows_ = 0;
  Lent lent_;
};

}  // namespace isoblock
