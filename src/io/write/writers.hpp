#pragma once

#include "columns.hpp"
#include "output_file.hpp"

namespace isoblock::detail {

/// Why coordinates of the type `real` collapse a checked mesh; empty if they do not.
std::string collapse_in(io::Number real, io::MeshData const& mesh);

/// Throws unless the parts of `mesh` fit one another and its vertices' type resolves it. Warns of what no
/// format can hold.
io::Warnings check_mesh(io::MeshData const& mesh);

/// Calls `write` with a file that then takes the place of `path`.
template <class Write>
void write_whole(std::string const& path, Write write) {
  io::StagedFiles files;
  OutputFile file(files, path);
  write(file);
  file.close();
  files.commit();
}

// One writer a format. Each takes a checked mesh.
void write_ply(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings);
void write_stl(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings);
void write_obj(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings);

/// A piece of a surface that lies in a file of its own.
struct StoredPiece {
  std::string file;  ///< In the folder of the file that gathers the pieces.
  std::int64_t points = 0;
  std::int64_t cells = 0;
};

/// A step of a series: the file that its index names, and how much its pieces hold.
struct StoredStep {
  std::string file;  ///< Relative to the folder of all steps.
  std::int64_t number = 0;
  double time = 0;
  std::int64_t pieces = 0;  ///< That are not empty.
  std::int64_t points = 0;
  std::int64_t cells = 0;
};

/// A step's number, with zeros before it.
std::string step_folder_name(std::int64_t number);

PolyData vtp_data(io::MeshData const& mesh, io::Warnings& warnings);
void write_vtp(OutputFile& file, PolyData const& poly);
/// Gathers .vtp pieces that all have the arrays of `layout`.
void write_pvtp(OutputFile& file, PolyData const& layout, std::vector<StoredPiece> const& pieces);
/// The files of the pieces in such a file; none if it cannot be read.
std::vector<std::string> pvtp_pieces(std::string const& path);
/// Gathers .vtp files as blocks.
void write_vtm(OutputFile& file, std::vector<std::string> const& pieces);

#ifdef ISOBLOCK_HAS_HDF5
PolyData vtkhdf_data(io::MeshData const& mesh, io::Warnings& warnings);
void write_vtkhdf(OutputFile& file, PolyData const& poly);
/// Gathers .vtkhdf pieces that all have the arrays of `layout`, as partitions, without reading them.
void write_vtkhdf_partitions(OutputFile& file, PolyData const& layout,
                             std::vector<StoredPiece> const& pieces);
/// Gathers such files over time, without reading them. They lie in `steps_folder`, which is beside `file`,
/// and it may add files there. `manifest` is kept beside the data.
void write_vtkhdf_series(OutputFile& file, std::string const& steps_folder, PolyData const& layout,
                         std::vector<StoredStep> const& steps, std::string const& manifest);
/// The manifest in the bytes of such a series; empty for any other file.
std::string vtkhdf_manifest(std::string const& bytes);
#endif

}  // namespace isoblock::detail
