"""Conventions on top of HDF5, values that lie in other files, and finding the field."""

import os
import resource
from pathlib import Path

import h5py
import numpy as np
import pytest
from read_support import DATA, listed, needs_data, nodes_of, positions_of, read, refusal, run, values_of

VALUES = np.arange(60.0).reshape(3, 4, 5) + 1


def image(values, extent=(2, 6, 0, 3, -1, 1), where="PointData", **attributes):
    with h5py.File("image.vtkhdf", "w") as file:
        file[f"VTKHDF/{where}/f"] = values
        file["VTKHDF"].attrs.update(Type=np.bytes_("ImageData"), WholeExtent=extent, **attributes)
        file["VTKHDF"].attrs.update(Origin=[10.0, 20, 30], Spacing=[0.5, 1, 2])
    return "image.vtkhdf"


def test_a_vtk_image_has_its_origin_spacing_and_extent():
    assert positions_of(read(image(VALUES))) == [[11, 11.5, 12, 12.5, 13], [20, 21, 22, 23], [28, 30, 32]]
    cells = read(image(VALUES[1:, 1:, 1:], where="CellData"))
    assert positions_of(cells) == [[11.25, 11.75, 12.25, 12.75], [20.5, 21.5, 22.5], [29, 31]]
    for plane in (VALUES[0], VALUES[:1]):
        assert positions_of(read(image(plane, (2, 6, 0, 3, 0, 0))))[1] == [20, 21, 22, 23]
    assert "does not fit" in refusal(image(VALUES[1:]))


@pytest.mark.parametrize(
    ("direction", "is_curvilinear"),
    [([[0, -1, 0], [0, 0, 1], [1, 0, 0]], False), ([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]], True)],
)
def test_a_vtk_image_has_its_direction(direction, is_curvilinear):
    field = read(image(VALUES, Direction=np.ravel(direction)), slice="1:,:,::2")
    assert bool(field["curvilinear"]) == is_curvilinear
    k, j, i = np.unravel_index(values_of(field).astype(int).ravel() - 1, VALUES.shape)
    expected = np.array(direction) @ [0.5 * (i + 2), j, 2 * (k - 1)] + [[10], [20], [30]]
    np.testing.assert_allclose(np.reshape(nodes_of(field), (3, -1)), expected)


def test_a_vtk_image_with_times_and_components():
    with h5py.File(image(np.ones((2, 1, 4, 5, 3)), (2, 6, 0, 3, 0, 0)), "a") as file:
        file["VTKHDF/Steps/Values"] = [0.5, 1.5]
    assert "choose one component, as with option slice = 1,0,:,:,0" in refusal(
        "image.vtkhdf", dataset="f", slice="1"
    )
    field = read("image.vtkhdf", dataset="f", slice="1,...,2")
    assert (field["time"], positions_of(field)[1]) == (1.5, [20, 21, 22, 23])


@pytest.mark.parametrize(
    ("kind", "name"), [("PolyData", "PointData/f"), ("OverlappingAMR", "Level0/CellData/f")]
)
def test_the_arrays_of_a_vtk_mesh_are_no_grid(kind, name):
    with h5py.File("mesh.vtkhdf", "w") as file:
        file[f"VTKHDF/{name}"] = np.arange(9)
        file["VTKHDF"].attrs["Type"] = kind
    assert f"part of a VTKHDF {kind} file" in refusal("mesh.vtkhdf")


def corners_of(points):
    return np.array([points[k : k + 2, j : j + 3, i : i + 4] for k, j, i in np.ndindex(2, 2, 2)])


@pytest.mark.parametrize("where", ["PointData", "CellData"])
def test_a_vtk_image_has_its_hidden_points_and_cells(where):
    points, cells = np.ones((3, 4, 5), "u1"), np.ones((2, 3, 4), "u1")
    points[2, 3, 0], cells[..., 3] = 2, 32
    with h5py.File(image(VALUES if where == "PointData" else VALUES[1:, 1:, 1:], where=where), "a") as file:
        file.update({"VTKHDF/PointData/vtkGhostType": points, "VTKHDF/CellData/vtkGhostType": cells})
    missing = np.isnan(values_of(read("image.vtkhdf")))
    hidden = (cells == 32) | (corners_of(points) == 2).any(axis=0)
    np.testing.assert_array_equal(
        corners_of(missing).any(axis=0) if where == "PointData" else missing, hidden
    )
    np.testing.assert_array_equal(
        np.isnan(values_of(read("image.vtkhdf", slice="1,::2,2:"))), missing[1, ::2, 2:]
    )


def test_a_cell_that_no_missing_point_can_hide():
    with h5py.File(image(VALUES), "a") as file:
        file["VTKHDF/CellData/vtkGhostType"] = 32 * (np.arange(24).reshape(2, 3, 4) == 5).astype("u1")
    assert "hides cells" in refusal("image.vtkhdf")


def openpmd(values, geometry, labels):
    with h5py.File("field.h5", "w") as file:
        file["data/7/meshes/rho"] = values
        file["data/7/meshes/rho"].attrs.update(geometry=geometry, axisLabels=labels, gridSpacing=[1.0, 2])
        file["data/7/meshes"].attrs["fieldBoundary"] = ["open", "open", "periodic", "periodic"]
        file["data/7"].attrs["time"] = 0.25
    return "field.h5"


def test_openpmd_modes_are_no_axis():
    file = openpmd(VALUES, "thetaMode", ["r", "z"])
    assert "choose one azimuthal mode, as with option slice = 0,:,:" in refusal(file)
    field = read(file, slice="0")
    assert [(axis["label"], axis["periodic"]) for axis in field["axes"]] == [("r", False), ("z", True)]
    assert (field["time"], field["warnings"]) == (0.25, [])
    assert "geometry 'other:toroidal'" in refusal(openpmd(VALUES[0], "other:toroidal", ["r", "theta"]))


@pytest.mark.parametrize("geometry", ["cylindrical", "spherical"])
def test_openpmd_geometry_and_units_are_applied(geometry):
    is_sphere = geometry == "spherical"
    turn, labels = 2 * np.pi / 5, ["r", "theta", "phi"] if is_sphere else ["r", "z", "t"]
    with h5py.File("field.h5", "w") as file:
        file["f"] = VALUES
        file["f"].attrs.update(geometry=geometry, axisLabels=labels, gridSpacing=[1, np.pi / 4, turn])
        file["f"].attrs.update(gridGlobalOffset=[1.0, 0, 0], gridUnitSI=3.0, unitSI=2.0)
    field = read("field.h5")
    assert [axis["label"] for axis in field["axes"] if axis["periodic"]] == labels[2:]
    k, j, i = np.unravel_index((values_of(field) / 2).astype(int).ravel() - 1, VALUES.shape)
    r, second = 3.0 * (1 + k), j * np.pi / 4
    radius, z = (r * np.sin(second), r * np.cos(second)) if is_sphere else (r, 3 * second)
    expected = [radius * np.cos(i * turn), radius * np.sin(i * turn), z]
    np.testing.assert_allclose(np.reshape(nodes_of(field), (3, -1)), expected, atol=1e-12)
    plane = nodes_of(read("field.h5", slice=":,2"))
    np.testing.assert_allclose(np.hypot(*plane), np.repeat([[3], [6], [9]], 5, axis=1))
    assert "is not flat" in refusal("field.h5", slice="0")
    assert ("error" in run("read", "field.h5", slice=":,1")) == is_sphere


def virtual(values, fill=None, skipped=()):
    """One source for each index of the first axis, in a folder of its own."""
    Path("run").mkdir(exist_ok=True)
    layout = h5py.VirtualLayout(values.shape, values.dtype)
    for n, layer in enumerate(values):
        with h5py.File(f"run/part%{n}.h5", "w") as file:
            file["f"] = layer
        source = h5py.VirtualSource(f"part%%{n}.h5", "f", layer.shape)
        if n not in skipped:
            layout[n] = source[:, :] if n % 2 else source
    with h5py.File("run/all.h5", "w") as file:
        file.create_virtual_dataset("f", layout, fill)
    return "run/all.h5"


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("fault", ["no file", "no dataset", "too small", "cut off"])
def test_a_virtual_dataset_names_a_bad_source(number, fault):
    file = virtual(VALUES)
    np.testing.assert_array_equal(values_of(read(file)), VALUES)
    part = Path(f"run/part%{number}.h5")
    if fault == "no file":
        part.unlink()
    elif fault == "cut off":
        part.write_bytes(part.read_bytes()[:-9])
    else:
        with h5py.File(part, "w") as source:
            source["f" if fault == "too small" else "g"] = VALUES[0, 1:]
    assert f"its source 'f' in '{part.name}'" in refusal(file)
    np.testing.assert_array_equal(values_of(read(file, slice="0")), VALUES[0])


def test_a_virtual_source_of_a_virtual_dataset_is_checked_too():
    layout = h5py.VirtualLayout(VALUES.shape, "f8")
    layout[...] = h5py.VirtualSource(virtual(VALUES), "f", VALUES.shape)
    with h5py.File("outer.h5", "w") as file:
        file.create_virtual_dataset("f", layout)
    np.testing.assert_array_equal(values_of(read("outer.h5")), VALUES)
    os.remove("run/part%1.h5")
    assert "part%1.h5" in refusal("outer.h5")


def partly_written(name="field.h5", **layout):
    with h5py.File(name, "w") as file:
        file.create_dataset("f", VALUES.shape, "f8", chunks=(1, 3, 2), **layout)[::2] = VALUES[::2]
    return name


@pytest.mark.parametrize(
    "make", [lambda fill: virtual(VALUES, fill, [1]), lambda fill: partly_written(fillvalue=fill)]
)
def test_samples_that_were_never_written(make):
    def with_hole(value):
        return np.where(np.arange(3)[:, None, None] == 1, value, VALUES)

    file = make(None)
    assert "option unwritten" in refusal(file)
    np.testing.assert_array_equal(values_of(read(file, slice="::2")), VALUES[::2])
    np.testing.assert_array_equal(values_of(read(file, unwritten=7)), with_hole(7))
    part = read(file, unwritten="nan", slice="1:,1:,::3")
    np.testing.assert_array_equal(values_of(part), with_hole(np.nan)[1:, 1:, ::3])
    np.testing.assert_array_equal(values_of(read(make(0.0))), with_hole(0))


def test_a_dataset_or_a_source_that_was_never_written():
    layout = h5py.VirtualLayout(VALUES.shape, "f8")
    layout[...] = h5py.VirtualSource(partly_written("part.h5", compression="gzip"), "f", VALUES.shape)
    with h5py.File("field.h5", "w") as file:
        file.create_virtual_dataset("all", layout)
        file.create_dataset("empty", (4, 4), "f4")
    for name in ("all", "empty"):
        assert "never written" in refusal("field.h5", dataset=name)


def test_more_sources_than_files_may_be_open():
    values = np.arange(1.0, 1201).reshape(200, 2, 3)
    file = virtual(values)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, limits[1]))
        np.testing.assert_array_equal(values_of(read(file)), values)
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, limits[1]))
        assert "its source 'f' in 'part%" in refusal(file)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_external_storage():
    Path("run").mkdir()
    with h5py.File("run/field.h5", "w") as file:
        file.create_dataset(
            "f", VALUES.shape, "f8", external=[("a.bin", 3, 80), ("b.bin", 0, h5py.h5f.UNLIMITED)]
        )
    for folder in (".", "run"):
        Path(folder, "a.bin").write_bytes(b"odd" + VALUES.tobytes()[:80])
        Path(folder, "b.bin").write_bytes(VALUES.tobytes()[80:])
        np.testing.assert_array_equal(values_of(read("run/field.h5", companion="f")), VALUES)
        Path("a.bin").write_bytes(bytes(99))
    Path("run/b.bin").write_bytes(VALUES.tobytes()[80:-1])
    assert "b.bin' is cut off: it has 399 bytes of 400" in refusal("run/field.h5")
    for folder in (".", "run"):
        Path(folder, "b.bin").unlink()
    assert "b.bin' cannot be opened" in refusal("run/field.h5")


def test_a_dataset_is_found_by_the_end_of_its_path():
    with h5py.File("field.h5", "w") as file:
        for name in ("data/1/rho", "data/1/myrho", "data/1/E/x", "data/1/B/x"):
            file[name] = VALUES
    assert read("field.h5", dataset="rho")["name"] == "/data/1/rho"
    assert read("field.h5", dataset="rho", companion="E/x")["name"] == "/data/1/E/x"
    assert "2 datasets called 'x'; choose one: '/data/1/B/x', '/data/1/E/x'" in refusal(
        "field.h5", dataset="x"
    )
    assert "no dataset '/rho'" in refusal("field.h5", dataset="/rho")


@pytest.mark.parametrize("dtype", ["<c8", ">c16"])
@pytest.mark.parametrize("path", ["psi.h5", "psi.npy"])
def test_complex_numbers_are_read_by_parts(dtype, path):
    psi = (VALUES - 2j * VALUES[::-1]).astype(dtype)
    np.save("psi.npy", np.asfortranarray(psi))
    with h5py.File("psi.h5", "w") as file:
        file["psi"] = psi
    names = [field["name"].lstrip("/") for field in listed(path)["fields"]]
    assert names == ["psi.real", "psi.imag", "psi.abs"]
    for name, part in zip(names, [psi.real, psi.imag, np.abs(psi.astype(complex))], strict=True):
        np.testing.assert_allclose(values_of(read(path, dataset=name, slice="1:,::2")), part[1:, ::2], 1e-15)
        np.testing.assert_allclose(values_of(read(path, dataset="psi.abs", companion=name)), part, 1e-15)
    assert "psi.abs'" in refusal(path) and "holds complex numbers" in refusal(path, dataset="psi")


@needs_data
def test_a_real_complex_field():
    field = read(DATA / "rfgun_rect.h5", dataset="electricField/z.abs")
    with h5py.File(DATA / "rfgun_rect.h5") as file:
        np.testing.assert_allclose(values_of(field).T, np.abs(file["ExternalFieldPath/1/electricField/z"]))
    np.testing.assert_allclose([axis[-1] for axis in positions_of(field)], [0.001, 0.001, 0.114])


@pytest.mark.parametrize(
    ("written", "content", "opened", "library"),
    [
        ("a", "# vtk DataFile Version 3.0\n", "a", "PyVista"),
        ("a", '<?xml version="1.0"?>\n<VTKFile type="ImageData">', "a", "PyVista"),
        ("a", '<?xml version="1.0"?>\n<Xdmf Version="3.0">', "a", "XDMF"),
        ("a", "InitialCycleNumber  = 10\n", "a", "yt"),
        ("a", "SIMPLE  =                    T", "a", "Astropy"),
        ("store/.zarray", "{}", "store", "Zarr"),
        ("store/zarr.json", "{}", "store/", "Zarr"),
    ],
)
def test_other_formats_get_a_way_through_python(written, content, opened, library):
    Path("store").mkdir()
    Path(written).write_text(content)
    message = refusal(opened)
    assert library in message and "isoblock.extract(field, LEVEL)" in message
