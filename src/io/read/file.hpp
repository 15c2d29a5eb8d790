#pragma once

#include "array.hpp"

namespace isoblock::io::reading {

enum class Format { hdf5, classic_netcdf, npy, raw, memory };

/// By the file's content, unless the options give a raw layout or a dataset in memory.
Format recognise(std::string const& path, ReadOptions const& options);

/// Refuses a file or a folder in a format that other libraries read, and says how to get from there to here.
/// `start` has the file's first bytes. It returns for any other.
void refuse_foreign_format(std::string const& path, std::string const& start);

enum class Use { field, coordinate };

/// An open file of any format.
class OpenFile {
 public:
  OpenFile(std::string path, ReadOptions options);

  [[nodiscard]] Format format() const { return format_; }
  /// Null for a file that is one array.
  [[nodiscard]] ArrayFile const* file() const { return file_.get(); }

  [[nodiscard]] ReadOptions const& options() const { return options_; }
  [[nodiscard]] std::vector<std::string> fields() const;

  /// The array of that name, or with no name, the file's only field.
  [[nodiscard]] ArrayPointer open_field(std::string const& dataset) const {
    return open(dataset, Use::field);
  }
  /// Another array of this file, or beside a file that is one array, another file.
  [[nodiscard]] ArrayPointer open_other(std::string const& name, Use use) const;
  /// Null if `file()` has no real numbers at exactly this path.
  [[nodiscard]] ArrayPointer find_coordinate(std::string const& path) const;

 private:
  [[nodiscard]] ArrayPointer open(std::string const& dataset, Use use) const;
  [[nodiscard]] ArrayPointer open_whole() const;
  [[nodiscard]] ArrayPointer apply_options(ArrayPointer array, Use use, Part part) const;

  std::string path_;
  ReadOptions options_;
  Format format_;
  std::shared_ptr<ArrayFile const> file_;
};

/// The samples that `slice` picks. A selection beyond the limits on size is refused.
Selection select(ArrayHeader const& header, std::string const& slice);

}  // namespace isoblock::io::reading
