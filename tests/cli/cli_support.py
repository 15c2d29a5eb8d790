"""Runs the command line, and works out by other means what it should give."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest
from numpy.typing import NDArray

Array = NDArray[Any]
PROGRAM = str(Path(os.environ["ISOBLOCK_BIN_DIR"]).resolve() / "isoblock")


def has(dependency: str) -> bool:
    return os.environ.get(f"ISOBLOCK_HAS_{dependency}") == "1"


def needs(dependency: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(not has(dependency), reason=f"built without {dependency}")


def run(*arguments: object, ranks: int = 0) -> subprocess.CompletedProcess[str]:
    command = [PROGRAM, *map(str, arguments)]
    environment = {name: value for name, value in os.environ.items() if name != "OMP_PROC_BIND"}
    if ranks:
        command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", str(ranks), *command]
        # Open MPI keeps memory until the process ends.
        environment |= {"OMP_NUM_THREADS": "1", "LSAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment, check=False)


def succeed(*arguments: object, ranks: int = 0) -> subprocess.CompletedProcess[str]:
    done = run(*arguments, ranks=ranks)
    assert done.returncode == 0, done.stderr
    return done


def refused(*arguments: object) -> str:
    """The one message of a run that must fail."""
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert done.stderr.startswith("isoblock: ") and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def reports(*arguments: object, ranks: int = 0) -> list[dict[str, Any]]:
    """The JSON of each level, without the time."""
    lines = [
        json.loads(line) for line in succeed("extract", *arguments, "--json", ranks=ranks).stdout.splitlines()
    ]
    for line in lines:
        assert line.pop("seconds") >= 0
    return lines


def report(*arguments: object) -> dict[str, Any]:
    (line,) = reports(*arguments)
    return line


def read_mesh(path: Path | str) -> dict[str, Array]:
    with h5py.File(path) as file:
        root = file["VTKHDF"]
        mesh = {name: data[()] for name, data in root["PointData"].items()}
        mesh["points"] = root["Points"][()]
        mesh["triangles"] = root["Polygons/Connectivity"][()].reshape(-1, 3)
    return mesh


def mesh_of(*arguments: object) -> dict[str, Array]:
    succeed("extract", *arguments, "--precision", "double", "-o", "mesh.vtkhdf")
    return read_mesh("mesh.vtkhdf")


def saved(values: Array, name: str = "field.npy") -> str:
    np.save(name, values)
    return name


def stored(values: Array, name: str = "f", **attributes: object) -> str:
    with h5py.File("field.h5", "a") as file:
        file.create_dataset(name, data=values).attrs.update(attributes)
    return "field.h5"


def noise(*shape: int, seed: int = 0) -> Array:
    return np.random.default_rng(seed).random(shape)


def distance(shape: Sequence[int], centre: Sequence[float]) -> Array:
    offsets = [index - middle for index, middle in zip(np.indices(shape), centre, strict=True)]
    return np.asarray(np.sqrt(sum(offset**2 for offset in offsets)))


def crossings(values: Array, level: float, coordinates: Sequence[Array] = ()) -> Array:
    """Where the level crosses the edges of an array with no missing data. Its last axis is x."""
    values = values.astype(float)
    nodes = coordinates or [np.arange(extent) for extent in values.shape]
    found = []
    for axis in range(values.ndim):
        lower = np.nonzero(np.diff(values <= level, axis=axis))
        upper = tuple(index + (n == axis) for n, index in enumerate(lower))
        weight = (level - values[lower]) / (values[upper] - values[lower])
        points = np.zeros((len(weight), 3))
        for n, node in enumerate(nodes):
            points[:, values.ndim - 1 - n] = node[lower[n]] + weight * (node[upper[n]] - node[lower[n]])
        found.append(points)
    return np.concatenate(found)


def in_order(points: Array) -> Array:
    """The rows, sorted by a key that rounding does not upset."""
    scale = np.maximum(np.ptp(points, axis=0), 1e-300)
    return np.asarray(
        points[np.argsort(points / scale @ np.sqrt(np.arange(2.0, 2 + points.shape[1]) ** 3 + 5))]
    )


def assert_same_points(actual: Array, expected: Array) -> None:
    assert actual.shape == expected.shape and len(expected) > 0
    np.testing.assert_allclose(
        in_order(actual), in_order(expected), rtol=0, atol=1e-11 * np.abs(expected).max()
    )


def signed_volume(mesh: dict[str, Array]) -> float:
    return float(np.linalg.det(mesh["points"][mesh["triangles"]]).sum() / 6)
