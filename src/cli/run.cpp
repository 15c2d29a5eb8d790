#include "launcher.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "spare_memory.hpp"

#include <thread>

namespace isoblock::cli {

void run_plan(Command const& command, plan::Ranks const& ranks) {
  bool const extracts = command.name == "extract";
  plan::Client const client = extracts ? plan::Client::flags : plan::Client::files;
  plan::Value const plan = extracts ? command.plan : plan::read_plan(command.plan_file, ranks);
  if (command.prints_plan || (command.checks_only && command.files.empty())) {
    plan::Engine const checked(plan, client, ranks);
    if (ranks.is_first())
      std::cout << (extracts ? plan::toml_text(plan)
                             : "the plan is right, as far as no field is needed to tell\n");
    return;
  }

  int const processes = ranks.size() > 1 ? ranks.count_on_this_machine() : launched_on_this_machine();
  std::optional<runtime::Session> session;
  Progress progress(ranks.is_first());
  plan::Resources resources;
  resources.ranks = ranks;
  resources.cores = static_cast<int>(std::thread::hardware_concurrency()) / processes;
  resources.spare_memory = spare_memory(processes);
  resources.maps_files = true;
  resources.start_kokkos = [&] {
    if (!session) session.emplace(processes);
  };
  resources.show_progress = [&](std::int64_t done, std::int64_t count) { progress.show(done, count); };

  plan::FileRun run(plan, client, command.files, resources);
  if (command.checks_only) {
    run.check();
    if (ranks.is_first()) std::cout << "the plan is right for " << run.times().size() << " step(s)\n";
    return;
  }
  run.run([&](plan::FileRun::Time const& time, std::vector<plan::Outcome> const& outcomes) {
    print_report(command, run, time, outcomes, ranks.size());
  });
  if (!ranks.is_first()) return;
  for (auto const& step : run.engine().steps()) {
    for (plan::Output const& output : step->outputs) {
      if (!command.json) std::cout << "wrote " << printable(output.pattern()) << '\n';
    }
  }
  print_remarks(run.remarks, command);
}

}  // namespace isoblock::cli
