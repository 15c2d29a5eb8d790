#pragma once

#include <isoblock/base/statistics.hpp>
#include <isoblock/detail/support/huge_pages.hpp>
#include <isoblock/memory/buffer.hpp>
#include <isoblock/memory/memory_resource.hpp>

#include <algorithm>
#include <any>
#include <limits>
#include <string>
#include <utility>

namespace isoblock::detail {

/// Where buffers get their memory, and the count of what they hold.
template <class ExecutionSpace>
struct Memory {
  ExecutionSpace exec;
  MemoryResource<ExecutionSpace> resource;
  Statistics statistics;
};

/// What a buffer is to hold. A row is a vertex's or a simplex's share, or a byte of scratch.
struct RowType {
  std::size_t bytes;
  ValueFormat element;  ///< What memory that the caller gives must hold.
  char const* unit = "rows";
};

template <class View>
constexpr std::size_t row_bytes() {
  return sizeof(typename View::value_type) *
         std::max<std::size_t>(1, std::extent_v<typename View::data_type>);
}

/// The library's one growing buffer. Device memory comes from the resource, if there is one. All else is a
/// managed View, so that the Views of a result can outlive the buffer.
template <class ExecutionSpace>
class Storage {
 public:
  Buffer<ExecutionSpace> settings;

  explicit Storage(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] void* data() const { return settings.lent_.active ? settings.lent_.data : data_; }
  [[nodiscard]] std::size_t bytes_held() const { return bytes_; }
  [[nodiscard]] std::shared_ptr<void> const& owner() const { return owner_; }

  [[nodiscard]] std::int64_t capacity(RowType const& row) const {
    auto const& lent = settings.lent_;
    if (lent.active && lent.rows >= 0) return lent.rows;
    return static_cast<std::int64_t>((lent.active ? lent.bytes : bytes_) / row.bytes);
  }

  /// Whether the buffer has or may get room for `rows`.
  [[nodiscard]] bool may_hold(std::int64_t rows, RowType const& row) const {
    return rows <= greatest_capacity(row);
  }

  void require_room(std::int64_t rows, RowType const& row) const {
    if (settings.lent_.active) require_same_type(row);
    if (!may_hold(rows, row))
      throw CapacityError("the buffer '" + name_ + "'", rows, greatest_capacity(row), row.unit);
  }

  /// Makes room for `rows`, but not for more than `most_rows`. Growing loses the contents, and frees first.
  template <class View>
  void fit(Memory<ExecutionSpace>& memory, std::int64_t rows, RowType const& row,
           std::int64_t most_rows = std::numeric_limits<std::int64_t>::max()) {
    require_room(rows, row);
    if (settings.lent_.active) return release(memory);
    std::int64_t const held = capacity(row);
    std::int64_t wanted = std::min(std::max(rows, settings.reserved_rows_), most_rows);
    if (wanted <= held && held <= most_rows) return;
    if (settings.growth_ == Growth::geometric && rows > held)
      wanted = std::clamp(held + held / 2, wanted, most_rows);
    release(memory);
    allocate<View>(memory, static_cast<std::size_t>(wanted) * row.bytes);
  }

  /// Room for `count` values, as by `fit`. One buffer keeps to one `MemorySpace`.
  template <class T, class MemorySpace = typename ExecutionSpace::memory_space>
  T* take(Memory<ExecutionSpace>& memory, std::int64_t count) {
    fit<Kokkos::View<std::byte*, MemorySpace>>(memory, count * static_cast<std::int64_t>(sizeof(T)),
                                               {1, {}, "bytes"});
    return static_cast<T*>(data());
  }

  void release(Memory<ExecutionSpace>& memory) {
    if (view_.has_value()) memory.exec.fence("isoblock::release");
    view_.reset();
    owner_.reset();
    data_ = nullptr;
    memory.statistics.bytes_held -= std::exchange(bytes_, 0);
  }

  /// The first `bytes`, as the View type that `fit` was given.
  template <class View>
  [[nodiscard]] View view(std::size_t bytes) const {
    std::size_t const rows = bytes / row_bytes<View>();
    if (settings.lent_.active || !view_.has_value())
      return View(static_cast<typename View::value_type*>(data()), rows);
    if constexpr (View::rank == 1) {
      return View(*std::any_cast<View>(&view_), std::pair<std::size_t, std::size_t>(0, rows));
    } else {
      return View(*std::any_cast<View>(&view_), std::pair<std::size_t, std::size_t>(0, rows), Kokkos::ALL);
    }
  }

 private:
  [[nodiscard]] std::int64_t greatest_capacity(RowType const& row) const {
    if (settings.lent_.active) return capacity(row);
    if (settings.growth_ != Growth::fixed) return std::numeric_limits<std::int64_t>::max();
    return std::max(capacity(row), settings.reserved_rows_);
  }

  template <class View>
  void allocate(Memory<ExecutionSpace>& memory, std::size_t bytes) {
    if (memory.resource &&
        std::is_same_v<typename View::memory_space, typename ExecutionSpace::memory_space>) {
      owner_ = memory.resource.borrow(memory.exec, bytes);
      data_ = owner_.get();
    } else {
      View const allocated(Kokkos::view_alloc(memory.exec, Kokkos::WithoutInitializing, "isoblock::" + name_),
                           bytes / row_bytes<View>());
      view_ = allocated;
      data_ = allocated.data();
      if constexpr (std::is_same_v<typename View::memory_space, Kokkos::HostSpace>)
        prefer_huge_pages(data_, bytes);
    }
    bytes_ = bytes;
    Statistics& statistics = memory.statistics;
    ++statistics.reallocations;
    statistics.bytes_held += bytes;
    statistics.bytes_at_peak = std::max(statistics.bytes_at_peak, statistics.bytes_held);
  }

  /// Signed and unsigned indices may stand in for each other, as OpenGL wants unsigned ones.
  void require_same_type(RowType const& row) const {
    using Kind = ValueFormat::Kind;
    ValueFormat const& given = settings.lent_.format;
    bool same = settings.lent_.row_bytes == 0 || settings.lent_.row_bytes == row.bytes;
    if (given.kind != Kind::opaque && row.element.kind != Kind::opaque) {
      same = same && (given.kind == Kind::floating) == (row.element.kind == Kind::floating) &&
             given.bytes / given.components == row.element.bytes / row.element.components;
    }
    if (!same)
      throw std::invalid_argument("isoblock: the memory given for '" + name_ +
                                  "' is of another type or width");
  }

  std::string name_;
  std::any view_;
  std::shared_ptr<void> owner_;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace isoblock::detail
