"""Calls that the runtime serves by a copy, or after the extraction, give what the plain call does."""

import itertools

import isoblock
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import noise

SHAPES = [(2100,), (37, 70), (11, 35, 40)]


def assert_same(mesh, expected):
    assert expected.vertex_count > 0
    for name in "vertices", "simplices", "normals":
        assert_array_equal(getattr(mesh, name), getattr(expected, name))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("boundary", ["open", "closed", "periodic"])
@pytest.mark.parametrize("dtype", "bBhHiIqQ")
def test_integers(shape, boundary, dtype):
    samples = np.asfortranarray((noise(shape) * 100).astype(dtype))[::-1]
    options = {"boundary": boundary, "inside": "above"}
    assert_same(*(isoblock.extract(a, [20, 50], normals=True, **options) for a in (samples, samples * 1.0)))
    assert isoblock.measure(samples, 50.0, **options) == isoblock.measure(samples * 1.0, 50.0, **options)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("boundary", ["open", "closed"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_formulas_of_arrays_in_any_layout(shape, boundary, dtype):
    u = noise(tuple(count + 3 for count in shape)).astype("f4")[(slice(1, -2),) * len(shape)]
    v = np.asfortranarray((noise(shape) * 9).astype("i2"))[::-1]
    w = np.broadcast_to(np.linspace(0, 1, shape[-1]), shape)
    field = isoblock.formula("u * v - w", u=u, v=v, w=w, dtype=dtype, boundary=boundary)
    stored = np.ascontiguousarray(u.astype(dtype) * v.astype(dtype) - w.astype(dtype))
    expected = isoblock.extract(stored, 1.5, normals=True, boundary=boundary)
    assert_same(isoblock.extract(field, 1.5, normals=True), expected)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_lengths_of_any_size(dtype):
    limits = np.finfo(dtype)
    for scale in 1, limits.max / 4, limits.tiny * 64:
        u, v = noise((2, 300)).astype(dtype) * scale
        u[:4], v[:4] = [np.inf, np.nan, 0, np.nan], [np.nan, -np.inf, 0, 0]
        field = isoblock.formula("hypot(u, v)", u=u, v=v, dtype=dtype)
        roots, expected = (isoblock.extract(f, 0.7 * float(scale)).vertices for f in (field, np.hypot(u, v)))
        assert len(expected) > 50
        assert_allclose(roots, expected, atol=1e-3)


def test_kept_blocks_show_their_present_values():
    whole = noise((12, 12, 20))
    corners = list(itertools.product((0, 9), (0, 5), (0, 5)))
    views = [whole[z : z + 7, y : y + 7, x : x + 11] for x, y, z in corners]
    places = {"cells": (18, 10, 10), "padding": 1, "valid_ghosts": 1, "boundary": "open"}
    halves = [view.astype("f2") for view in views]
    in_place, converted = (isoblock.blocks(arrays, corners, **places) for arrays in (views, halves))
    doubled = isoblock.formula("2 * f", f=in_place)
    seen = set()
    for _ in range(2):
        whole[...] = (1 - whole[::-1]).astype("f2")
        for half, view in zip(halves, views, strict=True):
            half[...] = view
        expected = isoblock.extract(isoblock.blocks(views, corners, **places), 0.5, normals=True)
        for field, level in (in_place, 0.5), (converted, 0.5), (doubled, 1):
            assert_same(isoblock.extract(field, level, normals=True), expected)
        seen.add(expected.fingerprint())
    assert len(seen) == 2


def test_a_carried_coordinate_is_not_wrapped_on_a_ring():
    places = {"origin": (1, 0), "spacing": (0.5, np.pi / 8), "boundary": ("open", "periodic")}
    carry = {"y": isoblock.formula("y")}
    mesh = isoblock.extract(noise((16, 6)), 0.5, map="cylindrical", carry=carry, dtype=float, **places)
    assert mesh.vertices[:, 1].min() < -1
    assert_allclose(mesh.attributes["y"], mesh.vertices[:, 1], atol=1e-12)


def test_double_vertices_where_ids_are_large():
    count = 2**21
    field = isoblock.formula(
        f"hypot(x - 5.3, y - 9.1, z - {count - 7.2}) - 3", shape=(count, count // 8, count // 8)
    )
    mesh = isoblock.extract(field, 0, dtype=float, edges=True)
    assert mesh.edge_ids.min() > 2**53
    assert_allclose(np.linalg.norm(mesh.vertices - [5.3, 9.1, count - 7.2], axis=1), 3, atol=0.1)


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_handedness_of_many_nodes(mirror):
    z, y, x = np.mgrid[:50, :50, :50].astype("f4")
    ball = np.sqrt((x - 25) ** 2 + (y - 25) ** 2 + (z - 25) ** 2)
    mesh = isoblock.extract(ball, 9.5, nodes=[mirror * x + 0.2 * y, y, z])
    assert mesh.components().table["volume"] == pytest.approx([4 / 3 * np.pi * 9.5**3], rel=0.02)
    y[49, 3, 7] = np.nan
    with pytest.raises(ValueError, match="finite"):
        isoblock.extract(ball, 9.5, nodes=[x, y, z])
