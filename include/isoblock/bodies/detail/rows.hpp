#pragma once

#include <isoblock/bodies/detail/join_runs.hpp>
#include <isoblock/bodies/detail/outline.hpp>

// From the tallies of all clumps to the columns of the table, in the order of `body_columns`. Row 0 of each
// column is the rest.
namespace isoblock::detail::census {

/// One step of a merge sort of distinct keys, in which each finds its place by bisection.
struct MergeKeys {
  std::uint64_t const* from;
  std::uint64_t* to;
  std::int64_t count;
  std::int64_t sorted;  ///< The length of the stretches that are sorted already: a power of two.

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    std::int64_t const own = n & ~(sorted - 1);
    std::int64_t const other = least(own ^ sorted, count);
    std::int64_t const before = lower_bound(from, other, least(other + sorted, count), from[n]) - other;
    to[(own & ~sorted) + n - own + before] = from[n];
  }
};

/// `keys` is used up. Kokkos' own sort would allocate, and take long to compile.
template <class ExecutionSpace>
std::uint64_t const* sorted_keys(Scratch<ExecutionSpace>& scratch, std::uint64_t* keys, std::int64_t count) {
  if (!is_device<ExecutionSpace> && core_count(scratch.exec()) == 1) {
    scratch.exec().fence("isoblock::bodies::sort");
    std::sort(keys, keys + count);
    return keys;
  }
  auto* spare = scratch.template take<std::uint64_t>(count);
  for (std::int64_t sorted = 1; sorted < count; sorted *= 2, std::swap(keys, spare))
    analysis::for_each(scratch.exec(), "isoblock::bodies::sort", count,
                       MergeKeys{keys, spare, count, sorted});
  return keys;
}

/// The libraries of a host and of a GPU differ in the last bit of theirs.
KOKKOS_INLINE_FUNCTION double cube_root(double value) {
  if (!(value > 0 && value <= DBL_MAX)) return value < 0 ? static_cast<double>(NAN) : value;
  // A third of the exponent is within a tenth of the root.
  constexpr std::uint64_t two_thirds_of_bias = std::uint64_t{682} << 52U;
  Strict root = Kokkos::bit_cast<double>(Kokkos::bit_cast<std::uint64_t>(value) / 3 + two_thirds_of_bias);
  for (int n = 0; n < 5; ++n) root = root - (root - value / (root * root)) / 3;
  return root.value;
}

/// The bodies, in the order in which their clumps came.
struct Assembled {
  Tallies bodies;
  Membership const* memberships;  ///< Of each clump.
  analysis::Topology<3> const* topologies;
  int* rows;            ///< Of each body in the columns.
  Point<3>* centroids;  ///< As positions are counted, and perhaps periods away from the table's.

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t key(std::int64_t body) const {
    return body == 0 ? 0 : ~bodies.head(body).first_complement + 1;
  }
};

struct KeyBodies {
  Assembled all;
  std::uint64_t* keys;

  KOKKOS_FUNCTION void operator()(std::int64_t body) const { keys[body] = all.key(body); }
};

struct WriteRows {
  static constexpr double none = std::numeric_limits<double>::quiet_NaN();

  Outline outline;
  Assembled all;
  Tallies moments;
  double* columns;

  KOKKOS_FUNCTION void operator()(std::int64_t body) const {
    int const dimension = outline.frame.dimension;
    bool const is_rest = body == 0;
    double* next = columns + all.rows[body];
    // All NaNs get the same bits.
    auto const write = [&](double value, bool also_of_rest = true) {
      *next = Kokkos::isnan(value) || (is_rest && !(also_of_rest && outline.has_rest)) ? double{none} : value;
      next += all.bodies.rows;
    };
    ExactSum const* const sums = all.bodies.sums(body);
    Extremes const* const extremes = all.bodies.extremes(body);
    double volume = sums[0].value();
    if (outline.counts_cells) volume = product(volume, outline.frame.even_volume(outline.frame.finest));
    write(all.rows[body] - 1);
    write(static_cast<double>(all.bodies.head(body).leaves));
    write(volume);
    bool const is_ball = dimension == 3 || outline.frame.radial_axis >= 0;
    write(is_ball ? cube_root(product(volume, 12 / full_turn)) : Kokkos::sqrt(product(volume, 8 / full_turn)),
          false);
    for (int n = 0; n < outline.integrals + outline.means; ++n)
      write(sums[Tallies::geometric_sums + n].value() / (n < outline.integrals ? 1 : volume));
    for (int n = Tallies::box_extremes; n < outline.extreme_count(); ++n) {
      write(extremes[n].lower());
      write(extremes[n].upper());
    }
    Point<3> const counted = all.centroids[body];
    auto const fineness = static_cast<double>(outline.frame.fineness(outline.frame.finest));
    Point<3> const centroid = generate<3>([&](int a) {
      LeafAxis const& axis = outline.frame.axes[a];
      return outline.counts_cells ? axis.position(axis.in_nodes(counted[a] / 2, fineness)) : counted[a];
    });
    Point<3> const back = generate<3>([&](int a) { return whole_periods(body, a, centroid[a]); });
    for (int a = 0; a < dimension; ++a) write(pick(centroid, a) - pick(back, a));
    for (int a = 0, n = 0; outline.has_moments && a < dimension; ++a) {
      for (int b = a; b < dimension; ++b, ++n) {
        double const moment = moments.sums(body)[n].value();
        write(outline.counts_cells ? from_half_cells(moment, sums[0].value(), counted, a, b) : moment, false);
      }
    }
    for (int a = 0; a < dimension; ++a) write(extremes[a].lower() - pick(back, a));
    for (int a = 0; a < dimension; ++a) write(extremes[a].upper() - pick(back, a));
    for (int a = 0; a < dimension; ++a) write(all.topologies[body].wraps[a], false);
    if (outline.has_wall_area) write(sums[outline.wall_sum()].value(), false);
  }

  /// `moment` is about the whole half cell that is nearest to the centroid.
  [[nodiscard]] KOKKOS_FUNCTION double from_half_cells(Strict moment, Strict cells, Point<3> const& centroid,
                                                       int a, int b) const {
    Frame const& frame = outline.frame;
    auto const miss = [&](int axis) { return pick(centroid, axis) - Kokkos::round(pick(centroid, axis)); };
    auto const unit = [&](int axis) {
      return pick(frame.axes, axis).spacing / static_cast<double>(2 * frame.fineness(frame.finest));
    };
    return ((moment - cells * miss(a) * miss(b)) * unit(a) * unit(b) * frame.even_volume(frame.finest)).value;
  }

  /// How far a body must move back for its centroid to lie in the domain.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double whole_periods(std::int64_t body, int a,
                                                                 double centroid) const {
    LeafAxis const& axis = outline.frame.axes[a];
    bool const is_straight = outline.frame.map != MapKind::other && axis.period == axis.length;
    if (!is_straight || (all.bodies.head(body).shifted_axes >> a & 1) == 0 || Kokkos::isnan(centroid))
      return 0;
    return product(Kokkos::floor((centroid - axis.origin) / axis.period), axis.period);
  }
};

/// Finds each body's row and centroid.
struct PlaceBodies {
  Outline outline;
  Assembled all;
  std::uint64_t const* keys;

  KOKKOS_FUNCTION void operator()(std::int64_t body) const {
    Frame const& frame = outline.frame;
    all.rows[body] = lower_bound(keys, 0, all.bodies.rows, all.key(body));
    ExactSum const* const sums = all.bodies.sums(body);
    double const volume = sums[0].value();
    Point<3> centroid{};
    Point<3> const periods = outline.periods();
    bool is_unknown = false;
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a >= frame.dimension) break;
      LeafAxis const& axis = frame.axes[a];
      centroid[a] = sums[1 + a].value() / volume;
      bool const wraps = all.topologies[body].wraps[a] != 0;
      if (axis.period == 0 || !(wraps || (all.bodies.head(body).shifted_axes >> a & 1) != 0)) continue;
      is_unknown = is_unknown || Kokkos::isnan(axis.period);
      centroid[a] += wraps ? double{WriteRows::none}
                           : product(sums[outline.sum_count() + a].value() / volume, periods[a]);
    }
    all.centroids[body] =
        generate<3>([&](int a) { return is_unknown ? double{WriteRows::none} : centroid[a]; });
  }
};

struct JudgeClumps {
  Assembled all;
  Point<3> periods;
  bool counts_cells;
  Verdict* verdicts;

  KOKKOS_FUNCTION void operator()(std::int64_t clump) const {
    Membership const member = all.memberships[clump];
    Verdict verdict{all.centroids[member.row], all.rows[member.row] - 1};
    for (int a = 0; a < 3; ++a) {
      if (counts_cells) verdict.centroid[a] = Kokkos::round(verdict.centroid[a]);
      if (member.shift[a] != 0)
        verdict.centroid[a] -= product(static_cast<double>(member.shift[a]), periods[a]);
    }
    verdicts[clump] = verdict;
  }
};

struct NameBodies {
  int const* piece_clumps;
  Verdict const* verdicts;
  int* piece_bodies;

  KOKKOS_FUNCTION void operator()(std::int64_t piece) const {
    piece_bodies[piece] = static_cast<int>(verdicts[piece_clumps[piece]].body);
  }
};

/// Joins clumps into bodies, and numbers those. With no links, each clump is a body, and keeps its tally.
template <class ExecutionSpace>
Assembled assemble(Scratch<ExecutionSpace>& scratch, Outline const& outline, Tallies const& clumps,
                   Link const* links, std::int64_t link_count) {
  ExecutionSpace const& exec = scratch.exec();
  analysis::Assembly<3> const joined =
      link_count == 0 ? analysis::separate_pieces<3>(scratch, clumps.rows)
                      : analysis::join_pieces<3>(scratch, clumps.rows, links, link_count);
  Assembled all{clumps, joined.memberships, joined.topologies, scratch.template take<int>(joined.count),
                scratch.template take<Point<3>>(joined.count)};
  if (link_count != 0) {
    all.bodies = empty_tallies(scratch, joined.count, clumps.extreme_count,
                               clumps.sum_count + (outline.frame.is_periodic() ? 3 : 0));
    merge_clumps(exec, outline.frame, clumps, all.memberships, all.bodies);
  }
  auto* const keys = scratch.template take<std::uint64_t>(joined.count);
  analysis::for_each(exec, "isoblock::bodies::key", joined.count, KeyBodies{all, keys});
  analysis::for_each(exec, "isoblock::bodies::place_bodies", joined.count,
                     PlaceBodies{outline, all, sorted_keys(scratch, keys, joined.count)});
  return all;
}

}  // namespace isoblock::detail::census
