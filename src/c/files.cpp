#include "../plan/steps/picture.hpp"
#include "../plan/steps/surface_files.hpp"
#include "handles.hpp"

#include <isoblock/io/png.hpp>

using namespace isoblock;
using namespace isoblock::c;

struct isoblock_series {
  Ranks ranks;
  runtime::Series series;
  std::vector<double> times{};
};

namespace {

PictureOptions picture_for(runtime::Mesh const& mesh, plan::Settings const& settings) {
  plan::Description about;
  about.axes.resize(mesh.dimension);
  plan::Colourings colourings{{}, {"level"}, mesh.levels.size()};
  for (runtime::Attribute const& attribute : mesh.attributes) colourings.arrays.push_back({attribute.name});
  return plan::choose_picture(settings, about, colourings);
}

}  // namespace

isoblock_status isoblock_write(char const* path, isoblock_mesh const* mesh) {
  return isoblock_write_with(path, mesh, "");
}

isoblock_status isoblock_write_with(char const* path, isoblock_mesh const* mesh, char const* options) {
  return guarded([&] {
    note_warnings({});
    Ranks const& ranks = given(mesh, "mesh").ranks;
    PictureOptions picture;
    io::WriteOptions chosen;
    ranks.together([&] {
      ranks.require_same({{"path", text_of(path, "path")}, {"options", text_of(options, "options")}});
      plan::Settings const settings(plan::parse_toml(options), plan::file_options());
      picture = picture_for(mesh->mesh, settings);
      chosen.compress = settings.has("compress");
    });
    if (mesh->is_elsewhere) return;
    if (plan::extension_of(path) == ".png") {
      Picture const drawn = plan::draw(ranks, mesh->mesh, picture);
      return ranks.on_first([&] { io::write_png(path, drawn); });
    }
    runtime::Mesh whole = ranks.communicator() ? whole_of(*mesh) : mesh->mesh;
    ranks.on_first([&] {
      if (plan::extension_of(path) == ".glb") plan::colour_for_glb(whole, picture, chosen);
      note_warnings(io::write(path, runtime::describe(whole), chosen));
    });
  });
}

isoblock_status isoblock_series_create(isoblock_context const* context, char const* path,
                                       isoblock_series** series) {
  return create(series, "series", [&] {
    Ranks const& ranks = given(context, "context").ranks;
    ranks.together([&] {
      given(series, "series");
      given(path, "path");
    });
    return isoblock_series{ranks, runtime::Series(path, ranks.communicator())};
  });
}

isoblock_status isoblock_series_append(isoblock_series* series, double time, isoblock_mesh const* mesh) {
  return guarded([&] {
    note_warnings({});
    given(series, "series").ranks.together([&] { given(mesh, "mesh"); });
    note_warnings(series->series.append(time, mesh->mesh));
  });
}

isoblock_status isoblock_series_times(isoblock_series* series, isoblock_array* times) {
  return guarded([&] {
    given(series, "series").ranks.together([&] { given(times, "times"); });
    series->times = series->series.times();
    *times = {series->times.data(), static_cast<std::int64_t>(series->times.size()), 1, ISOBLOCK_FLOAT64};
  });
}

void isoblock_series_destroy(isoblock_series* series) { delete series; }
