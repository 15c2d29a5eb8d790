# Sets isoblock_kokkos_problem to a sentence if the Kokkos that a parent project provides is too old, and else
# to nothing. Where CMake cannot tell the version, <isoblock/base/types.hpp> does.

set(isoblock_kokkos_version "${Kokkos_VERSION}")
get_target_property(isoblock_kokkos_is_imported Kokkos::kokkos IMPORTED)
if(NOT isoblock_kokkos_is_imported) # a subproject keeps its variables to itself
  get_target_property(isoblock_kokkos_folder Kokkos::kokkos SOURCE_DIR)
  get_directory_property(isoblock_kokkos_version DIRECTORY ${isoblock_kokkos_folder} DEFINITION Kokkos_VERSION)
endif()

set(isoblock_kokkos_problem "")
if(isoblock_kokkos_version AND isoblock_kokkos_version VERSION_LESS 4.5)
  set(isoblock_kokkos_problem "isoblock needs Kokkos 4.5 or later, but this project has ${isoblock_kokkos_version}.")
endif()
