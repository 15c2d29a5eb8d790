"""Which axis is which, and where the samples lie."""

import h5py
import numpy as np
import pytest
from netcdf_files import Variable, each_kind, needs_classic, netcdf
from read_support import DATA, needs_data, nodes_of, positions_of, read, refusal, values_of

VALUES = np.arange(60.0).reshape(3, 4, 5)
EAST, NORTH = {"units": "degrees_east"}, {"units": "degrees_north"}


def line(name, count, **attributes):
    return Variable(name, np.arange(count) + 1.0, **attributes)


@each_kind
@pytest.mark.parametrize(
    ("x", "y", "z", "points_down"),
    [
        (EAST, NORTH, {"positive": "down"}, True),
        ({"units": "degreeE"}, {"units": "degree_N"}, {"units": "hPa"}, True),
        ({"standard_name": "longitude"}, {"standard_name": "latitude"}, {"standard_name": "depth"}, True),
        ({"standard_name": "projection_x_coordinate"}, {}, {"positive": "UP", "units": "Pa"}, False),
        ({"axis": "X"}, {"standard_name": "grid_latitude"}, {}, False),
        ({}, {"axis": "Y"}, {"standard_name": "height"}, False),
    ],
)
def test_cf_attributes_name_the_axes(kind, x, y, z, points_down):
    scales = {"xt": line("xt", 3, **x), "yt": line("yt", 4, **y), "depth": line("depth", 5, **z)}
    field = read(netcdf(kind, f=Variable("xt yt depth", VALUES), **scales))
    assert [axis["label"] for axis in field["axes"]] == ["xt", "yt", "depth"]
    assert [axis["units"] for axis in field["axes"]] == [given.get("units", "") for given in (x, y, z)]
    assert [axis["points_down"] for axis in field["axes"]] == [False, False, points_down]
    np.testing.assert_array_equal(values_of(field), VALUES.T)


@each_kind
@pytest.mark.parametrize(
    ("name", "attributes"), [("time", {}), ("n", {"units": "days since 2000-01-01"}), ("n", {"axis": "T"})]
)
def test_time_is_told_from_space(kind, name, attributes):
    file = netcdf(kind, f=Variable(f"{name} y x", VALUES), **{name: line(name, 3, **attributes)})
    field = read(file)
    assert ([axis["is_time"] for axis in field["axes"]], field["time"]) == ([False, False, True], None)
    assert "is time, and is taken for space; option slice = 0,:,:" in field["warnings"][0]
    step = read(file, slice="2")
    assert (step["time"], step["warnings"]) == (3, [])


@each_kind
@pytest.mark.parametrize(
    ("stored", "meant", "order"),
    [
        ([358, 359, 0, 1, 2], [358, 359, 360, 361, 362], [0, 1, 2, 3, 4]),
        ([-178, 180, 178, 176, 174], [-178, -180, -182, -184, -186], [0, 1, 2, 3, 4]),
        ([0.5, 340.5, 345.5, 350.5, 355.5], [340.5, 345.5, 350.5, 355.5, 360.5], [1, 2, 3, 4, 0]),
        ([175, 170, 165, -175, -180], [-175, -180, -185, -190, -195], [3, 4, 0, 1, 2]),
        ([0, 1, 2, 3, 100], [0, 1, 2, 3, 100], [0, 1, 2, 3, 4]),
        ([0, 90, 180, 270, 360], [0, 90, 180, 270, 360], [0, 1, 2, 3, 4]),
    ],
)
def test_longitudes_that_wrap(kind, stored, meant, order):
    other = Variable("z lon y", -VALUES.swapaxes(1, 2))
    file = netcdf(kind, f=Variable("z y lon", VALUES), g=other, lon=Variable("lon", np.float32(stored)))
    field = read(file, dataset="f")
    assert (positions_of(field)[0], field["axes"][0]["periodic"]) == (meant, False)
    assert len(field["notes"]) == (stored != meant)
    np.testing.assert_array_equal(values_of(field), VALUES[..., order])
    part = read(file, dataset="f", companion="g", step=2)
    np.testing.assert_array_equal(values_of(part), -VALUES[..., order][1::2, 1::2, 1::2])
    np.testing.assert_array_equal(values_of(read(file, dataset="f", index_space=True)), VALUES)


@each_kind
def test_longitudes_round_the_globe_are_periodic(kind):
    lon = Variable("lon", [216.0, 288, 0, 72, 144], valid_range=[-180.0, 180], **EAST)
    file = netcdf(kind, f=Variable("z y lon", VALUES), lon=lon)
    assert [axis["periodic"] for axis in read(file)["axes"]] == [True, False, False]
    assert not read(file, slice="...,1:")["axes"][0]["periodic"]


def ocean(kind, lon, lat, **more):
    values = np.ones((2, *lon.shape))
    return netcdf(
        kind,
        f=Variable("depth j i", values, coordinates="when label lat lon"),
        lon=Variable("j i", lon, **EAST),
        lat=Variable("i j", lat.T, **NORTH),
        depth=Variable("depth", [5.0, 15], positive="down", units="m"),
        when=Variable("", 7.0, standard_name="time"),
        label=Variable("depth", np.full(2, b"a")),
        **more,
    )


ROWS, COLUMNS = np.indices((4, 5))
LON, LAT = 170.0 + 4 * COLUMNS + ROWS, 10.0 + 3 * ROWS - COLUMNS


@each_kind
def test_auxiliary_longitudes_and_latitudes(kind):
    file = ocean(kind, (LON + 180) % 360 - 180, LAT, i=line("i", 5, units="1"), j=line("j", 4))
    field = read(file)
    assert (field["curvilinear"], field["time"]) == (["/lon", "/lat", "dimension scale /depth"], 7)
    assert field["notes"] == field["warnings"] == []
    expected = np.broadcast_arrays(LON, LAT, np.reshape([5, 15], (2, 1, 1)))
    np.testing.assert_array_equal(nodes_of(field), expected)
    np.testing.assert_array_equal(
        nodes_of(read(file, slice="1,:,1:", step=2)), np.array([LON, LAT])[:, 1::2, 2::2]
    )
    assert read(file, index_space=True)["curvilinear"] == []
    assert "'/lat', '/lon' are not used" in read(file, slice=":,2")["notes"][0]


def test_a_map_that_starts_far_east_is_moved_back_by_a_turn():
    stored = (LON - LON.min() + 359) % 360
    np.testing.assert_allclose(nodes_of(read(ocean("NetCDF-4", stored, LAT)))[0][0], LON - LON.min() - 1)


@each_kind
def test_a_projection_keeps_its_own_coordinates(kind):
    file = ocean(kind, LON, LAT, i=line("i", 5, units="km"), j=line("j", 4, units="km"))
    assert read(file)["curvilinear"] == []
    np.testing.assert_array_equal(nodes_of(read(file, slice="0", coordinates="lon,lat")), [LON, LAT])


@each_kind
def test_auxiliary_coordinates_of_the_fields_shape(kind):
    k, j, i = np.indices(VALUES.shape)
    nodes = [i + 0.25 * k, j - 0.25 * i, k + 0.125 * i * j]
    arrays = {f"p{n}": Variable("k j i", nodes[n], axis="XYZ"[n]) for n in range(3)}
    field = read(netcdf(kind, f=Variable("k j i", VALUES, coordinates="p2 p0 p1"), **arrays))
    np.testing.assert_array_equal(nodes_of(field), nodes)
    assert field["notes"] == []


@each_kind
def test_a_height_that_follows_the_terrain(kind):
    def over(dimensions, **scales):
        height = Variable(dimensions, VALUES, standard_name="altitude")
        return read(netcdf(kind, f=Variable(dimensions, VALUES, coordinates="h"), h=height, **scales))

    np.testing.assert_array_equal(nodes_of(over("k y x", k=line("k", 3)))[2], VALUES)
    for field in over("k y x", k=line("k", 3, units="m")), over("k j i"):
        assert field["curvilinear"] == [] and "'/h' are not used" in field["notes"][0]


@each_kind
def test_a_bare_dimension_is_no_coordinate(kind):
    file = netcdf(kind, f=Variable("z y x", VALUES))
    assert read(file)["notes"] == []
    assert "no dataset 'x'" in refusal(file, coordinates="x,y,z")


@each_kind
def test_coordinates_that_the_file_lacks_get_a_note(kind):
    (note,) = read(netcdf(kind, f=Variable("k j i", VALUES, coordinates="lon lat")))["notes"]
    assert "lacks the coordinates '/lon', '/lat'" in note


def widest_cell(field):
    """In longitude, among those that have values at all corners."""
    lon = nodes_of(field)[0] + 0 * values_of(field)
    return np.nanmax(
        np.ptp([lon[..., 1:, 1:], lon[..., 1:, :-1], lon[..., :-1, 1:], lon[..., :-1, :-1]], axis=0)
    )


@each_kind
def test_no_cell_beside_a_pole_or_a_missing_node_spans_the_map(kind):
    y, x = np.indices((12, 14)) - np.reshape([9.4, 6.3], (2, 1, 1))
    lon = np.degrees(np.arctan2(y, x))
    lon[2, 3] = np.nan
    field = read(ocean(kind, lon, 90 - np.hypot(x, y)))
    assert widest_cell(field) < 180
    np.testing.assert_allclose(np.cos(np.radians(nodes_of(field)[0][0] - lon)), 1 + 0 * lon)
    assert np.isnan(values_of(field)).sum(axis=(1, 2)).tolist() == [5, 5]
    assert "4 samples of each layer are left out" in field["notes"][0]


@each_kind
def test_an_auxiliary_coordinate_along_one_axis(kind):
    file = netcdf(
        kind, f=Variable("k y x", VALUES, coordinates="p"), p=Variable("k", [9.0, 5, 2], units="hPa")
    )
    assert positions_of(read(file))[2] == [9, 5, 2]


def stored(**arrays):
    with h5py.File("field.h5", "w") as file:
        file.update(arrays)
    return "field.h5"


def test_named_coordinates_with_one_axis_each():
    file = stored(
        f=VALUES, a=[1, 2, 4], b=[0, 2, 4, 6], c=np.arange(5.0).reshape(1, 1, 5), faces=np.arange(6) ** 2
    )
    assert positions_of(read(file, dataset="f", coordinates="faces,b,a"))[0] == [0.5, 2.5, 6.5, 12.5, 20.5]
    field = read(file, dataset="f", coordinates="a,b,c", slice="1:")
    assert (positions_of(field), field["curvilinear"]) == ([[2, 4], [0, 2, 4, 6], [0, 1, 2, 3, 4]], [])
    np.testing.assert_array_equal(values_of(field), VALUES[1:].T)


def test_named_coordinates_of_the_fields_shape():
    arrays = {"f": VALUES, "x": VALUES + 1, "y": 2 * VALUES[0], "z": np.array([1, 2, 4])}
    for name, array in arrays.items():
        np.save(name, np.asfortranarray(array))
    expected = np.array(np.broadcast_arrays(arrays["x"], arrays["y"], arrays["z"][:, None, None]))[..., 1:]
    in_hdf5 = read(stored(**arrays), dataset="f", coordinates="x,y,z", slice="...,1:")
    for field in (in_hdf5, read("f.npy", coordinates="x.npy,y.npy,z.npy", slice="...,1:")):
        assert len(field["curvilinear"]) == 3
        np.testing.assert_array_equal(nodes_of(field), expected)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"coordinates": "x,x"}, "each of the field's 3 axes"),
        ({"coordinates": "x,x,absent"}, "no dataset 'absent'"),
        ({"coordinates": "x,x,long"}, "(3, 4, 5), (3, 4, 5), (9)"),
        ({"coordinates": "x,x,back"}, "strictly increasing"),
        ({"coordinates": "x,x,x", "index_space": True}, "contradict"),
        ({"coordinates": "x,x,x", "origin": "0,0,0"}, "do not apply"),
    ],
)
def test_named_coordinates_that_do_not_fit(options, reason):
    assert reason in refusal(
        stored(f=VALUES, x=VALUES, long=np.arange(9), back=[0, 2, 1]), dataset="f", **options
    )


@needs_data
def test_real_longitudes_with_a_gap():
    field = read(DATA / "atlantic_profiles.nc", dataset="theta", slice="10")
    assert positions_of(field)[0] == list(np.arange(325.5, 361, 5))


@needs_data
@pytest.mark.parametrize(
    ("name", "variable", "left_out"),
    [
        ("nemo_sst.nc", "tos", 20),
        ("orca2_votemper.nc", "votemper", 20),
        pytest.param("pop_temperature.nc", "t", 20, marks=needs_classic),
    ],
)
def test_real_ocean_grids(name, variable, left_out):
    field, indices = (
        read(DATA / name, dataset=variable),
        read(DATA / name, dataset=variable, index_space=True),
    )
    assert len(field["curvilinear"]) == 2
    assert widest_cell(field) < 180
    assert np.isnan(values_of(field)).sum() - np.isnan(values_of(indices)).sum() <= left_out


@needs_data
def test_a_real_curvilinear_grid():
    field = read(DATA / "combustor.h5", dataset="density", coordinates="x,y,z")
    with h5py.File(DATA / "combustor.h5") as file:
        np.testing.assert_array_equal(nodes_of(field), [file[name] for name in "xyz"])
