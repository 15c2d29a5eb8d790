file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT TARGET isoblock::write)
  list(FILTER sources EXCLUDE REGEX "/series.cpp$")
endif()

# The kernels are most of the build time, so they get a file for each execution space, dimension and kind of
# domain. The costliest come first.
set(spaces Host)
if(ISOBLOCK_HAS_DEVICE)
  list(APPEND spaces Device)
endif()
foreach(dimension 1 2 3)
  foreach(space IN LISTS spaces)
    foreach(kind grid blocks)
      set(of_blocks false)
      if(kind STREQUAL "blocks")
        set(of_blocks true)
      endif()
      string(TOLOWER kernels_${dimension}d_${kind}_${space}.cpp name)
      file(CONFIGURE OUTPUT ${name} CONTENT [[
#include "kernel_calls.hpp"

template struct isoblock::runtime::Kernels<@dimension@, isoblock::runtime::@space@, @of_blocks@>;
]] @ONLY)
      list(PREPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${name})
    endforeach()
  endforeach()
endforeach()

isoblock_add_component(runtime STATIC ${sources})
isoblock_enable_warnings(isoblock_runtime)
# Position-independent, so that it can go into a shared library.
set_target_properties(isoblock_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(isoblock_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(isoblock_runtime PRIVATE .)
target_compile_features(isoblock_runtime PUBLIC cxx_std_17)

# Private, so that a client's sources stay away from nvcc.
foreach(part isoblock::core isoblock::mpi isoblock::surface isoblock::write)
  if(TARGET ${part})
    target_link_libraries(isoblock_runtime PRIVATE ${part})
  endif()
endforeach()
