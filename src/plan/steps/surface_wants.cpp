#include "surface_wants.hpp"

#include "picture.hpp"

#include <isoblock/io/simplify.hpp>

namespace isoblock::plan {
namespace {

std::size_t files_of_format(Settings const& settings, char const* extension) {
  std::vector<std::string> const paths = settings["write"].words();
  return std::count_if(paths.begin(), paths.end(),
                       [extension](std::string const& path) { return extension_of(path) == extension; });
}

bool writes_format(Settings const& settings, char const* extension) {
  return files_of_format(settings, extension) > 0;
}

}  // namespace

Options const& file_options() {
  static Options const options = [] {
    Options all{{"compress", Option::Type::truth, "",
                 "Store a .vtp or .vtkhdf as a series is: with zlib, and arrays in the vertices' precision"}};
    for (Option const& option : picture_options()) all.push_back(option);
    return all;
  }();
  return options;
}

Options surface_options() {
  using Type = Option::Type;
  Options options{
      Option{"write", Type::path, "OUT",
             "A .vtp, .vtkhdf, .ply, .stl, .obj or .glb mesh, a .png picture, a .csv table of roots or "
             "lines, or a .pvd series"}
          .count(0, Option::any_count)
          .spelt("-o,--output"),
      {"normals", Type::truth, "", "Add unit normals from the field's gradient"},
      Option{"carry", Type::word, "PATH",
             "Carry another dataset (for .npy and raw, another file) or NAME=FORMULA onto the surface"}
          .count(0, Option::any_count)
          .by_name()
          .spelt("--field"),
      Option{"precision", Type::word, "",
             "Of the vertices; default: float, unless that cannot resolve a cell"}
          .among({"float", "double"}),
      Option{"summary", Type::truth_or_path, "[TABLE.csv]",
             "Give each level's vertices, area and fingerprint, and list them in a table"}
          .spelt(""),
      {"components", Type::truth_or_path, "[TABLE.csv]",
       "Count the connected components, and list them in a table"},
      Option{"min_volume", Type::number, "V", "Drop components that enclose less"}.within(0),
      Option{"min_area", Type::number, "A", "Drop components of less area, or in 2D of less length"}.within(
          0),
      {"clean", Type::truth, "", "Merge vertices that lie at the same place"},
      Option{"smooth", Type::whole, "N", "Apply N steps of Taubin smoothing"}.within(0, 100000),
      {"curvature", Type::truth, "", "Add mean and Gaussian curvature at the vertices"},
      Option{"simplify", Type::number, "DISTANCE", "Write fewer triangles, within about this distance"}
          .within(0),
  };
  for (Option const& option : shown_bodies_options()) options.push_back(option);
  for (Option const& option : file_options()) options.push_back(option);
  return Step::with_common_options(options);
}

SurfaceWants::SurfaceWants(Settings const& settings, Client client)
    : returns_results(client == Client::simulation),
      gives_advice(client != Client::simulation),
      writes_mesh(!settings["write"].listed().empty()),
      draws(writes_format(settings, ".png")),
      only_draws(draws && files_of_format(settings, ".png") == settings["write"].listed().size()),
      lists_points(writes_format(settings, ".csv")),
      writes_stl(writes_format(settings, ".stl")),
      compresses(settings.has("compress")),
      normals(settings.has("normals") && shows_mesh()),
      summary(settings.has("summary") || client == Client::flags),
      fingerprint(settings.has("summary")),
      smoothing(static_cast<int>(settings["smooth"].number)),
      curvature(settings.has("curvature")),
      clean(settings.has("clean")),
      simplify(static_cast<double>(settings["simplify"].number)),
      counts_components(settings.has("components")),
      lists_components(counts_components && (returns_results || !settings["components"].word.empty())),
      sifts(settings.has("min_volume") || settings.has("min_area")),
      side_is_guess(settings["below"].is_guess) {
  kept_sizes.min_volume = static_cast<double>(settings["min_volume"].number);
  kept_sizes.min_area = static_cast<double>(settings["min_area"].number);
  if (simplify > 0 && !io::can_simplify())
    refuse_at(settings["simplify"].place, "option simplify needs meshoptimizer, which this build lacks");
  if (!runtime::can_smooth() && (smoothing > 0 || curvature)) {
    char const* const option = curvature ? "curvature" : "smooth";
    refuse_at(settings[option].place, "option ", option,
              " needs Kokkos Kernels, which this build lacks; the README says how to build with it");
  }
}

}  // namespace isoblock::plan
