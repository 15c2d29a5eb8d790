// Meshes, and what is made of them: components, pictures and files.

#include "../plan/steps/lines.hpp"
#include "../plan/steps/picture.hpp"
#include "../plan/steps/surface_files.hpp"
#include "bindings.hpp"

#include <isoblock/io/png.hpp>
#include <isoblock/io/write_data.hpp>

#include <numeric>

namespace isoblock::python {
namespace {

using runtime::Components;
using runtime::Mesh;

bool is_on_gpu(Mesh const& mesh) {
  return runtime::has_device() && mesh.exec.space == runtime::Space::device;
}

auto levels_of(Mesh const& mesh) {
  std::vector<std::tuple<double, std::int64_t, std::int64_t>> levels;
  for (auto const& [level, vertices, simplices] : mesh.levels)
    levels.emplace_back(level, vertices, simplices);
  return levels;
}

auto attributes_of(Mesh const& mesh) {
  nb::typed<nb::dict, nb::str, runtime::Array> attributes;
  for (auto const& [name, values] : mesh.attributes) attributes[nb::cast(name)] = runtime::Array(values);
  return attributes;
}

/// Rows in the order of `table_type` in _components.py.
nb::list table_of(Components const& components, int dimension) {
  auto const cut = [dimension](auto const& values) -> nb::object {
    return nb::cast(values)[nb::slice(dimension)];
  };
  nb::list rows;
  for (runtime::Component const& row : components.table()) {
    rows.append(nb::make_tuple(row.id, row.level_index, row.area, row.volume, cut(row.centroid),
                               cut(row.lower), cut(row.upper), row.vertex_count, row.simplex_count,
                               row.euler_number, row.closed, cut(row.wraps)));
  }
  return rows;
}

/// Visits each array with the number of its rows.
template <class AnyMesh, class Visit>
void for_each_array(AnyMesh& mesh, Visit const& visit) {
  for (auto* array : {&mesh.vertices, &mesh.normals, &mesh.edge_ids, &mesh.weights, &mesh.directions})
    visit(*array, mesh.vertex_count());
  for (auto* array : {&mesh.simplices, &mesh.cell_ids}) visit(*array, mesh.simplex_count());
  for (auto& attribute : mesh.attributes) visit(attribute.values, mesh.vertex_count());
  visit(mesh.problem_offsets, mesh.offset_count());
}

using PickledArray = std::tuple<io::Number, int, nb::bytes>;
using PickledMesh = std::tuple<int, decltype(levels_of({})), std::vector<std::string>,
                               std::vector<PickledArray>, std::int64_t>;

PickledMesh pickled(Mesh const& mesh) {
  if (is_on_gpu(mesh)) plan::refuse("a mesh must be on the host to be pickled");
  std::vector<std::string> names;
  for (runtime::Attribute const& attribute : mesh.attributes) names.push_back(attribute.name);
  std::vector<PickledArray> arrays;
  for_each_array(mesh, [&](runtime::Array const& array, std::size_t rows) {
    std::size_t const size = rows * array.components * detail::bytes_of(array.type);
    arrays.emplace_back(array.type, array.components,
                        array.data ? nb::bytes(array.data.get(), size) : nb::bytes(""));
  });
  return {mesh.dimension, levels_of(mesh), names, arrays, mesh.problem_count};
}

void unpickle(Mesh& unmade, PickledMesh const& state) {
  Mesh& mesh =
      *new (&unmade) Mesh{{runtime::Space::host}, std::get<0>(state), {}, {}, {}, {}, {}, {}, {}, {}, {}};
  for (auto const& [level, vertices, simplices] : std::get<1>(state))
    mesh.levels.push_back({level, vertices, simplices});
  for (std::string const& name : std::get<2>(state)) mesh.attributes.push_back({name, {}});
  mesh.problem_count = std::get<4>(state);
  std::size_t next = 0;
  for_each_array(mesh, [&](runtime::Array& array, std::size_t /*rows*/) {
    auto const& [type, components, bytes] = std::get<3>(state).at(next++);
    array = {type, components};
    if (bytes.size() == 0) return;
    auto const copy = std::make_shared<std::vector<char>>(bytes.c_str(), bytes.c_str() + bytes.size());
    array.data = {copy, copy->data()};
  });
}

/// The levels whose surface is closed, and faces what it encloses.
std::vector<double> levels_inside_out(Mesh const& mesh) {
  std::vector<double> found;
  runtime::Levels const levels(mesh);
  for (std::size_t n = 0; n < mesh.levels.size(); ++n) {
    if (mesh.levels[n].vertex_count == 0) continue;
    Mesh const level = levels[n];
    io::MeshData const rows = describe(level);
    runtime::Point near{};
    for (int a = 0; a < mesh.dimension; ++a) near.at(a) = rows.vertices.at<double>(0, a);
    if (runtime::enclosure(level, near).is_negative()) found.push_back(mesh.levels[n].level);
  }
  return found;
}

auto lines_in(Mesh const& mesh) {
  if (mesh.dimension != 2) plan::refuse("mesh must be of segments, to have lines");
  std::vector<std::tuple<std::vector<std::int64_t>, bool>> lines;
  for (io::LineData& line : plan::lines_of(mesh, false))
    lines.emplace_back(std::move(line.vertices), line.closed);
  return lines;
}

double whole_measure(Mesh const& mesh, plan::Ranks const& ranks) {
  std::vector<double> parts(1);
  ranks.together([&] { parts[0] = runtime::mesh_measure(mesh); });
  parts = ranks.collect(parts);
  ranks.share(parts);
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

Mesh simplified(Mesh mesh, double distance, plan::Ranks const& ranks) {
  ranks.together([&] { mesh = runtime::simplify(mesh, distance); });
  return mesh;
}

Mesh without_edges(Mesh mesh) {
  mesh.edge_ids.data = mesh.weights.data = nullptr;
  return mesh;
}

/// A .glb needs `picture`.
io::Warnings write_mesh(Mesh mesh, std::string const& path, bool compress, PictureOptions const* picture) {
  io::WriteOptions options{compress};
  if (picture != nullptr) plan::colour_for_glb(mesh, *picture, options);
  return io::write(path, describe(mesh), options);
}

void bind_mesh(nb::module_& module) {
  module.attr("can_smooth") = runtime::can_smooth();
  class_with_memory<Mesh>(module, "Mesh")
      .def("__getstate__", pickled)
      .def("__setstate__", unpickle)
      .def_prop_ro("is_on_gpu", is_on_gpu)
      .def_ro("dimension", &Mesh::dimension)
      .def_ro("vertices", &Mesh::vertices)
      .def_ro("simplices", &Mesh::simplices)
      .def_ro("normals", &Mesh::normals)
      .def_ro("edge_ids", &Mesh::edge_ids)
      .def_ro("weights", &Mesh::weights)
      .def_ro("cell_ids", &Mesh::cell_ids)
      .def_ro("directions", &Mesh::directions)
      .def_prop_ro("vertex_count", &Mesh::vertex_count)
      .def_prop_ro("simplex_count", &Mesh::simplex_count)
      .def_prop_ro("levels", levels_of)
      .def_prop_ro("attributes", attributes_of)
      .def(
          "on_host", [](Mesh const& mesh) { return runtime::moved_to({runtime::Space::host}, mesh); },
          OnMesh())
      .def(
          "gather",
          [](Mesh const& mesh, plan::Ranks const& ranks) {
            return runtime::gather(ranks.communicator().value(), mesh);
          },
          OnMesh())
      .def("measure", whole_measure, OnMesh())
      .def(
          "fingerprint",
          [](Mesh const& mesh, plan::Ranks const& ranks) {
            return ranks.communicator() ? runtime::fingerprint(*ranks.communicator(), mesh)
                                        : runtime::fingerprint(mesh);
          },
          OnMesh())
      .def("lines", lines_in, OnMesh())
      .def("clean", runtime::merge_coincident, OnMesh())
      .def("smooth", runtime::smooth, OnMesh())
      .def("curvature", runtime::with_curvature, OnMesh())
      .def("levels_inside_out", levels_inside_out, OnMesh())
      .def("simplify", simplified, OnMesh())
      .def("without_edges", without_edges)
      .def("write", write_mesh, nb::arg("path"), nb::arg("compress"), nb::arg("picture").none(), OnMesh());
}

void bind_levels(nb::module_& module) {
  class_with_memory<runtime::Levels>(module, "Levels")
      .def(nb::init<Mesh>())
      // A copy, since JAX takes no array that starts in the middle of an allocation.
      .def(
          "copy",
          [](runtime::Levels const& levels, std::size_t n) { return runtime::concatenate({levels[n]}); },
          OnMesh());
}

void bind_components(nb::module_& module) {
  class_with_memory<Components>(module, "Components")
      .def_prop_ro("count", &Components::count)
      .def_prop_ro("labels", [](Components const& components) { return components.labels(); })
      .def("table", table_of)
      .def("means", &Components::means, OnMesh())
      .def(
          "keep",
          [](Components const& components, Mesh const& mesh, std::array<double, 4> const& sizes) {
            return components.keep(mesh, {sizes[0], sizes[1], sizes[2], sizes[3]});
          },
          OnMesh());
  module.def(
      "find_components",
      [](Mesh const& mesh, runtime::Domain const* domain) {
        return domain != nullptr ? Components(mesh, *domain) : Components(mesh);
      },
      nb::arg("mesh"), nb::arg("domain").none(), OnMesh());
}

#ifdef ISOBLOCK_HAS_PNG
constexpr bool has_png = true;
#else
constexpr bool has_png = false;
#endif

void write_picture(Picture const& picture, std::string const& path) { io::write_png(path, picture); }

using Scale = std::tuple<std::string, std::string>;

/// `arrays` and `level` are names with units.
PictureOptions picture_for(std::string const& toml, plan::Description const& about,
                           std::vector<Scale> const& arrays, Scale const& level, std::size_t level_count) {
  plan::Colourings colourings{{}, {std::get<0>(level), std::get<1>(level)}, level_count};
  for (auto const& [name, units] : arrays) colourings.arrays.push_back({name, units});
  plan::Options const options = plan::picture_options();
  return plan::choose_picture({plan::parse_toml(toml), options}, about, colourings);
}

void bind_pictures(nb::module_& module) {
  module.attr("has_png") = has_png;
  nb::class_<PictureOptions>(module, "PictureOptions")
      .def_rw("width", &PictureOptions::width)
      .def_rw("height", &PictureOptions::height)
      .def_rw("azimuth", &PictureOptions::azimuth)
      .def_rw("elevation", &PictureOptions::elevation);
  nb::class_<Picture>(module, "Picture")
      .def_ro("width", &Picture::width)
      .def_ro("height", &Picture::height)
      .def_prop_ro("rgb",
                   [](Picture const& picture) { return nb::bytes(picture.rgb.data(), picture.rgb.size()); })
      .def("write", write_picture, InTurn());
  module.def("picture_keywords", [] {
    std::vector<std::string> names;
    for (plan::Option const& option : plan::picture_options())
      names.emplace_back(std::strchr(option.name, '.') + 1);
    return names;
  });
  module.def("choose_picture", picture_for);
  module.def(
      "draw",
      [](Mesh const& mesh, PictureOptions const& options, plan::Ranks const& ranks) {
        return plan::draw(ranks, mesh, options);
      },
      OnMesh());
}

void bind_series(nb::module_& module) {
  using runtime::Series;
  nb::class_<Series>(module, "Series")
      .def_prop_ro("index_path", &Series::index_path)
      .def("times", &Series::times, InTurn())
      .def("append", &Series::append, OnMesh());
  module.def(
      "open_series",
      [](std::string const& path, plan::Ranks const& ranks) { return Series(path, ranks.communicator()); },
      InTurn());
}

}  // namespace

void bind_meshes(nb::module_& module) {
  bind_pictures(module);
  bind_mesh(module);
  bind_levels(module);
  bind_components(module);
  bind_series(module);
}

}  // namespace isoblock::python
