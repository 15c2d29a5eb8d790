// The normals of a grid's finished mesh. One kernel serves every type of sample.

#include "grid_vertices.hpp"
#include "readers.hpp"

#include <isoblock/detail/field/normal.hpp>

namespace isoblock::runtime {
namespace {

/// The `Crossing`'s pair for a `NormalEvaluator`, with the slopes that a `TileEdge` has.
template <int Dim, class Kernel>
class GridEdge {
 public:
  using sampled_type = typename Kernel::Sampled;

  KOKKOS_FORCEINLINE_FUNCTION GridEdge(Kernel const& kernel, Edge<Dim> const& edge) : kernel_(kernel) {
    auto const& locator = kernel.vertices.locator;
    Kokkos::Array<char const*, 2 * in_star> places{};
    ISOBLOCK_UNROLL
    for (int end = 0; end < 2; ++end) {
      detail::Site<Dim> const site = kernel.vertices.site(edge, end);
      char const* const centre = kernel.bytes.line(site, 0).first;
      ends_[end] = site.global;
      places[end * in_star] = centre;
      ISOBLOCK_UNROLL
      for (int a = 0; a < Dim; ++a) {
        int const below = site.index[a] > locator.lowest[a] ? -1 : 0;
        int const above = site.index[a] + 1 < locator.end[a] ? 1 : 0;
        steps_[end][a] = {below, above};
        places[end * in_star + 1 + 2 * a] = centre + below * kernel.bytes.strides[a];
        places[end * in_star + 2 + 2 * a] = centre + above * kernel.bytes.strides[a];
      }
    }
    values_ =
        gather_numbers<double, 2 * in_star>(kernel.type, Rounding::nearest, [&](int n) { return places[n]; });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto const& sampled() const { return kernel_.vertices; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool rises() const { return values_[0] < values_[in_star]; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION isoblock::Point<Dim> slopes(double weight) const {
    isoblock::Point<Dim> found{};
    ISOBLOCK_UNROLL
    for (int a = 0; a < Dim; ++a) found[a] = detail::blend(slope(0, a), slope(1, a), weight);
    return found;
  }

 private:
  /// A sample, and its two neighbours along each axis.
  enum : int { in_star = 1 + 2 * Dim };  // Device code could not pass a static member to a subscript.

  /// A central difference, or a one-sided one beside a sample that is not there or not finite.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double slope(int end, int axis) const {
    Kokkos::Array<double, 2> values{};
    Kokkos::Array<double, 2> places{};
    ISOBLOCK_UNROLL
    for (int side = 0; side < 2; ++side) {
      double const beside = values_[end * in_star + 1 + 2 * axis + side];
      bool const counts = detail::is_finite(beside);
      values[side] = detail::choose(counts, beside, values_[end * in_star]);
      places[side] =
          kernel_.vertices.geometry.node(axis, ends_[end][axis] + (counts ? steps_[end][axis][side] : 0));
    }
    return detail::slope_between(values, places);
  }

  Kernel const& kernel_;
  Kokkos::Array<isoblock::Index<Dim>, 2> ends_{};
  Kokkos::Array<Kokkos::Array<Kokkos::Array<int, 2>, Dim>, 2>
      steps_{};  ///< To the neighbours; 0 if there is none.
  Kokkos::Array<double, 2 * in_star> values_{};
};

template <int Dim, class ExecutionSpace>
struct FindNormal {
  using Vertices = GridVertices<Dim, ExecutionSpace>;
  using Sampled = detail::SampledField<Dim, detail::GridLocator<Dim>, typename Vertices::Geometry,
                                       detail::StridedReader<char, Dim>>;

  Vertices vertices;
  std::int64_t count;
  detail::StridedReader<char, Dim> bytes;
  io::Number type;
  detail::NormalEvaluator<Dim, double, false> evaluator;
  PointRows<Dim> normals;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    if constexpr (is_host<ExecutionSpace>) prefetch(detail::least<std::int64_t>(vertex + 16, count - 1));
    Edge<Dim> const edge = vertices.edge(vertex);
    GridEdge<Dim, FindNormal> const pair(*this, edge);
    detail::Crossing<GridEdge<Dim, FindNormal>> const crossing{
        pair, pair.rises() != evaluator.inside_is_above, {{}, edge, vertices.weights[vertex], 0}, {}};
    normals.store(vertex, evaluator(crossing));
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t vertex) const {
    char const* const upper = bytes.line(vertices.site(vertices.edge(vertex), 1), 0).first;
    for (int a = 0; a < Dim; ++a) {
      detail::prefetch_address(upper - bytes.strides[a]);
      detail::prefetch_address(upper + bytes.strides[a]);
    }
  }
};

template <int Dim, class ExecutionSpace>
void find_normals_in(ExecutionSpace const& exec, Mesh const& mesh, Domain const& domain, Field const& field,
                     Inside inside, Array const& normals) {
  GridBytes<Dim> bytes = Readers<Dim, ExecutionSpace>(exec)
                             .template field<char>(field, Parts::of(domain, exec, Dimension<Dim>()).grid,
                                                   Rounding::nearest, domain.description().batch)
                             .reader.bytes;
  bytes.first_problem.block_stride = bytes.problems.stride;
  run_and_wait(exec, "isoblock::runtime::normals", mesh.vertex_count(),
               FindNormal<Dim, ExecutionSpace>{
                   GridVertices<Dim, ExecutionSpace>::of(domain, exec, mesh.edge_ids, mesh.weights),
                   mesh.vertex_count(),
                   bytes.first_problem,
                   field.type,
                   {inside == Inside::above},
                   PointRows<Dim>::of(normals)});
}

}  // namespace

void find_normals(Mesh const& mesh, Domain const& domain, Field const& field, Inside inside,
                  Array const& normals) {
  with_space(domain.execution(), domain.dimension(), [&](auto const& space, auto dim) {
    find_normals_in<decltype(dim)::value>(space, mesh, domain, field, inside, normals);
  });
}

}  // namespace isoblock::runtime
