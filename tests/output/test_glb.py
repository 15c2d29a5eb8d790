"""GLB files, read by trimesh and held to the glTF 2.0 specification."""

import json
import struct
from pathlib import Path

import isoblock
import numpy as np
import pytest
import pyvista
import trimesh
from shapes import ball
from surfaces import needs, started

pytestmark = needs("GLTF")


def parsed(path):
    """The document, and its primitive's arrays by name."""
    data = Path(path).read_bytes()
    magic, version, length, text_length = struct.unpack_from("<4sIII", data)
    assert (magic, version, length, text_length % 4) == (b"glTF", 2, len(data), 0)
    document = json.loads(data[20 : 20 + text_length])
    arrays = {}
    for mesh in document.get("meshes", []):
        (primitive,) = mesh["primitives"]
        for name, number in {**primitive["attributes"], "indices": primitive["indices"]}.items():
            accessor = document["accessors"][number]
            start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
            dtype = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
            width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
            rows = np.frombuffer(data, dtype, accessor["count"] * width, 28 + text_length + start)
            arrays[name] = rows = rows.reshape(-1, width)
            assert start % 4 == 0
            if name == "POSITION":
                assert [accessor["min"], accessor["max"]] == [rows.min(0).tolist(), rows.max(0).tolist()]
    return document, arrays


@pytest.mark.parametrize("origin", [0, 1e9])
@pytest.mark.parametrize("normals", [False, True])
def test_a_ball_stands_upright_where_it_is(origin, normals):
    mesh = isoblock.extract(ball(), 4.5, origin=(origin, 1, 2), spacing=(1, 2, 3), normals=normals)
    mesh.write("ball.glb")
    found = trimesh.load("ball.glb", force="mesh", process=False)
    x, y, z = mesh.vertices.T
    np.testing.assert_allclose(found.vertices, np.stack([x, z, -y], axis=1), rtol=0, atol=1e-5)
    assert np.array_equal(found.faces, mesh.simplices)
    stored = parsed("ball.glb")[1]["NORMAL"]
    outwards = (mesh.vertices - (origin + 7, 15, 23)) / (1, 4, 9)
    outwards /= np.linalg.norm(outwards, axis=1, keepdims=True)
    assert np.allclose(np.linalg.norm(stored, axis=1), 1) and (stored * outwards).sum(axis=1).min() > 0.95
    assert pyvista.read("ball.glb").combine().n_cells == mesh.simplex_count


@pytest.mark.parametrize("up_axis", [0, 1, 2])
def test_the_upward_axis_becomes_y(up_axis):
    isoblock.extract(ball(), 4.5, origin=np.eye(3)[up_axis] * 100 - 7).write("ball.glb", up_axis=up_axis)
    found = trimesh.load("ball.glb", force="mesh")
    assert found.volume > 0 and found.center_mass == pytest.approx([0, 100, 0], abs=1e-3)


def test_it_has_the_pictures_colours():
    analysis, _ = started("ball.glb", carry={"height": "z"}, picture={"range": [5, 10]})
    with analysis:
        analysis.execute(0, 0)
    arrays = parsed("ball.glb")[1]
    linear = arrays["COLOR_0"][:, :3] / 65535
    srgb = np.rint(255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055))
    height = arrays["POSITION"][:, 2]
    assert {tuple(row) for row in srgb[height <= 5]} == {(0x4A, 0x3C, 0x94)}
    assert {tuple(row) for row in srgb[height >= 10]} == {(0xFB, 0xE5, 0x5C)}


def test_ties_have_unit_normals():
    isoblock.extract(ball(), 0).write("point.glb")
    assert np.allclose(np.linalg.norm(parsed("point.glb")[1]["NORMAL"], axis=1), 1)


@pytest.mark.parametrize(("shape", "mode"), [((15,), 0), ((15, 15), 1)])
def test_roots_and_lines(shape, mode):
    mesh = isoblock.extract(ball(shape), 4.5)
    mesh.write("flat.glb")
    document, arrays = parsed("flat.glb")
    assert document["meshes"][0]["primitives"][0]["mode"] == mode and "NORMAL" not in arrays
    assert np.array_equal(arrays["POSITION"][:, : len(shape)], mesh.vertices)
    assert np.array_equal(arrays["indices"].ravel(), mesh.simplices.ravel())


def test_no_surface_and_arrays_that_are_left_out():
    isoblock.extract(ball(), -1).write("empty.glb")
    assert not parsed("empty.glb")[0].keys() & {"accessors", "buffers", "meshes"}
    with pytest.warns(UserWarning, match="'b' is left out") as warnings:
        isoblock.extract(ball(), 4.5, carry={"a": ball(), "b": ball()}).write("ball.glb", colour_by="a")
    assert len(warnings) == 1
