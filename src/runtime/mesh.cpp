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

struct FirstRoot {
  std::int64_t const* offsets;
  void const* vertices;
  bool are_floats;
  double* roots;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    std::int64_t const first = offsets[2 * row];
    roots[row] = first == offsets[2 * row + 2] ? static_cast<double>(NAN)
                 : are_floats                  ? static_cast<float const*>(vertices)[first]
                                               : static_cast<double const*>(vertices)[first];
  }
};

void shift_simplices(Mesh const& mesh, std::int32_t* to, std::int64_t shift) {
  ShiftIndices const body{data_of<std::int32_t>(mesh.simplices), to, static_cast<std::int32_t>(shift)};
  with_space(mesh.exec, [&](auto const& space) {
    run_and_wait(space, "isoblock::runtime::shift", mesh.simplex_count() * mesh.dimension, body);
  });
}

/// Copies between any two spaces, after the work on `exec`, and waits.
void copy_between(Execution const& exec, Space to_space, void* to, void const* from, std::size_t bytes) {
  with_space(on_host(exec.space) ? Execution{to_space} : exec, [&](auto const& space) {
    using Instance = std::decay_t<decltype(space)>;
    if (on_host(to_space) == on_host(exec.space)) {
      using Own = typename Instance::memory_space;
      detail::copy_memory<Own, Own>(space, to, from, bytes);
    } else if constexpr (!is_host<Instance>) {
      (on_host(to_space) ? copy_to_host : copy_to_device)(space, to, from, bytes);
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

/// A row of `Mesh::problem_offsets`.
struct Offsets {
  std::int64_t vertex = 0;
  std::int64_t simplex = 0;
};

/// `count` rows of a batch's offsets from `first` on, on the host.
std::vector<Offsets> offsets_of(Mesh const& mesh, std::int64_t first, std::int64_t count) {
  std::vector<Offsets> rows(count);
  copy_between(mesh.exec, Space::host, rows.data(), row_at(mesh.problem_offsets, first),
               rows.size() * sizeof(Offsets));
  return rows;
}

void set_offsets(Mesh& mesh, std::vector<Offsets> const& rows) {
  mesh.problem_offsets = new_array<std::int64_t>(mesh.exec.space, mesh.offset_count(), 2);
  copy_between({Space::host}, mesh.exec.space, mesh.problem_offsets.data.get(), rows.data(),
               rows.size() * sizeof(Offsets));
}

/// The rows of `level` from `first` on, as a mesh that is no batch's.
Mesh slice_of(Mesh const& mesh, Offsets const& first, io::LevelData const& level) {
  Mesh slice;
  slice.exec = mesh.exec;
  slice.dimension = mesh.dimension;
  slice.levels = {level};
  slice.attributes = mesh.attributes;
  for_every_array(slice, mesh, [&](Array& part, Array const& whole, bool of_vertices) {
    part = {whole.type, whole.components};
    if (whole.data && rows_of(slice, of_vertices) > 0)
      part.data = {whole.data, row_at(whole, of_vertices ? first.vertex : first.simplex)};
  });
  if (first.vertex > 0) {
    Array const simplices = new_array<std::int32_t>(mesh.exec.space, slice.simplex_count(), mesh.dimension);
    shift_simplices(slice, data_of<std::int32_t>(simplices), -first.vertex);
    slice.simplices = simplices;
  }
  return slice;
}

void join_offsets(Mesh& whole, std::vector<Mesh> const& meshes) {
  std::vector<Offsets> rows(1);
  for (Mesh const& mesh : meshes) {
    require(mesh.problem_count == whole.problem_count, "meshes must have the same problems");
    if (mesh.problem_count == 0) continue;
    Offsets const before = rows.back();
    for (Offsets const& row : offsets_of(mesh, 1, mesh.offset_count() - 1))
      rows.push_back({before.vertex + row.vertex, before.simplex + row.simplex});
  }
  if (whole.problem_count > 0) set_offsets(whole, rows);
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

Levels::Levels(Mesh mesh) : mesh_(std::move(mesh)), before_(1) {
  for (io::LevelData const& level : mesh_.levels) {
    io::LevelData const last = before_.back();
    before_.push_back({0, last.vertex_count + level.vertex_count, last.simplex_count + level.simplex_count});
  }
}

Mesh Levels::operator[](std::size_t level_index) const {
  require(level_index < mesh_.levels.size(), "level_index must be an index into mesh.levels");
  Offsets const first{before_[level_index].vertex_count, before_[level_index].simplex_count};
  Mesh level = slice_of(mesh_, first, mesh_.levels[level_index]);
  if (mesh_.problem_count == 0) return level;
  level.problem_count = mesh_.problem_count;
  std::vector<Offsets> rows =
      offsets_of(mesh_, static_cast<std::int64_t>(level_index) * mesh_.problem_count, level.offset_count());
  for (Offsets& row : rows) row = {row.vertex - first.vertex, row.simplex - first.simplex};
  set_offsets(level, rows);
  return level;
}

Mesh level_of(Mesh const& mesh, std::size_t level_index) { return Levels(mesh)[level_index]; }

Mesh problem_of(Mesh const& mesh, std::int64_t problem) {
  require(problem >= 0 && problem < mesh.problem_count, "problem must be one of those of a batch's mesh");
  std::vector<Mesh> levels;
  for (io::LevelData const& level : mesh.levels) {
    auto const ends =
        offsets_of(mesh, problem + static_cast<std::int64_t>(levels.size()) * mesh.problem_count, 2);
    levels.push_back(slice_of(
        mesh, ends[0], {level.level, ends[1].vertex - ends[0].vertex, ends[1].simplex - ends[0].simplex}));
  }
  return concatenate(levels);
}

Array first_roots(Mesh const& mesh) {
  require(mesh.dimension == 1 && mesh.problem_count > 0, "mesh must be that of a batch in one dimension");
  std::int64_t const rows = mesh.offset_count() - 1;
  Array const roots = new_array<double>(mesh.exec.space, rows);
  FirstRoot const body{data_of<std::int64_t>(mesh.problem_offsets), mesh.vertices.data.get(),
                       mesh.vertices.type == io::Number::float32, data_of<double>(roots)};
  with_space(mesh.exec,
             [&](auto const& space) { run_and_wait(space, "isoblock::runtime::first_roots", rows, body); });
  return roots;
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
  join_offsets(whole, meshes);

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
  auto const move = [&](Array& to, Array const& from, std::int64_t rows) {
    std::size_t const bytes = from.data ? rows * row_bytes(from) : 0;
    to.data = allocate(exec.space, bytes);
    if (bytes > 0) copy_between(mesh.exec, exec.space, to.data.get(), from.data.get(), bytes);
  };
  for_every_array(moved, mesh, [&](Array& to, Array const& from, bool of_vertices) {
    move(to, from, rows_of(mesh, of_vertices));
  });
  move(moved.problem_offsets, mesh.problem_offsets, mesh.offset_count());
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
  data.problem_offsets = described("", owner->problem_offsets);
  data.problem_count = mesh.problem_count;
  data.owner = owner;
  return data;
}

}  // namespace isoblock::runtime
