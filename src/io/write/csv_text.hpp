#pragma once

// The lines of every CSV file.

#include "output_text.hpp"

#include <isoblock/io/table.hpp>

#include <cmath>

namespace isoblock::detail {

using Cells = std::vector<std::string>;

/// An empty cell stands for no value.
template <class Number>
std::string number_cell(Number number) {
  return std::isnan(static_cast<double>(number)) ? std::string() : shortest_text(+number);
}

/// In quotes where it would end the cell, and after an apostrophe where a spreadsheet would run it.
std::string text_cell(std::string text);

/// With its line break.
std::string csv_line(Cells const& cells);

Cells header_cells(Table const& table);
Cells row_cells(Table const& table, std::size_t row);

}  // namespace isoblock::detail
