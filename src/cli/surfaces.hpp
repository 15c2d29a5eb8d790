#pragma once

#include "job.hpp"
#include "level.hpp"

#include <isoblock/runtime/extractor.hpp>

namespace isoblock::cli {

/// A part of a field, in memory.
struct Part {
  runtime::Domain domain;
  runtime::Field field;
  /// Reads a carried field, by its place in the job's list.
  std::function<runtime::Field(std::size_t)> carried;
  bool is_whole;  ///< The field has no other.
  /// Where the domain reaches beyond the part: the cells that are its own.
  std::optional<runtime::Block> region{};
  /// For a field that is one array: its samples that the part's mesh and normals depend on.
  io::SampleBox box{};

  /// Whether `domain` is a grid's window, and not the whole or blocks.
  [[nodiscard]] bool is_window() const { return !is_whole && !region; }
};

/// The surface at each level, put together from the parts of a field that the ranks extract one by one.
class Surfaces {
 public:
  explicit Surfaces(Job const& job);

  /// Extracts all levels.
  void add(Part const& part);

  /// Every rank calls it, and the first gets the levels.
  std::vector<Level> join(Ranks const& ranks);

  /// Spent in extraction. After `join`, on the slowest rank.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  struct Pieces {
    Tally tally;                       ///< Without the vertices in `shared`.
    std::vector<std::int64_t> shared;  ///< The edge ids of those that several parts may have.
    std::vector<runtime::Mesh> meshes;
    Sketch sketch;
  };

  [[nodiscard]] runtime::Mesh empty_mesh(double level) const;

  Job const& job_;
  runtime::Extractor extractor_;
  std::vector<Pieces> levels_;
  double seconds_ = 0;
};

}  // namespace isoblock::cli
