if(NOT TARGET isoblock::mpi OR NOT TARGET isoblock::plan)
  return()
endif()

# tests/mpi runs it.
isoblock_add_example(insitu_droplets SOURCES main.cpp settings.cpp
                     LIBRARIES isoblock::mpi isoblock::plan CLI11::CLI11 NO_TEST)
if(ISOBLOCK_HAS_PNG)
  target_compile_definitions(insitu_droplets PRIVATE ISOBLOCK_HAS_PNG=1)
endif()
# Optimising the argument parser would take longer than compiling the solver.
set_source_files_properties(settings.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
