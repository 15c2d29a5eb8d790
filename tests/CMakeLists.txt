# The tests instantiate much and run little, so full optimisation would cost more time than it saves.
set(default_flags "")
if(NOT ISOBLOCK_HAS_DEVICE AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(default_flags $<$<CONFIG:Release>:-O1>)
elseif(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA") # nvcc takes only one level, and applies it to host code alone
  string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(ISOBLOCK_TEST_FLAGS "${default_flags}" CACHE STRING "More compiler flags for the test programs, as a list")

# What every test program is compiled with. They must agree, to share one precompiled header.
add_library(isoblock_test_support INTERFACE)
target_link_libraries(isoblock_test_support INTERFACE isoblock::core GTest::gtest)
target_include_directories(isoblock_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/perf)
target_compile_options(isoblock_test_support INTERFACE -pthread ${ISOBLOCK_TEST_FLAGS})

add_library(isoblock_test_main OBJECT main.cpp)
target_link_libraries(isoblock_test_main PRIVATE isoblock_test_support)
isoblock_enable_warnings(isoblock_test_main)

if(NOT ISOBLOCK_HAS_DEVICE) # GPU compilers have no precompiled headers
  set(isoblock_precompile ON)
  target_precompile_headers(isoblock_test_main PRIVATE <Kokkos_Core.hpp> <gtest/gtest.h> <filesystem> <random>)
endif()

isoblock_add_subdirectories(FIRST mpi core amr recipes analysis bodies ranges formula sampling) # their sources take the longest to compile
