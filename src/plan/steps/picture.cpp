#include "picture.hpp"

#include "../sources/box_grid.hpp"

#include <isoblock/runtime.hpp>

#include <numeric>

namespace isoblock::plan {
namespace {

/// A field's values on a grid of one or two axes, on the host. With one more axis, along which nothing
/// changes, a plane across it has a vertex for each sample, and the field is carried onto that.
io::SampleData values_of(runtime::Field const& field, runtime::Execution const& exec,
                         std::vector<runtime::Axis> axes, runtime::Index extents) {
  std::size_t const across = axes.size();
  io::SampleData numbers{std::vector<double>(extents[0] * extents[1]), {1, extents[0], 0}};
  numbers.strides[across] = 0;
  auto& values = std::get<std::vector<double>>(numbers.values);
  std::iota(values.begin(), values.end(), 0);
  axes.push_back({extents[across] = 2});
  std::vector<runtime::Field> stored = field.formula ? *field.inputs : std::vector{field};
  for (runtime::Field& input : stored) {
    input.arrays.front().extents = extents;
    input.arrays.front().strides[across] = 0;
  }
  io::MeshData const plane = runtime::describe(runtime::Extractor().extract(
      {exec, axes}, runtime::formula_field(Formula(across == 1 ? "y" : "z")), {0.5}, {},
      {{"number", field_of(numbers, extents)},
       {"value", field.formula ? runtime::formula_field(*field.formula, stored) : stored.front()}}));
  for (std::int64_t n = 0; n < plane.vertex_count; ++n)
    values[plane.vertex_arrays[0].at<std::size_t>(n)] = plane.vertex_arrays[1].at<double>(n);
  return numbers;
}

}  // namespace

Options picture_options() {
  using Type = Option::Type;
  PictureOptions const usual;
  return {
      Option{"picture.view", Type::number, "AZ,EL", "From where a surface is seen, in degrees"}.count(2, 2),
      Option{"picture.size", Type::whole, "W,H", "Of a picture, in pixels"}
          .count(2, 2)
          .within(16, 8192)
          .or_else(Value::of(std::vector{usual.width, usual.height})),
      Option{"picture.range", Type::number, "LOW,HIGH", "The values at the ends of the colour map"}
          .count(2, 2)
          .rising(),
      Option{
          "picture.colour_by", Type::word, "NAME",
          "A carried field, mean_curvature, gaussian_curvature, component, a column of the bodies, or level"}
          .spelt("--colour-by,--color-by"),
      Option{"picture.zoom", Type::number, "Z", "At 1 a surface fills the picture"}
          .within(0.001L, 1000)
          .or_else(Value::of(usual.zoom)),
      Option{"picture.up_axis", Type::whole, "A", "0, 1 or 2 for x, y or z"}.within(0, 2).or_else(
          Value::of(usual.up_axis)),
      Option{"picture.box", Type::truth, "", "Draw a box with axes round a surface"}
          .or_else(Value::of_truth(true))
          .spelt(""),
  };
}

PictureOptions choose_picture(Settings const& settings, Description const& about,
                              Colourings const& colourings) {
  PictureOptions options;
  std::vector<int> const size = settings["picture.size"].numbers<int>();
  options.width = size[0];
  options.height = size[1];
  options.zoom = static_cast<double>(settings["picture.zoom"].number);
  options.up_axis = static_cast<int>(settings["picture.up_axis"].number);
  options.box = settings["picture.box"].number != 0;
  options.axes = about.axis_scales;
  // A map is seen from the south, so that east is on the right.
  constexpr double from_the_south = -70;
  if (options.axes[0].units == "degrees") options.azimuth = from_the_south;
  if (std::vector<double> const view = settings["picture.view"].numbers(); !view.empty()) {
    options.azimuth = view[0];
    options.elevation = view[1];
  }

  std::vector<std::string> names;
  for (PictureScale const& array : colourings.arrays) names.push_back(array.name);
  names.emplace_back("level");
  Value const& wanted = settings["picture.colour_by"];
  auto const chosen = static_cast<std::size_t>(
      wanted.word.empty() ? 0 : std::find(names.begin(), names.end(), wanted.word) - names.begin());
  if (chosen == names.size()) {
    refuse_at(wanted.place, "option picture.colour_by '", wanted.word,
              "' is not one of: ", joined(names, ", "),
              "; option carry, option curvature and option components add more");
  }
  bool const shows_levels = chosen == colourings.arrays.size();
  options.legend = shows_levels ? colourings.level : colourings.arrays[chosen];
  options.colour_by = shows_levels ? "" : names[chosen];
  if (shows_levels ? colourings.level_count > 1
                   : contains(std::array{"component", "body", "track"}, names[chosen]))
    options.palette = Palette::distinct;
  if (std::vector<double> const range = settings["picture.range"].numbers(); !range.empty())
    options.legend.range = {range[0], range[1]};
  if (about.dimension() == 1) {
    options.axes[1] = colourings.level;
    options.axes[1].range = options.legend.range;
  }
  return options;
}

Picture draw(Ranks const& holders, runtime::Mesh const& mesh, PictureOptions const& options) {
  return holders.size() > 1 ? runtime::draw(*holders.communicator(), mesh, options)
                            : runtime::draw(mesh, options);
}

Picture draw(Ranks const& holders, runtime::Mesh const& mesh, OpenFields& fields,
             PictureOptions const& options) {
  Description const& about = fields.about;
  if (mesh.dimension == 3 || !about.is_flat_array) return draw(holders, mesh, options);
  std::int64_t const most_samples = mesh.dimension == 1 ? 1 << 18 : 1500;
  io::SampleBox box;
  std::vector<runtime::Axis> thinned(about.axes.size());
  for (std::size_t a = 0; a < thinned.size(); ++a) {
    io::Axis const& axis = about.axes[a];
    box.step[a] = (axis.count - 1) / most_samples + 1;
    thinned[a].count = box.count[a] = (axis.count - 1) / box.step[a] + 1;
    for (std::int64_t n = 0; n < box.count[a]; ++n)
      thinned[a].nodes.push_back(axis.position(n * box.step[a]));
  }
  runtime::Field const field = fields.thinned(box);
  if (!field.formula && field.memory == runtime::Space::host)
    return runtime::draw(mesh, thinned, field, options);
  io::SampleData const values = values_of(field, about.exec, thinned, box.count);
  return runtime::draw(mesh, thinned, field_of(values, box.count), options);
}

}  // namespace isoblock::plan
