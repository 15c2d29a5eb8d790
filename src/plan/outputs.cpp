#include "outputs.hpp"

#include <isoblock/io/series.hpp>

#include <filesystem>

namespace isoblock::plan {
namespace {

/// The pattern with `{step}` and `{step:06}` filled in. Nothing if it has other braces.
std::optional<std::string> filled_in(std::string const& pattern, std::int64_t step) {
  std::size_t const open = pattern.find_first_of("{}");
  if (open == std::string::npos) return pattern;
  std::size_t const close = pattern.find('}', open);
  if (close == std::string::npos) return std::nullopt;
  std::string const word = pattern.substr(open, close - open + 1);
  auto const rest = filled_in(pattern.substr(close + 1), step);
  for (int digits = 0; rest && digits < 20; ++digits) {
    if (word == "{step}" || word == text("{step:0", digits, '}') || word == text("{step:0", digits, "d}")) {
      std::string number = std::to_string(step);
      number.insert(0, std::max<std::size_t>(digits, number.size()) - number.size(), '0');
      return pattern.substr(0, open) + number + *rest;
    }
  }
  return std::nullopt;
}

}  // namespace

Output::Output(Value const& path, bool is_table, Client client)
    : pattern_(path.word), place_(path.place), is_table_(is_table), table_(path.word) {
  if (is_table && !is(".csv"))
    refuse_at(place_, "option ", path.name, " writes a .csv table, not '", pattern_, "'");
  if (client == Client::flags) return;
  std::optional<std::string> const example = filled_in(pattern_, 0);
  if (!example) refuse_at(place_, "braces in '", pattern_, "' must be {step}, or {step:06} for six digits");
  has_step_ = *example != pattern_;
  if (has_step_ && is(".pvd"))
    refuse_at(place_, "a .pvd series has all steps, so '", pattern_, "' needs no {step}");
}

bool Output::is_series(Moment const& moment) const {
  return is(".pvd") || (is(".vtkhdf") && !has_step_ && moment.time);
}

std::string Output::path(Moment const& moment) const {
  return has_step_ ? *filled_in(pattern_, moment.step.value_or(0)) : pattern_;
}

std::string Output::stage(Occasion const& occasion, io::StagedFiles& files) const {
  std::string const target = path(occasion.moment);
  std::error_code reported_by_staging;
  if (occasion.client != Client::flags)
    std::filesystem::create_directories(std::filesystem::path(target).parent_path(), reported_by_staging);
  return files.stage(target);
}

std::optional<double> Output::rewind(Occasion const& occasion) {
  std::optional<double> latest;
  io::Warnings warnings;
  if (is_table_ && !has_step_) latest = table_.rewind(*occasion.moment.time, warnings);
  if (is_series(occasion.moment)) {
    io::Series const series(pattern_);
    warnings = series.rewind(*occasion.moment.time);
    if (std::vector<double> const times = series.times(); !times.empty()) latest = times.back();
    series_.open(pattern_);
  }
  occasion.remarks.include(warnings);
  return latest;
}

void Output::write(Occasion const& occasion, Table const& rows, WholeFiles& files) {
  if (has_step_ || !occasion.moment.time) {
    files.bytes += rows.row_count() * rows.columns.size() * sizeof(double);
    return files.add(path(occasion.moment), [rows](io::StagedFiles& staged, std::string const& target) {
      io::write_csv(staged, target, rows);
      return io::Warnings();
    });
  }
  io::Warnings warnings;
  table_.put(*occasion.moment.time, rows, warnings);
  occasion.remarks.include(warnings);
}

void Output::flush(Remarks& remarks) {
  io::Warnings warnings;
  table_.flush(warnings);
  remarks.include(warnings);
}

void Output::append(Occasion const& occasion, Ranks const& holders, runtime::Mesh const& mesh) {
  if (occasion.queue != nullptr) return series_.append(pattern_, occasion, holders, mesh);
  occasion.remarks.include(io::Series(pattern_).insert(*occasion.moment.time, runtime::describe(mesh)));
}

}  // namespace isoblock::plan
