#include <isoblock/detail/support/quiet_arithmetic.hpp>
#include <isoblock/plan/analysis.hpp>

#include "engine.hpp"
#include "sources/published.hpp"

#include <utility>

namespace isoblock {
namespace {

template <class T>
T const& found_in(std::map<std::string, T> const& known, std::string const& name, char const* kind) {
  if (auto const found = known.find(name); found != known.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (auto const& entry : known) names.push_back(entry.first);
  plan::refuse("there is no ", kind, " '", name, "' at this step; ",
               names.empty() ? "nothing was due" : "there is " + io::reading::listing(names));
}

}  // namespace

struct Analysis::State {
  State(plan::Ranks const& all, plan::Value const& plan)
      : ranks(all), engine(plan, plan::Client::simulation, all), published(all) {}

  void keep(std::vector<plan::Outcome>& outcomes) {
    for (plan::Outcome& outcome : outcomes) {
      last.tables[outcome.name] = std::move(outcome.table);
      if (outcome.components) last.tables[outcome.name + ".components"] = std::move(*outcome.components);
      for (auto& [suffix, table] : outcome.others)
        last.tables[outcome.name + '.' + suffix] = std::move(table);
      if (outcome.mesh) meshes[outcome.name] = std::move(*outcome.mesh);
    }
  }

  /// Those of the first rank's remarks that are new. It is collective.
  io::Warnings news() {
    ranks.share(unsaid.lines);
    io::Warnings warnings;
    for (std::string const& line : std::exchange(unsaid.lines, {})) {
      if (!plan::contains(said.lines, line)) warnings.push_back(line.substr(line.find(' ') + 1));
      said.add(line);
    }
    return warnings;
  }

  plan::Ranks ranks;
  plan::Engine engine;
  plan::Published published;
  Results last;
  std::map<std::string, Table> earlier;  ///< The tables of the steps that were not due last time.
  std::map<std::string, runtime::Mesh> meshes;
  plan::Remarks unsaid;  ///< They outlast a call that throws.
  plan::Remarks said;    ///< So that each warning comes once.
};

Table const& Results::operator[](std::string const& name) const { return found_in(tables, name, "table"); }

Analysis::Analysis(std::string const& path, std::optional<runtime::Communicator> ranks) {
  detail::QuietArithmetic const quiet;
  plan::Ranks const all(ranks);
  all.require_same({{"the plan", path}});
  state_ = std::make_unique<State>(all, plan::read_plan(path, all));
}

Analysis Analysis::from_text(std::string const& plan, std::optional<runtime::Communicator> ranks) {
  detail::QuietArithmetic const quiet;
  plan::Ranks const all(ranks);
  all.require_same({{"the plan", plan::printable(plan)}});
  return Analysis(std::make_unique<State>(all, plan::parse_toml(plan)));
}

Analysis::Analysis(std::unique_ptr<State> state) : state_(std::move(state)) {}
Analysis::Analysis(Analysis&&) noexcept = default;
Analysis& Analysis::operator=(Analysis&&) noexcept = default;
Analysis::~Analysis() = default;

void Analysis::publish(runtime::DomainDescription domain) { state_->published.set_domain(std::move(domain)); }

void Analysis::publish(runtime::Domain const& domain) {
  detail::QuietArithmetic const quiet;
  state_->published.set_domain(domain);
}

void Analysis::publish_cells(runtime::Domain const& cells, bool is_axisymmetric) {
  state_->published.set_cells(cells, is_axisymmetric);
}

void Analysis::publish(std::string const& name, runtime::Field field) {
  if (field.formula)
    plan::refuse("the field '", name, "' must be stored; a formula goes into the plan's [fields]");
  publish(name, [field = std::move(field)](runtime::DomainDescription const& /*domain*/) { return field; });
}

void Analysis::publish(std::string const& name, FieldOnDomain field) {
  state_->published.set_field(name, std::move(field));
}

void Analysis::stagger(std::string const& name, std::string const& along) {
  state_->published.set_staggered(name, runtime::axes_named(along));
}

int Analysis::rank_count() const { return state_->ranks.size(); }

void Analysis::set(std::string const& parameter, double value) { state_->engine.set(parameter, value); }

bool Analysis::is_due(std::int64_t step, double time) const {
  detail::QuietArithmetic const quiet;
  return step < 0 || !std::isfinite(time) || state_->engine.is_due({step, time});
}

Results const& Analysis::execute(std::int64_t step, double time) {
  detail::QuietArithmetic const quiet;
  State& state = *state_;
  for (auto& [name, table] : state.last.tables) state.earlier[name] = std::move(table);
  state.last = {};
  if (!is_due(step, time)) {
    state.engine.pass({step, time});
    return state.last;
  }
  state.ranks.together([&] {
    if (step < 0 || !std::isfinite(time)) plan::refuse("step must be 0 or more, and time finite");
  });
  auto const planning = state.published.prepare(state.engine.foreseen({step, time}));
  std::vector<plan::Outcome> outcomes;
  try {
    state.engine.execute(state.published, {step, time}, outcomes, state.unsaid);
  } catch (std::exception const&) {
    state.keep(outcomes);
    throw;
  }
  state.keep(outcomes);
  state.last.warnings = state.news();
  return state.last;
}

io::Warnings Analysis::flush() {
  detail::QuietArithmetic const quiet;
  state_->engine.finish(state_->unsaid);
  return state_->news();
}

Table const& Analysis::result(std::string const& name) const {
  bool const is_earlier = state_->last.tables.count(name) == 0 && !state_->earlier.empty();
  return found_in(is_earlier ? state_->earlier : state_->last.tables, name, "table");
}

runtime::Mesh const& Analysis::mesh(std::string const& name) const {
  return found_in(state_->meshes, name, "mesh");
}

}  // namespace isoblock
