find_package(nlohmann_json 3 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# Kokkos comes through the engine, for linking only, which keeps these sources away from nvcc.
add_executable(isoblock_cli ${sources})
target_link_libraries(isoblock_cli PRIVATE isoblock::plan CLI11::CLI11 nlohmann_json::nlohmann_json)
isoblock_enable_warnings(isoblock_cli)
set_target_properties(isoblock_cli PROPERTIES OUTPUT_NAME isoblock)

if(ISOBLOCK_INSTALL)
  install(TARGETS isoblock_cli)
endif()
