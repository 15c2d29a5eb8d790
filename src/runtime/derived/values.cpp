// The kernels that give arguments their values: from a formula, from another rank, or from another level.

#include "../any_reader.hpp"
#include "../maps.hpp"
#include "differences.hpp"
#include "kernels.hpp"

#include <isoblock/detail/backend/launch.hpp>

namespace isoblock::runtime::derived {
namespace {

namespace formula = detail::formula;
using detail::pick;

/// Samples that a thread reads before it writes any, so that their loads overlap.
template <class Group>
inline constexpr int row_length = Group::size == 1 ? 16 : 8;

/// A row of an operand's samples, which are the means of its faces along its staggered axes but `face_axis`.
template <class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION formula::Row<Real, N> row_of(Operand const& input, int face_axis, Job const& job,
                                                         Line const& line, detail::Steps const& steps) {
  Bytes const in = input.template at<Real>(job, line.start);
  int const axes = face_axis < 0 ? input.staggered : input.staggered & ~(1 << face_axis);
  Real share = 1;
  for (int a = 0; a < 3; ++a) share *= (axes >> a & 1) != 0 ? Real(0.5) : Real(1);
  formula::Row<Real, N> row{};
  ISOBLOCK_ROLLED
  for (int corner = axes;; corner = (corner - 1) & axes) {
    char const* const first = in.first + (corner & 1) * in.strides[0] + (corner >> 1 & 1) * in.strides[1] +
                              (corner >> 2) * in.strides[2];
    auto const values =
        AnyLine{{first, pick(in.strides, line.axis)}, input.type, Rounding::nearest}.at<Real, N>(steps);
    if (axes == 0) return {values};
    for (int n = 0; n < N; ++n) row.lanes[n] += detail::product(share, values[n]);
    if (corner == 0) return row;
  }
}

/// Calls `row_at(steps)` for each row of a line, and writes what it gives.
template <class Real, int N, class RowAt>
KOKKOS_FORCEINLINE_FUNCTION void write_rows(Operand const& result, Job const& job, Line const& line,
                                            RowAt const& row_at) {
  Bytes const out = result.template at<Real>(job, line.start);
  std::int64_t const step = pick(out.strides, line.axis);
  ISOBLOCK_ROLLED
  for (int done = 0; done < line.count; done += N) {
    formula::Row<Real, N> const row = row_at(detail::Steps{done, line.count - 1, 1});
    ISOBLOCK_UNROLL
    for (int n = 0; n < N; ++n) {
      if (done + n < line.count) *reinterpret_cast<Real*>(out.first + (done + n) * step) = row.lanes[n];
    }
  }
}

/// An argument that is only a stored field.
template <class Real>
struct Copy {
  static constexpr int threads = 1 << group_bits;
  static constexpr int groups_per_core = 3;
  using Shared = detail::NothingShared;

  Jobs<Job> jobs;
  Operand input;
  Operand result;
  int face_axis;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return jobs.items; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    constexpr int N = row_length<Group>;
    jobs.for_each_line(group, item, [&](Job const& job, Line const& line) {
      write_rows<Real, N>(result, job, line, [&](detail::Steps const& steps) {
        return row_of<Real, N>(input, face_axis, job, line, steps);
      });
    });
  }
};

template <class Real>
struct Evaluate {
  static constexpr int threads = 1 << group_bits;
  static constexpr int groups_per_core = 2;
  using Shared = detail::NothingShared;

  Jobs<Job> jobs;
  Evaluation const* evaluation;
  Operand result;
  int face_axis;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return jobs.items; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    constexpr int N = row_length<Group>;
    jobs.for_each_line(group, item, [&](Job const& job, Line const& line) {
      int const moving_axes = evaluation->map == Map::none ? 1 << line.axis : formula::all_axes;
      formula::Slots<Real, N> slots;
      write_rows<Real, N>(result, job, line, [&](detail::Steps const& steps) {
        if (evaluation->uses_position) load_positions(job, line, steps, slots.rows);
        ISOBLOCK_ROLLED
        for (int n = 0; n < evaluation->input_count; ++n)
          slots.rows[formula::first_field_slot + n] =
              row_of<Real, N>(evaluation->inputs[n], face_axis, job, line, steps);
        return formula::run<Real>(evaluation->instructions, evaluation->length, slots.rows, moving_axes);
      });
    });
  }

  template <int N>
  KOKKOS_FORCEINLINE_FUNCTION void load_positions(Job const& job, Line const& line,
                                                  detail::Steps const& steps,
                                                  formula::Row<Real, N>* slots) const {
    auto const coordinate = [&](int a, int step) {
      Ruler const& ruler = evaluation->rulers[a];
      return ruler.at(ruler.wrapped(job.first[a] + pick(line.start, a) + step, job.refinement),
                      a == face_axis ? -0.5 : 0, job.refinement);
    };
    isoblock::Point<3> const start{coordinate(0, 0), coordinate(1, 0), coordinate(2, 0)};
    ISOBLOCK_ROLLED
    for (int n = 0; n < N; ++n) {
      double const moved = coordinate(line.axis, steps(n));
      isoblock::Point<3> point{};
      for (int a = 0; a < 3; ++a) point[a] = a == line.axis ? moved : start[a];
      if (evaluation->map != Map::none) point = AnyMap<3>::turned(evaluation->map, point);
      for (int a = 0; a < 3; ++a) slots[a].lanes[n] = static_cast<Real>(point[a]);
    }
  }
};

/// Five coarse cells in a row, and a fine one within the middle of them.
struct Between {
  Kokkos::Array<double, 4> gaps;
  double offset;  ///< From the middle one to the fine one.

  /// From the samples that a derivative would take, of which `value_at(step)` gives each.
  template <class ValueAt>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double operator()(ValueAt const& value_at) const {
    Kokkos::Array<double, 5> values{};
    ISOBLOCK_ROLLED
    for (int n = 1; n <= 4; ++n) {
      int const place = n < 4 || !Kokkos::isfinite(values[1]) ? n : 0;
      if (n == 4 && Kokkos::isfinite(values[1] + values[3])) break;
      values[place] = value_at(place - 2);
    }
    double const lower = (values[2] - values[1]) / gaps[1];
    double const half_bend = ((values[3] - values[2]) / gaps[2] - lower) / (gaps[1] + gaps[2]);
    Fit const fit = Kokkos::isfinite(half_bend) ? Fit{lower + product(gaps[1], half_bend), 2 * half_bend}
                                                : one_sided(values, gaps);
    return values[2] +
           (Kokkos::isfinite(fit.slope) ? product(offset, fit.slope + product(offset / 2, fit.bend)) : 0);
  }
};

template <class Real>
struct Resample {
  static constexpr int threads = 1 << group_bits;
  static constexpr int groups_per_core = 3;
  using Shared = detail::NothingShared;

  Jobs<Resampling> jobs;
  Planes planes;
  Rulers rulers;
  int dimension;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return jobs.items; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    jobs.for_each_line(group, item, [&](Resampling const& job, Line const& line) {
      for (int plane = 0; plane < planes.count; ++plane) {
        Real* const scratch = reinterpret_cast<Real*>(planes.scratch) + plane * planes.scratch_size;
        Small3 sample = line.start;
        ISOBLOCK_ROLLED
        for (int n = 0; n < line.count; ++n) {
          scratch[job.place.of(sample)] = static_cast<Real>(value(job, sample, scratch, plane));
          for (int a = 0; a < 3; ++a) sample[a] += a == line.axis ? 1 : 0;
        }
      }
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION double value(Resampling const& job, Small3 const& sample, Real const* scratch,
                                           int plane) const {
    if (job.kind == Resampling::Kind::missing) return NAN;
    if (job.kind == Resampling::Kind::received)
      return reinterpret_cast<Real const*>(
          planes.received)[plane * planes.received_size + job.source.of(sample)];
    return job.kind == Resampling::Kind::from_finer ? coarsened(job, sample, scratch)
                                                    : interpolated(job, sample, scratch);
  }

  /// The mean of the fine cells round a coarse one's centre, less what the field's bend adds to that.
  KOKKOS_FORCEINLINE_FUNCTION double coarsened(Resampling const& job, Small3 const& sample,
                                               Real const* scratch) const {
    auto const ratio = static_cast<int>(job.source_refinement / job.refinement);
    Index3 fine{};
    Small3 first{};
    for (int a = 0; a < 3; ++a) {
      fine[a] = a < dimension ? (job.first[a] + sample[a]) * ratio + (ratio - 1) / 2 : 0;
      first[a] = static_cast<int>(fine[a] - job.source_first[a]);
    }
    Real const* const corner = scratch + job.source.of(first);
    if (ratio % 2 == 1) return *corner;
    Small3 const strides = job.source.strides;
    // Of those cells, the ones on one side along an axis, moved by some steps along it.
    auto const layer = [&](int axis, int steps) {
      double sum = 0;
      for (int n = 0; n < 1 << dimension; ++n) {
        if ((n >> axis & 1) != 0) continue;
        sum += corner[(n & 1) * strides[0] + (n >> 1 & 1) * strides[1] + (n >> 2) * strides[2] +
                      steps * pick(strides, axis)];
      }
      return product(sum, 1.0 / (1 << (dimension - 1)));
    };
    double value = product(layer(0, 0) + layer(0, 1), 0.5);
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a >= dimension) continue;
      auto const at = [&](int steps) { return rulers[a].at(fine[a], steps, job.source_refinement); };
      double const gap = at(1) - at(0);
      double const lower = layer(a, 0);
      double const upper = layer(a, 1);
      double const slope = (upper - lower) / gap;
      double const below = (slope - (lower - layer(a, -1)) / (at(0) - at(-1))) / (at(1) - at(-1));
      double const above = ((layer(a, 2) - upper) / (at(2) - at(1)) - slope) / (at(2) - at(0));
      double const half_bend = !Kokkos::isfinite(below)  ? above
                               : Kokkos::isfinite(above) ? (below + above) / 2
                                                         : below;
      if (Kokkos::isfinite(half_bend)) value -= product(half_bend, product(gap, gap) / 4);
    }
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION double interpolated(Resampling const& job, Small3 const& sample,
                                                  Real const* scratch) const {
    std::int64_t const factor = job.refinement / job.source_refinement;
    Kokkos::Array<Between, 3> between{};
    Small3 middle{};
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a >= dimension) continue;
      std::int64_t const fine = job.first[a] + sample[a];
      std::int64_t const coarse = fine / factor;
      auto const at = [&](int steps) { return rulers[a].at(coarse, steps, job.source_refinement); };
      for (int n = 0; n < 4; ++n) between[a].gaps[n] = at(n - 1) - at(n - 2);
      between[a].offset = rulers[a].at(fine, 0, job.refinement) - at(0);
      middle[a] = static_cast<int>(coarse - job.source_first[a]);
    }
    Real const* const centre = scratch + job.source.of(middle);
    Small3 const strides = job.source.strides;
    auto const row = [&](Real const* at) {
      return between[0]([&](int step) { return at[step * strides[0]]; });
    };
    auto const sheet = [&](Real const* at) {
      return dimension < 2 ? row(at) : between[1]([&](int step) { return row(at + step * strides[1]); });
    };
    return dimension < 3 ? sheet(centre)
                         : between[2]([&](int step) { return sheet(centre + step * strides[2]); });
  }
};

template <template <class> class Kernel, class SomeJob, class... Rest>
void launch_in(io::Number real, char const* label, Execution const& exec, Jobs<SomeJob> const& jobs,
               Rest const&... rest) {
  with_space(exec, [&](auto const& space) {
    if (real == io::Number::float32)
      return detail::launch(label, space, Kernel<float>{jobs, rest...}, jobs.items, 0);
    detail::launch(label, space, Kernel<double>{jobs, rest...}, jobs.items, 0);
  });
}

}  // namespace

void evaluate(Execution const& exec, io::Number real, Jobs<Job> const& jobs, Program const& program,
              Operand const& result, int face_axis) {
  if (program.copied)
    return launch_in<Copy>(real, "isoblock::copy", exec, jobs, *program.copied, result, face_axis);
  launch_in<Evaluate>(real, "isoblock::evaluate", exec, jobs, program.evaluation, result, face_axis);
}

void resample(Execution const& exec, io::Number real, Jobs<Resampling> const& jobs, Planes const& planes,
              Rulers const& rulers, int dimension) {
  launch_in<Resample>(real, "isoblock::resample", exec, jobs, planes, rulers, dimension);
}

}  // namespace isoblock::runtime::derived
