#!/usr/bin/env python3
"""Time isoblock and the other extractors that are installed, on the same fields, and check their counts."""

import argparse
import importlib.util
import os
import platform
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from comparison import isoblock_runs, report, results
from comparison.results import Result, Run

MODULES = {"cupmb": "cupmb", "vtk": "vtk", "scikit-image": "skimage", "contourpy": "contourpy"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--perf", type=Path, default=Path("build/bin/isoblock_perf"), help="the benchmark program"
    )
    parser.add_argument(
        "--cli",
        type=Path,
        help="the command line; with it, the whole jobs are timed in place of single calls",
    )
    parser.add_argument(
        "--tools", nargs="+", choices=["isoblock", *MODULES], help="default: all that are installed"
    )
    parser.add_argument("--filter", type=re.compile, help="the workloads, as a regex")
    parser.add_argument(
        "--threads",
        type=int,
        default=len(os.sched_getaffinity(0)),
        help="for each tool that takes them",
    )
    parser.add_argument(
        "--label", default=platform.machine(), help="the hardware, for the table and the chart"
    )
    parser.add_argument("--json", type=Path, help="where to save the results")
    parser.add_argument("--chart", type=Path, help="where to draw them: .png or .svg")
    parser.add_argument("--load", type=Path, nargs="+", help="report these saved results and run nothing")
    arguments = parser.parse_args()
    if arguments.filter is None:
        arguments.filter = re.compile("^job/gyroid/513/" if arguments.cli else "^(sampled|analytic)/")
    if arguments.tools is None:
        arguments.tools = [
            "isoblock",
            *(tool for tool, name in MODULES.items() if importlib.util.find_spec(name)),
        ]
    for tool in arguments.tools:
        if tool in MODULES and not importlib.util.find_spec(MODULES[tool]):
            parser.error(f"--tools: {tool} is not installed")
    option, program = ("--cli", arguments.cli) if arguments.cli else ("--perf", arguments.perf)
    if not arguments.load and "isoblock" in arguments.tools and not program.is_file():
        parser.error(f"{option}: there is no program {program}")
    if arguments.threads < 1:
        parser.error("--threads must be at least 1")
    return arguments


def measure(tool: str, arguments: argparse.Namespace) -> Iterator[Result]:
    if arguments.cli:
        from comparison import job_runs

        return job_runs.measure(tool, arguments.cli.resolve(), arguments.filter, arguments.threads)
    if tool == "isoblock":
        return isoblock_runs.measure(arguments.perf.resolve(), arguments.filter, arguments.threads)
    if tool == "cupmb":
        from comparison import cupmb_runs

        return cupmb_runs.measure(arguments.filter)
    from comparison import host_runs

    return host_runs.measure(tool, arguments.filter, arguments.threads)


def run_all(arguments: argparse.Namespace) -> Run:
    run = Run(arguments.label, arguments.threads, [])
    for tool in arguments.tools:
        for result in measure(tool, arguments):
            print(
                f"{tool} {result.workload}: {result.error or f'{result.ms:.4g} ms'}",
                file=sys.stderr,
                flush=True,
            )
            run.results.append(result)
            if arguments.json:  # after each result, so that an interrupted run keeps what it has
                results.save(run, arguments.json)
    return run


def main() -> int:
    arguments = parse_arguments()
    runs = [results.load(path) for path in arguments.load] if arguments.load else [run_all(arguments)]
    problems = [problem for run in runs for problem in results.problems(run)]
    for run in runs:
        print(report.table(run), end="\n\n")
    for problem in problems:
        print(problem, file=sys.stderr)
    if arguments.chart:
        report.draw_chart(runs, arguments.filter, arguments.chart)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
