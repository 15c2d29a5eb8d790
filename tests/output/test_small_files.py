"""Series and compressed files, read back by VTK."""

from pathlib import Path

import isoblock
import numpy as np
import pytest
import pyvista
from shapes import ball, noise
from surfaces import SERIES, has

FILES = ["one.vtp", "one.vtkhdf"] if has("HDF5") else ["one.vtp"]


def step_of(index, time):
    reader = pyvista.get_reader(index)
    if index.endswith(".pvd"):
        reader.set_active_time_value(time)
    else:
        reader.reader.SetStep(time)
    found = reader.read()
    return found[0] if isinstance(found, pyvista.MultiBlock) else found


def assert_same(found, mesh):
    assert np.array_equal(found.points, mesh.vertices)
    cells = found.faces if isinstance(found, pyvista.PolyData) else found.cells
    assert np.array_equal(cells.reshape(-1, 4)[:, 1:], mesh.simplices)


@pytest.mark.parametrize("index", SERIES)
@pytest.mark.parametrize("samples", [ball((90, 90, 90)) / 80, noise((30, 30, 30))], ids=["smooth", "rough"])
def test_a_series_takes_at_most_9_bytes_a_triangle(index, samples):
    mesh = isoblock.extract(samples, 0.5, spacing=0.013, boundary="periodic")
    isoblock.Series(index).append(0, mesh)
    assert sum(file.stat().st_size for file in Path().rglob("*.*")) <= 9 * mesh.simplex_count
    found = step_of(index, 0)
    assert_same(found, mesh)
    assert found.array_names == []  # not the edge ids that a periodic domain needs


@pytest.mark.parametrize("index", SERIES)
def test_arrays_are_floats_where_those_hold_them(index):
    samples = ball()
    series = isoblock.Series(index)
    carried = [samples / 3, samples * 1e45, samples * 1e-45, np.full_like(samples, 2**24 + 1), samples / 7]
    meshes = [isoblock.extract(samples, 4.5, carry={"a": values}) for values in carried]
    for time, mesh in enumerate(meshes):
        series.append(time, mesh)
        if time == 0:
            assert step_of(index, 0)["a"].dtype == np.float32
    for time, mesh in enumerate(meshes):
        expected = mesh.attributes["a"].astype("f8" if 0 < time < 4 else "f4")
        assert np.array_equal(step_of(index, time)["a"], expected)


@pytest.mark.parametrize("index", SERIES)
def test_double_vertices_keep_double_arrays(index):
    mesh = isoblock.extract(ball(), 4.5, carry={"a": ball() / 3}, dtype="float64", edges=True)
    isoblock.Series(index).append(0, mesh)
    found = step_of(index, 0)
    assert np.array_equal(found["a"], mesh.attributes["a"])
    assert np.array_equal(found["edge_id"], mesh.edge_ids)


@pytest.mark.parametrize("name", FILES)
def test_a_single_file_is_compressed_on_request(name):
    samples = noise((30, 30, 30))
    mesh = isoblock.extract(samples, [0.5, 2, 0.7], normals=True, carry={"a": samples[::-1]})
    sizes = []
    for compress in False, True:
        mesh.write(name, compress=compress)
        sizes.append(Path(name).stat().st_size)
        found = pyvista.read(name)
        assert_same(found, mesh)
        assert np.array_equal(found["a"], mesh.attributes["a"].astype("f4" if compress else "f8"))
        assert np.array_equal(found["Normals"], mesh.normals) and set(found["level"]) == {0.5, 0.7}
    assert sizes[1] < sizes[0] / 2
    plan = {"field": "f", "below": [0.5, 2, 0.7], "normals": True, "carry": ["a"], "compress": True}
    with isoblock.Analysis({"surface": [{**plan, "write": "{step}-" + name}]}) as analysis:
        analysis.publish(f=samples, a=samples[::-1])
        analysis.execute(0, 0)
    assert Path("0-" + name).read_bytes() == Path(name).read_bytes()


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("roots", [0, 1, 2**16 - 1, 2**16, 2**16 + 1])
def test_arrays_that_end_round_a_blocks_end(name, roots):
    mesh = isoblock.extract(np.arange(max(roots + 1, 2)) % 2 * min(roots, 1), 0.5)
    mesh.write(name, compress=True)
    found = pyvista.read(name)
    assert found.n_verts == roots and np.array_equal(found.points[:, :1], mesh.vertices)
