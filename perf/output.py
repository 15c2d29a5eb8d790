#!/usr/bin/env python3
"""What compression and simplification give, and what they cost. It needs PyVista."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import isoblock
import numpy as np
from scipy.ndimage import gaussian_filter


def fields(size: int) -> dict[str, np.ndarray]:
    z, y, x = np.ogrid[:size, :size, :size]
    u, v, w = (2 * np.pi / 64 * axis for axis in (x, y, z))
    middle = size / 2
    return {
        "ball": np.sqrt((x - middle) ** 2 + (y - middle) ** 2 + (z - middle) ** 2) - 0.4 * size,
        "gyroid": np.sin(u) * np.cos(v) + np.sin(v) * np.cos(w) + np.sin(w) * np.cos(u) - 0.1,
        "rough": gaussian_filter(np.random.default_rng(0).standard_normal((size // 2,) * 3), 2),
    }


def milliseconds(call: Callable[[], object]) -> float:
    """Of processor time, on all threads: the least of three."""
    spent = []
    for _ in range(3):
        start = time.process_time()
        call()
        spent.append(time.process_time() - start)
    return 1e3 * min(spent)


def distances(mesh: isoblock.Mesh, fewer: isoblock.Mesh) -> np.ndarray:
    """From the vertices of the mesh to the simplified one, and from the middles of its triangles back."""
    fine, coarse = mesh.to_pyvista(), fewer.to_pyvista()
    pairs = (fine, coarse), (coarse.cell_centers(), fine)
    return np.abs(np.concatenate([a.compute_implicit_distance(b)["implicit_distance"] for a, b in pairs]))


def report(name: str, mesh: isoblock.Mesh, path: Path) -> None:
    print(f"{name}, {mesh.simplex_count} triangles")
    for compress in False, True:
        spent = milliseconds(lambda: mesh.write(path, compress=compress))  # noqa: B023
        size = path.stat().st_size / mesh.simplex_count
        print(f"  {'compressed' if compress else 'plain'}: {size:.1f} bytes a triangle, {spent:.0f} ms")
    fewer = mesh.simplify(0.25)
    apart = distances(mesh, fewer)
    print(
        f"  within a quarter of a cell: {mesh.simplex_count / fewer.simplex_count:.1f} times fewer, "
        f"{milliseconds(lambda: mesh.simplify(0.25)):.0f} ms; in cells the distance has the mean "
        f"{apart.mean():.2f}, 99 % within {np.quantile(apart, 0.99):.2f}, and the greatest {apart.max():.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=192, help="samples along each axis")
    with tempfile.TemporaryDirectory() as folder:
        for name, samples in fields(parser.parse_args().size).items():
            report(name, isoblock.extract(samples, 0), Path(folder) / "surface.vtp")


if __name__ == "__main__":
    main()
