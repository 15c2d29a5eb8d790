# The recipes include their codes' headers by name, and find the stand-ins.
set(includes ${PROJECT_SOURCE_DIR}/examples stand_ins)
set(plans RECIPES="${PROJECT_SOURCE_DIR}/examples/recipes")

isoblock_add_test(test_recipes SOURCES recipes.cpp LIBRARIES $<TARGET_NAME_IF_EXISTS:isoblock_io>
                  $<$<BOOL:${ISOBLOCK_HAS_HDF5}>:hdf5::hdf5_hl> $<$<BOOL:${ISOBLOCK_HAS_HDF5}>:HDF5::HDF5>)
target_include_directories(test_recipes PRIVATE ${includes})

if(TARGET isoblock::mpi AND TARGET isoblock::plan)
  isoblock_add_test(test_hooks MAIN hooks.cpp LIBRARIES isoblock::plan RANKS 1 3)
  target_compile_definitions(test_hooks PRIVATE ${plans})
  target_include_directories(test_hooks PRIVATE ${includes})
endif()
if(TARGET isoblock::c AND ISOBLOCK_HAS_MPI)
  foreach(dimension 2 3)
    set(name test_amrex_${dimension}d)
    isoblock_add_c_program(${name} SOURCES amrex.cpp LIBRARIES MPI::MPI_CXX)
    target_include_directories(${name} PRIVATE ${includes})
    target_compile_definitions(${name} PRIVATE AMREX_SPACEDIM=${dimension} ${plans})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
    isoblock_add_run(${name} COMMAND $<TARGET_FILE:${name}> RANKS 1 3)
  endforeach()
endif()
if(TARGET amr_droplets)
  isoblock_add_pytest(amr_droplets FILES test_amr_droplets.py MODULES pytest
                      ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/mpi)
endif()
