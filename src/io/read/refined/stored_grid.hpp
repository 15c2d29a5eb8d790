#pragma once

// What the reader of one refined format hands to the code that all of them share.

#include "../array.hpp"
#include "../errors.hpp"
#include "recognise.hpp"

#include <isoblock/io/read_refined.hpp>

#include <functional>

namespace isoblock::io::reading {

using Triple = std::array<std::int64_t, 3>;

/// Cells of one box along the file's three axes, counted from its first own cell.
using BoxPart = std::array<Span, 3>;

/// A file's three coordinates, in its own order.
enum class System { x_y_z, r_phi_z, r_z_phi, r_theta_phi, unknown };

struct StoredVariable {
  RefinedVariable info;
  /// Packs the values with the file's first axis fastest.
  std::function<void(std::size_t box, BoxPart const& part, bool round_down, SampleData& samples)> read;
};

/// Arrays that move the nodes of each box. Their parts count nodes.
struct StoredNodes {
  std::string name;
  std::vector<StoredVariable> components;  ///< Along the file's first axes.
  Triple beyond_cells{};                   ///< 1 along an axis that has a node more than cells, else 0.
  bool are_positions = false;              ///< If not, they are displacements.
};

/// A refined grid as its file has it: always with three axes, and with the file's own level numbers.
struct StoredGrid {
  /// An axis that a slice cuts has one cell, which says where the cut is.
  std::array<RefinedAxis, 3> axes;
  System system = System::x_y_z;
  std::string system_name = "cartesian";
  /// If not empty, why the axes do not give the cells' places, so that only index space is left.
  std::string placement_problem;
  bool states_periodicity = false;
  std::optional<StoredNodes> nodes;
  /// Arrays that may or may not be the positions of the nodes, for the user to choose from.
  std::vector<StoredNodes> possible_nodes;
  /// For each level, the cells that one root cell is split into.
  std::vector<Triple> refinements;
  std::vector<RefinedBox> boxes;
  /// Coarse boxes have values under the finer ones, which follow them in `boxes`.
  bool levels_overlap = false;
  bool must_fill_domain = false;  ///< Gaps between the boxes are damage.
  std::optional<double> time;
  std::vector<StoredVariable> variables;
  std::vector<std::string> failures;

  std::vector<std::string> notes;
};

/// The most cells along an axis of any level. Sums of such counts cannot overflow.
inline constexpr std::int64_t max_cells = std::int64_t{1} << 40;

/// Rejects a file whose parts contradict each other. `RefinedReader` adds the file's name.
template <class... Parts>
[[noreturn]] void refuse_damaged(Parts const&... parts) {
  refuse("it is damaged or cut off: ", parts...);
}

/// A count or an index that a file gives as `number`.
std::int64_t whole_number(long double number, char const* what);

/// The refinements of the levels up to the finest of the boxes, where each halves the cells of the last.
std::vector<Triple> halving_refinements(StoredGrid const& stored_grid, std::array<bool, 3> const& refined);

/// How many times a root grid of `root` cells is refined on a level that has `cells`.
Triple refinement_between(Triple const& root, Triple const& cells);

RefinedVariable describe_variable(std::string name, ArrayHeader const& header);

/// A variable in an array that holds all boxes. It has one axis that counts the boxes, and from `z_axis` on,
/// the three of their cells. `others` picks one sample on the remaining axes.
StoredVariable variable_in_array(std::string name, ArrayPointer array, Selection others, std::size_t box_axis,
                                 std::size_t z_axis, Triple const& ghosts);

/// Where a variable gives the share of each cell that is not within an embedded solid, the other variables
/// become missing in the cells that have none.
void leave_out_solids(StoredGrid& stored_grid);

struct RefinedFormat {
  char const* name;
  StoredGrid (*read)(std::string const& path);
};

/// Null for a file in none of the formats.
RefinedFormat const* find_refined_format(std::string const& path);

/// From AMReX's number for a coordinate system, once the axes have their cells.
void set_amrex_system(std::int64_t number, StoredGrid& stored_grid);

StoredGrid read_amrex(std::string const& path);
StoredGrid read_athena(std::string const& path);
StoredGrid read_chombo(std::string const& path);
StoredGrid read_flash(std::string const& path);
StoredGrid read_parthenon(std::string const& path);

}  // namespace isoblock::io::reading
