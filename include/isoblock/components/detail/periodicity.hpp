#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/components/detail/join.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace isoblock::detail::analysis {

/// How a domain closes on itself.
template <int Dim>
struct Periodicity {
  Lattice<Dim> lattice;
  Point<Dim> period{};  ///< 0 along an axis that is not periodic, or that closes in space, as an angle does.
  bool any = false;     ///< Whether some axis is periodic.

  /// By how many periods the edge lies beyond its folded self.
  [[nodiscard]] KOKKOS_FUNCTION Shift<Dim> image(std::int64_t edge_id) const {
    Shift<Dim> shift{};
    if (!any) return shift;
    Edge<Dim> const edge = lattice.edge(edge_id);
    for (int a = 0; a < Dim; ++a) shift[a] = lattice.is_image(edge, a) ? 1 : 0;
    return shift;
  }
};

template <class Domain, class = void>
inline constexpr bool has_mapped_nodes = false;
template <class Domain>
inline constexpr bool has_mapped_nodes<Domain, std::void_t<decltype(std::declval<Domain>().nodes())>> =
    std::decay_t<decltype(std::declval<Domain>().nodes().coordinates())>::is_mapped;

/// How far a map puts the two ends of `axis` apart. It is asked on the device, where it can read its own
/// data.
template <int Dim, class ExecutionSpace, class Nodes>
ISOBLOCK_LAUNCHER double mapped_period(Scratch<ExecutionSpace>& scratch, Nodes const& nodes, int axis) {
  constexpr int probes = 5;
  ExecutionSpace const& exec = scratch.exec();
  scratch.start_over();
  auto* const ends = scratch.template take<Point<Dim>>(2 * probes);
  for_each(
      exec, "isoblock::components::probe_seam", 2 * probes, KOKKOS_LAMBDA(std::int64_t n) {
        Index<Dim> node{};
        for (int a = 0; a < Dim; ++a) {
          std::int64_t const last = nodes.extents()[a] - 1;
          node[a] = a == axis ? n % 2 * last : n / 2 * last / (probes - 1);
        }
        ends[n] = nodes.position(node);
      });
  std::vector<Point<Dim>> const found = download(exec, ends, 2 * probes);
  double tolerance = 0;
  for (Point<Dim> const& end : found) {
    for (int a = 0; a < Dim; ++a) tolerance = std::max(tolerance, 1e-6 * std::abs(end[a] - found[0][a]));
  }
  double const period = found[1][axis] - found[0][axis];
  for (std::size_t n = 0; n < found.size(); n += 2) {
    for (int a = 0; a < Dim; ++a) {
      require(std::abs(found[n + 1][a] - found[n][a] - (a == axis ? period : 0)) <= tolerance,
              "domain has a periodic axis whose ends neither meet nor differ by a step along that axis");
    }
  }
  return std::abs(period) <= tolerance ? 0 : period;
}

template <int Dim, class ExecutionSpace, class Domain>
Periodicity<Dim> periodicity_of([[maybe_unused]] Scratch<ExecutionSpace>& scratch, Domain const& domain) {
  static_assert(std::is_same_v<std::decay_t<decltype(domain.lattice())>, Lattice<Dim>>,
                "isoblock: the domain must have the dimension of the mesh");
  Periodicity<Dim> periodicity;
  periodicity.lattice = domain.lattice();
  for (int a = 0; a < Dim; ++a) {
    if (!periodicity.lattice.periodic[a]) continue;
    periodicity.any = true;
    if constexpr (has_mapped_nodes<Domain>) {
      periodicity.period[a] = mapped_period<Dim>(scratch, domain.nodes(), a);
    } else {
      periodicity.period[a] = domain.period()[a];
    }
  }
  return periodicity;
}

}  // namespace isoblock::detail::analysis
