#include <isoblock/isoblock.hpp>
#include <isoblock/version.hpp>
#ifdef WRITES_FILES
#include <isoblock/io/write.hpp>
#endif

#include <fstream>

static_assert(ISOBLOCK_VERSION >= 100);

struct Parabola {
  KOKKOS_FUNCTION double operator()(double x) const { return (x - 4.5) * (x - 4.5); }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;
  auto const roots = isoblock::extract(exec, isoblock::Grid<1>({10}), isoblock::analytic(Parabola{}), 4.0);
#ifdef WRITES_FILES
  isoblock::io::write(exec, "roots.vtp", roots);
  if (!std::ifstream("roots.vtp")) return 1;
#endif
  return roots.vertex_count() == 2 ? 0 : 1;
}
