#include "../dispatch.hpp"
#include "differences.hpp"
#include "kernels.hpp"

#include <isoblock/detail/backend/launch.hpp>

namespace isoblock::runtime::derived {
namespace {

using detail::pick;

/// What a component's name stands for, from a kind and the one before its x.
KOKKOS_FORCEINLINE_FUNCTION int axis_of(Differential kind, Differential along_x) {
  return static_cast<int>(kind) - static_cast<int>(along_x);
}

/// One sample of `Count` arguments, which moves along a line.
template <class T, int Count>
struct Cursor {
  Kokkos::Array<T const*, Count> at{};
  Small3 strides{};
  int step = 0;
  Spacings spacings{};
  int stretched_axis;  ///< The line's, if its samples have spacings of their own.
  char* out;
  std::int64_t out_step;

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Cursor(Real /*of_planes*/, Stencil const& stencil, Job const& job,
                                     Line const& line)
      : stretched_axis(job.has_own_spacings[line.axis] ? line.axis : -1) {
    ISOBLOCK_UNROLL
    for (int c = 0; c < Count; ++c) {
      Bytes const found = stencil.arguments[c].template at<Real>(job, line.start);
      at[c] = detail::in_device_memory(reinterpret_cast<T const*>(found.first));
      for (int a = 0; c == 0 && a < 3; ++a)
        strides[a] = job.is_flat[a] ? 0 : static_cast<int>(found.strides[a] / std::int64_t{sizeof(T)});
    }
    for (int a = 0; a < 3; ++a)
      spacings[a] = stencil.spacings + job.spacings[a] + (job.has_own_spacings[a] ? line.start[a] : 0);
    step = pick(strides, line.axis);
    Bytes const result = stencil.result.template at<Real>(job, line.start);
    out = result.first;
    out_step = pick(result.strides, line.axis);
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance() {
    for (int c = 0; c < Count; ++c) at[c] += step;
    for (int a = 0; a < 3; ++a) spacings[a] += a == stretched_axis ? 1 : 0;
    out += out_step;
  }

  /// A GPU's line crosses the memory, and its thread would wait for each sample in turn.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int done, int count) const {
    if constexpr (Group::size > 1) {
      constexpr int ahead = 4;
      ISOBLOCK_ROLLED
      for (int n = done == 0 ? 2 : ahead; n <= ahead && done + n <= count; ++n) {
        for (int c = 0; c < Count; ++c) detail::prefetch_address(at[c] + std::int64_t{n} * step);
      }
    }
  }
};

/// Those of a vector on a Cartesian domain, but for `lambda2`.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real of_gradient(Differential kind, Tensor<Real> const& g) {
  if (kind == Differential::q_criterion) return q_of(g);
  if (kind == Differential::divergence) return trace_of(g);
  Vector<Real> const curl = curl_of(g);
  return kind == Differential::vorticity ? length_of(curl)
                                         : pick(curl, axis_of(kind, Differential::vorticity_x));
}

/// The usual case, at the speed of a GPU's memory: central differences on a Cartesian domain, with no faces,
/// `lambda2` or `curvature`. It marks the tiles in which a value is not finite, for `General` to mend.
template <class T, class Real, int Count, bool IsEven>
struct Central {
  static constexpr int threads = 1 << group_bits;
  static constexpr int groups_per_core = IsEven || Count == 1 ? 3 : 2;
  using Shared = detail::NothingShared;

  Jobs<Job> jobs;
  Stencil stencil;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return jobs.items; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    jobs.for_each_line(group, item, [&](Job const& job, Line const& line) {
      Cursor<T, Count> cursor(Real(), stencil, job, line);
      Vector<Real> weights{};
      for (int a = 0; a < 3; ++a) {
        Spacing const& first = *cursor.spacings[a];
        weights[a] =
            static_cast<Real>(stencil.kind == Differential::laplacian ? first.bend[0] : first.slope[0]);
      }
      bool is_finite = true;
      // The line's first and last sample may have a neighbour in another block, and so are runs of their own.
      ISOBLOCK_ROLLED
      for (int n = 0; n < line.count;) {
        Kokkos::Array<int, 6> offsets{};
        int end = line.count;
        ISOBLOCK_UNROLL
        for (int a = 0; a < 3; ++a) {
          bool const is_along = a == line.axis;
          bool const at_lower = job.links >= 0 && line.start[a] == 0 && (!is_along || n == 0);
          bool const to_upper = job.links >= 0 && line.ends_box[a];
          bool const at_upper = to_upper && (!is_along || n + 1 == line.count);
          offsets[2 * a] = (at_lower ? jump(job, 2 * a) : 0) - cursor.strides[a];
          offsets[2 * a + 1] = (at_upper ? jump(job, 2 * a + 1) : 0) + cursor.strides[a];
          if (is_along) end = at_lower || at_upper ? n + 1 : to_upper ? line.count - 1 : line.count;
        }
        ISOBLOCK_ROLLED
        for (; n < end; ++n, cursor.advance()) {
          cursor.template prefetch<Group>(n, line.count);
          Real const value = value_at(cursor, offsets, weights);
          is_finite &= Kokkos::isfinite(value);
          *reinterpret_cast<Real*>(cursor.out) = value;
        }
      }
      if (!is_finite) stencil.marks.set(item);
    });
  }

  /// From where a neighbour beyond a face would be to where it is, in elements. It is the same for all
  /// arguments.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int jump(Job const& job, int face) const {
    Link const& link = stencil.links[job.links + face];
    Bytes const* const arrays = stencil.arguments[0].arrays;
    std::int64_t bytes = reinterpret_cast<std::intptr_t>(arrays[link.block].first) -
                         reinterpret_cast<std::intptr_t>(arrays[job.block].first);
    for (int a = 0; a < 3; ++a) bytes += link.shift[a] * arrays[job.block].strides[a];
    return static_cast<int>(bytes / std::int64_t{sizeof(T)});
  }

  /// `weights` are those of even axes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real value_at(Cursor<T, Count> const& cursor,
                                                          Kokkos::Array<int, 6> const& offsets,
                                                          Vector<Real> const& weights) const {
    bool const takes_bends = Count == 1 && stencil.kind == Differential::laplacian;
    Tensor<Real> g{};
    T zero_unless_missing = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < 3 * Count; ++n) {
      int const c = n / 3, a = n % 3;
      T const* const at = cursor.at[c];
      Real const before = at[offsets[2 * a]], here = at[0], after = at[offsets[2 * a + 1]];
      if (a == 0) zero_unless_missing += at[0] - at[0];
      if constexpr (IsEven) {
        g[c][a] = product(weights[a], takes_bends ? (after - here) - (here - before) : after - before);
      } else {
        g[c][a] = takes_bends ? static_cast<Real>(central_bend(before, here, after, cursor.spacings[a]))
                              : central_slope(before, here, after, cursor.spacings[a]);
      }
    }
    if constexpr (Count > 1) return of_gradient(stencil.kind, g) + zero_unless_missing;
    if (takes_bends) return g[0][0] + g[0][1] + g[0][2];
    return zero_unless_missing + (stencil.kind == Differential::gradient_norm
                                      ? length_of(g[0])
                                      : pick(g[0], axis_of(stencil.kind, Differential::ddx)));
  }
};

/// Any derivative, in double.
template <class T, class Real, int Count>
struct General {
  static constexpr int threads = 1 << group_bits;
  static constexpr int groups_per_core = 2;
  using Shared = detail::NothingShared;

  Jobs<Job> jobs;
  Stencil stencil;
  bool only_mends;  ///< It follows `Central`.

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return jobs.items; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    if (only_mends && !stencil.marks.may_have(item)) return;
    jobs.for_each_line(group, item, [&](Job const& job, Line const& line) {
      Cursor<T, Count> cursor(Real(), stencil, job, line);
      std::int64_t in_plane = job.place.of(line.start);
      ISOBLOCK_ROLLED
      for (int n = 0; n < line.count; ++n, cursor.advance(), in_plane += job.place.strides[line.axis]) {
        Real& value = *reinterpret_cast<Real*>(cursor.out);
        if (only_mends && Kokkos::isfinite(value)) continue;
        if (!only_mends) cursor.template prefetch<Group>(n, line.count);
        Vector<double> values{};
        for (int c = 0; c < Count; ++c) values[c] = cursor.at[c][0];
        Tensor<double> slopes = slopes_at(cursor, values);
        value = static_cast<Real>(general(cursor, slopes, values, in_plane, job.place.strides));
      }
    });
  }

  /// All are first taken as central, with no branch between their loads.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tensor<double> slopes_at(Cursor<T, Count> const& cursor,
                                                                     Vector<double> const& values) const {
    Tensor<double> slopes{};
    double sum = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < 3 * Count; ++n) {
      int const c = n / 3, a = n % 3;
      T const* const at = cursor.at[c];
      slopes[c][a] =
          central_slope<double>(at[-cursor.strides[a]], values[c], at[cursor.strides[a]], cursor.spacings[a]);
      sum += slopes[c][a];
    }
    if (Kokkos::isfinite(sum)) return slopes;
    ISOBLOCK_UNROLL
    for (int n = 0; n < 3 * Count; ++n) {
      int const c = n / 3, a = n % 3;
      if (Kokkos::isfinite(slopes[c][a]) || !Kokkos::isfinite(values[c])) continue;
      slopes[c][a] = one_sided_at(cursor.at[c], cursor.strides[a], cursor.spacings[a]).slope;
    }
    return slopes;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double general(Cursor<T, Count> const& cursor, Tensor<double>& g,
                                                           Vector<double> values, std::int64_t in_plane,
                                                           Small3 const& plane_strides) const {
    Differential const kind = stencil.kind;
    Frame const frame{stencil.map, cursor.spacings};
    bool const is_curved = stencil.map != Map::none;
    Vector<double> outflows{};
    int outflow_count = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < 3 * Count; ++n) {
      int const c = n / 3, a = n % 3;
      if (stencil.faces[c][a] == nullptr) continue;
      Real const* const lower = reinterpret_cast<Real const*>(stencil.faces[c][a]) + in_plane;
      double const below = lower[0], above = lower[plane_strides[a]];
      Spacing const& spacing = *cursor.spacings[a];
      g[c][a] = product(above - below, spacing.per_width);
      if (c != a) continue;
      outflows[a] = product(above, spacing.face_per_volume[1]) - product(below, spacing.face_per_volume[0]);
      ++outflow_count;
    }
    if constexpr (Count > 1) {
      if (is_curved) {
        if (kind == Differential::divergence && outflow_count == stencil.count)
          return frame.outflow(outflows);
        frame.make_gradient(g, values);
      }
      if (kind == Differential::lambda2) return lambda2_of(g, stencil.dimension);
      if (!is_curved || kind < Differential::vorticity_x) return of_gradient(kind, g);
      Vector<double> const curl = curl_of(g);
      if (kind <= Differential::vorticity_z)
        return pick(frame.in_world(curl), axis_of(kind, Differential::vorticity_x));
      if (kind == Differential::vorticity_r) return curl[0];
      return kind == Differential::vorticity_phi && stencil.map == Map::spherical ? curl[2] : curl[1];
    } else {
      Vector<double> const gradient = is_curved ? frame.per_length(g[0]) : g[0];
      if (kind == Differential::gradient_norm) return length_of(gradient);
      if (kind < Differential::gradient_norm)
        return pick(is_curved ? frame.in_world(gradient) : gradient, axis_of(kind, Differential::ddx));
      Tensor<double> const second = second_derivatives(cursor, gradient);
      return kind == Differential::laplacian ? trace_of(second) : curvature_of(gradient, second);
    }
  }

  /// Those on the diagonal, and for `curvature` those above it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tensor<double> second_derivatives(
      Cursor<T, Count> const& cursor, Vector<double> const& gradient) const {
    Tensor<double> second{};
    ISOBLOCK_UNROLL
    for (int n = 0; n < 9; ++n) {
      int const c = n / 3, a = n % 3;
      if (a == c) second[c][a] = bend_at(cursor.at[0], cursor.strides[a], cursor.spacings[a]);
      if (a > c && stencil.kind == Differential::curvature)
        second[c][a] = twist_at(cursor.at[0], cursor.strides[a], cursor.spacings[a], cursor.strides[c],
                                cursor.spacings[c]);
    }
    if (stencil.map == Map::none) return second;
    // There, they are the slopes of the gradient's components once each has that component's unit of length.
    Frame const frame{stencil.map, cursor.spacings};
    Vector<double> const units = frame.per_length({1, 1, 1});
    for (int c = 0; c < 3; ++c) {
      for (int a = 0; a < 3; ++a) second[c][a] = product(second[c][a], units[c]);
    }
    frame.make_gradient(second, gradient);
    return second;
  }
};

template <class T, class Real, int Count, class ExecutionSpace>
void differentiate_as(ExecutionSpace const& exec, Jobs<Job> const& jobs, Stencil const& stencil, Task task) {
  bool const is_usual = stencil.is_usual();
  auto const launch = [&](auto const& kernel) {
    detail::launch("isoblock::differentiate", exec, kernel, jobs.items, 0);
  };
  bool const starts_central = is_usual && task != Task::mend;
  if (starts_central && stencil.is_even) launch(Central<T, Real, Count, true>{jobs, stencil});
  if (starts_central && !stencil.is_even) launch(Central<T, Real, Count, false>{jobs, stencil});
  if (task != Task::central) launch(General<T, Real, Count>{jobs, stencil, is_usual});
}

template <class T, class Real, class ExecutionSpace>
void differentiate_as(ExecutionSpace const& exec, Jobs<Job> const& jobs, Stencil const& stencil, Task task) {
  if (stencil.kind >= Differential::divergence)
    return differentiate_as<T, Real, 3>(exec, jobs, stencil, task);
  differentiate_as<T, Real, 1>(exec, jobs, stencil, task);
}

}  // namespace

bool Stencil::is_usual() const {
  for (int n = 0; n < 9; ++n) {
    if (faces[n / 3][n % 3] != nullptr) return false;
  }
  return map == Map::none && kind != Differential::lambda2 && kind != Differential::curvature;
}

void differentiate(Execution const& exec, io::Number real, Jobs<Job> const& jobs, Stencil const& stencil,
                   Task task) {
  with_space(exec, [&](auto const& space) {
    if (real == io::Number::float32) return differentiate_as<float, float>(space, jobs, stencil, task);
    if (stencil.arguments[0].type == io::Number::float32)
      return differentiate_as<float, double>(space, jobs, stencil, task);
    differentiate_as<double, double>(space, jobs, stencil, task);
  });
}

}  // namespace isoblock::runtime::derived
