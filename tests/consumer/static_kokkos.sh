#!/usr/bin/env bash
# static_kokkos.sh SOURCE COMPILER
# A static Kokkos that cannot go into a shared library costs a project isoblock::c, with a message, and nothing else.
# So does a missing toml++, unless isoblock::c was asked for.
# The Kokkos here is a mock, both installed and as a part of the project.
set -euo pipefail
source=$1 compiler=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo 'thread_local int calls; int count_call() { return ++calls; }' >core.cpp
for kind in PIE PIC; do
  "$compiler" -O1 -f$kind -c core.cpp
  ar rc lib$kind.a core.o
done
cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.22)
project(parent CXX)
set(Kokkos_VERSION 4.7.0)
if(IS_INSTALLED)
  add_library(Kokkos::kokkoscore STATIC IMPORTED)
  set_target_properties(Kokkos::kokkoscore PROPERTIES IMPORTED_LOCATION "$work/lib\${KIND}.a")
else()
  add_library(core STATIC core.cpp)
  add_library(Kokkos::kokkoscore ALIAS core)
  string(COMPARE EQUAL \${KIND} PIC is_pic)
  set_target_properties(core PROPERTIES POSITION_INDEPENDENT_CODE \${is_pic})
endif()
add_library(Kokkos::kokkos INTERFACE IMPORTED)
add_subdirectory("$source" isoblock)
if(TARGET isoblock::c)
  message(STATUS "parent: has the shared library")
elseif(TARGET isoblock::runtime)
  message(STATUS "parent: has the rest")
endif()
CMAKE

configure() {
  "$CMAKE" -S . -B build "-DCMAKE_CXX_COMPILER=$compiler" -DISOBLOCK_BUILD_{C,RUNTIME}=ON \
    -DISOBLOCK_WITH_{HDF5,NETCDF,PNG,MESHOPT,GLTF,MPI,KERNELS}=OFF "$@" | tee log
}
for is_installed in ON OFF; do
  configure -DIS_INSTALLED=$is_installed -DKIND=PIE
  grep -q 'leaving out C and Fortran.*CMAKE_POSITION_INDEPENDENT_CODE=ON' log
  grep -q 'has the rest' log
  configure -DIS_INSTALLED=$is_installed -DKIND=PIC
  grep -q 'has the shared library' log
done

configure -DISOBLOCK_TOML_INCLUDE_DIR=OFF -DISOBLOCK_BUILD_C=AUTO
grep -q 'leaving out C and Fortran, which need toml++' log
grep -q 'has the rest' log
if configure -DISOBLOCK_TOML_INCLUDE_DIR=OFF 2>errors; then exit 1; fi
grep -q 'ISOBLOCK_BUILD_C needs the headers of toml++' errors
