// The normals of a grid's finished mesh. One kernel serves every type of sample.

#include "grid_vertices.hpp"

#include <isoblock/detail/field/normal.hpp>

namespace isoblock::runtime {
namespace {

/// The `Crossing`'s pair for a `NormalEvaluator`, with the slopes that a `TileEdge` has.
template <int Dim, class Kernel>
class GridEdge {
 public:
  using sampled_type = typename Kernel::Sampled;

  KOKKOS_FORCEINLINE_FUNCTION GridEdge(Kernel const& kernel, Edge<Dim> const& edge) : kernel_(kernel) {
    auto const& locator = kernel.samples.vertices.locator;
    Kokkos::Array<char const*, 2 * in_star> places{};
    ISOBLOCK_UNROLL
    for (int end = 0; end < 2; ++end) {
      detail::Site<Dim> const site = kernel.samples.vertices.site(edge, end);
      char const* const centre = kernel.samples.bytes.line(site, 0).first;
      ends_[end] = site.global;
      places[end * in_star] = centre;
      ISOBLOCK_UNROLL
      for (int a = 0; a < Dim; ++a) {
        int const below = site.index[a] > locator.lowest[a] ? -1 : 0;
        int const above = site.index[a] + 1 < locator.end[a] ? 1 : 0;
        steps_[end][a] = {below, above};
        places[end * in_star + 1 + 2 * a] = centre + below * kernel.samples.strides()[a];
        places[end * in_star + 2 + 2 * a] = centre + above * kernel.samples.strides()[a];
      }
    }
    values_ =
        gather_numbers<double, 2 * in_star>(kernel.type, Rounding::nearest, [&](int n) { return places[n]; });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto const& sampled() const { return kernel_.samples.vertices; }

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
      places[side] = kernel_.samples.vertices.geometry.node(
          axis, ends_[end][axis] + (counts ? steps_[end][axis][side] : 0));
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

  VertexBytes<Dim, ExecutionSpace> samples;
  io::Number type;
  detail::NormalEvaluator<Dim, double, false> evaluator;
  PointRows<Dim> normals;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    Edge<Dim> edge = samples.vertices.edge(vertex);
    GridEdge<Dim, FindNormal> const pair(*this, edge);
    detail::Crossing<GridEdge<Dim, FindNormal>> const crossing{
        pair, pair.rises() != evaluator.inside_is_above, {{}, edge, samples.vertices.weights[vertex], 0}, {}};
    normals.store(vertex, evaluator(crossing));
  }
};

/// A host's form, which takes a run of vertices at a time, in loops that vectorise. Most have all their
/// neighbours and an ordinary gradient, and take a short way to the evaluator's bits.
template <int Dim>
struct FindNormalsOfRun : FindNormal<Dim, Host> {
  using One = FindNormal<Dim, Host>;
  using One::evaluator;
  using One::normals;
  using One::samples;
  using One::type;
  enum : int { run = 64 };
  template <class T>
  using Lanes = Kokkos::Array<T, run>;
  using Place = std::conditional_t<Dim == 1, std::int64_t, int>;

  /// The vertices of a run that have all their neighbours.
  struct Inner {
    int count;
    Lanes<std::int64_t> vertices;
    Lanes<double> weights;
    Kokkos::Array<Lanes<Place>, 2 * Dim> places;  ///< For each axis, of both ends.
    Kokkos::Array<Lanes<double>, 2 * Dim> rises;  ///< From the sample before those to the one after.
  };

  [[nodiscard]] std::int64_t runs() const {
    return detail::divide_up<std::int64_t>(samples.vertices.count, run);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    std::int64_t const first = item * run;
    int const count = static_cast<int>(detail::least<std::int64_t>(run, samples.vertices.count - first));
    Inner inner;  // NOLINT(cppcoreguidelines-pro-type-member-init): only the lanes that count are read
    inner.count = 0;
    Lanes<bool> is_done{};
    for (int n = 0; n < count; ++n) add(first + n, inner);
    store(inner, first, is_done);
    for (int n = 0; n < count; ++n) {
      if (!is_done[n]) One::operator()(first + n);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t vertex, Inner& inner) const {
    auto const later = samples.ahead_of(vertex, 48);
    for (int a = 0; a < Dim; ++a) {
      detail::prefetch_address(later.first + later.stride - samples.strides()[a]);
      detail::prefetch_address(later.first + later.stride + samples.strides()[a]);
    }
    Edge<Dim> edge = samples.vertices.edge(vertex);
    if (!has_all_neighbours(edge)) return;
    auto ends = samples(vertex);
    auto values = gather_numbers<double, 4 * Dim>(type, Rounding::nearest, [&](int n) {
      return ends.first + (n / 2 % 2 * ends.stride + (n % 2 * 2 - 1) * samples.strides()[n / 4]);
    });
    int const lane = inner.count++;
    inner.vertices[lane] = vertex;
    inner.weights[lane] = samples.vertices.weights[vertex];
    ISOBLOCK_UNROLL
    for (int n = 0; n < 2 * Dim; ++n) {
      inner.places[n][lane] = static_cast<Place>(edge.lower[n / 2] + n % 2 * step_along(edge, n / 2));
      inner.rises[n][lane] = values[2 * n + 1] - values[2 * n];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Inner const& inner, std::int64_t first, Lanes<bool>& is_done) const {
    int const count = inner.count;
    double const sign = evaluator.inside_is_above ? -1 : 1;
    Kokkos::Array<Lanes<double>, Dim> gradient;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    ISOBLOCK_UNROLL
    for (int a = 0; a < Dim; ++a) {
      auto const differentiate = [&](auto const& node) {
        for (int n = 0; n < count; ++n) {
          auto const slope = [&](int end) {
            Place const place = inner.places[2 * a + end][n];
            return inner.rises[2 * a + end][n] / (node(place + 1) - node(place - 1));
          };
          // As `blend`, whose product would keep the loop from being vectorised.
          double const lower = slope(0);
          double const upper = slope(1);
          double const weight = inner.weights[n];
          double const between = lower + detail::product_in_vectors(weight, upper - lower);
          gradient[a][n] =
              sign * detail::choose(weight == 0, lower, detail::choose(weight == 1, upper, between));
        }
      };
      if (auto const& geometry = samples.vertices.geometry; geometry.in_cell[a] == 0) {
        differentiate([origin = geometry.even.origin[a], spacing = geometry.even.spacing[a]](Place place) {
          return origin + detail::product_in_vectors(static_cast<double>(place), spacing);
        });
      } else {
        differentiate([&](Place place) { return geometry.node(a, place); });
      }
    }
    Lanes<double> inverses;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int n = 0; n < count; ++n) {
      double squares = 0;
      for (int a = 0; a < Dim; ++a) squares += detail::product_in_vectors(gradient[a][n], gradient[a][n]);
      inverses[n] = 1 / Kokkos::sqrt(squares);
    }
    for (int n = 0; n < count; ++n) {
      if (!(inverses[n] > 0x1p-390 && inverses[n] < 0x1p390)) continue;  // `normalise` would scale it first.
      normals.store(inner.vertices[n],
                    detail::generate<Dim>([&](int a) { return gradient[a][n] * inverses[n]; }));
      is_done[inner.vertices[n] - first] = true;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_all_neighbours(Edge<Dim> const& edge) const {
    detail::GridLocator<Dim> const& locator = samples.vertices.locator;
    bool has_all = true;
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const index = edge.lower[a] - locator.start[a];
      has_all &= index > locator.lowest[a];
      has_all &= index + step_along(edge, a) + 1 < locator.end[a];
    }
    return has_all;
  }
};

template <int Dim, class ExecutionSpace>
void find_normals_in(ExecutionSpace const& exec, Mesh const& mesh, Domain const& domain, Field const& field,
                     Inside inside, Array const& normals) {
  auto const& grid = Parts::of(domain, exec, Dimension<Dim>()).grid;
  auto const ready = Readers<Dim, ExecutionSpace>(exec).template field<char>(field, grid, Rounding::nearest,
                                                                             domain.description().batch);
  auto const samples = VertexBytes<Dim, ExecutionSpace>::of(
      GridVertices<Dim, ExecutionSpace>::of(domain, exec, mesh), ready.reader.bytes);
  FindNormal<Dim, ExecutionSpace> const kernel{
      samples, field.type, {inside == Inside::above}, PointRows<Dim>::of(normals)};
  if constexpr (is_host<ExecutionSpace>) {
    FindNormalsOfRun<Dim> const in_runs{kernel};
    run_and_wait(exec, "isoblock::runtime::normals", in_runs.runs(), in_runs);
  } else {
    run_and_wait(exec, "isoblock::runtime::normals", mesh.vertex_count(), kernel);
  }
}

}  // namespace

void find_normals(Mesh const& mesh, Domain const& domain, Field const& field, Inside inside,
                  Array const& normals) {
  with_space(domain.execution(), domain.dimension(), [&](auto const& space, auto dim) {
    find_normals_in<decltype(dim)::value>(space, mesh, domain, field, inside, normals);
  });
}

}  // namespace isoblock::runtime
