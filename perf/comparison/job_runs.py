"""The whole job: from a .npy file in the page cache to the command's exit, and to a synced output."""

import importlib
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from comparison.host_runs import flying_edges_filter, gyroid
from comparison.results import Result

Job = Callable[[Path, str], tuple[int, int]]  # of the field's file and the variant; gives the mesh's counts
VARIANTS = {"isoblock": ("none", "vtp", "components"), "vtk": ("none", "vtp")}
REPEATS = 5


def command_line(program: Path, threads: int) -> Job:
    def job(field: Path, variant: str) -> tuple[int, int]:
        extras = {"none": [], "vtp": ["-o", str(field.with_suffix(".vtp"))], "components": ["--components"]}
        command = [str(program), "extract", str(field), "--level", "0", *extras[variant]]
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
        summary = subprocess.check_output(command, env=environment, text=True)
        vertices, triangles = re.findall(r"(\d+) vertices, (\d+) triangles", summary)[0]
        return int(vertices), int(triangles)

    return job


def vtk_script(threads: int) -> Job:
    """Starting Python and importing VTK are not counted."""
    vtk = importlib.import_module("vtk")

    def job(field: Path, variant: str) -> tuple[int, int]:
        edges = flying_edges_filter(np.load(field), threads)
        edges.Update()
        mesh = edges.GetOutput()
        if variant == "vtp":
            writer = vtk.vtkXMLPolyDataWriter()
            writer.SetFileName(str(field.with_suffix(".vtp")))
            writer.SetInputData(mesh)
            writer.SetCompressorTypeToNone()
            writer.EncodeAppendedDataOff()
            writer.Write()
            with field.with_suffix(".vtp").open("rb+") as written:
                os.fsync(written.fileno())
        return mesh.GetNumberOfPoints(), mesh.GetNumberOfCells()

    return job


def floor_ms(field: Path) -> float:
    """Reading the field once, and writing and syncing the bytes of the output that lies beside it, if any."""
    output = field.with_suffix(".vtp")
    contents = output.read_bytes() if output.exists() else b""
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    np.load(field)
    with output.open("wb") as copy:
        copy.write(contents)
        copy.flush()
        os.fsync(copy.fileno())
    return 1e3 * (time.perf_counter() - start)


def timed(tool: str, workload: str, job: Job, field: Path, variant: str) -> Result:
    seconds = []
    for _ in range(REPEATS):
        field.with_suffix(".vtp").unlink(missing_ok=True)
        start = time.perf_counter()
        vertices, simplices = job(field, variant)
        seconds.append(time.perf_counter() - start)
    floor = floor_ms(field) if tool == "isoblock" else None
    spread = f"{1e3 * min(seconds):.0f} to {1e3 * max(seconds):.0f} ms"
    return Result(tool, workload, 1e3 * statistics.median(seconds), vertices, simplices, floor, spread)


def measure(tool: str, program: Path, wanted: re.Pattern[str], threads: int) -> Iterator[Result]:
    """The files go to a temporary folder, which TMPDIR places."""
    for points in (129, 513, 769):
        workloads = {variant: f"job/gyroid/{points}/{variant}" for variant in VARIANTS.get(tool, ())}
        workloads = {variant: workload for variant, workload in workloads.items() if wanted.search(workload)}
        if not workloads:
            continue
        job = command_line(program, threads) if tool == "isoblock" else vtk_script(threads)
        with tempfile.TemporaryDirectory() as folder:
            field = Path(folder) / "gyroid.npy"
            with field.open("wb") as file:
                np.save(file, gyroid(points))
                os.fsync(file.fileno())
            for variant, workload in workloads.items():
                try:
                    yield timed(tool, workload, job, field, variant)
                except (subprocess.CalledProcessError, OSError) as error:
                    yield Result(tool, workload, error=str(error))
