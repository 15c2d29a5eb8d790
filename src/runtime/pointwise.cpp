#include "pointwise.hpp"

#include <isoblock/detail/support/search.hpp>

namespace isoblock::runtime {
namespace {

/// Walks through one input's numbers in a box, in the order of the result.
class BoxCursor {
 public:
  KOKKOS_FORCEINLINE_FUNCTION BoxCursor(Pointwise::Box const& box, Pointwise::Source const& source,
                                        std::int64_t sample)
      : box_(box), source_(source), width_(box.extents[0]), stride_(source.strides[0]) {
    go_to(sample);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION char const* place() const {
    return detail::in_device_memory(source_.first) + offset_;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t stride() const { return stride_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t left_in_row() const { return width_ - x_; }

  /// It must stay within the box.
  KOKKOS_FORCEINLINE_FUNCTION void advance(int samples) {
    sample_ += samples;
    x_ += samples;
    offset_ += samples * stride_;
    ISOBLOCK_ROLLED
    for (; x_ >= width_; x_ -= width_, ++y_) offset_ += source_.strides[1] - width_ * stride_;
    if (y_ >= box_.extents[1]) go_to(sample_);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void go_to(std::int64_t sample) {
    sample_ = sample;
    offset_ = y_ = 0;
    ISOBLOCK_ROLLED
    for (int a = 0; a < box_.axes; ++a) {
      std::int64_t const rest = a + 1 < box_.axes ? sample / box_.extents[a] : 0;
      std::int64_t const index = sample - rest * box_.extents[a];
      offset_ += index * source_.strides[a];
      x_ = a == 0 ? index : x_;
      y_ = a == 1 ? index : y_;
      sample = rest;
    }
  }

  Pointwise::Box const& box_;
  Pointwise::Source const& source_;
  std::int64_t width_;
  std::int64_t stride_;
  std::int64_t sample_ = 0;
  std::int64_t offset_ = 0;
  std::int64_t x_ = 0;
  std::int64_t y_ = 0;
};

/// Each thread takes `N` samples, `Lanes` apart, so that a GPU's neighbouring threads read neighbouring ones.
template <class Real, int N, int Lanes>
struct EvaluateSamples {
  using Row = detail::formula::Row<Real, N>;
  static constexpr int group_size = N * Lanes;
  static constexpr int turns_ahead = 4;

  detail::formula::Instruction const* instructions;
  int length;
  Pointwise::Input const* inputs;
  int input_count;
  Pointwise::Box const* boxes;
  int box_count;
  Pointwise::Source const* sources;
  Rounding rounding;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    std::int64_t const group = thread / Lanes;
    int const number =
        detail::partition_point(1, box_count, [&](int n) { return boxes[n].first_group <= group; }) - 1;
    Pointwise::Box const& box = boxes[number];
    std::int64_t const first = (group - box.first_group) * group_size + thread % Lanes;
    if (first >= box.size) return;
    auto const count = static_cast<int>(
        detail::least<std::int64_t>(N, detail::divide_up<std::int64_t>(box.size - first, Lanes)));

    detail::formula::Slots<Real, N> slots;
    ISOBLOCK_ROLLED
    for (int n = 0; n < input_count; ++n) {
      BoxCursor cursor(box, sources[std::int64_t{number} * input_count + n], first);
      load(cursor, inputs[n].type, count, slots.rows[inputs[n].slot]);
    }
    Real* const result = static_cast<Real*>(box.result) + first;
    if (Lanes == 1 && box.size - first > (turns_ahead + 1) * N)
      prefetch_turn<Real>(reinterpret_cast<char const*>(result));
    if (length == 0) return store(slots.rows[inputs[0].slot], count, result);
    store(detail::formula::run<Real>(instructions, length, slots.rows, detail::formula::all_axes), count,
          result);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void store(Row const& row, int count, Real* result) {
    if (count == N) {
      ISOBLOCK_UNROLL
      for (int n = 0; n < N; ++n) result[n * Lanes] = row.lanes[n];
    } else {
      ISOBLOCK_UNROLL
      for (int n = 0; n < N; ++n) {
        if (n < count) result[n * Lanes] = row.lanes[n];
      }
    }
  }

  /// The lanes beyond `count` repeat the last sample.
  KOKKOS_FORCEINLINE_FUNCTION void load(BoxCursor& cursor, io::Number type, int count, Row& row) const {
    if constexpr (Lanes == 1) {
      with_stored_type(type,
                       [&](auto zero) { this->template load_runs<decltype(zero)>(cursor, count, row); });
    } else {
      Kokkos::Array<char const*, N> places{};
      if (cursor.left_in_row() > (N - 1) * Lanes) {
        ISOBLOCK_UNROLL
        for (int n = 0; n < N; ++n)
          places[n] = n == 0 ? cursor.place() : places[n - 1] + Lanes * cursor.stride();
      } else {
        ISOBLOCK_UNROLL
        for (int n = 0; n < N; ++n) {
          if (n > 0 && n < count) cursor.advance(Lanes);
          places[n] = cursor.place();
        }
      }
      row.lanes = gather_numbers<Real, N>(type, rounding, [&](int n) { return places[n]; });
    }
  }

  /// A host's own prefetching would stop while the formula runs.
  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION static void prefetch_turn(char const* now) {
    for (std::size_t byte = 0; byte < N * sizeof(Number); byte += 64)
      detail::prefetch_address(now + turns_ahead * N * sizeof(Number) + byte);
  }

  /// A host's form, in loops that vectorise.
  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION void load_runs(BoxCursor& cursor, int count, Row& row) const {
    for (int done = 0; done < count;) {
      auto const run = static_cast<int>(detail::least<std::int64_t>(count - done, cursor.left_in_row()));
      char const* const from = cursor.place();
      Real* __restrict__ const to = &row.lanes[done];
      if (cursor.stride() == sizeof(Stored)) {
        if (cursor.left_in_row() > (turns_ahead + 1) * N) prefetch_turn<Stored>(from);
        for (int n = 0; n < run; ++n) to[n] = load_as<Real, Stored>(from + n * sizeof(Stored), rounding);
      } else {
        for (int n = 0; n < run; ++n) to[n] = load_as<Real, Stored>(from + n * cursor.stride(), rounding);
      }
      done += run;
      if (done < count) cursor.advance(run);
    }
    for (int n = count; n < N; ++n) row.lanes[n] = row.lanes[count - 1];
  }
};

}  // namespace

void Pointwise::begin(io::Number real, std::vector<detail::formula::Instruction> instructions,
                      std::vector<Input> inputs, Rounding rounding) {
  real_ = real;
  rounding_ = rounding;
  instructions_ = std::move(instructions);
  inputs_ = std::move(inputs);
  boxes_.clear();
  sources_.clear();
}

void Pointwise::add_box(void* result, int axes, Extents const& extents, Source const* sources) {
  Box box{result, 1, 0, 0, {1, 1, 1, 1, 1, 1}};
  std::size_t const count = inputs_.size();
  for (std::size_t n = 0; n < count; ++n) sources_.push_back({sources[n].first, {}});
  Source* const joined = sources_.data() + (sources_.size() - count);
  // An axis that goes on where the last one ends in every input joins it, so that a whole array is one row.
  for (int a = 0; a < axes; ++a) {
    box.size *= extents[a];
    if (extents[a] == 1) continue;
    bool goes_on = box.axes > 0;
    for (std::size_t n = 0; goes_on && n < count; ++n)
      goes_on = sources[n].strides[a] == joined[n].strides[box.axes - 1] * box.extents[box.axes - 1];
    for (std::size_t n = 0; !goes_on && n < count; ++n) joined[n].strides[box.axes] = sources[n].strides[a];
    box.extents[goes_on ? box.axes - 1 : box.axes++] *= extents[a];
  }
  boxes_.push_back(box);
}

template <class Real, class ExecutionSpace>
void Pointwise::run_in(ExecutionSpace const& exec) {
  // The slots of a row fit a host's first cache, and stay under a kilobyte on a GPU.
  constexpr int in_row = (is_host<ExecutionSpace> ? 512 : 32) / sizeof(Real);
  constexpr int lanes = is_host<ExecutionSpace> ? 1 : 32;
  using Kernel = EvaluateSamples<Real, in_row, lanes>;
  std::int64_t groups = 0;
  for (Box& box : boxes_) {
    box.first_group = groups;
    groups += detail::divide_up<std::int64_t>(box.size, Kernel::group_size);
  }
  Kernel const kernel{instruction_table_.holding(exec, instructions_),
                      static_cast<int>(instructions_.size()),
                      input_table_.holding(exec, inputs_),
                      static_cast<int>(inputs_.size()),
                      box_table_.holding(exec, boxes_),
                      static_cast<int>(boxes_.size()),
                      source_table_.holding(exec, sources_),
                      rounding_};
  detail::analysis::for_each(exec, "isoblock::runtime::pointwise", groups * lanes, kernel);
}

void Pointwise::run(Execution const& exec) {
  with_space(exec, [&](auto const& space) {
    return real_ == io::Number::float32 ? this->run_in<float>(space) : this->run_in<double>(space);
  });
}

}  // namespace isoblock::runtime
