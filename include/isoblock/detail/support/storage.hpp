#pragma once

#include <isoblock/base/statistics.hpp>
#include <isoblock/detail/support/huge_pages.hpp>
#include <isoblock/detail/support/lifetime.hpp>
#include <isoblock/memory/buffer.hpp>
#include <isoblock/memory/memory_resource.hpp>

#include <algorithm>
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

  [[nodiscard]] void* data() const { return settings.lent_.active ? settings.lent_.data : own_.owner.get(); }
  [[nodiscard]] std::size_t bytes_held() const { return own_.bytes + spare_.bytes; }
  /// Keeps the buffer's own memory alive, beyond Kokkos' end if need be. A result holds a copy.
  [[nodiscard]] std::shared_ptr<void> const& owner() const { return own_.owner; }

  [[nodiscard]] std::int64_t capacity(RowType const& row) const {
    auto const& lent = settings.lent_;
    if (lent.active && lent.rows >= 0) return lent.rows;
    return static_cast<std::int64_t>((lent.active ? lent.bytes : own_.bytes) / row.bytes);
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
    std::int64_t wanted = std::min(std::max(rows, reserved_rows(row)), most_rows);
    if (wanted <= held && held <= most_rows) return;
    if (settings.growth_ == Growth::geometric && rows > held)
      wanted = std::clamp(held + held / 2, wanted, most_rows);
    release(memory, own_);
    allocate<View>(memory, static_cast<std::size_t>(wanted) * row.bytes);
  }

  /// Room for `count` values, as by `fit`. One buffer keeps to one `MemorySpace`.
  template <class T, class MemorySpace = typename ExecutionSpace::memory_space>
  T* take(Memory<ExecutionSpace>& memory, std::int64_t count) {
    fit<Kokkos::View<std::byte*, MemorySpace>>(memory, count * static_cast<std::int64_t>(sizeof(T)),
                                               {1, {}, "bytes"});
    return static_cast<T*>(data());
  }

  /// Turns to other memory if a result still uses the present one. A loop that assigns each result to one
  /// variable holds the last one during the call, so two allocations take turns. If both are in use, one is
  /// left to its result.
  void spare_what_is_held(Memory<ExecutionSpace>& memory) {
    if (!own_.is_held()) return;
    spared_bytes_ = std::max(spared_bytes_, own_.bytes);
    std::swap(own_, spare_);
    if (own_.is_held()) release(memory, own_);
  }

  void release(Memory<ExecutionSpace>& memory) {
    release(memory, own_);
    release(memory, spare_);
    spared_bytes_ = 0;
  }

  /// The first `bytes`, as the View type that `fit` was given.
  template <class View>
  [[nodiscard]] View view(std::size_t bytes) const {
    std::size_t const rows = bytes / row_bytes<View>();
    if (settings.lent_.active || own_.view == nullptr)
      return View(static_cast<typename View::value_type*>(data()), rows);
    View const& whole = *static_cast<View const*>(own_.view);
    if constexpr (View::rank == 1) {
      return View(whole, std::pair<std::size_t, std::size_t>(0, rows));
    } else {
      return View(whole, std::pair<std::size_t, std::size_t>(0, rows), Kokkos::ALL);
    }
  }

 private:
  struct Allocation {
    std::shared_ptr<void> owner;
    void const* view = nullptr;  ///< The managed View that `owner` keeps, unless a resource gave the memory.
    int (*view_count)(void const*) = nullptr;
    std::size_t bytes = 0;

    [[nodiscard]] bool is_held() const {
      return owner.use_count() > 1 || (view != nullptr && view_count(view) > 1);
    }
  };

  static void release(Memory<ExecutionSpace>& memory, Allocation& allocation) {
    if (allocation.view != nullptr) memory.exec.fence("isoblock::release");
    memory.statistics.bytes_held -= std::exchange(allocation, {}).bytes;
  }

  /// A fixed buffer keeps its size when its memory is left to a result.
  [[nodiscard]] std::int64_t reserved_rows(RowType const& row) const {
    if (settings.growth_ != Growth::fixed) return settings.reserved_rows_;
    return std::max(settings.reserved_rows_, static_cast<std::int64_t>(spared_bytes_ / row.bytes));
  }

  [[nodiscard]] std::int64_t greatest_capacity(RowType const& row) const {
    if (settings.lent_.active) return capacity(row);
    if (settings.growth_ != Growth::fixed) return std::numeric_limits<std::int64_t>::max();
    return std::max(capacity(row), reserved_rows(row));
  }

  template <class View>
  void allocate(Memory<ExecutionSpace>& memory, std::size_t bytes) {
    if (memory.resource &&
        std::is_same_v<typename View::memory_space, typename ExecutionSpace::memory_space>) {
      auto const borrowed = make_guarded<std::shared_ptr<void>>(memory.resource.borrow(memory.exec, bytes));
      own_ = {{borrowed, borrowed->get()}, nullptr, nullptr, bytes};
    } else {
      auto const view =
          make_guarded<View>(new_view<View>(memory.exec, "isoblock::" + name_, bytes / row_bytes<View>()));
      auto const count = [](void const* some) -> int { return static_cast<View const*>(some)->use_count(); };
      own_ = {{view, view->data()}, view.get(), count, bytes};
      if constexpr (std::is_same_v<typename View::memory_space, Kokkos::HostSpace>)
        prefer_huge_pages(view->data(), bytes);
    }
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
  Allocation own_;
  Allocation spare_;
  std::size_t spared_bytes_ = 0;
};

}  // namespace isoblock::detail
