#pragma once

#include "cuttings.hpp"

#include <isoblock/io/read_refined.hpp>

#include <functional>

namespace isoblock::plan {

/// The boxes of a field that is not a simulation's, with their boundaries, and the domains of its regions.
/// An array is a refined grid of one box, with a cell round each sample.
///
/// A region is a box of cells of the finest level. The cells that start in it give the same surface from the
/// cuttings round it as from the whole grid.
class BoxGrid {
 public:
  using ReadNodes = std::function<void(std::size_t coordinate, io::SampleBox const&, io::SampleData&)>;

  /// `given` has no boundary, one for all axes, or one for each. With none, an axis is periodic if the file
  /// says so, and else an array is open and a refined grid has walls.
  BoxGrid(std::vector<io::Axis> samples, std::vector<Boundary> const& given);
  BoxGrid(io::FieldReader const& field, std::vector<Boundary> const& given);
  BoxGrid(io::RefinedGrid grid, std::vector<Boundary> const& given);
  BoxGrid(io::RefinedReader const& reader, std::vector<Boundary> const& given);

  /// Whether the file has the faces of an array's cells, which need not be midway between its samples.
  [[nodiscard]] bool has_faces() const;
  /// The grid with those faces, as blocks. If there are none, it stays as it is.
  [[nodiscard]] BoxGrid with_faces() const;

  [[nodiscard]] io::RefinedGrid const& boxes() const { return grid_; }
  [[nodiscard]] std::size_t dimension() const { return grid_.axes.size(); }
  /// Of an array; of a refined grid, the nodes of its finest level as if every axis were even.
  [[nodiscard]] std::vector<io::Axis> const& samples() const { return samples_; }
  /// An array's axes, from the one that is fastest in the file. Empty for a refined grid.
  [[nodiscard]] std::vector<std::size_t> const& storage_order() const { return storage_order_; }
  /// An array with no wall and no periodic axis needs no blocks: its cells lie between its samples, and its
  /// regions are windows.
  [[nodiscard]] bool has_windows() const { return has_windows_; }
  [[nodiscard]] bool is_periodic() const;
  [[nodiscard]] bool is_curvilinear() const { return read_nodes_ != nullptr; }
  /// Of a curvilinear grid.
  [[nodiscard]] runtime::Point node(runtime::Index const& index) const;

  [[nodiscard]] runtime::Block whole() const;
  /// `derivative_depth` says how deeply the derivatives of a formula on them are nested.
  [[nodiscard]] std::vector<Cutting> around(runtime::Block const& region, bool needs_gradients,
                                            int derivative_depth = 0) const;

  /// `cuttings` are those round the region. The nodes of a curvilinear grid are read for it.
  [[nodiscard]] runtime::Domain domain(runtime::Execution const& exec, runtime::Block const& region,
                                       std::vector<Cutting> const& cuttings) const;

 private:
  void set_boundaries(std::vector<Boundary> const& given, Boundary otherwise);
  void use_indices(ReadNodes read_nodes);
  /// How many cells of `level` span one of the root grid along an axis.
  [[nodiscard]] std::int64_t refinement(int level) const;
  /// The finest level that touches one more than a step coarser, or else the coarsest.
  [[nodiscard]] int finest_unnested() const;
  [[nodiscard]] runtime::Domain on_nodes(runtime::Domain const& indices, io::SampleBox const& box) const;

  io::RefinedGrid grid_;
  std::vector<io::Axis> samples_;
  std::vector<std::size_t> storage_order_;
  std::array<Boundary, 3> boundaries_{};
  std::vector<int> levels_{0};           ///< Those that have boxes, from the coarsest.
  mutable std::optional<int> unnested_;  ///< What `finest_unnested` found.
  bool has_windows_ = false;
  ReadNodes read_nodes_;
  std::int64_t layers_beyond_walls_ = 0;  ///< That `read_nodes_` has.
};

/// By the word that a plan has for it.
Boundary boundary_named(std::string const& word);

/// The box of `extents` samples from `first` on, within those that were read.
runtime::Field field_of(io::SampleData const& samples, runtime::Index const& extents,
                        runtime::Index const& first = {});

}  // namespace isoblock::plan
