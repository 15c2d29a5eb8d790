#pragma once

#include "../hdf5_handle.hpp"
#include "columns.hpp"
#include "planned_files.hpp"

namespace isoblock::detail::hdf5 {

/// Rows of a virtual array: a whole array in another file, then some zeros.
struct Part {
  std::string file;  ///< Relative to the folder of the file that refers to it.
  std::string array;
  std::int64_t rows = 0;
  std::int64_t zero_rows = 0;
};

/// An HDF5 file that is put together in memory. HDF5 then never meets a full disk, after which it may be
/// unable to close a file, nor a file system without locks.
class Image {
 public:
  /// `path` is for messages only.
  explicit Image(std::string const& path);

  void add_group(std::string const& name);
  void add_array(std::string const& name, Column const& column);
  /// The same with no copy of a long column, whose rows must last until the file is written. One that is
  /// compressed stays so.
  void lend_array(std::string const& name, Column const& column);
  void add_integers(std::string const& name, std::vector<std::int64_t> const& values);
  void add_text(std::string const& name, std::string const& text);
  /// An array of equal bytes, which takes no space.
  void add_constant(std::string const& name, std::int64_t rows, std::uint8_t value);
  /// A virtual array: `parts`, one after another.
  void add_joined(std::string const& name, Column const& layout, std::vector<Part> const& parts);

  /// Attributes of a group. One integer is a scalar; text has a fixed length and no NUL, as VTK 9.3 needs it.
  void set_integers(std::string const& group, char const* name, std::vector<std::int64_t> const& values);
  void set_text(std::string const& group, char const* name, std::string const& text);

  [[nodiscard]] FileContents contents() const;

 private:
  /// A dataset that HDF5 takes for unwritten. The file has its rows after the image, and their address in it.
  struct Lent {
    Column column;
    std::size_t address_at;  ///< Where in the image that address belongs.
  };

  [[nodiscard]] std::string bytes() const;
  void add_chunks(std::string const& name, Column const& column);
  void fill(hid_t dataset, Column const& column) const;
  void check(herr_t result) const { hdf5::check(result, failure_); }
  [[nodiscard]] Handle shape(std::int64_t rows, int components) const;
  [[nodiscard]] Handle rows_of(std::int64_t rows, int components, std::int64_t first,
                               std::int64_t count) const;
  [[nodiscard]] Handle creation() const;
  Handle create(std::string const& name, Column const& layout, std::int64_t rows, hid_t properties);
  void set(std::string const& group, char const* name, hid_t type, hid_t space, void const* value);

  QuietErrors quiet_;
  std::string failure_;
  Handle file_;
  std::vector<Lent> lent_;
};

/// What `Image::add_text` stored under `name` in a file with these bytes. Empty if there is no such text.
std::string read_text(std::string const& bytes, std::string const& name);

}  // namespace isoblock::detail::hdf5
