# The Python package: in the build tree for bin/python, and as the install component `python` for a wheel.

file(REMOVE ${PROJECT_BINARY_DIR}/bin/python) # it exists only where the module can be built
if(ISOBLOCK_PYTHON AND NOT SKBUILD)
  set(Python_EXECUTABLE ${ISOBLOCK_PYTHON})
endif()
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
# A static Kokkos that is not position-independent cannot go into a module.
set(kokkos_fits ON)
if(ISOBLOCK_BUILD_PYTHON STREQUAL "AUTO" AND Kokkos_DIR)
  include(CheckCXXSourceCompiles)
  get_target_property(CMAKE_REQUIRED_LIBRARIES Kokkos::kokkoscore LOCATION)
  set(CMAKE_REQUIRED_FLAGS -fPIC)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
  check_cxx_source_compiles("namespace Kokkos { void finalize(); } int main() { Kokkos::finalize(); }"
                            ISOBLOCK_KOKKOS_FITS_A_MODULE)
  set(kokkos_fits ${ISOBLOCK_KOKKOS_FITS_A_MODULE})
endif()
if(NOT nanobind_FOUND OR NOT kokkos_fits OR NOT TARGET isoblock::plan)
  set(severity FATAL_ERROR)
  if(ISOBLOCK_BUILD_PYTHON STREQUAL "AUTO")
    set(severity STATUS)
  endif()
  message(${severity} "isoblock: no Python package. It needs Python 3.11 with its headers and nanobind, "
                      "ISOBLOCK_BUILD_IO, and a Kokkos that is shared or position-independent.")
  return()
endif()

# The Kokkos of cmake/debian_kokkos.sh brings its own C library, so Python must start through that one's loader.
get_target_property(kokkos_link_options Kokkos::kokkoscore INTERFACE_LINK_OPTIONS)
set(loader "")
if(kokkos_link_options MATCHES "--dynamic-linker=([^,]+),-rpath=([^,]+)")
  set(loader "\"${CMAKE_MATCH_1}\" --library-path \"${CMAKE_MATCH_2}\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"")
endif()
if(loader AND SKBUILD)
  message(FATAL_ERROR "isoblock: the quick start's Kokkos needs its own C library, so your Python could not load "
                      "this package. Use build/bin/python from cmake/quickstart.sh, which has isoblock; or install "
                      "Kokkos as docs/building.md shows, and set Kokkos_ROOT to that.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# NOMINSIZE, since nvcc has no -Os.
nanobind_add_module(isoblock_python NOMINSIZE NB_DOMAIN isoblock NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(isoblock_python PRIVATE isoblock::plan)
if(ISOBLOCK_HAS_PNG)
  target_compile_definitions(isoblock_python PRIVATE ISOBLOCK_HAS_PNG=1)
endif()
isoblock_enable_warnings(isoblock_python)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
set(package_root ${PROJECT_BINARY_DIR}/python)
set_target_properties(isoblock_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON INSTALL_RPATH_USE_LINK_PATH ON
                      LIBRARY_OUTPUT_DIRECTORY $<1:${package_root}/isoblock>)
install(TARGETS isoblock_python LIBRARY DESTINATION isoblock COMPONENT python EXCLUDE_FROM_ALL)

file(MAKE_DIRECTORY ${package_root}/isoblock)
file(GLOB earlier ${package_root}/isoblock/*)
foreach(file IN LISTS earlier)
  if(IS_SYMLINK ${file} AND NOT EXISTS ${file})
    file(REMOVE ${file})
  endif()
endforeach()
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} isoblock/*.py isoblock/py.typed)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${package_root}/${module} SYMBOLIC)
endforeach()

configure_file(python.in ${PROJECT_BINARY_DIR}/bin/python @ONLY)
# So must the processes that it starts, such as a notebook's kernel.
file(CONFIGURE OUTPUT ${package_root}/sitecustomize.py
     CONTENT "import sys\n\nsys.executable = \"${PROJECT_BINARY_DIR}/bin/python\"\n")

# The types of the compiled module. A machine that builds for a GPU may lack the driver to load it.
set(stubs ${package_root}/isoblock/_core.pyi)
set(importer ${Python_EXECUTABLE}) # bin/python would hide the packages that pip gives to a build
if(loader)
  set(importer ${PROJECT_BINARY_DIR}/bin/python)
endif()
set(on_failure "")
if(ISOBLOCK_HAS_DEVICE)
  set(on_failure || ${CMAKE_COMMAND} -E echo "isoblock: the package gets no _core.pyi")
endif()
add_custom_command(TARGET isoblock_python POST_BUILD VERBATIM
  COMMAND ${importer} -m nanobind.stubgen --quiet -i ${package_root}/isoblock -m _core -o ${stubs} ${on_failure})
install(FILES ${stubs} DESTINATION isoblock COMPONENT python EXCLUDE_FROM_ALL OPTIONAL)
