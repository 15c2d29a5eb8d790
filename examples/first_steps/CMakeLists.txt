# project/ is the folder that the reader of docs/first-steps.md makes.
if(NOT ISOBLOCK_HAS_PNG OR NOT TARGET isoblock::plan)
  return()
endif()

isoblock_add_example(first_steps SOURCES project/main.cpp LIBRARIES isoblock::plan NO_TEST)

if(ISOBLOCK_BUILD_TESTS)
  isoblock_add_pytest(
    example.first_steps FILES test_first_steps.py MODULES numpy PIL
    ENVIRONMENT CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER} Kokkos_DIR=${Kokkos_DIR}
                TOML_INCLUDE_DIR=${ISOBLOCK_TOML_INCLUDE_DIR})
endif()
