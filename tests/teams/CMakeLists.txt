# Runs the kernels in the form that GPUs have, on teams of host threads.
if((Kokkos_ENABLE_OPENMP OR Kokkos_ENABLE_THREADS) AND NOT ISOBLOCK_HAS_DEVICE)
  isoblock_add_test(team_tests SOURCES teams.cpp parking.cpp ENVIRONMENT KOKKOS_NUM_THREADS=4 OMP_NUM_THREADS=4)
else()
  isoblock_add_test(team_tests SOURCES teams.cpp parking.cpp NO_TEST)
  set_target_properties(team_tests PROPERTIES EXCLUDE_FROM_ALL ON) # It is still linted.
endif()
target_compile_definitions(team_tests PRIVATE ISOBLOCK_HOST_TEAMS=4)
if(ISOBLOCK_HAS_DEVICE)
  isoblock_add_test(parking_tests SOURCES parking.cpp)
endif()
