"""Many problems in one call give what each gives by itself."""

import itertools
import pickle

import isoblock
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import ball, noise


def rows(mesh):
    table = np.column_stack([mesh.vertices, mesh.normals, *mesh.attributes.values()])
    return table[np.lexsort(table.T)]


def each_problem(samples, batch):
    moved = np.moveaxis(samples, sorted(batch), range(len(batch)))
    return [(index, moved[index]) for index in np.ndindex(moved.shape[: len(batch)])]


SHAPE = (3, 4, 5, 35)
BATCHES = [batch for count in (1, 2, 3) for batch in itertools.combinations(range(4), count)]


@pytest.mark.parametrize("batch", BATCHES)
@pytest.mark.parametrize("dtype", ["f4", "u1", "i8"])
def test_any_axes_count_problems(batch, dtype):
    samples = (noise(SHAPE) * 100).astype(dtype)[:, ::-1]
    other = np.asfortranarray(noise(SHAPE) ** 2)
    options = {"normals": True, "origin": -1, "spacing": 0.5, "dtype": float}
    mesh = isoblock.extract(samples, [30, 60.5], batch=batch, carry={"other": other}, **options)
    assert mesh.problems.shape == tuple(SHAPE[axis] for axis in batch)
    counts = []
    pairs = zip(each_problem(samples, batch), each_problem(other, batch), strict=True)
    for (index, one), (_, carried) in pairs:
        alone = isoblock.extract(one, [30, 60.5], carry={"other": carried}, **options)
        assert mesh.problems[index].fingerprint() == alone.fingerprint()
        assert_array_equal(rows(mesh.problems[index]), rows(alone))
        counts.append([level.vertices.stop - level.vertices.start for level in alone.levels])
    assert_array_equal(np.diff(mesh.problems.offsets[:, 0]), np.transpose(counts).ravel())
    assert tuple(mesh.problems.offsets[-1]) == (mesh.vertex_count, mesh.simplex_count) != (0, 0)


def test_the_depth_of_an_isotherm_in_each_column():
    depth = np.array([0, 5, 15, 40, 100.0])
    surface = 18 + 10 * noise((6, 7))
    temperature = surface - 0.1 * depth[:, None, None]
    temperature[2:, 0, 0] = np.nan
    expected = np.array([np.where(surface > level, 10 * (surface - level), np.nan) for level in (20, 22)])
    expected[:, 0, 0] = np.where(expected[:, 0, 0] < 5, expected[:, 0, 0], np.nan)
    mesh = isoblock.extract(temperature, [20, 22], batch=(1, 2), coordinates=depth, dtype=float)
    assert 0 < np.isnan(expected).sum() < expected.size
    assert_allclose(mesh.problems.first_roots(), expected, atol=1e-10)
    assert_allclose(mesh.level(1).problems.first_roots(), expected[1], atol=1e-10)
    assert np.isnan(isoblock.extract(temperature, 99, batch=(1, 2)).problems.first_roots()).all()


@pytest.mark.parametrize("batch", [0, (0, 2)])
def test_formulas_and_measures(batch):
    u, v = noise(SHAPE), noise(SHAPE)[::-1]
    field = isoblock.formula("u - v + x / 64", u=u, v=v, batch=batch)
    stored = u - v + np.arange(SHAPE[-1]) / 64
    mesh = isoblock.extract(field, 0.25, carry={"sum": isoblock.formula("u + v", u=u, v=v)})
    expected = isoblock.extract(stored, 0.25, batch=batch, carry={"sum": u + v})
    assert_array_equal(mesh.vertices, expected.vertices)
    assert_array_equal(mesh.attributes["sum"], expected.attributes["sum"])
    assert_array_equal(mesh.problems.offsets, expected.problems.offsets)
    volumes = [
        isoblock.measure(one, 0.25, inside="below").volume for _, one in each_problem(stored, np.ravel(batch))
    ]
    assert isoblock.measure(field, 0.25, inside="below").volume == pytest.approx(sum(volumes))


def test_curved_grids():
    stack = noise((3, 6, 7))
    y, x = np.mgrid[:6, :7]
    for places in {"nodes": [x + 0.1 * y**2, y * 2.0]}, {"map": "cylindrical", "spacing": 0.3}:
        mesh = isoblock.extract(stack, 0.5, batch=0, normals=True, **places)
        for one, samples in zip(mesh.problems, stack, strict=True):
            assert_array_equal(rows(one), rows(isoblock.extract(samples, 0.5, normals=True, **places)))


def test_problems_stay_apart(tmp_path):
    mesh = isoblock.extract(np.stack([ball(), ball(), ball() + 2]), 4.5, batch=0)
    sizes = [one.vertex_count for one in mesh.problems]
    assert sizes[0] == sizes[1] > sizes[2] > 0
    assert [one.vertex_count for one in pickle.loads(pickle.dumps(mesh)).problems] == sizes
    assert [one.vertex_count for one in mesh.clean().problems] == sizes
    large = mesh.components().keep(min_volume=200)
    assert [one.vertex_count for one in large.problems] == [*sizes[:2], 0]
    mesh.write(tmp_path / "stack.vtp")
    assert b'Name="problem"' in (tmp_path / "stack.vtp").read_bytes()


def test_a_plan_takes_a_batch():
    stack = np.stack([ball(), ball() + 2])
    analysis = isoblock.Analysis({"surface": {"name": "balls", "field": "f", "below": 4.5}})
    analysis.publish(f=stack, batch=0)
    analysis.execute(0, 0.0)
    assert analysis.mesh("balls").problems[1].fingerprint() == isoblock.extract(stack[1], 4.5).fingerprint()


@pytest.mark.parametrize(
    ("shape", "options", "words"),
    [
        ((4, 4), {"batch": 2}, "one to three of the array's 2 axes"),
        ((4, 4), {"batch": (0, -2)}, "one to three"),
        ((4, 4), {"batch": (0, 1)}, "must leave"),
        ((2, 2, 2, 2, 2), {"batch": 0}, "must leave"),
        ((4, 4), {"batch": 0, "boundary": "closed"}, "boundary"),
        ((4, 1), {"batch": 0}, "must have cells"),
        ((0, 4), {"batch": 0}, "from 1 to"),
        ((4, 4), {"batch": 0, "carry": {"other": np.ones((3, 4))}}, "same samples"),
    ],
)
def test_mistakes(shape, options, words):
    with pytest.raises(ValueError, match=words):
        isoblock.extract(np.ones(shape), 0.5, **options)


def test_mistakes_on_a_mesh():
    with pytest.raises(ValueError, match="no problems"):
        _ = isoblock.extract(ball(), 4.5).problems
    problems = isoblock.extract(ball(), 4.5, batch=0).problems
    with pytest.raises(ValueError, match="one dimension"):
        problems.first_roots()
    for index in 15, (0, 0):
        with pytest.raises(IndexError):
            problems[index]
