#pragma once

#include "writers.hpp"

#include <filesystem>

namespace isoblock::detail {

/// The dimension of a surface and the names and types of its arrays, on one line.
std::string layout_text(PolyData const& poly);

/// An empty surface with such a layout.
PolyData empty_with_layout(std::string const& layout);

/// The layout of a .vtkhdf series that has steps of both. Its readers widen an array of floats where another
/// step has doubles. It throws if they differ in more than that.
std::string layout_for_both(std::string const& one, std::string const& other);

/// What an index says. A .pvd file keeps only the number, time and file of each step.
struct SeriesContents {
  std::string layout;
  std::vector<StoredStep> steps;

  /// One more than the greatest of the steps'.
  [[nodiscard]] std::int64_t next_number() const;
};

/// The index of a series, a .pvd or .vtkhdf file, and the names of the files that belong to it.
class SeriesIndex {
 public:
  /// Throws if `path` names no index that this build can write.
  explicit SeriesIndex(std::filesystem::path path);

  [[nodiscard]] std::string const& path() const { return path_.native(); }
  [[nodiscard]] bool is_hdf5() const { return is_hdf5_; }
  [[nodiscard]] std::filesystem::path steps_folder() const { return path_.parent_path() / steps_name_; }
  [[nodiscard]] std::filesystem::path step_folder(std::int64_t number) const {
    return step_path(number).parent_path();
  }
  /// The file that gathers the pieces of a step.
  [[nodiscard]] std::filesystem::path step_path(std::int64_t number) const {
    return steps_folder() / step_name(number);
  }
  /// The same, relative to `steps_folder()`.
  [[nodiscard]] std::string step_name(std::int64_t number) const;

  /// With no steps if there is no index yet. It throws for a file that `file` did not make, since rewriting
  /// that would lose what it says.
  [[nodiscard]] SeriesContents read() const;

  // These add to `parts` the further files that must be there before the index is replaced.

  [[nodiscard]] FileContents file(SeriesContents const& contents, std::vector<PlannedFile>& parts) const;
  /// A copy of the index before step `number` takes its last `leaving` steps out. It returns the warning that
  /// says so.
  std::string keep_former(SeriesContents const& former, std::int64_t number, std::size_t leaving,
                          std::vector<PlannedFile>& parts) const;
  /// Makes the steps of a .pvd file name their only pieces, or if any has several, .vtm files.
  /// PyVista cannot open .pvtp, and ParaView needs one kind of data at all times.
  void choose_step_files(std::vector<StoredStep>& steps, bool has_many_writers,
                         std::vector<PlannedFile>& parts) const;

 private:
  /// The .pvd file, or the manifest within the .vtkhdf file.
  [[nodiscard]] std::string text(SeriesContents const& contents, int version) const;
  [[nodiscard]] SeriesContents parse(std::string_view text, int& version) const;

  std::filesystem::path path_;
  bool is_hdf5_;
  std::string steps_name_;
};

}  // namespace isoblock::detail
