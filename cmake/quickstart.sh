#!/usr/bin/env bash
# From a fresh checkout to a first mesh, or to passing tests.
#
#   cmake/quickstart.sh [CMAKE OPTION...]        builds and runs a small simulation, then builds the command line
#                                                and build/bin/python
#   cmake/quickstart.sh test [CMAKE OPTION...]   builds all that the dependencies allow, and runs its tests
#   cmake/quickstart.sh packages                 only installs the packages that those need
#
# It installs missing Debian packages. It uses the Kokkos in Kokkos_ROOT, else one that CMake finds, else
# Debian's, which it unpacks into .deps.
set -euo pipefail

fail() {
  echo "quickstart.sh: $*" >&2
  exit 1
}

mode=run
if [[ ${1:-} == test || ${1:-} == packages ]]; then
  mode=$1
  shift
fi
[[ ${1:--D} == -[DGU]* ]] || fail "usage: cmake/quickstart.sh [test|packages] [-DOPTION=VALUE...]"
options=(-DISOBLOCK_NATIVE=ON -DISOBLOCK_UNITY_TESTS=ON -DISOBLOCK_BUILD_PYTHON=AUTO "$@")
kokkos=${Kokkos_ROOT:+$(realpath -m "$Kokkos_ROOT")}
cd "$(dirname "$0")/.."
cores=$(env -u OMP_NUM_THREADS nproc)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}

install_packages() {
  local packages=(g++ gfortran cmake ninja-build libhdf5-dev libnetcdf-dev libpng-dev libopenmpi-dev openmpi-bin
    zlib1g-dev libmeshoptimizer-dev libtinygltf-dev pkg-config libcli11-dev libtomlplusplus-dev nlohmann-json3-dev
    libgtest-dev libbenchmark-dev python3-dev python3-venv)
  if [[ $mode != run ]]; then
    packages+=(git libglfw3-dev libopengl-dev libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri)
  fi
  cmake/system_packages.sh "${packages[@]}" || echo "Going on with what is installed."
  command -v cmake >/dev/null || fail "CMake 3.22 or later is needed"
}

# Python's packages go into a private folder. yt reads most of its formats with h5py.
prepare_python() {
  local venv=$PWD/.deps/venv packages=(h5py 'nanobind>=3.1' numpy yt)
  if [[ $mode != run ]]; then
    packages+=(astropy mpi4py netCDF4 pillow pytest pyvista scikit-build-core scipy trimesh vtk xarray zarr)
  fi
  echo "Installing any missing Python packages into .deps/venv"
  if { [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"; } &&
    "$venv/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check --retries 1 "${packages[@]}"; then
    options=("-DISOBLOCK_PYTHON=$venv/bin/python" "${options[@]}")
  else
    echo "Going on with the system's Python. What needs a package that it lacks is left out."
  fi
}

configure_with() {
  # CMake would keep the Kokkos that it found before.
  if [[ ! -e build/kokkos-root || $(<build/kokkos-root) != "$1" ]]; then
    rm -rf build/CMakeCache.txt build/CMakeFiles
    mkdir -p build
    echo "$1" >build/kokkos-root
  fi
  cmake -S . -B build ${1:+"-DKokkos_ROOT=$1"} "${options[@]}"
}

configure() {
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  if [[ -z $kokkos ]]; then
    if [[ ! -d .deps/kokkos ]] && configure_with "" &>/dev/null; then return; fi
    kokkos=$PWD/.deps/kokkos
    cmake/debian_kokkos.sh openmp "$kokkos" ||
      fail "no Kokkos. Install Kokkos 4.5 or later as docs/building.md shows, set Kokkos_ROOT to it, and run this again."
  fi
  configure_with "$kokkos"
}

first_mesh() {
  command -v mpirun >/dev/null || fail "the simulation needs MPI, and mpirun is missing"
  cmake --build build --parallel "$jobs" --target insitu_droplets
  rm -rf build/droplets
  # Open MPI otherwise refuses to run as root, as in a container, or with more ranks than cores.
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none \
    OMP_PROC_BIND=false OMP_NUM_THREADS=$((cores > 8 ? 4 : (cores + 1) / 2)) \
    mpirun -np 2 build/bin/insitu_droplets --points 64 --steps 1000 --output build/droplets
  local meshes=("$PWD"/build/droplets/*.pvd)
  [[ -e ${meshes[0]} ]] || fail "the simulation wrote no mesh"
  printf '\nAfter %d s, the mesh is ready for ParaView or VisIt: %s\n\n' "$SECONDS" "${meshes[0]}"

  echo "Building the command line, to extract from your own files"
  cmake --build build --parallel "$jobs" --target isoblock_cli
  prepare_python
  configure
  if [[ -e build/bin/python ]]; then cmake --build build --parallel "$jobs" --target isoblock_python; fi
  printf '\nThe mesh:         %s\nThe command line: %s --help\n' "${meshes[0]}" "$PWD/build/bin/isoblock"
  if [[ -e build/bin/python ]]; then echo "Python:           $PWD/build/bin/python, with isoblock, NumPy and yt"; fi
}

install_packages
[[ $mode != run ]] && prepare_python
[[ $mode == packages ]] && exit
configure
if [[ $mode == test ]]; then
  cmake --build build --parallel "$jobs"
  ctest --test-dir build --parallel "$jobs" --output-on-failure --no-tests=error
else
  first_mesh
fi
