"""The part of a surface that closes it at walls."""

from functools import partial

import isoblock
import numpy as np
import pytest
from clipping import noise, two_levels
from numpy.testing import assert_allclose

measure = partial(isoblock.measure, inside="below")


def test_a_pool_wets_the_floor_and_the_sides():
    pool = isoblock.grid(np.indices((5, 3, 4))[0] + 0.5, origin=0.5, boundary="closed")
    found = measure(pool, 1.75)
    area, volume, _ = found
    assert (area, volume, found.wall_area, found.free_area) == pytest.approx((48.5, 21, 36.5, 12))
    table = measure(pool, 1.75, bins={"by": "z", "edges": [0, 1, 2]})
    assert table.columns[-3:] == ["area", "wall_area", "free_area"]
    assert_allclose(table["wall_area"], [0, 26, 10.5, 0, 0])
    assert_allclose(table["free_area"], [0, 0, 12, 0, 0], atol=1e-13)
    assert measure(pool, [1.75, 9, 0])["free_area"].tolist() == [pytest.approx(12), 0, 0]


def test_with_no_closed_wall_there_is_no_such_column():
    for boundary in "open", "to_wall", "periodic":
        assert measure(noise(4, 4, 4), 0.5, boundary=boundary).wall_area == 0
        assert "wall_area" not in measure(noise(4, 4, 4), [0.5], boundary=boundary).columns


def nodes_in_blocks(dimension, **options):
    shape = (3, 4, 40)[-dimension:]
    cells = [count - 1 for count in shape[::-1]]
    return isoblock.blocks([noise(*shape)], [(0,) * dimension], cells=cells, centring="node", **options)


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("kind", ["grid", "nodes", "refined", "cylindrical"])
def test_the_free_surface_is_the_one_that_ends_at_the_walls(kind, dimension):
    def field(walls):
        boundary = (walls, "periodic", walls)[:dimension]
        if kind == "grid":
            return isoblock.grid(noise(*(9, 3, 34)[-dimension:]), spacing=-0.3, boundary=boundary)
        if kind == "nodes":
            return nodes_in_blocks(dimension, boundary=boundary)
        curved = {"map": "cylindrical", "origin": 1} if kind == "cylindrical" and dimension > 1 else {}
        return two_levels(dimension, boundary=boundary, spacing=0.4, **curved)[0]

    size, levels = ["roots", "length", "area"][dimension - 1], [0.4, 0.8]
    closed = measure(field("closed"), levels)
    assert closed[f"wall_{size}"][1] > 0
    assert_allclose(closed[f"free_{size}"], measure(field("to_wall"), levels)[size], rtol=1e-12)
    bins = {"by": "x", "count": 5, "range": (-3, 3)}
    binned = measure(field("closed"), levels, bins=bins)
    assert_allclose(binned[f"wall_{size}"].reshape(2, -1).sum(axis=1), closed[f"wall_{size}"], rtol=1e-12)
    assert_allclose(binned[f"free_{size}"], measure(field("to_wall"), levels, bins=bins)[size], atol=1e-11)
