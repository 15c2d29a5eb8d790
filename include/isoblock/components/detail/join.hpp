#pragma once

#include <isoblock/components/detail/mesh_rows.hpp>

// Joins pieces into components, and finds by how many periods each piece must move to meet the others.
namespace isoblock::detail::analysis {

/// A number of periods along each axis.
template <int Dim>
using Shift = Kokkos::Array<int, Dim>;

/// Where a piece belongs.
template <int Dim>
struct Placement {
  Row row = 0;
  Shift<Dim> shift{};  ///< The same for any split into pieces: the least is 0, and all are 0 where it wraps.
};

/// How a component's pieces fit together.
template <int Dim>
struct Topology {
  std::uint64_t copies = 0;       ///< Vertices that repeat another.
  std::uint64_t open_facets = 0;  ///< Edges with a triangle on one side only; in 2D, loose ends.
  Shift<Dim> wraps{};
};

/// `copies` vertices of `piece` repeat vertices of `other` when its shift exceeds the other's by `step`.
template <int Dim>
struct Link {
  Row piece = 0;
  Row other = 0;
  Shift<Dim> step{};
  Row copies = 0;
};

/// A union-find whose words hold a parent and the shift from it, so that one atomic sets both.
template <int Dim>
struct ShiftForest {
  static constexpr unsigned axis_bits = 11;
  static constexpr unsigned shift_bits = 3 * axis_bits;
  static constexpr std::uint64_t shift_mask = (std::uint64_t{1} << shift_bits) - 1;

  std::uint64_t* words;

  [[nodiscard]] static KOKKOS_FUNCTION Row parent(std::uint64_t word) {
    return static_cast<Row>(word >> shift_bits);
  }

  [[nodiscard]] static KOKKOS_FUNCTION std::uint64_t word(Row parent, std::uint64_t shift) {
    return static_cast<std::uint64_t>(parent) << shift_bits | (shift & shift_mask);
  }

  /// Linear, so that packed shifts add.
  [[nodiscard]] static KOKKOS_FUNCTION std::uint64_t pack(Shift<Dim> const& shift) {
    std::uint64_t packed = 0;
    for (int a = Dim - 1; a >= 0; --a) packed = (packed << axis_bits) + static_cast<std::uint64_t>(shift[a]);
    return packed;
  }

  [[nodiscard]] static KOKKOS_FUNCTION Shift<Dim> unpack(std::uint64_t packed) {
    constexpr std::uint64_t half = std::uint64_t{1} << (axis_bits - 1);
    Shift<Dim> shift{};
    for (int a = 0; a < Dim; ++a) {
      shift[a] = static_cast<int>((packed + half) % (2 * half)) - static_cast<int>(half);
      packed = (packed + half) >> axis_bits;
    }
    return shift;
  }

  /// The root of `piece`, and its shift from that root, as a word.
  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t root(Row piece) const {
    std::uint64_t shift = 0;
    for (std::uint64_t up = peek(words + piece); parent(up) != piece;) {
      std::uint64_t const above = peek(words + parent(up));
      if (parent(above) != parent(up)) poke(words + piece, word(parent(above), up + above));
      shift += up;
      piece = parent(up);
      up = above;
    }
    return word(piece, shift);
  }

  KOKKOS_FUNCTION void unite(Link<Dim> const& link) const {
    for (bool done = false; !done;) {
      std::uint64_t const a = root(link.piece);
      std::uint64_t const b = root(link.other);
      if (parent(a) == parent(b)) return;
      std::uint64_t const a_from_b = pack(link.step) + b - a;
      Row const greater = Kokkos::max(parent(a), parent(b));
      std::uint64_t const hooked =
          greater == parent(a) ? word(parent(b), a_from_b) : word(parent(a), 0 - a_from_b);
      done = Kokkos::atomic_compare_exchange(words + greater, word(greater, 0), hooked) == word(greater, 0);
    }
  }
};

template <int Dim>
struct Assembly {
  Row count;                   ///< Of components.
  Placement<Dim>* placements;  ///< For each piece.
  Topology<Dim>* topologies;   ///< For each component.
};

template <class ExecutionSpace>
struct JoinMemory {
  Scratch<ExecutionSpace> placements, topologies, forest, rows, least_shifts;
};

/// Each piece as a component by itself.
template <int Dim, class ExecutionSpace>
Assembly<Dim> separate_pieces(ExecutionSpace const& exec, Row piece_count,
                              JoinMemory<ExecutionSpace>& memory) {
  Assembly<Dim> const assembly{piece_count,
                               memory.placements.template take<Placement<Dim>>(exec, piece_count),
                               memory.topologies.template take<Topology<Dim>>(exec, piece_count)};
  for_each(
      exec, "isoblock::components::separate", piece_count, KOKKOS_LAMBDA(std::int64_t piece) {
        assembly.placements[piece] = Placement<Dim>{static_cast<Row>(piece), {}};
        assembly.topologies[piece] = Topology<Dim>{};
      });
  return assembly;
}

/// Components come in the order of their first pieces. It waits for their number.
template <int Dim, class ExecutionSpace>
Assembly<Dim> join_pieces(ExecutionSpace const& exec, Row piece_count, Link<Dim> const* links,
                          std::int64_t link_count, JoinMemory<ExecutionSpace>& memory) {
  using Trees = ShiftForest<Dim>;
  Assembly<Dim> assembly = separate_pieces<Dim>(exec, piece_count, memory);
  Placement<Dim>* const placements = assembly.placements;
  Topology<Dim>* const topologies = assembly.topologies;
  Trees const forest{memory.forest.template take<std::uint64_t>(exec, piece_count)};
  Row* const rows = memory.rows.template take<Row>(exec, std::int64_t{piece_count} + 1);
  auto* const least_shifts = memory.least_shifts.template take<Shift<Dim>>(exec, piece_count);

  for_each(
      exec, "isoblock::components::plant_pieces", piece_count, KOKKOS_LAMBDA(std::int64_t piece) {
        forest.words[piece] = Trees::word(static_cast<Row>(piece), 0);
        least_shifts[piece] = Shift<Dim>{};
      });
  for_each(
      exec, "isoblock::components::unite_pieces", link_count, KOKKOS_LAMBDA(std::int64_t n) {
        if (links[n].copies > 0) forest.unite(links[n]);
      });
  prefix_sums(
      exec, "isoblock::components::number_joined", piece_count, rows,
      KOKKOS_LAMBDA(std::int64_t piece) { return Trees::parent(forest.words[piece]) == piece; });
  for_each(
      exec, "isoblock::components::place", piece_count, KOKKOS_LAMBDA(std::int64_t piece) {
        std::uint64_t const root = forest.root(static_cast<Row>(piece));
        Placement<Dim> const placement{rows[Trees::parent(root)], Trees::unpack(root)};
        placements[piece] = placement;
        for (int a = 0; a < Dim; ++a) {
          if (placement.shift[a] < 0) Kokkos::atomic_min(&least_shifts[placement.row][a], placement.shift[a]);
        }
      });
  // A link that the shifts do not satisfy closes a loop around the domain.
  for_each(
      exec, "isoblock::components::find_wraps", link_count, KOKKOS_LAMBDA(std::int64_t n) {
        Link<Dim> const link = links[n];
        if (link.copies == 0) return;
        Topology<Dim>& topology = topologies[placements[link.piece].row];
        Kokkos::atomic_add(&topology.copies, static_cast<std::uint64_t>(link.copies));
        for (int a = 0; a < Dim; ++a) {
          int const step = placements[link.piece].shift[a] - placements[link.other].shift[a];
          if (step != link.step[a]) poke(&topology.wraps[a], 1);
        }
      });
  for_each(
      exec, "isoblock::components::settle", piece_count, KOKKOS_LAMBDA(std::int64_t piece) {
        Placement<Dim>& placement = placements[piece];
        for (int a = 0; a < Dim; ++a) {
          bool const wraps = topologies[placement.row].wraps[a] != 0;
          placement.shift[a] = wraps ? 0 : placement.shift[a] - least_shifts[placement.row][a];
        }
      });
  assembly.count = download_one(exec, rows + piece_count);
  return assembly;
}

}  // namespace isoblock::detail::analysis
