#pragma once

#include <isoblock/runtime/derived.hpp>
#include <isoblock/runtime/extractor.hpp>

namespace isoblock::runtime {

/// Whether its values come from the positions of the vertices alone.
[[nodiscard]] bool is_of_position(Field const& field);

/// A field on a mesh.
struct FieldOnMesh {
  Field const* field;
  Array values{};  ///< Interpolated, unless it `is_of_position`.
};

/// Sums over the meshes of one execution space instance, and keeps its working memory from call to call.
class Extractor::Integrator {
 public:
  struct Request {
    std::optional<Block> region;
    std::size_t integrals;
    std::size_t fluxes;
    /// The integrands, the fluxes' components, and with `edges` the field that is binned.
    std::vector<FieldOnMesh> fields{};
    std::vector<double> edges{};  ///< Without them, a level is one part and has no area.

    [[nodiscard]] bool has_bins() const { return !edges.empty(); }
  };

  explicit Integrator(Execution const& exec);

  [[nodiscard]] bool serves(Execution const& exec) const {
    return exec.space == exec_.space && exec.instance == exec_.instance;
  }

  /// Whether `sum` needs a mesh's cell ids.
  [[nodiscard]] static bool needs_cells(Domain const& domain, Request const& request);

  /// The parts of each level, as `measure_bins` orders them. The mesh has double vertices.
  [[nodiscard]] std::vector<std::vector<SurfaceMeasures>> sum(Mesh const& mesh, Domain const& domain,
                                                              Request const& request);

  Deriver deriver;  ///< For a field with levels that a call reads twice.

 private:
  Execution exec_;
  std::shared_ptr<void> scratch_;
};

}  // namespace isoblock::runtime
