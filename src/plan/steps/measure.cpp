// [[measure]]: the area, the volume, integrals and fluxes of each level, or of each of its bins.

#include "measure.hpp"

#include <chrono>
#include <numeric>

namespace isoblock::plan {
namespace {

/// None without `bins`.
std::vector<double> bin_edges(Settings const& settings) {
  if (!settings.has("bins")) return {};
  std::string const& place = settings["bins"].place;
  if (!settings.has("bins.by")) refuse_at(place, "option bins needs by, the field that is binned");
  bool const is_even = settings.has("bins.count");
  if (is_even != settings.has("bins.range") || is_even == settings.has("bins.edges"))
    refuse_at(place, "option bins needs either edges, or both count and range");
  std::vector<double> edges = settings["bins.edges"].numbers();
  if (is_even) {
    // In the wider type, so that tenths of 1 are the numbers that a user would write.
    std::vector<long double> const range = settings["bins.range"].numbers<long double>();
    auto const count = static_cast<int>(settings["bins.count"].number);
    for (int n = 0; n <= count; ++n)
      edges.push_back(static_cast<double>((range[0] * (count - n) + range[1] * n) / count));
  }
  if (std::adjacent_find(edges.begin(), edges.end(), std::greater_equal<>()) != edges.end())
    refuse_at(place, "option bins has edges that are too close for a double to tell apart");
  return edges;
}

bool has_closed_wall(runtime::DomainDescription const& domain) {
  auto const* const boundaries = domain.layout.boundaries.data();
  return domain.blocks && std::count(boundaries, boundaries + domain.axes.size(), Boundary::closed) > 0;
}

class MeasureStep final : public Step {
 public:
  MeasureStep(Settings given, Client client, runtime::Extractor* lent = nullptr)
      : Step(std::move(given), "measure"),
        edges_(bin_edges(settings)),
        extractor_(lent != nullptr ? lent : &own_extractor_) {
    std::vector<std::string> taken{"step",       "time",       "level",     "volume",
                                   "centroid_x", "centroid_y", "centroid_z"};
    for (char const* const part : {"", "wall_", "free_"}) {
      for (int dimensions = 0; dimensions < 3; ++dimensions)
        taken.push_back(text(part, size_name(dimensions)));
    }
    if (has_bins()) taken.insert(taken.end(), {"bin", "bin_lower", "bin_upper"});
    for (char const* const option : {"integrals", "fluxes"}) {
      claim_columns(settings, option, taken);
      for (Value const& entry : settings[option].items) {
        names_.push_back(entry.name);
        for (Value const& part : entry.listed()) expressions.push_back({part.word, part.place});
      }
    }
    if (has_bins()) expressions.push_back({settings["bins.by"].word, settings["bins.by"].place});
    request.needs_all_at_once = true;
    request.makes_mesh = expressions.size() > 1;
    if (settings.has("write")) outputs.emplace_back(settings["write"], true, client);
  }

  /// A surface's extractor has the scratch and the domain's plan on the device already.
  void link(std::vector<std::unique_ptr<Step>> const& steps) override {
    for (auto const& step : steps) {
      if (!request.makes_mesh && step->kept_extractor() != nullptr) extractor_ = step->kept_extractor();
    }
  }

  void check(Description const& about) override {
    for (Value const& flux : settings["fluxes"].items) {
      if (flux.listed().size() != about.axes.size())
        refuse_at(flux.place, "the flux '", flux.name, "' needs a component for each of the ",
                  about.axes.size(), " axes, and has ", flux.listed().size());
    }
    for (char const* const option : {"integrals", "bins"}) {
      if (!about.length_unit && settings.has(option))
        refuse_at(settings[option].place,
                  "the axes are in unlike units, so an integral over the surface has no meaning; option "
                  "spacing or option index_space gives them one");
    }
  }

  Outcome run(OpenFields& fields, Occasion const& occasion) override {
    Outcome outcome;
    Ranks const& ranks = occasion.ranks;
    // After the rows comes a count of the parts that have a closed wall, since a rank may have no part.
    std::vector<double> sums(row_length() * rows_of_level() * request.levels.size() + 1);
    ranks.together(
        [&] { fields.for_each_part([&](Part const& part) { outcome.seconds += add(part, sums); }); });
    if (!fields.about.is_spread) {
      std::vector<double> const of_ranks = ranks.collect(sums);
      for (std::size_t n = sums.size(); n < of_ranks.size(); ++n) sums[n % sums.size()] += of_ranks[n];
      ranks.share(sums);
    }
    outcome.table = table_of(sums, fields.about, occasion.moment);
    if (outputs.empty()) return outcome;
    ranks.on_first([&] {
      auto files = std::make_unique<WholeFiles>(occasion);
      outputs.front().write(occasion, outcome.table, *files);
      WholeFiles::write(std::move(files), occasion.remarks);
    });
    return outcome;
  }

 private:
  /// The places in a row of sums.
  enum Sum : std::size_t { area, wall_area, volume, first_moment, first_named = first_moment + 3 };

  [[nodiscard]] bool has_bins() const { return !edges_.empty(); }
  [[nodiscard]] std::size_t rows_of_level() const { return has_bins() ? edges_.size() + 2 : 1; }
  [[nodiscard]] std::size_t row_length() const { return first_named + names_.size(); }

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
    runtime::Bins const bins{has_bins() ? part.field(quantity) : runtime::Field{}, edges_};
    runtime::Field const field = part.field(0);

    auto const start = std::chrono::steady_clock::now();
    double* row = sums.data();
    auto const add_row = [&](auto const& measures) {
      row[area] += measures.area;
      row[wall_area] += measures.wall_area;
      row += first_named;
      for (double const term : measures.integrals) *row++ += term;
      for (double const term : measures.fluxes) *row++ += term;
    };
    if (has_bins()) {
      for (auto const& level : extractor_->measure_bins(part.domain, field, request.levels, options, bins))
        std::for_each(level.begin(), level.end(), add_row);
    } else {
      for (auto const& level : extractor_->measure(part.domain, field, request.levels, options)) {
        row[volume] += level.volume;
        for (std::size_t a = 0; a < 3; ++a) row[first_moment + a] += level.moment[a];
        add_row(level);
      }
    }
    sums.back() += has_closed_wall(part.domain.description()) ? 1 : 0;
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  [[nodiscard]] Table table_of(std::vector<double> const& sums, Description const& about,
                               Moment const& moment) const {
    std::vector<std::size_t> rows(rows_of_level() * request.levels.size());
    std::iota(rows.begin(), rows.end(), 0);
    auto const sum = [&](std::size_t row, std::size_t column) { return sums[row * row_length() + column]; };
    int const dimension = about.dimension();
    Columns columns(rows, moment);
    columns.add("level", [&](std::size_t row) { return request.levels[row / rows_of_level()]; });
    if (has_bins()) {
      std::vector<double> lower{-HUGE_VAL};
      lower.insert(lower.end(), edges_.begin(), edges_.end());
      lower.push_back(NAN);
      std::vector<double> upper = edges_;
      upper.insert(upper.end(), {HUGE_VAL, NAN});
      columns.add("bin", [&](std::size_t row) { return row % rows_of_level(); });
      columns.add("bin_lower", [&](std::size_t row) { return lower[row % rows_of_level()]; });
      columns.add("bin_upper", [&](std::size_t row) { return upper[row % rows_of_level()]; });
    }
    char const* const size = size_name(dimension - 1);
    columns.add(size, [&](std::size_t row) { return if_meaningful(sum(row, area), about); });
    if (sums.back() > 0) {
      columns.add(text("wall_", size),
                  [&](std::size_t row) { return if_meaningful(sum(row, wall_area), about); });
      columns.add(text("free_", size), [&](std::size_t row) {
        return if_meaningful(std::max(sum(row, area) - sum(row, wall_area), 0.0), about);
      });
    }
    if (!has_bins()) {
      columns.add(size_name(dimension), [&](std::size_t row) { return sum(row, volume); });
      for (int a = 0; a < dimension; ++a) {
        columns.add(text("centroid_", "xyz"[a]), [&](std::size_t row) {
          return sum(row, volume) > 0 ? sum(row, first_moment + a) / sum(row, volume) : NAN;
        });
      }
    }
    for (std::size_t n = 0; n < names_.size(); ++n)
      columns.add(names_[n], [&](std::size_t row) { return sum(row, first_named + n); });
    return std::move(columns.table);
  }

  std::vector<double> edges_;
  std::vector<std::string> names_;  ///< Of the integrals, and then of the fluxes.
  runtime::Extractor own_extractor_;
  runtime::Extractor* extractor_;
};

}  // namespace

std::unique_ptr<Step> measure_with(runtime::Extractor& extractor, Settings settings) {
  return std::make_unique<MeasureStep>(std::move(settings), Client::simulation, &extractor);
}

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
          {"bins.by", Type::word, "FIELD", "Gives a row for each bin of this field's values on the surface"},
          Option{"bins.edges", Type::number, "V", "The bins' edges"}
              .count(2, runtime::Bins::most + 1)
              .rising(),
          Option{"bins.count", Type::whole, "N", "In place of edges: so many equal bins"}.within(
              1, runtime::Bins::most),
          Option{"bins.range", Type::number, "LOW,HIGH", "The first and the last edge of those"}
              .count(2, 2)
              .rising(),
          {"write", Type::path, "TABLE.csv", "A table with a row for each step, level and bin"},
      }),
      [](Settings settings, Client client) -> std::unique_ptr<Step> {
        return std::make_unique<MeasureStep>(std::move(settings), client);
      }};
  return kind;
}

}  // namespace isoblock::plan
