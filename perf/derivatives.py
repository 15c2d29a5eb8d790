"""Times the Q-criterion and its surface, beside VTK on the host or CuPy on a GPU.

    OMP_NUM_THREADS=1 build/bin/python perf/derivatives.py     NumPy floats, 256^3
    build/bin/python perf/derivatives.py --gpu                 CuPy floats, 512^3

A time is the least of some warm calls, and with one thread it is CPU time. The targets are 3 times the speed
of VTK's gradient filter and flying edges, and 2 ms on an H100.
"""

import argparse
import importlib
import itertools
import math
import os
import time
from collections.abc import Callable
from typing import Any

import isoblock

LEVEL = 2.0
Q = "q_criterion(u, v, w)"


def best_ms(call: Callable[[], Any], repeats: int, clock: Callable[[], float]) -> float:
    call()
    times = []
    for _ in range(repeats):
        start = clock()
        call()
        times.append(clock() - start)
    return 1e3 * min(times)


def velocity(xp: Any, size: int) -> dict[str, Any]:
    """The Taylor-Green vortex twice over along each axis, in an ABC flow that bends its tubes."""
    x = (xp.arange(size) * (2 * math.pi / size)).astype("float32")
    y, z = x[:, None], x[:, None, None]
    sin, cos = xp.sin, xp.cos
    return {
        "u": sin(2 * x) * cos(2 * y) * cos(2 * z) + 0.3 * (sin(z) + cos(y)),
        "v": -cos(2 * x) * sin(2 * y) * cos(2 * z) + 0.3 * (sin(x) + cos(z)),
        "w": 0.3 * (sin(y) + cos(x)) + 0 * z,
    }


def with_vtk(flow: dict[str, Any], spacing: float) -> Callable[[], int]:
    vtk, numpy = importlib.import_module("vtk"), importlib.import_module("numpy")
    vtk.vtkSMPTools.SetBackend("STDThread")
    vtk.vtkSMPTools.Initialize(int(os.environ.get("OMP_NUM_THREADS", 0)))
    vectors = numpy.stack(list(flow.values()), -1).reshape(-1, 3)
    image = vtk.vtkImageData(dimensions=flow["u"].shape, spacing=[spacing] * 3)
    image.GetPointData().SetVectors(
        importlib.import_module("vtk.util.numpy_support").numpy_to_vtk(vectors, True)
    )
    gradient = vtk.vtkGradientFilter(compute_gradient=False, compute_q_criterion=True)
    gradient.SetInputData(image)
    gradient.SetInputScalars(0, vtk.vtkDataSetAttributes.VECTORS)
    edges = vtk.vtkFlyingEdges3D(compute_normals=False, compute_gradients=False, compute_scalars=False)
    edges.SetInputConnection(gradient.GetOutputPort())
    edges.SetInputArrayToProcess(0, 0, 0, 0, "Q-criterion")
    edges.SetValue(0, LEVEL)

    def run() -> int:
        gradient.Modified()
        edges.Update()
        return int(edges.GetOutput().GetNumberOfCells())

    return run


def with_cupy(xp: Any, flow: dict[str, Any], spacing: float) -> Callable[[], int]:
    def run() -> int:
        g = [xp.gradient(flow[name], spacing)[::-1] for name in "uvw"]
        q = -0.5 * sum(g[i][j] * g[j][i] for i, j in itertools.product(range(3), repeat=2))
        return isoblock.extract(q, LEVEL, spacing=spacing).simplex_count

    return run


def cases(xp: Any, flow: dict[str, Any], spacing: float) -> dict[str, Callable[[], isoblock.Field]]:
    size = len(flow["u"])

    def on_blocks(side: int) -> isoblock.Field:
        n = size // side
        lower = [corner[::-1] for corner in itertools.product(range(0, size, side), repeat=3)]
        cut = {
            name: array.reshape((n, side) * 3).transpose(0, 2, 4, 1, 3, 5).reshape(-1, side, side, side)
            for name, array in flow.items()
        }
        cut["u"] = isoblock.blocks(cut["u"], lower, cells=[size] * 3, spacing=spacing)
        return isoblock.formula(Q, **cut)

    def on_faces() -> isoblock.Field:
        wider = [
            xp.concatenate([array, array.take([0], 2 - a)], 2 - a) for a, array in enumerate(flow.values())
        ]
        faces: dict[str, Any] = dict(zip(flow, map(isoblock.staggered, wider, "xyz"), strict=True))
        return isoblock.formula(Q, spacing=spacing, **faces)

    def of(text: str, **options: Any) -> Callable[[], isoblock.Field]:
        return lambda: isoblock.formula(text, spacing=spacing, **flow, **options)

    return {
        "Q": of(Q),
        "Q, in float": of(Q, dtype="float32"),
        "Q, periodic": of(Q, boundary="periodic"),
        "Q, periodic, float": of(Q, boundary="periodic", dtype="float32"),
        "Q, of formulas": of("q_criterion(1 * u, 1 * v, 1 * w)"),
        "Q, staggered": on_faces,
        "Q, blocks of 64^3": lambda: on_blocks(64),
        "-lambda2": of("-lambda2(u, v, w)"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--size", type=int, help="samples along each axis, a multiple of 64")
    arguments = parser.parse_args()
    xp = importlib.import_module("cupy" if arguments.gpu else "numpy")
    size = arguments.size or (512 if arguments.gpu else 256)
    flow, spacing = velocity(xp, size), 2 * math.pi / size
    repeats = 10 if arguments.gpu else 3
    is_one_thread = os.environ.get("OMP_NUM_THREADS") == "1" and not arguments.gpu
    clock = time.process_time if is_one_thread else time.perf_counter

    other = with_cupy(xp, flow, spacing) if arguments.gpu else with_vtk(flow, spacing)
    baseline = best_ms(other, 2, clock)
    print(
        f"{size}^3 floats\n{'CuPy' if arguments.gpu else 'VTK':20}{baseline:10.2f} ms {other():10} triangles"
    )
    for name, make in cases(xp, flow, spacing).items():

        def run(field: isoblock.Field = make()) -> int:  # noqa: B008 - each case has its own
            return isoblock.extract(field, LEVEL).simplex_count

        ms = best_ms(run, repeats, clock)
        print(f"{name:20}{ms:10.2f} ms {run():10} triangles {baseline / ms:6.1f} times as fast")


if __name__ == "__main__":
    main()
