"""VTK must read a series that ranks wrote as the surface that they gathered."""

from pathlib import Path

import numpy as np
import pytest
from launch import launch
from vtk_files import HAS_HDF5, Array, Surface, read, read_series


def triangles(surface: Surface) -> Array:
    """A sorted row for each triangle, with all that its corners carry."""
    data = surface.point_data
    other = data["other"].astype(surface.points.dtype)  # as a series stores it
    corners = np.column_stack([surface.points, data["edge_id"], data["Normals"], other])
    rows = corners[surface.cells].reshape(len(surface.cells), -1)
    return rows[np.lexsort(rows.T)]


@pytest.mark.parametrize("ranks", [1, 3])
def test_steps_equal_the_gathered_meshes(tmp_path: Path, ranks: int) -> None:
    run = launch(ranks, "tests/test_mpi", "--gtest_filter=Series.*", ISOBLOCK_SERIES_DIR=str(tmp_path))
    assert run.returncode == 0, run.stdout + run.stderr
    pieces = [len(list(folder.glob("piece-*"))) for folder in sorted((tmp_path / "run-pvtp").iterdir())]
    assert pieces == [ranks, 1, min(ranks, 2), ranks], "step 2 is meant to leave the third rank empty"
    for name in ["run.pvd", "run.vtkhdf"][: 1 + HAS_HDF5]:
        steps = read_series(tmp_path / name)
        assert list(steps) == [0, 1, 2, 3]
        assert len(steps[1].points) == 0
        for step in 0, 2, 3:
            np.testing.assert_array_equal(
                triangles(steps[step]), triangles(read(tmp_path / f"whole-{step}.vtp"))
            )
