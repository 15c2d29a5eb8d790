#pragma once

// Where a plan's fields come from: a simulation's memory, a file, or formulas alone.

#include "text.hpp"

#include <isoblock/formula/formula.hpp>
#include <isoblock/io/read.hpp>
#include <isoblock/picture/pixels.hpp>
#include <isoblock/runtime/field.hpp>

namespace isoblock::plan {

/// What is extracted, carried or integrated: a stored field, or a formula of any number of them.
struct Quantity {
  std::string name;  ///< If the plan gives it one.
  std::optional<Formula> formula{};
  std::vector<std::string> stored{};  ///< An empty name stands for the dataset that gives a file's grid.
  /// While its step is open: what it has in common with the other quantities that are due.
  std::shared_ptr<runtime::SharedTerms> shared{};

  /// The values, given a field for each of `stored`.
  [[nodiscard]] runtime::Field field(std::vector<runtime::Field> inputs) const {
    if (!formula) return std::move(inputs.front());
    runtime::Field made = runtime::formula_field(*formula, std::move(inputs));
    made.shared = shared;
    return made;
  }
};

/// What a step will do with a source, which so can tell how large a part may be.
struct Request {
  std::vector<Quantity> quantities;  ///< The first is the one that has the levels.
  std::vector<double> levels;
  Inside inside = Inside::below;
  bool needs_gradients = false;
  bool makes_mesh = false;
  bool keeps_mesh = false;         ///< All of it, so that smaller parts would save no memory.
  bool counts_cells = false;       ///< It sums over cells, so their faces matter.
  bool needs_all_at_once = false;  ///< Otherwise the quantities after the first are used one at a time.
};

/// What a source says about its domain, and about the quantities of a request.
struct Description {
  runtime::Execution exec;
  std::vector<io::Axis> axes;  ///< The samples of the finest level, x first.
  /// Axes whose cells are the hardest for a vertex's type to resolve. Their number is a multiple of `axes`'.
  std::vector<io::Axis> finest_cells;
  runtime::Point middle{};  ///< Near the whole domain.
  std::array<PictureScale, 3> axis_scales{PictureScale{"x"}, PictureScale{"y"}, PictureScale{"z"}};
  std::optional<std::string> length_unit = "";  ///< Empty if it is unknown, and none if the axes' differ.
  std::vector<PictureScale> scales;             ///< The name and the units of each quantity.
  std::vector<std::string> summary;             ///< Lines that describe the field.
  std::int64_t part_count = 1;                  ///< On all ranks together.
  bool is_spread = false;      ///< Each rank has one part, of a domain whose calls are collective.
  bool is_flat_array = false;  ///< It has `OpenFields::thinned`.
  bool may_wrap = false;  ///< Neither the file nor the plan says whether the ends of `axes` are periodic.
  bool is_axisymmetric = false;  ///< The file says that it is a plane through the axis, which is y.
  Remarks remarks;

  [[nodiscard]] int dimension() const { return static_cast<int>(axes.size()); }
};

/// A part of the domain, in memory.
struct Part {
  runtime::Domain domain;
  std::function<runtime::Field(std::size_t quantity)> field;
  bool is_whole;  ///< The domain has no other.
  /// Where a domain of blocks reaches beyond the part: the cells that are its own.
  std::optional<runtime::Block> region{};
};

/// The quantities of a request, ready to be read.
class OpenFields {
 public:
  OpenFields() = default;
  OpenFields(OpenFields const&) = delete;
  OpenFields& operator=(OpenFields const&) = delete;
  virtual ~OpenFields() = default;

  /// This rank's parts, each of which is valid during its visit.
  virtual void for_each_part(std::function<void(Part const&)> const& visit) = 0;

  /// What joins the components of a mesh that one rank has whole across periodic axes, if there are any.
  [[nodiscard]] virtual std::optional<runtime::Domain> wrapping() const = 0;

  /// Of the first quantity on this rank, where it is a dataset. It reads the samples again.
  [[nodiscard]] virtual io::FiniteRange range() const { return {}; }

  /// Some samples of the first quantity, for a picture. They are valid until the next such call.
  virtual runtime::Field thinned(io::SampleBox const& box) = 0;

  Description about;
};

/// Named fields at one time.
class Source {
 public:
  Source() = default;
  Source(Source const&) = delete;
  Source& operator=(Source const&) = delete;
  virtual ~Source() = default;

  /// What formulas call its fields.
  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  /// Why it has no field of this name, or nothing if it has. It may have more than `names` lists.
  [[nodiscard]] virtual std::optional<std::string> lack_of(std::string const& name) const = 0;
  /// The files that a request would read, or might.
  [[nodiscard]] virtual std::vector<std::string> files(Request const& /*request*/) const { return {}; }
  /// Lets it choose, once for all times, how to find what the quantities name.
  virtual void settle(std::vector<Quantity>& /*quantities*/) const {}

  /// It reads no sample, and sends no message.
  [[nodiscard]] virtual std::unique_ptr<OpenFields> open(Request const& request) const = 0;
};

}  // namespace isoblock::plan
