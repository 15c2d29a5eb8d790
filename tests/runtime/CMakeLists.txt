if(NOT TARGET isoblock::runtime)
  return()
endif()

set(with_ranks "")
if(TARGET isoblock::mpi)
  set(with_ranks isoblock::mpi RANKS 1 3)
endif()
isoblock_add_test(test_runtime MAIN runtime.cpp SOURCES formulas.cpp growing.cpp measures.cpp
  LIBRARIES isoblock::runtime isoblock::core ${with_ranks})
