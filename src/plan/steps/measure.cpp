// [[measure]]: the area, the volume, integrals and fluxes of each level, with no mesh.

#include "../step.hpp"

#include <isoblock/runtime/extractor.hpp>

#include <chrono>
#include <numeric>

namespace isoblock::plan {
namespace {

class MeasureStep final : public Step {
 public:
  MeasureStep(Settings given, Client client) : Step(std::move(given), "measure") {
    request.needs_all_at_once = true;
    std::vector<std::string> taken{"step", "time",   "level",      "roots",      "length",
                                   "area", "volume", "centroid_x", "centroid_y", "centroid_z"};
    for (char const* const option : {"integrals", "fluxes"}) {
      if (settings.has(option) && settings[option].kind != Value::Kind::table)
        refuse_at(settings[option].place, "option ", option, " must name its columns, as in { NAME = ... }");
      for (Value const& entry : settings[option].items) {
        // A spreadsheet would take other names for formulas or numbers.
        if (!is_plain_name(entry.name.substr(0, 1)) || printable(entry.name) != entry.name)
          refuse_at(entry.place, "the name of a column must start with a letter, and '", entry.name,
                    "' does not, or is no plain text");
        if (contains(taken, entry.name))
          refuse_at(entry.place, "the table has a column '", entry.name, "' already");
        taken.push_back(entry.name);
        for (Value const& part : entry.listed()) expressions.push_back({part.word, part.place});
      }
    }
    if (settings.has("write")) outputs.emplace_back(settings["write"], true, client);
  }

  void check(Description const& about) override {
    for (Value const& flux : settings["fluxes"].items) {
      if (flux.listed().size() != about.axes.size())
        refuse_at(flux.place, "the flux '", flux.name, "' needs a component for each of the ",
                  about.axes.size(), " axes, and has ", flux.listed().size());
    }
    if (!about.length_unit && settings.has("integrals"))
      refuse_at(settings["integrals"].place,
                "the axes are in unlike units, so an integral over the surface has no meaning; option "
                "spacing or option index_space gives them one");
  }

  Outcome run(OpenFields& fields, Occasion const& occasion) override {
    Outcome outcome;
    Ranks const& ranks = occasion.ranks;
    // For each level: the area, the volume, the moment, and then the integrals and the fluxes.
    std::size_t const width = 5 + settings["integrals"].items.size() + settings["fluxes"].items.size();
    std::vector<double> sums(width * request.levels.size());
    ranks.together(
        [&] { fields.for_each_part([&](Part const& part) { outcome.seconds += add(part, sums); }); });
    if (!fields.about.is_spread) {
      std::vector<double> const of_ranks = ranks.collect(sums);
      for (std::size_t n = sums.size(); n < of_ranks.size(); ++n) sums[n % sums.size()] += of_ranks[n];
      ranks.share(sums);
    }

    std::vector<std::size_t> rows(request.levels.size());
    std::iota(rows.begin(), rows.end(), 0);
    auto const sum = [&](std::size_t row, std::size_t column) { return sums[row * width + column]; };
    int const dimension = fields.about.dimension();
    Columns columns(rows, occasion.moment);
    columns.add("level", [&](std::size_t row) { return request.levels[row]; });
    columns.add(size_name(dimension - 1),
                [&](std::size_t row) { return if_meaningful(sum(row, 0), fields.about); });
    columns.add(size_name(dimension), [&](std::size_t row) { return sum(row, 1); });
    for (int a = 0; a < dimension; ++a)
      columns.add(text("centroid_", "xyz"[a]),
                  [&](std::size_t row) { return sum(row, 1) > 0 ? sum(row, 2 + a) / sum(row, 1) : NAN; });
    std::size_t column = 5;
    for (char const* const option : {"integrals", "fluxes"}) {
      for (Value const& entry : settings[option].items) {
        columns.add(entry.name, [&](std::size_t row) { return sum(row, column); });
        ++column;
      }
    }
    outcome.table = std::move(columns.table);
    if (outputs.empty()) return outcome;
    ranks.on_first([&] {
      io::StagedFiles files;
      outputs.front().write(occasion, outcome.table, files);
      files.commit();
    });
    return outcome;
  }

 private:
  /// Returns the seconds that it took, without reading.
  double add(Part const& part, std::vector<double>& sums) {
    runtime::MeasureOptions options;
    options.inside = request.inside;
    options.region = part.region;
    std::size_t quantity = 1;
    while (options.integrals.size() < settings["integrals"].items.size())
      options.integrals.push_back(part.field(quantity++));
    for (Value const& flux : settings["fluxes"].items) {
      std::vector<runtime::Field>& components = options.fluxes.emplace_back();
      while (components.size() < flux.listed().size()) components.push_back(part.field(quantity++));
    }
    auto const start = std::chrono::steady_clock::now();
    auto sum = sums.begin();
    for (runtime::LevelMeasures const& level :
         extractor_.measure(part.domain, part.field(0), request.levels, options)) {
      for (double const term : {level.area, level.volume, level.moment[0], level.moment[1], level.moment[2]})
        *sum++ += term;
      for (double const term : level.integrals) *sum++ += term;
      for (double const term : level.fluxes) *sum++ += term;
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  runtime::Extractor extractor_;
};

}  // namespace

StepKind const& measure_kind() {
  using Type = Option::Type;
  static StepKind const kind{
      "measure",
      Step::with_common_options({
          Option{"integrals", Type::word, "FIELD",
                 "By the names of their columns: integrals over the surface"}
              .by_name(),
          Option{"fluxes", Type::word, "X,Y,Z", "By the names of their columns: outward fluxes of vectors"}
              .by_name()
              .count(1, 3),
          {"write", Type::path, "TABLE.csv", "A table with a row for each step and level"},
      }),
      [](Settings settings, Client client) -> std::unique_ptr<Step> {
        return std::make_unique<MeasureStep>(std::move(settings), client);
      }};
  return kind;
}

}  // namespace isoblock::plan
