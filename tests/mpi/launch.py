"""Starts the programs under test."""

import os
import subprocess


def launch(
    ranks: int, program: str, *arguments: object, **environment: str
) -> subprocess.CompletedProcess[str]:
    """Runs a program of build/bin under MPI, or by itself if `ranks` is 0."""
    launcher = [os.environ["ISOBLOCK_MPIEXEC"], "-n", str(ranks)] if ranks > 0 else []
    return subprocess.run(
        [*launcher, f"{os.environ['ISOBLOCK_BIN_DIR']}/{program}", *map(str, arguments)],
        # Open MPI keeps memory until the process ends, which LeakSanitizer would report.
        env=os.environ | {"LSAN_OPTIONS": "detect_leaks=0", "OMP_NUM_THREADS": "1"} | environment,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
