"""Values on faces."""

import isoblock
import numpy as np
import pytest
from by_numpy import on_grid, part, positions, random_boxes, read, stretched
from numpy.testing import assert_allclose, assert_array_equal

SHAPE = (5, 6, 7)


def mean(array, axis):
    return (np.delete(array, 0, -1 - axis) + np.delete(array, -1, -1 - axis)) / 2


def fluxes(rng):
    """Through the faces of cells, as a curl of values on their edges: what enters a cell leaves it."""
    x, y, z = (rng.normal(size=np.add(SHAPE, 1) - np.eye(3, dtype=int)[2 - a]) for a in range(3))
    return [
        np.diff(z, axis=1) - np.diff(y, axis=0),
        np.diff(x, axis=0) - np.diff(z, axis=2),
        np.diff(y, axis=2) - np.diff(x, axis=1),
    ]


def test_values_are_means_and_slopes_are_differences():
    rng = np.random.default_rng(1)
    u, corner = rng.normal(size=(5, 6, 8)), rng.integers(0, 99, (6, 7, 8), "i2")
    named = {
        "u": isoblock.staggered(u, "x"),
        "c": isoblock.staggered(corner, "zyx"),
        "p": rng.normal(size=SHAPE),
    }

    def found(text):
        return on_grid(text, named, SHAPE, spacing=0.5)

    assert_array_equal(found("u"), mean(u, 0))
    assert_array_equal(found("c + p"), mean(mean(mean(corner, 0), 1), 2) + named["p"])
    assert_array_equal(found("ddx(u)"), np.diff(u) * 2)
    assert_array_equal(found("ddy(c)"), np.diff(mean(mean(corner, 0), 2), axis=1) * 2)
    assert_allclose(found("ddx(u * u * x)"), np.diff(u * u * (np.arange(8) / 2 - 0.25)) * 2)
    for text, values in ("ddy(u)", mean(u, 0)), ("ddx(u * p)", mean(u, 0) * named["p"]):
        assert_allclose(found(text), on_grid(text[:3] + "(f)", {"f": values}, spacing=0.5), 0, 1e-14)
    alone = isoblock.extract(isoblock.staggered(u.T, "x", axes="xyz", spacing=0.5), 0)
    assert alone.fingerprint() == isoblock.extract(mean(u, 0), 0, spacing=0.5).fingerprint()


@pytest.mark.parametrize("kind", [None, "cylindrical", "spherical"])
def test_a_solenoidal_field_has_no_divergence(kind):
    rng = np.random.default_rng(2)
    nodes = [0.3 * stretched(rng, count + 1) for count in SHAPE[::-1]]
    r, angle, last = nodes[0], nodes[1][:, None], nodes[2][:, None, None]
    dr, dangle, dlast = np.diff(r), np.diff(angle, axis=0), np.diff(last, axis=0)
    ring, band = np.diff(r**2) / 2, -np.diff(np.cos(angle), axis=0)
    areas = {
        None: [dangle * dlast, dr * dlast, dr * dangle],
        "cylindrical": [r * dangle * dlast, dr * dlast, ring * dangle],
        "spherical": [r**2 * band * dlast, ring * np.sin(angle) * dlast, ring * dangle],
    }[kind]
    boxes = random_boxes(rng, SHAPE[::-1])
    named = {
        name: isoblock.staggered(
            [part(flux / area, box + [(0, 0, 0), np.eye(3, dtype=int)[a]]) for box in boxes], "xyz"[a]
        )
        for a, (name, flux, area) in enumerate(zip("uvw", fluxes(rng), areas, strict=True))
    }

    def like(arrays):
        return isoblock.blocks(
            arrays, [box[0] for box in boxes], cells=SHAPE[::-1], coordinates=nodes, map=kind
        )

    shapes = [tuple(box[1] - box[0])[::-1] for box in boxes]
    for text, is_zero in ("divergence(u, v, w)", True), ("divergence(u, v, -w)", False):
        found = np.concatenate(
            [array.ravel() for array in read(isoblock.formula(text, **named), like, shapes)]
        )
        assert ((np.abs(found) < 1e-9) == is_zero).all()


def test_a_plan_takes_them():
    u, v, w = (
        isoblock.staggered(flux, axis)
        for flux, axis in zip(fluxes(np.random.default_rng(3)), "xyz", strict=True)
    )
    integrals = {"d": "abs(divergence(u, v, w))", "s": "hypot(u, v, w)"}
    analysis = isoblock.Analysis({"measure": {"name": "m", "field": "u", "below": 0, "integrals": integrals}})
    analysis.publish(u=u, v=v, w=w, spacing=1)
    table = analysis.execute(0, 0)["m"]
    assert table["d"][0] < 1e-12 and table["s"][0] > table["area"][0] > 100
    analysis.publish(u=u)
    assert analysis.execute(1, 1)["m"]["s"] == table["s"]


def test_they_are_averaged_on_a_curvilinear_grid():
    u = np.random.default_rng(4).normal(size=(6, 8))
    x, y = positions([np.arange(7.0), np.arange(6.0)])
    found = on_grid("u + x", {"u": isoblock.staggered(u, "x")}, (6, 7), nodes=[x + y / 3, y])
    assert_allclose(found, mean(u, 0) + x + y / 3, 0, 1e-14)


def test_mistakes():
    p = np.zeros((4, 5))
    with pytest.raises(ValueError, match="same samples"):
        isoblock.extract(p, 0, carry={"u": isoblock.staggered(p, "x")})
    with pytest.raises(ValueError, match="only along those"):
        isoblock.extract(isoblock.staggered(p, "z"), 0)
    for along in "xx", "w":
        with pytest.raises(ValueError, match="letters x, y and z"):
            isoblock.staggered(p, along)
    with pytest.raises(TypeError, match="takes arrays"):
        isoblock.staggered(isoblock.grid(p), "x")
