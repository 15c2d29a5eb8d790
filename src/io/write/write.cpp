#include <isoblock/io/write_data.hpp>

#include "../extension.hpp"
#include "compression.hpp"
#include "mesh_file.hpp"

namespace isoblock {

void io::check_format(std::string const& path, int dimension) {
  detail::require(dimension >= 1 && dimension <= 3, "dimension must be 1, 2 or 3");
  std::string const extension = extension_of(path);
  if (std::set<std::string>{".vtp", ".vtkhdf", ".ply", ".stl", ".obj", ".glb"}.count(extension) == 0)
    detail::refuse_to_write(path, "the extension must be .vtp, .vtkhdf, .ply, .stl, .obj or .glb");
#ifndef ISOBLOCK_HAS_HDF5
  if (extension == ".vtkhdf") detail::refuse_to_write(path, "this build has no HDF5; use .vtp");
#endif
#ifndef ISOBLOCK_HAS_GLTF
  if (extension == ".glb") detail::refuse_to_write(path, "this build has no tinygltf; use .ply");
#endif
  if (extension == ".stl" && dimension != 3)
    detail::refuse_to_write(path, "STL holds only triangles; use .vtp, .vtkhdf, .ply or .obj for 1D and 2D");
}

detail::MeshFile::MeshFile(std::string path, io::MeshData mesh, io::WriteOptions options)
    : path_(std::move(path)), mesh_(std::move(mesh)), options_(std::move(options)) {
  io::check_format(path_, mesh_.dimension);
  warnings_ = check_description(mesh_);
  check_rows(mesh_);
  bool const is_xml = io::extension_of(path_) == ".vtp";
  if (!is_xml && io::extension_of(path_) != ".vtkhdf") return;
  if (options_.compress) round_arrays(mesh_, arrays_beyond_float(mesh_));
  if (is_xml) poly_ = vtp_data(mesh_, warnings_);
#ifdef ISOBLOCK_HAS_HDF5
  if (!is_xml) poly_ = vtkhdf_data(mesh_, warnings_);
#endif
  if (options_.compress) compress(poly_, is_xml ? BlockForm::plain : BlockForm::shuffled);
}

void detail::MeshFile::lay_out() {
  std::string const extension = io::extension_of(path_);
  if (extension == ".vtp") contents_ = vtp_file(path_, poly_);
  if (extension == ".ply") contents_ = [this](OutputFile& file) { write_ply(file, mesh_, warnings_); };
  if (extension == ".stl") contents_ = [this](OutputFile& file) { write_stl(file, mesh_, warnings_); };
  if (extension == ".obj") contents_ = [this](OutputFile& file) { write_obj(file, mesh_, warnings_); };
#ifdef ISOBLOCK_HAS_HDF5
  if (extension == ".vtkhdf") contents_ = vtkhdf_file(path_, poly_);
#endif
#ifdef ISOBLOCK_HAS_GLTF
  if (extension == ".glb")
    contents_ = [this](OutputFile& file) { write_glb(file, mesh_, options_, warnings_); };
#endif
}

io::Warnings detail::MeshFile::stage(io::StagedFiles& files) {
  PlannedFile{path_, std::move(contents_)}.stage(files);
  return naming(path_, warnings_);
}

io::Warnings io::write(StagedFiles& files, std::string const& path, MeshData const& mesh,
                       WriteOptions const& options) {
  detail::MeshFile file(path, mesh, options);
  file.lay_out();
  return file.stage(files);
}

io::Warnings io::write(StagedFiles& files, std::string const& path, MeshData const& mesh,
                       AwaitRows const& await) {
  if (extension_of(path) != ".vtp") {
    await(mesh.vertex_count, mesh.simplex_count);
    return write(files, path, mesh);
  }
  Warnings warnings = detail::check_description(mesh);
  detail::PolyData poly = detail::vtp_data(mesh, warnings);
  poly.points.await = [&](std::int64_t rows) { await(rows, 0); };
  poly.connectivity.await = [&](std::int64_t rows) { await(0, (rows - 1) / mesh.dimension + 1); };
  detail::PlannedFile{path, detail::vtp_file(path, poly)}.stage(files);
  detail::check_rows(mesh);
  return detail::naming(path, warnings);
}

io::Warnings io::write(std::string const& path, MeshData const& mesh, WriteOptions const& options) {
  StagedFiles files;
  Warnings warnings = write(files, path, mesh, options);
  files.commit();
  return warnings;
}

}  // namespace isoblock
