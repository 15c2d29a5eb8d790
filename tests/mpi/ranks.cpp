// The tests of isoblock::mpi. They share one translation unit, so that each kernel is compiled once.

#include "conduct_tests.hpp"
#include "same_surface_tests.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  GTEST_FLAG_SET(brief, spread::rank() != 0);
  testing::InitGoogleTest(&argc, argv);
  int failed = 0;
  {
    Kokkos::ScopeGuard const kokkos(argc, argv);
    failed = RUN_ALL_TESTS();
  }
  MPI_Finalize();
  return failed;
}
