#pragma once

#include "columns.hpp"
#include "planned_files.hpp"

#include <isoblock/base/errors.hpp>

#include <array>

namespace isoblock::detail {

/// Why coordinates of the type `real` collapse a checked mesh; empty if they do not.
std::string collapse_in(io::Number real, io::MeshData const& mesh);

/// Throws unless the counts and types of `mesh` fit one another. Warns of what no format can hold.
io::Warnings check_description(io::MeshData const& mesh);
/// Of a mesh that has passed that: throws if an index is no vertex.
void check_indices(io::MeshData const& mesh);
/// The same, and also unless its vertices' type resolves it.
void check_rows(io::MeshData const& mesh);

[[noreturn]] inline void refuse_to_write(std::string const& path, std::string const& cause) {
  throw std::invalid_argument("isoblock: cannot write '" + path + "': " + cause);
}

inline io::Warnings naming(std::string const& path, io::Warnings warnings) {
  for (auto& warning : warnings) warning.insert(0, "'" + path + "': ");
  return warnings;
}

/// For a format that has no arrays.
void warn_of_arrays(std::string const& format, io::MeshData const& mesh, io::Warnings& warnings);

/// A triangle's normal, times twice its area. As a call, it would pass the corners through memory.
template <class Real>
[[gnu::always_inline]] inline std::array<double, 3> cross_of_sides(
    std::array<std::array<Real, 3>, 3> const& p) {
  auto const side = [&p](int corner, int axis) { return static_cast<double>(p[corner][axis]) - p[0][axis]; };
  auto const cross = [&side](int a, int b) { return side(1, a) * side(2, b) - side(1, b) * side(2, a); };
  return {cross(1, 2), cross(2, 0), cross(0, 1)};
}

// One writer a format. Each takes a checked mesh.
void write_ply(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings);
void write_stl(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings);
void write_obj(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings);
void write_glb(OutputFile& file, io::MeshData const& mesh, io::WriteOptions const& options,
               io::Warnings& warnings);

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
  std::vector<std::string> piece_files{};  ///< Of a new step, whose own files are not there to tell.
};

/// A step's number, with zeros before it.
std::string step_folder_name(std::int64_t number);

// VTK's formats. A `path` is for messages, and a `poly` must last until its file is written.

PolyData vtp_data(io::MeshData const& mesh, io::Warnings& warnings);
FileContents vtp_file(std::string const& path, PolyData const& poly);
/// Gathers .vtp pieces that all have the arrays of `layout`.
FileContents pvtp_file(std::string const& path, PolyData const& layout,
                       std::vector<StoredPiece> const& pieces);
/// The files of the pieces in such a file; none if it cannot be read.
std::vector<std::string> pvtp_pieces(std::string const& path);
/// Gathers .vtp files as blocks.
FileContents vtm_file(std::vector<std::string> const& pieces);

#ifdef ISOBLOCK_HAS_HDF5
PolyData vtkhdf_data(io::MeshData const& mesh, io::Warnings& warnings);
FileContents vtkhdf_file(std::string const& path, PolyData const& poly);
/// Gathers .vtkhdf pieces that all have the arrays of `layout`, as partitions, without reading them.
FileContents vtkhdf_partitions(std::string const& path, PolyData const& layout,
                               std::vector<StoredPiece> const& pieces);
/// Gathers such files over time, without reading them. They lie in `steps_folder`, which is beside `path`,
/// and it may add files there to `parts`. `manifest` is kept beside the data.
FileContents vtkhdf_series(std::string const& path, std::string const& steps_folder, PolyData const& layout,
                           std::vector<StoredStep> const& steps, std::string const& manifest,
                           std::vector<PlannedFile>& parts);
/// The manifest in the bytes of such a series; empty for any other file.
std::string vtkhdf_manifest(std::string const& bytes);
#endif

}  // namespace isoblock::detail
