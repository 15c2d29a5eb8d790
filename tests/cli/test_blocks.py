"""Refined grids and --boundary: one surface, however the work is shared out."""

import csv
import json
from dataclasses import dataclass

import h5py
import numpy as np
import pytest
from cli_support import (
    assert_same_points,
    crossings,
    distance,
    mesh_of,
    needs,
    noise,
    read_mesh,
    refused,
    report,
    reports,
    saved,
    signed_volume,
    succeed,
)
from refined_files import WRITERS, Box, Run, write_athena, write_chombo
from test_slabs import peak_megabytes, vertex_rows

SLOPES = np.array([1, 7, 31])  # of the variable rho, along the file's coordinates


@dataclass
class NoisyRun(Run):
    def values(self, box):
        shape = super().values(box).shape
        return np.random.default_rng([box.level, *box.lower]).random(shape)


def components(*arguments):
    report(*arguments, "--components", "table.csv", "--precision", "double")
    with open("table.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("kind", WRITERS)
def test_a_plane_through_all_levels_is_one_sheet(kind):
    WRITERS[kind]("run", Run())
    field = ["run", "--dataset", "rho", "--level", 45, "--field", "p", "--boundary", "open"]
    mesh = mesh_of(*field)
    np.testing.assert_allclose(mesh["points"] @ SLOPES, 45, atol=1e-4)
    np.testing.assert_allclose(mesh["p"], 2045, atol=1e-4)
    (sheet,) = components(*field)
    assert sheet["euler"] == "1"
    (box,) = components("run", "--dataset", "rho", "--level", 999, "--boundary", "closed")
    assert (box["closed"], float(box["volume"])) == ("1", pytest.approx(9))


def test_a_refined_file_has_walls_and_wraps_where_it_says():
    WRITERS["Chombo"]("run", Run())
    field = ["run", "--dataset", "rho", "--level", 45]
    assert report(*field) == report(*field, "--boundary", "wall,periodic,wall")
    assert report(*field) != report(*field, "--boundary", "wall")


def test_info_lists_variables_levels_and_blocks():
    write_athena("run", Run())
    assert "rho  26 blocks on 3 levels  float64" in succeed("info", "run").stdout
    (field,) = json.loads(succeed("info", "run", "--dataset", "p", "--json").stdout)["fields"]
    assert [field[key] for key in ("name", "shape", "levels", "blocks")] == ["p", [4, 8, 12], 3, 26]
    assert field["coordinates"][2]["first"] == 1.125 and 1970 < field["range"][0] < field["range"][1] < 2075
    assert "mass fraction" in refused("extract", "run", "--level", 0)
    assert "mass fraction" in refused("extract", "run", "--level", 0, "--dataset", "rho", "--field", "T")
    assert "finite range is" in succeed("extract", "run", "--dataset", "p", "--level", 0).stderr


@dataclass
class Unnested(NoisyRun):
    """The finest level lies on the root's cells, beside the level between them."""

    def patches(self):
        coarse, (fine, beside), _ = super().patches()
        lower, cells = (tuple(2 * n for n in numbers) for numbers in (beside.lower, beside.cells))
        return [coarse, [fine], [Box(2, lower, cells)]]


@pytest.mark.parametrize(
    ("write", "run", "boundary", "memory", "ranks"),
    [
        (write_chombo, Unnested(root=(16, 12, 6)), "open,periodic,wall", "600K", 0),
        pytest.param(write_chombo, Unnested(root=(16, 12, 6)), "wall", "1G", 4, marks=needs("MPI")),
        (write_athena, NoisyRun(root=(16, 12, 6)), "periodic,closed,wall", "80K", 0),
        (write_chombo, NoisyRun(root=(13, 9, 5), ratios=(2, 2)), "open,periodic,closed", "160K", 0),
        (write_chombo, NoisyRun(root=(20, 14, 1), ratios=(4, 2)), "periodic", "100K", 0),
        (write_chombo, NoisyRun(root=(90, 1, 1), ratios=(2, 4)), "periodic", "10K", 0),
        pytest.param(write_athena, NoisyRun(ratios=(2, 2, 2)), "periodic", "1G", 3, marks=needs("MPI")),
    ],
)
def test_parts_give_the_surface_of_the_whole(write, run, boundary, memory, ranks):
    write("run", run)
    field = [
        "run",
        "--dataset",
        "rho",
        "--level",
        "0.2,7,0.6",
        "--normals",
        "--field",
        "p",
        "--boundary",
        boundary,
    ]
    whole = reports(*field, "-o", "whole.vtkhdf")
    assert reports(*field, "--memory", memory, "-o", "cut.vtkhdf", ranks=ranks) == whole
    np.testing.assert_array_equal(vertex_rows("cut.vtkhdf", "p"), vertex_rows("whole.vtkhdf", "p"))
    assert " slabs" in succeed("extract", *field, "--memory", memory, ranks=ranks).stdout


def test_a_spherical_grid_is_placed_in_space():
    @dataclass
    class Ball(Run):
        def values(self, box):
            r, theta, phi = (np.convolve(self.faces(box, axis), [0.5, 0.5], "valid") for axis in range(3))
            x = r * np.sin(theta[:, None]) * np.cos(phi[:, None, None])
            return np.stack([np.sqrt(r**2 - 5 * x + 2.5**2)] * 3)  # the distance from (2.5, 0, 0)

    write_athena("run", Ball((16, 24, 48), (1, 0.6, 0), (4, 2.5, 2 * np.pi), (2,)), "spherical_polar")
    field = ["run", "--dataset", "rho", "--level", 1]
    assert len(components(*field)) == 1
    assert len(components(*field, "--boundary", "open")) == 2
    field += ["--boundary", "open,open,periodic"]
    (ball,) = components(*field)
    assert float(ball["volume"]) == pytest.approx(4 / 3 * np.pi, rel=0.06)
    mesh = mesh_of(*field, "--normals")
    np.testing.assert_allclose(mesh["Normals"], mesh["points"] - [2.5, 0, 0], atol=0.05)
    assert mesh_of(*field, "--index-space")["points"][:, 2].max() > 46
    assert "periodic axis" in refused("extract", *field[:-1], "periodic", "--components")


def test_a_polar_plane_is_placed_in_space():
    write_athena("run", Run(root=(12, 8, 1)), "cylindrical")
    mesh = mesh_of("run", "--dataset", "rho", "--level", 23, "--normals", "--boundary", "open")
    x, y, _ = mesh["points"].T
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    np.testing.assert_allclose(radius + 7 * angle, 23 - 15.5)
    gradient = np.column_stack([x - 7 * y / radius, y + 7 * x / radius, 0 * x])
    np.testing.assert_allclose(
        mesh["Normals"], gradient / np.linalg.norm(gradient, axis=1)[:, None], atol=1e-9
    )


def test_boundaries_of_one_array():
    # A ball round a corner of the box, in eight pieces.
    corner = saved(np.roll(distance((12, 14, 16), (5.5, 6.5, 7.5)), (6, 7, 8), (0, 1, 2)))
    field = [corner, "--level", 4, "--spacing", "2,1,1", "--boundary"]
    volume = 2 * 4 / 3 * np.pi * 4**3
    assert report(*field, "open") == report(*field[:-1])
    assert [row["closed"] for row in components(*field, "wall")] == ["0"] * 8
    assert mesh_of(*field, "wall")["points"].min(axis=0) == pytest.approx([-1, -0.5, -0.5])
    assert signed_volume(mesh_of(*field, "closed")) == pytest.approx(volume, rel=0.06)
    assert len(components(*field, "periodic,closed,closed")) == 4
    (ball,) = components(*field, "periodic", "--memory", "100K")
    assert (ball["euler"], float(ball["volume"])) == ("2", pytest.approx(volume, rel=0.06))
    assert "one for each of the 3" in refused("extract", *field, "wall,wall")
    assert "periodic" in refused("extract", *field, "walls")


def test_uneven_samples_stay_where_they_are():
    values, x = np.pad(noise(4, 5), 1), np.array([9, 7, 6, 3, 2.5, 1, 0])
    with h5py.File("field.h5", "w") as file:
        file["f"], file["x"] = values, x
        file["x"].make_scale("x")
        file["f"].dims[1].attach_scale(file["x"])
    inside = mesh_of("field.h5", "--level", 0.5, "--boundary", "wall")["points"]
    assert_same_points(inside, crossings(values, 0.5, [np.arange(6), x]))
    succeed("extract", "field.h5", "--level", 2, "--boundary", "closed", "-o", "box.vtkhdf")
    assert np.ptp(read_mesh("box.vtkhdf")["points"], axis=0) == pytest.approx([10.5, 6, 0])


def test_blocks_stay_within_the_limit():
    peaks = []
    for layers in (20, 300):
        values = np.lib.format.open_memmap("field.npy", "w+", "f8", (layers, 128, 128))
        values[5, 5, 5] = 1
        values.flush()
        peaks.append(
            peak_megabytes("field.npy", "--level", "0.5", "--memory", "8M", "--boundary", "periodic")
        )
    assert peaks[1] - peaks[0] < 8


def test_a_boundary_for_a_flat_axis_is_not_given_to_another() -> None:
    command = (saved(np.indices((8, 1, 8))[2] + 0.5), "--level", 4, "--boundary")
    assert "one sample thick" in refused("extract", *command, "open,periodic,open")
    assert report(*command, "open, periodic")["measure"] == 8
    assert report(*command, "periodic,periodic,periodic") == report(*command, "periodic")
