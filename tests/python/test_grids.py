"""One array: where its surface lies, and what comes with it."""

import itertools

import isoblock
import numpy as np
import pytest
from numpy.testing import assert_allclose
from shapes import ball, crossings, in_order, is_closed, noise, signed_volume

BALL_VOLUME = 4 / 3 * np.pi * 4.5**3


@pytest.mark.parametrize("shape", [(40,), (9, 13), (7, 9, 11), (2, 2, 2)])
def test_vertices_are_the_crossings(shape):
    samples = noise(shape)
    origin, spacing = np.array([3, -2, 1])[: len(shape)], np.array([0.5, 2, 4])[: len(shape)]
    mesh = isoblock.extract(samples, 0.5, origin=origin, spacing=spacing, dtype=float)
    assert_allclose(in_order((mesh.vertices - origin) / spacing), crossings(samples, 0.5), atol=1e-12)
    assert mesh.simplices.shape == (mesh.simplex_count, len(shape))


def test_defaults():
    mesh = isoblock.extract(ball(), 4.5)
    assert (mesh.vertices.dtype, mesh.simplices.dtype) == (np.float32, np.int32)
    assert [mesh.normals, mesh.edge_ids, mesh.weights, mesh.cell_ids, mesh.directions] == [None] * 5
    assert is_closed(mesh) and signed_volume(mesh) == pytest.approx(BALL_VOLUME, rel=0.04)
    assert signed_volume(isoblock.extract(-ball(), -4.5, inside="above")) == pytest.approx(
        signed_volume(mesh)
    )


@pytest.mark.parametrize("axes", ["".join(order) for order in itertools.permutations("xyz")])
def test_axes_name_the_arrays(axes):
    samples = noise()
    turned = samples.transpose(["zyx".index(name) for name in axes]).copy()
    assert (
        isoblock.extract(turned, 0.5, axes=axes).fingerprint() == isoblock.extract(samples, 0.5).fingerprint()
    )


def test_normals_are_in_world_space_and_a_mirror_keeps_the_volume():
    spacing = np.array([-1, 1, 5])
    mesh = isoblock.extract(ball(), 4.5, spacing=spacing, normals=True)
    assert signed_volume(mesh) == pytest.approx(5 * BALL_VOLUME, rel=0.04)
    gradient = (mesh.vertices / spacing - 7) / spacing
    assert np.sum(mesh.normals * gradient, axis=1) == pytest.approx(
        np.linalg.norm(gradient, axis=1), rel=0.01
    )


def test_rectilinear_coordinates():
    samples, xs, zs = noise(), np.geomspace(1, 9, 11), np.arange(7, 0, -1) ** 2
    mesh = isoblock.extract(samples, 0.5, coordinates=(xs, None, zs), spacing=3, dtype=float)
    i, j, k = crossings(samples, 0.5).T
    expected = np.c_[np.interp(i, range(11), xs), 3 * j, np.interp(k, range(7), zs)]
    assert_allclose(in_order(mesh.vertices), in_order(expected))
    roots = isoblock.extract([1, -1, 1], 0, coordinates=[0, 2, 10])
    assert (roots.vertices.tolist(), roots.directions.tolist()) == ([[1], [6]], [-1, 1])


def test_changed_coordinates_are_seen():
    xs = np.array([0.0, 2.0])
    assert isoblock.extract([1, -1], 0, coordinates=[xs]).vertices.item() == 1
    xs[1] = 4
    assert isoblock.extract([1, -1], 0, coordinates=[xs]).vertices.item() == 2


def test_curvilinear_nodes():
    z, y, x = np.indices((15, 15, 15))
    nodes = (x + 2 * y, -y, 3 * z)
    mesh = isoblock.extract(ball(), 4.5, nodes=nodes, dtype=float)
    i, j, k = crossings(ball(), 4.5).T
    assert_allclose(in_order(mesh.vertices), in_order(np.c_[i + 2 * j, -j, 3 * k]), atol=1e-12)
    assert isoblock.measure(ball(), 4.5, inside="below", nodes=nodes).volume == pytest.approx(
        signed_volume(mesh)
    )


def test_a_map():
    radius = np.broadcast_to(np.arange(1.0, 6), (9, 5))
    mesh = isoblock.extract(radius, 2.5, origin=(1, 0), spacing=(1, 0.2), map="cylindrical")
    assert np.hypot(*mesh.vertices.T) == pytest.approx([2.5] * 9)


def test_boundaries():
    corner = ball((8, 8, 8), (-0.5, -0.5, -0.5))
    assert isoblock.extract(corner, 5, boundary="open").vertices.min() == 0
    assert isoblock.extract(corner, 5, boundary="to_wall").vertices.min() == -0.5
    closed = isoblock.extract(corner, 5, boundary="closed")
    assert is_closed(closed) and signed_volume(closed) == pytest.approx(np.pi * 5**3 / 6, rel=0.04)
    uneven = isoblock.extract(np.zeros((2, 3)), 1, boundary="closed", coordinates=([0, 2, 8], [5, 1]))
    assert [uneven.vertices.min(0).tolist(), uneven.vertices.max(0).tolist()] == [[-1, -1], [11, 7]]


def test_components_join_across_a_periodic_axis():
    split = np.roll(ball(), 7, axis=2)
    assert isoblock.extract(split, 4.5).components().count == 2
    (whole,) = isoblock.extract(split, 4.5, boundary=("periodic", "open", "open")).components().table
    assert whole["closed"] and whole["volume"] == pytest.approx(
        isoblock.measure(ball(), 4.5, inside="below").volume, rel=1e-5
    )


def test_levels():
    mesh = isoblock.extract(ball(), np.array([5.5, 99, 2.5]), carry={"r": ball()})
    for index, (level, vertices, simplices) in enumerate(mesh.levels):
        alone = isoblock.extract(ball(), level)
        assert np.array_equal(mesh.level(index).simplices, alone.simplices)
        assert np.array_equal(mesh.vertices[vertices], alone.vertices)
        assert np.array_equal(mesh.simplices[simplices] - vertices.start, alone.simplices)
        assert_allclose(mesh.attributes["r"][vertices], level)
    assert [level.level for level in mesh.levels] == [5.5, 99, 2.5]


@pytest.mark.parametrize("boundary", [None, "to_wall"])
def test_carried_values(boundary):
    x, _, z = np.indices((15, 15, 15))
    carry = {"x": x.astype(np.uint8), "z": isoblock.grid(z.T, axes="zyx")}
    mesh = isoblock.extract(ball(), 4.5, axes="xyz", carry=carry, boundary=boundary, dtype=float)
    assert_allclose(np.c_[mesh.attributes["x"], mesh.attributes["z"]], mesh.vertices[:, [0, 2]])


def test_ids():
    mesh = isoblock.extract([0, 4, 0], 1, edges=True, cells=True)
    assert [mesh.edge_ids.tolist(), mesh.weights.tolist(), mesh.cell_ids.tolist()] == [
        [0, 1],
        [0.25, 0.75],
        [0, 1],
    ]


def test_measures_are_the_meshs():
    samples = ball(centre=(6, 7, 8))
    area, volume, centroid = isoblock.measure(samples, 4.5, inside="below", spacing=2)
    mesh = isoblock.extract(samples, 4.5, spacing=2, dtype=float)
    assert (area, volume) == pytest.approx((mesh.measure(), signed_volume(mesh)))
    assert centroid == pytest.approx((16, 14, 12), abs=0.01)
    assert np.isnan(isoblock.measure(samples, -1, inside="below").centroid).all()


@pytest.mark.parametrize("places", ["origin", "nodes", "blocks"])
def test_vertices_are_double_where_float_cannot_resolve_a_cell(places):
    field = {
        "origin": lambda: isoblock.grid(ball(), origin=5.4e6, spacing=0.1),
        "nodes": lambda: isoblock.grid(ball(), nodes=5.4e6 + 0.1 * np.indices((15,) * 3)),
        "blocks": lambda: isoblock.blocks([ball()], [(0, 0, 0)], cells=(15,) * 3, origin=5.4e6, spacing=0.1),
    }[places]()
    mesh = isoblock.extract(field, 4.5)
    assert mesh.vertices.dtype == np.float64
    assert mesh.measure() == pytest.approx(isoblock.extract(ball(), 4.5, spacing=0.1).measure(), rel=1e-6)


def test_integrals_and_fluxes_at_several_levels():
    z, y, x = np.indices((15, 15, 15))
    table = isoblock.measure(
        ball(),
        [3.5, 4.5],
        inside="below",
        integrals={"r": ball()},
        fluxes={"out": [x, y, isoblock.formula("z")]},
    )
    assert table.columns == ["level", "area", "volume", "centroid_x", "centroid_y", "centroid_z", "r", "out"]
    assert table["area"][1] == pytest.approx(isoblock.measure(ball(), 4.5, inside="below").area)
    assert_allclose(table["r"], table["area"] * [3.5, 4.5])
    assert_allclose(table["out"], 3 * table["volume"])


def test_measures_on_a_mapped_grid():
    radius = np.broadcast_to(np.arange(0.5, 6), (200, 6))
    places = {"origin": (0.5, 0), "spacing": (1, np.pi / 100), "boundary": ("to_wall", "periodic")}
    length, area, _ = isoblock.measure(radius, 2.5, inside="below", map="cylindrical", **places)
    assert (length, area) == pytest.approx((5 * np.pi, 6.25 * np.pi), rel=1e-3)


def test_a_list_of_masked_arrays_keeps_its_masks():
    masked = np.ma.masked_array(noise((4, 5)), noise((4, 5), 2) > 0.8)
    expected = isoblock.extract(masked, 0.5).fingerprint()
    assert expected != isoblock.extract(masked.data, 0.5).fingerprint()
    for given in list(masked), [list(row) for row in masked]:
        assert isoblock.extract(given, 0.5).fingerprint() == expected
