#include "epoch.hpp"

#include "../io/write/output_file.hpp"
#include "text.hpp"

#include <filesystem>
#include <fstream>

namespace isoblock::plan {
namespace {

constexpr char const* stamp = "isoblock-epoch 1";

}  // namespace

Epoch::Epoch(std::vector<std::string> outputs, io::TimeSteps& steps)
    : outputs_(std::move(outputs)), base_{0, steps.units, steps.calendar} {
  for (std::string const& output : outputs_) {
    std::ifstream file(output + ".epoch");
    std::string version;
    if (!std::filesystem::exists(output) || !std::getline(file, version)) continue;
    std::getline(std::getline(file, base_.units), base_.calendar);
    for (io::TimeStep& step : steps.steps) {
      auto const time = io::reading::in_units_of(base_, {step.time, steps.units, steps.calendar});
      if (!time || version != stamp)
        refuse("the times of '", output, "' are in '", base_.units, "', and those of '", step.path,
               "' cannot be; choose another output");
      step.time = *time;
    }
    return;
  }
}

void Epoch::store() const {
  bool const has_date = base_.units.find(" since ") != std::string::npos;
  io::StagedFiles files;
  for (std::string const& output : outputs_) {
    if (!has_date) {
      std::filesystem::remove(output + ".epoch");
      continue;
    }
    detail::OutputFile file(files, output + ".epoch");
    file.write(text(stamp, '\n', base_.units, '\n', base_.calendar, '\n'));
    file.close();
  }
  files.commit();
}

}  // namespace isoblock::plan
