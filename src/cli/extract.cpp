#include "commands.hpp"
#include "field_text.hpp"
#include "outputs.hpp"
#include "report.hpp"
#include "slab_extractor.hpp"

#include <iostream>

namespace isoblock::cli {
namespace {

void check(Job const& job, Notes& notes) {
  ExtractArguments const& arguments = job.arguments;
  check_analysis(arguments, job.dimension());
  check_outputs(job);
  check_precision(job, notes);
  for (std::string const& warning : job.field.warnings()) notes.warn(warning);
  if (arguments.space == Space::device && !Runtime::has_device()) {
    notes.note("this build has no GPU back end, so --space device runs on " +
               Runtime::space_name(Space::device));
  }
}

LevelReport analyse(Surface& surface, ExtractArguments const& arguments) {
  Findings findings;
  if (arguments.smooth > 0 || arguments.curvature) refine(surface, arguments);
  if (arguments.components || arguments.min_volume) findings = sift_components(surface, arguments);
  if (arguments.smooth > 0 || findings.dropped > 0) update_tally(surface, arguments.double_precision);
  return {surface.level, surface.tally, std::move(findings)};
}

void finish(Job const& job, Extraction extraction, int ranks, Notes& notes) {
  std::vector<LevelReport> reports;
  std::string rows;
  for (Surface& surface : extraction.surfaces) {
    if (surface.tally.vertices == 0) {
      notes.note(text("no surface at level ", exact(surface.level), "; ", range_text(extraction.range)));
    }
    reports.push_back(analyse(surface, job.arguments));
    rows += reports.back().findings.table_rows;
  }
  std::string const table = table_header(extraction.surfaces.front()) + rows;
  write_outputs(job, std::move(extraction.surfaces), table, notes);
  print_report(job, reports, ranks);
  std::cout.flush();
  notes.print();
}

}  // namespace

void run_extract(ExtractArguments const& arguments, Team const& team) {
  std::optional<Job> job;
  Notes notes;
  team.together([&] {
    job.emplace(arguments, team.size());
    if (team.is_first()) check(*job, notes);
  });
  std::optional<Runtime> runtime;
  team.together([&] { runtime.emplace(team.ranks_on_this_machine()); });
  Extraction extraction = extract_slabs(*job, team);
  team.together([&] {
    if (team.is_first()) finish(*job, std::move(extraction), team.size(), notes);
  });
}

}  // namespace isoblock::cli
