#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace isoblock::detail {

struct SeriesStep {
  double time = 0;
  std::int64_t number = 0;
};

/// The index of a series, a .pvd or .vtkhdf.series file, and the names of the files that belong to it.
class SeriesIndex {
 public:
  /// Throws if `path` names no index that this build can write.
  explicit SeriesIndex(std::string const& path);

  [[nodiscard]] bool is_hdf5() const { return is_hdf5_; }
  [[nodiscard]] std::filesystem::path path() const { return folder_ / (stem_ + extension()); }
  [[nodiscard]] std::filesystem::path steps_folder() const { return folder_ / steps_name(); }
  [[nodiscard]] std::filesystem::path step_folder(std::int64_t number) const;
  [[nodiscard]] std::string step_file_name() const { return is_hdf5_ ? "step.vtkhdf" : "step.pvtp"; }
  /// Where the index is kept as it was before step `number` replaced some of its steps.
  [[nodiscard]] std::filesystem::path former_path(std::int64_t number) const;

  /// The listed steps; none if there is no index yet. It throws for a file that `text` did not make, since
  /// rewriting that would lose what it says.
  [[nodiscard]] std::vector<SeriesStep> read() const;
  [[nodiscard]] std::string text(std::vector<SeriesStep> const& steps) const;

 private:
  [[nodiscard]] std::string extension() const { return is_hdf5_ ? ".vtkhdf.series" : ".pvd"; }
  [[nodiscard]] std::string steps_name() const { return stem_ + (is_hdf5_ ? "-vtkhdf" : "-pvtp"); }

  std::filesystem::path folder_;
  std::string stem_;
  bool is_hdf5_ = false;
};

}  // namespace isoblock::detail
