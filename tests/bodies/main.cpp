#include "tables.hpp"

#include <Kokkos_Core.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <mpi.h>
#endif

int main(int argc, char** argv) {
#ifdef ISOBLOCK_HAS_MPI
  using isoblock::testing::world;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world.size);
  world.ranks = {MPI_Comm_c2f(MPI_COMM_WORLD)};
  // The other suites know nothing of ranks.
  if (world.size > 1) GTEST_FLAG_SET(filter, "Bodies.*");
#endif
  testing::InitGoogleTest(&argc, argv);
  int failed = 0;
  if (GTEST_FLAG_GET(list_tests)) {
    failed = RUN_ALL_TESTS();  // CTest asks for them where there may be no device.
  } else {
    Kokkos::ScopeGuard const kokkos(argc, argv);
    failed = RUN_ALL_TESTS();
  }
#ifdef ISOBLOCK_HAS_MPI
  MPI_Finalize();
#endif
  return failed;
}
