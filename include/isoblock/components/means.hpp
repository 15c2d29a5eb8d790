#pragma once

#include <isoblock/components/detail/measure.hpp>

#include <type_traits>

namespace isoblock {
namespace detail::analysis {

template <class Values>
struct ValueRangeTerms {
  using Tally = Minima<2>;
  struct Context {
    Row row;
  };

  Row const* labels;
  Values values;

  [[nodiscard]] KOKKOS_FUNCTION Row key(std::int64_t vertex) const { return labels[vertex]; }
  [[nodiscard]] KOKKOS_FUNCTION Context context(Row row) const { return {row}; }

  KOKKOS_FUNCTION void add(Tally& tally, Context const& /*component*/, std::int64_t vertex) const {
    tally.cover(0, static_cast<double>(values(vertex)));
  }
};

template <class Rows, class Values, int Dim = Rows::dimension>
struct MeanTerms {
  using Tally = Sums<2>;  ///< Of the weighted values, and of the weights.
  struct Context {
    Row row;
    BoxUnits<Dim> units;
    Scale scale;
  };

  Rows mesh;
  Row const* labels;
  Values values;
  Context const* contexts;

  [[nodiscard]] KOKKOS_FUNCTION Row key(std::int64_t simplex) const {
    return labels[mesh.corner(simplex, 0)];
  }
  [[nodiscard]] KOKKOS_FUNCTION Context context(Row row) const { return contexts[row]; }

  KOKKOS_FUNCTION void add(Tally& tally, Context const& component, std::int64_t simplex) const {
    if (!component.units.finite || !component.scale.is_finite()) return;
    Corners<Dim> p{};
    Strict sum = 0.0;
    for (int n = 0; n < Dim; ++n) {
      Row const vertex = mesh.corner(simplex, n);
      sum += component.scale.to_local(static_cast<double>(values(vertex)));
      for (int a = 0; a < Dim; ++a) {
        Strict const side = mesh.coordinate(vertex, a) - mesh.coordinate(mesh.corner(simplex, 0), a);
        p[n][a] = side * component.units.axes[a].inverse;
      }
    }
    Strict const area = component.units.area(simplex_normal(p));
    tally.sums[0].add(area * sum);
    tally.sums[1].add(area * (Dim + 0.0));
  }
};

template <class MeshType, class Set>
void require_components_of(MeshType const& mesh, Set const& components) {
  require(components.labels.extent(0) == mesh.vertices.extent(0), "components must be those of this mesh");
}

template <class MeshType, class Set, class Values>
void require_vertex_values(MeshType const& mesh, Set const& components, Values const& values) {
  require_components_of(mesh, components);
  if constexpr (Kokkos::is_view_v<Values>) {
    static_assert(Values::rank == 1, "isoblock: values must be a View of rank 1; take a subview of a column");
    require(values.extent(0) == mesh.vertices.extent(0), "values must have one entry for each vertex");
  }
  static_assert(std::is_convertible_v<std::invoke_result_t<Values const&, std::int64_t>, double>,
                "isoblock: values(vertex) must give a number");
}

template <class ExecutionSpace, class Rows, int Dim, class MemorySpace, class Values, class Share>
ISOBLOCK_LAUNCHER Kokkos::View<double*, MemorySpace> means_of(
    Scratch<ExecutionSpace>& scratch, Rows const& mesh, ComponentSet<Dim, MemorySpace> const& components,
    Values const& values, Share const& share) {
  using Terms = MeanTerms<Rows, Values>;
  std::int64_t const count = components.count();
  Row const* const labels = components.labels.data();
  Component<Dim> const* const table = components.table.data();
  ExecutionSpace const& exec = scratch.exec();
  GuestScope const scope(exec);
  auto* const ranges = scratch.template take<Minima<2>>(count);
  auto* const contexts = scratch.template take<typename Terms::Context>(count);
  auto* const sums = scratch.template take<Sums<2>>(count);
  Kokkos::View<double*, MemorySpace> means;
  allocate(exec, "isoblock::components::means", means, count);

  tally_items(scratch, "isoblock::components::value_ranges", ValueRangeTerms<Values>{labels, values},
              mesh.vertex_count, ranges, count);
  share(ranges);
  for_each(
      exec, "isoblock::components::choose_scales", count, KOKKOS_LAMBDA(std::int64_t row) {
        contexts[row].row = static_cast<Row>(row);
        contexts[row].units = BoxUnits<Dim>::covering(table[row].lower, table[row].upper);
        contexts[row].scale = Scale::covering(ranges[row].lower(0), ranges[row].upper(0));
      });
  tally_items(scratch, "isoblock::components::sum_values", Terms{mesh, labels, values, contexts},
              mesh.simplex_count, sums, count);
  share(sums);
  for_each(
      exec, "isoblock::components::divide", count, KOKKOS_LAMBDA(std::int64_t row) {
        double const mean = contexts[row].scale.mean(sums[row].sums[0].value(), sums[row].sums[1].value());
        means(row) = contexts[row].units.finite ? mean : not_a_number;
      });
  exec.fence("isoblock::component_means");
  return means;
}

}  // namespace detail::analysis

/// The area-weighted mean of vertex values over each component. It is NaN where a value is not finite. It
/// waits for `exec`.
/// @param exec The instance that does the work.
/// @param mesh A mesh that `exec` can read.
/// @param components Those of `mesh`.
/// @param values A View of rank 1, or any device callable from a vertex's row to a number.
/// @param resource The allocator of working memory; by default, Kokkos'.
/// @throws std::invalid_argument if `components`, or a View of `values`, lacks an entry for each vertex.
template <class ExecutionSpace, class MeshType, class MemorySpace, class Values>
Kokkos::View<double*, MemorySpace> component_means(
    ExecutionSpace const& exec, MeshType const& mesh,
    ComponentSet<MeshType::dimension, MemorySpace> const& components, Values const& values,
    detail::analysis::ResourceArgument<ExecutionSpace> const& resource = {}) {
  namespace analysis = detail::analysis;
  analysis::require_vertex_values(mesh, components, values);
  analysis::Scratch<ExecutionSpace> scratch(exec, resource);
  return analysis::means_of(scratch, analysis::rows_of<ExecutionSpace>(mesh), components, values,
                            analysis::ShareNothing{});
}

}  // namespace isoblock
