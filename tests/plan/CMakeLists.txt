if(NOT TARGET isoblock::plan)
  return()
endif()

set(with_ranks "")
if(ISOBLOCK_HAS_MPI)
  set(with_ranks RANKS 1 3)
endif()
isoblock_add_test(test_plan MAIN analysis.cpp SOURCES mistakes.cpp tables.cpp LIBRARIES isoblock::plan ${with_ranks})
