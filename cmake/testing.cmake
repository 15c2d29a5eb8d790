# The functions that register tests.

find_package(GTest REQUIRED)
include(GoogleTest)
find_program(ISOBLOCK_PYTHON NAMES python3 DOC "The Python that runs the pytest files")

# Lets Open MPI start more ranks than there are cores, also as root in a container.
set(isoblock_test_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMP_PROC_BIND=false OMP_WAIT_POLICY=passive)

# CTest has one result a test. Where only some of a test's cases are skipped, it names them at its end.
set(isoblock_skip_notes ${PROJECT_BINARY_DIR}/Testing/skipped)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake CONTENT [[
set(CTEST_CUSTOM_PRE_TEST "\"@CMAKE_COMMAND@\" -E rm -rf \"@isoblock_skip_notes@\""
                          "\"@CMAKE_COMMAND@\" -E make_directory \"@isoblock_skip_notes@\"")
set(CTEST_CUSTOM_POST_TEST "find \"@isoblock_skip_notes@\" -type f -exec cat {} +")
]] @ONLY)

# isoblock_add_run(<name> COMMAND ... [RANKS ...] [ENVIRONMENT ...])
# One test, or with RANKS one for each rank count, named <name>.np<count>. The exit status 77 means "skipped".
function(isoblock_add_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;RANKS;ENVIRONMENT")
  set(environment ${isoblock_test_environment} ${arg_ENVIRONMENT})
  set(run ${PROJECT_SOURCE_DIR}/cmake/run_cases.sh ${isoblock_skip_notes}/${name})
  set(properties TIMEOUT 600 SKIP_RETURN_CODE 77)
  if(NOT arg_RANKS)
    add_test(NAME ${name} COMMAND ${run} ${arg_COMMAND})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" ${properties})
    return()
  endif()
  # Open MPI keeps memory until the process ends, which LeakSanitizer would report.
  list(APPEND environment OMP_NUM_THREADS=1 LSAN_OPTIONS=detect_leaks=0)
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME ${name}.np${ranks}
             COMMAND ${run}.np${ranks} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                     ${arg_COMMAND})
    set_tests_properties(${name}.np${ranks} PROPERTIES ENVIRONMENT "${environment}" ${properties} LABELS mpi
                         PROCESSORS ${ranks} RESOURCE_LOCK ${name})
  endforeach()
endfunction()

# One test for each case of a GoogleTest program, named <program>.<suite>.<case>. The other arguments are its
# environment.
function(isoblock_add_cases program)
  gtest_discover_tests(${program} TEST_PREFIX ${program}. TEST_LIST ${program}_cases DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
  # gtest_discover_tests cannot pass on a property that is a list.
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${program}_environment.cmake)
  file(GENERATE OUTPUT ${script} CONTENT "foreach(case IN LISTS ${program}_cases)
  set_tests_properties(\${case} PROPERTIES ENVIRONMENT [[${isoblock_test_environment};${ARGN}]])
endforeach()\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

# isoblock_add_test(<name> SOURCES ... [LIBRARIES ...] [MAIN <file>] [RANKS ...] [ENVIRONMENT ...] [NO_TEST])
# A GoogleTest program in bin/tests. Its main starts Kokkos, unless MAIN gives another.
# NO_TEST builds it for other tests to run.
function(isoblock_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_TEST" "MAIN" "SOURCES;LIBRARIES;RANKS;ENVIRONMENT")
  isoblock_add_program(${name} SOURCES ${arg_SOURCES} ${arg_MAIN} LIBRARIES isoblock_test_support ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  if(NOT arg_MAIN)
    target_link_libraries(${name} PRIVATE isoblock_test_main)
  endif()
  if(ISOBLOCK_UNITY_TESTS)
    set(batch 0)
    if(ISOBLOCK_HAS_DEVICE) # a GPU compiler would take too long over one file
      set(batch 4)
    endif()
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch})
  endif()
  if(isoblock_precompile)
    target_precompile_headers(${name} REUSE_FROM isoblock_test_main)
  endif()
  if(arg_NO_TEST)
    return()
  elseif(arg_RANKS)
    isoblock_add_run(${name} COMMAND $<TARGET_FILE:${name}> RANKS ${arg_RANKS} ENVIRONMENT ${arg_ENVIRONMENT})
  else()
    isoblock_add_cases(${name} ${arg_ENVIRONMENT})
  endif()
endfunction()

# isoblock_add_pytest(<name> FILES ... [MODULES ...] [ENVIRONMENT ...])
# Runs pytest with ISOBLOCK_PYTHON. The test is skipped where that lacks one of MODULES (default: vtk).
function(isoblock_add_pytest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;MODULES;ENVIRONMENT")
  if(NOT arg_MODULES)
    set(arg_MODULES vtk)
  endif()
  list(JOIN arg_MODULES "," modules)
  list(TRANSFORM arg_FILES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
  foreach(dependency HDF5 NETCDF PNG MESHOPT GLTF MPI KERNELS)
    list(APPEND arg_ENVIRONMENT ISOBLOCK_HAS_${dependency}=$<BOOL:${ISOBLOCK_HAS_${dependency}}>)
  endforeach()
  isoblock_add_run(${name}
    COMMAND ${PROJECT_SOURCE_DIR}/cmake/run_pytest.sh ${ISOBLOCK_PYTHON} ${modules} ${arg_FILES}
    ENVIRONMENT ISOBLOCK_BIN_DIR=${PROJECT_BINARY_DIR}/bin ISOBLOCK_MPIEXEC=${MPIEXEC_EXECUTABLE}
                PYTHONDONTWRITEBYTECODE=1 ${arg_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES LABELS python)
endfunction()
