#pragma once

#include <isoblock/io/write_data.hpp>

#include <functional>

namespace isoblock::plan {

/// Some files of a step, with all that it takes to write them. Its stages come in this order, perhaps on
/// another thread, and call neither MPI nor Kokkos.
class Writing {
 public:
  /// How far the other ranks are: whether they are done, and a number that changes while they work.
  using Progress = std::pair<bool, std::uintmax_t>;

  Writing() = default;
  Writing(Writing const&) = delete;
  Writing& operator=(Writing const&) = delete;
  virtual ~Writing() = default;

  virtual void compress() = 0;
  /// The only stage that may call HDF5, and only if `uses_hdf5`. It does not wait for the disk.
  virtual void lay_out() = 0;
  /// This rank's files. It lets go of the mesh.
  virtual void store() = 0;
  [[nodiscard]] virtual Progress others() const { return {true, 0}; }
  /// What needs the other ranks' files.
  virtual void conclude() {}

  std::size_t bytes = 0;  ///< Of the meshes and pictures that it holds.
  bool uses_hdf5 = false;
  io::Warnings warnings;
};

}  // namespace isoblock::plan
