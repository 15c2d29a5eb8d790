#pragma once

// Reads block-structured, refined grids: Athena++ and AthenaK .athdf, Parthenon .phdf, FLASH, Chombo (PLUTO's
// too) and AMReX plotfiles. This header includes no Kokkos, and its calls throw as those of read.hpp do.

#include <isoblock/io/read.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace isoblock::io {

/// The map that takes a grid's coordinates to space.
enum class Geometry {
  cartesian,    ///< None.
  cylindrical,  ///< `isoblock::Cylindrical`: (r, φ, z), or (r, φ) in 2D.
  spherical,    ///< `isoblock::Spherical`: (r, θ, φ), in 3D only.
};

/// One axis of the root grid, which is level 0.
struct RefinedAxis {
  std::string label;  ///< Such as `x`, `r` or `phi`.
  std::int64_t cells = 1;
  double origin = 0;  ///< The first node: the lower face of the first cell.
  double spacing = 1;
  std::vector<double> nodes;  ///< If not empty, the `cells + 1` nodes, in place of origin and spacing.
  bool periodic = false;      ///< The file says that the axis wraps round, or it is an angle of a full turn.

  /// @param index From 0 to `cells`.
  [[nodiscard]] double node(std::int64_t index) const {
    return nodes.empty() ? origin + static_cast<double>(index) * spacing
                         : nodes[static_cast<std::size_t>(index)];
  }
};

/// A box of cells, as `isoblock::Block` has it: indices count from the domain's lower corner, in cells of the
/// box's own level. Beyond the grid's dimension, `lower` is 0 and `cells` is 1.
struct RefinedBox {
  std::array<std::int64_t, 3> lower{};
  std::array<std::int64_t, 3> cells{1, 1, 1};
  int level = 0;
};

/// What `isoblock::Blocks` needs, with `Centring::cell` and `Seams::stitched`. Every box lies within the
/// domain. A coarse box may lie under finer ones, and the boxes may leave gaps.
struct RefinedGrid {
  /// One for each dimension, in the order that `geometry` takes. Axes that are one cell thick are dropped.
  std::vector<RefinedAxis> axes;
  Geometry geometry = Geometry::cartesian;
  std::string coordinates;  ///< The file's coordinate system, and how it is placed in space, in words.
  /// If false, the file does not say which axes wrap round, and a `periodic` that is false is only a default.
  bool states_periodicity = false;
  int ratio = 2;  ///< Level n has `ratio` to the power n times the cells of the root grid along every axis.
  /// For each of the file's levels, its `RefinedBox::level`: a file that refines by 2 and then 4 has 0, 1, 3.
  std::vector<int> levels;
  std::vector<RefinedBox> boxes;
  std::optional<double> time;
  bool is_axisymmetric = false;  ///< It is a plane through the axis, which is y.
};

/// A box of cells by where it lies, in its grid's coordinates. The size of its cells gives its level.
struct EdgeBox {
  std::array<double, 3> lower{};
  std::array<double, 3> upper{1, 1, 1};
  std::array<std::int64_t, 3> cells{1, 1, 1};
};

/// A refined grid as another reader knows it, such as yt. It always has three axes, in any order.
struct GridDescription {
  /// `cartesian`, with axes labelled x, y, z; `cylindrical` or `polar`, with r, z, and theta or phi;
  /// `spherical`, with r, theta, phi; or `geographic`, with longitude, latitude and altitude or depth.
  std::string system = "cartesian";
  std::array<RefinedAxis, 3> axes;  ///< With no labels, they are in the order above.
  std::vector<EdgeBox> edge_boxes;
  std::vector<RefinedBox> boxes;  ///< In place of `edge_boxes`.
  int ratio = 2;                  ///< Between the levels of `boxes`.
};

/// A grid in the library's terms. Its boxes are in the order in which they were given.
struct PlacedGrid {
  RefinedGrid grid;
  std::vector<std::size_t> source_axes;  ///< For each of the grid's axes, which of the given three it is.
  bool has_gaps = false;                 ///< The boxes cover only part of the domain.
};

/// Places a grid just as `RefinedReader` places a file's.
/// @param description The grid.
/// @param options Only `index_space`, `origin` and `spacing` apply.
/// @throws std::invalid_argument if the levels cannot be joined, or the grid cannot be placed in space.
PlacedGrid place_grid(GridDescription const& description, ReadOptions const& options = {});

/// One number for each cell of each box.
struct RefinedVariable {
  std::string name;
  std::string type;               ///< As it is stored, by NumPy's name.
  std::int64_t sample_bytes = 4;  ///< Of one value in `SampleData`.
  std::vector<std::string> notes;
};

/// Whether a file is in one of these formats.
/// @param path The file, or the folder of an AMReX plotfile.
bool is_refined(std::string const& path);

/// Whether a file is for `RefinedReader` and not for `FieldReader`: it is refined, and no raw layout is
/// given.
/// @param path The file or folder.
/// @param options What the user asked for.
bool asks_for_refined(std::string const& path, ReadOptions const& options);

/// An open refined file. Copies are cheap.
class RefinedReader {
 public:
  /// Opens a file, and reads its grid.
  /// @param path The file, or the folder of an AMReX plotfile.
  /// @param options `index_space`, `origin` and `spacing` place the centres of the root grid's cells as they
  ///   do a field's samples. `max_level` counts the file's own levels.
  /// @throws std::invalid_argument if the file cannot be used, or the options have a `slice`, `axes`, or
  ///   `coordinates` other than a Parthenon file's node positions.
  /// @throws std::runtime_error on a failure inside HDF5.
  explicit RefinedReader(std::string const& path, ReadOptions const& options = {});

  [[nodiscard]] std::string const& format() const;
  [[nodiscard]] RefinedGrid const& grid() const;
  [[nodiscard]] std::vector<RefinedVariable> const& variables() const;
  /// A message for each variable that is left out, such as one on cell faces.
  [[nodiscard]] std::vector<std::string> const& failures() const;
  /// What is worth knowing and is no fault, such as that the file is a slice.
  [[nodiscard]] std::vector<std::string> const& notes() const;

  /// A variable's position in `variables()`.
  /// @param name Its name, which may be empty if there is only one.
  /// @throws std::invalid_argument if it finds none. The message lists the names.
  [[nodiscard]] std::size_t variable(std::string const& name) const;

  /// Reads a box's own cells, without any ghosts that the file holds. Those within a solid are NaN.
  /// @param variable,box Positions in `variables()` and in `grid().boxes`.
  /// @param samples Gets the values. Its memory is reused.
  /// @throws std::invalid_argument if a position is out of range, or the file cannot be read.
  /// @throws std::runtime_error on a failure inside HDF5.
  void read(std::size_t variable, std::size_t box, SampleData& samples) const;
  /// Reads part of a box.
  /// @param variable,box,samples As above, with the same errors.
  /// @param part The cells, counted from the box's first.
  /// @throws std::invalid_argument also if `part` leaves the box.
  void read(std::size_t variable, std::size_t box, SampleBox const& part, SampleData& samples) const;
  /// Over all boxes, with the cells that lie under finer ones.
  /// @param variable A position in `variables()`. It throws as `read` does.
  [[nodiscard]] FiniteRange finite_range(std::size_t variable) const;

  /// Whether the file moves the nodes of its grid, as over terrain. It then has one level, `read_nodes` has
  /// the positions, and `grid().axes` has those before the move.
  [[nodiscard]] bool is_curvilinear() const;
  /// Reads one coordinate of the centres of cells, which is NaN where the boxes leave a gap.
  /// @param coordinate 0 for x.
  /// @param box Which cells of the root grid.
  /// @param nodes Gets their coordinate.
  /// @throws std::invalid_argument if the grid is not curvilinear, there is no such coordinate, `box` leaves
  /// the
  ///   grid, or the file cannot be read.
  void read_nodes(std::size_t coordinate, SampleBox const& box, SampleData& nodes) const;

 private:
  struct State;

  std::shared_ptr<State const> state_;
};

}  // namespace isoblock::io
