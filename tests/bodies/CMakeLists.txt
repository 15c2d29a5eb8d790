set(on_many_ranks "")
set(on_two_ranks "")
if(TARGET isoblock::mpi)
  set(on_many_ranks isoblock::mpi RANKS 1 2 3 8)
  set(on_two_ranks isoblock::mpi RANKS 1 2)
endif()

# The runtime has the census compiled already, so most is tested through it.
if(TARGET isoblock::runtime)
  isoblock_add_test(test_bodies MAIN main.cpp SOURCES hierarchies.cpp columns.cpp
    LIBRARIES isoblock::runtime ${on_many_ranks})
endif()

isoblock_add_test(test_bodies_core MAIN main.cpp SOURCES templates.cpp LIBRARIES ${on_two_ranks}
  ENVIRONMENT KOKKOS_NUM_THREADS=2)
if((Kokkos_ENABLE_OPENMP OR Kokkos_ENABLE_THREADS) AND NOT ISOBLOCK_HAS_DEVICE)
  target_compile_definitions(test_bodies_core PRIVATE ISOBLOCK_HOST_TEAMS=2)
endif()
