"""Blocks on three ranks, of which one has none. pytest starts this file again under MPI."""

import os
import subprocess
import sys
from pathlib import Path

import isoblock
import numpy as np
import pytest
from shapes import ball, is_closed, octants


def test_ranks(tmp_path):
    command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", "3", sys.executable, "-m", "mpi4py", __file__, tmp_path]
    subprocess.run(command, check=True, timeout=200)
    assert isoblock.Series(tmp_path / "run.pvd").times() == [0.5]
    assert (tmp_path / "whole.ply").exists() and len(list(tmp_path.rglob("*.vtp"))) >= 2
    assert [file.read_bytes() for file in tmp_path.glob("gathered*")] == [
        (tmp_path / "whole.ply").read_bytes()
    ]


def on_each_rank(comm, folder):
    samples = ball((16, 16, 16))
    own = [slice(0, 3), slice(0, 0), slice(3, 8)][comm.rank]
    arrays, lower = (items[own] for items in octants(samples))
    field = isoblock.blocks(arrays, lower, cells=(16, 16, 16), comm=comm)
    mesh = isoblock.extract(field, 5.5, normals=True, carry={"r": [array.astype("f4") for array in arrays]})
    alone = isoblock.extract(samples, 5.5, origin=0.5)
    assert mesh.fingerprint() == alone.fingerprint() and mesh.simplex_count < alone.simplex_count
    assert np.allclose(mesh.attributes["r"], 5.5)
    assert isoblock.measure(field, 5.5, inside="below").area == pytest.approx(alone.measure())
    assert mesh.components().count == 1
    doubled = isoblock.formula("a + b", a=field, b=arrays)
    assert (
        isoblock.extract(doubled, 11, carry={"x": isoblock.formula("x")}).fingerprint() == alone.fingerprint()
    )
    whole = mesh.gather()
    assert is_closed(whole) if comm.rank == 0 else whole.vertices.shape == (0, 3)
    mesh.write(folder / "whole.ply")
    whole.write(folder / f"gathered{comm.rank}.ply")
    isoblock.Series(folder / "run.pvd", comm).append(0.5, mesh)

    assert mesh.measure() == pytest.approx(alone.measure())
    assert np.array_equal(
        mesh.draw(size=(64, 48)), comm.bcast(whole.draw(size=(64, 48)) if comm.rank == 0 else None)
    )
    table = isoblock.measure(field, [5.5], inside="below", integrals={"r": arrays})
    assert table["r"] == pytest.approx(5.5 * alone.measure())
    a_plan_runs(comm, arrays, lower, alone)
    components_join(comm)

    # Each of these mistakes is made on some ranks only.
    with pytest.raises(ValueError, match="each block"):
        isoblock.blocks(arrays, lower[:3], cells=(16, 16, 16), comm=comm)
    with pytest.raises(ValueError, match="array like"):
        isoblock.extract(field, 5.5, carry={"r": arrays[:3]})
    with pytest.raises(ValueError, match="differ"):
        isoblock.extract(field, 5.5, carry={"r": arrays} if comm.rank == 0 else None)
    with pytest.raises(ValueError, match="inside"):
        isoblock.measure(field, 5.5, inside="below" if comm.rank else None)
    with pytest.raises(FileNotFoundError):
        mesh.write(folder / "missing" / "whole.ply")


def a_plan_runs(comm, arrays, lower, alone):
    plan = {"measure": {"field": "r", "below": 5.5, "integrals": {"twice": "s"}}}
    analysis = isoblock.Analysis(plan, comm)
    analysis.publish(r=isoblock.blocks(arrays, lower, cells=(16, 16, 16)), s=[2 * array for array in arrays])
    assert analysis.execute(0, 0)["measure"]["twice"] == pytest.approx(11 * alone.measure())
    analysis.publish(s=arrays[:3])
    analysis.publish(r=arrays)
    with pytest.raises(ValueError, match="array like"):
        analysis.execute(1, 1)


def components_join(comm):
    samples = np.zeros((4, 4, 4))
    samples[1:3, 1:3, [0, 3]] = 1
    own = [slice(0, 5), slice(0, 0), slice(5, 8)][comm.rank]
    arrays, lower = (items[own] for items in octants(samples))
    field = isoblock.blocks(arrays, lower, cells=(4, 4, 4), boundary="periodic", comm=comm)
    mesh = isoblock.extract(field, [0.5, 0.25], inside="above", carry={"a": arrays})
    for found in mesh.components(), mesh.gather().components():
        assert np.allclose(found.means("a"), np.take([0.5, 0.25], found.table["level_index"]))
    volumes = mesh.level(0).gather().components().table["volume"]
    assert list(volumes) == pytest.approx([17 / 3] * (comm.rank == 0))


if __name__ == "__main__":
    from mpi4py import MPI

    on_each_rank(MPI.COMM_WORLD, Path(sys.argv[1]))
