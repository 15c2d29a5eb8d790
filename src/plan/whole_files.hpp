#pragma once

#include "../io/write/mesh_file.hpp"
#include "occasion.hpp"

#include <isoblock/picture/pixels.hpp>

#include <list>

namespace isoblock::plan {

/// The meshes, pictures and tables that one step writes whole. They appear together or not at all.
class WholeFiles final : public Writing {
 public:
  using Stage = std::function<io::Warnings(io::StagedFiles& files, std::string const& path)>;

  explicit WholeFiles(Occasion const& occasion)
      : queue_(occasion.queue), makes_folders_(occasion.client != Client::flags) {}

  /// The mesh as it is now, for as long as these files need it.
  [[nodiscard]] io::MeshData hold(runtime::Mesh const& mesh);

  void add(std::string const& path, io::MeshData mesh, io::WriteOptions options);
  void add(std::string const& path, Picture picture);
  /// `stage` must own what it writes.
  void add(std::string const& path, Stage stage);

  /// Queues them, or writes them now.
  static void write(std::unique_ptr<WholeFiles> files, Remarks& remarks);

  void compress() override;
  void lay_out() override;
  void store() override;

  io::StagedFiles staged;  ///< Where there is no queue, others may add to them.

 private:
  struct Mesh {
    std::string path;
    io::MeshData data;
    io::WriteOptions options;
    std::optional<detail::MeshFile> file{};
  };

  [[nodiscard]] std::string prepared(std::string const& path) const;
  void make_folder_of(std::string const& path) const;

  WriteQueue* queue_;
  bool makes_folders_;
  std::list<Mesh> meshes_;
  std::vector<std::pair<std::string, Stage>> others_;
};

}  // namespace isoblock::plan
