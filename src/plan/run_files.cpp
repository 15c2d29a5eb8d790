#include "run_files.hpp"

#include <isoblock/io/series.hpp>

#include <utility>

namespace isoblock::plan {

FileRun::FileRun(Value const& plan, Client client, std::vector<std::string> const& files, Resources resources)
    : engine_(plan, client, resources.ranks), resources_(std::move(resources)) {
  Settings const& input = engine_.input();
  resources_.exec.space = input["space"].word == "host" ? runtime::Space::host : runtime::Space::device;
  if (input.has("memory")) resources_.memory = bytes_in(input["memory"]);
  if (input["space"].word == "device" && !runtime::has_device()) {
    remarks.note("this build has no GPU back end, so option space = device runs on " +
                 runtime::space_name(runtime::Space::device));
  }
  resources_.ranks.together([&] { list_times(client, files); });
  resources_.ranks.require_same({{"the number of steps", text(times_.size())}});
}

void FileRun::list_times(Client client, std::vector<std::string> const& files) {
  io::ReadOptions const read = read_options(engine_.input());
  FileSource const first(files.empty() ? "" : files.front(), read, engine_.input(), resources_);
  engine_.bind(first);
  std::string series;
  bool has_steps = client != Client::flags || files.size() > 1;
  for (auto const& step : engine_.steps()) {
    for (Output const& output : step->outputs) {
      if (output.is(".pvd")) series = output.pattern();
    }
    has_steps = has_steps || step->follows_time || !series.empty();
  }
  if (!has_steps || files.empty()) {
    times_.push_back({files.empty() ? "" : files.front(), read, has_steps ? Moment{0, 0.0} : Moment{}});
    return;
  }
  io::ReadOptions of_grid = read;
  of_grid.dataset = first.grid_dataset(engine_.steps().front()->request.quantities);
  io::TimeSteps found = io::list_steps(files, of_grid);
  std::vector<std::string> growing;
  for (auto const& step : engine_.steps()) {
    for (Output const& output : step->outputs) {
      if (output.grows()) growing.push_back(output.pattern());
      if (found.steps.size() > 1 && output.is_replaced())
        refuse_at(
            output.place(), "there are ", found.steps.size(), " steps, so '", output.pattern(),
            client == Client::flags ? "' cannot hold them; a .pvd series can" : "' needs {step} in its name");
    }
  }
  epoch_.emplace(growing, found);
  remarks.include({}, found.notes);
  for (io::TimeStep const& step : found.steps) {
    Moment moment{static_cast<std::int64_t>(times_.size()), step.time};
    if (client == Client::flags) moment.step.reset();
    times_.emplace_back(Time{step.path, step.options, moment}).read.dataset = read.dataset;
  }
  // A series of one file that has no time can only be meant to grow by it.
  io::TimeStep const& only = found.steps.front();
  if (client == Client::flags && !series.empty() && times_.size() == 1 && !only.has_time && only.time == 0 &&
      only.options.slice == read.slice) {
    std::vector<double> const stored = io::Series(series).times();
    if (!stored.empty()) times_.front().moment.time = std::floor(stored.back()) + 1;
  }
}

void FileRun::check() {
  resources_.ranks.together([&] {
    FileSource const source(times_.front().file, times_.front().read, engine_.input(), resources_);
    for (auto const& step : engine_.steps()) static_cast<void>(step->open(source));
  });
}

void FileRun::run(std::function<void(Time const&, std::vector<Outcome> const&)> const& report) {
  // A census needs Kokkos before it asks for its first part.
  for (auto const& step : engine_.steps()) {
    if (step->request.counts_cells) resources_.ranks.together(resources_.start_kokkos);
  }
  std::unique_ptr<FileSource> source;
  std::string last_file;
  try {
    for (Time const& time : times_) {
      if (!engine_.is_due(time.moment)) continue;
      // The last time's datasets stay open until this one's are, so that they share their unpacked chunks.
      if (std::exchange(last_file, time.file) != time.file) source.reset();
      auto const earlier = std::exchange(
          source, std::make_unique<FileSource>(time.file, time.read, engine_.input(), resources_));
      std::vector<Outcome> outcomes;
      engine_.execute(*source, time.moment, outcomes, remarks);
      resources_.ranks.on_first([&] {
        if (epoch_) std::exchange(epoch_, std::nullopt)->store();
        report(time, outcomes);
      });
    }
  } catch (std::exception const&) {
    // A run that stops keeps the rows that it has redone.
    engine_.finish(remarks);
    throw;
  }
  engine_.finish(remarks);
}

}  // namespace isoblock::plan
