#pragma once

// A `Field` as the kernels read it.

#include "any_reader.hpp"
#include "typed_domain.hpp"

#include <isoblock/runtime/field.hpp>

#include <algorithm>

namespace isoblock::runtime {

/// A field whose reader is made already.
template <class Reader>
struct Ready {
  Reader reader;
};

/// Where a batch's problems lie in an array. Each is `stride` after the last, and at the end of a row, and of
/// a layer of rows, a jump further.
struct ProblemPlaces {
  std::int64_t stride = 0;
  Kokkos::Array<std::int64_t, 2> jumps{};
  Kokkos::Array<int, 2> counts{1, 1};  ///< Of the problems in a row, and of the rows in a layer.

  static ProblemPlaces of(std::vector<std::int64_t> const& batch, Samples const& array) {
    ProblemPlaces places;
    int axes = 0;
    std::size_t last = 0;
    for (std::size_t a = 0; a < batch.size(); ++a) {
      if (batch[a] == 1) continue;
      if (axes == 0) {
        places.stride = array.batch_strides[a];
      } else {
        places.counts[axes - 1] = static_cast<int>(batch[last]);
        places.jumps[axes - 1] = array.batch_strides[a] - batch[last] * array.batch_strides[last];
      }
      last = a;
      ++axes;
    }
    return places;
  }

  /// The core's readers can find only such problems.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool are_even() const { return jumps[0] == 0 && jumps[1] == 0; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(int problem) const {
    if (are_even()) return problem * stride;
    int const rows = problem / counts[0];
    return problem * stride + rows * jumps[0] + rows / counts[1] * jumps[1];
  }
};

/// Finds the bytes of a grid's samples, or of a batch's.
template <int Dim>
struct GridBytes {
  detail::StridedReader<char, Dim> first_problem;
  ProblemPlaces problems;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION detail::Order<Dim> order() const { return first_problem.order(); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION detail::StridedLine<char> line(detail::Site<Dim> const& site,
                                                                           int axis) const {
    detail::StridedLine<char> const found = first_problem.line(site, axis);
    return {found.first + problems.offset(site.block), found.stride};
  }
};

/// The part of a block's array that holds its samples and its valid ghosts.
template <int Dim>
Samples valid_part(Samples const& array, std::int64_t number_bytes, isoblock::Block<Dim> const& block,
                   isoblock::BlockLayout<Dim> const& layout) {
  Samples part = array;
  std::int64_t skipped = 0;
  for (int a = 0; a < Dim; ++a) {
    part.lower[a] = block.lower[a] - layout.valid_ghosts;
    part.extents[a] =
        block.cells[a] + 2 * std::int64_t{layout.valid_ghosts} + (layout.centring == Centring::node ? 1 : 0);
    std::int64_t const padding = part.lower[a] - array.lower[a];
    require(padding >= 0 && padding + part.extents[a] <= array.extents[a],
            "arrays must hold their blocks and the valid ghosts");
    skipped += padding * array.strides[a];
  }
  part.data = static_cast<char const*>(array.data) + skipped * number_bytes;
  return part;
}

/// Makes the readers of a field, and keeps what they need until the next field. A reader's `T` is the field's
/// own type, or `char` for an `AnyReader`.
template <int Dim, class ExecutionSpace>
class Readers {
 public:
  using Coordinates = typename TypedDomain<Dim, ExecutionSpace>::Coordinates;
  using Counts = std::vector<std::int64_t>;

  explicit Readers(ExecutionSpace const& exec) : exec_(exec) {}

  /// `batch` is the domain's. Its problems must be evenly spaced, unless `T` is `char`.
  template <class T>
  auto field(Field const& given, Grid<Dim, Coordinates> const& grid, Rounding rounding,
             Counts const& batch = {}) {
    Samples const array = reachable(given, 1, sizeof(T), batch).front();
    auto const typed = samples<Dim>(static_cast<T const*>(array.data), first_of<Dim>(array.extents),
                                    first_of<Dim>(array.strides));
    auto reader = detail::reader_for<ExecutionSpace>(typed, grid);
    ProblemPlaces const problems = ProblemPlaces::of(batch, array);
    if constexpr (std::is_same_v<T, char>) {
      return ready<T>(GridBytes<Dim>{reader, problems}, given.type, rounding);
    } else {
      reader.block_stride = problems.stride;
      return ready<T>(reader, given.type, rounding);
    }
  }

  template <class T>
  auto field(Field const& given, Blocks<Dim, Coordinates> const& blocks, Rounding rounding,
             Counts const& /*batch*/ = {}) {
    auto const starts = starts_of(reachable(given, blocks.blocks().size(), sizeof(T)), blocks, sizeof(T));
    auto const order =
        starts.empty() ? detail::Order<Dim>::fastest(0) : detail::order_of<Dim>(starts.front().strides);
    void const* const table = starts_.holding(exec_, starts);
    return ready<T>(
        detail::BlockArrayReader<T, Dim>{static_cast<detail::BlockStart<T, Dim> const*>(table), order},
        given.type, rounding);
  }

  /// The field's `count` arrays, where the instance can read them, with strides in steps of `step_bytes`.
  std::vector<Samples> reachable(Field const& field, std::size_t count, std::int64_t step_bytes,
                                 Counts const& batch = {}) {
    require_stored(field, count);
    auto const bytes = static_cast<std::int64_t>(detail::bytes_of(field.type));
    std::vector<Samples> arrays = field.arrays;
    if constexpr (!is_host<ExecutionSpace>) {
      if (field.memory == Space::host) stage(arrays, bytes, batch);
    }
    if (std::int64_t const steps = bytes / step_bytes; steps != 1) {
      for (Samples& array : arrays) {
        for (int a = 0; a < Dim; ++a) array.strides[a] *= steps;
        for (std::size_t a = 0; a < batch.size(); ++a) array.batch_strides[a] *= steps;
      }
    }
    return arrays;
  }

  static void require_stored(Field const& field, std::size_t count) {
    require(field.type >= io::Number::int8 && field.type <= io::Number::float64, "field has an unknown type");
    require(!field.formula, "field must be stored here, not a formula");
    require(field.arrays.size() == count, "field must have one array for a grid, or one for each block");
    require(on_host(field.memory) || !is_host<ExecutionSpace>, "field is on the device, and the call is not");
    std::uintptr_t const within_number = detail::bytes_of(field.type) - 1;
    for (Samples const& array : field.arrays) {
      require(array.data != nullptr, "field has no data");
      require((reinterpret_cast<std::uintptr_t>(array.data) & within_number) == 0,
              "field is not aligned for its type");
      for (int a = 0; a < Dim; ++a)
        require(array.extents[a] >= 1, "field must have samples along every axis");
    }
  }

 private:
  using Start = detail::BlockStart<char, Dim>;

  template <class T, class Reader>
  static auto ready(Reader const& reader, [[maybe_unused]] io::Number type,
                    [[maybe_unused]] Rounding rounding) {
    if constexpr (std::is_same_v<T, char>) {
      return Ready<AnyReader<Reader>>{{reader, type, rounding}};
    } else {
      return Ready<Reader>{reader};
    }
  }

  /// Copies the arrays to the device, each from its lowest address to its highest. Those that touch or
  /// overlap, as the blocks of one allocation do, go in one copy.
  void stage(std::vector<Samples>& arrays, std::int64_t number_bytes, Counts const& batch) {
    std::vector<std::pair<Range, Samples*>> spans;
    for (Samples& array : arrays) {
      auto const address = reinterpret_cast<std::intptr_t>(array.data);
      Range span{address, address + number_bytes};
      auto const widen = [&](std::int64_t extent, std::int64_t stride) {
        (stride < 0 ? span.begin : span.end) += (extent - 1) * stride * number_bytes;
      };
      for (int a = 0; a < Dim; ++a) widen(array.extents[a], array.strides[a]);
      for (std::size_t a = 0; a < batch.size(); ++a) widen(batch[a], array.batch_strides[a]);
      spans.emplace_back(span, &array);
    }
    std::sort(spans.begin(), spans.end(),
              [](auto const& a, auto const& b) { return a.first.begin < b.first.begin; });
    struct Copy {
      char const* from;
      Range addresses;
      std::int64_t offset;  ///< In the staged memory.
    };
    std::vector<Copy> copies;
    std::vector<std::int64_t> offsets;
    for (auto const& [span, array] : spans) {
      auto const address = reinterpret_cast<std::intptr_t>(array->data);
      if (copies.empty() || span.begin > copies.back().addresses.end) {
        copies.push_back({static_cast<char const*>(array->data) + (span.begin - address), span,
                          copies.empty() ? 0 : copies.back().offset + copies.back().addresses.size()});
      }
      Copy& copy = copies.back();
      copy.addresses.end = std::max(copy.addresses.end, span.end);
      offsets.push_back(copy.offset + (address - copy.addresses.begin));
    }
    if (copies.empty()) return;
    char* const staged = staged_.take(Space::device, copies.back().offset + copies.back().addresses.size());
    for (Copy const& copy : copies)
      copy_to_device(exec_, staged + copy.offset, copy.from, copy.addresses.size());
    for (std::size_t n = 0; n < spans.size(); ++n) spans[n].second->data = staged + offsets[n];
  }

  /// Each block's first own sample, and its strides.
  static std::vector<Start> starts_of(std::vector<Samples> const& arrays,
                                      Blocks<Dim, Coordinates> const& blocks, std::int64_t step_bytes) {
    std::vector<Start> starts;
    starts.reserve(arrays.size());
    for (Samples const& array : arrays) {
      Samples const part = valid_part(array, step_bytes, blocks.blocks()[starts.size()], blocks.layout());
      Start start{static_cast<char const*>(part.data), first_of<Dim>(part.strides)};
      for (int a = 0; a < Dim; ++a)
        start.first += blocks.layout().valid_ghosts * part.strides[a] * step_bytes;
      starts.push_back(start);
    }
    return starts;
  }

  ExecutionSpace exec_;
  KeptMemory staged_;
  KeptTable starts_;
};

}  // namespace isoblock::runtime

namespace isoblock::detail {

template <class Reader>
struct FieldAccess<runtime::Ready<Reader>> {
  template <class ExecutionSpace, class Domain>
  static Reader reader(runtime::Ready<Reader> const& field, Domain const& /*unused*/) {
    return field.reader;
  }
};

}  // namespace isoblock::detail
