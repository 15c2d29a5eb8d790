"""Missing data, packing, coordinates and carried fields."""

import json

import h5py
import numpy as np
import pytest
from cli_support import (
    Array,
    assert_same_points,
    crossings,
    distance,
    mesh_of,
    noise,
    refused,
    report,
    saved,
    signed_volume,
    stored,
    succeed,
)

BALL = distance((11, 12, 13), (5.1, 5.2, 6.3))


def with_scales(values: Array, **scales: Array) -> str:
    with h5py.File("field.h5", "w") as file:
        file["f"] = values
        for axis, (name, nodes) in enumerate(scales.items()):
            file[name] = nodes
            file[name].make_scale(name)
            file["f"].dims[axis].attach_scale(file[name])
    return "field.h5"


@pytest.mark.parametrize(
    ("dtype", "marker", "attributes"),
    [
        ("f4", 1e20, {"missing_value": 1e20}),
        (">f8", -999, {"_FillValue": np.int16(-999)}),
        ("i2", -1, {"missing_value": [-2, -1], "_FillValue": -3}),
        ("i8", -(2**63) + 2, {"_FillValue": -(2**63) + 2}),
        ("f4", -9, {"missing_value": "-9"}),
    ],
)
def test_markers_are_missing_data(dtype: str, marker: float, attributes: dict[str, object]) -> None:
    values = (BALL * 100).astype(dtype)
    holed = values.astype(float)
    values[5, 5, 10], holed[5, 5, 10] = marker, np.nan
    line = report(stored(values, "f", **attributes), "--level", 400.5)
    assert line == report(saved(holed), "--level", 400.5)
    assert line["simplices"] < 2 * line["vertices"] - 4


@pytest.mark.parametrize(
    ("scale", "offset"), [(-0.25, 10.0), (np.int8(-2), np.int32(7)), (np.float32(0.1), [3.0])]
)
def test_packing_is_undone(scale: float, offset: float) -> None:
    packed = (BALL * 100).astype("i2")
    meant = packed * float(scale) + offset
    packed[0, 0, 0], meant[0, 0, 0] = -32768, np.nan
    level = np.nanquantile(meant, 0.85 if scale < 0 else 0.15) + 0.01
    line = report(stored(packed, scale_factor=scale, add_offset=offset, _FillValue=-32768), "--level", level)
    assert line == report(saved(meant), "--level", level) and line["vertices"] > 0


def test_unsigned_bytes_of_netcdf() -> None:
    file = stored(np.array([3, -56, -1], "i1"), _Unsigned="true", _FillValue=np.int8(-1))
    assert json.loads(succeed("info", file, "--range", "--json").stdout)["fields"][0]["range"] == [3, 200]


def test_uneven_and_decreasing_scales() -> None:
    nodes = [1000 - np.arange(11) ** 2, np.geomspace(1, 9, 12), np.linspace(-3, 3, 13)]
    file = with_scales(BALL, lev=nodes[0], lat=nodes[1], lon=nodes[2])
    mesh = mesh_of(file, "--level", 4)
    assert_same_points(mesh["points"], crossings(BALL, 4, nodes))
    assert signed_volume(mesh) > 0
    part = mesh_of(file, "--level", 4, "--slice", "3:,::2,1:-1", "--memory", "8K")
    assert_same_points(
        part["points"], crossings(BALL[3:, ::2, 1:-1], 4, [nodes[0][3:], nodes[1][::2], nodes[2][1:-1]])
    )
    assert_same_points(mesh_of(file, "--level", 4, "--index-space")["points"], crossings(BALL, 4))
    assert (
        "z is axis 0 (lev): 11 samples from 1000 to 900; coordinates: dimension scale /lev"
        in succeed("extract", file, "--level", 4).stdout
    )


def test_scales_name_the_axes_and_may_hold_cell_faces() -> None:
    values = noise(4, 5)
    file = with_scales(values, x=np.arange(5.0) * 2, y=np.arange(5.0))
    assert_same_points(
        mesh_of(file, "--level", 0.5)["points"],
        crossings(values.T, 0.5, [np.arange(5), np.arange(4) * 2 + 1]),
    )


def test_scales_that_turn_back_are_refused() -> None:
    file = with_scales(noise(4), lon=np.array([180, 270, 200, 290]))
    assert "--index-space" in refused("extract", file, "--level", 0.5)


@pytest.mark.parametrize("order", ["C", "F"])
def test_openpmd_places_a_staggered_component(order: str) -> None:
    def listed(*values: object) -> list[object]:
        return list(values if order == "C" else values[::-1])

    file = stored(BALL, "data/0/meshes/E/x", position=listed(0.5, 0, 0))
    with h5py.File(file, "a") as opened:
        opened["data/0/meshes/E"].attrs.update(
            axisLabels=np.array(listed("x", "y", "z"), "S"),
            dataOrder=order,
            gridSpacing=listed(1.0, 2, 3),
            gridGlobalOffset=listed(10.0, 20, 30),
            gridUnitSI=1e-6,
        )
    nodes = [(30 + 3 * np.arange(13)) * 1e-6, (20 + 2 * np.arange(12)) * 1e-6, (10.5 + np.arange(11)) * 1e-6]
    assert_same_points(mesh_of(file, "--level", 4)["points"], crossings(BALL.T, 4, nodes))


def test_fields_are_carried_onto_the_surface() -> None:
    z, y, x = np.indices(BALL.shape)
    stored(np.stack([BALL + 1, BALL]), "ball")
    stored(np.stack([0 * x, x + 2 * y]).astype("i2"), "g/ramp", scale_factor=0.5)
    file = stored(np.asarray(z), "B/z")
    mesh = mesh_of(
        file,
        "--dataset",
        "ball",
        "--slice",
        "1,1:",
        "--level",
        4,
        "--field",
        "g/ramp",
        "--field",
        "/B/z",
        "--memory",
        "16K",
    )
    np.testing.assert_allclose(mesh["ramp"], mesh["points"] @ [0.5, 1, 0])
    np.testing.assert_allclose(mesh["B_z"], mesh["points"][:, 2])
    assert "(2, 11, 12, 13)" in refused("extract", file, "--dataset", "B/z", "--level", 4, "--field", "ball")


def test_staggered_components_are_averaged() -> None:
    _, y, x = np.indices(BALL.shape)
    stored(BALL, "E/x", position=[0, 0, 0.5])
    with h5py.File(stored(np.asarray(3 * x + 2 * (y + 0.5)), "E/y", position=[0, 0.5, 0]), "a") as file:
        file["E"].attrs["gridSpacing"] = [1.0, 2, 3]
    mesh = mesh_of("field.h5", "--dataset", "E/x", "--level", 4, "--field", "E/y")
    np.testing.assert_allclose(mesh["E_y"], mesh["points"] @ [1, 1, 0])
