#include "engine.hpp"

#include "sources/file_source.hpp"

#include <isoblock/runtime/derived.hpp>

#include <filesystem>
#include <set>

namespace isoblock::plan {
namespace {

std::vector<StepKind const*> step_kinds() { return {&surface_kind(), &measure_kind(), &bodies_kind()}; }

/// A time that is a multiple of the interval but for rounding counts as that multiple.
double intervals_in(double time, double interval) { return std::floor(time / interval + 1e-9); }

Value const& checked_sections(Value const& plan) {
  std::vector<std::string> known{"input", "output", "parameters", "fields"};
  for (StepKind const* const kind : step_kinds()) known.emplace_back(kind->name);
  for (Value const& section : plan.items) {
    if (!contains(known, section.name))
      refuse_at(section.place, "a plan has no section '", section.name, "'", nearest_of(section.name, known));
  }
  return plan;
}

Value section_of(Value const& plan, char const* name) {
  Value const* const given = plan.find(name);
  return given != nullptr ? *given : Value();
}

Options const& output_options() {
  static Options const options{
      {"memory", Option::Type::bytes, "BYTES", "What a simulation's files in flight may hold on a rank"}};
  return options;
}

}  // namespace

Engine::Engine(Value const& plan, Client client, Ranks ranks)
    : client_(client),
      ranks_(std::move(ranks)),
      input_(section_of(checked_sections(plan), "input"), input_options()),
      vocabulary_(plan) {
  static_cast<void>(read_options(input_));
  Settings const writing(section_of(plan, "output"), output_options());
  constexpr double usual_bytes = 256 << 20;
  if (client == Client::simulation)
    queue_ = std::make_unique<WriteQueue>(ranks_,
                                          writing.has("memory") ? *bytes_in(writing["memory"]) : usual_bytes);
  std::set<std::string> names;
  std::set<std::filesystem::path> paths;
  for (Value const& section : plan.items) {
    for (StepKind const* const kind : step_kinds()) {
      if (section.name != kind->name) continue;
      for (Value const& table : section.listed()) {
        placing(table.place, [&] { steps_.push_back(kind->make(Settings(table, kind->options), client)); });
        Step const& step = *steps_.back();
        if (!names.insert(step.name).second)
          refuse_at(table.place, "two steps are called '", step.name, "'; give each its own option name");
        for (Output const& output : step.outputs) {
          if (!paths.insert(std::filesystem::path(output.path({})).lexically_normal()).second)
            refuse_at(output.place(), "the output '", output.path({}), "' is given twice");
        }
        // A command's words may name any dataset or file, and meet their source at once.
        if (client == Client::flags) continue;
        for (Expression const& expression : step.expressions) vocabulary_.check(expression);
      }
    }
  }
  if (steps_.empty())
    refuse_at(plan.place, "a plan needs a step: a [[surface]], a [[measure]] or [[bodies]]");
  for (auto const& step : steps_) step->link(steps_);
  last_due_.assign(steps_.size(), NAN);
}

void Engine::set(std::string const& parameter, double value) {
  vocabulary_.set(parameter, value);
  for (auto const& step : steps_) {
    for (Quantity& quantity : step->request.quantities) {
      if (quantity.formula) quantity.formula->set(parameter, value);
    }
  }
}

void Engine::bind(Source const& source) {
  if (is_bound_) return;
  vocabulary_.check_definitions(source);
  for (auto const& step : steps_) {
    std::vector<Quantity>& quantities = step->request.quantities = {};
    for (Expression const& expression : step->expressions)
      quantities.push_back(vocabulary_.bind(expression, source));
    source.settle(quantities);
  }
  is_bound_ = true;
}

bool Engine::restarts(Moment const& moment) const {
  return client_ == Client::simulation && !(has_started_ && *moment.time >= *last_time_);
}

bool Engine::is_due(std::size_t step, Moment const& moment) const {
  Settings const& settings = steps_[step]->settings;
  if (!settings.has("interval"))
    return moment.step.value_or(0) % static_cast<std::int64_t>(settings["every"].number) == 0;
  auto const interval = static_cast<double>(settings["interval"].number);
  return !(intervals_in(moment.time.value_or(0), interval) <= intervals_in(last_due_[step], interval));
}

std::vector<std::size_t> Engine::to_run(Moment const& moment) const {
  std::vector<std::size_t> order;
  auto const add = [&](std::size_t step) {
    if (!contains(order, step)) order.push_back(step);
  };
  for (std::size_t n = 0; n < steps_.size(); ++n) {
    if (!is_due(n, moment)) continue;
    for (std::size_t needed = 0; needed < steps_.size(); ++needed) {
      if (steps_[needed].get() == steps_[n]->needs) add(needed);
    }
    add(n);
  }
  if (client_ == Client::simulation)
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t n) { return steps_[n]->request.counts_cells; });
  return order;
}

runtime::Foreseen Engine::foreseen(Moment const& moment) const {
  runtime::Foreseen calls;
  for (std::size_t const n : to_run(moment))
    (steps_[n]->request.counts_cells ? calls.census : calls.surface) = true;
  return calls;
}

bool Engine::is_due(Moment const& moment) const {
  bool is_any = !has_started_ || restarts(moment);
  for (std::size_t n = 0; n < steps_.size(); ++n) is_any = is_any || is_due(n, moment);
  return is_any;
}

void Engine::require_same(Moment const& moment) const {
  if (ranks_.size() == 1) return;
  std::vector<Ranks::Claim> claims{{"the step", text(moment.step.value_or(0))},
                                   {"the time", exact(moment.time.value_or(0))}};
  for (auto const& [name, value] : vocabulary_.parameters())
    claims.push_back({"the parameter '" + name + "'", exact(value)});
  ranks_.require_same(claims);
}

/// The trial files are gone again before the work starts, so an interrupted run leaves nothing behind.
void Engine::try_outputs(Source const& source, Occasion const& occasion) const {
  io::StagedFiles trial;
  std::set<std::string> staged;
  for (auto const& step : steps_) {
    for (Output const& output : step->outputs) {
      std::string const path = output.path(occasion.moment);
      for (auto const& reader : steps_) {
        for (std::string const& input : source.files(reader->request)) {
          std::error_code missing;
          if (std::filesystem::equivalent(input, path, missing))
            refuse_at(output.place(), "the output '", path, "' is also an input");
        }
      }
      if (!staged.insert(output.stage(occasion, trial)).second)
        refuse_at(output.place(), "the output '", path, "' is given twice");
    }
  }
}

/// What the outputs hold also tells when each step last ran, so that an interval goes on as in an unbroken
/// run.
void Engine::rewind(Occasion const& occasion) {
  queue_->drain();
  ranks_.together([&] {
    for (std::size_t n = 0; n < steps_.size(); ++n) {
      last_due_[n] = steps_[n]->rewind(occasion);
      // A kill may have come between two outputs of this very time.
      if (last_due_[n] == *occasion.moment.time) last_due_[n] = NAN;
    }
  });
  ranks_.share(last_due_);
}

void Engine::pass(Moment const& moment) {
  last_time_ = moment.time;
  if (queue_) queue_->pass();
}

void Engine::execute(Source const& source, Moment const& moment, std::vector<Outcome>& outcomes,
                     Remarks& remarks) {
  require_same(moment);
  auto const run = [&] { outcomes = run_steps(source, {client_, moment, ranks_, remarks, queue_.get()}); };
  queue_ ? queue_->run_step(run, remarks) : run();
}

std::vector<Outcome> Engine::run_steps(Source const& source, Occasion const& occasion) {
  Moment const& moment = occasion.moment;
  Remarks& remarks = occasion.remarks;
  bool const is_restart = restarts(moment);
  std::vector<std::unique_ptr<OpenFields>> opened(steps_.size());
  std::vector<Ranks::Claim> claims;
  ranks_.together([&] {
    bind(source);
    std::vector<std::size_t> const due = to_run(moment);
    std::vector<Formula> formulas;
    for (std::size_t const n : due) {
      for (Quantity const& quantity : steps_[n]->request.quantities) {
        if (quantity.formula) formulas.push_back(*quantity.formula);
      }
    }
    // The open fields keep its arrays until all steps have run.
    auto const shared = runtime::share_terms(formulas);
    for (std::size_t n = 0; n < steps_.size(); ++n) {
      if (has_started_ && !is_restart && !contains(due, n)) continue;
      opened[n] = steps_[n]->open(source, shared);
      claims.push_back({"the field", joined(opened[n]->about.summary, ";")});
    }
  });
  // One path may name different files on different machines.
  if (client_ != Client::simulation) ranks_.require_same(claims);
  if (!has_started_) ranks_.on_first([&] { try_outputs(source, occasion); });
  if (is_restart) rewind(occasion);
  has_started_ = true;
  last_time_ = moment.time;

  std::vector<Outcome> outcomes;
  for (std::size_t const n : to_run(moment)) {
    Step& step = *steps_[n];
    placing(step.settings.place(), [&] { outcomes.push_back(step.run(*opened[n], occasion)); });
    outcomes.back().name = step.name;
    outcomes.back().about = std::move(opened[n]->about);
    for (std::string const& line : outcomes.back().about.remarks.lines) remarks.add(line);
    for (Output const& output : step.outputs) {
      if (output.is_replaced() && last_due_[n] < moment.time.value_or(NAN))
        remarks.note(text("'", output.path(moment),
                          "' holds the last step only; with {step} in its name, each has a file"));
    }
    last_due_[n] = moment.time.value_or(0);
  }
  return outcomes;
}

void Engine::finish(Remarks& remarks) {
  ranks_.on_first([&] {
    for (auto const& step : steps_) {
      for (Output& output : step->outputs) output.flush(remarks);
    }
  });
  if (queue_) queue_->flush(remarks);
}

}  // namespace isoblock::plan
