"""Times ordinary calls beside the plain one, through Python and so through the runtime, with their targets.

    OMP_NUM_THREADS=1 build/bin/python perf/slow_paths.py      NumPy, on 276^3 of smooth noise
    build/bin/python perf/slow_paths.py --gpu                  CuPy, on gyroid 513^3
    build/bin/python perf/slow_paths.py 'closed|periodic'      only the rows that match

A time is the least of some warm calls. A target is a time, or a factor of another row of the same run, which
is then timed too. The times that are targets are for an H100, and for one thread of a Zen 5.
"""

import argparse
import importlib
import itertools
import math
import re
import tempfile
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import isoblock
import numpy as np

Call = Callable[[], Any]


class Target(NamedTuple):
    figure: float
    of: str | None = None  # the row that `figure` is a factor of; with none it is in ms


def times(factor: float, row: str = "plain") -> Target:
    return Target(factor, row)


class Inputs:
    """The fields. Each is made when a row first needs it."""

    def __init__(self, gpu: bool, folder: Path) -> None:
        self.gpu, self.folder = gpu, folder
        self.xp: Any = importlib.import_module("cupy" if gpu else "numpy")
        self.points = 513 if gpu else 276

    def line(self, count: int, period: float = 64) -> Any:
        return (self.xp.arange(count) * (2 * math.pi / period)).astype("float32")

    def waves(self, points: int, shift: float = 0) -> Any:
        """The gyroid. On the host it has no period, which would hide mispredicted branches."""
        xp, line = self.xp, self.line(points) + shift
        x, y, z = line, line[:, None], line[:, None, None]
        if not self.gpu:
            x, y, z = x + 0.9 * xp.sin(0.37 * y), y + 0.9 * xp.sin(0.29 * z), z + 0.9 * xp.sin(0.43 * x)
        return xp.sin(x) * xp.cos(y) + xp.sin(y) * xp.cos(z) + xp.sin(z) * xp.cos(x) - 0.1

    @cached_property
    def field(self) -> Any:
        return self.waves(self.points)

    @cached_property
    def other(self) -> Any:
        return self.waves(self.points, 1)

    @cached_property
    def mesh(self) -> isoblock.Mesh:
        return isoblock.Extractor().extract(self.field, 0.0, inside="below")

    @cached_property
    def nodes(self) -> list[Any]:
        xp, index = self.xp, self.xp.arange(self.points, dtype="float32")
        x, y, z = xp.broadcast_arrays(index, index[:, None], index[:, None, None])
        return [x + xp.sin(0.05 * y), y + xp.sin(0.05 * z), z + xp.sin(0.05 * x)]

    @cached_property
    def make_blocks(self) -> Call:
        """4096 blocks, each an array of its own."""
        size = 32 if self.gpu else 16
        corners = [(x, y, z) for z, y, x in itertools.product(range(0, 16 * size, size), repeat=3)]
        arrays = [self.field[z : z + size, y : y + size, x : x + size].copy() for x, y, z in corners]
        return partial(isoblock.blocks, arrays, corners, cells=(16 * size,) * 3, boundary="open")

    @cached_property
    def plane(self) -> Any:
        line = self.line(16385 if self.gpu else 4097, 256)
        return self.xp.sin(line) * self.xp.cos(line[:, None]) - 0.1

    @cached_property
    def stack(self) -> Any:
        return self.xp.stack([self.waves(64, 0.1 * n) for n in range(64)])


def extracting(field: Any, level: float = 0.0, **options: Any) -> Call:
    return partial(isoblock.extract, field, level, **options)


def as_integers(given: Inputs, dtype: str) -> Call:
    return extracting((given.field * 70 + 128).astype(dtype), 127.5)


def carrying(given: Inputs) -> Call:
    fields = [given.other, given.other + 1, given.other + 2] if given.gpu else [given.other]
    return extracting(given.field, carry=dict(zip("abc", fields, strict=False)))


def along_a_line(given: Inputs) -> Call:
    return extracting(given.xp.sin(given.line(2**28 if given.gpu else 16_000_000, 10_000)), 0.1)


def binned(given: Inputs, by: Any, *ends: float) -> Call:
    return partial(isoblock.measure, given.field, 0.0, bins={"by": by, "count": 64, "range": ends})


def writing(suffix: str) -> Callable[[Inputs], Call]:
    return lambda given: partial(given.mesh.write, given.folder / f"mesh.{suffix}")


def small_picture(given: Inputs) -> Call:
    z, y, x = np.ogrid[-7:8, -7:8, -7:8]
    return partial(isoblock.extract(np.sqrt(x * x + y * y + z * z), 4.5).write, given.folder / "ball.png")


class Row(NamedTuple):
    prepare: Callable[[Inputs], Call]
    on_gpu: Target | None = None
    on_host: Target | None = None
    only: str = ""  # "gpu" or "host", if it means nothing on the other


ROWS = {
    "plain": Row(lambda f: extracting(f.field)),
    "uint8": Row(lambda f: as_integers(f, "uint8"), times(1), times(1)),
    "int16": Row(lambda f: as_integers(f, "int16"), times(1), times(1)),
    "bool": Row(lambda f: extracting(f.field > 0, 0.5), times(1), times(1)),
    "closed": Row(lambda f: extracting(f.field, boundary="closed"), times(1.3), times(1.3)),
    "periodic": Row(lambda f: extracting(f.field, boundary="periodic"), times(1.3), times(1.3)),
    "kept blocks": Row(lambda f: extracting(f.make_blocks()), times(1.5), times(1.5)),
    "making blocks": Row(lambda f: f.make_blocks, Target(8)),
    "new blocks": Row(lambda f: lambda: isoblock.extract(f.make_blocks(), 0.0)),
    "kept curvilinear": Row(
        lambda f: extracting(isoblock.grid(f.field, nodes=f.nodes)), times(2.5), times(2)
    ),
    "new curvilinear": Row(lambda f: extracting(f.field, nodes=f.nodes), None, times(2.5)),
    "temporary array": Row(lambda f: lambda: isoblock.extract(f.xp.hypot(f.field, f.other), 1.0)),
    "formula": Row(
        lambda f: extracting(isoblock.formula("hypot(U, V)", U=f.field, V=f.other), 1.0),
        Target(1.5),
        times(1, "temporary array"),
    ),
    "formula in float": Row(
        lambda f: extracting(isoblock.formula("hypot(U, V)", U=f.field, V=f.other, dtype="float32"), 1.0),
        Target(1.5),
        times(1, "temporary array"),
    ),
    "double vertices": Row(lambda f: extracting(f.field, dtype="float64")),
    "int32": Row(lambda f: as_integers(f, "int32")),
    "closed uint8": Row(lambda f: extracting(f.field > 0, 0.5, boundary="closed")),
    "closed with normals": Row(lambda f: extracting(f.field, boundary="closed", normals=True)),
    "closed, carrying": Row(lambda f: extracting(f.field, boundary="closed", carry={"a": f.other})),
    "normals": Row(lambda f: extracting(f.field, normals=True), Target(1.2), times(2)),
    "carried fields": Row(carrying, Target(1.6), times(1.6)),
    "measure": Row(lambda f: partial(isoblock.measure, f.field, 0.0), times(1), times(1.3)),
    "measure in bins of z": Row(
        lambda f: binned(f, "z", 0, f.points), times(1.5, "measure"), times(1.5, "measure")
    ),
    "measure in bins of f": Row(
        lambda f: binned(f, f.other, -2, 2), times(1.5, "measure"), times(1.5, "measure")
    ),
    "measure an integral": Row(lambda f: partial(isoblock.measure, f.field, 0.0, integrals={"i": f.other})),
    "area": Row(lambda f: f.mesh.measure, Target(0.4)),
    "fingerprint": Row(lambda f: f.mesh.fingerprint, Target(0.4)),
    "2D open": Row(lambda f: extracting(f.plane)),
    "2D closed": Row(lambda f: extracting(f.plane, boundary="closed"), Target(0.8), times(1.3, "2D open")),
    "1D": Row(along_a_line, Target(0.6), Target(8)),
    "64 fields in a loop": Row(lambda f: lambda: [isoblock.extract(one, 0.0) for one in f.stack]),
    "64 fields as a batch": Row(
        lambda f: extracting(f.stack, batch=0), Target(0.5), times(1, "64 fields in a loop")
    ),
    "columns as a batch": Row(lambda f: extracting(f.field[:64], batch=(1, 2))),
    "NumPy on the device": Row(lambda f: extracting(f.field.get(), space="device"), Target(60), only="gpu"),
    "PLY": Row(writing("ply")),
    "STL": Row(writing("stl"), times(2.5, "PLY"), times(2.5, "PLY")),
    "vtkhdf": Row(writing("vtkhdf"), None, Target(40), only="host"),
    "to_pyvista": Row(lambda f: f.mesh.to_pyvista, None, Target(5), only="host"),
    "PNG": Row(small_picture, None, Target(30), only="host"),
}


def least_ms(call: Call, clock: Callable[[], float], seconds: float) -> float:
    """Of as many calls as fit in `seconds`, after one that warms up unless it takes that long itself."""
    found: list[float] = []
    while sum(found) < seconds or (len(found) < 2 and found[0] < 4 * seconds):
        start = clock()
        call()
        found.append(max(clock() - start, 1e-6))
    return 1e3 * min(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="?", default="", help="a regular expression for the rows' names")
    parser.add_argument("--gpu", action="store_true", help="CuPy arrays, and the H100's sizes and targets")
    parser.add_argument("--cpu-time", action="store_true", help="not wall time: for a busy machine")
    parser.add_argument("--seconds", type=float, default=0.25, help="how long each row is repeated")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu_time else time.perf_counter

    with tempfile.TemporaryDirectory() as folder:
        given = Inputs(arguments.gpu, Path(folder))
        found: dict[str, float] = {}

        def report(name: str) -> float:
            if name in found:
                return found[name]
            row = ROWS[name]
            target = row.on_gpu if given.gpu else row.on_host
            limit = target and target.figure * (report(target.of) if target.of else 1)
            call = row.prepare(given)
            if given.gpu:
                given.xp.cuda.Device().synchronize()
            ms = found[name] = least_ms(call, clock, arguments.seconds)
            line = f"{name:22}{ms:10.2f}{ms / found['plain']:10.2f}"
            if target and limit:
                why = f" ({target.figure:g} x {target.of})" if target.of else ""
                line += f"{limit:10.2f}  {'met' if ms <= limit else 'MISSED'}{why}"
            print(line, flush=True)
            return ms

        print(f"{'On ' + isoblock.back_end:22}{'ms':>10}{'x plain':>10}{'target':>10}")
        report("plain")
        for name, row in ROWS.items():
            if re.search(arguments.rows, name) and row.only in ("", "gpu" if given.gpu else "host"):
                try:
                    report(name)
                except ImportError as error:
                    print(f"{name:22}needs {error.name}")


if __name__ == "__main__":
    main()
