file(GLOB sources CONFIGURE_DEPENDS *.cpp derived/*.cpp)
if(NOT TARGET isoblock::write)
  list(FILTER sources EXCLUDE REGEX "/(series|simplify).cpp$")
endif()

# Writes a file that compiles the kernels for some types of sample, for each execution space. The kernels are
# most of the build time, so they are cut into parts of about equal cost.
function(isoblock_runtime_kernels name dimension of_blocks)
  foreach(space Host Device)
    if(space STREQUAL "Device" AND NOT ISOBLOCK_HAS_DEVICE)
      continue()
    endif()
    set(code "#include \"kernel_calls.hpp\"\n\nnamespace isoblock::runtime {\n")
    foreach(sample IN LISTS ARGN)
      string(APPEND code "template struct Kernels<${dimension}, ${space}, ${of_blocks}, ${sample}>;\n")
    endforeach()
    file(CONFIGURE OUTPUT kernels_${name}_${space}.cpp CONTENT "${code}}  // namespace isoblock::runtime\n")
    list(PREPEND sources ${CMAKE_CURRENT_BINARY_DIR}/kernels_${name}_${space}.cpp)
  endforeach()
  set(sources ${sources} PARENT_SCOPE)
endfunction()

isoblock_runtime_kernels(1d_grid 1 false float double Computed)
isoblock_runtime_kernels(1d_blocks 1 true Computed)
isoblock_runtime_kernels(2d_grid 2 false float double Computed)
isoblock_runtime_kernels(2d_blocks_stored 2 true float double)
isoblock_runtime_kernels(2d_blocks_computed 2 true Computed)
isoblock_runtime_kernels(3d_grid_stored 3 false float double std::uint8_t std::int16_t std::uint16_t)
isoblock_runtime_kernels(3d_grid_computed 3 false Computed)
isoblock_runtime_kernels(3d_blocks_stored 3 true float double)
isoblock_runtime_kernels(3d_blocks_computed 3 true Computed)

isoblock_add_component(runtime STATIC ${sources})
isoblock_enable_warnings(isoblock_runtime)
# Nothing reads errno or waits for a trap, and keeping either would keep loops from being vectorised.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set_source_files_properties(pointwise.cpp grid_normals.cpp PROPERTIES COMPILE_OPTIONS
    "-fno-math-errno;-fno-trapping-math")
endif()
# Kokkos' headers take longer to compile than these files' own code, above all with a GPU compiler.
if(NOT CMAKE_UNITY_BUILD)
  set_target_properties(isoblock_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  file(GLOB derived derived/*.cpp)
  set_source_files_properties(${derived} PROPERTIES UNITY_GROUP derived)
  set_source_files_properties(agreement.cpp checks.cpp execution.cpp lookup.cpp measures.cpp mesh.cpp self_check.cpp
                              series.cpp simplify.cpp snapshots.cpp transfers.cpp PROPERTIES UNITY_GROUP small)
  set_source_files_properties(components.cpp editing.cpp weld.cpp PROPERTIES UNITY_GROUP meshes)
  set_source_files_properties(bounds.cpp curvilinear.cpp maps.cpp PROPERTIES UNITY_GROUP curved)
endif()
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
