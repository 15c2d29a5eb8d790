"""VTK's flying edges, scikit-image and contourpy on stored fields, with no normals where they can."""

import importlib
import re
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from comparison.results import Result

Field = NDArray[np.floating[Any]]
Counts = tuple[int | None, int]  # of vertices, unless the tool repeats some, and of simplices
Extraction = Callable[[], Counts]


def tori(points: int) -> Field:
    line = np.linspace(-1.2, 1.2, points, dtype=np.float32)
    a, b, c = line[None, :] ** 2, (1.05 * line[:, None]) ** 2, 0.85**2
    wave = 0.05 * np.sin(3 * line) - 0.01
    field = np.empty((points,) * 3, np.float32)
    for k, d in enumerate((1.10 * line) ** 2):
        rings = ((a + b - c) ** 2 + (d - 1) ** 2) * ((b + d - c) ** 2 + (a - 1) ** 2)
        field[k] = rings * ((d + a - c) ** 2 + (b - 1) ** 2) + wave
    return field


def gyroid_angles(points: int, warped_axis: int | None = None) -> NDArray[np.float64]:
    steps = np.arange(points, dtype=np.float64)
    angles = 2 * np.pi / 64 * steps
    if warped_axis is None:
        return angles
    return angles * (0.93 + 0.07 * warped_axis) + 1.3 * np.sin(0.023 * (warped_axis + 1.7) * steps)


def gyroid_planes(x: Field, y: Field, z: Field, dtype: type[np.floating[Any]] = np.float32) -> Field:
    field = np.empty((len(z), len(y), len(x)), dtype)
    in_plane = np.sin(x) * np.cos(y)[:, None] - 0.1
    for k, angle in enumerate(z):
        field[k] = in_plane + np.sin(y)[:, None] * np.cos(angle) + np.sin(angle) * np.cos(x)
    return field


def gyroid(points: int) -> Field:
    angles = gyroid_angles(points)
    return gyroid_planes(angles, angles, angles)


def warped(points: int) -> Field:
    return gyroid_planes(gyroid_angles(points, 0), gyroid_angles(points, 1), gyroid_angles(points, 2))


def warped_plane(points: int) -> Field:
    """In double, which contourpy would convert to."""
    planes = gyroid_planes(gyroid_angles(points, 0), gyroid_angles(points, 1), np.zeros(1), np.float64)
    return planes.reshape(points, points)


def flying_edges_filter(field: Field, threads: int) -> Any:
    vtk = importlib.import_module("vtk")
    if vtk.vtkSMPTools.GetBackend() == "Sequential":
        vtk.vtkSMPTools.SetBackend("STDThread")
    vtk.vtkSMPTools.Initialize(threads)
    image = vtk.vtkImageData()
    image.SetDimensions(*field.shape[::-1])
    image.GetPointData().SetScalars(
        importlib.import_module("vtk.util.numpy_support").numpy_to_vtk(field.ravel())
    )
    edges = vtk.vtkFlyingEdges3D()
    edges.SetInputData(image)
    edges.SetValue(0, 0.0)
    edges.ComputeNormalsOff()
    edges.ComputeGradientsOff()
    edges.ComputeScalarsOff()
    return edges


def flying_edges(field: Field, threads: int) -> tuple[Extraction, str]:
    vtk = importlib.import_module("vtk")
    edges = flying_edges_filter(field, threads)

    def extract() -> tuple[int, int]:
        edges.Modified()
        edges.Update()
        return edges.GetOutput().GetNumberOfPoints(), edges.GetOutput().GetNumberOfCells()

    used = vtk.vtkSMPTools.GetEstimatedNumberOfThreads()
    return extract, f"{vtk.vtkVersion.GetVTKVersion()}, {vtk.vtkSMPTools.GetBackend()}, {used} threads"


def marching_cubes(field: Field, _threads: int) -> tuple[Extraction, str]:
    skimage = importlib.import_module("skimage")

    def extract() -> tuple[int, int]:
        vertices, triangles, _, _ = skimage.measure.marching_cubes(field, 0.0)
        return len(vertices), len(triangles)

    return extract, f"{skimage.__version__}, 1 thread, with normals"


def contour_lines(field: Field, threads: int) -> tuple[Extraction, str]:
    """Making the generator is not timed. It joins the segments into lines, which isoblock's call does not."""
    contourpy = importlib.import_module("contourpy")
    name = "threaded" if threads > 1 else "serial"
    sharing = {"total_chunk_count": 4 * threads, "thread_count": threads} if threads > 1 else {}
    generator = contourpy.contour_generator(z=field, name=name, line_type="ChunkCombinedOffset", **sharing)

    def extract() -> Counts:
        _, chunks = generator.lines(0.0)
        return None, sum(int(starts[-1]) - (len(starts) - 1) for starts in chunks if starts is not None)

    return extract, f"{contourpy.__version__}, {name}, {generator.thread_count} threads"


def timed(extract: Extraction) -> tuple[float, Counts]:
    """The median of up to nine warm calls, in ms; of fewer where they take seconds."""
    counts = extract()
    seconds: list[float] = []
    while len(seconds) < 9 and sum(seconds) < 5:
        start = time.perf_counter()
        extract()
        seconds.append(time.perf_counter() - start)
    return 1e3 * statistics.median(seconds), counts


VOLUMES = [(make, "f32", points) for make in (tori, gyroid, warped) for points in (129, 513)]
PLANES = [(warped_plane, "f64", points) for points in (1025, 4097)]
TOOLS = {
    "vtk": (flying_edges, VOLUMES),
    "scikit-image": (marching_cubes, VOLUMES),
    "contourpy": (contour_lines, PLANES),
}


def measure(tool: str, wanted: re.Pattern[str], threads: int) -> Iterator[Result]:
    prepare, fields = TOOLS[tool]
    for make_field, number, points in fields:
        workload = f"sampled/{make_field.__name__}/{number}/{points}"
        if not wanted.search(workload):
            continue
        try:
            extract, settings = prepare(make_field(points), threads)
            ms, (vertices, simplices) = timed(extract)
            yield Result(tool, workload, ms, vertices, simplices, settings=settings)
        except Exception as error:  # noqa: BLE001 - another library's failure is a result
            yield Result(tool, workload, error=repr(error))
