#pragma once

#include <isoblock/io/write_data.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace isoblock {

/// Named columns of equal length, in host memory.
struct Table {
  using Values = std::variant<std::vector<std::int64_t>, std::vector<double>, std::vector<std::string>>;

  struct Column {
    std::string name;
    Values values;  ///< NaN stands for no value.

    [[nodiscard]] std::size_t size() const;
    /// @param row From 0.
    /// @throws std::invalid_argument if there is no such row, or the column holds text.
    [[nodiscard]] double operator[](std::size_t row) const;
    /// A cell as text: a number in its shortest exact form, and no value as nothing.
    /// @param row From 0.
    [[nodiscard]] std::string text(std::size_t row) const;
  };

  std::vector<Column> columns;

  [[nodiscard]] std::size_t row_count() const { return columns.empty() ? 0 : columns.front().size(); }
  /// Null if there is no such column.
  /// @param name The column's.
  [[nodiscard]] Column const* find(std::string const& name) const;
  /// @throws std::invalid_argument if there is no such column. The message lists the names.
  [[nodiscard]] Column const& operator[](std::string const& name) const;
};

namespace io {

/// Writes a table as CSV, with the columns' names in the first line.
/// @param files The table appears when these are committed.
/// @param path Its name.
/// @param table What it holds.
/// @throws std::system_error if the file cannot be written.
void write_csv(StagedFiles& files, std::string const& path, Table const& table);

}  // namespace io
}  // namespace isoblock
