"""Axes whose first sample follows the last."""

import numpy as np
import pytest
from netcdf_files import Variable, each_kind, needs_classic, netcdf
from read_support import DATA, needs_data, nodes_of, positions_of, read, values_of


def wrapping(field):
    return [bool(axis["periodic"]) for axis in field["axes"]]


def along(kind, name, positions, **attributes):
    values = np.arange(2.0 * len(positions)).reshape(2, -1)
    return netcdf(kind, f=Variable(f"j {name}", values), **{name: Variable(name, positions, **attributes)})


@each_kind
@pytest.mark.parametrize(
    ("name", "positions", "attributes", "kept"),
    [
        ("lon", [216.0, 288, 0, 72, 144], {"valid_range": [-180.0, 180]}, 5),
        ("lon", [180.0, 90, 0, -90, -180], {}, 4),
        ("lon", [0.0, 90, 180, 270, 0], {}, 4),
        ("lon", [-60.0, 0, 60, 120, 180, 240, 300, 360], {}, 6),
        ("lon", [0.0, 60, 100, 150, 240, 300], {}, 6),
        ("phi", np.float32(np.linspace(0, 2 * np.pi, 9)), {}, 8),
        ("phi", np.arange(8) * 45.0, {"units": "degrees"}, 8),
        ("i", [0.0, 1, 2], {"topology": "circular"}, 3),
        ("i", [0.0, 2, 4, 6], {"modulo": 6.0}, 3),
        ("lon", [0.0, 72, 144, 216], {"topology": "circular"}, None),
        ("lon", 100.0 + np.arange(7), {}, None),
        ("phi", np.linspace(0, np.pi, 9), {}, None),
    ],
)
def test_a_full_turn_is_periodic(kind, name, positions, attributes, kept):
    file = along(kind, name, positions, **attributes)
    field, opened = read(file), read(file, wraps="0,0,0")
    assert (wrapping(field), wrapping(opened)) == ([kept is not None, False], [False, False])
    assert len(positions_of(opened)[0]) == len(positions)
    np.testing.assert_array_equal(values_of(field), values_of(opened)[:, :kept])
    assert positions_of(read(file, wraps="1,0,0")) == positions_of(field)


@each_kind
def test_a_slice_is_periodic_if_it_goes_round(kind):
    file = along(kind, "lon", np.arange(9) * 45.0)
    assert [wrapping(read(file, slice=f":,{part}"))[0] for part in ("::2", "1:", "2:")] == [True, True, False]


@each_kind
@pytest.mark.parametrize(("count", "kept"), [(12, 12), (13, 12), (14, 12), (11, None)])
@pytest.mark.parametrize("is_map", [True, False])
def test_a_curvilinear_grid_that_closes_is_periodic(kind, count, kept, is_map):
    j, i = np.indices((3, count))
    angle = np.pi / 6 * i + 0.1 * j
    if is_map:
        nodes = {"lon": np.degrees(angle) % 360, "lat": 10.0 * j + np.sin(angle)}
    else:
        nodes = {"x": (1 + j) * np.cos(angle), "y": (1 + j) * np.sin(angle)}
    arrays = {name: Variable("j i", values) for name, values in nodes.items()}
    file = netcdf(kind, f=Variable("j i", 1.0 * i, coordinates=" ".join(nodes)), **arrays)
    field, opened = read(file), read(file, wraps="0,0,0")
    assert (wrapping(field), wrapping(opened)) == ([kept is not None, False], [False, False])
    assert values_of(opened).shape == (3, count)
    np.testing.assert_array_equal(nodes_of(field), np.array(nodes_of(opened))[..., :kept])


@needs_data
@pytest.mark.parametrize(
    ("name", "options", "count"),
    [
        ("clima_ta.nc", {"slice": "0,...,0"}, 179),
        ("orca2_votemper.nc", {}, 180),
        ("nemo_sst.nc", {}, 360),
        pytest.param("pop_temperature.nc", {"dataset": "t"}, 320, marks=needs_classic),
    ],
)
def test_real_grids_round_the_globe(name, options, count):
    field = read(DATA / name, **options)
    assert (wrapping(field), len(positions_of(field)[0])) == ([True, False], count)
