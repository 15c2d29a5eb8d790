#pragma once

#include "plan.hpp"
#include "queued_series.hpp"
#include "table_file.hpp"
#include "whole_files.hpp"

namespace isoblock::plan {

/// A path of a plan, and what is stored there. With `{step}` in it, it is a file for each step. Otherwise a
/// table or a series grows by each time, and any other file is replaced.
class Output {
 public:
  Output(Value const& path, bool is_table, Client client);

  [[nodiscard]] std::string const& pattern() const { return pattern_; }
  [[nodiscard]] std::string const& place() const { return place_; }
  [[nodiscard]] bool is(char const* extension) const { return extension_of(pattern_) == extension; }
  [[nodiscard]] bool is_table() const { return is_table_; }
  [[nodiscard]] bool is_series(Moment const& moment) const;
  /// Whether it is one file with a whole surface.
  [[nodiscard]] bool is_whole_mesh(Moment const& moment) const { return !is_table_ && !is_series(moment); }
  /// Whether that file needs all of the mesh on one rank, as a picture does not.
  [[nodiscard]] bool needs_gathering(Moment const& moment) const {
    return is_whole_mesh(moment) && !is(".png");
  }
  /// Whether it holds many times.
  [[nodiscard]] bool grows() const { return !has_step_ && (is_table_ || is(".pvd") || is(".vtkhdf")); }
  /// Whether each step would take the place of the one before.
  [[nodiscard]] bool is_replaced() const { return !has_step_ && !grows(); }
  [[nodiscard]] std::string path(Moment const& moment) const;

  // These four are for the first rank.

  /// Makes its folder, but for `Client::flags`, and stages its file.
  std::string stage(Occasion const& occasion, io::StagedFiles& files) const;
  /// Drops what is later than the occasion, and returns the latest time that is left.
  std::optional<double> rewind(Occasion const& occasion);
  /// A table that grows gets its rows at once, and any other with `files`.
  void write(Occasion const& occasion, Table const& rows, WholeFiles& files);
  void flush(Remarks& remarks);

  /// Adds a step to a series, with a piece from each of `holders`. Only a simulation's can be several.
  void append(Occasion const& occasion, Ranks const& holders, runtime::Mesh const& mesh);

 private:
  std::string pattern_;
  std::string place_;
  bool is_table_;
  bool has_step_ = false;
  TableFile table_;
  QueuedSeries series_;
};

}  // namespace isoblock::plan
