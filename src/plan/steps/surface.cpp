// [[surface]]: a mesh of each level, what is done to it, and its files.

#include "advice.hpp"
#include "film.hpp"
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
      if (!film_ && client != Client::flags && (output.is(".png") || output.is(".glb")))
        film_.emplace(output);
    }
    for (char const* const table : {"summary", "components"}) {
      if (!settings[table].word.empty()) outputs.emplace_back(settings[table], true, client);
    }

    request.makes_mesh = true;
    request.needs_gradients = wants_.normals;
    request.keeps_mesh = extracted_.mesh = wants_.shows_mesh() || wants_.analyses() || wants_.simplify > 0;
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
    if (about.dimension() < 3 && wants_.simplify > 0)
      refuse_at(settings["simplify"].place, "option simplify needs a field of 3 axes");
    for (char const* const option : {"min_area", "simplify"}) {
      if (settings.has(option) && !about.length_unit)
        refuse_at(settings[option].place, "the axes are in unlike units, so option ", option,
                  " has no meaning; option spacing or option index_space gives them one");
    }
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
    picture_ = planned_picture_ = choose_picture(settings, about, colourings);
  }

  Outcome run(OpenFields& fields, Occasion const& occasion) override {
    Description const& about = fields.about;
    Ranks const& ranks = occasion.ranks;
    bool const stays_spread = can_stay_spread(about, ranks);
    extracted_.edge_ids = wants_.analyses() || wants_.lists_points ||
                          (about.is_spread && !gathered_outputs(occasion.moment).empty());
    auto files = std::make_unique<WholeFiles>(occasion);
    BackgroundWriter writer(outputs, occasion, extracted_.real, files->staged);
    Pieces::OnRows on_rows;
    if (wants_.writes_as_extracted() && ranks.is_first())
      on_rows = [&writer](auto const&... rows) { writer.advance(rows...); };
    Pieces pieces(request, about, extracted_, extractor_, on_rows);
    std::optional<runtime::Domain> domain;
    ranks.together([&] {
      fields.for_each_part([&](Part const& part) {
        pieces.add(part);
        if (film_) film_->include(part.domain);
        if (about.is_spread) domain = part.domain;
      });
      // The mesh of a file may need the memory.
      if (!wants_.returns_results) extractor_.release();
    });
    std::vector<Level> levels = pieces.join(ranks, !stays_spread && about.part_count > 1);
    if (wants_.gives_advice) note_empty_levels(levels, request, fields, occasion);

    if (film_) picture_ = film_->frame(planned_picture_, about.dimension(), *occasion.moment.time, ranks);

    Outcome outcome;
    outcome.seconds = pieces.seconds();
    auto const finish = [&](Ranks const& holders, std::optional<runtime::Domain> const& wrapping) {
      ComponentList components(holders, wrapping, wants_.kept_sizes);
      tabulate(levels, components, holders, about, occasion, outcome);
      holders.together([&] { writer.finish(); });
      write(levels, fields, holders, writer, std::move(files), occasion, outcome);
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

  runtime::Extractor* kept_extractor() override { return wants_.returns_results ? &extractor_ : nullptr; }

  double rewind(Occasion const& occasion) override {
    if (film_ && occasion.ranks.is_first()) film_->rewind(*occasion.moment.time, planned_picture_);
    return Step::rewind(occasion);
  }

 private:
  /// Components, series and pictures need no rank to hold the whole mesh.
  [[nodiscard]] bool can_stay_spread(Description const& about, Ranks const& ranks) const {
    if (about.is_spread) return !wants_.edits() && !wants_.lists_points && !(wants_.sifts && wants_.summary);
    return ranks.size() > 1 && wants_.only_draws && about.dimension() == 3 && !wants_.analyses();
  }

  [[nodiscard]] std::vector<Output const*> gathered_outputs(Moment const& moment) const {
    std::vector<Output const*> gathered;
    for (Output const& output : outputs) {
      if (output.needs_gathering(moment)) gathered.push_back(&output);
    }
    return gathered;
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
  void tabulate(std::vector<Level>& levels, ComponentList& components, Ranks const& holders,
                Description const& about, Occasion const& occasion, Outcome& outcome) const {
    for (Level& level : levels) {
      if (wants_.analyses()) analyse(level, wants_, extracted_, about.exec, components);
      if (wants_.simplify > 0) simplify(level, wants_.simplify, holders);
      holders.on_first([&] {
        if (wants_.gives_advice) judge_side(level, about.dimension(), occasion.remarks);
      });
      outcome.first_roots.emplace_back(level.sketch.roots.begin(),
                                       level.sketch.roots.begin() + level.sketch.root_count);
    }
    components.require_known_ends(about);
    outcome.table = table_of(levels, wants_, about, occasion.moment);
    if (wants_.lists_components) outcome.components = components.table(occasion.moment, about);
  }

  /// On the same ranks: writes the files, or queues them.
  void write(std::vector<Level>& levels, OpenFields& fields, Ranks const& holders,
             BackgroundWriter const& done, std::unique_ptr<WholeFiles> files, Occasion const& occasion,
             Outcome& outcome) {
    Moment const& moment = occasion.moment;
    std::vector<std::string> unwritten;
    for (Output const* const output : gathered_outputs(moment)) {
      if (!done.writes(*output)) unwritten.push_back(output->path(moment));
    }
    runtime::Mesh mesh;
    runtime::Mesh written;
    holders.together([&] {
      bool const keeps_written = wants_.returns_results ||
                                 std::any_of(outputs.begin(), outputs.end(),
                                             [&](Output const& output) { return output.is_series(moment); });
      if (keeps_written || wants_.draws || !unwritten.empty()) mesh = joined_mesh(levels);
      if (keeps_written) written = runtime::with_precision(mesh, extracted_.real);
      written.edge_ids = {};
    });
    std::optional<std::array<double, 2>> shown_values;
    if (!unwritten.empty()) {
      SurfaceFiles whole{holders.size() > 1 ? runtime::gather(*holders.communicator(), mesh) : mesh,
                         std::nullopt, extracted_.real, wants_.compresses, picture_};
      holders.on_first([&] {
        if (wants_.clean && wants_.lists_points) whole.unmerged = joined_mesh(levels, &Level::unmerged);
        shown_values = whole.add(unwritten, *files);
      });
    }
    Picture picture;
    if (wants_.draws) {
      picture = draw(holders, mesh, fields, picture_);
      shown_values = picture.values;
    }
    for (Output& output : outputs) {
      if (output.is_series(moment)) output.append(occasion, holders, written);
    }
    holders.on_first([&] {
      for (Output const& output : outputs) {
        if (output.is(".png")) files->add(output.path(moment), picture);
      }
      if (film_) film_->note(shown_values, planned_picture_, occasion, *files);
      // The tables are the last of the outputs.
      auto table = std::find_if(outputs.begin(), outputs.end(), std::mem_fn(&Output::is_table));
      if (!settings["summary"].word.empty()) (table++)->write(occasion, outcome.table, *files);
      if (!settings["components"].word.empty()) table->write(occasion, *outcome.components, *files);
      WholeFiles::write(std::move(files), occasion.remarks);
    });
    if (wants_.returns_results) outcome.mesh = written;
  }

  SurfaceWants const wants_;
  Pieces::Wants extracted_;
  PictureOptions planned_picture_;
  PictureOptions picture_;  ///< For the time at hand.
  std::optional<Film> film_;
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
