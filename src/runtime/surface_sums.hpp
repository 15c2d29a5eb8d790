#pragma once

// Sums over a mesh, in a row for each bin. A simplex is cut into a piece for each bin that it reaches. Each
// chunk of simplices has a table of its own, to which its pieces are added in their order. So no sum is
// atomic, the bits are the same on every back end, and a bin is as precise as its own terms are.

#include "position_formula.hpp"

#include <isoblock/detail/domain/cell_range.hpp>
#include <isoblock/detail/mesh/kernels.hpp>
#include <isoblock/detail/passes/measurement.hpp>
#include <isoblock/runtime/extractor.hpp>

namespace isoblock::runtime {

/// Each number of a chunk's table is this many sums, which take the pieces in turn and so can run at once.
inline constexpr int table_strands = 8;

inline constexpr int simplex_batch = 128;

struct SumColumn {
  enum class Kind { area, wall_area, integral, flux };
  /// How many one launch sums.
  static constexpr int most = 6;

  Kind kind;
  Kokkos::Array<double const*, 3> values{};  ///< At the vertices: the integrand, or the flux's components.
};

/// Tells from a simplex's cell whether it counts, and whether it closes the surface at a wall.
template <int Dim>
struct SimplexCells {
  std::int64_t const* ids;  ///< May be null if there is no region, and no closed axis.
  Lattice<Dim> lattice;
  detail::CellRange<Dim> region;
  unsigned closed_axes;
  bool is_curved;

  KOKKOS_FORCEINLINE_FUNCTION bool counts(std::int64_t simplex, detail::Facet<Dim> const& facet,
                                          bool& is_on_wall) const {
    if (ids == nullptr) return true;
    // An id is slow to take apart, and a flat domain's walls face along its axes.
    int facing = 0;
    for (int a = 0; a < Dim; ++a) facing += facet.normal[a].value != 0 ? 1 : 0;
    if (!region.is_given && !is_curved && facing > 1) return true;
    Edge<Dim> const cell = lattice.edge(Dim * ids[simplex]);
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const from_first = cell.lower[a] + lattice.below[a];
      is_on_wall |=
          (closed_axes >> a & 1) != 0 && (from_first == 0 || from_first + 2 == lattice.extent(a, cell.sheet));
    }
    return region.holds(lattice, cell.lower, cell.sheet);
  }
};

/// The field that is binned.
template <int Dim>
struct BinnedValues {
  double const* values = nullptr;  ///< Null if all is one row.
  int stride = 1;                  ///< From vertex to vertex.
  BinEdges edges{};
  PositionFormula<Dim> formula{};  ///< If it is one.
};

/// What one launch sums.
template <int Dim>
struct ChunkedSimplices {
  isoblock::Point<Dim> const* vertices;
  std::int32_t const* simplices;
  std::int8_t const* directions;
  SimplexCells<Dim> cells;
  BinnedValues<Dim> by;
  SumColumn const* columns = nullptr;
  int column_count = 0;
  int row_count = 0;
  std::int64_t begin = 0;  ///< Of a level's simplices.
  std::int64_t end = 0;
  std::int64_t chunk_size = 0;
  double* tables = nullptr;  ///< By chunk, row, column and strand.

  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return static_cast<int>(detail::divide_up(end - begin, chunk_size));
  }
  [[nodiscard]] KOKKOS_FUNCTION int table_size() const { return row_count * column_count * table_strands; }
};

/// Fills each chunk's table. The pieces' order is by batch of `Threads` simplices, then by `WrappedPart`, by
/// simplex and by row. Only with `MayWrap` has it the interpreter, which takes many of a GPU's registers.
template <int Dim, bool MayWrap, int Threads = simplex_batch>
struct SumChunks {
  static constexpr int threads = Threads;
  static constexpr int groups_per_core = MayWrap ? 4 : 6;
  /// The pieces that a group lists at once.
  static constexpr int window = 3 * threads;
  struct Shared {
    Kokkos::Array<Kokkos::Array<double, window + table_strands>, SumColumn::most> terms;
    Kokkos::Array<int, window> rows;
    int first_row;
    int last_row;
  };

  ChunkedSimplices<Dim> of;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return of.items(); }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, [[maybe_unused]] Shared& shared,
                                              int chunk) const {
    double* const table = of.tables + std::int64_t{chunk} * of.table_size();
    for (int n = group.rank; n < of.table_size(); n += Group::size) table[n] = 0;
    std::int64_t const chunk_end = detail::least(of.begin + (chunk + 1) * of.chunk_size, of.end);
    for (std::int64_t first = of.begin + chunk * of.chunk_size; first < chunk_end; first += threads) {
      if constexpr (Group::size == 1) {
        add_alone(first, detail::least(first + threads, chunk_end), table);
      } else {
        static_assert(Group::size == threads);
        add_together(group, shared,
                     first + group.rank < chunk_end ? simplex_at(first + group.rank) : Simplex{}, table);
      }
    }
  }

 private:
  struct Simplex {
    Kokkos::Array<std::int32_t, Dim> corners;
    detail::Facet<Dim> facet;
    AtCorners<Dim> values;  ///< That are binned.
    int part_count;         ///< 0 if it does not count.
    bool is_wrapped;
    bool is_on_wall;
  };

  /// A part of a simplex, which is all of it unless it is wrapped.
  struct Part {
    AtCorners<Dim> values;
    RowSpan span;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto positions_of(Simplex const& simplex) const {
    return detail::generate<Dim>([&](int v) {
      return detail::generate<Dim>([&](int a) { return of.vertices[simplex.corners[v]][a]; });
    });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Simplex simplex_at(std::int64_t row) const {
    Simplex simplex{};
    simplex.corners = detail::generate<Dim>([&](int v) { return of.simplices[Dim * row + v]; });
    auto const positions = positions_of(simplex);
    if (of.by.values != nullptr) {
      simplex.values = detail::generate<Dim>(
          [&](int v) { return of.by.values[std::int64_t{simplex.corners[v]} * of.by.stride]; });
    }
    prefetch_after(row);
    simplex.facet = detail::Facet<Dim>::of(positions, Dim == 1 ? of.directions[simplex.corners[0]] : 1);
    int const wrapped_parts = !MayWrap ? 0 : of.by.formula.part_count(positions);
    simplex.is_wrapped = wrapped_parts > 0;
    if (of.cells.counts(row, simplex.facet, simplex.is_on_wall))
      simplex.part_count = detail::greatest(wrapped_parts, 1);
    return simplex;
  }

  /// Asks the cache for what a later batch reads.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_after(std::int64_t row) const {
    std::int64_t const vertex = of.simplices[Dim * detail::least(row + threads, of.end - 1) + Dim / 2];
    detail::prefetch_address(of.vertices + vertex);
    if (!ISOBLOCK_ON_DEVICE) return;
    detail::prefetch_address(of.simplices + Dim * detail::least(row + 2 * threads, of.end - 1));
    if (of.by.values != nullptr) detail::prefetch_address(of.by.values + vertex * of.by.stride);
    ISOBLOCK_ROLLED
    for (int column = 0; column < of.column_count; ++column) {
      for (int a = 0; a < Dim; ++a) {
        if (double const* const values = of.columns[column].values[a])
          detail::prefetch_address(values + vertex);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Part part_of(Simplex const& simplex, int number,
                                           [[maybe_unused]] WrappedPart<Dim>& wrapped) const {
    if (number >= simplex.part_count) return {};
    if (of.by.values == nullptr) return {{}, {0, 1}};
    auto values = simplex.values;
    if constexpr (MayWrap) {
      if (simplex.is_wrapped) {
        PositionFormula<Dim>::find_part(of.by.formula, positions_of(simplex), number, wrapped);
        if (wrapped.size == 0) return {};
        values = wrapped.values;
      }
    }
    return {values, of.by.edges.template rows_of<Dim>(values)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static double term_of(SumColumn const& column,
                                                                  Simplex const& simplex,
                                                                  Share<Dim> const& share) {
    auto const weighted = [&](double const* values) {
      detail::Strict sum = detail::product(share.weights[0], values[simplex.corners[0]]);
      for (int v = 1; v < Dim; ++v) sum += detail::product(share.weights[v], values[simplex.corners[v]]);
      return sum;
    };
    if (column.kind == SumColumn::Kind::area) return (simplex.facet.size * share.size).value;
    if (column.kind == SumColumn::Kind::wall_area)
      return simplex.is_on_wall ? (simplex.facet.size * share.size).value : 0;
    if (column.kind == SumColumn::Kind::integral)
      return (simplex.facet.size * weighted(column.values[0])).value;
    detail::Strict flux = 0.0;
    for (int a = 0; a < Dim; ++a) flux += simplex.facet.normal[a] * weighted(column.values[a]);
    return flux.value;
  }

  /// Calls `visit(n, column, term)` for a part's pieces from `first` to before `last`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_term(Simplex const& simplex, Part const& part,
                                                 WrappedPart<Dim> const& wrapped, int first, int last,
                                                 Visit const& visit) const {
    if (first >= last) return;
    of.by.edges.template for_each_share<Dim>(
        part.values, part.span, first, last, [&](int n, Share<Dim> share) {
          if (MayWrap && simplex.is_wrapped) share = wrapped.of_simplex(share);
          ISOBLOCK_ROLLED
          for (int column = 0; column < of.column_count; ++column)
            visit(n, column, term_of(of.columns[column], simplex, share));
        });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int place_of(int row, int column, int piece) const {
    return (row * of.column_count + column) * table_strands + (piece & (table_strands - 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_alone(std::int64_t first, std::int64_t last, double* table) const {
    for (int number = 0, most_parts = 1; number < most_parts; ++number) {
      int pieces = 0;
      // Most simplices lie wholly in the row of the one before.
      RowBounds likely{};
      for (std::int64_t row = first; row < last; ++row) {
        Simplex const simplex = simplex_at(row);
        most_parts = detail::greatest(most_parts, simplex.part_count);
        if (number >= simplex.part_count) continue;
        if (of.by.values == nullptr || (!simplex.is_wrapped && likely.holds<Dim>(simplex.values))) {
          for (int column = 0; column < of.column_count; ++column)
            table[place_of(likely.row, column, pieces)] +=
                term_of(of.columns[column], simplex, Share<Dim>::whole());
          ++pieces;
          continue;
        }
        WrappedPart<Dim> wrapped;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is seldom needed
        Part const part = part_of(simplex, number, wrapped);
        for_each_term(simplex, part, wrapped, 0, part.span.count, [&](int n, int column, double term) {
          table[place_of(part.span.first + n, column, pieces + n)] += term;
        });
        pieces += part.span.count;
        likely = of.by.edges.bounds_of(part.span.first + part.span.count / 2);
      }
    }
  }

  /// Each thread lists the pieces of its simplex.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void add_together(Group const& group, Shared& shared, Simplex const& simplex,
                                                double* table) const {
    // One scan counts the pieces, and above this bit the simplices that have another part.
    constexpr int has_more = 1 << 22;
    static_assert((Bins::most + 3) * threads < has_more);
    WrappedPart<Dim> wrapped;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is seldom needed
    ISOBLOCK_ROLLED
    for (int number = 0, total = has_more; total >= has_more && (MayWrap || number == 0); ++number) {
      Part const part = part_of(simplex, number, wrapped);
      int const last_row = part.span.first + part.span.count - 1;
      group.sync();
      if (group.rank == 0) {
        shared.first_row = part.span.count > 0 ? part.span.first : of.row_count;
        shared.last_row = last_row;
      }
      int const before =
          group.sum_before(part.span.count + (number + 1 < simplex.part_count ? has_more : 0), total) %
          has_more;
      // Neighbours are mostly in the same bins, so few threads need an atomic.
      if (part.span.count > 0 && part.span.first < detail::analysis::peek(&shared.first_row))
        Kokkos::atomic_min(&shared.first_row, part.span.first);
      if (last_row > detail::analysis::peek(&shared.last_row)) Kokkos::atomic_max(&shared.last_row, last_row);

      int const pieces = total % has_more;
      ISOBLOCK_ROLLED
      for (int start = 0; start < pieces; start += window) {
        if (start > 0) group.sync();
        for_each_term(simplex, part, wrapped, detail::greatest(start - before, 0),
                      detail::least(start + window - before, part.span.count),
                      [&](int n, int column, double term) {
                        shared.rows[before + n - start] = part.span.first + n;
                        shared.terms[column][before + n - start] = term;
                      });
        group.sync();
        add_listed(group, shared, detail::least(pieces - start, int{window}), table);
      }
    }
  }

  /// Each sum of the table has a thread, which goes through the pieces of its strand. Where the rows are
  /// many, it is the thread of the sum's first piece.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void add_listed(Group const& group, Shared const& shared, int pieces,
                                              double* table) const {
    int const candidates = (shared.last_row - shared.first_row + 1) * table_strands;
    bool const goes_by_piece = candidates > pieces;
    int const per_column = goes_by_piece ? pieces : candidates;
    ISOBLOCK_ROLLED
    for (int job = group.rank; job < per_column * of.column_count; job += Group::size) {
      int const column = job / per_column;
      int const candidate = job - column * per_column;
      int const row = goes_by_piece ? shared.rows[candidate] : shared.first_row + candidate / table_strands;
      int piece = candidate % table_strands;
      if (goes_by_piece) {
        while (shared.rows[piece] != row) piece += table_strands;
        if (piece != candidate) continue;
      }
      double& stored = table[place_of(row, column, piece)];
      double sum = stored;
      // Unrolled, so that the loads overlap. No sum is -0, so adding 0 changes none.
      constexpr int at_once = 8;
      ISOBLOCK_ROLLED
      for (; piece < pieces; piece += at_once * table_strands) {
        ISOBLOCK_UNROLL
        for (int n = 0; n < at_once; ++n) {
          int const some = piece + n * table_strands;
          int const its_row = some < pieces ? shared.rows[some] : -1;
          double const term = some < pieces ? shared.terms[column][some] : 0;
          sum += its_row == row ? term : 0;
        }
      }
      stored = sum;
    }
  }
};

/// Adds up the chunks' tables, with a group for each number.
struct SumTables {
  static constexpr int threads = 128;
  static constexpr int groups_per_core = 8;
  using Shared = detail::LaneRoom<threads>;

  double const* tables;
  int table_count;
  int row_count;
  int column_count;
  double* totals;
  int row_length;  ///< Of `totals`, which has the columns of all launches.

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return row_count * column_count; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int number) const {
    detail::LaneSums<threads, 1, Group> lanes;
    for (int table = group.rank; table < table_count; table += Group::size) {
      double const* const strands = tables + (std::int64_t{table} * items() + number) * table_strands;
      for (int n = 0; n < table_strands; ++n) lanes[table][0] += strands[n];
    }
    double* const total = totals + std::int64_t{number / column_count} * row_length + number % column_count;
    lanes.add_up(group, shared.data(), [&](int /*unused*/, double sum) { *total = sum; });
  }
};

}  // namespace isoblock::runtime
