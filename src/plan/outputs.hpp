#pragma once

#include "plan.hpp"
#include "ranks.hpp"
#include "table_file.hpp"
#include "text.hpp"

#include <isoblock/runtime/series.hpp>

namespace isoblock::plan {

/// Who runs a plan.
enum class Client {
  simulation,  ///< Only it goes back in time, when it restarts.
  files,       ///< It may redo any time, and keeps the others. It gets advice on a doubtful result.
  flags,       ///< The same for one command with no plan of its own, whose paths are taken as they are.
};

/// Tables get a column for each of these that there is.
struct Moment {
  std::optional<std::int64_t> step{};
  std::optional<double> time{};
};

/// What a step is told each time that it runs.
struct Occasion {
  Client client;
  Moment moment;
  Ranks const& ranks;
  Remarks& remarks;  ///< Only those of the first rank count.
};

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
  /// A table that grows gets its rows at once, and any other when `files` are committed.
  void write(Occasion const& occasion, Table const& rows, io::StagedFiles& files);
  void flush(Remarks& remarks);

  /// Adds a step to a series. If the mesh `is_spread`, it is collective.
  void append(Occasion const& occasion, runtime::Mesh const& mesh, bool is_spread);

 private:
  std::string pattern_;
  std::string place_;
  bool is_table_;
  bool has_step_ = false;
  TableFile table_;
  std::optional<runtime::Series> spread_series_;
};

}  // namespace isoblock::plan
