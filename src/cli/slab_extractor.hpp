#pragma once

#include "arguments.hpp"
#include "slabs.hpp"
#include "surface.hpp"

#include <memory>

namespace isoblock::cli {

/// Kokkos, started with none of its warnings.
class Runtime {
 public:
  explicit Runtime(int ranks_on_this_machine);
  Runtime(Runtime const&) = delete;
  Runtime& operator=(Runtime const&) = delete;
  ~Runtime();

  static bool has_device();
  static std::string space_name(Space space);
};

struct ExtractionSettings {
  std::vector<io::Axis> const& axes;
  Space space;
  bool inside_above;
  bool normals;
  bool edges;
};

/// Hides the dimension, the sample type, the kind of grid and the execution space from everything else.
class SlabExtractor {
 public:
  SlabExtractor() = default;
  SlabExtractor(SlabExtractor const&) = delete;
  SlabExtractor& operator=(SlabExtractor const&) = delete;
  virtual ~SlabExtractor() = default;

  /// `samples` holds the slab with its margins, and must stay as it is until the next call.
  virtual void load(Slab const& slab, io::SampleData const& samples) = 0;

  /// The loaded slab's surface. With `edges`, `weights` gets where on its edge each vertex lies.
  virtual Surface extract(double level, std::vector<double>& weights) = 0;
};

/// Compiled in two files, which build side by side.
template <int Dim>
std::unique_ptr<SlabExtractor> make_slab_extractor(ExtractionSettings const& settings);

/// Sets the counts, the measure, and the fingerprint of the mesh as it will be written.
void update_tally(Surface& surface, bool double_precision);

}  // namespace isoblock::cli
