if(NOT TARGET isoblock::runtime)
  return()
endif()

# The runtime has the census compiled already, so all but the templates' own part is tested through it.
set(with_ranks "")
if(TARGET isoblock::mpi)
  set(with_ranks isoblock::mpi RANKS 1 2 3 8)
endif()
isoblock_add_test(test_bodies MAIN hierarchies.cpp SOURCES columns.cpp
  LIBRARIES isoblock::runtime isoblock::core ${with_ranks})
