"""Which axis is which, and where the samples lie."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from netcdf_files import Variable, each_kind, needs_classic, netcdf
from read_support import DATA, needs_data, nodes_of, positions_of, read, refusal, run, values_of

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
    for options in {}, {"index_space": True}:
        assert "is time; option slice = 0,:,: picks one time" in refusal(file, **options)
    field = read(file, axes="zyx")
    assert ([axis["is_time"] for axis in field["axes"]], field["time"]) == ([False, False, True], None)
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
    assert "'/lat', '/lon' do not give one position for each" in refusal(file, slice=":,2")
    section = nodes_of(read(file, slice=":,2", coordinates="lon,depth"))
    np.testing.assert_array_equal(section, [expected[0][:, 2], expected[2][:, 2]])
    np.testing.assert_array_equal(nodes_of(read(file, axes="zyx")), expected)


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
        return run("read", netcdf(kind, f=Variable(dimensions, VALUES, coordinates="h"), h=height, **scales))

    np.testing.assert_array_equal(nodes_of(over("k y x", k=line("k", 3)))[2], VALUES)
    field = over("k y x", k=line("k", 3, units="m"))
    assert field["curvilinear"] == [] and "'/h' are not used" in field["notes"][0]
    assert "'/h' do not give one position" in over("k j i")["error"]


@each_kind
def test_a_bare_dimension_is_no_coordinate(kind):
    file = netcdf(kind, f=Variable("z y x", VALUES))
    assert read(file)["notes"] == []
    assert "no dataset 'x'" in refusal(file, coordinates="x,y,z")


@each_kind
def test_coordinates_that_the_file_lacks_are_refused(kind):
    file = netcdf(kind, f=Variable("k j i", VALUES, coordinates="lon lat"))
    assert "lacks its coordinates 'lon', 'lat'" in refusal(file)
    assert positions_of(read(file, index_space=True))[2] == [0, 1, 2]
    assert read(netcdf(kind, f=Variable("k j i", VALUES, coordinates="member")))["notes"] == []


@needs_classic
def test_classic_coordinates_that_are_cut_off():
    f = Variable("j i", VALUES[0], coordinates="lon lat")
    path = Path(netcdf(2, f=f, lon=Variable("j i", LON), lat=Variable("j i", LAT)))
    path.write_bytes(path.read_bytes()[:-9])
    assert "is cut off: 'lat'" in refusal(path)
    np.testing.assert_array_equal(values_of(read(path, index_space=True)), VALUES[0])


@each_kind
@pytest.mark.parametrize("dimensions", ["lon lat", "x y depth", "lat lev", "lat height lon"])
def test_dimensions_are_as_named(kind, dimensions):
    names = dimensions.split()
    field = read(netcdf(kind, f=Variable(dimensions, VALUES if len(names) == 3 else VALUES[0])))
    order = ["x", "lon", "y", "lat", "depth", "lev", "height"]
    assert [axis["label"] for axis in field["axes"]] == sorted(names, key=order.index)


@each_kind
@pytest.mark.parametrize(
    ("dimension", "attributes"),
    [("n", {"coordinates": "lon lat"}), ("n", {"mesh": "m", "location": "face"}), ("nCells", {})],
)
def test_unstructured_meshes_are_refused(kind, dimension, attributes):
    lon, lat = Variable(dimension, [3.0, 1, 4, 1, 5]), Variable(dimension, [2.0, 7, 1, 8, 2])
    file = netcdf(kind, f=Variable(f"z {dimension}", VALUES[0], **attributes), lon=lon, lat=lat)
    assert "unstructured" in refusal(file, dataset="f")
    assert positions_of(read(file, dataset="f", slice=":,2")) == [[0, 1, 2, 3]]


def test_coordinates_in_an_ancestor_group():
    with h5py.File("field.nc", "w") as file:
        file.update({"lon": LON, "lat": LAT, "a/depth": [5, 15, 40], "a/b/f": VALUES})
        file["a/b/f"].attrs["coordinates"] = "lon lat"
        bare = file.create_dataset("a/b/depth", (3,), "f4")
        bare.make_scale("This is a netCDF dimension but not a netCDF variable.")
        file["a/b/f"].dims[0].attach_scale(bare)
    expected = np.broadcast_arrays(LON, LAT, np.reshape([5, 15, 40], (3, 1, 1)))
    np.testing.assert_array_equal(nodes_of(read("field.nc", dataset="f")), expected)


def test_a_dimension_scale_that_is_one_short():
    with h5py.File(stored(f=VALUES, s=[0.0, 2, 3, 5]), "a") as file:
        file["s"].make_scale()
        file["f"].dims[2].attach_scale(file["s"])
    assert "does not hold a number for each of the 5 samples" in refusal("field.h5")
    assert positions_of(read("field.h5", slice="...,0")) == [[0, 1, 2, 3], [0, 1, 2]]
    assert positions_of(read("field.h5", spacing="2,1,1"))[0] == [0, 2, 4, 6, 8]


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
    both = {"p": Variable("k", [9.0, 5, 2], units="hPa"), "h": line("k", 3, positive="up")}
    assert "each of '/p', '/h'" in refusal(
        netcdf(kind, f=Variable("k y x", VALUES, coordinates="p h"), **both)
    )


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
def test_a_real_unstructured_mesh():
    assert "unstructured" in refusal(DATA / "lfric_theta.nc", dataset="theta_in_w3")
