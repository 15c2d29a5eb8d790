#include "slab_extractor.hpp"
#include "surface_mesh.hpp"

#include <isoblock/checks.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace isoblock::cli {
namespace {

template <int Dim>
void update_tally_in(Surface& surface, bool double_precision) {
  HostExecution const exec;
  HostMesh<Dim> const mesh = mesh_of<Dim>(surface);
  surface.tally.vertices = mesh.vertex_count();
  surface.tally.simplices = mesh.simplex_count();
  surface.tally.measure = mesh_measure(exec, mesh);
  if (double_precision) {
    surface.tally.fingerprint = fingerprint(exec, mesh);
  } else {
    std::vector<float> positions(surface.positions.begin(), surface.positions.end());
    surface.tally.fingerprint = fingerprint(exec, mesh_of<Dim>(surface, positions));
  }
}

}  // namespace

Runtime::Runtime([[maybe_unused]] int ranks_on_this_machine) {
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
#ifdef KOKKOS_ENABLE_OPENMP
  // Ranks that each took every core would spend their time waiting for one another.
  if (ranks_on_this_machine > 1 && !std::getenv("OMP_NUM_THREADS") && !std::getenv("KOKKOS_NUM_THREADS")) {
    int const share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_this_machine;
    settings.set_num_threads(std::clamp(share, 1, omp_get_max_threads()));
  }
#endif
  Kokkos::initialize(settings);
}

Runtime::~Runtime() { Kokkos::finalize(); }

bool Runtime::has_device() { return !std::is_same_v<Kokkos::DefaultExecutionSpace, HostExecution>; }

std::string Runtime::space_name(Space space) {
  if (space == Space::host) return HostExecution::name();
  return Kokkos::DefaultExecutionSpace::name();
}

void update_tally(Surface& surface, bool double_precision) {
  constexpr std::array updates{update_tally_in<1>, update_tally_in<2>, update_tally_in<3>};
  updates[surface.dimension - 1](surface, double_precision);
}

}  // namespace isoblock::cli
