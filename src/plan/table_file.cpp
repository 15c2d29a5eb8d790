#include "table_file.hpp"

#include "../io/write/output_file.hpp"
#include "text.hpp"

#include <fstream>

namespace isoblock::plan {
namespace {

using detail::Cells;

/// The cells of a line as they are written, with quotes only where they are needed.
Cells split_cells(std::string const& line) {
  Cells cells(1);
  bool is_quoted = false;
  for (char const letter : line) {
    is_quoted = is_quoted != (letter == '"');
    if (letter == ',' && !is_quoted) {
      cells.emplace_back();
    } else if (letter != '\r') {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) {
    if (cell.size() >= 2 && cell[0] == '"' && cell.find_first_of("\",;", 1) == cell.size() - 1)
      cell = cell.substr(1, cell.size() - 2);
  }
  return cells;
}

std::size_t position_in(Cells const& header, std::string const& name) {
  return static_cast<std::size_t>(std::find(header.begin(), header.end(), name) - header.begin());
}

/// A row of the columns `from` as one of the columns `to`, which include those.
Cells arranged(Cells const& row, Cells const& from, Cells const& to) {
  if (from == to) return row;
  Cells cells(to.size());
  for (std::size_t n = 0; n < from.size(); ++n) cells[position_in(to, from[n])] = row[n];
  return cells;
}

}  // namespace

TableFile::Contents TableFile::read(io::Warnings& warnings) const {
  Contents contents;
  std::ifstream file(path_, std::ios::binary);
  if (!file && errno != ENOENT) detail::throw_cannot_write(path_);
  std::string line;
  if (!std::getline(file, line)) return contents;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  contents.header =
      split_cells(line.substr(line.rfind(byte_order_mark, 0) == 0 ? byte_order_mark.size() : 0));
  std::size_t const time_column = position_in(contents.header, "time");
  if (time_column == contents.header.size()) {
    warnings.push_back(text("'", path_, "' had no column 'time', so it is now '", keep_copy(), "'"));
    std::filesystem::remove(path_);
    return {};
  }
  // A row with no time, such as a remark of the user's, stays with the one before it.
  double time = -HUGE_VAL;
  while (std::getline(file, line) && line[0] != '\0') {
    Cells row = split_cells(line);
    bool const is_cut_off = file.eof() && row.size() < contents.header.size();
    if (is_cut_off || row == Cells(row.size())) continue;
    row.resize(std::max(row.size(), contents.header.size()));
    std::from_chars(row[time_column].data(), row[time_column].data() + row[time_column].size(), time);
    contents.rows[std::isnan(time) ? -HUGE_VAL : time].push_back(std::move(row));
  }
  if (file.bad()) detail::throw_cannot_write(path_);
  return contents;
}

std::string TableFile::keep_copy() const {
  for (int number = 1;; ++number) {
    auto const copy = std::filesystem::path(path_).replace_extension(text("former-", number, ".csv"));
    if (!std::filesystem::exists(copy) && std::filesystem::copy_file(path_, copy)) return copy;
  }
}

void TableFile::replace(Contents const& contents) {
  io::StagedFiles files;
  detail::OutputFile file(files, path_);
  file.write(detail::csv_line(contents.header));
  for (auto const& at_one_time : contents.rows) {
    for (Cells const& row : at_one_time.second) file.write(detail::csv_line(row));
  }
  file.close();
  files.commit();
  header_ = contents.header;
  last_time_ = contents.rows.empty() ? -HUGE_VAL : contents.rows.rbegin()->first;
  bytes_ = std::filesystem::file_size(path_);
}

/// The first byte is written last. Until then it reads as 0, and `read` stops there.
void TableFile::append(std::string const& lines) {
  if (lines.empty()) return;
  std::fstream file(path_, std::ios::binary | std::ios::in | std::ios::out);
  file.seekp(static_cast<std::streamoff>(bytes_ + 1)) << std::string_view(lines).substr(1);
  file.seekp(static_cast<std::streamoff>(bytes_)).put(lines[0]);
  file.close();
  if (!file) {
    int const error = errno;
    std::error_code ignored;
    std::filesystem::resize_file(path_, bytes_, ignored);
    detail::throw_cannot_write(path_, error);
  }
  bytes_ += lines.size();
}

std::optional<double> TableFile::rewind(double time, io::Warnings& warnings) {
  Contents contents = read(warnings);
  if (auto const later = contents.rows.upper_bound(time); later != contents.rows.end()) {
    warnings.push_back(text("'", path_, "' goes back in time, so its rows after ", exact(time),
                            " are now only in '", keep_copy(), "'"));
    contents.rows.erase(later, contents.rows.end());
    replace(contents);
  }
  return contents.rows.empty() ? std::nullopt : std::optional(contents.rows.rbegin()->first);
}

void TableFile::put(double time, Table const& rows, io::Warnings& warnings) {
  Cells const header = detail::header_cells(rows);
  if (header != waiting_.header) flush(warnings);
  // The file may have more columns, from an earlier plan.
  bool const fits =
      std::all_of(header.begin(), header.end(), [&](auto const& name) { return contains(header_, name); });
  std::error_code missing;
  bool const is_known = fits && std::filesystem::file_size(path_, missing) == bytes_;
  if (is_known && time > last_time_) {
    flush(warnings);
    std::string lines;
    for (std::size_t row = 0; row < rows.row_count(); ++row)
      lines += detail::csv_line(arranged(detail::row_cells(rows, row), header, header_));
    append(lines);
    last_time_ = time;
    return;
  }
  waiting_.header = header;
  std::vector<Cells>& waiting = waiting_.rows[time] = {};
  for (std::size_t row = 0; row < rows.row_count(); ++row)
    waiting_bytes_ += detail::csv_line(waiting.emplace_back(detail::row_cells(rows, row))).size();
  if (!is_known || time == last_time_ || 4 * waiting_bytes_ >= bytes_) flush(warnings);
}

void TableFile::flush(io::Warnings& warnings) {
  if (waiting_.rows.empty()) return;
  Contents contents = read(warnings);
  for (auto const& at_one_time : waiting_.rows) contents.rows.erase(at_one_time.first);
  if (contents.rows.empty()) contents.header.clear();
  for (std::string const& name : waiting_.header) {
    if (contains(contents.header, name)) continue;
    for (auto& at_one_time : contents.rows) {
      for (Cells& row : at_one_time.second)
        row.emplace(row.begin() + static_cast<std::ptrdiff_t>(contents.header.size()));
    }
    contents.header.push_back(name);
  }
  for (auto const& [time, rows] : waiting_.rows) {
    std::vector<Cells>& stored = contents.rows[time];
    for (Cells const& row : rows) stored.push_back(arranged(row, waiting_.header, contents.header));
  }
  replace(contents);
  waiting_ = {};
  waiting_bytes_ = 0;
}

}  // namespace isoblock::plan
