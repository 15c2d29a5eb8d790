#pragma once

#include "writers.hpp"

namespace isoblock::detail {

/// A mesh on its way into one file, in stages that different threads may take.
class MeshFile {
 public:
  /// Checks the mesh, and compresses it if asked to. It throws as `io::write` does.
  MeshFile(std::string path, io::MeshData mesh, io::WriteOptions options);
  MeshFile(MeshFile const&) = delete;
  MeshFile& operator=(MeshFile const&) = delete;
  ~MeshFile() = default;

  /// The only stage that may call HDF5. It touches no file.
  void lay_out();
  io::Warnings stage(io::StagedFiles& files);

 private:
  std::string path_;
  io::MeshData mesh_;
  io::WriteOptions options_;
  io::Warnings warnings_;
  PolyData poly_;  ///< Of VTK's formats. It refers to `mesh_`.
  FileContents contents_;
};

}  // namespace isoblock::detail
