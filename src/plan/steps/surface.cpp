// [[surface]]: a mesh of each level, what is done to it, and its files.

#include "advice.hpp"
#include "precision.hpp"
#include "surface_analysis.hpp"
#include "surface_arrays.hpp"
#include "surface_files.hpp"
#include "surface_writer.hpp"

namespace isoblock::plan {
namespace {

class SurfaceStep final : public Step {
 public:
  SurfaceStep(Settings given, Client client) : Step(std::move(given), "surface"), wants_(settings, client) {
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
    for (char const* const table : {"summary", "components"}) {
      if (!settings[table].word.empty()) outputs.emplace_back(settings[table], true, client);
    }

    request.makes_mesh = true;
    request.needs_gradients = wants_.normals;
    request.keeps_mesh = extracted_.mesh = wants_.shows_mesh() || wants_.analyses();
    extracted_.exact_mesh = wants_.analyses() || wants_.draws;
    extracted_.tally = wants_.summary;
    extracted_.fingerprint = wants_.fingerprint;
    extracted_.sketch = wants_.gives_advice;
  }

  void link(std::vector<std::unique_ptr<Step>> const& steps) override {
    extracted_.bodies.link(*this, steps);
  }

  void check(Description const& about) override {
    if (about.dimension() == 1 && wants_.analyses())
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
    if (choose_precision(about, asked) == io::Number::float64) extracted_.real = io::Number::float64;
    if (wants_.writes_stl && choose_precision(about, std::nullopt) == io::Number::float64)
      refuse(
          "an STL holds floats, which cannot resolve a cell so far from 0; write another format, or use an "
          "option origin nearer to 0");

    if (!wants_.fingerprint) extracted_.float_gap = gap_of_fine_floats(about);
    extracted_.carried = carried_names(request, about);
    Colourings colourings = colourings_of(*this, wants_, about);
    extracted_.bodies.check(*this, about.dimension(), colourings);
    picture_ = choose_picture(settings, about, colourings);
  }

  Outcome run(OpenFields& fields, Occasion const& occasion) override {
    Description const& about = fields.about;
    Ranks const& ranks = occasion.ranks;
    // Components and series need no rank to hold the whole mesh.
    bool const stays_spread =
        about.is_spread && !wants_.edits() && !wants_.lists_points && !(wants_.sifts && wants_.summary);
    extracted_.edge_ids =
        wants_.analyses() || wants_.lists_points || (about.is_spread && writes_whole_mesh(occasion.moment));
    io::StagedFiles files;
    BackgroundWriter writer(outputs, occasion, extracted_.real, files);
    Pieces::OnRows on_rows;
    if (wants_.writes_as_extracted() && ranks.is_first())
      on_rows = [&writer](auto const&... rows) { writer.advance(rows...); };
    Pieces pieces(request, about, extracted_, extractor_, on_rows);
    std::optional<runtime::Domain> domain;
    ranks.together([&] {
      fields.for_each_part([&](Part const& part) {
        pieces.add(part);
        if (stays_spread) domain = part.domain;
      });
      // The mesh of a file may need the memory.
      if (!wants_.returns_results) extractor_.release();
    });
    std::vector<Level> levels = pieces.join(ranks, !stays_spread && about.part_count > 1);
    if (wants_.gives_advice) note_empty_levels(levels, request, fields, occasion);

    Outcome outcome;
    outcome.seconds = pieces.seconds();
    auto const finish = [&](Ranks const& holders, std::optional<runtime::Domain> const& wrapping) {
      ComponentList components(holders, wrapping, wants_.kept_sizes);
      tabulate(levels, components, about, occasion, outcome);
      holders.together([&] { writer.finish(); });
      write(levels, fields, {holders, writer, files}, occasion, outcome);
    };
    if (stays_spread) {
      finish(ranks, domain);
    } else {
      ranks.on_first([&] { finish({}, wants_.finds_components() ? fields.wrapping() : std::nullopt); });
    }
    if (!wants_.returns_results) return outcome;
    if (!outcome.mesh) outcome.mesh = joined_mesh(levels);
    ranks.share(outcome.table);
    if (wants_.lists_components)
      ranks.share(outcome.components ? *outcome.components : outcome.components.emplace());
    return outcome;
  }

 private:
  /// Who writes, and what has been written.
  struct Writing {
    Ranks const& holders;
    BackgroundWriter const& done;
    io::StagedFiles& files;
  };

  [[nodiscard]] bool writes_whole_mesh(Moment const& moment) const {
    return std::any_of(outputs.begin(), outputs.end(),
                       [&](Output const& output) { return output.is_whole_mesh(moment); });
  }

  /// With no side named, a negative volume is a guess that went wrong, and is not written.
  void judge_side(Level const& level, int dimension, Remarks& remarks) const {
    for (bool const by_components : {true, false}) {
      auto const doubt = doubt_side(level, request.inside, dimension, by_components);
      if (doubt && wants_.side_is_guess && (by_components ? wants_.lists_components : wants_.writes_stl))
        refuse(*doubt, ", and option below keeps them so");
      if (doubt && by_components == wants_.finds_components()) remarks.note(*doubt);
    }
  }

  /// On the ranks that hold the levels' meshes: analyses those, and fills the outcome's tables.
  void tabulate(std::vector<Level>& levels, ComponentList& components, Description const& about,
                Occasion const& occasion, Outcome& outcome) const {
    for (Level& level : levels) {
      if (wants_.analyses()) analyse(level, wants_, extracted_, about.exec, components);
      if (wants_.gives_advice) judge_side(level, about.dimension(), occasion.remarks);
      outcome.first_roots.emplace_back(level.sketch.roots.begin(),
                                       level.sketch.roots.begin() + level.sketch.root_count);
    }
    components.require_known_ends(about);
    outcome.table = table_of(levels, wants_, about, occasion.moment);
    if (wants_.lists_components) outcome.components = components.table(occasion.moment, about);
  }

  /// On the same ranks: writes the files, which appear together or not at all.
  void write(std::vector<Level>& levels, OpenFields& fields, Writing const& writing, Occasion const& occasion,
             Outcome& outcome) {
    Ranks const& holders = writing.holders;
    io::StagedFiles& files = writing.files;
    bool const is_spread = holders.size() > 1;
    std::vector<Output const*> unwritten;
    for (Output const& output : outputs) {
      if (output.is_whole_mesh(occasion.moment) && !writing.done.writes(output)) unwritten.push_back(&output);
    }
    runtime::Mesh mesh;
    runtime::Mesh written;
    holders.together([&] {
      bool const keeps_written =
          wants_.returns_results || std::any_of(outputs.begin(), outputs.end(), [&](Output const& output) {
            return output.is_series(occasion.moment);
          });
      if (keeps_written || !unwritten.empty()) mesh = joined_mesh(levels);
      if (keeps_written) written = runtime::with_precision(mesh, extracted_.real);
      written.edge_ids = {};
    });
    if (!unwritten.empty()) {
      SurfaceFiles whole{is_spread ? runtime::gather(*holders.communicator(), mesh) : mesh, std::nullopt,
                         extracted_.real,
                         [&](runtime::Mesh const& drawn) { return draw(drawn, fields, picture_); }};
      holders.on_first([&] {
        if (wants_.clean && wants_.lists_points) whole.unmerged = joined_mesh(levels, &Level::unmerged);
        whole.stage(unwritten, occasion, files);
      });
    }
    for (Output& output : outputs) {
      if (output.is_series(occasion.moment)) output.append(occasion, written, is_spread);
    }
    holders.on_first([&] {
      // The tables are the last of the outputs.
      auto table = std::find_if(outputs.begin(), outputs.end(), std::mem_fn(&Output::is_table));
      if (!settings["summary"].word.empty()) (table++)->write(occasion, outcome.table, files);
      if (!settings["components"].word.empty()) table->write(occasion, *outcome.components, files);
      files.commit();
    });
    if (wants_.returns_results) outcome.mesh = written;
  }

  SurfaceWants const wants_;
  Pieces::Wants extracted_;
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
