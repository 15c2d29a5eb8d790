#include "handles.hpp"

#include <numeric>
#include <utility>

using namespace isoblock;
using namespace isoblock::c;

namespace {

/// The runtime numbers the vertices of joined meshes one after the other, so this puts one vertex in front.
runtime::Array simplices_from_one(runtime::Mesh const& mesh) {
  if (mesh.simplex_count() == 0) return mesh.simplices;
  runtime::Mesh bare;
  bare.exec = mesh.exec;
  bare.dimension = mesh.dimension;
  bare.levels = mesh.levels;
  bare.simplices = mesh.simplices;
  runtime::Mesh one_vertex = bare;
  one_vertex.levels = {{0, 1, 0}};
  return runtime::concatenate({one_vertex, bare}).simplices;
}

struct Part {
  // nvcc rewrites the plain declaration into one that GCC flags.
  using Member = runtime::Array runtime::Mesh::*;

  char const* name;
  Member array;
  bool of_vertices;
};

/// In the order of the constants of `isoblock_part`.
constexpr std::array<Part, 8> parts{{{"vertices", &runtime::Mesh::vertices, true},
                                     {"simplices", &runtime::Mesh::simplices, false},
                                     {"simplices from one", &runtime::Mesh::simplices, false},
                                     {"normals", &runtime::Mesh::normals, true},
                                     {"edge ids", &runtime::Mesh::edge_ids, true},
                                     {"weights", &runtime::Mesh::weights, true},
                                     {"cell ids", &runtime::Mesh::cell_ids, false},
                                     {"directions", &runtime::Mesh::directions, true}}};

}  // namespace

isoblock_array ShownArrays::show(std::string const& name, isoblock_space memory,
                                 runtime::Execution const& exec, std::int64_t rows,
                                 std::function<runtime::Array()> const& make) {
  std::pair const key{name, space_of(memory, "memory")};
  if (kept_.count(key) == 0) {
    runtime::Mesh carrier;
    carrier.exec = exec;
    carrier.levels = {{0, rows, 0}};
    carrier.vertices = make();
    kept_[key] = runtime::moved_to({key.second}, carrier).vertices;
  }
  runtime::Array const& array = kept_[key];
  return {array.data.get(), rows, array.components, static_cast<isoblock_number>(array.type)};
}

runtime::Array const& isoblock::c::attribute_of(runtime::Mesh const& mesh, char const* name) {
  std::string const wanted = text_of(name, "name");
  for (runtime::Attribute const& attribute : mesh.attributes) {
    if (attribute.name == wanted) return attribute.values;
  }
  refuse("name", "'" + wanted + "' is not that of a carried field");
}

runtime::Mesh isoblock::c::whole_of(isoblock_mesh const& mesh) {
  auto const& ranks = mesh.ranks.communicator();
  if (!ranks) return runtime::moved_to({runtime::Space::host}, mesh.mesh);
  runtime::Mesh part = mesh.mesh;
  if (mesh.hides_edge_ids) part.edge_ids = mesh.hidden_edge_ids;
  runtime::Mesh whole = runtime::gather(*ranks, part);
  if (mesh.hides_edge_ids) whole.edge_ids = {whole.edge_ids.type};
  return whole;
}

isoblock_status isoblock_mesh_counts(isoblock_mesh const* mesh, isoblock_counts* counts) {
  return guarded([&] {
    runtime::Mesh const& own = given(mesh, "mesh").mesh;
    given(counts, "counts") = {own.vertex_count(), own.simplex_count(), own.dimension,
                               static_cast<int>(own.levels.size())};
  });
}

std::vector<isoblock_level_range> isoblock::c::ranges_of(std::vector<io::LevelData> const& levels) {
  std::vector<isoblock_level_range> ranges;
  isoblock_level_range last{};
  for (io::LevelData const& level : levels) {
    last = {level.level, last.first_vertex + last.vertex_count, level.vertex_count,
            last.first_simplex + last.simplex_count, level.simplex_count};
    ranges.push_back(last);
  }
  return ranges;
}

isoblock_status isoblock_mesh_level(isoblock_mesh const* mesh, int level_index, isoblock_level_range* range) {
  return guarded([&] {
    auto const& levels = given(mesh, "mesh").level_ranges;
    require(level_index >= 0 && level_index < static_cast<int>(levels.size()),
            "level_index must be that of one of the mesh's levels");
    given(range, "range") = levels[level_index];
  });
}

isoblock_status isoblock_mesh_array(isoblock_mesh* mesh, isoblock_part part, isoblock_space memory,
                                    isoblock_array* array) {
  return guarded([&] {
    runtime::Mesh const& own = given(mesh, "mesh").mesh;
    Part const& wanted = parts[choice_of(part, parts.size() - 1, "part")];
    runtime::Array const& stored = own.*wanted.array;
    std::int64_t const rows = wanted.of_vertices ? own.vertex_count() : own.simplex_count();
    if (rows > 0 && !stored.data) refuse("mesh", std::string("was extracted without ") + wanted.name);
    given(array, "array") = mesh->shown.show(wanted.name, memory, own.exec, rows, [&] {
      return part == ISOBLOCK_SIMPLICES_FROM_ONE ? simplices_from_one(own) : stored;
    });
  });
}

isoblock_status isoblock_mesh_attribute(isoblock_mesh* mesh, char const* name, isoblock_space memory,
                                        isoblock_array* array) {
  return guarded([&] {
    runtime::Mesh const& own = given(mesh, "mesh").mesh;
    runtime::Array const& values = attribute_of(own, name);
    given(array, "array") = mesh->shown.show(std::string("carried ") + name, memory, own.exec,
                                             own.vertex_count(), [&] { return values; });
  });
}

isoblock_status isoblock_fingerprint(isoblock_mesh const* mesh, uint64_t* fingerprint) {
  return guarded([&] {
    given(mesh, "mesh").ranks.together([&] { given(fingerprint, "fingerprint"); });
    auto const& ranks = mesh->ranks.communicator();
    *fingerprint = ranks ? runtime::fingerprint(*ranks, mesh->mesh) : runtime::fingerprint(mesh->mesh);
  });
}

isoblock_status isoblock_mesh_measure(isoblock_mesh const* mesh, double* measure) {
  return guarded([&] {
    given(mesh, "mesh").ranks.together([&] {
      given(measure, "measure") = runtime::mesh_measure(mesh->mesh);
    });
    std::vector<double> const parts_of_ranks = from_all_ranks(mesh->ranks, std::vector{*measure});
    *measure = std::accumulate(parts_of_ranks.begin(), parts_of_ranks.end(), 0.0);
  });
}

isoblock_status isoblock_gather(isoblock_mesh const* mesh, isoblock_mesh** whole) {
  return create(whole, "whole", [&] {
    given(mesh, "mesh").ranks.together([&] { given(whole, "whole"); });
    isoblock_mesh made{whole_of(*mesh)};
    // Components are joined across periodic axes by the domain, and by ids.
    if (mesh->domain) made.domain = mesh->domain->gathered();
    made.is_of_a_plan = mesh->is_of_a_plan;
    made.is_elsewhere = mesh->is_elsewhere || !mesh->ranks.is_first();
    return made;
  });
}

isoblock_status isoblock_simplify(isoblock_mesh const* mesh, double distance, isoblock_mesh** fewer) {
  return create(fewer, "fewer", [&] {
    isoblock_mesh made = given(mesh, "mesh");
    made.ranks.together([&] {
      given(fewer, "fewer");
      if (made.hides_edge_ids) made.mesh.edge_ids = made.hidden_edge_ids;
      made.mesh = runtime::simplify(made.mesh, distance);
    });
    if (made.hides_edge_ids)
      made.hidden_edge_ids = std::exchange(made.mesh.edge_ids, {made.mesh.edge_ids.type});
    made.shown = {};
    made.level_ranges = ranges_of(made.mesh.levels);
    return made;
  });
}

void isoblock_mesh_destroy(isoblock_mesh* mesh) { delete mesh; }
