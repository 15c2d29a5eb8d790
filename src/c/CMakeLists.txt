file(GLOB sources CONFIGURE_DEPENDS *.cpp)
isoblock_add_component(c SHARED ${sources})
isoblock_enable_warnings(isoblock_c)
target_include_directories(isoblock_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# Kokkos comes through the runtime, for linking only, which keeps these sources away from nvcc.
target_link_libraries(isoblock_c PRIVATE isoblock::plan)
target_link_options(isoblock_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(isoblock_c PROPERTIES OUTPUT_NAME isoblock VERSION ${PROJECT_VERSION} SOVERSION 0
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map INSTALL_RPATH_USE_LINK_PATH ON)

# A Kokkos from cmake/debian_kokkos.sh needs its own loader, which only the final program can ask for.
get_target_property(loader_flags Kokkos::kokkoscore INTERFACE_LINK_OPTIONS)
list(FILTER loader_flags INCLUDE REGEX "--dynamic-linker")
target_link_options(isoblock_c INTERFACE ${loader_flags})

if(ISOBLOCK_INSTALL)
  string(REPLACE "LINKER:" "-Wl," loader_flags "${loader_flags}")
  isoblock_install_pkg_config(isoblock)
endif()

if(Kokkos_ENABLE_CUDA) # so that this build's programs link where there is no driver, as on a login node
  target_link_options(isoblock_c INTERFACE $<BUILD_INTERFACE:LINKER:--allow-shlib-undefined>)
endif()
