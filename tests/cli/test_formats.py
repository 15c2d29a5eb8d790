"""Fields as people's codes save them."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli_support import assert_same_points, crossings, mesh_of, noise, refused, report, saved, stored, succeed

TYPES = ["?", "i1", "u1", "<i2", ">u2", ">i4", "<u4", ">i8", "<u8", "<f2", ">f2", ">f4", "<f8", ">f8"]
VALUES = noise(5, 6, 7)


def test_every_type_is_read_exactly() -> None:
    for dtype in map(np.dtype, TYPES):
        if dtype.kind in "iu":
            values = np.array([[np.iinfo(dtype).min, 1], [3, np.iinfo(dtype).max]], dtype)
        elif dtype.kind == "f":
            limits = np.finfo(dtype)
            values = np.array([[np.nan, -limits.smallest_subnormal], [np.inf, limits.max]], dtype)
        else:
            values = np.eye(2, dtype=bool)
        finite = values[np.isfinite(values)].astype(float)
        values.tofile("field.raw")
        raw = ["field.raw", "--shape", "2,2", "--dtype", dtype.str]
        for source in ([saved(values)], [stored(values, dtype.str), "--dataset", dtype.str], raw):
            (field,) = json.loads(succeed("info", *source, "--range", "--json").stdout)["fields"]
            assert (field["type"], field["range"]) == (dtype.name, [finite.min(), finite.max()]), source


@pytest.mark.parametrize("version", [1, 2, 3])
def test_npy_versions_in_fortran_order(version: int) -> None:
    with open("no_suffix", "wb") as file:
        np.lib.format.write_array(file, np.asfortranarray(VALUES.astype(">f8")), version=(version, 0))
    assert_same_points(mesh_of("no_suffix", "--level", 0.5)["points"], crossings(VALUES, 0.5))


def test_raw_with_a_header_and_another_byte_order() -> None:
    Path("field.dat").write_bytes(b"odd" + VALUES.astype(">f4").tobytes() + b"\n")
    layout = ["--shape", "(5, 6, 7)", "--dtype", "float32", "--offset", 3, "--byte-order", "big"]
    assert_same_points(
        mesh_of("field.dat", *layout, "--level", 0.5)["points"], crossings(VALUES.astype("f4"), 0.5)
    )


@pytest.mark.parametrize(("inside", "roots"), [("below", 4), ("above", 2)])
def test_large_integers_are_compared_exactly(inside: str, roots: int) -> None:
    values = 2**60 + np.array([0, 1, 0, 1, 0, -1, 0], "i8")
    assert report(saved(values), "--level", 2**60, "--inside", inside)["vertices"] == roots


def test_hdf5_with_a_user_block_filters_and_an_odd_name() -> None:
    name = '/a group/ρ::ü "x"\\\n'
    with h5py.File("misnamed.npy", "w", userblock_size=1024) as file:
        file.create_dataset(
            name, data=VALUES, chunks=(2, 3, 4), compression="gzip", shuffle=True, fletcher32=True
        )
        file[name].attrs["CLASS"] = np.array(b"SOMETHING_OTHER", "S16")
        file["scalar"] = 1.0
        file["words"] = ["a", "b"]
        file["dangling"] = h5py.SoftLink("/nowhere")
    assert_same_points(mesh_of("misnamed.npy", "--level", 0.5)["points"], crossings(VALUES, 0.5))
    (field,) = json.loads(succeed("info", "misnamed.npy", "--json").stdout)["fields"]
    assert (field["name"], field["shape"]) == (name, [5, 6, 7])


def test_a_name_that_is_not_utf8_stays_text() -> None:
    with h5py.File("field.h5", "w") as file:
        file[b"caf\xe9\x1b[0m"] = VALUES
    assert (
        json.loads(succeed("info", "field.h5", "--json").stdout)["fields"][0]["name"] == "/caf\ufffd\x1b[0m"
    )
    assert "\x1b" not in succeed("info", "field.h5").stdout


def test_several_fields_are_listed() -> None:
    stored(VALUES, "g/one")
    file = stored(VALUES, "two")
    for message in (
        refused("extract", file, "--level", 0),
        refused("extract", file, "--level", 0, "--dataset", "g"),
    ):
        assert "'/g/one', '/two'" in message
    assert "/g/one  5 x 6 x 7  float64" in succeed("info", file).stdout


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("1,:,:,:", np.s_[1:2]),
        ("-1,2:-2,2:-2,::2", np.s_[2:, 2:-2, 2:-2, ::2]),
        ("[..., 3]", np.s_[..., 3:4]),
        ("::2, 4, ::-3", np.s_[::2, 4:5, ::-3]),
        ("0,1,2", np.s_[:1, 1:2, 2:3]),
    ],
)
def test_a_slice_stays_where_it_was(text: str, picked: tuple[slice, ...]) -> None:
    values = noise(3, 8, 9, 10)
    part = values[picked]
    nodes = [
        np.moveaxis(np.asarray(index)[picked], n, 0).reshape(part.shape[n], -1)[:, 0]
        for n, index in enumerate(np.indices(values.shape))
    ]
    expected = crossings(part.squeeze(), 0.5, [node for node in nodes if len(node) > 1])
    for source in (saved(np.asfortranarray(values)), stored(values)):
        assert_same_points(mesh_of(source, "--level", 0.5, "--slice", text)["points"], expected)


@pytest.mark.parametrize(("shape", "advice"), [((9, 1, 5, 6, 7), "0,0,:,:,:"), ((5, 6, 7, 3), ":,:,:,0")])
def test_too_many_axes_get_a_slice_that_works(shape: tuple[int, ...], advice: str) -> None:
    file = saved(noise(*shape))
    assert f"--slice {advice}\n" in refused("extract", file, "--level", 0.5)
    assert report(file, "--level", 0.5, "--slice", advice)["vertices"] > 0


def test_axes_state_the_order() -> None:
    expected = report(saved(VALUES), "--level", 0.5)
    assert report(saved(VALUES.transpose(2, 0, 1).copy()), "--level", 0.5, "--axes", "xzy") == expected
    assert report(saved(VALUES.T[None]), "--level", 0.5, "--axes", "txyz") == expected


def test_info_goes_on_past_a_field_that_cannot_be_read() -> None:
    stored(VALUES, "bad", scale_factor="tenth")
    done = succeed("info", stored(VALUES, "good"))
    assert "/good" in done.stdout and "'tenth' is not a number" in done.stderr


def test_what_is_not_one_grid_is_named() -> None:
    file = stored(noise(3, 1, 4, 4), "temp")
    with h5py.File(file, "a") as opened:
        opened["bounding box"], opened["refine level"] = np.zeros((3, 3, 2)), np.ones(3)
    assert "the FLASH file" in refused("extract", file, "--dataset", "temp", "--level", 0.5)
    with h5py.File(file, "w") as opened:
        opened.create_group("E/x").attrs.update(value=0.0, shape=[4, 4])
    assert "openPMD constant" in refused("extract", file, "--dataset", "E/x", "--level", 0)
