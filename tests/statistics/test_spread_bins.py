"""Bins of blocks on three ranks, of which one has none. pytest starts this file again under MPI."""

import os
import subprocess
import sys

import isoblock
import numpy as np
import pytest
from clipping import noise


def test_ranks():
    command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", "3", sys.executable, "-m", "mpi4py", __file__]
    subprocess.run(command, check=True, timeout=200)


def on_each_rank(comm):
    samples, other = noise(6, 5, 4), noise(6, 5, 4, seed=1)
    layers = [[0, 4], [], [2]][comm.rank]
    boundary = ("closed", "to_wall", "periodic")

    def own(values):
        return [values[z : z + 2] for z in layers]

    field = isoblock.blocks(
        own(samples), [(0, 0, z) for z in layers], cells=(4, 5, 6), boundary=boundary, comm=comm
    )
    alone = isoblock.grid(samples, origin=0.5, boundary=boundary)

    def table(of, weight, **bins):
        return isoblock.measure(of, [0.3, 0.6], inside="below", integrals={"i": weight}, bins=bins or None)

    even = {"count": 70, "range": (0, 6)}
    for spread, whole in [
        (table(field, own(other)), table(alone, other)),
        (table(field, own(other), by="z", **even), table(alone, other, by="z", **even)),
        (table(field, "x", by=own(other), **even), table(alone, "x", by=other, **even)),
    ]:
        for name in "area", "wall_area", "i":
            assert whole[name].sum() > 0
            np.testing.assert_allclose(spread[name], whole[name], rtol=1e-12)
            np.testing.assert_array_equal(spread[name], comm.bcast(spread[name]))

    with pytest.raises(ValueError, match="same options"):
        table(field, "1", by="z", edges=[0, 1 + comm.rank])
    with pytest.raises(ValueError, match="must rise"):
        table(field, "1", by="z", edges=[0, comm.rank])


if __name__ == "__main__":
    from mpi4py import MPI

    on_each_rank(MPI.COMM_WORLD)
