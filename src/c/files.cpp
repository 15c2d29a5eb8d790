#include "handles.hpp"

using namespace isoblock;
using namespace isoblock::c;

struct isoblock_series {
  Ranks ranks;
  runtime::Series series;
  std::vector<double> times{};
};

isoblock_status isoblock_write(char const* path, isoblock_mesh const* mesh) {
  return guarded([&] {
    note_warnings({});
    Ranks const& ranks = given(mesh, "mesh").ranks;
    ranks.together([&] { ranks.require_same({{"path", text_of(path, "path")}}); });
    runtime::Mesh const whole = ranks.communicator() ? whole_of(*mesh) : mesh->mesh;
    ranks.on_first([&] {
      if (!mesh->is_elsewhere) note_warnings(io::write(path, runtime::describe(whole)));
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
