"""Output from three ranks, of which one has no block. pytest starts this file again under MPI."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import isoblock
import numpy as np
import pytest
from shapes import ball, is_closed
from surfaces import SERIES, has, pixels, times, topology

SHAPE = (24, 24, 24)
SAMPLES = np.minimum(ball(SHAPE, (10, 11, 9)) - 8, ball(SHAPE, (18, 18, 19)) - 3.3)
HEIGHTS = np.indices(SHAPE)[0] * 1.0


def test_ranks():
    command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", "3", sys.executable, "-m", "mpi4py", __file__]
    subprocess.run(command, check=True, timeout=200, env={**os.environ, "OMP_NUM_THREADS": "1"})
    assert all(times("last/" + index) == [0, 1, 2] for index in SERIES)


def spread(comm, samples=SAMPLES, heights=HEIGHTS):
    """The field, and this rank's part of another. The first rank has none."""
    layers = [[], [0, 16], [8]][comm.rank]
    lower = [(0,) * (samples.ndim - 1) + (z,) for z in layers]
    field = isoblock.blocks([samples[z : z + 8] for z in layers], lower, cells=samples.shape, comm=comm)
    return field, [heights[z : z + 8] for z in layers]


def running(comm, heights=HEIGHTS, **options):
    analysis = isoblock.Analysis({"surface": [{"field": "f", "below": 0, "carry": ["h"], **options}]}, comm)
    whole = isoblock.blocks([SAMPLES], [(0, 0, 0)], cells=SHAPE), [heights]
    analysis.publish(dict(zip("fh", spread(comm, heights=heights) if comm else whole, strict=True)))
    return analysis


def assert_alike(one, other):
    """But for the odd dot on a side that two triangles share."""
    differences = np.abs(np.asarray(one, int) - other).max(axis=2)
    assert (differences > 0).mean() < 0.002 and differences.max() < 24


def pictures_are_merged_by_depth(comm):
    for samples, heights in (SAMPLES, HEIGHTS), (SAMPLES[10], HEIGHTS[:, 0]):
        field, own = spread(comm, samples, heights)
        mesh = isoblock.extract(field, 0, carry={"h": own})
        whole = mesh.gather()
        for view in {"box": True, "colour_by": "h"}, {"view": (200, -40)}:
            expected = comm.bcast(whole.draw(size=(200, 150), **view) if comm.rank == 0 else None)
            assert_alike(mesh.draw(size=(200, 150), **view), expected)
    with pytest.raises(ValueError, match="same on every rank"):
        mesh.draw(size=(64, 48 + comm.rank))
    if not has("PNG"):
        return
    with running(comm, write="spread.png", picture={"size": [200, 150]}) as analysis:
        analysis.execute(0, 0)
    if comm.rank == 0:
        assert analysis.mesh("surface").vertex_count == 0
        with running(None, write="alone.png", picture={"size": [200, 150]}) as alone:
            alone.execute(0, 0)
        assert_alike(pixels("spread.png"), pixels("alone.png"))


def simplified_parts_meet(comm):
    mesh = isoblock.extract(spread(comm)[0], 0)
    whole, fewer = mesh.gather(), mesh.simplify(0.3).gather()
    table = running(comm, simplify=0.3).execute(0, 0)["surface"]
    assert table["simplified"] == comm.bcast(fewer.simplex_count)
    if comm.rank == 0:
        assert is_closed(fewer) and topology(fewer) == topology(whole)
        assert fewer.simplex_count < whole.simplex_count / 2


def a_step_counts_with_no_further_message(comm):
    analysis = running(comm, write="quiet.pvd")
    analysis.execute(0, 0.5)
    deadline = time.monotonic() + 60
    while times("quiet.pvd") != [0.5]:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def the_pieces_agree_on_their_types(comm):
    with running(comm, np.where(HEIGHTS < 4, 1e300, 1), write="wide.pvd") as analysis:
        analysis.execute(0, 0)
    pieces = list(Path("wide-pvtp/000000").glob("piece-*"))
    assert len(pieces) == 2 and all(b'"Float64" Name="h"' in piece.read_bytes() for piece in pieces)


def one_ranks_failure_is_raised_on_all(comm, index):
    analysis = running(comm, write=index)
    analysis.execute(0, 0)
    analysis.flush()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    if comm.rank == 2:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    with pytest.raises((OSError, RuntimeError), match=r"000001/piece-2.*too large"):
        for step in range(1, 20):
            analysis.execute(step, step)
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    analysis.execute(20, 20)
    analysis.flush()
    assert times(index) == [0, 20]


if __name__ == "__main__":
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    pictures_are_merged_by_depth(world)
    if has("MESHOPT"):
        simplified_parts_meet(world)
    a_step_counts_with_no_further_message(world)
    the_pieces_agree_on_their_types(world)
    for name in SERIES:
        one_ranks_failure_is_raised_on_all(world, name)
    # It outlives MPI, with its steps in flight.
    last = running(world, write=["last/" + name for name in SERIES])
    for number in range(3):
        last.execute(number, number)
    MPI.Finalize()
