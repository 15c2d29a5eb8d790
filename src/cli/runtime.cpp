#include "slab_extractor.hpp"
#include "surface_mesh.hpp"

#include <isoblock/checks.hpp>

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

Runtime::Runtime() { Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true)); }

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
