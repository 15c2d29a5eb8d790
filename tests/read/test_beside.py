"""Coordinates that lie beside the field, with only their names to say so."""

import h5py
import numpy as np
import pytest
from read_support import DATA, needs_data, nodes_of, positions_of, read, refusal

VALUES = np.arange(60.0).reshape(3, 4, 5)
K, J, I = np.indices(VALUES.shape)  # noqa: E741
NODES = [I + 0.25 * K, J - 0.25 * I, K + 0.125 * J]
X, Y, Z = [1, 2, 4, 7, 9], [0, 2, 4, 6], [5, 3, 2]


def stored(arrays):
    with h5py.File("field.h5", "w") as file:
        file.update(arrays)
    return "field.h5"


@pytest.mark.parametrize("names", ["a/x a/y a/z", "X Y Z", "grid/x grid/y grid/z", "a/xc a/yc a/zc"])
def test_arrays_of_the_fields_shape(names):
    file = stored({"a/f": VALUES, **dict(zip(names.split(), NODES, strict=True))})
    np.testing.assert_array_equal(nodes_of(read(file, dataset="f")), NODES)
    assert read(file, dataset="f", index_space=True)["curvilinear"] == []
    assert "option coordinates" in refusal(file, dataset="f", slice="1")


@pytest.mark.parametrize("names", ["E/x E/y E/z", "Bx By Bz", "vel_x vel_y vel_z", "ux uy uz"])
def test_the_components_of_a_vector_are_no_positions(names):
    field = read(stored({"f": VALUES, **dict(zip(names.split(), NODES, strict=True))}), dataset="f")
    assert (field["curvilinear"], positions_of(field)[0]) == ([], [0, 1, 2, 3, 4])


def test_one_array_for_each_axis():
    for values in VALUES, VALUES.T:
        file = stored({"f": values, "x": X, "y": Y, "z": Z})
        assert positions_of(read(file, dataset="f")) == [X, Y, Z]
    assert positions_of(read(file, dataset="f", slice=":,1")) == [X, Z]
    faces = stored({"f": np.ones((3, 3, 3)), "x": Y, "y": Y, "z": X[1:]})
    assert positions_of(read(faces, dataset="f")) == [[1, 3, 5], [1, 3, 5], [3, 5.5, 8]]


def test_times_beside_the_field():
    file = stored({"f": VALUES, "x": X, "y": Y, "time": [0.5, 1, 3]})
    assert "is time" in refusal(file, dataset="f")
    assert read(file, dataset="f", slice="2")["time"] == 3


def test_corners_are_averaged_to_the_centres():
    field = read(stored({"f": VALUES[1:, 1:, 1:], **dict(zip("xyz", NODES, strict=True))}), dataset="f")
    np.testing.assert_allclose(nodes_of(field), [(n[1:, 1:, 1:] + n[:-1, :-1, :-1]) / 2 for n in NODES])


def test_a_flat_slice_of_a_curvilinear_grid():
    file = stored({"f": VALUES, "x": NODES[0], "y": 2.0 * J, "z": NODES[2]})
    np.testing.assert_array_equal(
        nodes_of(read(file, dataset="f", slice=":,1")), [NODES[0][:, 1], NODES[2][:, 1]]
    )
    assert positions_of(read(file, dataset="f", slice="2,1")) == [list(NODES[0][2, 1])]


def test_several_that_fit_are_refused():
    file = stored({"f": VALUES[0], "x": X, "y": Y, "lon": NODES[0][0], "lat": NODES[1][0]})
    assert "each of '/x,/y', '/lon,/lat'" in refusal(file, dataset="f")
    assert positions_of(read(file, dataset="f", coordinates="x,y")) == [X, Y]


def test_fields_that_only_have_the_names_of_positions_are_refused():
    x, y = np.random.default_rng(1).random((2, 9, 9, 9)) / 2
    assert "fold over" in refusal(stored({"f": x * y, "X": x, "Y": y, "Z": 1 - x - y}), dataset="f")


def test_a_cloud_of_points_is_refused():
    assert "option index_space" in refusal(stored({"f": X, "x": [3, 1, 4, 1, 5], "y": X}), dataset="f")


@needs_data
@pytest.mark.parametrize(
    ("name", "options", "coordinates"),
    [
        ("combustor.h5", {"dataset": "density"}, ["x", "y", "z"]),
        ("pluto3d.dbl.h5", {"dataset": "v2"}, ["cell_coords/X", "cell_coords/Y", "cell_coords/Z"]),
        ("roms_his.nc", {"dataset": "zeta", "slice": 0}, ["lon_rho", "lat_rho"]),
        ("wrf_geo_polar.nc", {"dataset": "HGT_M"}, ["XLONG_M", "XLAT_M"]),
    ],
)
def test_real_files(name, options, coordinates):
    field = read(DATA / name, **options)
    assert not any(axis["periodic"] for axis in field["axes"])
    with h5py.File(DATA / name) as file:
        np.testing.assert_array_equal(
            (np.array(nodes_of(field)) - np.squeeze([file[c] for c in coordinates])) % 360, 0
        )
