#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/extract/mesh_copy.hpp>
#include <isoblock/io/mesh_data.hpp>

#include <memory>
#include <vector>

namespace isoblock::detail {

inline std::vector<io::LevelData> describe_levels(std::vector<LevelRange> const& levels,
                                                  std::int64_t vertices, std::int64_t simplices) {
  char const* const message = "mesh.levels must follow one another and cover the mesh";
  std::vector<io::LevelData> described;
  LevelRange last;
  for (auto const& level : levels) {
    require(level.vertices.begin == last.vertices.end && level.vertices.size() >= 0, message);
    require(level.simplices.begin == last.simplices.end && level.simplices.size() >= 0, message);
    described.push_back({level.level, level.vertices.size(), level.simplices.size()});
    last = level;
  }
  require(levels.empty() || (last.vertices.end == vertices && last.simplices.end == simplices), message);
  return described;
}

/// Makes arrays in `MemorySpace` readable on the host once `exec` is done. It copies bytes, so that it is
/// compiled once for all element types, and only where the host cannot read them in place.
template <class ExecutionSpace, class MemorySpace>
class HostArrays {
 public:
  explicit HostArrays(ExecutionSpace const& exec) : exec_(exec) {}

  io::ArrayData add(std::string const& name, ValueFormat const& format, void const* data, std::size_t bytes,
                    std::int64_t rows) {
    io::ArrayData array{name, *number_in(format), format.components, nullptr};
    if (bytes != static_cast<std::size_t>(rows) * format.bytes) {
      exec_.fence("isoblock::describe");  // earlier copies must end before their buffers do
      throw std::invalid_argument("isoblock: mesh array '" + name + "' must have " + std::to_string(rows) +
                                  " rows");
    }
    if (bytes == 0) return array;
    if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible) {
      array.data = data;
    } else {
      char* const copy = copies_.emplace_back(new char[bytes]).get();
      copy_memory<Kokkos::HostSpace, MemorySpace>(exec_, copy, data, bytes);
      array.data = copy;
    }
    return array;
  }

  /// For a View that is either empty or has `rows` rows.
  template <class View>
  io::ArrayData add_view(char const* name, View const& view, std::int64_t rows) {
    ValueFormat format = format_of<typename View::value_type>();
    format.components = static_cast<int>(View::rank == 2 ? View::static_extent(View::rank - 1) : 1);
    format.bytes *= static_cast<std::size_t>(format.components);
    return add(name, format, view.data(), view.size() * sizeof(typename View::value_type),
               view.size() == 0 ? 0 : rows);
  }

 private:
  ExecutionSpace exec_;
  std::vector<std::unique_ptr<char[]>> copies_;
};

}  // namespace isoblock::detail

namespace isoblock::io {

/// `mesh` as the host can read it. It waits for `exec`. A mesh in host memory is shared and not copied, so
/// the result changes with it.
/// @param exec The instance that copies, if the host cannot read the mesh in place.
/// @param mesh In any memory space.
/// @throws std::invalid_argument if its levels or arrays do not fit its size.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
MeshData describe(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
  static_assert(Kokkos::is_execution_space_v<ExecutionSpace>,
                "isoblock: the first argument must be an execution space instance");
  MeshData data;
  data.dimension = Dim;
  std::int64_t const vertices = data.vertex_count = mesh.vertex_count();
  std::int64_t const simplices = data.simplex_count = mesh.simplex_count();
  data.levels = detail::describe_levels(mesh.levels, vertices, simplices);

  struct Owner {
    Mesh<Dim, MemorySpace, Real, Int> mesh;
    detail::HostArrays<ExecutionSpace, MemorySpace> arrays;
  };
  std::shared_ptr<Owner> const owner(new Owner{{}, decltype(Owner::arrays)(exec)});
  if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible) owner->mesh = mesh;
  data.owner = owner;

  auto& arrays = owner->arrays;
  data.vertices = arrays.add_view("vertices", mesh.vertices, vertices);
  data.simplices = arrays.add_view("simplices", mesh.simplices, simplices);
  data.normals = arrays.add_view("normals", mesh.normals, vertices);
  data.edge_ids = arrays.add_view("edge_ids", mesh.edge_ids, vertices);
  data.weights = arrays.add_view("weights", mesh.weights, vertices);
  data.directions = arrays.add_view("directions", mesh.directions, vertices);
  data.cell_ids = arrays.add_view("cell_ids", mesh.cell_ids, simplices);
  if (mesh.problem_offsets.size() > 0 && !mesh.levels.empty()) {
    auto const rows = static_cast<std::int64_t>(mesh.problem_offsets.extent(0));
    data.problem_offsets = arrays.add_view("problem_offsets", mesh.problem_offsets, rows);
    data.problem_count = (rows - 1) / static_cast<std::int64_t>(mesh.levels.size());
  }
  for (auto const& [name, format, bytes] : mesh.attributes) {
    if (detail::number_in(format)) {
      data.vertex_arrays.push_back(arrays.add(name, format, bytes.data(), bytes.size(), vertices));
    } else {
      data.opaque_attributes.push_back(name);
    }
  }
  exec.fence("isoblock::describe");
  return data;
}

}  // namespace isoblock::io
