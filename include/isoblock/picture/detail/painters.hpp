#pragma once

#include <isoblock/picture/detail/scale.hpp>

#include <functional>

namespace isoblock::detail::drawing {

/// The processes that each draw their part of one picture; by default, this one alone. They agree on its
/// scales, and merge their dots.
struct Painters {
  /// Each makes values in host memory the least that any process has in their places.
  std::function<void(double* values, std::size_t count)> least_numbers{};
  std::function<void(std::uint32_t* values, std::size_t count)> least_words{};

  [[nodiscard]] bool are_several() const { return least_words != nullptr; }

  [[nodiscard]] Kokkos::Array<Span, 3> united(Kokkos::Array<Span, 3> spans) const {
    if (!are_several()) return spans;
    std::array<double, 6> ends{};
    for (std::size_t a = 0; a < 3; ++a) {
      ends[a] = spans[a].lower;
      ends[3 + a] = -spans[a].upper;
    }
    least_numbers(ends.data(), ends.size());
    for (std::size_t a = 0; a < 3; ++a) spans[a] = {ends[a], -ends[3 + a]};
    return spans;
  }

  /// As `least_words`, in the memory of `exec`. It waits for that.
  template <class ExecutionSpace>
  void merge(ExecutionSpace const& exec, std::uint32_t* words, std::int64_t count) const {
    if (!are_several()) return;
    std::vector<std::uint32_t> on_host = analysis::download(exec, words, count);
    least_words(on_host.data(), on_host.size());
    analysis::upload(exec, words, on_host);
  }
};

}  // namespace isoblock::detail::drawing
