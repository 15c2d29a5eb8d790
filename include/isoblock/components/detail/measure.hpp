#pragma once

#include <isoblock/components/detail/frame.hpp>
#include <isoblock/components/detail/join.hpp>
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
  // After the box come, for each periodic axis, how far the stored vertices reach along it.
  static constexpr int reach = 2 * Dim;
  static constexpr int id = 3 * Dim;
  static constexpr int level = id + 1;
  using Tally = Minima<level + 1>;

  struct Context {
    Row row;
    Point<Dim> offset;
  };

  Rows mesh;
  Sections levels;
  Point<Dim> period;
  Row const* piece_of_vertex;
  Placement<Dim> const* placements;

  [[nodiscard]] KOKKOS_FUNCTION Row key(std::int64_t vertex) const { return piece_of_vertex[vertex]; }

  [[nodiscard]] KOKKOS_FUNCTION Context context(Row piece) const {
    return {placements[piece].row, world_offset<Dim>(placements[piece].shift, period)};
  }

  KOKKOS_FUNCTION void add(Tally& tally, Context const& piece, std::int64_t vertex) const {
    for (int a = 0; a < Dim; ++a) {
      double const x = mesh.coordinate(vertex, a);
      tally.cover(a, x + piece.offset[a]);
      if (period[a] != 0) tally.offer(reach + a, ~order_key(period[a] > 0 ? x : -x));
    }
    tally.offer(id, static_cast<std::uint64_t>(mesh.id(vertex)));
    tally.offer(level, ~static_cast<std::uint64_t>(levels.of(vertex)));
  }
};

/// How a component's volume and centroid are found. A value from 0 up names the axis to integrate along, for
/// a tube that wraps along another: cones from one point would miss its two ends.
enum Enclosure : std::int8_t { encloses_nothing = -2, encloses_cones = -1 };

template <int Dim>
struct Gauge {
  Frame<Dim> frame;
  int enclosure = encloses_nothing;
};

template <int Dim>
KOKKOS_FUNCTION int enclosure_of(Topology<Dim> const& topology) {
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
  // The first moments come first. The volume is times Dim!, and its moments have another factor Dim + 1.
  // These are enumerators because device code cannot bind a reference to a constant of the host.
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
  Placement<Dim> const* placements;
  Gauge<Dim> const* gauges;

  [[nodiscard]] KOKKOS_FUNCTION Row key(std::int64_t simplex) const {
    return piece_of_vertex[mesh.corner(simplex, 0)];
  }

  [[nodiscard]] KOKKOS_FUNCTION Context context(Row piece) const {
    Placement<Dim> const placement = placements[piece];
    return {placement.row, world_offset<Dim>(placement.shift, period), gauges[placement.row]};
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
    Frame<Dim> const& frame = piece.gauge.frame;
    if (!frame.finite) return;
    Corners<Dim> p{};
    Kokkos::Array<Strict, Dim> sum{};
    for (int n = 0; n < Dim; ++n) {
      for (int a = 0; a < Dim; ++a) {
        p[n][a] = frame.axes[a].to_local(mesh.coordinate(mesh.corner(simplex, n), a) + piece.offset[a]);
        sum[a] += p[n][a];
      }
    }
    Kokkos::Array<Strict, Dim> const normal = simplex_normal<Dim>(p);
    Strict weight = frame.area(normal);
    tally.sums[area].add(weight);
    if (piece.gauge.enclosure >= 0) {
      // A loop that unrolls keeps the arrays in registers.
      for (int axis = 1; axis < Dim; ++axis) {
        if (axis == piece.gauge.enclosure) add_prism(tally, p, sum, normal[axis], axis);
      }
      return;
    }
    if (piece.gauge.enclosure == encloses_cones) {
      weight = 0.0;
      for (int a = 0; a < Dim; ++a) weight += p[0][a] * normal[a];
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
    component.level_index = static_cast<int>(~extents[row].least(Extents::level));
    component.vertex_count = static_cast<std::int64_t>(extents[row].count - topology.copies);
    component.simplex_count = static_cast<std::int64_t>(moments[row].count);
    auto const open = static_cast<std::int64_t>(topology.open_facets);
    component.euler_number =
        component.vertex_count - (Dim == 2 ? component.simplex_count : (component.simplex_count + open) / 2);
    component.closed = open == 0 && component.simplex_count > 0;
    for (int a = 0; a < Dim; ++a) component.wraps[a] = topology.wraps[a] != 0;
  }

  KOKKOS_FUNCTION void integrate(Component<Dim>& component, std::int64_t row) const {
    Frame<Dim> const& frame = gauges[row].frame;
    auto const& sums = moments[row].sums;
    bool const encloses = frame.finite && component.closed && gauges[row].enclosure != encloses_nothing;
    Strict const area = sums[Moments::area].value();
    Strict volume = sums[Moments::volume].value();
    Strict const weight = encloses ? volume * (Dim + 1.0) : area * (Dim + 0.0);
    for (int a = 0; a < Dim; ++a) {
      component.centroid[a] = frame.finite ? frame.axes[a].mean(sums[a].value(), weight) : not_a_number;
      volume = volume * frame.axes[a].unit;
    }
    component.area = frame.finite ? (area * frame.area_unit).value : not_a_number;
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

template <class ExecutionSpace>
struct MeasureMemory {
  Scratch<ExecutionSpace> extents, gauges, moments, deputies;
};

/// For a mesh that is whole. Between ranks, `share` completes the tallies of the components that they share.
struct ShareNothing {
  template <class Tally>
  void operator()(Tally* /*tallies*/) const {}
};

template <class ExecutionSpace, class Extent, int Dim>
void choose_gauges(ExecutionSpace const& exec, Assembly<Dim> const& assembly, Extent const* extents,
                   Gauge<Dim>* gauges) {
  for_each(
      exec, "isoblock::components::choose_gauges", assembly.count, KOKKOS_LAMBDA(std::int64_t row) {
        Point<Dim> lower{};
        Point<Dim> upper{};
        for (int a = 0; a < Dim; ++a) {
          lower[a] = extents[row].lower(a);
          upper[a] = extents[row].upper(a);
        }
        gauges[row] = Gauge<Dim>{Frame<Dim>::covering(lower, upper), enclosure_of(assembly.topologies[row])};
      });
}

template <class ExecutionSpace, class Rows, int Dim, class Share>
void measure_components(ExecutionSpace const& exec, ExtentTerms<Rows, Dim> const& vertices,
                        Assembly<Dim> const& assembly, Share const& share, Component<Dim>* table,
                        MeasureMemory<ExecutionSpace>& memory) {
  Rows const& mesh = vertices.mesh;
  auto* const extents = memory.extents.template take<typename ExtentTerms<Rows>::Tally>(exec, assembly.count);
  auto* const gauges = memory.gauges.template take<Gauge<Dim>>(exec, assembly.count);
  auto* const moments = memory.moments.template take<typename MomentTerms<Rows>::Tally>(exec, assembly.count);

  tally_items(exec, "isoblock::components::extents", vertices, mesh.vertex_count, extents, assembly.count,
              memory.deputies);
  share(extents);
  choose_gauges(exec, assembly, extents, gauges);
  MomentTerms<Rows> const simplices{mesh, vertices.period, vertices.piece_of_vertex, assembly.placements,
                                    gauges};
  tally_items(exec, "isoblock::components::moments", simplices, mesh.simplex_count, moments, assembly.count,
              memory.deputies);
  share(moments);
  for_each(exec, "isoblock::components::tabulate", assembly.count,
           Tabulate<Rows>{vertices.period, assembly.topologies, extents, gauges, moments, table});
}

}  // namespace isoblock::detail::analysis
