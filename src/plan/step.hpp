#pragma once

#include "outputs.hpp"
#include "vocabulary.hpp"

#include <isoblock/runtime/extractor.hpp>

namespace isoblock::plan {

/// What a step gives each time. Its tables are the same on all ranks.
struct Outcome {
  std::string name;
  Table table;  ///< A row for each level, or for each body.
  std::optional<Table> components{};
  std::map<std::string, Table> others{};  ///< By what follows `NAME.` in their names.
  std::optional<runtime::Mesh> mesh{};

  // For a report, on the first rank.
  Description about{};
  std::optional<Table> summary{};                  ///< In place of a table that may be long.
  double seconds = 0;                              ///< Of the extraction, on the slowest rank.
  std::vector<std::vector<double>> first_roots{};  ///< In 1D, the leftmost few of each level.
};

/// One `[[surface]]`, `[[measure]]` or `[[bodies]]` of a plan. A kind of step is one file in steps/, which
/// declares its options, checks them and runs.
class Step {
 public:
  /// Refuses what is wrong whatever the source.
  explicit Step(Settings given, char const* kind);
  Step(Step const&) = delete;
  Step& operator=(Step const&) = delete;
  virtual ~Step() = default;

  /// Those that every step has, and then `own`.
  static Options with_common_options(Options const& own);

  /// Finds the step that it `needs`, if any, once all are made.
  virtual void link(std::vector<std::unique_ptr<Step>> const& /*steps*/) {}
  /// One that it keeps from step to step, which others may use in between.
  virtual runtime::Extractor* kept_extractor() { return nullptr; }
  /// Refuses what does not suit the fields, before any work.
  virtual void check(Description const& about) = 0;
  /// Its request's fields, checked.
  std::unique_ptr<OpenFields> open(Source const& source,
                                   std::shared_ptr<runtime::SharedTerms> const& shared = {});
  /// Computes and writes. It is collective.
  virtual Outcome run(OpenFields& fields, Occasion const& occasion) = 0;
  /// At a restart, on every rank: drops what is later than the occasion. The first rank returns the latest
  /// time that is left, or NaN.
  virtual double rewind(Occasion const& occasion);

  Settings const settings;
  std::string name;
  std::vector<Expression> expressions;  ///< One for each of the request's quantities.
  Request request;                      ///< It gets those when a source is first seen.
  std::vector<Output> outputs;
  Step const* needs = nullptr;  ///< It runs before this one, whenever this one is due.
  bool follows_time = false;    ///< What it gives depends on the times before.
};

struct StepKind {
  char const* name;
  Options options;
  std::unique_ptr<Step> (*make)(Settings settings, Client client);
};

StepKind const& surface_kind();
StepKind const& measure_kind();
StepKind const& bodies_kind();

/// Refuses an option whose values are not under names that suit new columns, and adds those to `taken`:
/// each name with each of `prefixes`.
void claim_columns(Settings const& settings, char const* option, std::vector<std::string>& taken,
                   std::vector<std::string> const& prefixes = {""});

/// Builds a table column by column from rows of any type.
template <class Row>
class Columns {
 public:
  /// Starts with the moment's columns. `rows` must outlive this.
  Columns(std::vector<Row> const& rows, Moment const& moment) : rows_(rows) {
    if (moment.step) add("step", [&](Row const&) { return *moment.step; });
    if (moment.time) add("time", [&](Row const&) { return *moment.time; });
  }

  template <class Cell>
  void add(std::string name, Cell const& cell) {
    using Given = std::decay_t<std::invoke_result_t<Cell, Row const&>>;
    std::vector<std::conditional_t<std::is_integral_v<Given>, std::int64_t, Given>> values;
    values.reserve(rows_.size());
    for (Row const& row : rows_) values.push_back(std::invoke(cell, row));
    table.columns.push_back({std::move(name), std::move(values)});
  }

  /// A column for each axis, such as `centroid_x`.
  template <class Cell>
  void add_point(char const* name, int dimension, Cell const& cell) {
    for (int a = 0; a < dimension; ++a)
      add(text(name, '_', "xyz"[a]), [&](Row const& row) { return std::invoke(cell, row)[a]; });
  }

  Table table;

 private:
  std::vector<Row> const& rows_;
};

/// What a table calls the size of something with 0 to 3 dimensions.
inline char const* size_name(int dimensions) {
  return std::array{"roots", "length", "area", "volume"}[dimensions];
}

/// The size of a surface, which has no meaning where the axes are in unlike units.
inline double if_meaningful(double area, Description const& about) { return about.length_unit ? area : NAN; }

}  // namespace isoblock::plan
