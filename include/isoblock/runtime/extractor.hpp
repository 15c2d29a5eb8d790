#pragma once

#include <isoblock/runtime/field.hpp>
#include <isoblock/runtime/mesh.hpp>

#include <functional>

namespace isoblock::runtime {

/// What one extraction computes besides vertices and simplices.
struct Options : isoblock::Options {
  io::Number real = io::Number::float32;  ///< Of vertices and normals: `float32` or `float64`.
  bool normals = false;
  bool interpolation = false;     ///< Keep what `Extractor::interpolate` needs.
  bool carries_formulas = false;  ///< Keep also what it needs for a formula that uses a coordinate.
  /// If set, a host may call it while it emits, with the mesh's float vertices and its simplices, of which so
  /// many are final. Another thread may read those, and hold the mesh.
  std::function<void(Mesh const& growing, std::int64_t vertices, std::int64_t simplices)> on_rows{};
};

/// Another field of the same domain, which a mesh gets as an attribute of doubles.
struct Carried {
  std::string name;
  Field field;
};

/// As `isoblock::Measures`.
struct Measures {
  double area = 0;
  double volume = 0;
  Point moment{};
};

/// What one measurement computes besides area, volume and moment, and where.
struct MeasureOptions {
  Inside inside = Inside::below;
  std::vector<Field> integrals{};            ///< To integrate over the surface.
  std::vector<std::vector<Field>> fluxes{};  ///< Outwards through it. Each has a field for each world axis.
  /// As for `within`: only the cells whose lowest corner is in it count, so that regions that tile a domain
  /// add up to the whole.
  std::optional<Block> region{};
};

/// One level's measures, with its integrals and fluxes in the order asked for.
struct LevelMeasures : Measures {
  std::vector<double> integrals, fluxes;
  double wall_area = 0;  ///< The part of `area` that closes the surface at `Boundary::closed` walls.
};

/// Divides a surface by the value of a field, which is taken as linear within each simplex.
struct Bins {
  static constexpr std::size_t most = 10000;

  Field by;
  std::vector<double> edges;  ///< Finite and rising. A bin holds its lower edge, and the last one both.
};

/// The measures of a part of a surface, as in `LevelMeasures`.
struct SurfaceMeasures {
  double area = 0;
  double wall_area = 0;
  std::vector<double> integrals{}, fluxes{};
};

/// As `isoblock::Extractor`, on the execution space and in the dimension of each call's domain. It never
/// overwrites an array that is still held. A warm call allocates nothing while at most one earlier mesh is.
class Extractor {
 public:
  class Typed;
  class Integrator;

  /// Extracts a mesh, which is complete when the call returns.
  /// @param domain Where the samples lie, and where the call runs.
  /// @param field The samples on it.
  /// @param levels The field's values on the surfaces.
  /// @param options The inside, the precision, and what else to compute.
  /// @param carried Fields to interpolate at the vertices.
  /// @throws std::invalid_argument if a level is not finite; a field does not fit the domain, or is on the
  ///   device when the call is not; a name is empty or repeated; or `options.real` is no floating type, or
  ///   too narrow for the domain.
  /// @throws CapacityError if 32 bits cannot index the vertices.
  [[nodiscard]] Mesh extract(Domain const& domain, Field const& field, std::vector<double> const& levels,
                             Options const& options = {}, std::vector<Carried> const& carried = {});

  /// Another field of the last mesh's domain at that mesh's vertices, as doubles.
  /// @param field The samples to carry.
  /// @throws std::invalid_argument unless the last extraction had `Options::interpolation`, and `field` fits
  ///   its domain.
  [[nodiscard]] Array interpolate(Field const& field);

  /// As `isoblock::measure`, for each level. Across ranks it gives the whole surface's, with the same bits on
  /// each. Integrals and fluxes take the memory of a mesh. A volume is NaN if a node of an inside cell is.
  /// @param domain,field,levels As for `extract`, with the same errors.
  /// @param options The inside, the integrals and fluxes, and the region.
  /// @throws std::invalid_argument also if a flux has not one field for each axis, a block is finer than the
  ///   region, or ranks differ in the options.
  [[nodiscard]] std::vector<LevelMeasures> measure(Domain const& domain, Field const& field,
                                                   std::vector<double> const& levels,
                                                   MeasureOptions const& options);

  /// The same for one level.
  /// @param domain,field As above, with the same errors.
  /// @param level The field's value on the surface.
  /// @param inside Which side of it is inside.
  [[nodiscard]] Measures measure(Domain const& domain, Field const& field, double level,
                                 Inside inside = Inside::below);

  /// For each level, the parts of its surface: below the first edge, in each bin, above the last edge, and
  /// where `bins.by` is NaN. They add up to the whole. It takes the memory of a mesh.
  /// @param domain,field,levels,options As for `measure`, with the same errors.
  /// @param bins The field that divides the surface, and the edges at which simplices are cut.
  /// @throws std::invalid_argument also unless the edges are finite, rise, and give 1 to `Bins::most` bins.
  [[nodiscard]] std::vector<std::vector<SurfaceMeasures>> measure_bins(Domain const& domain,
                                                                       Field const& field,
                                                                       std::vector<double> const& levels,
                                                                       MeasureOptions const& options,
                                                                       Bins const& bins);

  /// Gives up all memory. What a mesh still uses goes with that mesh.
  void release() { *this = {}; }

  Extractor() = default;
  Extractor(Extractor const&) = delete;
  Extractor& operator=(Extractor const&) = delete;
  Extractor(Extractor&&) noexcept = default;
  Extractor& operator=(Extractor&&) noexcept = default;
  ~Extractor() = default;

 private:
  friend class Census;

  Typed& typed_for(Domain const& domain);
  /// This rank's share of `measure_bins`. With no `bins` the whole of a level is one part.
  std::vector<std::vector<SurfaceMeasures>> sum_over_mesh(Domain const& domain, Field const& field,
                                                          std::vector<double> const& levels,
                                                          MeasureOptions const& options, Bins const* bins);

  std::shared_ptr<Typed> typed_;
  std::shared_ptr<Integrator> integrator_;
};

/// About how many bytes of scratch an extraction from a grid takes. A thin grid takes more than its samples
/// do, as it is padded to whole tiles.
/// @param extents From the axis that is fastest in memory to the slowest.
/// @param levels How many there are.
[[nodiscard]] double scratch_bytes(std::vector<std::int64_t> const& extents, std::size_t levels);

}  // namespace isoblock::runtime
