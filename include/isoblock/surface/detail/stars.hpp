#pragma once

#include <isoblock/components/detail/frame.hpp>
#include <isoblock/components/detail/mesh_rows.hpp>

// The simplices around each vertex, in an order that no thread decides. Everything else in this component
// gathers from them, so it needs no floating-point atomics.
namespace isoblock::detail::analysis {

/// The corners that follow and precede a vertex in one simplex. A segment has only one of them.
struct Wedge {
  Row next;
  Row previous;

  [[nodiscard]] KOKKOS_FUNCTION bool comes_before(Wedge other) const {
    return next != other.next ? next < other.next : previous < other.previous;
  }
};

struct Star {
  Wedge* first;
  Wedge* past;
  Row centre;

  [[nodiscard]] KOKKOS_FUNCTION Wedge const* begin() const { return first; }
  [[nodiscard]] KOKKOS_FUNCTION Wedge const* end() const { return past; }

  /// The least neighbour above `after`, or `no_row`, which also starts the walk.
  [[nodiscard]] KOKKOS_FUNCTION Row neighbour_after(Row after) const {
    Row least = no_row;
    auto const offer = [&](Row other) {
      if (other > after && other != centre && (least == no_row || other < least)) least = other;
    };
    for (Wedge const wedge : *this) {
      offer(wedge.next);
      offer(wedge.previous);
    }
    return least;
  }

  [[nodiscard]] KOKKOS_FUNCTION int degree() const {
    int count = 0;
    for (Row other = neighbour_after(no_row); other != no_row; other = neighbour_after(other)) ++count;
    return count;
  }

  /// Around an inner vertex, the corners that follow are those that precede.
  [[nodiscard]] KOKKOS_FUNCTION bool is_inner() const {
    std::uint64_t balance = 0;
    for (Wedge const wedge : *this) {
      bool const segment = wedge.next == no_row || wedge.previous == no_row;
      auto const term = [segment](Row other) {
        return segment ? std::uint64_t{other != no_row} : scramble(static_cast<std::uint64_t>(other));
      };
      balance += term(wedge.next) - term(wedge.previous);
    }
    return first != past && balance == 0;
  }
};

struct Stars {
  std::int64_t const* offsets = nullptr;
  Wedge* wedges = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION Star operator[](std::int64_t vertex) const {
    return {wedges + offsets[vertex], wedges + offsets[vertex + 1], static_cast<Row>(vertex)};
  }
};

template <class ExecutionSpace>
struct StarMemory {
  Scratch<ExecutionSpace> counts, offsets, wedges;
};

/// `stand_ins`, unless null, names the vertex that replaces each vertex. The simplices must have been
/// checked.
template <class ExecutionSpace, class Rows>
Stars gather_stars(ExecutionSpace const& exec, Rows const& mesh, Row const* stand_ins,
                   StarMemory<ExecutionSpace>& memory) {
  Row* const counts = memory.counts.filled(exec, mesh.vertex_count, Row{0});
  auto* const offsets = memory.offsets.template take<std::int64_t>(exec, mesh.vertex_count + 1);
  Stars const stars{offsets, memory.wedges.template take<Wedge>(exec, Rows::dimension * mesh.simplex_count)};
  auto const corner = KOKKOS_LAMBDA(std::int64_t simplex, int n) {
    if (Rows::dimension == 2 && n >= 2) return Row{no_row};
    Row const vertex = mesh.corner(simplex, n);
    return stand_ins != nullptr ? stand_ins[vertex] : vertex;
  };
  for_each(
      exec, "isoblock::surface::count_wedges", mesh.simplex_count, KOKKOS_LAMBDA(std::int64_t simplex) {
        for (int n = 0; n < Rows::dimension; ++n) Kokkos::atomic_add(counts + corner(simplex, n), 1);
      });
  prefix_sums(
      exec, "isoblock::surface::place_stars", mesh.vertex_count, offsets,
      KOKKOS_LAMBDA(std::int64_t vertex) { return counts[vertex]; });
  for_each(
      exec, "isoblock::surface::list_wedges", mesh.simplex_count, KOKKOS_LAMBDA(std::int64_t simplex) {
        for (int n = 0; n < Rows::dimension; ++n) {
          Row const vertex = corner(simplex, n);
          stars[vertex].first[Kokkos::atomic_fetch_add(counts + vertex, -1) - 1] =
              Wedge{corner(simplex, (n + 1) % 3), corner(simplex, (n + 2) % 3)};
        }
      });
  for_each(
      exec, "isoblock::surface::sort_wedges", mesh.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        Star const star = stars[vertex];
        for (Wedge* unsorted = star.first; unsorted != star.past; ++unsorted) {
          Wedge const wedge = *unsorted;
          Wedge* gap = unsorted;
          for (; gap != star.first && wedge.comes_before(gap[-1]); --gap) *gap = gap[-1];
          *gap = wedge;
        }
      });
  return stars;
}

}  // namespace isoblock::detail::analysis
