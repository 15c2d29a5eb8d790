"""What the tests of output share."""

import os

import isoblock
import numpy as np
import pytest
from shapes import ball


def has(dependency):
    return os.environ[f"ISOBLOCK_HAS_{dependency}"] == "1"


def needs(dependency):
    return pytest.mark.skipif(not has(dependency), reason=f"built without {dependency}")


SERIES = ["run.pvd", "run.vtkhdf"] if has("HDF5") else ["run.pvd"]


def started(write, output=None, **options):
    """An analysis of a ball, and the samples that it reads."""
    surface = {"field": "r", "below": 5, "write": write, **options}
    analysis = isoblock.Analysis({"output": output or {}, "surface": [surface]})
    samples = ball((16, 16, 16))
    analysis.publish(r=samples)
    return analysis, samples


def times(index):
    return isoblock.Series(index).times()


def pixels(path):
    from PIL import Image

    return np.asarray(Image.open(path)).astype(int)


def topology(mesh):
    """Of each component, in the order of their sizes: whether it is closed, and its Euler number."""
    table = mesh.components().table
    return sorted(zip(table["closed"].tolist(), table["euler_number"].tolist(), strict=True))


def rim(mesh):
    """The sides that only one triangle has, by their ends' positions. No side may come twice."""
    sides = [tuple(side) for n in range(3) for side in mesh.simplices[:, [n, (n + 1) % 3]].tolist()]
    assert len(sides) == len(set(sides))
    return {mesh.vertices[list(side)].tobytes() for side in set(sides) - {(b, a) for a, b in sides}}
