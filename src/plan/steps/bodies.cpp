#include "bodies.hpp"

#include "../../runtime/lookup.hpp"
#include "ends.hpp"

#include <chrono>
#include <numeric>
#include <utility>

namespace isoblock::plan {
namespace {

constexpr std::array table_options{"write", "rest", "events"};

runtime::Point periods_of(runtime::Domain const& domain) {
  runtime::DomainDescription const& given = domain.description();
  runtime::Point periods{};
  // On a curved domain a periodic axis is an angle, whose ends meet in space.
  if (!given.blocks || given.map != runtime::Map::none || domain.nodes() != nullptr) return periods;
  for (std::size_t a = 0; a < given.axes.size(); ++a) {
    if (given.layout.boundaries[a] == Boundary::periodic)
      periods[a] = std::abs(given.axes[a].last() - given.axes[a].first());
  }
  return periods;
}

/// The bodies' rows, or the one row of the rest.
Table rows_of_census(BodyTable const& census, bool of_rest, Moment const& moment) {
  std::vector<std::int64_t> rows(of_rest ? 1 : static_cast<std::size_t>(census.rows));
  std::iota(rows.begin(), rows.end(), 0);
  Columns columns(rows, moment);
  for (BodyTable::Column const& column : census.columns) {
    if (column.name[0] == drift_column(0)[0] || (of_rest && column.name == "body")) continue;
    double const* const values = of_rest ? &column.rest : column.values;
    if (column.is_whole && !(of_rest && std::isnan(column.rest))) {
      columns.add(column.name, [values](std::int64_t row) { return static_cast<std::int64_t>(values[row]); });
    } else {
      columns.add(column.name, [values](std::int64_t row) { return values[row]; });
    }
  }
  return std::move(columns.table);
}

Table summary_of(BodyTable const& census, Outcome const& outcome, Moment const& moment) {
  std::vector const one_row{0};
  Columns columns(one_row, moment);
  double const* const volumes = census["volume"];
  columns.add("bodies", [&](int) { return census.rows; });
  columns.add("volume", [&](int) { return std::accumulate(volumes, volumes + census.rows, 0.0); });
  columns.add("rest", [&](int) { return census.rest("volume"); });
  if (auto const events = outcome.others.find("events"); events != outcome.others.end())
    columns.add("events", [&](int) { return events->second.row_count(); });
  return std::move(columns.table);
}

}  // namespace

BodiesStep::BodiesStep(Settings given, Client client) : Step(std::move(given), "bodies") {
  if (request.levels.size() > 1)
    refuse_at(settings[settings.has("above") ? "above" : "below"].place, "bodies have one level, not ",
              request.levels.size());
  request.needs_all_at_once = true;
  request.counts_cells = true;
  request.needs_gradients = true;  // For the margin, where a curvilinear cell ends halfway to the next nodes.
  options_.inside = request.inside;
  options_.moments = settings["moments"].number != 0;
  options_.area = settings.has("area");
  options_.wall_area = settings.has("wall_area");

  for (char const* const option : table_options) {
    if (settings.has(option)) outputs.emplace_back(settings[option], true, client);
  }
  if (settings.has("events") && settings["track"].kind == Value::Kind::truth && !settings.has("track"))
    refuse_at(settings["track"].place, "option events needs option track, which is switched off");
  follows_time = settings.has("track") || settings.has("events");
  if (follows_time) tracking_.emplace(outputs);

  std::vector<std::string> taken = column_names(3);
  taken.insert(taken.end(), {"step", "time", "track"});
  auto const built_in = static_cast<std::ptrdiff_t>(taken.size());
  claim_columns(settings, "integrals", taken);
  claim_columns(settings, "means", taken);
  claim_columns(settings, "extremes", taken, {"min_", "max_"});
  own_columns_.assign(taken.begin() + built_in, taken.end());
  if (settings.has("weight")) quantity_of(settings["weight"]);
  for (char const* const option : {"integrals", "means", "extremes", "track.velocity"}) {
    for (Value const& field : settings[option].items) quantity_of(field);
  }
}

std::size_t BodiesStep::quantity_of(Value const& field) {
  for (std::size_t n = 0; n < expressions.size(); ++n) {
    if (expressions[n].text == field.word) return n;
  }
  expressions.push_back({field.word, field.place});
  return expressions.size() - 1;
}

void BodiesStep::link(std::vector<std::unique_ptr<Step>> const& steps) {
  for (auto const& step : steps) {
    if (step->name == name + ".rest" || step->name == name + ".events")
      refuse_at(step->settings.place(), "'", step->name, "' is a table of the bodies; choose another name");
  }
}

std::vector<std::string> BodiesStep::column_names(int dimension) const {
  std::vector<std::string> names = own_columns_;
  for (BodyTable::Column const& column : body_columns(dimension, options_)) names.push_back(column.name);
  if (tracking_) names.emplace_back("track");
  return names;
}

void BodiesStep::check(Description const& about) {
  if (about.dimension() == 1) refuse("bodies need a field of 2 or 3 axes");
  if (settings.has("axisymmetric") && about.dimension() != 2)
    refuse_at(settings["axisymmetric"].place, "option axisymmetric needs a field of 2 axes");
  bool const is_stated = settings["axisymmetric"].kind == Value::Kind::truth;
  options_.radial_axis = (is_stated ? settings.has("axisymmetric") : about.is_axisymmetric) ? 0 : -1;
  Value const& velocity = settings["track.velocity"];
  if (settings.has("track.velocity") && velocity.items.size() != about.axes.size())
    refuse_at(velocity.place, "option track.velocity needs a component for each of the ", about.axes.size(),
              " axes, and has ", velocity.items.size());
  for (char const* const option : {"area", "wall_area"}) {
    if (settings.has(option) && !about.length_unit)
      refuse_at(settings[option].place, "the axes are in unlike units, so option ", option,
                " has no meaning; option spacing or option index_space gives them one");
  }
}

runtime::BodyFields BodiesStep::fields_on(Part const& part, bool with_drift) {
  std::vector<runtime::Field> all;
  while (all.size() < expressions.size()) all.push_back(part.field(all.size()));
  runtime::BodyFields fields{all.front()};
  if (settings.has("weight")) fields.weight = all[quantity_of(settings["weight"])];
  for (auto const& [option, columns] : {std::pair("integrals", &fields.integrals),
                                        {"means", &fields.means},
                                        {"extremes", &fields.extremes}}) {
    for (Value const& field : settings[option].items)
      columns->push_back({field.name, all[quantity_of(field)]});
  }
  int axis = 0;
  for (Value const& component : settings["track.velocity"].items) {
    if (with_drift) {
      fields.means.push_back({drift_column(axis++), all[quantity_of(component)]});
    } else {
      fields.velocity.push_back(all[quantity_of(component)]);
    }
  }
  return fields;
}

BodyTable BodiesStep::take_census(OpenFields& fields, Occasion const& occasion, Motion& motion) {
  Ranks const& ranks = occasion.ranks;
  runtime::BodyParts const parts = [&](auto const& visit) {
    fields.for_each_part([&](Part const& part) {
      motion.periods = periods_of(part.domain);
      visit({part.domain, fields_on(part, !options_.overlaps), part.region});
    });
  };
  double const level = request.levels.front();
  BodyTable census;
  ranks.together([&] {
    if (fields.about.is_spread || (fields.about.part_count == 1 && ranks.size() == 1)) {
      parts([&](runtime::BodyPart const& whole) {
        census = census_.take(whole.domain, whole.fields, level, options_);
      });
    } else {
      census = census_.take(fields.about.exec, parts, level, options_,
                            ranks.size() > 1 ? ranks.communicator() : std::nullopt);
    }
    if (fields.about.may_wrap)
      require_known_ends(fields.about, bodies_in(census, motion.dimension), "the inside", "its bodies");
  });
  return census;
}

void BodiesStep::share_footprint(Ranks const& ranks) {
  BodyFootprint footprint;
  ranks.together([&] { footprint = census_.footprint(); });
  footprint.runs = ranks.collect(std::move(footprint.runs));
  ranks.share(footprint.runs);
  ranks.together([&] { of_all_ranks_.emplace().restore(std::move(footprint)); });
}

Outcome BodiesStep::run(OpenFields& fields, Occasion const& occasion) {
  Moment const& moment = occasion.moment;
  std::optional<double> const last_time = std::exchange(last_time_, std::nullopt);
  options_.overlaps = last_time && *last_time <= *moment.time;
  options_.elapsed = options_.overlaps ? *moment.time - *last_time : 0;
  options_.footprint = tracking_ || is_kept_;
  options_.on_all_ranks = occasion.client == Client::simulation || is_kept_;

  Outcome outcome;
  Motion motion{fields.about.dimension()};
  auto const start = std::chrono::steady_clock::now();
  BodyTable const census = take_census(fields, occasion, motion);
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  outcome.table = rows_of_census(census, false, moment);
  outcome.others["rest"] = rows_of_census(census, true, moment);
  if (tracking_) {
    tracking_->follow(census, options_.overlaps, motion, *this, occasion, outcome);
    last_time_ = moment.time;
  }
  outcome.summary = summary_of(census, outcome, moment);
  if (is_kept_) kept_ = outcome.table;
  if (is_kept_ && occasion.ranks.size() > 1 && !fields.about.is_spread) share_footprint(occasion.ranks);
  // A later step of files may need the memory.
  if (occasion.client != Client::simulation && !options_.footprint) census_.release();
  if (!outputs.empty()) occasion.ranks.on_first([&] { write(outcome, occasion); });
  return outcome;
}

void BodiesStep::write(Outcome const& outcome, Occasion const& occasion) {
  auto files = std::make_unique<WholeFiles>(occasion);
  auto output = outputs.begin();
  for (std::string const option : table_options) {
    if (settings.has(option))
      (output++)->write(occasion, option == "write" ? outcome.table : outcome.others.at(option), *files);
  }
  WholeFiles::write(std::move(files), occasion.remarks);
}

double BodiesStep::rewind(Occasion const& occasion) {
  last_time_.reset();
  // Stored tracks that cannot be read stop the restart before a table has lost a row.
  double const stored =
      tracking_ && occasion.ranks.is_first() ? tracking_->rewind(*occasion.moment.time) : NAN;
  return std::fmax(stored, Step::rewind(occasion));
}

runtime::BodyLabels BodiesStep::labels(runtime::Domain const& domain) const { return census_.labels(domain); }

void BodiesStep::add_arrays(runtime::Mesh& mesh, runtime::Domain const& domain,
                            std::vector<std::string> const& columns) const {
  runtime::Census& census = of_all_ranks_ ? *of_all_ranks_ : census_;
  runtime::Array const rows = mesh.vertex_count() == 0 ? runtime::Array{} : census.bodies_at(mesh, domain);
  for (std::string const& column_name : columns) {
    Table::Column const& column = kept_[column_name];
    std::vector<double> values(column.size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = column[row];
    mesh.attributes.push_back({column_name, runtime::look_up(mesh, rows, values)});
  }
}

}  // namespace isoblock::plan
