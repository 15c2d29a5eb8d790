#include "surface_wants.hpp"

#include "picture.hpp"

namespace isoblock::plan {
namespace {

bool writes_format(Settings const& settings, char const* extension) {
  std::vector<std::string> const paths = settings["write"].words();
  return std::any_of(paths.begin(), paths.end(),
                     [extension](std::string const& path) { return extension_of(path) == extension; });
}

}  // namespace

Options surface_options() {
  using Type = Option::Type;
  Options options{
      Option{"write", Type::path, "OUT",
             "A .vtp, .vtkhdf, .ply, .stl or .obj mesh, a .png picture, a .csv table of roots or lines, or a "
             ".pvd series"}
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
  };
  for (Option const& option : shown_bodies_options()) options.push_back(option);
  for (Option const& option : picture_options()) options.push_back(option);
  return Step::with_common_options(options);
}

SurfaceWants::SurfaceWants(Settings const& settings, Client client)
    : returns_results(client == Client::simulation),
      gives_advice(client != Client::simulation),
      writes_mesh(!settings["write"].listed().empty()),
      draws(writes_format(settings, ".png")),
      lists_points(writes_format(settings, ".csv")),
      writes_stl(writes_format(settings, ".stl")),
      normals(settings.has("normals") && shows_mesh()),
      summary(settings.has("summary") || client == Client::flags),
      fingerprint(settings.has("summary")),
      smoothing(static_cast<int>(settings["smooth"].number)),
      curvature(settings.has("curvature")),
      clean(settings.has("clean")),
      counts_components(settings.has("components")),
      lists_components(counts_components && (returns_results || !settings["components"].word.empty())),
      sifts(settings.has("min_volume") || settings.has("min_area")),
      side_is_guess(settings["below"].is_guess) {
  kept_sizes.min_volume = static_cast<double>(settings["min_volume"].number);
  kept_sizes.min_area = static_cast<double>(settings["min_area"].number);
  if (!runtime::can_smooth() && (smoothing > 0 || curvature)) {
    char const* const option = curvature ? "curvature" : "smooth";
    refuse_at(settings[option].place, "option ", option,
              " needs Kokkos Kernels, which this build lacks; the README says how to build with it");
  }
}

}  // namespace isoblock::plan
