// Copies and parts of a mesh. They move bytes, so they are compiled once for all dimensions.

#include "typed_mesh.hpp"

#include <limits>

namespace isoblock::runtime {
namespace {

template <class From, class To>
Array converted(Execution const& exec, Array const& array, std::int64_t rows) {
  Array const result = new_array<To>(exec.space, array.data ? rows : 0, array.components);
  if (!array.data) return result;
  with_space(exec, [&](auto const& space) {
    run_and_wait(space, "isoblock::runtime::convert", rows * array.components,
                 Convert<From, To>{data_of<From>(array), data_of<To>(result)});
  });
  return result;
}

struct ShiftIndices {
  std::int32_t const* from;
  std::int32_t* to;
  std::int32_t shift;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const { to[n] = from[n] + shift; }
};

void shift_simplices(Mesh const& mesh, std::int32_t* to, std::int64_t shift) {
  ShiftIndices const body{data_of<std::int32_t>(mesh.simplices), to, static_cast<std::int32_t>(shift)};
  with_space(mesh.exec, [&](auto const& space) {
    run_and_wait(space, "isoblock::runtime::shift", mesh.simplex_count() * mesh.dimension, body);
  });
}

/// Copies between any two spaces, after the work on `exec`, and waits.
void copy_between(Execution const& exec, Space to_space, void* to, void const* from, std::size_t bytes) {
  using Memory = Device::memory_space;
  with_space(on_host(exec.space) ? Execution{to_space} : exec, [&](auto const& space) {
    if (on_host(to_space) == on_host(exec.space)) {
      using Own = typename std::decay_t<decltype(space)>::memory_space;
      detail::copy_memory<Own, Own>(space, to, from, bytes);
    } else if (on_host(to_space)) {
      detail::map_fresh_pages(static_cast<char*>(to), bytes);
      detail::copy_memory<Kokkos::HostSpace, Memory>(space, to, from, bytes);
    } else {
      detail::copy_memory<Memory, Kokkos::HostSpace>(space, to, from, bytes);
    }
    space.fence("isoblock::runtime::copy");
  });
}

/// As `for_each_array`, with the attributes.
template <class Visit>
void for_every_array(Mesh& to, Mesh const& from, Visit const& visit) {
  for_each_array(to, from, visit);
  require(to.attributes.size() == from.attributes.size(), "meshes must have the same attributes");
  for (std::size_t n = 0; n < to.attributes.size(); ++n)
    visit(to.attributes[n].values, from.attributes[n].values, true);
}

std::int64_t rows_of(Mesh const& mesh, bool of_vertices) {
  return of_vertices ? mesh.vertex_count() : mesh.simplex_count();
}

char* row_at(Array const& array, std::int64_t row) {
  return static_cast<char*>(array.data.get()) + row * row_bytes(array);
}

}  // namespace

std::int64_t Mesh::vertex_count() const {
  std::int64_t count = 0;
  for (io::LevelData const& level : levels) count += level.vertex_count;
  return count;
}

std::int64_t Mesh::simplex_count() const {
  std::int64_t count = 0;
  for (io::LevelData const& level : levels) count += level.simplex_count;
  return count;
}

Mesh with_precision(Mesh const& mesh, io::Number real) {
  require(real == io::Number::float32 || real == io::Number::float64, "real must be float32 or float64");
  auto const convert = real == io::Number::float32 ? converted<double, float> : converted<float, double>;
  Mesh result = mesh;
  for (Array* const array : {&result.vertices, &result.normals}) {
    if (array->type != real) *array = convert(mesh.exec, *array, mesh.vertex_count());
  }
  return result;
}

Mesh level_of(Mesh const& mesh, std::size_t level_index) {
  require(level_index < mesh.levels.size(), "level_index must be an index into mesh.levels");
  Mesh before;
  before.levels.assign(mesh.levels.begin(), mesh.levels.begin() + static_cast<std::ptrdiff_t>(level_index));
  Mesh level = mesh;
  level.levels = {mesh.levels[level_index]};
  for_every_array(level, mesh, [&](Array& part, Array const& whole, bool of_vertices) {
    part.data = nullptr;
    if (whole.data && rows_of(level, of_vertices) > 0)
      part.data = {whole.data, row_at(whole, rows_of(before, of_vertices))};
  });
  if (before.vertex_count() > 0) {
    Array const simplices = new_array<std::int32_t>(mesh.exec.space, level.simplex_count(), mesh.dimension);
    shift_simplices(level, data_of<std::int32_t>(simplices), -before.vertex_count());
    level.simplices = simplices;
  }
  return level;
}

Mesh concatenate(std::vector<Mesh> const& meshes) {
  require(!meshes.empty(), "meshes must not be empty");
  // Only a mesh with rows shows which arrays there are.
  Mesh const& model = *std::max_element(meshes.begin(), meshes.end(), [](Mesh const& a, Mesh const& b) {
    return a.vertex_count() < b.vertex_count();
  });
  Mesh whole = model;
  whole.levels.clear();
  for (Mesh const& mesh : meshes)
    whole.levels.insert(whole.levels.end(), mesh.levels.begin(), mesh.levels.end());
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  if (whole.vertex_count() > most)
    throw CapacityError("the index type", whole.vertex_count(), most, "vertices");
  for_every_array(whole, model, [&](Array& array, Array const& /*same*/, bool of_vertices) {
    if (array.data) array.data = allocate(whole.exec.space, rows_of(whole, of_vertices) * row_bytes(array));
  });

  std::int64_t vertices = 0;
  std::int64_t simplices = 0;
  for (Mesh const& mesh : meshes) {
    if (mesh.vertex_count() == 0) continue;
    require(mesh.dimension == whole.dimension && on_host(mesh.exec.space) == on_host(whole.exec.space),
            "meshes must have the same dimension and space");
    for_every_array(whole, mesh, [&](Array& to, Array const& from, bool of_vertices) {
      require(
          !to.data == !from.data && (!to.data || (to.type == from.type && to.components == from.components)),
          "meshes must have the same arrays");
      if (!to.data) return;
      char* const first = row_at(to, of_vertices ? vertices : simplices);
      if (&to == &whole.simplices)
        return shift_simplices(mesh, reinterpret_cast<std::int32_t*>(first), vertices);
      copy_between(mesh.exec, mesh.exec.space, first, from.data.get(),
                   rows_of(mesh, of_vertices) * row_bytes(from));
    });
    vertices += mesh.vertex_count();
    simplices += mesh.simplex_count();
  }
  return whole;
}

Mesh moved_to(Execution const& exec, Mesh const& mesh) {
  Mesh moved = mesh;
  moved.exec = exec;
  if (on_host(exec.space) == on_host(mesh.exec.space)) return moved;
  for_every_array(moved, mesh, [&](Array& to, Array const& from, bool of_vertices) {
    std::size_t const bytes = from.data ? rows_of(mesh, of_vertices) * row_bytes(from) : 0;
    to.data = allocate(exec.space, bytes);
    copy_between(mesh.exec, exec.space, to.data.get(), from.data.get(), bytes);
  });
  return moved;
}

io::MeshData describe(Mesh const& mesh) {
  auto const owner = std::make_shared<Mesh const>(moved_to({Space::host}, mesh));
  auto const described = [](std::string const& name, Array const& array) {
    return io::ArrayData{name, array.type, array.components, array.data.get()};
  };
  io::MeshData data;
  data.dimension = mesh.dimension;
  data.vertex_count = mesh.vertex_count();
  data.simplex_count = mesh.simplex_count();
  data.levels = mesh.levels;
  for_each_array(data, *owner, [&](io::ArrayData& to, Array const& from, bool /*of_vertices*/) {
    to = described("", from);
  });
  for (auto const& [name, values] : owner->attributes) data.vertex_arrays.push_back(described(name, values));
  data.owner = owner;
  return data;
}

}  // namespace isoblock::runtime
