#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/detail/support/bits.hpp>

namespace isoblock::detail {

/// The indices `[begin, end)` along each axis.
template <int Dim>
struct IndexBox {
  Index<Dim> begin{};
  Index<Dim> end{};

  [[nodiscard]] bool is_empty() const {
    bool empty = false;
    for (int a = 0; a < Dim; ++a) empty |= end[a] <= begin[a];
    return empty;
  }

  /// How many indices a box that is not empty holds.
  [[nodiscard]] std::int64_t size() const {
    std::int64_t count = 1;
    for (int a = 0; a < Dim; ++a) count *= end[a] - begin[a];
    return count;
  }

  /// Neither box may be empty.
  [[nodiscard]] bool overlaps(IndexBox const& other) const {
    std::int64_t signs = -1;  // One test at the end, since a branch for each would be hard to predict.
    for (int a = 0; a < Dim; ++a) signs &= (begin[a] - other.end[a]) & (other.begin[a] - end[a]);
    return signs < 0;
  }

  [[nodiscard]] bool contains(IndexBox const& other) const {
    std::int64_t signs = 0;
    for (int a = 0; a < Dim; ++a) signs |= (other.begin[a] - begin[a]) | (end[a] - other.end[a]);
    return signs >= 0;
  }

  [[nodiscard]] IndexBox grown(std::int64_t below, std::int64_t above) const {
    IndexBox larger = *this;
    for (int a = 0; a < Dim; ++a) {
      larger.begin[a] -= below;
      larger.end[a] += above;
    }
    return larger;
  }

  /// Calls `visit(index)` with the first axis fastest.
  template <class Visit>
  void for_each(Visit const& visit) const {
    if (is_empty()) return;
    Index<Dim> index = begin;
    for (int a = 0; a < Dim;) {
      visit(index);
      for (a = 0; a < Dim && ++index[a] == end[a]; ++a) index[a] = begin[a];
    }
  }
};

template <int Dim>
IndexBox<Dim> common_part(IndexBox<Dim> box, IndexBox<Dim> const& other) {
  for (int a = 0; a < Dim; ++a) {
    box.begin[a] = greatest(box.begin[a], other.begin[a]);
    box.end[a] = least(box.end[a], other.end[a]);
  }
  return box;
}

/// The least box that holds both.
template <int Dim>
IndexBox<Dim> hull(IndexBox<Dim> box, IndexBox<Dim> const& other) {
  for (int a = 0; a < Dim; ++a) {
    box.begin[a] = least(box.begin[a], other.begin[a]);
    box.end[a] = greatest(box.end[a], other.end[a]);
  }
  return box;
}

}  // namespace isoblock::detail
