"""Components, smoothing and curvature."""

import csv
from pathlib import Path

import numpy as np
import pytest
from cli_support import distance, has, mesh_of, needs, read_mesh, refused, report, saved, signed_volume

SHAPE = (20, 22, 40)
# A large ball, a small one, and one that the grid's edge cuts open.
BALLS = np.minimum.reduce(
    [
        distance(SHAPE, centre) - radius
        for centre, radius in (((9.1, 10, 10), 7), ((9, 9.2, 25), 3), ((18, 9, 38), 4.1))
    ]
)


def table(path: str) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_table_lists_each_component() -> None:
    name = '=x,"y"'
    field = [saved(BALLS), "--level", 0, "--field", saved(np.indices(SHAPE)[2], f"{name}.npy")]
    assert report(*field, "--components", "whole.csv")["components"] == 3
    large, small, cut = table("whole.csv")
    assert float(large["volume"]) == pytest.approx(4 / 3 * np.pi * 7**3, rel=0.02)
    assert float(small["centroid_x"]) == pytest.approx(25, abs=0.01)
    assert float(small[f"mean_{name}"]) == pytest.approx(25, abs=0.01)
    assert (large["closed"], large["euler"], cut["closed"], cut["volume"]) == ("1", "2", "0", "")
    report(*field, "--components", "slabs.csv", "--memory", "64K")
    assert Path("slabs.csv").read_text(encoding="utf-8") == Path("whole.csv").read_text(encoding="utf-8")


def test_contours_are_counted_with_no_table() -> None:
    assert report("--components", "--level", 0, saved(BALLS[9]))["components"] == 2
    assert report(saved(BALLS), "--level", -99, "--components")["components"] == 0


def test_small_components_are_dropped() -> None:
    line = report(saved(BALLS), "--level", 0, "--min-volume", 200, "--components", "-o", "kept.vtkhdf")
    without_small = np.where(distance(SHAPE, (9, 9.2, 25)) < 4, 1, BALLS)
    assert line == report(saved(without_small), "--level", 0, "--components")
    mesh = read_mesh("kept.vtkhdf")
    assert (len(mesh["points"]), set(mesh["component"])) == (line["vertices"], {0, 1})


@needs("KERNELS")
def test_smoothing_removes_stairs_and_keeps_the_volume() -> None:
    voxels = [saved(distance((24, 24, 24), (11.5, 11.5, 11.5)) > 9), "--level", 0.5]
    rough, smooth = mesh_of(*voxels), mesh_of(*voxels, "--smooth", 20)
    spread = [np.linalg.norm(mesh["points"] - 11.5, axis=1).std() for mesh in (rough, smooth)]
    assert spread[1] < 0.7 * spread[0]
    assert signed_volume(smooth) == pytest.approx(signed_volume(rough), rel=0.01)
    smoothing = [*voxels, "--smooth", 20, "--precision", "double"]
    assert report(*smoothing, "--memory", "16K") == report(*smoothing)


@needs("KERNELS")
def test_curvature_of_a_ball() -> None:
    mesh = mesh_of(saved(BALLS[:, :, :20]), "--level", "0,99", "--curvature")
    assert np.median(mesh["mean_curvature"]) == pytest.approx(1 / 7, rel=0.1)
    assert np.median(mesh["gaussian_curvature"]) == pytest.approx(1 / 49, rel=0.2)


@pytest.mark.skipif(has("KERNELS"), reason="built with Kokkos Kernels")
@pytest.mark.parametrize("option", ["--curvature", "--smooth=3"])
def test_what_is_missing_is_named(option: str) -> None:
    assert "Kokkos Kernels" in refused("extract", saved(BALLS), "--level", 0, option)
