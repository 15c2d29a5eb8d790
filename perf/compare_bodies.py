#!/usr/bin/env python3
"""Time the census of the 512³ spray on one thread of the host, beside connected-components-3d."""

import argparse
import importlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

WIDTH = 512


def time_isoblock(program: Path, columns: str) -> tuple[float, int]:
    """The processor's time in ms for a warm call, and the number of bodies."""
    run = subprocess.run(
        [program, f"--benchmark_filter=^bodies/spray/{WIDTH}/{columns}$", "--benchmark_format=json"],
        env={**os.environ, "OMP_NUM_THREADS": "1", "OMP_PROC_BIND": "false"},
        stdout=subprocess.PIPE,
        check=True,
    )
    result = json.loads(run.stdout)["benchmarks"][0]
    return result["cpu_time"], int(result["bodies"])


def time_peer() -> tuple[float, int]:
    """The same for the best of two calls, which give counts, centroids and boxes, and no mean."""
    cc3d = importlib.import_module("cc3d")
    wave = np.cos(2 * np.pi * np.arange(WIDTH) / 16).astype(np.float32)
    spray = wave[:, None, None] + wave[:, None] + wave + np.float32(1.6)
    times = []
    for _ in range(2):
        start = time.process_time()
        labels, count = cc3d.connected_components(spray <= 0, connectivity=6, return_N=True)
        cc3d.statistics(labels)
        times.append(1e3 * (time.process_time() - start))
    return min(times), count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--perf", type=Path, default=Path("build/bin/isoblock_perf"), help="the benchmark program"
    )
    program = parser.parse_args().perf.resolve()
    peer_ms, peer_bodies = time_peer()
    print(f"connected-components-3d: {peer_ms:.0f} ms, {peer_bodies} bodies")
    for columns in ["sums", "all"]:
        ms, bodies = time_isoblock(program, columns)
        print(f"isoblock, {columns}: {ms:.0f} ms, {bodies} bodies, {peer_ms / ms:.1f} times as fast")
        if bodies != peer_bodies:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
