#pragma once

#include <isoblock/components/detail/compact.hpp>
#include <isoblock/mpi/blocks.hpp>

#include <tuple>

namespace isoblock {
namespace mpi {

/// A numbering of the whole surface's vertices from 0, without gaps.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct GlobalIds {
  /// For each vertex of this rank's mesh. A vertex that several ranks hold has the same id on each.
  Kokkos::View<std::int64_t*, MemorySpace> ids;
  /// The ids of the vertices that this rank owns, which are those that no lower rank holds.
  Range owned;
  std::int64_t global_count = 0;
};

}  // namespace mpi

namespace detail {

/// One rank's copy of a vertex that others may hold too.
struct VertexCopy {
  std::int64_t edge_id;
  std::int64_t row;
  int level;
  int rank;
};

struct NumberedRow {
  std::int64_t row;
  std::int64_t id;
};

/// A shared vertex is where this rank's simplices end, so only the rim of its mesh need travel. Round any
/// other vertex, each neighbour is met once on the way in and once on the way out, and their hashes cancel.
template <class ExecutionSpace, class MeshType>
std::vector<VertexCopy> rim_vertices(ExecutionSpace const& exec, MeshType const& mesh) {
  constexpr int Dim = MeshType::dimension;
  if (Dim == 1 || mesh.vertex_count() == 0) return {};
  analysis::Scratch<ExecutionSpace> balance_memory;
  analysis::Scratch<ExecutionSpace> offset_memory;
  analysis::Scratch<ExecutionSpace> rim_memory;
  std::uint64_t* const balances = balance_memory.filled(exec, mesh.vertex_count(), std::uint64_t{0});
  auto const* const corners = mesh.simplices.data();
  analysis::for_each(
      exec, "isoblock::mpi::balance", mesh.simplex_count() * Dim, KOKKOS_LAMBDA(std::int64_t n) {
        auto const* const simplex = corners + n / Dim * Dim;
        std::uint64_t const change = Dim == 2
                                         ? static_cast<std::uint64_t>(2 * (n % 2) - 1)
                                         : scramble(static_cast<std::uint64_t>(simplex[(n + 1) % Dim])) -
                                               scramble(static_cast<std::uint64_t>(simplex[(n + 2) % Dim]));
        Kokkos::atomic_add(balances + corners[n], change);
      });
  analysis::Selection const rim = analysis::select_rows(
      exec, mesh.vertex_count(), KOKKOS_LAMBDA(std::int64_t row) { return balances[row] != 0; },
      offset_memory);
  auto* const copies = rim_memory.template take<VertexCopy>(exec, rim.kept);
  std::int64_t const* const edge_ids = mesh.edge_ids.data();
  analysis::for_each(
      exec, "isoblock::mpi::rim", rim.count, KOKKOS_LAMBDA(std::int64_t row) {
        if (rim.keeps(row)) copies[rim.offsets[row]] = VertexCopy{edge_ids[row], row, 0, 0};
      });
  return analysis::download(exec, copies, rim.kept);
}

/// Where the ids of one rank's rows come from, and where they go.
struct Sharing {
  struct Loan {
    std::int64_t owner_row;
    std::int64_t holder_row;
    int owner;
    int holder;
  };

  std::vector<std::int64_t> borrowed;  ///< The rows that a lower rank owns, rising.
  std::vector<Loan> lent;

  /// `copies` meet at the homes of their buckets, which tell the owner and each other holder.
  template <class Spread>
  Sharing(Spread& spread, std::vector<VertexCopy> const& copies, std::vector<LevelRange> const& levels) {
    Collective& ranks = spread.ranks;
    auto const lattice = spread.own->lattice();
    Mail<VertexCopy> posted;
    std::size_t level = 0;
    for (VertexCopy const& copy : copies) {
      while (level + 1 < levels.size() && copy.row >= levels[level].vertices.end) ++level;
      auto const edge = lattice.edge(copy.edge_id);
      posted[spread.buckets->home(edge.sheet, spread.buckets->place_of(edge.lower))].push_back(
          {copy.edge_id, copy.row, static_cast<int>(level), ranks.rank()});
    }
    std::vector<VertexCopy> met = joined(ranks.exchange(posted));
    std::sort(met.begin(), met.end(), [](VertexCopy const& a, VertexCopy const& b) {
      return std::tie(a.level, a.edge_id, a.rank) < std::tie(b.level, b.edge_id, b.rank);
    });
    Mail<Loan> loans;
    for (std::size_t n = 1, first = 0; n < met.size(); ++n) {
      if (met[n].edge_id != met[first].edge_id || met[n].level != met[first].level) first = n;
      if (met[n].rank == met[first].rank) continue;
      Loan const loan{met[first].row, met[n].row, met[first].rank, met[n].rank};
      loans[loan.owner].push_back(loan);
      loans[loan.holder].push_back(loan);
    }
    for (Loan const& loan : joined(ranks.exchange(loans))) {
      if (loan.owner == ranks.rank()) lent.push_back(loan);
      if (loan.holder == ranks.rank()) borrowed.push_back(loan.holder_row);
    }
    std::sort(borrowed.begin(), borrowed.end());
  }

  /// The borrowed rows with their ids, rising. Owned rows are numbered in order from `first_id`.
  [[nodiscard]] std::vector<NumberedRow> exchange_ids(Collective& ranks, std::int64_t first_id) const {
    Mail<NumberedRow> ids;
    for (Loan const& loan : lent) {
      auto const skipped =
          std::lower_bound(borrowed.begin(), borrowed.end(), loan.owner_row) - borrowed.begin();
      ids[loan.holder].push_back({loan.holder_row, first_id + loan.owner_row - skipped});
    }
    std::vector<NumberedRow> rows = joined(ranks.exchange(ids));
    std::sort(rows.begin(), rows.end(),
              [](NumberedRow const& a, NumberedRow const& b) { return a.row < b.row; });
    return rows;
  }
};

struct NumberVertices {
  NumberedRow const* borrowed;
  std::int64_t borrowed_count;
  std::int64_t first_id;
  std::int64_t* ids;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    std::int64_t before = 0;
    for (std::int64_t end = borrowed_count; before < end;) {
      std::int64_t const middle = (before + end) / 2;
      if (borrowed[middle].row < row) {
        before = middle + 1;
      } else {
        end = middle;
      }
    }
    bool const is_borrowed = before < borrowed_count && borrowed[before].row == row;
    ids[row] = is_borrowed ? borrowed[before].id : first_id + row - before;
  }
};

}  // namespace detail

namespace mpi {

/// Numbers the vertices of the surface of which `mesh`, made with `Options::edges`, is this rank's part. The
/// two ends of a periodic axis keep vertices of their own. It is collective, and waits for `exec`.
template <class ExecutionSpace, int Dim, class Coordinates, class MemorySpace, class Real, class Int>
GlobalIds<MemorySpace> global_ids(ExecutionSpace const& exec, Blocks<Dim, Coordinates> const& domain,
                                  Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, MemorySpace>::accessible,
                "isoblock: the execution space cannot read this mesh");
  Kokkos::Profiling::ScopedRegion const region("isoblock::mpi::global_ids");
  auto& spread = detail::SpreadAccess::state(domain);
  detail::Collective& ranks = spread.ranks;
  GlobalIds<MemorySpace> result;
  ranks.together([&] {
    std::int64_t const rows = mesh.vertex_count();
    detail::require(static_cast<std::int64_t>(mesh.edge_ids.size()) == rows,
                    "mesh needs edge ids (Options::edges) to be numbered across ranks");
    detail::Sharing const sharing(spread, detail::rim_vertices(exec, mesh), mesh.levels);
    auto const borrowed = static_cast<std::int64_t>(sharing.borrowed.size());
    std::int64_t const owned = rows - borrowed;
    result.global_count = ranks.sum(owned);
    detail::check_mpi(MPI_Scan(&owned, &result.owned.end, 1, MPI_INT64_T, MPI_SUM, ranks.handle()));
    result.owned.begin = result.owned.end - owned;

    detail::analysis::Scratch<ExecutionSpace> memory;
    auto const* const numbered = memory.copy_of(exec, sharing.exchange_ids(ranks, result.owned.begin));
    result.ids = detail::analysis::allocate<decltype(result.ids)>(exec, "isoblock::mpi::global_ids", rows);
    detail::analysis::for_each(
        exec, "isoblock::mpi::number_vertices", rows,
        detail::NumberVertices{numbered, borrowed, result.owned.begin, result.ids.data()});
    exec.fence("isoblock::mpi::global_ids");
  });
  return result;
}

}  // namespace mpi
}  // namespace isoblock
