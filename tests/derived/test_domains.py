"""Derivatives across blocks, periodic seams and refinement levels."""

import itertools
from collections import Counter

import isoblock
import numpy as np
import pytest
from by_numpy import on_blocks, on_grid, part, positions, random_boxes, refined, stretched
from numpy.testing import assert_allclose, assert_array_equal

TEXTS = ["q_criterion(u, v, w)", "curvature(u * v) + x", "ddz(laplacian(w)) * u"]


def noise(rng, shape):
    return {name: np.where(rng.random(shape) < 0.02, np.nan, rng.normal(size=shape)) for name in "uvw"}


def test_a_periodic_axis_has_no_end():
    arrays = noise(np.random.default_rng(1), (5, 2, 7))
    thrice = {name: np.tile(array, (3, 5, 3)) for name, array in arrays.items()}
    for text in TEXTS[0], "curvature(u)", TEXTS[2]:
        assert_array_equal(on_grid(text, arrays, boundary="periodic"), on_grid(text, thrice)[5:10, 4:6, 7:14])


def test_nothing_differs_along_an_axis_of_one_cell():
    arrays = noise(np.random.default_rng(2), (6, 7))
    thin = {name: array[None] for name, array in arrays.items()}
    for boundary in "to_wall", "periodic":
        found = on_grid(
            "q_criterion(u, v, 0) + curvature(w)", thin, boundary=("to_wall", "to_wall", boundary)
        )
        assert_array_equal(found[0], on_grid("q_criterion(u, v) + curvature(w)", arrays))


@pytest.mark.parametrize("centring", ["cell", "node"])
@pytest.mark.parametrize("valid_ghosts", [0, 1, 3])
def test_any_split_gives_the_same_bits(centring, valid_ghosts):
    rng = np.random.default_rng(valid_ghosts)
    cells, shared = (9, 8, 7), int(centring == "node")
    layout = {
        "cells": cells,
        "centring": centring,
        "coordinates": [stretched(rng, count + 1) for count in cells],
        "boundary": ("periodic", "to_wall", "open"),
    }
    whole = noise(rng, (7 + shared, 8 + shared, 9))
    whole = {name: np.pad(array, [(0, 0), (0, 0), (0, shared)], "wrap") for name, array in whole.items()}
    boxes = random_boxes(rng, cells)

    def with_ghosts(array, box):
        """Those that are not valid, or lie beyond a wall, hold nonsense."""
        wide = np.pad(array[..., :9], [(0, 0), (0, 0), (valid_ghosts, valid_ghosts + shared)], "wrap")
        wide = np.pad(wide, [(valid_ghosts,) * 2] * 2 + [(0, 0)], constant_values=1e9)
        return np.pad(part(wide, box, 2 * valid_ghosts + shared), 1, constant_values=1e9)

    split = {name: [with_ghosts(array, box) for box in boxes] for name, array in whole.items()}
    for text in TEXTS:
        meshes = []
        for arrays, lower, ghosts in (
            ({name: [array] for name, array in whole.items()}, [(0, 0, 0)], {}),
            (split, [box[0] for box in boxes], {"padding": valid_ghosts + 1, "valid_ghosts": valid_ghosts}),
        ):
            names = {
                name: isoblock.blocks(given, lower, **layout, **ghosts)
                for name, given in arrays.items()
                if name in text.replace("curvature", "")
            }
            meshes.append(
                isoblock.extract(
                    isoblock.formula(text, **names), 0.1, dtype="float64", normals=True, edges=True
                )
            )
        assert meshes[0].simplex_count > 200
        orders = [np.argsort(mesh.edge_ids) for mesh in meshes]
        assert_array_equal(meshes[0].vertices[orders[0]], meshes[1].vertices[orders[1]])
        assert_array_equal(meshes[0].normals[orders[0]], meshes[1].normals[orders[1]])


@pytest.mark.parametrize("boundary", ["periodic", "to_wall"])
@pytest.mark.parametrize("missing", [0, 0.01])
def test_blocks_of_one_array_give_the_same_bits(boundary, missing):
    """Central differences then read the next block in place."""
    rng = np.random.default_rng(5)
    whole = np.where(rng.random((3, 16, 30, 33)) < missing, np.nan, rng.normal(size=(3, 16, 30, 33)))
    boxes = [
        np.array([corner, np.add(corner, (11, 15, 16))])
        for corner in itertools.product((22, 0, 11), (0, 15), [0])
    ]
    stacked = np.array([[part(array, box) for array in whole] for box in boxes])
    arrays = {name: list(stacked[:, n]) for n, name in enumerate("uvw")}
    for text in "q_criterion(u, v, w)", "laplacian(v) * u", "ddy(1 * w)":
        expected = on_grid(
            text.replace("(u", "(1 * u").replace("(v", "(1 * v"),
            dict(zip("uvw", whole, strict=True)),
            boundary=boundary,
        )
        found = on_blocks(
            text.replace("1 * ", ""), arrays, [box[0] for box in boxes], cells=(33, 30, 16), boundary=boundary
        )
        for values, box in zip(found, boxes, strict=True):
            assert_array_equal(values, part(expected, box))


def test_a_gap_is_a_wall_unless_ghosts_are_valid():
    f = np.random.default_rng(3).normal(size=(10, 12))
    (alone,) = on_blocks("ddx(f)", {"f": [f[:, 3:8]]}, [(3, 0)], cells=(12, 10))
    assert_array_equal(alone, on_grid("ddx(f)", {"f": f[:, 3:8]}))
    padded = np.pad(f, [(2, 2), (0, 0)])[:, 1:10]
    (found,) = on_blocks("ddx(f)", {"f": [padded]}, [(3, 0)], cells=(12, 10), padding=2, valid_ghosts=2)
    assert_array_equal(found[2:-2, 2:-1], on_grid("ddx(f)", {"f": f})[:, 3:9])


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_linear_field_has_its_gradient_at_every_seam(dimension):
    rng = np.random.default_rng(dimension)
    slopes = [2, -3, 5][:dimension]
    functions = {"f": lambda *at: 7 + sum(slope * x for slope, x in zip(slopes, at, strict=True))}
    functions |= {
        "rho": lambda *at: 2 + np.sin(sum(at)),
        "m": lambda *at: functions["f"](*at) * functions["rho"](*at),
    }
    arrays, lower, layout = refined(functions, rng, dimension, stretched(rng, 9))
    for text, value in [
        *zip(["ddx(f)", "ddy(m / rho)", "ddz(f)"], slopes, strict=False),
        ("laplacian(f)", 0),
    ]:
        found = np.concatenate([array.ravel() for array in on_blocks(text, arrays, lower, **layout)])
        is_leaf = np.isfinite(np.concatenate([array.ravel() for array in arrays["f"]]))
        assert_allclose(found[is_leaf & (np.isfinite(found) | (dimension == 3))], value, 0, 1e-9)
        assert np.isfinite(found).sum() > 0.8 * is_leaf.sum()


@pytest.mark.parametrize("ratio", [2, 3, 4])
def test_a_quadratic_is_exact_across_levels(ratio):
    boxes = [(0, np.arange(6)), (1, np.arange(2 * ratio, 5 * ratio))]
    points = [positions([(index + 0.5) / ratio**level] * 2) for level, index in boxes]
    arrays = {"f": [x * x - 3 * x * y + 2 * y * y for x, y in points]}
    arrays["f"][0][2:5, 2:5] = 1e9
    layout = {"cells": (6, 6), "refinement": [0, 1], "refinement_ratio": ratio}
    found = on_blocks("ddx(f) + laplacian(f)", arrays, [(0, 0), (2 * ratio,) * 2], **layout)
    for values, (x, y) in zip(found, points, strict=True):
        is_read = np.isfinite(values)
        assert is_read.sum() >= 27
        assert_allclose(values[is_read], (2 * x - 3 * y + 6)[is_read], 0, 1e-10)


def test_a_step_at_a_seam_is_seen_from_both_sides():
    arrays = {"f": [np.zeros((2, 4)), np.ones((4, 8))]}
    coarse, fine = on_blocks("ddx(f)", arrays, [(0, 0), (8, 0)], cells=(8, 2), refinement=[0, 1])
    assert (coarse[:, -1] == 0.5).all() and (fine[:, 0] > 0.5).all() and not fine[:, 1:].any()


@pytest.mark.parametrize("boundary", ["to_wall", "periodic"])
def test_levels_give_one_closed_surface_for_any_split(boundary):
    functions = {"f": lambda x, y, z: (x - 4) ** 2 + (y - 4) ** 2 + (z - 3.5) ** 2}
    marks = set()
    for rng in None, np.random.default_rng(1), np.random.default_rng(2):
        arrays, lower, layout = refined(functions, rng)
        f = isoblock.blocks(arrays["f"], lower, boundary=boundary, **layout)
        carry = {"k": isoblock.formula("curvature(f)", f=f)}
        mesh = isoblock.extract(
            isoblock.formula("gradient_norm(f)", f=f), 3.9, carry=carry, normals=True, dtype="float64"
        )
        rows = np.column_stack([mesh.vertices, mesh.normals, mesh.attributes["k"]])
        marks.add(np.unique(rows, axis=0).tobytes())
    assert len(marks) == 1
    is_on_ball = np.abs(np.linalg.norm(mesh.vertices - (4, 4, 3.5), axis=1) - 1.95) < 0.15
    assert is_on_ball.all() or boundary == "periodic"
    assert_allclose(mesh.attributes["k"][is_on_ball], 2 / 1.95, 0.07)
    triangles = mesh.simplices[is_on_ball[mesh.simplices].all(1)].tolist()
    sides = Counter(side for corners in triangles for side in itertools.pairwise(corners + corners[:1]))
    assert len(sides) > 500 and all(count == 1 and sides[side[::-1]] == 1 for side, count in sides.items())


def test_levels_ignore_ghosts():
    arrays, lower, layout = refined({"f": lambda x, y, z: np.sin(x * y) + z * z}, np.random.default_rng(3))
    found = []
    for ghosts in 0, 2:
        padded = [np.pad(array, ghosts, constant_values=1e9) for array in arrays["f"]]
        f = isoblock.blocks(padded, lower, padding=ghosts, valid_ghosts=ghosts, boundary="closed", **layout)
        found.append(isoblock.extract(isoblock.formula("laplacian(f)", f=f), 1).fingerprint())
    assert found[0] == found[1]


def test_any_strides_serve():
    f = np.random.default_rng(6).normal(size=(40, 1, 90))
    for view in np.broadcast_to(f, (40, 41, 90))[::-1, :, ::-2], np.tile(f, (1, 41, 1)).transpose(2, 0, 1):
        for boundary in "open", "periodic":
            found, expected = (
                on_grid("laplacian(f)", {"f": a}, boundary=boundary) for a in (view, view.copy())
            )
            assert_array_equal(found, expected)


def test_open_levels_are_each_by_themselves():
    coarse, fine = np.random.default_rng(4).normal(size=(2, 6, 6))
    found = on_blocks(
        "laplacian(f)", {"f": [coarse, fine]}, [(0, 0), (2, 4)], cells=(6, 6), refinement=[0, 1], seams="open"
    )
    assert_array_equal(found[0], on_grid("laplacian(f)", {"f": coarse}))
    assert_array_equal(found[1], on_grid("laplacian(f)", {"f": fine}, spacing=0.5))
