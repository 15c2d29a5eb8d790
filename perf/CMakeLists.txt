find_package(benchmark REQUIRED)

if(ISOBLOCK_BUILD_PERF STREQUAL "CHECK")
  add_compile_options(-O0)
  isoblock_stop_forced_inlining()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/unoptimised) # so that nobody times them
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(sources)
  isoblock_add_program(isoblock_perf SOURCES ${sources} LIBRARIES benchmark::benchmark)
  isoblock_compile_early(isoblock_perf)
  target_include_directories(isoblock_perf PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  if(ISOBLOCK_UNITY_TESTS)
    set_target_properties(isoblock_perf PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)
  endif()
  foreach(component io surface)
    target_link_libraries(isoblock_perf PRIVATE $<TARGET_NAME_IF_EXISTS:isoblock_${component}>)
  endforeach()
endif()

isoblock_add_subdirectories()
