# Finds Kokkos and the optional dependencies, and sets ISOBLOCK_HAS_<NAME> for each of those.

if(TARGET Kokkos::kokkos)
  include(${CMAKE_CURRENT_LIST_DIR}/kokkos_version.cmake)
  if(isoblock_kokkos_problem)
    message(FATAL_ERROR "${isoblock_kokkos_problem}")
  endif()
else()
  find_package(Kokkos 4.5 QUIET)
  if(NOT Kokkos_FOUND)
    message(FATAL_ERROR "isoblock needs Kokkos 4.5 or later. Set Kokkos_ROOT to an installation, or add "
                        "Kokkos to your project before isoblock. On Debian, cmake/quickstart.sh fetches one.")
  endif()
  message(STATUS "isoblock: Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")
endif()

set(ISOBLOCK_HAS_DEVICE OFF)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(ISOBLOCK_HAS_DEVICE ON)
endif()

# Looks for a package as ISOBLOCK_WITH_<name> asks. The other arguments go to find_package.
macro(isoblock_find_optional name package)
  set(ISOBLOCK_HAS_${name} OFF)
  if(ISOBLOCK_WITH_${name} STREQUAL "AUTO")
    find_package(${package} QUIET ${ARGN})
  elseif(ISOBLOCK_WITH_${name})
    find_package(${package} REQUIRED ${ARGN})
  endif()
  if(ISOBLOCK_WITH_${name} AND ${package}_FOUND)
    set(ISOBLOCK_HAS_${name} ON)
  endif()
endmacro()

isoblock_find_optional(MPI MPI COMPONENTS CXX)

if(ISOBLOCK_WITH_KERNELS AND (TARGET Kokkos::kokkoskernels OR TARGET KokkosKernels::all_libs))
  set(ISOBLOCK_HAS_KERNELS ON)
else()
  isoblock_find_optional(KERNELS KokkosKernels HINTS ${Kokkos_DIR}/..)
endif()
if(TARGET Kokkos::kokkoskernels)
  set(isoblock_kernels_target Kokkos::kokkoskernels)
else()
  set(isoblock_kernels_target KokkosKernels::all_libs) # its name in Trilinos
endif()

foreach(dependency HDF5 NETCDF PNG MESHOPT GLTF)
  set(ISOBLOCK_HAS_${dependency} OFF)
endforeach()
if(ISOBLOCK_BUILD_IO)
  find_package(Threads REQUIRED)
  find_package(ZLIB REQUIRED)
  if(ISOBLOCK_WITH_HDF5)
    enable_language(C) # FindHDF5 compiles a C program
  endif()
  isoblock_find_optional(HDF5 HDF5 COMPONENTS C HL)
  isoblock_find_optional(NETCDF netCDF CONFIG)
  isoblock_find_optional(PNG PNG)
  isoblock_find_optional(MESHOPT meshoptimizer CONFIG)
  isoblock_find_optional(GLTF TinyGLTF CONFIG)
  if(TARGET TinyGLTF::TinyGLTF)
    set(isoblock_gltf_target TinyGLTF::TinyGLTF) # its name in Debian
  else()
    set(isoblock_gltf_target tinygltf::tinygltf)
  endif()
  if(ISOBLOCK_HAS_HDF5 AND HDF5_IS_PARALLEL)
    find_package(MPI REQUIRED COMPONENTS CXX) # hdf5.h includes mpi.h
  endif()
elseif(ISOBLOCK_BUILD_CLI OR ISOBLOCK_BUILD_EXAMPLES OR ISOBLOCK_BUILD_TESTS)
  message(FATAL_ERROR "isoblock's command line, examples and tests need ISOBLOCK_BUILD_IO=ON")
endif()

# Plans need toml++. It is compiled in, so that users of the library do not need it.
set(ISOBLOCK_HAS_PLAN OFF)
foreach(part PLAN CLI C PYTHON)
  if(NOT ISOBLOCK_BUILD_${part} OR NOT ISOBLOCK_BUILD_IO)
    continue()
  endif()
  find_path(ISOBLOCK_TOML_INCLUDE_DIR toml++/toml.h DOC "The folder that holds toml++/")
  if(ISOBLOCK_TOML_INCLUDE_DIR)
    set(ISOBLOCK_HAS_PLAN ON)
  elseif(NOT ISOBLOCK_BUILD_${part} STREQUAL "AUTO")
    message(FATAL_ERROR "isoblock: ISOBLOCK_BUILD_${part} needs the headers of toml++ 3. Install them (Debian's "
                        "libtomlplusplus-dev), set ISOBLOCK_TOML_INCLUDE_DIR to the folder that holds toml++/, or set "
                        "ISOBLOCK_BUILD_${part}=OFF.")
  endif()
endforeach()
if(ISOBLOCK_BUILD_PLAN AND NOT ISOBLOCK_BUILD_IO)
  message(FATAL_ERROR "isoblock: ISOBLOCK_BUILD_PLAN needs ISOBLOCK_BUILD_IO=ON")
endif()

if(ISOBLOCK_BUILD_CLI OR ISOBLOCK_BUILD_EXAMPLES)
  find_package(CLI11 REQUIRED)
endif()

message(STATUS "isoblock: HDF5 ${ISOBLOCK_HAS_HDF5}, netCDF ${ISOBLOCK_HAS_NETCDF}, libpng ${ISOBLOCK_HAS_PNG}, "
               "meshoptimizer ${ISOBLOCK_HAS_MESHOPT}, tinygltf ${ISOBLOCK_HAS_GLTF}, "
               "MPI ${ISOBLOCK_HAS_MPI}, Kokkos Kernels ${ISOBLOCK_HAS_KERNELS}")
