"""Single meshes, read back by VTK."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from vtk_files import HAS_HDF5, Array, assert_same, read, strip, write

VTK_FORMATS = [".vtp", ".vtkhdf"] if HAS_HDF5 else [".vtp"]
MANY = 40000  # more rows than a writer takes at a time


@pytest.mark.parametrize("extension", VTK_FORMATS)
@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize(("real", "count"), [("float", MANY), ("double", 9), ("float", 0)])
def test_vtk_formats_hold_everything(
    tmp_path: Path, extension: str, dimension: int, real: str, count: int
) -> None:
    path = tmp_path / f"mesh{extension}"
    assert write("mesh", path, dimension, real, count, "pair") == ""
    assert_same(read(path, dimension), strip(dimension, count, "float32" if real == "float" else "float64"))


@pytest.mark.parametrize("extension", VTK_FORMATS)
@pytest.mark.parametrize(
    "name", ["a\"/><b c='&amp;", "<AppendedData> ρ::%b 密度", "level", "Normals", ".", "", "a\tb"]
)
def test_names_stay_text(tmp_path: Path, extension: str, name: str) -> None:
    path = tmp_path / f"mesh{extension}"
    warnings = write("mesh", path, 3, "float", 9, name)
    stored = {"": "_", "a\tb": "a_b"}.get(name, name)
    if extension == ".vtkhdf":
        stored = "._" if name == "." else stored.replace("/", "_")
    expected = strip(3, 9)
    taken = name in expected.point_data
    if taken:
        expected.point_data[name + "_"] = expected.point_data[name]
    expected.point_data[stored] = expected.point_data.pop("pair")
    assert_same(read(path), expected)
    assert ("is stored as" in warnings) == (taken or stored != name)


def read_ply_elements(path: Path) -> dict[str, Array]:
    """VTK reads only the geometry, so this reads the rest."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    types = {"uchar": "u1", "short": "<i2", "int": "<i4", "float": "<f4", "double": "<f8"}
    elements = {}
    for block in header.decode().split("element ")[1:]:
        (name, count), *properties = (line.split() for line in block.splitlines())
        fields: list[Any] = []
        for words in properties:
            fields += (
                [("n", "u1"), (words[-1], "<i4", 3)] if words[1] == "list" else [(words[2], types[words[1]])]
            )
        elements[name] = np.frombuffer(body, fields, int(count))
        body = body[elements[name].nbytes :]
    assert not body
    return elements


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize(("real", "count"), [("float", MANY), ("double", 9)])
def test_ply(tmp_path: Path, dimension: int, real: str, count: int) -> None:
    path = tmp_path / "mesh.ply"
    write("mesh", path, dimension, real, count, "a pair")
    expected = strip(dimension, count, "float32" if real == "float" else "float64")
    found = read(path)
    np.testing.assert_array_equal(found.points, expected.points.astype("float32"))
    np.testing.assert_array_equal(found.point_data["Normals"], expected.point_data["Normals"])

    elements = read_ply_elements(path)
    np.testing.assert_array_equal(elements["vertex"]["x"], expected.points[:, 0])
    np.testing.assert_array_equal(elements["vertex"]["a_pair_1"], expected.point_data["pair"][:, 1])
    for name in "level", "edge_id":
        np.testing.assert_array_equal(elements["vertex"][name], expected.point_data[name])
    if dimension == 3:
        np.testing.assert_array_equal(found.cells, expected.cells)
        np.testing.assert_array_equal(elements["face"]["cell_id"], expected.cell_data["cell_id"])
    if dimension == 2:
        np.testing.assert_array_equal(elements["edge"][["vertex1", "vertex2"]].tolist(), expected.cells)


def test_stl(tmp_path: Path) -> None:
    path = tmp_path / "mesh.stl"
    warnings = write("mesh", path, 3, "double", 50, "pair")
    assert "'pair' is left out" in warnings
    found, expected = read(path), strip(3, 50)
    corners = expected.points[expected.cells]
    np.testing.assert_array_equal(found.points[found.cells], corners)
    cross = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.frombuffer(path.read_bytes(), [("normal", "<f4", 3), ("rest", "V38")], offset=84)
    np.testing.assert_allclose(facets["normal"], cross / np.linalg.norm(cross, axis=1)[:, None], atol=1e-5)


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_obj(tmp_path: Path, dimension: int) -> None:
    path = tmp_path / "mesh.obj"
    write("mesh", path, dimension, "double", 50, "pair")
    found, expected = read(path, dimension), strip(dimension, 50, "float64")
    np.testing.assert_array_equal(found.points[found.cells], expected.points[expected.cells])
    if dimension == 3:
        normals = expected.point_data["Normals"][expected.cells]
        np.testing.assert_array_equal(found.point_data["Normals"][found.cells], normals)
    assert [line for line in path.read_text().splitlines() if line[0] == "g"] == ["g level_0.5", "g level_-2"]


@pytest.mark.parametrize("extension", [".ply", ".stl", ".obj"])
def test_empty_geometry(tmp_path: Path, extension: str) -> None:
    path = tmp_path / f"mesh{extension}"
    write("mesh", path, 3, "float", 0, "pair")
    assert_same(read(path), strip(3, 0))
