#include "report.hpp"

#include "../plan/sources/field_text.hpp"
#include "json.hpp"

namespace isoblock::cli {
namespace {

using plan::counted;
using plan::Outcome;

Json cell_of(Table::Column const& column, std::size_t row) {
  return std::visit([row](auto const& values) { return Json(values[row]); }, column.values);
}

/// Such as "m^2". Empty if it is not known.
std::string unit_of_area(plan::Description const& about) {
  std::string const unit = about.dimension() > 1 ? printable(about.length_unit.value_or("")) : "";
  return unit.empty() || about.dimension() == 2 ? unit : unit + "^2";
}

Json extraction_json(Outcome const& outcome, std::size_t row) {
  Table const& table = outcome.table;
  // The digits beyond these depend on the order of the sum, and so on the slabs.
  double const measure = std::strtod(
      text(std::setprecision(12), table[plan::size_name(outcome.about.dimension() - 1)][row]).c_str(),
      nullptr);
  Json line{{"level", table["level"][row]},
            {"vertices", cell_of(table["vertices"], row)},
            {"simplices", cell_of(table["simplices"], row)},
            {"measure", measure},
            {"fingerprint", table["fingerprint"].text(row).substr(2)},
            {"execution_space", runtime::space_name(outcome.about.exec.space)},
            // The levels share their passes, and so their time.
            {"seconds", outcome.seconds / static_cast<double>(table.row_count())}};
  for (char const* const name : {"components", "simplified", "time"}) {
    if (Table::Column const* const column = table.find(name)) line[name] = cell_of(*column, row);
  }
  if (std::string const unit = unit_of_area(outcome.about); !unit.empty()) line["unit"] = unit;
  return line;
}

void print_level(Outcome const& outcome, std::size_t row) {
  Table const& table = outcome.table;
  plan::Description const& about = outcome.about;
  auto const count = [&](char const* name) { return static_cast<std::size_t>(table[name][row]); };
  std::cout << "level " << table["level"].text(row) << ": ";
  if (about.dimension() == 1) {
    std::cout << counted(count("vertices"), "root");
    std::vector<double> const& roots = outcome.first_roots[row];
    for (std::size_t n = 0; n < roots.size(); ++n)
      std::cout << (n == 0 ? ", at " : ", ") << plan::position_text(roots[n], about.axes[0]);
    if (count("vertices") > roots.size()) std::cout << ", ...";
  } else {
    char const* const size = plan::size_name(about.dimension() - 1);
    std::string const unit = unit_of_area(about);
    std::cout << count("vertices") << " vertices, " << count("simplices")
              << (about.dimension() == 2 ? " segments" : " triangles")
              << (about.length_unit ? text(", ", size, ' ', table[size][row], unit.empty() ? "" : " ", unit)
                                    : "");
  }
  if (table.find("components") != nullptr) std::cout << ", " << counted(count("components"), "component");
  if (table.find("dropped") != nullptr)
    std::cout << ", " << counted(count("dropped"), "small component") << " dropped";
  if (table.find("simplified") != nullptr)
    std::cout << ", simplified to " << counted(count("simplified"), "triangle");
  std::cout << '\n';
}

void print_extraction(Outcome const& outcome, int ranks) {
  for (std::size_t row = 0; row < outcome.table.row_count(); ++row) print_level(outcome, row);
  std::cout << text("extracted on ", runtime::space_name(outcome.about.exec.space), " in ",
                    std::setprecision(3), outcome.seconds, " s");
  if (outcome.about.part_count > 1) std::cout << ", in " << outcome.about.part_count << " slabs";
  if (ranks > 1) std::cout << ", on " << ranks << " ranks";
  std::cout << '\n';
}

void print_row(std::string const& name, Table const& table, std::size_t row, bool as_json) {
  Json line{{"name", name}};
  std::vector<std::string> cells;
  for (Table::Column const& column : table.columns) {
    line[column.name] = cell_of(column, row);
    std::string const cell = line[column.name].is_number_float() ? text(column[row]) : column.text(row);
    if (column.name != "step" && column.name != "time" && !column.text(row).empty())
      cells.push_back(column.name + ' ' + cell);
  }
  if (as_json) return print_json(line);
  std::cout << printable(text("  ", name, ": ", joined(cells, ", "))) << '\n';
}

void print_formula(plan::Step const& step) {
  std::optional<Formula> const& formula = step.request.quantities.front().formula;
  if (!formula) return;
  std::string line = step.expressions.front().text;
  std::replace(line.begin(), line.end(), '\n', ';');
  for (auto const& [name, value] : formula->parameters()) line += text("  ", name, '=', plan::exact(value));
  std::cout << printable("formula  " + line) << '\n';
}

}  // namespace

void print_report(Command const& command, plan::FileRun const& run, plan::FileRun::Time const& time,
                  std::vector<Outcome> const& outcomes, int ranks) {
  bool const extracts = command.name == "extract";
  if (!command.json && extracts && &time == run.times().data()) {
    print_formula(*run.engine().steps().front());
    for (std::string const& line : outcomes.front().about.summary) std::cout << with_flags(line) << '\n';
  }
  if (!command.json && time.moment.time)
    std::cout << "time " << plan::exact(*time.moment.time) << ": " << printable(time.file) << '\n';
  for (Outcome const& outcome : outcomes) {
    if (outcome.summary) {
      print_row(outcome.name, *outcome.summary, 0, command.json);
      continue;
    }
    if (extracts && !command.json) print_extraction(outcome, ranks);
    for (std::size_t row = 0; row < outcome.table.row_count(); ++row) {
      if (!extracts) print_row(outcome.name, outcome.table, row, command.json);
      if (extracts && command.json) print_json(extraction_json(outcome, row));
    }
  }
  std::cout.flush();
}

void print_remarks(plan::Remarks const& remarks, Command const& command) {
  for (std::string const& line : remarks.lines)
    std::cerr << "isoblock: " << (command.name == "run" ? line : with_flags(line)) << '\n';
}

}  // namespace isoblock::cli
