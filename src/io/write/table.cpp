#include <isoblock/base/errors.hpp>

#include "csv_text.hpp"
#include "output_file.hpp"

#include <iomanip>
#include <sstream>

namespace isoblock {

std::size_t Table::Column::size() const {
  return std::visit([](auto const& cells) { return cells.size(); }, values);
}

double Table::Column::operator[](std::size_t row) const {
  detail::require(row < size(), "row is beyond the table's last");
  if (auto const* const whole = std::get_if<0>(&values)) return static_cast<double>((*whole)[row]);
  if (auto const* const real = std::get_if<1>(&values)) return (*real)[row];
  throw std::invalid_argument("isoblock: the column '" + name + "' holds text");
}

std::string Table::Column::text(std::size_t row) const {
  if (auto const* const whole = std::get_if<0>(&values)) return detail::number_cell(whole->at(row));
  if (auto const* const real = std::get_if<1>(&values)) return detail::number_cell(real->at(row));
  return std::get<2>(values).at(row);
}

Table::Column const* Table::find(std::string const& name) const {
  auto const found =
      std::find_if(columns.begin(), columns.end(), [&](Column const& column) { return column.name == name; });
  return found == columns.end() ? nullptr : &*found;
}

Table::Column const& Table::operator[](std::string const& name) const {
  if (Column const* const column = find(name)) return *column;
  std::string names;
  for (Column const& column : columns) names += (names.empty() ? "" : ", ") + column.name;
  throw std::invalid_argument("isoblock: the table has no column '" + name + "'; it has " + names);
}

void io::write_csv(StagedFiles& files, std::string const& path, Table const& table) {
  for (Table::Column const& column : table.columns)
    detail::require(column.size() == table.row_count(), "table must have columns of one length");
  detail::OutputFile file(files, path);
  file.write(detail::csv_line(detail::header_cells(table)));
  for (std::size_t row = 0; row < table.row_count(); ++row)
    file.write(detail::csv_line(detail::row_cells(table, row)));
  file.close();
}

namespace detail {

std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of("\",;\r\n") == std::string::npos) return text;
  std::ostringstream quoted;
  quoted << std::quoted(text, '"', '"');
  return quoted.str();
}

std::string csv_line(Cells const& cells) {
  std::string line;
  for (std::string const& cell : cells) line.append(&cell == cells.data() ? "" : ",").append(cell);
  return line + '\n';
}

Cells header_cells(Table const& table) {
  Cells cells;
  for (Table::Column const& column : table.columns) cells.push_back(text_cell(column.name));
  return cells;
}

Cells row_cells(Table const& table, std::size_t row) {
  Cells cells;
  for (Table::Column const& column : table.columns) {
    bool const is_text = std::holds_alternative<std::vector<std::string>>(column.values);
    cells.push_back(is_text ? text_cell(column.text(row)) : column.text(row));
  }
  return cells;
}

}  // namespace detail
}  // namespace isoblock
