#pragma once

#include "../io/write/csv_text.hpp"

#include <map>
#include <optional>

namespace isoblock::plan {

/// A CSV file with rows for many times, in their order. Later times are appended, which costs their rows
/// only, and a kill leaves all of a time's rows or none. Any other change replaces the file whole.
class TableFile {
 public:
  /// It touches no file yet.
  explicit TableFile(std::string path) : path_(std::move(path)) {}

  /// Drops the rows that are later than `time`, and keeps a copy of the file with them. It returns the latest
  /// time that is left.
  std::optional<double> rewind(double time, io::Warnings& warnings);

  /// Adds or replaces the rows of one time. Replacements wait until there are enough of them to be worth
  /// rewriting the file, or until `flush`.
  void put(double time, Table const& rows, io::Warnings& warnings);
  void flush(io::Warnings& warnings);

 private:
  struct Contents {
    detail::Cells header;
    std::map<double, std::vector<detail::Cells>> rows;  ///< By their time.
  };

  Contents read(io::Warnings& warnings) const;
  void replace(Contents const& contents);
  void append(std::string const& lines);
  [[nodiscard]] std::string keep_copy() const;

  std::string path_;
  detail::Cells header_;  ///< With the next two, what the file held when it was last written here.
  double last_time_ = 0;
  std::uintmax_t bytes_ = 0;
  Contents waiting_;
  std::uintmax_t waiting_bytes_ = 0;
};

}  // namespace isoblock::plan
