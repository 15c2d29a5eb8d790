"""isoblock.bodies, against SciPy's labels and sums in NumPy."""

import os
from pathlib import Path

import isoblock
import numpy as np
import pytest
from scipy import ndimage

DATA = Path(os.environ.get("ISOBLOCK_DATA_DIR", ""))


def noise(shape, seed=0):
    return np.random.default_rng(seed).random(shape)


def assert_same_bodies(table, inside):
    labels, count = ndimage.label(inside)
    assert len(table) == count and np.array_equal(table.labels >= 0, inside)
    assert len(np.unique(np.stack([labels[inside], table.labels[inside]]), axis=1).T) == count
    assert np.array_equal(table["cells"], np.bincount(table.labels[inside], minlength=count))


@pytest.mark.parametrize("shape", [(9, 33, 35), (2, 2, 2), (2, 31, 5), (17, 2, 32), (40, 65), (2, 7)])
def test_every_column(shape):
    samples, weight, heat = (noise(shape, seed) for seed in range(3))
    spacing, origin = np.array([0.5, -2, 3])[: len(shape)], np.array([1, 2, 3])[: len(shape)]
    named = {"integrals": {"i": heat}, "means": {"m": heat}, "extremes": {"e": heat}}
    table = isoblock.bodies(
        samples, above=0.7, weight=weight, labels=True, spacing=spacing, origin=origin, **named
    )
    assert_same_bodies(table, samples >= 0.7)
    volumes = weight * abs(spacing.prod())
    places = np.moveaxis(np.indices(shape)[::-1], 0, -1) * spacing + origin
    for row in [-1, *range(min(len(table), 20))]:
        own, columns = table.labels == row, table.rest if row < 0 else table
        volume = volumes[own].sum()
        centroid = volumes[own] @ places[own] / volume
        moments = (places[own] - centroid).T * volumes[own] @ (places[own] - centroid)
        expected = {"volume": volume, "i": volumes[own] @ heat[own], "m": volumes[own] @ heat[own] / volume}
        if row >= 0:
            expected |= {"body": row, "min_e": heat[own].min(), "max_e": heat[own].max()}
            expected["diameter"] = (volume * 2 * len(shape) / np.pi) ** (1 / len(shape))
            for a, axis in enumerate("xyz"[: len(shape)]):
                expected[f"centroid_{axis}"], expected[f"wraps_{axis}"] = centroid[a], 0
                expected[f"min_{axis}"] = places[own][:, a].min() - abs(spacing[a]) / 2
                expected[f"max_{axis}"] = places[own][:, a].max() + abs(spacing[a]) / 2
                expected |= {f"moment_{axis}{'xyz'[b]}": moments[a, b] for b in range(a, len(shape))}
            assert {*expected, "cells"} == set(table)
        assert {name: columns[name][max(row, 0)] for name in expected} == pytest.approx(expected, abs=1e-9)


TIES = ((np.indices((15, 15, 15)) - 7) ** 2).sum(axis=0)
SPOILT = np.choose((noise((6, 7, 8), 1) * 6).astype(int), [np.nan, np.inf, -np.inf, 0, 1, 1])
MASK = noise((6, 7, 8)) > 0.7


@pytest.mark.parametrize(
    ("samples", "level"),
    [
        (TIES, 25),
        (TIES * 1e-20, 25e-20),
        (SPOILT, 0.5),
        (MASK.astype(np.int8), 0.5),
        (MASK.astype(np.uint8), -1),
        (MASK.astype(np.uint8), 300),
        (np.asfortranarray(MASK), 0.5),
        (noise((6, 7, 8))[::-1, :, ::2], 0.3),
        (np.full((3, 4, 5), np.nan), 0),
    ],
)
def test_the_inside_is_that_of_a_surface(samples, level):
    assert_same_bodies(isoblock.bodies(samples, above=level, labels=True), samples.astype(float) >= level)
    assert_same_bodies(isoblock.bodies(samples, below=level, labels=True), samples.astype(float) <= level)


def test_labels_have_the_axes_of_the_array():
    assert_same_bodies(isoblock.bodies(MASK, above=0.5, axes="yzx", labels=True), MASK)
    assert isoblock.bodies(MASK, above=0.5).labels is None


def test_a_far_origin_keeps_the_moments():
    near, far = (isoblock.bodies(TIES, below=25, spacing=0.01, origin=origin) for origin in (0, 1e6))
    assert far["moment_xx"] == pytest.approx(near["moment_xx"], rel=1e-6)


def test_blocks_give_the_table_of_the_array():
    samples = noise((8, 8, 8))
    lower = [(4 * i, 4 * j, 4 * k) for i, j, k in np.ndindex(2, 2, 2)]
    cuts = [np.s_[k : k + 4, j : j + 4, i : i + 4] for i, j, k in lower]
    arrays = [np.pad(samples[cut], 1) for cut in cuts]
    field = isoblock.blocks(arrays, lower, cells=(8, 8, 8), padding=1, boundary="periodic")
    table = isoblock.bodies(field, above=0.7, weight=arrays, labels=True)
    whole = isoblock.bodies(samples, above=0.7, weight=samples, labels=True, origin=0.5, boundary="periodic")
    np.testing.assert_equal(dict(table), dict(whole))
    np.testing.assert_equal(table.labels, [whole.labels[cut] for cut in cuts])


def test_bodies_across_a_seam():
    samples = np.zeros((6, 10))
    samples[1, [8, 9, 0]] = samples[4] = 1
    table = isoblock.bodies(samples, above=0.5, boundary="periodic")
    assert list(table["wraps_x"]) == [0, 1] and list(table["centroid_y"]) == [1, 4]
    assert table["centroid_x"][0] % 10 == 9 and np.isnan(table["centroid_x"][1])


def test_areas():
    samples = np.maximum(25 - TIES, 4 - np.indices(TIES.shape)[0] * 8)
    table = isoblock.bodies(samples, above=0.5, area=True, wall_area=True, boundary="to_wall")
    mesh = isoblock.extract(samples, 0.5, inside="above", boundary="to_wall")
    assert list(table["wall_area"]) == [15 * 15 + 4 * 15, 0]
    assert list(table["area"]) == pytest.approx([15 * 15, mesh.measure() - 15 * 15])


def test_a_solid_of_revolution():
    samples = np.pad(np.ones((4, 3)), ((1, 1), (0, 2)))
    table = isoblock.bodies(samples, above=0.5, origin=0.5, axisymmetric=True)
    assert table["volume"] == pytest.approx(np.pi * 3**2 * 4)
    assert table["diameter"] == pytest.approx(6)


def test_formulas():
    field = isoblock.formula("a - 25", a=TIES)
    table = isoblock.bodies(field, below=0, means={"x": "x"}, labels=True)
    assert_same_bodies(table, TIES <= 25)
    assert table["x"] == pytest.approx(7)


@pytest.mark.parametrize("boundary", ["open", "periodic"])
def test_a_mesh_carries_columns(boundary):
    table = isoblock.bodies(MASK, above=0.5, labels=True, boundary=boundary)
    mesh = table.onto(isoblock.extract(MASK, 0.75, inside="above", edges=True, boundary=boundary), "cells")
    nearest = np.rint(mesh.vertices[:, ::-1]).astype(int) % MASK.shape
    assert np.array_equal(mesh.attributes["body"], table.labels[tuple(nearest.T)])
    assert np.array_equal(mesh.attributes["cells"], table["cells"][table.labels[tuple(nearest.T)]])
    assert len(np.unique(mesh.draw(colour_by="body", size=(64, 48)).reshape(-1, 3), axis=0)) > 12


def test_mistakes():
    for samples, options, message in [
        (MASK, {}, "above or below"),
        (MASK, {"above": 0, "below": 0}, "above or below"),
        (MASK, {"above": np.nan}, "finite"),
        (MASK, {"above": [0, 1]}, "real number"),
        (MASK, {"above": 0, "weight": MASK[1:]}, "same samples"),
        (MASK, {"above": 0, "means": MASK}, "map names"),
        (MASK, {"above": 0, "means": {"cells": MASK}}, "'cells' already"),
        (MASK, {"above": 0, "track": True}, "no keyword 'track'"),
        (np.ones(5), {"above": 0}, "2 or 3 axes"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            isoblock.bodies(samples, **options)
    table = isoblock.bodies(MASK, above=0.5, labels=True)
    with pytest.raises(ValueError, match="labels=True"):
        isoblock.bodies(MASK, above=0.5).onto(isoblock.extract(MASK, 0.5, edges=True))
    with pytest.raises(ValueError, match="edges=True"):
        table.onto(isoblock.extract(MASK, 0.5))
    with pytest.raises(ValueError, match="same samples"):
        table.onto(isoblock.extract(TIES, 25, edges=True))


@pytest.mark.skipif(not DATA.name, reason="ISOBLOCK_DATA_DIR is not set")
@pytest.mark.parametrize(("boundary", "count"), [(["periodic", "periodic", "wall"], 36), (None, None)])
def test_a_file_with_the_faces_of_its_cells(boundary, count):
    alpha, w = (
        isoblock.open(DATA / "vof_shear.h5", name, slice=part, boundary=boundary)
        for name, part in [("alpha", "40,:,:,:"), ("w", None)]
    )
    table = isoblock.bodies(alpha, above=0.5, weight=alpha, means={"rise": "w"}, labels=True)
    assert table["volume"].sum() + table.rest["volume"] == pytest.approx(0.04173665894, rel=1e-9)
    assert count in (None, len(table)) and table.labels.max() == len(table) - 1
    analysis = isoblock.Analysis({"bodies": {"field": "a", "above": 0.5, "weight": "a"}})
    analysis.publish(a=alpha, w=w)
    assert np.array_equal(analysis.execute(0, 0)["bodies"]["volume"], table["volume"])
