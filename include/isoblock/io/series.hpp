#pragma once

#include <isoblock/io/write_data.hpp>

#include <string>
#include <vector>

namespace isoblock::io {

/// A surface at many times: an index that lists the steps, and a folder for each step beside it. A step
/// counts once the index, which is replaced whole, lists it; no stored file of a step is ever changed or
/// removed. So a run that is killed loses at most its last step, and a new `Series` on the same path carries
/// on.
///
/// One process writes a step by `append` or `insert`, which round arrays to the precision of the vertices.
/// Many write one by `begin`, `write_piece` and `commit`. Pieces are compressed.
class Series {
 public:
  /// This touches no file, so every rank may do it.
  /// @param path The index, a .pvd or .vtkhdf file.
  /// @throws std::invalid_argument if it has another extension, or is .vtkhdf in a build without HDF5.
  explicit Series(std::string path);

  /// The file to open in a viewer.
  [[nodiscard]] std::string const& index_path() const { return index_path_; }

  /// The times of the stored steps, rising.
  /// @throws std::runtime_error if the index cannot be read, or is not this version's own.
  [[nodiscard]] std::vector<double> times() const;

  /// Writes a step of one piece, as `commit` does: `series.append(time, describe(exec, mesh))`.
  /// @param time The step's time.
  /// @param mesh Its surface, which may be empty.
  /// @throws std::invalid_argument as `write_piece` and `commit` do.
  /// @throws std::runtime_error if the index cannot be used, or a file cannot be written.
  Warnings append(double time, MeshData const& mesh) const;

  /// Adds the step at `time`, or replaces it, and keeps all others in order of time, later ones too. It is
  /// for steps that are made from files, in any order.
  /// @param time,mesh As for `append`, with the same errors.
  Warnings insert(double time, MeshData const& mesh) const;

  /// For a restart: steps later than `time` leave the index, and a warning names a copy of the former index.
  /// If there are none, it touches no file.
  /// @param time The time that the simulation goes back to.
  /// @throws std::invalid_argument if `time` is NaN.
  /// @throws std::runtime_error if the index cannot be used, or a file cannot be written.
  Warnings rewind(double time) const;

  /// On one process: makes the folder of a new step, and returns its number for the others.
  /// @throws std::runtime_error if the index cannot be used, or the folder cannot be made.
  [[nodiscard]] std::int64_t begin() const;

  /// On each process: writes its piece, which may be empty. Returns a short receipt for `commit`.
  /// @param step What `begin` gave.
  /// @param piece A number of this process's own, such as its rank.
  /// @param mesh Its part of the surface.
  /// @throws std::invalid_argument if `piece` is negative, `step` was committed, or `mesh` is inconsistent
  ///   or has collapsed far from the origin.
  /// @throws std::runtime_error if the file cannot be written.
  [[nodiscard]] std::string write_piece(std::int64_t step, int piece, MeshData const& mesh) const;

  /// On one process, with every receipt: adds the step to the index. Steps at `time` or later leave the
  /// index, and their files stay. If one was later, a warning names a copy of the former index.
  /// @param step What `begin` gave.
  /// @param time The step's time.
  /// @param receipts What `write_piece` gave on every process.
  /// @throws std::invalid_argument if `time` is not finite; `step` was committed; the receipts are none,
  ///   repeated or another step's; or the pieces differ in their arrays, from each other or in a .vtkhdf
  ///   series from earlier steps.
  /// @throws std::runtime_error if the index cannot be used, a piece is not found, or a file cannot be
  ///   written.
  Warnings commit(std::int64_t step, double time, std::vector<std::string> const& receipts) const;

 private:
  std::string index_path_;
};

}  // namespace isoblock::io
