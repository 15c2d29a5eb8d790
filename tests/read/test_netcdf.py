"""Values and missing data in NetCDF files, with one meaning for the classic kinds and NetCDF-4."""

import random
from pathlib import Path

import h5py
import numpy as np
import pytest
from netcdf_files import CLASSIC_TYPES, Variable, each_kind, needs_classic, netcdf
from read_support import listed, positions_of, read, refusal, run, values_of

RAMP = np.arange(45).reshape(3, 5, 3)
DEFAULT_FILLS = {
    "i2": -32767,
    "u2": 65535,
    "i4": -2147483647,
    "u4": 4294967295,
    "i8": -9223372036854775806,
    "u8": 18446744073709551614,
    "f4": 9.969209968386869e36,
    "f8": 9.969209968386869e36,
}


def row(kind, values, dtype, **attributes):
    return read(netcdf(kind, f=Variable("x", np.array(values, dtype), **attributes)))


def missing(field):
    return np.flatnonzero(np.isnan(values_of(field))).tolist()


@needs_classic
@pytest.mark.parametrize("version", [1, 2, 5])
def test_classic_types_records_and_slices(version):
    types = [dtype for dtype in CLASSIC_TYPES[: 11 if version == 5 else 6] if dtype != "S1"]
    variables = {dtype: Variable("time y x", RAMP.astype(dtype)) for dtype in types}
    file = netcdf(version, x=Variable("x", [1.0, 2, 4]), label=Variable("y", np.full(5, b"a")), **variables)
    info = listed(file)
    assert info["format"] == "classic NetCDF"
    assert [(f["name"], f["type"]) for f in info["fields"]] == [(f"/{t}", np.dtype(t).name) for t in types]
    for dtype in types:
        field = read(file, dataset=dtype, slice="1:,::2", axes="zyx", companion="i2" if dtype == "f8" else "")
        np.testing.assert_array_equal(values_of(field), RAMP[1:, ::2])
        assert positions_of(field) == [[1, 2, 4], [0, 2, 4], [1, 2]]
    assert "holds text" in refusal(file, dataset="label")


@needs_classic
@pytest.mark.parametrize("version", [1, 2, 5])
@pytest.mark.parametrize("first_axis", ["time", "z"])
@pytest.mark.parametrize("is_alone", [True, False])
def test_a_classic_file_that_is_cut_off(version, first_axis, is_alone):
    ramp = Variable(f"{first_axis} y x", RAMP.astype("i2"))
    path = Path(netcdf(version, **({} if is_alone else {"other": ramp}), f=ramp))
    whole = path.read_bytes().rstrip(b"\0")
    path.write_bytes(whole)
    np.testing.assert_array_equal(values_of(read(path, dataset="f", axes="zyx")), RAMP)
    for kept in (len(whole) - 1, 40, 5):
        path.write_bytes(whole[:kept])
        assert "cut off" in refusal(path, dataset="f", axes="zyx")


@needs_classic
def test_a_classic_header_with_any_byte_changed_is_read_or_refused():
    path = Path(netcdf(2, x=Variable("x", [1.0, 2, 4], units="m"), f=Variable("time y x", RAMP.astype("f4"))))
    whole = path.read_bytes()
    generator = random.Random(2)
    refused = 0
    for at in generator.sample(range(4, len(whole) - 24 - 4 * RAMP.size), 60):
        path.write_bytes(whole[:at] + bytes([generator.choice([1, 9, 127, 255])]) + whole[at + 1 :])
        refused += "error" in run("read", path, axes="zyx")
    assert 20 < refused < 60


@each_kind
@pytest.mark.parametrize("dtype", DEFAULT_FILLS)
def test_the_default_fill_is_missing_unless_another_is_named(kind, dtype):
    values = [1, DEFAULT_FILLS[dtype], 3]
    assert missing(row(kind, values, dtype)) == [1]
    assert missing(row(kind, values, dtype, _FillValue=np.array(3, dtype))) == [2]


@each_kind
def test_bytes_have_no_default_fill(kind):
    assert missing(row(kind, [-127, 1], "i1")) == missing(row(kind, [255, 1], "u1")) == []


def test_plain_hdf5_has_a_default_fill_only_if_it_says_so():
    with h5py.File("field.h5", "w") as file:
        file["plain"] = np.array([65535, 1], "u2")
        file.create_dataset("filled", (2,), "u2", fillvalue=65535)[1] = 1
    assert missing(read("field.h5", dataset="plain")) == []
    assert missing(read("field.h5", dataset="filled")) == [0]


@each_kind
@pytest.mark.parametrize(
    ("dtype", "attributes", "outside"),
    [
        ("f4", {"valid_range": [-2, 40]}, [0, 4]),
        ("f8", {"valid_min": -2.0}, [0]),
        ("i8", {"valid_max": 20}, [3, 4]),
        ("i2", {"valid_min": "0", "valid_max": np.int16(40)}, [0, 1, 4]),
        ("f4", {"valid_range": [-2, 40], "valid_min": 30}, [0, 4]),
        (
            "i2",
            {"valid_range": np.array([-2, 40], np.int16), "scale_factor": 0.1, "add_offset": 100.0},
            [0, 4],
        ),
        ("i1", {"valid_range": np.array([21, -50], np.int8), "_Unsigned": "true"}, [1, 2]),
        ("i1", {"valid_range": np.array([21, 200], np.int16)}, [1, 2]),
        ("i2", {"valid_range": [0, 99999]}, [0, 1]),
        ("i2", {"valid_range": np.array([-0.02, 0.4], "f4"), "scale_factor": np.float32(0.01)}, [0, 4]),
        ("i2", {"valid_min": 80.0, "scale_factor": -0.5, "add_offset": 100.0}, [4]),
    ],
)
def test_values_outside_the_valid_range_are_missing(kind, dtype, attributes, outside):
    field = row(kind, [-99, -2, 20, 40, 41], dtype, **attributes)
    assert (missing(field), field["warnings"]) == (outside, [])


@each_kind
def test_a_bound_is_rounded_as_the_values_were(kind):
    assert missing(row(kind, [0.1, 0.2, np.inf], "f4", valid_max=0.1)) == [1, 2]


@each_kind
@pytest.mark.parametrize("bounds", [[40, 0], "0 to 40", [0.0, 400]])
def test_a_doubtful_range_is_refused(kind, bounds):
    file = netcdf(kind, f=Variable("x", np.int16([-5, 3000]), valid_range=bounds, scale_factor=0.01))
    assert "option valid_range" in refusal(file)
    assert missing(read(file, valid_range="ignore")) == []
    assert "must be packed, unpacked or ignore" in refusal(file, valid_range="raw")
    if bounds == [0, 400]:
        assert missing(read(file, valid_range="packed")) == [0, 1]
        assert missing(read(file, valid_range="unpacked")) == [0]


@each_kind
def test_packing_and_units(kind):
    field = row(
        kind, [2, -1, 4], "i2", scale_factor=np.float32(0.5), add_offset=1.0, missing_value=-1, units="K"
    )
    np.testing.assert_array_equal(values_of(field), [2, np.nan, 3])
    assert field["units"] == "K"


@pytest.mark.parametrize("records", [5, 6])
def test_a_variable_with_fewer_records_than_its_dimension(records):
    file = netcdf(
        "NetCDF-4", time=Variable("time", 10.0 * np.arange(records)), f=Variable("time", np.ones(4))
    )
    assert positions_of(read(file)) == [[0, 10, 20, 30]]
