#pragma once

#include <isoblock/components/detail/box_units.hpp>
#include <isoblock/components/detail/join.hpp>
#include <isoblock/components/detail/tally.hpp>
#include <isoblock/components/table.hpp>

// Fills the table in two passes: the vertices give each component's box, the simplices its integrals.
namespace isoblock::detail::analysis {

template <int Dim>
KOKKOS_FUNCTION Point<Dim> world_offset(Shift<Dim> const& shift, Point<Dim> const& period) {
  Point<Dim> offset{};
  for (int a = 0; a < Dim; ++a) offset[a] = product(static_cast<double>(shift[a]), period[a]);
  return offset;
}

template <class Rows, int Dim = Rows::dimension>
struct ExtentTerms {
  // Where each minimum lies in the tally. The box comes first. `reach` says, for each periodic axis, how far
  // the vertices go as they are stored, which for a component that is cut there is up to the seam.
  static constexpr int reach = 2 * Dim;
  static constexpr int id = 3 * Dim;
  static constexpr int level_index = id + 1;
  using Tally = Minima<level_index + 1>;

  struct Context {
    Row row;
    Point<Dim> offset;
  };

  Rows mesh;
  Sections levels;
  Point<Dim> period;
  Row const* piece_of_vertex;
  Membership<Dim> const* memberships;

  [[nodiscard]] KOKKOS_FUNCTION Row key(std::int64_t vertex) const { return piece_of_vertex[vertex]; }

  [[nodiscard]] KOKKOS_FUNCTION Context context(Row piece) const {
    return {memberships[piece].row, world_offset<Dim>(memberships[piece].shift, period)};
  }

  KOKKOS_FUNCTION void add(Tally& tally, Context const& piece, std::int64_t vertex) const {
    for (int a = 0; a < Dim; ++a) {
      double const x = mesh.coordinate(vertex, a);
      tally.cover(a, x + piece.offset[a]);
      if (period[a] != 0) tally.offer(reach + a, ~order_key(period[a] > 0 ? x : -x));
    }
    tally.offer(id, static_cast<std::uint64_t>(mesh.id(vertex)));
    tally.offer(level_index, ~static_cast<std::uint64_t>(levels.of(vertex)));
  }
};

/// How a component's volume and centroid are found. A value from 0 up names the axis to integrate along, for
/// a tube that wraps along another: cones from one point would miss its two ends.
enum VolumeRule : std::int8_t { encloses_nothing = -2, encloses_cones = -1 };

/// How one component is to be summed.
template <int Dim>
struct Gauge {
  BoxUnits<Dim> units;
  int volume_rule = encloses_nothing;
};

template <int Dim>
KOKKOS_FUNCTION int volume_rule_of(Topology<Dim> const& topology) {
  int wrapped = 0;
  int free_axis = 0;
  for (int a = 0; a < Dim; ++a) {
    wrapped += topology.wraps[a];
    if (topology.wraps[a] == 0) free_axis = a;
  }
  if (topology.open_facets > 0 || wrapped > Dim - 2) return encloses_nothing;
  return wrapped == 0 ? int{encloses_cones} : free_axis;
}

template <class Rows, int Dim = Rows::dimension>
struct MomentTerms {
  // Where each sum lies in the tally, after the Dim first moments. The volume is summed times Dim!, and its
  // moments times (Dim + 1)!. These are enumerators because device code cannot refer to a constant of the
  // host.
  enum : int { area = Dim, volume };
  using Tally = Sums<Dim + 2>;

  struct Context {
    Row row;
    Point<Dim> offset;
    Gauge<Dim> gauge;
  };

  Rows mesh;
  Point<Dim> period;
  Row const* piece_of_vertex;
  Membership<Dim> const* memberships;
  Gauge<Dim> const* gauges;

  [[nodiscard]] KOKKOS_FUNCTION Row key(std::int64_t simplex) const {
    return piece_of_vertex[mesh.corner(simplex, 0)];
  }

  [[nodiscard]] KOKKOS_FUNCTION Context context(Row piece) const {
    Membership<Dim> const membership = memberships[piece];
    return {membership.row, world_offset<Dim>(membership.shift, period), gauges[membership.row]};
  }

  /// The divergence theorem along `axis` alone.
  static KOKKOS_FUNCTION void add_prism(Tally& tally, Corners<Dim> const& p,
                                        Kokkos::Array<Strict, Dim> const& sum, Strict normal, int axis) {
    tally.sums[volume].add(normal * sum[axis]);
    for (int a = 0; a < Dim; ++a) {
      Strict products = sum[axis] * sum[a];
      for (int n = 0; n < Dim; ++n) products += p[n][axis] * p[n][a];
      tally.sums[a].add(normal * products * (a == axis ? 0.5 : 1.0));
    }
  }

  KOKKOS_FUNCTION void add(Tally& tally, Context const& piece, std::int64_t simplex) const {
    BoxUnits<Dim> const& units = piece.gauge.units;
    if (!units.finite) return;
    Corners<Dim> p{};
    Kokkos::Array<Strict, Dim> sum{};
    for (int n = 0; n < Dim; ++n) {
      for (int a = 0; a < Dim; ++a) {
        p[n][a] = units.axes[a].to_local(mesh.coordinate(mesh.corner(simplex, n), a) + piece.offset[a]);
        sum[a] += p[n][a];
      }
    }
    Kokkos::Array<Strict, Dim> const normal = simplex_normal(p);
    Strict weight = units.area(normal);
    tally.sums[area].add(weight);
    if (piece.gauge.volume_rule >= 0) {
      // A loop that unrolls keeps the arrays in registers.
      for (int axis = 1; axis < Dim; ++axis) {
        if (axis == piece.gauge.volume_rule) add_prism(tally, p, sum, normal[axis], axis);
      }
      return;
    }
    if (piece.gauge.volume_rule == encloses_cones) {
      weight = cone_size(p);
      tally.sums[volume].add(weight);
    }
    for (int a = 0; a < Dim; ++a) tally.sums[a].add(weight * sum[a]);
  }
};

template <class Rows, int Dim = Rows::dimension>
struct Tabulate {
  using Extents = ExtentTerms<Rows>;
  using Moments = MomentTerms<Rows>;

  Point<Dim> period;
  Topology<Dim> const* topologies;
  typename Extents::Tally const* extents;
  Gauge<Dim> const* gauges;
  typename Moments::Tally const* moments;
  Component<Dim>* table;

  KOKKOS_FUNCTION void count(Component<Dim>& component, std::int64_t row) const {
    Topology<Dim> const& topology = topologies[row];
    component.id = static_cast<std::int64_t>(extents[row].least(Extents::id));
    component.level_index = static_cast<int>(~extents[row].least(Extents::level_index));
    component.vertex_count = static_cast<std::int64_t>(extents[row].count - topology.copies);
    component.simplex_count = static_cast<std::int64_t>(moments[row].count);
    auto const open = static_cast<std::int64_t>(topology.open_facets);
    component.euler_number =
        component.vertex_count - (Dim == 2 ? component.simplex_count : (component.simplex_count + open) / 2);
    component.closed = open == 0 && component.simplex_count > 0;
    for (int a = 0; a < Dim; ++a) component.wraps[a] = topology.wraps[a] != 0;
  }

  KOKKOS_FUNCTION void integrate(Component<Dim>& component, std::int64_t row) const {
    BoxUnits<Dim> const& units = gauges[row].units;
    auto const& sums = moments[row].sums;
    bool const encloses = units.finite && component.closed && gauges[row].volume_rule != encloses_nothing;
    Strict const area = sums[Moments::area].value();
    Strict volume = sums[Moments::volume].value();
    Strict const weight = encloses ? volume * (Dim + 1.0) : area * (Dim + 0.0);
    for (int a = 0; a < Dim; ++a) {
      component.centroid[a] = units.finite ? units.axes[a].mean(sums[a].value(), weight) : not_a_number;
      volume = volume * units.axes[a].unit;
    }
    component.area = units.finite ? (area * units.area_unit).value : not_a_number;
    component.volume = encloses ? volume.value / (Dim == 2 ? 2 : 6) : not_a_number;
  }

  /// A component that was put together beyond a seam moves back until its centroid is in the domain.
  KOKKOS_FUNCTION void locate(Component<Dim>& component, std::int64_t row) const {
    for (int a = 0; a < Dim; ++a) {
      component.centroid[a] =
          Kokkos::clamp(component.centroid[a], extents[row].lower(a), extents[row].upper(a));
      double back = 0;
      if (period[a] != 0) {
        double const seam = from_order_key(~extents[row].least(Extents::reach + a));
        double const beyond = (period[a] > 0 ? component.centroid[a] : -component.centroid[a]) - seam;
        if (beyond > 0) back = product(Kokkos::ceil(beyond / Kokkos::abs(period[a])), period[a]);
      }
      component.lower[a] = extents[row].lower(a) - back;
      component.upper[a] = extents[row].upper(a) - back;
      if (back != 0) component.centroid[a] -= back;
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    Component<Dim> component;
    count(component, row);
    integrate(component, row);
    locate(component, row);
    table[row] = component;
  }
};

/// For a mesh that is whole. Between ranks, `share` completes the tallies of the components that they share.
struct ShareNothing {
  template <class Tally>
  void operator()(Tally* /*tallies*/) const {}
};

template <class ExecutionSpace, class Extent, int Dim>
ISOBLOCK_LAUNCHER void choose_gauges(ExecutionSpace const& exec, Assembly<Dim> const& assembly,
                                     Extent const* extents, Gauge<Dim>* gauges) {
  for_each(
      exec, "isoblock::components::choose_gauges", assembly.count, KOKKOS_LAMBDA(std::int64_t row) {
        Point<Dim> lower{};
        Point<Dim> upper{};
        for (int a = 0; a < Dim; ++a) {
          lower[a] = extents[row].lower(a);
          upper[a] = extents[row].upper(a);
        }
        gauges[row] =
            Gauge<Dim>{BoxUnits<Dim>::covering(lower, upper), volume_rule_of(assembly.topologies[row])};
      });
}

template <class ExecutionSpace, class Rows, int Dim, class Share>
void measure_components(Scratch<ExecutionSpace>& scratch, ExtentTerms<Rows, Dim> const& vertices,
                        Assembly<Dim> const& assembly, Share const& share, Component<Dim>* table) {
  ExecutionSpace const& exec = scratch.exec();
  Rows const& mesh = vertices.mesh;
  auto* const extents = scratch.template take<typename ExtentTerms<Rows>::Tally>(assembly.count);
  auto* const gauges = scratch.template take<Gauge<Dim>>(assembly.count);
  auto* const moments = scratch.template take<typename MomentTerms<Rows>::Tally>(assembly.count);

  tally_items(scratch, "isoblock::components::extents", vertices, mesh.vertex_count, extents, assembly.count);
  share(extents);
  choose_gauges(exec, assembly, extents, gauges);
  MomentTerms<Rows> const simplices{mesh, vertices.period, vertices.piece_of_vertex, assembly.memberships,
                                    gauges};
  tally_items(scratch, "isoblock::components::moments", simplices, mesh.simplex_count, moments,
              assembly.count);
  share(moments);
  for_each(exec, "isoblock::components::tabulate", assembly.count,
           Tabulate<Rows>{vertices.period, assembly.topologies, extents, gauges, moments, table});
}

}  // namespace isoblock::detail::analysis
