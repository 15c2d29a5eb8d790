#include "surface_writer.hpp"

#include "../sources/read_ahead.hpp"

namespace isoblock::plan {

BackgroundWriter::BackgroundWriter(std::vector<Output> const& outputs, Occasion const& occasion,
                                   io::Number real, io::StagedFiles& files)
    : outputs_(outputs), occasion_(occasion), real_(real), files_(files) {}

BackgroundWriter::~BackgroundWriter() {
  std::lock_guard const lock(mutex_);
  is_abandoned_ = true;
  has_advanced_.notify_all();
}

bool BackgroundWriter::takes(Output const& output) const {
  return output.needs_gathering(occasion_.moment) && !output.is(".csv") && !output.is(".glb");
}

void BackgroundWriter::advance(runtime::Mesh const& mesh, std::int64_t vertices, std::int64_t simplices) {
  if (!has_started_) start(mesh);
  std::lock_guard const lock(mutex_);
  vertices_ = vertices;
  simplices_ = simplices;
  has_advanced_.notify_all();
}

void BackgroundWriter::start(runtime::Mesh mesh) {
  has_started_ = true;
  std::vector<std::string> paths;
  for (Output const& output : outputs_) {
    if (!takes(output)) continue;
    output.stage(occasion_, files_);
    paths.push_back(output.path(occasion_.moment));
  }
  if (paths.empty()) return;
  mesh.edge_ids = {};
  mesh_ = runtime::describe(runtime::with_precision(mesh, real_));
  writing_ = std::async(std::launch::async, [this, paths] {
    io::Warnings warnings;
    for (std::string const& path : paths) {
      // HDF5 serves one thread at a time.
      auto const turn = extension_of(path) == ".vtkhdf" ? turn_to_read() : std::unique_lock<std::mutex>();
      io::Warnings const more =
          io::write(files_, path, mesh_,
                    [this](std::int64_t vertices, std::int64_t simplices) { await(vertices, simplices); });
      warnings.insert(warnings.end(), more.begin(), more.end());
    }
    return warnings;
  });
}

void BackgroundWriter::await(std::int64_t vertices, std::int64_t simplices) {
  std::unique_lock lock(mutex_);
  has_advanced_.wait(lock,
                     [&] { return is_abandoned_ || (vertices_ >= vertices && simplices_ >= simplices); });
  if (is_abandoned_) throw std::runtime_error("isoblock: the surface was not finished");
}

void BackgroundWriter::finish() {
  if (writing_.valid()) occasion_.remarks.include(writing_.get());
  mesh_ = {};
}

}  // namespace isoblock::plan
