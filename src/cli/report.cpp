#include "report.hpp"

#include "field_text.hpp"
#include "slab_extractor.hpp"

#include <cmath>
#include <iomanip>
#include <iostream>

namespace isoblock::cli {
namespace {

std::string hexadecimal(std::uint64_t fingerprint) {
  return text(std::hex, std::setfill('0'), std::setw(16), fingerprint);
}

void print_json(Job const& job, LevelReport const& report) {
  Tally const& tally = report.tally;
  // The digits beyond these depend on the order of the sum, and so on the slabs.
  std::string const measure =
      std::isfinite(tally.measure) ? text(std::setprecision(12), tally.measure) : "null";
  std::vector<std::pair<std::string, std::string>> members{
      {"level", exact(report.level)},
      {"vertices", text(tally.vertices)},
      {"simplices", text(tally.simplices)},
      {"measure", measure},
      {"fingerprint", json_string(hexadecimal(tally.fingerprint))},
      {"execution_space", json_string(Runtime::space_name(job.space()))},
      {"seconds", text(tally.seconds)}};
  if (job.arguments.components) members.emplace_back("components", text(report.findings.components));
  std::cout << json_object(members) << '\n';
}

void print_level(Job const& job, LevelReport const& report) {
  Tally const& tally = report.tally;
  std::cout << "level " << exact(report.level) << ": ";
  if (job.dimension() == 1) {
    std::cout << tally.vertices << (tally.vertices == 1 ? " root" : " roots");
  } else {
    std::cout << tally.vertices << " vertices, " << tally.simplices
              << (job.dimension() == 2 ? " segments, length " : " triangles, area ") << tally.measure;
  }
  if (job.arguments.components) std::cout << ", " << report.findings.components << " components";
  if (job.arguments.min_volume) std::cout << ", " << report.findings.dropped << " small components dropped";
  std::cout << ", fingerprint " << hexadecimal(tally.fingerprint) << '\n';
}

}  // namespace

void print_report(Job const& job, std::vector<LevelReport> const& reports, int ranks) {
  ExtractArguments const& arguments = job.arguments;
  if (arguments.json) {
    for (LevelReport const& report : reports) print_json(job, report);
    return;
  }
  std::cout << field_text(job.field.name(), job.field.file_shape(), job.field.type());
  if (!arguments.read.slice.empty()) std::cout << "  slice " << printable(arguments.read.slice);
  std::cout << '\n';
  for (int a = 0; a < job.dimension(); ++a)
    std::cout << "  "
              << "xyz"[a] << " is " << axis_text(job.field.axes()[a]) << '\n';

  double seconds = 0;
  for (LevelReport const& report : reports) {
    print_level(job, report);
    seconds += report.tally.seconds;
  }
  std::cout << text("extracted on ", Runtime::space_name(job.space()), " in ", std::setprecision(3), seconds,
                    " s");
  if (job.plan.count() > 1) std::cout << ", in " << job.plan.count() << " slabs";
  if (ranks > 1) std::cout << ", on " << ranks << " ranks";
  std::cout << '\n';
  for (std::string const& path : arguments.outputs) std::cout << "wrote " << printable(path) << '\n';
  if (!arguments.table.empty()) std::cout << "wrote " << printable(arguments.table) << '\n';
}

}  // namespace isoblock::cli
