find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(sources)
  isoblock_add_program(isoblock_perf SOURCES ${sources} LIBRARIES benchmark::benchmark)
  target_include_directories(isoblock_perf PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  foreach(component io surface)
    target_link_libraries(isoblock_perf PRIVATE $<TARGET_NAME_IF_EXISTS:isoblock_${component}>)
  endforeach()
endif()

isoblock_add_subdirectories()
