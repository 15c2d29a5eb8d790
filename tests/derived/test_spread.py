"""Derivatives across three ranks give the bits of one. pytest starts this file again under MPI."""

import os
import subprocess
import sys

import isoblock
import numpy as np
import pytest
from by_numpy import part, random_boxes, refined


def test_ranks():
    command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", "3", sys.executable, "-m", "mpi4py", __file__]
    subprocess.run(command, check=True, timeout=200)


def rows_of(mesh):
    return np.column_stack([mesh.vertices, mesh.normals, mesh.attributes["other"]])


def compare(comm, owners, arrays, lower, **layout):
    def surface(numbers, ranks):
        own = dict(
            layout, refinement=[layout.get("refinement", [0] * len(lower))[n] for n in numbers], comm=ranks
        )
        named = {
            name: isoblock.blocks([given[n] for n in numbers], [lower[n] for n in numbers], **own)
            for name, given in arrays.items()
        }
        carry = {"other": isoblock.formula("curvature(u * v) + ddx(ddz(w))", **named)}
        field = isoblock.formula("q_criterion(u, v, w)", **named)
        return rows_of(isoblock.extract(field, 0.05, normals=True, carry=carry, dtype="float64"))

    found = np.concatenate(comm.allgather(surface(np.flatnonzero(owners == comm.rank), comm)))
    expected = surface(range(len(lower)), None)
    assert len(expected) > 300 and np.array_equal(np.unique(found, axis=0), np.unique(expected, axis=0))


def on_each_rank(comm):
    rng = np.random.default_rng(1)
    whole = {name: rng.normal(size=(7, 8, 9)) for name in "uvw"}
    boxes = random_boxes(rng, (9, 8, 7))
    lower = [box[0] for box in boxes]
    for ranks, ghosts, centring in (3, 0, "cell"), (2, 0, "cell"), (3, 1, "cell"), (3, 0, "node"):
        more = 2 * ghosts + (centring == "node")
        wide = {name: np.pad(array, (ghosts, ghosts + 1), "wrap") for name, array in whole.items()}
        arrays = {name: [part(array, box, more) for box in boxes] for name, array in wide.items()}
        layout = {"cells": (9, 8, 7), "padding": ghosts, "valid_ghosts": ghosts, "centring": centring}
        compare(
            comm,
            rng.integers(ranks, size=len(boxes)),
            arrays,
            lower,
            boundary=("periodic", "to_wall", "periodic"),
            **layout,
        )

    waves = {name: lambda x, y, z, n=n: np.sin(x + n * y) * np.cos(z - n * x) for n, name in enumerate("uvw")}
    arrays, lower, layout = refined(waves, rng)
    for owners in rng.integers(3, size=len(lower)), np.minimum(layout["refinement"], 2):
        compare(comm, owners, arrays, lower, boundary="periodic", **layout)

    f = isoblock.blocks(
        [whole["u"]][: comm.rank == 0], [(0, 0, 0)][: comm.rank == 0], cells=(9, 8, 7), comm=comm
    )
    with pytest.raises(ValueError, match="component for each axis"):
        isoblock.extract(isoblock.formula("divergence(f, f)", f=f), 0)


if __name__ == "__main__":
    from mpi4py import MPI

    on_each_rank(MPI.COMM_WORLD)
