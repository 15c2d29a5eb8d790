"""From xarray, PyVista and yt, and to PyVista and trimesh."""

import isoblock
import numpy as np
import pytest
import pyvista
import unyt
import xarray
import yt
from numpy.testing import assert_allclose
from shapes import ball, is_closed, noise, signed_volume

yt.set_log_level("error")


def test_a_data_array_brings_its_coordinates():
    samples, depth, lon = noise(), np.geomspace(50, 1, 7), np.arange(350.0, 372, 2)
    coords = {
        "time": [np.datetime64("2001")],
        "depth": depth,
        "lon": ("lon", lon % 360, {"units": "degrees_east"}),
    }
    array = xarray.DataArray(samples[None], coords, ("time", "depth", "row", "lon"))
    mesh = isoblock.extract(array, 0.5, carry={"same": array.T})
    assert mesh.fingerprint() == isoblock.extract(samples, 0.5, coordinates=(lon, None, depth)).fingerprint()
    assert_allclose(mesh.attributes["same"], 0.5)
    assert (
        isoblock.extract(array, 0.5, spacing=2).fingerprint()
        == isoblock.extract(samples, 0.5, spacing=2).fingerprint()
    )


@pytest.mark.parametrize("dims, axes", [("xyz", "xyz"), ("yzx", "yzx"), ("xz", "xy"), ("ab", "yx")])
def test_dimensions_named_x_y_and_z_are_those_axes(dims, axes):
    samples = noise((5, 6, 7)[: len(dims)])
    mesh = isoblock.extract(xarray.DataArray(samples, dims=list(dims)), 0.5)
    assert mesh.fingerprint() == isoblock.extract(samples, 0.5, axes=axes).fingerprint()


def test_data_arrays_in_a_formula_are_aligned_and_bring_their_coordinates():
    u, v = (
        xarray.DataArray(noise((6, 6), seed), {"lat": np.geomspace(1, 9, 6)}, ("lat", "lon"))
        for seed in (1, 2)
    )
    mesh = isoblock.extract(isoblock.formula("U - V", U=u, V=v.T), 0)
    assert mesh.fingerprint() == isoblock.extract(u - v, 0).fingerprint()


def image():
    grid = pyvista.ImageData(dimensions=(9, 10, 11), spacing=(1, 0.9, 0.8), origin=(-7, -4, -5))
    grid.offset = (3, 0, 1)
    return grid


def turned_image():
    return image().rotate_z(30)


def rectilinear():
    return pyvista.RectilinearGrid(*(np.sinh(np.linspace(-2, 2, count)) for count in (9, 10, 11)))


def structured():
    return image().cast_to_structured_grid().rotate_x(20)


@pytest.mark.parametrize("in_cells", [False, True], ids=["points", "cells"])
@pytest.mark.parametrize("make", [image, turned_image, rectilinear, structured])
def test_a_pyvista_grid_brings_its_nodes(make, in_cells):
    grid = make()
    grid["height"] = (grid.cell_centers() if in_cells else grid).points @ [1, 2, 3]
    mesh = isoblock.extract(grid, 0.3, carry={"same": isoblock.from_pyvista(grid, "height")}, dtype=float)
    assert mesh.vertex_count > 50
    assert_allclose(mesh.vertices @ [1, 2, 3], 0.3, atol=1e-4)
    assert_allclose(mesh.attributes["same"], 0.3)


def test_a_flat_pyvista_grid_gives_lines_and_hidden_points_are_missing():
    grid = pyvista.ImageData(dimensions=(5, 1, 4)).cast_to_structured_grid()
    grid["x"] = grid.points[:, 0].copy()
    assert isoblock.extract(grid, 1.5).vertices.tolist() == [[1.5, z] for z in range(4)]
    grid.hide_points([1])
    assert isoblock.extract(isoblock.from_pyvista(grid, "x"), 1.5).vertex_count == 3


def test_pyvista_mistakes():
    with pytest.raises(TypeError, match="PolyData"):
        isoblock.extract(pyvista.Sphere(), 0)
    with pytest.raises(ValueError, match="name"):
        isoblock.extract(image(), 0)


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_to_pyvista(dimension):
    samples = ball((15,) * dimension)
    mesh = isoblock.extract(samples, [2.5, 4.5], normals=True, carry={"r": samples})
    data = mesh.to_pyvista()
    assert (data.n_verts, data.n_lines, data.n_faces)[dimension - 1] == data.n_cells == mesh.simplex_count
    assert np.array_equal(data.points[:, :dimension], mesh.vertices)
    assert np.array_equal(data.point_data.active_normals[:, :dimension], mesh.normals)
    assert_allclose(data["r"], data["level"])
    assert dimension < 3 or data.area == pytest.approx(mesh.measure())
    assert isoblock.extract(samples, -1, normals=True).to_pyvista().n_points == 0


def test_to_trimesh_keeps_ties_closed():
    squares = (ball() ** 2).round()
    mesh = isoblock.extract(squares, 25, normals=True, carry={"r": squares})
    solid = mesh.to_trimesh()
    assert solid.is_watertight and solid.volume == pytest.approx(signed_volume(mesh))
    assert np.allclose(solid.vertex_normals, mesh.normals) and np.allclose(solid.vertex_attributes["r"], 25)


def test_a_yt_dataset_brings_its_stitched_levels():
    def patch(level, left, right):
        centres = [np.linspace(a, b, 33)[1::2] for a, b in zip(left, right, strict=True)]
        x, y, z = np.meshgrid(*centres, indexing="ij")
        radius = np.sqrt((x - 0.1) ** 2 + (y - 0.2) ** 2 + z**2)
        edges = {"left_edge": left, "right_edge": right, "level": level, "dimensions": x.shape}
        return {**edges, ("stream", "radius"): (radius, "")}

    patches = [patch(0, [-1, -1, -1], [1, 1, 1]), patch(1, [0, -0.5, -0.25], [1, 0.5, 0.75])]
    ds = yt.load_amr_grids(patches, [16] * 3, bbox=np.array([[-1, 1]] * 3), length_unit=3)
    field = isoblock.from_yt(ds, ("stream", "radius"))
    mesh = isoblock.extract(field, 0.6, carry={"x": isoblock.from_yt(ds, ("index", "x"))})
    assert is_closed(mesh)
    assert_allclose(np.linalg.norm(mesh.vertices - [0.1, 0.2, 0], axis=1), 0.6, rtol=0.01)
    assert_allclose(mesh.attributes["x"], mesh.vertices[:, 0], atol=1e-6)
    assert (
        isoblock.extract(isoblock.from_yt(ds, ("stream", "radius"), max_level=0), 0.6).vertex_count
        < mesh.vertex_count
    )
    with pytest.raises(ValueError, match="nothing"):
        isoblock.from_yt(ds, ("gas", "nothing"))


@pytest.mark.parametrize(
    "geometry, box, distance",
    [
        ("spherical", [[1, 3], [0, np.pi], [0, 2 * np.pi]], lambda points: np.linalg.norm(points, axis=1)),
        ("cylindrical", [[1, 3], [-9, 9], [0, 2 * np.pi]], lambda points: np.hypot(*points.T[:2])),
    ],
)
def test_a_curved_yt_dataset_gives_a_cartesian_mesh(geometry, box, distance):
    ds = yt.load_uniform_grid(
        {"density": np.ones((8, 6, 10))}, (8, 6, 10), bbox=np.array(box), geometry=geometry
    )
    mesh = isoblock.extract(isoblock.from_yt(ds, ("index", "r")), 2)
    assert mesh.vertex_count >= 60 and np.allclose(distance(mesh.vertices), 2)


def roots(field, level, **options):
    return isoblock.extract(field, level, dtype=float, **options).vertices.ravel().tolist()


@pytest.mark.parametrize("dims, axes", [(("lon", "lat"), "xy"), (("x", "y", "depth"), "xyz")])
def test_dimensions_are_the_axes_that_they_name(dims, axes):
    samples = noise((5, 6, 7)[: len(dims)])
    mesh = isoblock.extract(xarray.DataArray(samples, dims=dims), 0.5)
    assert mesh.fingerprint() == isoblock.extract(samples, 0.5, axes=axes).fingerprint()


def test_coordinates_of_every_kind_are_used():
    assert roots(xarray.DataArray([0, 1], {"depth": ("k", [10, 100])}, "k"), 0.5) == [55]
    dates = np.array(["2001-01-01", "2001-01-11"], "M8[ns]")
    assert roots(xarray.DataArray([0, 1], {"time": dates}), 0.5) == [5]
    j, i = np.indices((3, 4))
    curved = xarray.DataArray(i, {"lon": (("j", "i"), 10 * i + j), "lat": (("j", "i"), 5 * j)}, ("j", "i"))
    assert roots(curved, 1.5) == [15, 0, 16, 5, 17, 10]


def test_longitudes_are_put_in_order_with_what_is_carried():
    ramp = np.array([[0.0, 0, 0], [1, 1, 1]])
    lon = ("lon", [0.5, 350.5, 355.5], {"units": "degrees_east"})
    array = xarray.DataArray(ramp, {"lat": [0, 1], "lon": lon}, ("lat", "lon"))
    field = isoblock.grid(array)
    mesh = isoblock.extract(field, 0.5, carry={"lon": np.broadcast_to(lon[1], (2, 3))})
    assert mesh.measure() == 10 and np.array_equal(mesh.attributes["lon"], mesh.vertices[:, 0] % 360)
    ramp *= 2
    assert isoblock.extract(field, 0.5).vertices[0, 1] == 0.25


def test_data_arrays_are_aligned_averaged_and_broadcast():
    a = xarray.DataArray([0.0, 1], {"lat": [0, 10]})
    for b in a[::-1], isoblock.grid(a[::-1]), xarray.DataArray([-0.5, 0.5, 1.5], {"lat": [-5, 5, 15]}):
        assert isoblock.extract(a, 0.25, carry={"b": b}).attributes["b"].tolist() == [0.25]
        assert roots(isoblock.formula("a + b", a=a, b=b), 0.5) == [2.5]
    with pytest.raises(ValueError, match="does not fit"):
        isoblock.extract(a, 0.25, carry={"b": a.assign_coords(lat=[70, 80])})
    solid = xarray.DataArray(noise(), dims=("z", "y", "x"))
    mesh = isoblock.extract(isoblock.formula("a * mask", mask=solid[0], a=solid), 0.3)
    assert mesh.fingerprint() == isoblock.extract(solid * solid[0], 0.3).fingerprint()


def test_a_valid_range_holds_only_for_the_values_of_the_file(tmp_path):
    packing = {"dtype": "i2", "scale_factor": 0.5, "add_offset": 100, "_FillValue": -1}
    array = xarray.DataArray([100.0, 102, 200], dims="x", attrs={"valid_range": np.int16([0, 10])}, name="a")
    array.to_netcdf(tmp_path / "a.nc", encoding={"a": packing})
    array = xarray.load_dataarray(tmp_path / "a.nc")
    assert roots(array, [101, 150]) == roots(isoblock.open(tmp_path / "a.nc"), [101, 150]) == [0.5]
    assert roots(array + 1000, 1101) == [0.5]


def test_axes_in_unlike_units_give_no_area():
    coords = {"lev": ("lev", [1, 2], {"units": "hPa"}), "lat": ("lat", [0, 3], {"units": "degrees_north"})}
    assert np.isnan(isoblock.measure(xarray.DataArray([[-1, 1], [-1, 1]], coords), 0).area)


def uniform(values, **options):
    return yt.load_uniform_grid({"density": (values, "g/cm**3")}, values.shape, **options)


def test_a_level_is_converted_to_the_fields_units():
    field = isoblock.from_yt(uniform(ball() / 4.5), "density")
    for given in field, unyt.unyt_array(ball() / 4.5, "g/cm**3"):
        mesh = isoblock.extract(given, unyt.unyt_quantity(1000, "kg/m**3"))
        assert mesh.levels[0].level == pytest.approx(1) and mesh.vertex_count > 0
    for given in field, ball():
        with pytest.raises(ValueError, match="levels"):
            isoblock.extract(given, unyt.unyt_quantity(1.5, "K"))


def test_a_yt_dataset_is_periodic_where_it_says_so():
    split = np.roll(ball(), 7, axis=0)
    for periodicity, count in ((True, False, False), 1), ((False, True, True), 2):
        field = isoblock.from_yt(uniform(split, periodicity=periodicity), "density")
        assert isoblock.extract(field, 4.5).components().count == count


def test_yt_datasets_of_other_shapes():
    walls = {"periodicity": (False,) * 3}
    box = np.array([[1, 3], [0, np.pi], [0, 2 * np.pi]])
    ds = uniform(np.ones((8, 16, 1)), bbox=box, geometry="spherical", **walls)
    assert np.allclose(np.hypot(*isoblock.extract(isoblock.from_yt(ds, ("index", "r")), 2).vertices.T), 2)

    ds = uniform(np.indices((4, 5, 6), float)[1], axis_order=("z", "x", "y"), **walls)
    assert np.allclose(isoblock.extract(isoblock.from_yt(ds, "density"), 1.5).vertices[:, 0], 0.4)

    ds = uniform(ball((16, 1, 16)), **walls)
    assert isoblock.extract(isoblock.from_yt(ds, "density"), 4).measure() == pytest.approx(
        np.pi / 2, rel=0.01
    )

    widths = [np.geomspace(1, 8, 4) * 2 / 15, np.full(6, np.pi / 6), np.full(8, np.pi / 4)]
    ds = uniform(np.ones((4, 6, 8)), bbox=box, geometry="spherical", cell_widths=widths, **walls)
    vertices = isoblock.extract(isoblock.from_yt(ds, ("index", "r")), 1.5).vertices
    assert len(vertices) > 0 and np.allclose(np.linalg.norm(vertices, axis=1), 1.5)

    ds = uniform(ball())
    for part in ds.sphere("c", 0.3), ds.all_data():
        with pytest.raises(TypeError, match="whole yt dataset"):
            isoblock.from_yt(part, "density")


def test_vtks_hidden_cells_have_no_surface():
    def row(*dimensions):
        grid = pyvista.ImageData(dimensions=dimensions).cast_to_structured_grid()
        grid["z"], grid["middle"] = grid.points[:, 2].copy(), grid.cell_centers().points[:, 2].copy()
        return grid

    grid = row(3, 2, 2).hide_cells([0])
    assert isoblock.extract(isoblock.from_pyvista(grid, "z"), 0.5).measure() == 1
    grid = row(4, 3, 3).hide_cells([0])
    assert isoblock.extract(isoblock.from_pyvista(grid, "middle"), 1).measure() == 1
    with pytest.raises(ValueError, match="hidden"):
        isoblock.from_pyvista(row(4, 2, 2).hide_cells([1]), "z")
