"""Runs isoblock_perf, one process for each workload, so that a failure loses only its own result."""

import json
import os
import re
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from comparison.results import Result

MS_PER_UNIT = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3}


def workload_of(benchmark: str) -> str:
    """The name without what Google Benchmark appends to it."""
    return re.sub(
        r"/(manual_time|real_time|(iterations|repeats|min_time|min_warmup_time):[^/]*)", "", benchmark
    )


def result_of(workload: str, rows: list[dict[str, Any]]) -> Result:
    rows = [row for row in rows if row["run_type"] == "iteration"]
    first = rows[0]
    if first.get("error_occurred"):
        return Result("isoblock", workload, error=first["error_message"])
    ms = statistics.median(
        row.get("median_ms", row["real_time"] * MS_PER_UNIT[row["time_unit"]]) for row in rows
    )
    vertices, simplices = (
        round(first[count]) if count in first else None for count in ("vertices", "simplices")
    )
    return Result("isoblock", workload, ms, vertices, simplices, first.get("floor_ms"))


def measure(program: Path, wanted: re.Pattern[str], threads: int) -> Iterator[Result]:
    def output_of(*options: str) -> str:
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
        return subprocess.check_output([str(program), *options], env=environment, text=True)

    for benchmark in output_of("--benchmark_list_tests").split():
        workload = workload_of(benchmark)
        if not wanted.search(workload):
            continue
        try:
            output = output_of(f"--benchmark_filter=^{benchmark}$", "--benchmark_format=json")
            result = result_of(workload, json.loads(output)["benchmarks"])
            if not result.error.startswith("skipped"):
                yield result
        except (subprocess.CalledProcessError, json.JSONDecodeError) as error:
            yield Result("isoblock", workload, error=str(error))
