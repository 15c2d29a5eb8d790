#include "whole_files.hpp"

#include <isoblock/io/png.hpp>

namespace isoblock::plan {

io::MeshData WholeFiles::hold(runtime::Mesh const& mesh) {
  return queue_ != nullptr ? queue_->copy_of(mesh, *this) : runtime::describe(mesh);
}

/// The simulation may change its folder before a queued file is written.
std::string WholeFiles::prepared(std::string const& path) const {
  return queue_ != nullptr ? std::filesystem::absolute(path).native() : path;
}

void WholeFiles::add(std::string const& path, io::MeshData mesh, io::WriteOptions options) {
  uses_hdf5 = uses_hdf5 || extension_of(path) == ".vtkhdf";
  bytes += options.colours.size();
  Mesh& added = meshes_.emplace_back();
  added.path = prepared(path);
  added.data = std::move(mesh);
  added.options = std::move(options);
}

void WholeFiles::add(std::string const& path, Picture picture) {
  bytes += picture.rgb.size();
  add(path, [drawn = std::move(picture)](io::StagedFiles& files, std::string const& target) {
    io::write_png(files, target, drawn);
    return io::Warnings();
  });
}

void WholeFiles::add(std::string const& path, Stage stage) {
  others_.emplace_back(prepared(path), std::move(stage));
}

void WholeFiles::write(std::unique_ptr<WholeFiles> files, Remarks& remarks) {
  if (WriteQueue* const queue = files->queue_) {
    if (!files->meshes_.empty() || !files->others_.empty()) queue->add(std::move(files));
    return;
  }
  files->compress();
  files->lay_out();
  files->store();
  remarks.include(files->warnings);
}

void WholeFiles::compress() {
  for (Mesh& mesh : meshes_) mesh.file.emplace(mesh.path, std::move(mesh.data), std::move(mesh.options));
}

void WholeFiles::lay_out() {
  for (Mesh& mesh : meshes_) mesh.file->lay_out();
}

void WholeFiles::make_folder_of(std::string const& path) const {
  std::error_code reported_by_staging;
  if (makes_folders_)
    std::filesystem::create_directories(std::filesystem::path(path).parent_path(), reported_by_staging);
}

void WholeFiles::store() {
  auto const keep = [this](io::Warnings const& more) {
    warnings.insert(warnings.end(), more.begin(), more.end());
  };
  for (; !meshes_.empty(); meshes_.pop_front()) {
    make_folder_of(meshes_.front().path);
    keep(meshes_.front().file->stage(staged));
  }
  for (auto const& [path, stage] : others_) {
    make_folder_of(path);
    keep(stage(staged, path));
  }
  others_.clear();
  staged.commit();
}

}  // namespace isoblock::plan
