#pragma once

#include "../outputs.hpp"

#include <condition_variable>
#include <future>

namespace isoblock::plan {

/// Writes a surface's mesh formats on another thread, while the rest of it is extracted and measured.
class BackgroundWriter {
 public:
  /// It takes those of `outputs` that are one file with a mesh. All must outlive it, and nothing else may use
  /// `files` from its start to its `finish`.
  BackgroundWriter(std::vector<Output> const& outputs, Occasion const& occasion, io::Number real,
                   io::StagedFiles& files);
  BackgroundWriter(BackgroundWriter const&) = delete;
  BackgroundWriter& operator=(BackgroundWriter const&) = delete;
  /// Gives up what is not finished.
  ~BackgroundWriter();

  /// So many rows of the mesh are final. The first call starts it, and only that one's mesh counts.
  void advance(runtime::Mesh const& mesh, std::int64_t vertices, std::int64_t simplices);

  /// Whether it has started on this output.
  [[nodiscard]] bool writes(Output const& output) const { return has_started_ && takes(output); }

  /// Waits for the files, passes on their warnings, and throws what writing them threw.
  void finish();

 private:
  [[nodiscard]] bool takes(Output const& output) const;
  void start(runtime::Mesh mesh);
  void await(std::int64_t vertices, std::int64_t simplices);

  std::vector<Output> const& outputs_;
  Occasion const& occasion_;
  io::Number real_;
  io::StagedFiles& files_;
  bool has_started_ = false;
  io::MeshData mesh_;

  std::mutex mutex_;
  std::condition_variable has_advanced_;
  std::int64_t vertices_ = 0;
  std::int64_t simplices_ = 0;
  bool is_abandoned_ = false;
  std::future<io::Warnings> writing_;  ///< Last, so that the thread ends before what it uses does.
};

}  // namespace isoblock::plan
