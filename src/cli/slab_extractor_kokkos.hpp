#pragma once

#include "slab_extractor.hpp"
#include "surface_mesh.hpp"

#include <isoblock/isoblock.hpp>

#include <algorithm>
#include <chrono>

namespace isoblock::cli {

template <int Dim>
Index<Dim> index_of(Triple const& triple) {
  Index<Dim> index{};
  for (int a = 0; a < Dim; ++a) index[a] = triple[a];
  return index;
}

template <int Dim, class ExecutionSpace>
class KokkosSlabExtractor final : public SlabExtractor {
  using MemorySpace = typename ExecutionSpace::memory_space;
  using UnevenGrid = Grid<Dim, Rectilinear<Dim, MemorySpace>>;

 public:
  explicit KokkosSlabExtractor(ExtractionSettings const& settings)
      : settings_(settings), extractor_(exec_), grid_(make_grid(settings.axes)) {}

  void load(Slab const& slab, io::SampleData const& samples) override {
    slab_ = slab;
    strides_ = samples.strides;
    std::visit([this](auto const& values) { values_ = reachable(values); }, samples.values);
  }

  Surface extract(double level, std::vector<double>& weights) override {
    auto const start = std::chrono::steady_clock::now();
    auto const mesh =
        std::visit([this, level](auto const& grid,
                                 auto const* values) { return this->extract_from(grid, values, level); },
                   grid_, values_);
    exec_.fence("isoblock::cli::extract");

    Surface surface;
    surface.tally.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    surface.dimension = Dim;
    surface.level = level;
    copy_out(exec_, mesh, surface);
    copy_out(exec_, mesh.weights, weights);
    return surface;
  }

 private:
  [[nodiscard]] std::variant<Grid<Dim>, UnevenGrid> make_grid(std::vector<io::Axis> const& axes) const {
    if (std::all_of(axes.begin(), axes.end(),
                    [](io::Axis const& axis) { return axis.coordinates.empty(); })) {
      Index<Dim> extents{};
      Point<Dim> origin{};
      Point<Dim> spacing{};
      for (int a = 0; a < Dim; ++a) {
        extents[a] = axes[a].count;
        origin[a] = axes[a].origin;
        spacing[a] = axes[a].spacing;
      }
      return Grid<Dim>(extents, origin, spacing);
    }
    std::array<std::vector<double>, Dim> coordinates;
    for (int a = 0; a < Dim; ++a) {
      for (std::int64_t n = 0; n < axes[a].count; ++n) coordinates[a].push_back(axes[a].position(n));
    }
    return rectilinear(exec_, coordinates);
  }

  template <class T>
  T const* reachable(std::vector<T> const& values) {
    if constexpr (Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible) {
      return values.data();
    } else {
      std::size_t const bytes = values.size() * sizeof(T);
      if (device_bytes_.size() < bytes) {
        device_bytes_ = {};
        device_bytes_ = Kokkos::View<char*, MemorySpace>(
            Kokkos::view_alloc(exec_, Kokkos::WithoutInitializing, std::string("isoblock::cli::samples")),
            bytes);
      }
      detail::copy_bytes(exec_, device_bytes_,
                         Kokkos::View<T const*, Kokkos::HostSpace>(values.data(), values.size()));
      exec_.fence("isoblock::cli::load");
      return reinterpret_cast<T const*>(device_bytes_.data());
    }
  }

  template <class WholeGrid, class T>
  Mesh<Dim, MemorySpace, double> extract_from(WholeGrid const& grid, T const* values, double level) {
    Options options;
    options.inside = settings_.inside_above ? Inside::above : Inside::below;
    options.edges = settings_.edges;
    return extractor_.extract(
        grid.window(index_of<Dim>(slab_.start), index_of<Dim>(slab_.extents),
                    index_of<Dim>(slab_.margin_below), index_of<Dim>(slab_.margin_above)),
        samples<Dim>(values, index_of<Dim>(slab_.box_with_margins().count), index_of<Dim>(strides_)),
        std::vector<double>{level}, options, normals(settings_.normals));
  }

  ExtractionSettings settings_;
  ExecutionSpace exec_;
  Extractor<Dim, ExecutionSpace, double> extractor_;
  std::variant<Grid<Dim>, UnevenGrid> grid_;
  Slab slab_;
  Triple strides_{};
  std::variant<float const*, double const*> values_;
  Kokkos::View<char*, MemorySpace> device_bytes_;
};

template <int Dim>
std::unique_ptr<SlabExtractor> make_slab_extractor(ExtractionSettings const& settings) {
  if (settings.space == Space::host)
    return std::make_unique<KokkosSlabExtractor<Dim, HostExecution>>(settings);
  return std::make_unique<KokkosSlabExtractor<Dim, Kokkos::DefaultExecutionSpace>>(settings);
}

}  // namespace isoblock::cli
