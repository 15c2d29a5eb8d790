"""Components, pictures and files."""

import os
import pickle
import tracemalloc

import isoblock
import numpy as np
import pytest
from shapes import ball

TWO_BALLS = np.minimum(ball((12, 12, 24), (5.5, 5.5, 5.5)) / 4, ball((12, 12, 24), (5.5, 5.5, 17.5)) / 2)


def test_components():
    mesh = isoblock.extract(TWO_BALLS, 1, carry={"x": np.indices(TWO_BALLS.shape)[2]})
    found = mesh.components()
    large, small = np.argsort(-found.table["volume"])
    assert found.count == 2 and found.table["euler_number"].tolist() == [2, 2]
    assert np.allclose(
        found.table["centroid"][[large, small]], [[5.5, 5.5, 5.5], [17.5, 5.5, 5.5]], atol=0.01
    )
    assert np.array_equal(found.labels == small, mesh.vertices[:, 0] > 12)
    assert np.allclose(found.means("x")[[large, small]], [5.5, 17.5], atol=0.01)
    kept = found.keep(min_volume=100)
    assert kept.measure() == pytest.approx(found.table["area"][large])
    assert np.allclose(kept.attributes["x"], kept.vertices[:, 0])


def test_components_of_lines():
    table = isoblock.extract(TWO_BALLS[5], 1).components().table
    assert table["centroid"].shape == (2, 2) and table["closed"].all()


@pytest.mark.parametrize("shape", [(4,), (4, 4), (4, 4, 4), (4, 1, 4)])
def test_an_empty_mesh_has_its_arrays(shape):
    samples = np.zeros(shape)
    mesh = isoblock.extract(
        samples, 1, normals=True, edges=True, cells=True, carry={"a": samples}, dtype=float
    )
    arrays = [mesh.vertices, mesh.normals, mesh.simplices, mesh.edge_ids, mesh.cell_ids, mesh.attributes["a"]]
    assert [array.shape for array in arrays] == [(0, len(shape))] * 3 + [(0,)] * 3
    assert [array.dtype for array in arrays] == ["f8", "f8", "i4", "i8", "i8", "f8"]
    assert len(shape) == 1 or len(mesh.components().table) == len(mesh.components().labels) == 0


def test_a_file_holds_the_mesh(tmp_path):
    mesh = isoblock.extract(ball(), 4.5)
    mesh.write(tmp_path / "ball.obj")
    rows = [line.split() for line in (tmp_path / "ball.obj").read_text().splitlines()]
    assert np.array_equal(np.array([row[1:] for row in rows if row[:1] == ["v"]], "f4"), mesh.vertices)
    assert np.array_equal(np.array([row[1:] for row in rows if row[:1] == ["f"]], int) - 1, mesh.simplices)
    with pytest.raises(FileNotFoundError):
        mesh.write(tmp_path / "missing" / "ball.vtp")


def test_a_format_of_floats_is_refused_far_from_the_origin(tmp_path):
    mesh = isoblock.extract(ball(), 4.5, origin=1e6, spacing=0.01, dtype=float)
    with pytest.raises(ValueError, match="float"):
        mesh.write(tmp_path / "far.stl")


def test_a_series_carries_on(tmp_path):
    for time in 0.5, 1.5:
        isoblock.Series(tmp_path / "run.pvd").append(time, isoblock.extract(ball(), 3 + time))
    series = isoblock.Series(tmp_path / "run.pvd")
    assert series.times() == [0.5, 1.5] and os.path.exists(series.index_path)


def test_a_picture_shows_the_mesh():
    picture = isoblock.extract(ball(), 4.5).draw(width=200, height=150)
    assert picture.shape == (150, 200, 3) and not np.array_equal(picture[75, 100], picture[0, 0])


@pytest.mark.skipif(os.environ.get("ISOBLOCK_HAS_PNG") == "0", reason="this build has no libpng")
@pytest.mark.parametrize("samples", [ball(), ball()[7], ball()[7, 7], np.zeros((2, 2, 2))], ids=np.shape)
def test_a_notebook_gets_a_png(samples, tmp_path):
    mesh = isoblock.extract(samples, 4.5)
    mesh.write(tmp_path / "mesh.png", width=640, height=480, box=True)
    assert mesh._repr_png_() == (tmp_path / "mesh.png").read_bytes()
    assert mesh._repr_png_().startswith(b"\x89PNG")


def test_a_picture_takes_the_command_lines_options():
    mesh = isoblock.extract(ball(), 4.5, carry={"x": isoblock.formula("x")})
    picture = mesh.draw(size=(200, 150), view=(10, 40), colour_by="x")
    assert np.array_equal(picture, mesh.draw(width=200, height=150, azimuth=10, elevation=40, colour_by="x"))
    assert not np.array_equal(
        picture, mesh.draw(size=(200, 150), view=(10, 40), colour_by="x", range=(0, 99))
    )


def test_lines():
    mesh = isoblock.extract(ball((15, 15)), [4.5, 8])
    circle, *corners = mesh.lines()
    assert (circle.level, circle.closed) == (4.5, True)
    assert [(line.level, line.closed) for line in corners] == [(8, False)] * 4
    x, y = circle.points.T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(np.pi * 4.5**2, rel=0.02)
    assert np.array_equal(mesh.vertices[corners[0].rows], corners[0].points)


def test_cleaning_merges_the_vertices_of_ties():
    mesh = isoblock.extract((ball() ** 2).round(), 25, normals=True, edges=True, cells=True)
    clean = mesh.clean()
    assert clean.vertex_count == len(np.unique(mesh.vertices, axis=0)) < mesh.vertex_count
    assert clean.measure() == pytest.approx(mesh.measure()) and clean.normals.shape == clean.vertices.shape


def test_smoothing_and_curvature():
    mesh = isoblock.extract(ball() + np.random.default_rng(1).random((15,) * 3) / 3, 5)
    if not isoblock._core.can_smooth:
        with pytest.raises(RuntimeError, match="Kernels"):
            mesh.smooth()
        return
    assert mesh.smooth(5).measure() < mesh.measure()
    curvature = isoblock.extract(ball(), 5.5).curvature().attributes["mean_curvature"]
    assert np.median(curvature) == pytest.approx(1 / 5.5, rel=0.2)


def test_an_stl_that_is_inside_out_needs_its_side_named(tmp_path):
    with pytest.raises(ValueError, match="inside out"):
        isoblock.extract(-ball(), -4.5).write(tmp_path / "ball.stl")
    assert not list(tmp_path.iterdir())
    isoblock.extract(ball(), 4.5).write(tmp_path / "ball.stl")
    isoblock.extract(-ball(), -4.5, inside="below").write(tmp_path / "cavity.stl")
    isoblock.extract(-ball(), -8).write(tmp_path / "open.stl")
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("level", [4.5, -1])
def test_a_mesh_is_pickled(level):
    split = np.roll(ball(), 7, axis=2)
    mesh = isoblock.extract(split, level, boundary="periodic", normals=True, carry={"r": split})
    copy = pickle.loads(pickle.dumps(mesh))
    for name in "vertices", "simplices", "normals", "edge_ids":
        np.testing.assert_array_equal(getattr(copy, name), getattr(mesh, name), strict=True)
    assert np.array_equal(copy.attributes["r"], mesh.attributes["r"]) and copy.levels == mesh.levels
    assert copy.fingerprint() == mesh.fingerprint() and copy.components().count == (level > 0)


def test_a_formula_is_pickled():
    for field in (
        isoblock.formula("a - c * x", a=ball(), c=0.1, spacing=2, boundary="closed"),
        isoblock.formula("hypot(x, y) - c", shape=(9, 9), c=0.1),
    ):
        expected = isoblock.extract(field.set(c=0.2), 4.5).fingerprint()
        assert isoblock.extract(pickle.loads(pickle.dumps(field)), 4.5).fingerprint() == expected


def test_a_level_takes_no_more_work_among_many():
    def bytes_to_take_one(count):
        mesh = isoblock.extract(np.arange(count + 1.0), np.arange(count) + 0.5)
        mesh.level(0)
        tracemalloc.start()
        last, rows = mesh.level(count - 1), mesh.levels[-1].vertices
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert last.vertices.tolist() == mesh.vertices[rows].tolist() == [[count - 0.5]]
        assert last.simplices.tolist() == [[0]]
        return peak

    assert bytes_to_take_one(1000) < 2 * bytes_to_take_one(2) + 1000
