"""A mistake raises TypeError or ValueError, names the argument, and leaves the package usable."""

import isoblock
import numpy as np
import pytest
from isoblock import blocks, extract, formula, measure
from shapes import ball

A = ball((6, 7, 8))
MESH = extract(A, 2)
ONE_BLOCK = {"lower": [(0, 0, 0)], "cells": (8, 7, 6)}

OF_TYPE = [
    ("samples", lambda: extract(None, 0)),
    ("samples", lambda: extract("field.npy", 0)),
    ("samples", lambda: extract(A + 1j, 0)),
    ("samples", lambda: extract(A.astype(object), 0)),
    ("samples", lambda: extract(A.astype("M8[s]"), 0)),
    ("levels", lambda: extract(A, "0.5")),
    ("levels", lambda: extract(A, None)),
    ("levels", lambda: extract(A, 1j)),
    ("levels", lambda: extract(A, [[1, 2]])),
    ("level", lambda: measure(A, "1")),
    ("integrals", lambda: measure(A, 0, integrals=[A])),
    ("inside", lambda: extract(A, 0, inside=True)),
    ("spacing", lambda: extract(A, 0, spacing="1")),
    ("spacin", lambda: extract(A, 0, spacin=1)),
    ("spacing", lambda: extract(isoblock.grid(A), 0, spacing=1)),
    ("axes", lambda: extract(A, 0, axes=(0, 1, 2))),
    ("coordinates", lambda: extract(A, 0, coordinates=1)),
    ("coordinates", lambda: extract([0, 1], 0, coordinates=[["a", "b"]])),
    ("carry", lambda: extract(A, 0, carry=[A])),
    ("lower", lambda: blocks([A], [(0.5, 0, 0)], cells=(8, 7, 6))),
    ("comm", lambda: blocks([A], comm=0, **ONE_BLOCK)),
    ("one type", lambda: extract(blocks([A, A.astype("f4")], [(0, 0, 0), (8, 0, 0)], cells=(16, 7, 6)), 0)),
    ("ds", lambda: isoblock.from_yt(A, "density")),
    ("mesh", lambda: isoblock.Series("run.pvd").append(0, A)),
    ("text", lambda: formula(b"x", shape=4)),
    ("spacng", lambda: formula("x", shape=4, spacng=2)),
    ("'c'", lambda: formula("x - c", shape=4, c="1")),
    ("'c'", lambda: formula("x - c", shape=4, c=1).set(c=A)),
    ("'f'", lambda: formula("2 * f", f=formula("x", shape=4))),
    ("shape", lambda: formula("x", shape=4.5)),
    ("like", lambda: formula("x", shape=4, like="cupy")),
    ("widht", lambda: MESH.draw(widht=9)),
    ("zoom", lambda: MESH.write("mesh.ply", zoom=2)),
]

OF_VALUE = [
    ("samples", lambda: extract(np.zeros((2,) * 4), 0)),
    ("samples", lambda: extract(np.array(1.0), 0)),
    ("extents", lambda: extract(np.zeros((0, 3)), 0)),
    ("level", lambda: extract(A, np.nan)),
    ("inside", lambda: extract(A, 0, inside="within")),
    ("dtype", lambda: extract(A, 0, dtype=int)),
    ("space", lambda: extract(A, 0, space="gpu")),
    ("spacing", lambda: extract(A, 0, spacing=(1, 1))),
    ("spacing", lambda: extract(A, 0, spacing=0)),
    ("origin", lambda: extract(A, 0, origin=np.inf)),
    ("axes", lambda: extract(A, 0, axes="xxy")),
    ("coordinates of x", lambda: extract(A, 0, coordinates=[range(6), range(7), range(8)])),
    ("nodes", lambda: extract([0, 1, 2], 0, coordinates=[0, 2, 1])),
    ("nodes", lambda: extract(A, 0, nodes=[A, A])),
    ("nodes", lambda: extract([0, 1], 0, nodes=[[0, 1]])),
    ("boundary", lambda: extract(A, 0, nodes=np.indices(A.shape), boundary="closed")),
    ("boundary", lambda: extract(A, 0, boundary="wall")),
    ("inside", lambda: measure(A, 2)),
    ("inside", lambda: measure(A, [0, 2])),
    ("each axis", lambda: measure(A, 0, fluxes={"out": [A, A]})),
    ("column 'area'", lambda: measure(A, 0, integrals={"area": A})),
    ("float64", lambda: extract(A, 2, origin=5.4e6, spacing=0.1, dtype="float32")),
    (
        "same places",
        lambda: extract(A, 2, carry={"b": isoblock.grid(A, origin=(7, 0, 0), spacing=(-1, 1, 1))}),
    ),
    ("same places", lambda: extract(A, 2, carry={"b": isoblock.grid(A, origin=(0.5, 0, 0))})),
    ("same samples", lambda: extract(A, 2, carry={"u": np.zeros((6, 7, 9))})),
    ("segments", lambda: MESH.lines()),
    ("must rise", lambda: MESH.draw(range=(2, 1))),
    ("colour_by", lambda: MESH.draw(colour_by="none")),
    ("read-only", lambda: MESH.components().labels.fill(10**8)),
    ("read-only", lambda: extract(A, 2, edges=True).edge_ids.fill(0)),
    ("read-only", lambda: extract(A, 2, cells=True).cell_ids.fill(0)),
    ("'b'", lambda: extract(A, 0, carry={"b": A.T})),
    ("'b'", lambda: extract(A, 0, carry={"b": np.zeros((9, 9, 9))}, boundary="closed")),
    ("overlap", lambda: extract(blocks([A, A], [(0, 0, 0)] * 2, cells=(8, 7, 6)), 0)),
    ("each block", lambda: blocks([A, A], **ONE_BLOCK)),
    ("cells", lambda: blocks([A], [(0, 0, 0)], cells=(2**70, 7, 6))),
    ("padding", lambda: blocks([A], padding=-1, **ONE_BLOCK)),
    ("ghosts", lambda: extract(blocks([A], valid_ghosts=1, **ONE_BLOCK), 0)),
    ("array like", lambda: extract(blocks([A], **ONE_BLOCK), 0, carry={"b": [A.T]})),
    ("'r' is unknown; the names are .*radius", lambda: formula("x - r", shape=4, radius=1)),
    (r"x \+\* 2\n +\^", lambda: formula("x +* 2", shape=4)),
    ("nested", lambda: formula("(" * 99 + "x" + ")" * 99, shape=4)),
    ("shape", lambda: extract(formula("x"), 0)),
    ("shape", lambda: formula("x", spacing=2)),
    ("shape", lambda: formula("a", a=A, shape=A.shape)),
    ("extents", lambda: extract(formula("x", shape=-4), 0)),
    ("uses z", lambda: extract(formula("z", shape=(4, 4)), 0)),
    ("'b'", lambda: extract(formula("a + b", a=A, b=A.T), 0)),
    ("'b'", lambda: extract(A, 0, carry={"a": formula("b", b=A.T)})),
    ("coordinate", lambda: formula("x", shape=4, x=1)),
    ("index", lambda: MESH.level(1)),
    ("extension", lambda: MESH.write("mesh.txt")),
    ("null", lambda: MESH.write("mesh\0.ply")),
    ("width", lambda: MESH.draw(width=-1)),
    ("name", lambda: MESH.components().means("none")),
    ("segments or triangles", lambda: extract([0, 1], 0.5).components()),
    ("read-only", lambda: MESH.simplices.fill(-1)),
]


@pytest.mark.parametrize(
    "kind, word, mistake", [(TypeError, *row) for row in OF_TYPE] + [(ValueError, *row) for row in OF_VALUE]
)
def test_mistake(kind, word, mistake, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(kind, match=word):
        mistake()
    assert extract(A, 2).fingerprint() == MESH.fingerprint()
