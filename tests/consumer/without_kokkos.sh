#!/usr/bin/env bash
# without_kokkos.sh c|fortran SOURCE BUILD EXPECTED COMPILER [FLAG...]
# Builds an in situ example from a moved installation, with that compiler alone: once by pkg-config, and once by
# CMake. On one rank and on three, it must print what the program EXPECTED prints.
set -euo pipefail
language=$1 source=$2 build=$3 expected=$4 compiler=$5
shift 5
command -v pkg-config >/dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$CMAKE" --install "$build" --prefix "$work/staged" >/dev/null
mv staged prefix
cp -r "$source/tests/consumer/project_without_kokkos" project
cp "$source/examples/insitu_$language"/main.* project
cp "$source/examples/insitu_$language/droplets.toml" .
if [[ $HAS_PNG == 0 ]]; then sed -i 's/, "[^"]*\.png"//' droplets.toml; fi

case $language in
  c) package=isoblock name=C ;;
  fortran) package=isoblock-fortran name=Fortran ;;
esac
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name isoblock.pc)")
export PKG_CONFIG_PATH
# shellcheck disable=SC2046,SC2086 # the words are flags
"$compiler" "$@" project/main.* $(pkg-config --cflags --libs $package) $MPI_FLAGS -o by_pkg_config
"$CMAKE" -S project -B built "-DLANGUAGE=$name" "-DCMAKE_${name}_COMPILER=$compiler" "-DCMAKE_${name}_FLAGS=$*" \
  "-DCMAKE_PREFIX_PATH=$work/prefix"
"$CMAKE" --build built

"$expected" | tee expected.txt
[[ $(grep -c ' 2 droplets' expected.txt) == 4 ]]
"$MPIEXEC" -n 3 ./by_pkg_config | diff -i expected.txt -
"$MPIEXEC" -n 1 built/by_cmake | diff -i expected.txt -
[[ $(grep -c timestep surfaces/droplets.pvd) -ge 4 ]]
# The second run was a restart from the beginning.
[[ $(wc -l <surfaces/droplets.csv) == 9 && $(wc -l <surfaces/liquid.csv) == 5 ]]
if grep -q png droplets.toml; then [[ $(find surfaces -name '*.png' | wc -l) == 4 ]]; fi
