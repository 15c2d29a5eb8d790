"""Fewer triangles, with the same topology."""

import isoblock
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from shapes import ball, is_closed, noise, signed_volume
from surfaces import needs, rim, started, topology

pytestmark = needs("MESHOPT")


def centres(mesh):
    return mesh.vertices[mesh.simplices].mean(axis=1, dtype="f8")


@pytest.mark.parametrize(("origin", "spacing"), [(0, 1), (1e9, 1), (0, 1e-30), (0, -2)])
def test_a_ball_at_a_quarter_of_a_cell(origin, spacing):
    samples = ball((64, 64, 64))
    mesh = isoblock.extract(
        samples, 30, origin=origin, spacing=spacing, normals=True, carry={"a": samples * 2}
    )
    fewer = mesh.simplify(abs(spacing) / 4)
    assert 8 * fewer.simplex_count <= mesh.simplex_count and is_closed(fewer)
    radii = np.linalg.norm((centres(fewer) - origin) / spacing - 31.5, axis=1)
    assert np.abs(radii - 30).max() < 0.5
    rows = {vertex.tobytes(): row for row, vertex in enumerate(mesh.vertices)}
    kept = [rows[vertex.tobytes()] for vertex in fewer.vertices]
    assert np.array_equal(fewer.normals, mesh.normals[kept]) and len(np.unique(fewer.simplices)) == len(kept)
    assert np.array_equal(fewer.attributes["a"], mesh.attributes["a"][kept])


@pytest.mark.parametrize("seed", range(24))
def test_any_surface_keeps_its_topology_and_its_rim(seed):
    random = np.random.default_rng(seed)
    samples = gaussian_filter(noise((14, 16, 18), seed), random.uniform(0, 1.5))
    samples = (samples - samples.mean()) / samples.std()
    if seed % 3 == 0:
        samples = np.rint(2 * samples)  # ties
    if seed % 4 == 0:
        samples[random.random(samples.shape) < 0.01] = np.nan
    boundary = ["open", "closed", "periodic"][seed // 8]
    mesh = isoblock.extract(samples, [0, -1], boundary=boundary)
    fewer = mesh.simplify(10 ** random.uniform(-1, 1))
    assert fewer.simplex_count < mesh.simplex_count
    for index in 0, 1:
        assert topology(fewer.level(index)) == topology(mesh.level(index))
        assert rim(fewer.level(index)) == rim(mesh.level(index))


def test_ties_and_walls_are_simplified_too():
    box = isoblock.extract(np.zeros((40, 40, 40), "u1"), 0, boundary="closed")
    fewer = box.simplify(0.25)
    assert 50 * fewer.simplex_count < box.simplex_count and is_closed(fewer)
    assert signed_volume(fewer) == pytest.approx(signed_volume(box), rel=0.02)


def test_a_distance_that_floats_would_lose_in_a_long_surface():
    y = np.arange(12)[:, None] + np.zeros((12, 1, 1))
    waves = y - 5 - 0.4 * np.sin(np.arange(20_000) / 3)
    middles = centres(isoblock.extract(waves, 0.5, dtype="float64").simplify(0.05))
    assert np.abs(middles[:, 1] - 5.5 - 0.4 * np.sin(middles[:, 0] / 3)).max() < 0.15


def test_the_problems_of_a_batch_stay_apart():
    stack = np.stack([ball() + shift for shift in (0, 99, 1)])
    fewer = isoblock.extract(stack, [6, 4], batch=0).simplify(0.3)
    for problem, samples in enumerate(stack):
        assert (
            fewer.problems[problem].fingerprint()
            == isoblock.extract(samples, [6, 4]).simplify(0.3).fingerprint()
        )


def test_a_plans_tables_describe_the_surface_before_it():
    plain, fewer = (
        started([], summary=True, components=True, **more)[0] for more in ({}, {"simplify": 0.25})
    )
    before, after = plain.execute(0, 0), fewer.execute(0, 0)
    assert after["surface"]["fingerprint"] == before["surface"]["fingerprint"]
    assert after["surface.components"]["volume"] == before["surface.components"]["volume"]
    assert (
        after["surface"]["simplified"]
        == fewer.mesh("surface").simplex_count
        < before["surface"]["simplices"] / 3
    )


def test_mistakes():
    mesh = isoblock.extract(ball(), 4.5)
    for distance in 0, -1, np.nan, np.inf:
        with pytest.raises(ValueError, match="distance"):
            mesh.simplify(distance)
    with pytest.raises(ValueError, match="triangles"):
        isoblock.extract(ball((9, 9)), 3).simplify(1)
    assert isoblock.extract(ball(), -1).simplify(1).simplex_count == 0
