"""What `extract` prints and writes."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from cli_support import (
    assert_same_points,
    crossings,
    distance,
    mesh_of,
    needs,
    noise,
    refused,
    report,
    reports,
    saved,
    signed_volume,
    succeed,
)

BALL = distance((15, 16, 17), (7.1, 7.2, 8.3))


def test_json_has_a_line_for_each_level_and_nothing_else() -> None:
    done = succeed("extract", "--level", "-1.5", saved(BALL - 6), "--level=-3e0", "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.stderr == ""
    assert [line["level"] for line in lines] == [-1.5, -3]
    for line, radius in zip(lines, (4.5, 3), strict=True):
        assert list(line) == [
            "level",
            "vertices",
            "simplices",
            "measure",
            "fingerprint",
            "execution_space",
            "seconds",
        ]
        assert line["vertices"] == len(crossings(BALL, radius))
        assert line["simplices"] == 2 * line["vertices"] - 4
        assert line["measure"] == pytest.approx(4 * np.pi * radius**2, rel=0.05)
        assert re.fullmatch("[0-9a-f]{16}", line["fingerprint"])


@pytest.mark.parametrize("shape", [(50,), (9, 40), (5, 7, 35)])
def test_vertices_lie_where_origin_and_spacing_say(shape: tuple[int, ...]) -> None:
    values = noise(*shape)
    mesh = mesh_of(saved(values), "--level", 0.5, "--origin", "-1,-2.5,3", "--spacing", "-0.5,2,3")
    nodes = [
        start + step * np.arange(extent)
        for start, step, extent in zip((-1, -2.5, 3), (-0.5, 2, 3), shape[::-1], strict=False)
    ]
    assert_same_points(mesh["points"], crossings(values, 0.5, nodes[::-1]))


def test_roots_are_counted() -> None:
    line = report(saved(np.sin(np.linspace(0.5, 20, 300))), "--level", 0)
    assert (line["vertices"], line["measure"]) == (6, 6)


@pytest.mark.parametrize(("options", "sign"), [(["--spacing", "-1,1,1"], 1), (["--inside", "above"], -1)])
def test_orientation(options: list[str], sign: int) -> None:
    mesh = mesh_of(saved(BALL), "--level", 5, "--normals", *options)
    assert signed_volume(mesh) == pytest.approx(sign * 4 / 3 * np.pi * 5**3, rel=0.05)
    outward = mesh["points"] - mesh["points"].mean(axis=0)
    assert (sign * (mesh["Normals"] * outward).sum(axis=1) > 4.8).all()


def test_levels_follow_one_another_in_the_mesh() -> None:
    mesh = mesh_of(saved(BALL), "--level", "3,100,5")
    assert_same_points(mesh["points"], np.concatenate([crossings(BALL, 3), crossings(BALL, 5)]))
    assert signed_volume(mesh) == pytest.approx(4 / 3 * np.pi * (3**3 + 5**3), rel=0.05)


def test_no_surface_is_success_with_the_range() -> None:
    values = np.array([[1.25, np.nan, 2], [np.inf, 3, 7.5]])
    done = succeed("extract", saved(values), "--level", -4, "--json", "-o", "empty.vtp")
    assert json.loads(done.stdout)["vertices"] == 0
    assert json.loads(done.stdout)["fingerprint"] == "0" * 16
    assert "1.25 to 7.5" in done.stderr
    assert Path("empty.vtp").stat().st_size > 0
    assert "no finite value" in succeed("extract", saved(values * np.nan), "--level", 0).stderr


def test_summary_names_axes_coordinates_and_outputs() -> None:
    summary = succeed("extract", saved(BALL), "--level", 5, "--axes", "xyz", "-o", "a.obj").stdout
    assert "x is axis 0: 15 samples from 0 to 14, spacing 1; coordinates: index" in summary
    assert f"{len(crossings(BALL, 5))} vertices" in summary
    assert "wrote a.obj" in summary


def test_a_far_origin_gets_double_vertices() -> None:
    far = [saved(BALL), "--level", 4.5, "--origin", "5.4e6,0,0", "--spacing", 0.1]
    assert report(*far) == report(*far, "--precision", "double")
    assert succeed("extract", *far, "-o", "a.vtp").stderr == ""
    assert "--precision double" in refused("extract", *far, "--precision", "float")
    assert "STL" in refused("extract", *far, "--precision", "double", "-o", "a.stl")


@pytest.mark.parametrize("shape", [(500,), (40, 70), (20, 37, 41)])
def test_host_and_device_agree(shape: tuple[int, ...]) -> None:
    field = [saved(noise(*shape).astype("f4")), "--level", "0.3,0.6", "--normals", "--spacing", "0.1,0.3,0.7"]
    host, device = (reports(*field, "--space", space, "-o", f"{space}.vtp") for space in ("host", "device"))
    assert [line["fingerprint"] for line in host] == [line["fingerprint"] for line in device]
    assert Path("host.vtp").read_bytes() == Path("device.vtp").read_bytes()


@needs("PNG")
@pytest.mark.parametrize("shape", [(30,), (12, 14), (9, 10, 11)])
def test_pictures_show_the_result(shape: tuple[int, ...]) -> None:
    field = saved(distance(shape, [4.2] * len(shape)))
    other = saved(noise(*shape), "other.npy")
    pictures = set()
    for options in (["--level", 3], ["--level", 99], ["--level", 3, "--field", other, "--view", "-30,10"]):
        succeed("extract", field, *options, "-o", "picture.png")
        pictures.add(Path("picture.png").read_bytes())
    assert len(pictures) == 3
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)


def test_vtk_reads_every_format() -> None:
    vtk = pytest.importorskip("vtk")
    readers = {
        "vtp": vtk.vtkXMLPolyDataReader,
        "vtkhdf": vtk.vtkHDFReader,
        "ply": vtk.vtkPLYReader,
        "stl": vtk.vtkSTLReader,
        "obj": vtk.vtkOBJReader,
    }
    name = "a<b>&\"c' é"
    outputs = [word for suffix in readers for word in ("-o", f"ball.{suffix}")]
    line = report(saved(BALL), "--level", 5, "--normals", "--field", saved(BALL, f"{name}.npy"), *outputs)
    for suffix, make_reader in readers.items():
        reader = make_reader()
        reader.SetFileName(f"ball.{suffix}")
        reader.Update()
        mesh = reader.GetOutput()
        mass = vtk.vtkMassProperties()
        mass.SetInputData(mesh)
        assert (mesh.GetNumberOfPoints(), mesh.GetNumberOfPolys()) == (line["vertices"], line["simplices"])
        assert mass.GetSurfaceArea() == pytest.approx(line["measure"], rel=1e-5)
        if suffix.startswith("vt"):
            assert mesh.GetPointData().GetArray(name).GetRange() == pytest.approx((5, 5))
