#pragma once

// One step of a series, in stages that different threads may take.

#include "series_index.hpp"

namespace isoblock::detail {

/// What one process has of a step.
class SeriesPiece {
 public:
  /// It does not read the mesh's rows yet, which must last.
  SeriesPiece(SeriesIndex index, std::int64_t step, int number, io::MeshData mesh);
  SeriesPiece(SeriesPiece const&) = delete;
  SeriesPiece& operator=(SeriesPiece const&) = delete;
  ~SeriesPiece() = default;

  /// What the process that lists the step must know.
  [[nodiscard]] std::string receipt() const;

  /// Checks the mesh too.
  void compress();
  /// The only stage that may call HDF5. It touches no file.
  void lay_out();
  void store() const;

 private:
  SeriesIndex index_;
  std::int64_t step_;
  int number_;
  io::MeshData mesh_;
  io::Warnings warnings_;
  PolyData poly_;  ///< It refers to `mesh_`.
  std::vector<PlannedFile> files_;
};

/// What a new step does to those at later times.
enum class LaterSteps { leave, stay };

/// The files that make a step count: the one that gathers its pieces, and the new index.
class SeriesListing {
 public:
  /// It may call HDF5, and reads the index. It writes nothing, and the pieces need not be there yet.
  SeriesListing(SeriesIndex const& index, std::int64_t step, double time,
                std::vector<std::string> const& receipts, LaterSteps later);

  /// Whether the pieces are there, and the bytes in the step's folder, which grow while they are written.
  [[nodiscard]] std::pair<bool, std::uintmax_t> progress() const;
  /// It throws if a piece is missing.
  [[nodiscard]] io::Warnings store() const;

 private:
  std::filesystem::path folder_;
  std::vector<std::string> pieces_;  ///< The names of those that are not empty.
  std::vector<PlannedFile> parts_;   ///< What the index refers to, besides those.
  PlannedFile index_;
  io::Warnings warnings_;
};

/// A number that no step has, nor any after it. Folders that the index does not list may hold steps of a
/// former run, so no number is used twice.
std::int64_t first_free_step(SeriesIndex const& index);

/// Removes the files of a step that failed, if it is certain that the index does not list it.
void discard_step(SeriesIndex const& index, std::int64_t step) noexcept;

}  // namespace isoblock::detail
