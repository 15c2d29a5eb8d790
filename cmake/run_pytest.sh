#!/usr/bin/env bash
# run_pytest.sh PYTHON MODULE[,MODULE...] FILE...
# Runs pytest, or exits with 77, CTest's "skipped", where PYTHON lacks a module. With
# ISOBLOCK_REQUIRE_PYTHON set, that is a failure.
set -euo pipefail
python=$1 modules=$2
shift 2
finder='import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1].split(","))))'
if ! "$python" -c "$finder" "pytest,$modules"; then
  echo "This test needs a Python with pytest,$modules. Set ISOBLOCK_PYTHON, or run cmake/quickstart.sh test."
  [[ -z ${ISOBLOCK_REQUIRE_PYTHON:-} ]] || exit 1
  exit 77
fi
exec "$python" -m pytest -q -rs -p no:cacheprovider "$@"
