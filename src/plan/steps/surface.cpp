// [[surface]]: a mesh of each level, what is done to it, and its files.

#include "advice.hpp"
#include "components.hpp"
#include "lines.hpp"
#include "picture.hpp"
#include "precision.hpp"

#include <isoblock/io/png.hpp>

#include <iomanip>
#include <set>
#include <utility>

namespace isoblock::plan {
namespace {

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
  for (Option const& option : picture_options()) options.push_back(option);
  return Step::with_common_options(options);
}

std::string last_part(std::string const& path) { return path.substr(path.rfind('/') + 1); }

/// Arrays are named by the last part of their path, or by the whole where that would not tell them apart.
std::vector<std::string> array_names(std::vector<std::string> paths) {
  std::multiset<std::string> short_names{"x", "y", "z", "data"};
  for (std::string const& path : paths) short_names.insert(last_part(path));
  std::set<std::string> taken{"level",     "component", "mean_curvature", "gaussian_curvature",
                              "direction", "Normals"};
  for (std::string& name : paths) {
    if (short_names.count(last_part(name)) == 1) name = last_part(name);
    name = printable(name);
    name.erase(0, name.find_first_not_of('/'));
    std::replace(name.begin(), name.end(), '/', '_');
    while (!taken.insert(name).second) name += '_';
  }
  return paths;
}

void check_format(Output const& output, int dimension) {
  std::string const path = output.path({});
#ifndef ISOBLOCK_HAS_PNG
  if (output.is(".png")) refuse_at(output.place(), "cannot write '", path, "': this build has no libpng");
#endif
  if (output.is(".png") || output.is(".pvd") || output.is_table() || (output.is(".csv") && dimension < 3))
    return;
  if (output.is(".csv")) {
    refuse_at(output.place(), "cannot write '", path,
              "': a .csv output lists roots or contour lines; option components writes a table of surfaces");
  }
  try {
    io::check_format(path, dimension);
  } catch (std::invalid_argument const& error) {
    refuse_at(output.place(), reason_of(error),
              "; .png draws a picture, .csv lists roots or lines, and .pvd makes a series");
  }
}

class SurfaceStep final : public Step {
 public:
  SurfaceStep(Settings given, Client client) : Step(std::move(given), "surface") {
    Value const& carry = settings["carry"];
    bool const is_named = carry.kind == Value::Kind::table;
    for (Value const& field : is_named ? carry.items : carry.listed()) {
      if (field.kind != Value::Kind::word)
        refuse_at(field.place, "option carry takes one field for each name");
      expressions.push_back({field.word, field.place, is_named ? field.name : "", !is_named});
    }
    for (Value const& path : settings["write"].listed()) {
      Output const& output = outputs.emplace_back(path, false, client);
      if (!output.is(".csv")) check_format(output, 3);
    }
    mesh_outputs_ = outputs.size();
    for (char const* const table : {"summary", "components"}) {
      if (!settings[table].word.empty()) outputs.emplace_back(settings[table], true, client);
    }
    if (!runtime::can_smooth() && (smoothing() > 0 || settings.has("curvature"))) {
      char const* const option = settings.has("curvature") ? "curvature" : "smooth";
      refuse_at(settings[option].place, "option ", option,
                " needs Kokkos Kernels, which this build lacks; the README says how to build with it");
    }

    bool const shows_mesh = mesh_outputs_ > 0 || client == Client::simulation;
    request.makes_mesh = true;
    request.needs_gradients = settings.has("normals") && shows_mesh;
    labels_vertices_ = settings.has("components") && shows_mesh;
    wants_.mesh = shows_mesh || analyses();
    wants_.exact_mesh = analyses() || writes(".png");
    wants_.tally = settings.has("summary");
    wants_.sketch = client != Client::simulation;
    lists_components_ =
        settings.has("components") && (client == Client::simulation || !settings["components"].word.empty());
  }

  void check(Description const& about) override {
    if (about.dimension() == 1 && analyses())
      refuse(
          "option components, option min_volume, option min_area, option clean, option smooth and option "
          "curvature need a field of 2 or 3 axes");
    if (settings.has("min_area") && !about.length_unit)
      refuse_at(settings["min_area"].place,
                "the axes are in unlike units, so option min_area has no meaning; option spacing or option "
                "index_space gives them one");
    for (Output const& output : outputs) check_format(output, about.dimension());

    std::optional<io::Number> asked;
    if (settings.has("precision"))
      asked = settings["precision"].word == "float" ? io::Number::float32 : io::Number::float64;
    // A series keeps its type, so one that has needed double stays so.
    if (choose_precision(about, asked) == io::Number::float64) wants_.real = io::Number::float64;
    if (writes(".stl") && choose_precision(about, std::nullopt) == io::Number::float64)
      refuse(
          "an STL holds floats, which cannot resolve a cell so far from 0; write another format, or use an "
          "option origin nearer to 0");

    Colourings colourings{{}, about.scales[0], request.levels.size()};
    std::vector<std::string> names;
    for (std::size_t n = 1; n < about.scales.size(); ++n)
      names.push_back(request.quantities[n].name.empty() ? about.scales[n].name : request.quantities[n].name);
    wants_.carried = array_names(names);
    for (std::size_t n = 0; n < names.size(); ++n)
      colourings.arrays.push_back({wants_.carried[n], about.scales[1 + n].units});
    if (settings.has("curvature")) colourings.arrays.push_back({"mean_curvature"});
    if (settings.has("curvature") && about.dimension() == 3)
      colourings.arrays.push_back({"gaussian_curvature"});
    if (settings.has("components")) colourings.arrays.push_back({"component"});
    constexpr std::size_t longest_title = 40;
    std::string title = expressions[0].text;
    std::replace(title.begin(), title.end(), '\n', ';');
    colourings.level.name = !request.quantities[0].formula  ? array_names({about.scales[0].name}).front()
                            : title.size() <= longest_title ? printable(title)
                                                            : "formula";
    picture_ = choose_picture(settings, about, colourings);
  }

  Outcome run(OpenFields& fields, Occasion const& occasion) override {
    Description const& about = fields.about;
    Ranks const& ranks = occasion.ranks;
    // Components and series need no rank to hold the whole mesh.
    bool const stays_spread = about.is_spread && !edits() && !writes(".csv") && !(sifts() && wants_.tally);
    wants_.edge_ids = analyses() || writes(".csv") || (about.is_spread && writes_files(occasion.moment));
    Pieces pieces(request, about, wants_, extractor_);
    std::optional<runtime::Domain> domain;
    ranks.together([&] {
      fields.for_each_part([&](Part const& part) {
        pieces.add(part);
        if (stays_spread) domain = part.domain;
      });
      // The mesh of a file may need the memory.
      if (occasion.client != Client::simulation) extractor_.release();
    });
    std::vector<Level> levels = pieces.join(ranks, !stays_spread && about.part_count > 1);
    if (wants_.sketch) note_empty_levels(levels, request, fields, occasion);

    Outcome outcome;
    outcome.seconds = pieces.seconds();
    if (stays_spread) {
      finish(levels, fields, {ranks, domain}, occasion, outcome);
    } else {
      ranks.on_first([&] {
        finish(levels, fields, {{}, finds_components() ? fields.wrapping() : std::nullopt}, occasion,
               outcome);
      });
    }
    if (occasion.client != Client::simulation) return outcome;
    if (!outcome.mesh) outcome.mesh = joined_mesh(levels);
    ranks.share(outcome.table);
    if (lists_components_)
      ranks.share(outcome.components ? *outcome.components : outcome.components.emplace());
    return outcome;
  }

 private:
  /// Who holds the levels' meshes.
  struct Holders {
    Ranks ranks;
    std::optional<runtime::Domain> domain;
  };

  [[nodiscard]] int smoothing() const { return static_cast<int>(settings["smooth"].number); }
  [[nodiscard]] bool edits() const {
    return smoothing() > 0 || settings.has("curvature") || settings.has("clean");
  }
  [[nodiscard]] bool sifts() const { return settings.has("min_volume") || settings.has("min_area"); }
  [[nodiscard]] bool finds_components() const { return settings.has("components") || sifts(); }
  [[nodiscard]] bool analyses() const { return edits() || finds_components(); }
  [[nodiscard]] bool writes(char const* suffix) const {
    return std::any_of(outputs.begin(), outputs.end(),
                       [suffix](Output const& output) { return !output.is_table() && output.is(suffix); });
  }
  [[nodiscard]] bool writes_files(Moment const& moment) const {
    return std::any_of(outputs.begin(), outputs.end(),
                       [&](Output const& output) { return !output.is_table() && !output.is_series(moment); });
  }

  /// Smooths, adds curvature, finds and sifts the components, and cleans, as far as asked.
  void analyse(Level& level, runtime::Execution const& exec, ComponentList& components) const {
    level.mesh = runtime::moved_to(exec, level.mesh);
    if (smoothing() > 0) level.mesh = runtime::smooth(level.mesh, smoothing());
    if (settings.has("curvature")) level.mesh = runtime::with_curvature(level.mesh);
    if (finds_components()) components.add(level, lists_components_, labels_vertices_);
    if (wants_.tally && (smoothing() > 0 || level.dropped_components > 0))
      level.tally = Tally::of(level.mesh, wants_.real);
    if (!settings.has("clean")) return;
    // Vertices are merged as they are written, since rounding may bring more of them together.
    if (writes(".csv")) level.unmerged = level.mesh;
    level.mesh = runtime::with_precision(
        runtime::merge_coincident(runtime::with_precision(level.mesh, wants_.real)), io::Number::float64);
    double const measure = level.tally.measure;
    if (wants_.tally) level.tally = Tally::of(level.mesh, wants_.real);
    level.tally.measure = measure;
  }

  /// With no side named, a negative volume is a guess that went wrong, and is not written.
  void judge_side(Level const& level, int dimension, Occasion const& occasion) const {
    bool const is_guess = settings["below"].is_guess;
    for (bool const by_components : {true, false}) {
      auto const doubt = doubt_side(level, request.inside, dimension, by_components);
      if (doubt && is_guess && (by_components ? lists_components_ : writes(".stl")))
        refuse(*doubt, ", and option below keeps them so");
      if (doubt && by_components == finds_components()) occasion.remarks.note(*doubt);
    }
  }

  [[nodiscard]] Table table_of(std::vector<Level> const& levels, Description const& about,
                               Moment const& moment) const {
    Columns columns(levels, moment);
    columns.add("level", &Level::value);
    if (wants_.tally) {
      columns.add("vertices", [](Level const& level) { return level.tally.vertices; });
      columns.add("simplices", [](Level const& level) { return level.tally.simplices; });
      columns.add(size_name(about.dimension() - 1),
                  [&](Level const& level) { return if_meaningful(level.tally.measure, about); });
      // With the prefix, no reader takes it for a number.
      columns.add("fingerprint", [](Level const& level) {
        return text("0x", std::hex, std::setfill('0'), std::setw(16), level.tally.fingerprint);
      });
    }
    if (settings.has("components")) columns.add("components", &Level::components);
    if (sifts()) columns.add("dropped", &Level::dropped_components);
    return std::move(columns.table);
  }

  /// The levels one after another. It lets go of their own meshes.
  static runtime::Mesh joined_mesh(std::vector<Level>& levels, runtime::Mesh Level::*which = &Level::mesh) {
    std::vector<runtime::Mesh> meshes;
    for (Level& level : levels) meshes.push_back(std::exchange(level.*which, {}));
    return meshes.size() == 1 ? meshes.front() : runtime::concatenate(meshes);
  }

  /// Stages every output that is one file with the whole surface.
  void write_files(runtime::Mesh whole, std::vector<Level>& levels, OpenFields& fields,
                   Occasion const& occasion, io::StagedFiles& files) const {
    std::optional<runtime::Mesh> listed;
    if (writes(".csv"))
      listed = runtime::with_precision(settings.has("clean") ? joined_mesh(levels, &Level::unmerged) : whole,
                                       wants_.real);
    whole.edge_ids = {};
    std::optional<io::MeshData> written;
    for (Output const& output : outputs) {
      if (output.is_table() || output.is_series(occasion.moment)) continue;
      std::string const path = output.path(occasion.moment);
      output.stage(occasion, files);
      if (output.is(".png")) {
#ifdef ISOBLOCK_HAS_PNG
        io::write_png(files, path, draw(whole, fields, picture_));
#endif
      } else if (output.is(".csv")) {
        auto const lines =
            whole.dimension == 2 ? lines_of(*listed, settings.has("clean")) : std::vector<io::LineData>();
        occasion.remarks.include(io::write_csv(files, path, runtime::describe(*listed), lines));
      } else {
        if (!written) written = runtime::describe(runtime::with_precision(whole, wants_.real));
        occasion.remarks.include(io::write(files, path, *written));
      }
    }
  }

  /// On the holders: all from the extracted levels to the files, which appear together or not at all.
  void finish(std::vector<Level>& levels, OpenFields& fields, Holders const& holders,
              Occasion const& occasion, Outcome& outcome) {
    Description const& about = fields.about;
    runtime::SizeRange kept;
    kept.min_volume = static_cast<double>(settings["min_volume"].number);
    kept.min_area = static_cast<double>(settings["min_area"].number);
    ComponentList components(holders.ranks, holders.domain, kept);
    for (Level& level : levels) {
      if (analyses()) analyse(level, about.exec, components);
      if (wants_.sketch) judge_side(level, about.dimension(), occasion);
      outcome.first_roots.emplace_back(level.sketch.roots.begin(),
                                       level.sketch.roots.begin() + level.sketch.root_count);
    }
    components.require_known_ends(about);
    outcome.table = table_of(levels, about, occasion.moment);
    if (lists_components_) outcome.components = components.table(occasion.moment, about);

    bool const is_spread = holders.ranks.size() > 1;
    runtime::Mesh mesh;
    runtime::Mesh written;
    holders.ranks.together([&] {
      if (mesh_outputs_ > 0 || occasion.client == Client::simulation) mesh = joined_mesh(levels);
      if (occasion.client == Client::simulation || occasion.moment.time)
        written = runtime::with_precision(mesh, wants_.real);
      written.edge_ids = {};
    });
    io::StagedFiles files;
    if (writes_files(occasion.moment)) {
      runtime::Mesh const whole = is_spread ? runtime::gather(*holders.ranks.communicator(), mesh) : mesh;
      holders.ranks.on_first([&] { write_files(whole, levels, fields, occasion, files); });
    }
    for (Output& output : outputs) {
      if (output.is_series(occasion.moment)) output.append(occasion, written, is_spread);
    }
    holders.ranks.on_first([&] {
      std::size_t next = mesh_outputs_;
      if (!settings["summary"].word.empty()) outputs[next++].write(occasion, outcome.table, files);
      if (!settings["components"].word.empty()) outputs[next].write(occasion, *outcome.components, files);
      files.commit();
    });
    if (occasion.client == Client::simulation) outcome.mesh = written;
  }

  Pieces::Wants wants_;
  std::size_t mesh_outputs_ = 0;  ///< The tables follow those.
  bool labels_vertices_ = false;
  bool lists_components_ = false;
  PictureOptions picture_;
  runtime::Extractor extractor_;
};

}  // namespace

StepKind const& surface_kind() {
  static StepKind const kind{"surface", surface_options(),
                             [](Settings settings, Client client) -> std::unique_ptr<Step> {
                               return std::make_unique<SurfaceStep>(std::move(settings), client);
                             }};
  return kind;
}

}  // namespace isoblock::plan
