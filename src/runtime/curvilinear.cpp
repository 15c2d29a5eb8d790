// Nodes move each vertex and change nothing else. So they are applied to a finished mesh, and need no
// extraction kernels of their own.

#include "readers.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/field/normal.hpp>
#include <isoblock/domain/curvilinear.hpp>
#include <isoblock/runtime/curvilinear.hpp>

namespace isoblock::runtime {
namespace {

template <int Dim>
struct PlaceVertex {
  StoredNodes<Dim, isoblock::Samples<double, Dim>> nodes;
  isoblock::Index<Dim> first;
  isoblock::Point<Dim>* vertices;
  isoblock::Point<Dim>* normals;  ///< May be null.

  [[nodiscard]] KOKKOS_FUNCTION isoblock::Point<Dim> to_world(isoblock::Point<Dim> const& index) const {
    return nodes(index);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    isoblock::Point<Dim> index = vertices[vertex];
    isoblock::Point<Dim> cell{};
    for (int a = 0; a < Dim; ++a) {
      index[a] -= static_cast<double>(first[a]);
      cell[a] = 1;
    }
    vertices[vertex] = to_world(index);
    if (normals == nullptr) return;
    auto direction = detail::Jacobian<Dim>::at(*this, index, cell, 1).gradient_direction(normals[vertex]);
    if (detail::normalise(direction)) normals[vertex] = direction;
  }
};

struct TurnSimplexOver {
  std::int32_t* simplices;
  int dimension;

  KOKKOS_FUNCTION void operator()(std::int64_t simplex) const {
    Kokkos::kokkos_swap(simplices[dimension * simplex], simplices[dimension * simplex + dimension - 1]);
  }
};

template <class ExecutionSpace, int Dim>
void place(ExecutionSpace const& exec, Dimension<Dim> dimension, Mesh const& mesh, Field const& nodes) {
  Samples const& box = nodes.arrays.front();
  std::vector<Axis> axes;
  for (int a = 0; a < Dim; ++a) {
    require(box.extents[a] >= 2, "nodes must be at least 2 along every axis");
    axes.push_back({box.extents[a]});
  }
  Domain const indices(mesh.exec, axes);

  std::vector<Readers<Dim, ExecutionSpace>> readers(Dim, Readers<Dim, ExecutionSpace>(exec));
  Kokkos::Array<isoblock::Samples<double, Dim>, Dim> coordinates{};
  for (int w = 0; w < Dim; ++w) {
    Field const one{nodes.type, nodes.memory, {nodes.arrays[w]}};
    auto const reader =
        readers[w]
            .template field<double>(one, Parts::of(indices, exec, dimension).grid, Rounding::nearest)
            .reader;
    coordinates[w] = {reader.data, first_of<Dim>(box.extents), reader.strides};
  }
  std::int64_t count = 1;
  for (int a = 0; a < Dim; ++a) count *= box.extents[a];
  auto const survey = detail::ordered_sum<detail::NodeSurvey>(
      exec, "isoblock::runtime::place", count,
      detail::SurveyNode<Dim, isoblock::Samples<double, Dim>>{coordinates});

  run_and_wait(exec, "isoblock::runtime::place", mesh.vertex_count(),
               PlaceVertex<Dim>{{coordinates},
                                first_of<Dim>(box.lower),
                                reinterpret_cast<isoblock::Point<Dim>*>(data_of<double>(mesh.vertices)),
                                reinterpret_cast<isoblock::Point<Dim>*>(data_of<double>(mesh.normals))});
  require(std::isfinite(survey.largest_coordinate) || std::isfinite(mesh_measure(mesh)),
          "nodes must be finite where the surface is");
  require(survey.signed_volume != 0, "nodes must enclose a volume");
  if (survey.signed_volume < 0) {
    run_and_wait(exec, "isoblock::runtime::place", mesh.simplex_count(),
                 TurnSimplexOver{data_of<std::int32_t>(mesh.simplices), Dim});
  }
}

template <int Dim, class Reader>
struct PackNodes {
  Reader reader;
  isoblock::Index<Dim> extents;
  double* packed;

  KOKKOS_FUNCTION void operator()(std::int64_t node) const {
    detail::Site<Dim> site{};
    std::int64_t rest = node;
    for (int a = 0; a < Dim; rest /= extents[a++]) site.index[a] = rest % extents[a];
    packed[node] = detail::read(reader, site);
  }
};

/// A field with the memory that it describes.
struct OwnedNodes {
  Field field;
  std::vector<Array> memory;
};

/// Copies `given` into `owned` as doubles, and makes the core's grid on them.
template <class ExecutionSpace, int Dim>
CurvedGrid<Dim> copy_nodes(ExecutionSpace const& exec, Dimension<Dim> dimension, Domain const& indices,
                           Field const& given, OwnedNodes& owned) {
  auto const& grid = Parts::of(indices, exec, dimension).grid;
  isoblock::Index<Dim> strides{};
  std::int64_t count = 1;
  for (int a = 0; a < Dim; count *= grid.extents()[a++]) strides[a] = count;
  Readers<Dim, ExecutionSpace> readers(exec);
  std::array<isoblock::Samples<double, Dim>, Dim> coordinates{};
  owned.field = {io::Number::float64, space_of<ExecutionSpace>, {}};
  for (int w = 0; w < Dim; ++w) {
    Field const one{given.type, given.memory, {given.arrays[w]}};
    auto const reader = readers.template field<char>(one, grid, Rounding::nearest).reader;
    auto* const packed =
        data_of<double>(owned.memory.emplace_back(new_array<double>(owned.field.memory, count)));
    run_and_wait(exec, "isoblock::runtime::nodes", count,
                 PackNodes<Dim, std::decay_t<decltype(reader)>>{reader, grid.extents(), packed});
    owned.field.arrays.push_back({packed, padded(grid.extents()), padded(strides)});
    coordinates[w] = {packed, grid.extents(), strides};
  }
  if constexpr (Dim == 2) return isoblock::curvilinear(exec, coordinates[0], coordinates[1]);
  if constexpr (Dim == 3) return isoblock::curvilinear(exec, coordinates[0], coordinates[1], coordinates[2]);
}

}  // namespace

Domain Domain::curvilinear(Execution const& exec, Field const& nodes) {
  require(nodes.arrays.size() == 2 || nodes.arrays.size() == 3,
          "nodes must have an array for each of two or three coordinates");
  std::vector<Axis> axes;
  for (std::size_t a = 0; a < nodes.arrays.size(); ++a) axes.push_back({nodes.arrays.front().extents[a]});
  Domain domain(exec, axes);
  auto const owned = std::make_shared<OwnedNodes>();
  domain.curved_ = with_space<2>(exec, domain.dimension(), [&](auto const& space, auto dim) {
    return std::shared_ptr<void const>(
        std::make_shared<CurvedGrid<decltype(dim)::value>>(copy_nodes(space, dim, domain, nodes, *owned)));
  });
  domain.nodes_ = {owned, &owned->field};
  return domain;
}

void place_on_nodes(Mesh const& mesh, Field const& nodes) {
  require(nodes.type == io::Number::float64 && static_cast<int>(nodes.arrays.size()) == mesh.dimension,
          "nodes must have an array of doubles for each coordinate");
  with_space<2>(mesh.exec, mesh.dimension,
                [&](auto const& space, auto dim) { place(space, dim, mesh, nodes); });
}

}  // namespace isoblock::runtime
