"""Each value of a refined file must come out at the place for which it was written."""

from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from read_support import DATA, array_of, listed, needs_data, read, refusal
from refined_files import NAMES, TIME, WRITERS, Box, Run, members, records, value, write_athena, write_chombo

PLANE = Run(root=(12, 8, 1))
LINE = Run(root=(12, 1, 1))
MIDDLE = [2.5, 0.75, 0.5]


def centres(file, box):
    """For each axis, as the library's Blocks places them."""
    split = file["ratio"] ** box["level"]
    return [
        np.interp((lower + np.arange(cells) + 0.5) / split, range(len(axis["nodes"])), axis["nodes"])
        for axis, lower, cells in zip(file["axes"], box["lower"], box["cells"], strict=False)
    ]


def check_values(file, variable, to_file=lambda *x: [*x, *MIDDLE[len(x) :]], tolerance=1e-3):
    for box, samples in zip(file["boxes"], file["samples"], strict=True):
        values = array_of(samples, box["cells"][: len(file["axes"])])
        expected = value(variable, *to_file(*np.meshgrid(*centres(file, box), indexing="ij")))
        np.testing.assert_allclose(values, expected, atol=tolerance, rtol=0)


def boxes_of(kind, run):
    return [box for level in run.patches() for box in level] if kind in ("Chombo", "AMReX") else run.leaves()


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("shape", [Run(), PLANE, LINE], ids=["3D", "2D", "1D"])
@pytest.mark.parametrize(("ghosts", "dtype"), [(0, "<f8"), (0, ">f4"), (2, "<f4"), (3, ">f8")])
def test_grid_and_values(kind, shape, ghosts, dtype):
    run = replace(shape, ghosts=ghosts, dtype=dtype)
    WRITERS[kind]("run", run)
    for variable in (1, 2):
        file = read("run", dataset=NAMES[variable])
        check_values(file, variable)
    assert (file["format"], file["time"], file["geometry"]) == (kind, TIME, "cartesian")
    assert (file["ratio"], file["levels"]) == (2, [0, 1, 2])
    assert [Box(b["level"], tuple(b["lower"]), tuple(b["cells"])) for b in file["boxes"]] == boxes_of(
        kind, run
    )
    assert sorted(v["name"] for v in file["variables"]) == sorted(NAMES)
    assert {v["bytes"] for v in file["variables"] + file["samples"]} == {int(dtype[2])}
    assert [axis["periodic"] for axis in file["axes"]] == [False, kind != "Athena", False][: run.dimension]
    assert file["notes"] == file["failures"] == []
    values = np.concatenate([samples["values"] for samples in file["samples"]])
    assert file["range"] == [values.min(), values.max()]


@pytest.mark.parametrize("kind", WRITERS)
def test_part_of_a_box(kind):
    WRITERS[kind]("run", Run(ghosts=2))
    whole, parts = read("run", dataset="p"), read("run", dataset="p", step=2)
    for box, all_cells, part in zip(whole["boxes"], whole["samples"], parts["samples"], strict=True):
        expected = array_of(all_cells, box["cells"])[1::2, 1::2, 1::2]
        np.testing.assert_array_equal(array_of(part, expected.shape), expected)


@pytest.mark.parametrize("kind", ["Chombo", "AMReX"])
@pytest.mark.parametrize(
    ("ratios", "ratio", "levels"),
    [((2, 4), 2, [0, 1, 3]), ((4, 2), 2, [0, 2, 3]), ((4, 4), 4, [0, 1, 2]), ((3,), 3, [0, 1]), ((), 2, [0])],
)
def test_one_ratio_with_skipped_levels(kind, ratios, ratio, levels):
    WRITERS[kind]("run", replace(PLANE, ratios=ratios), first=-5)
    file = read("run", dataset="rho")
    assert (file["ratio"], file["levels"]) == (ratio, levels)
    check_values(file, 0)


@pytest.mark.parametrize(("kind", "version"), [("Parthenon", 1), ("Parthenon", 2), ("AMReX", 2)])
def test_other_versions_of_a_format(kind, version):
    WRITERS[kind]("run", Run(ghosts=1, dtype=">f4"), version=version)
    for variable, name in enumerate(NAMES):
        check_values(read("run", dataset=name), variable)


def test_a_plotfile_is_named_by_its_folder_or_its_header():
    WRITERS["AMReX"]("run", PLANE)
    assert listed("run") == listed("run/") == listed("run/Header")


@pytest.mark.parametrize("kind", ["Athena", "Chombo"])
@pytest.mark.parametrize("ghosts", [0, 2])
def test_a_stretched_axis(kind, ghosts):
    WRITERS[kind]("run", replace(PLANE, ghosts=ghosts, stretch=lambda share: (4**share - 1) / 3))
    file = read("run", dataset="rho")
    np.testing.assert_allclose(file["axes"][0]["nodes"], np.geomspace(1, 4, 13))
    # Fine cells divide a root cell evenly, which is within a fiftieth of its width here.
    check_values(file, 0, tolerance=0.43 / 50)


def as_given(*x):
    return [*x, *MIDDLE[len(x) :]]


def z_before_phi(r, phi, z):
    return r, z, phi


def from_equator(r, latitude):
    return r, np.pi / 2 - latitude, MIDDLE[2]


@pytest.mark.parametrize(
    ("kind", "system", "run", "geometry", "to_file"),
    [
        ("Athena", "cylindrical", Run(), "cylindrical", as_given),
        ("Athena", "cylindrical", PLANE, "cylindrical", as_given),
        ("Athena", "spherical_polar", Run(), "spherical", as_given),
        ("Athena", "spherical_polar", PLANE, "cylindrical", from_equator),
        ("Athena", "spherical_polar", LINE, "cartesian", as_given),
        ("Athena", "kerr-schild", Run(), "spherical", as_given),
        ("Athena", "minkowski", Run(), "cartesian", as_given),
        ("Parthenon", "UniformCylindrical", Run(), "cylindrical", z_before_phi),
        ("Parthenon", "UniformSpherical", Run(), "spherical", as_given),
        ("FLASH", "cylindrical", Run(), "cylindrical", z_before_phi),
        ("FLASH", "cylindrical", PLANE, "cartesian", as_given),
        ("FLASH", "polar", PLANE, "cylindrical", as_given),
        ("FLASH", "Spherical", PLANE, "cylindrical", from_equator),
        ("Chombo", 2, PLANE, "cartesian", as_given),
        ("Chombo", 3, Run(), "cylindrical", as_given),
        ("Chombo", 4, Run(), "spherical", as_given),
        ("AMReX", 1, PLANE, "cartesian", as_given),
        ("AMReX", 2, PLANE, "cylindrical", from_equator),
    ],
)
def test_geometry(kind, system, run, geometry, to_file):
    WRITERS[kind]("run", run, system)
    file = read("run", dataset="rho")
    assert file["geometry"] == geometry
    check_values(file, 0, to_file)
    indices = read("run", dataset="rho", index_space=True)
    assert indices["geometry"] == "cartesian"
    assert [axis["nodes"] for axis in indices["axes"]] == [
        list(np.arange(n + 1) - 0.5) for n in run.root if n > 1
    ]


@pytest.mark.parametrize(("kind", "system"), [("Athena", "gr_user"), ("Parthenon", "GRCoordinates")])
def test_a_geometry_that_cannot_be_applied(kind, system):
    WRITERS[kind]("run", Run(), system)
    message = refusal("run", dataset="rho")
    assert system in message
    assert "option index_space" in message
    check_values(
        read("run", dataset="rho", index_space=True, origin="1.125,0.3125,-0.625", spacing="0.25,0.125,0.75"),
        0,
    )


def test_origin_and_spacing_place_the_first_centre():
    write_athena("run", PLANE)
    x, y = listed("run", origin="10,20", spacing="2,-1")["axes"]
    assert (x["nodes"][:2], y["nodes"][:2]) == ([9, 11], [20.5, 19.5])
    assert listed("run", origin="10,20")["axes"][0]["nodes"][:2] == [9.875, 10.125]


def sliced(run, axis):
    """The last layer of cells along an axis."""
    boxes = []
    for box in run.leaves():
        end = run.root[axis] * run.split(box.level)[axis]
        if box.lower[axis] + box.cells[axis] == end:
            lower, cells = list(box.lower), list(box.cells)
            lower[axis], cells[axis] = end - 1, 1
            boxes.append(Box(box.level, tuple(lower), tuple(cells)))
    return boxes


@pytest.mark.parametrize("axis", range(3))
def test_a_slice_is_a_plane(axis):
    run = Run(ghosts=2)
    boxes = sliced(run, axis)
    write_athena("run", run, boxes=boxes)
    file = read("run", dataset="rho")
    assert [kept["label"] for kept in file["axes"]] == ["xyz"[a] for a in range(3) if a != axis]
    assert len(file["notes"]) == 1
    assert f"slice or a sum at x{axis + 1}" in file["notes"][0]
    for written, box, samples in zip(boxes, file["boxes"], file["samples"], strict=True):
        position = list(np.meshgrid(*centres(file, box), indexing="ij"))
        position.insert(axis, run.faces(written, axis).mean())
        np.testing.assert_allclose(array_of(samples, box["cells"][:2]), value(0, *position))


@pytest.mark.parametrize(
    ("axis", "last_theta", "is_flat"), [(0, 1.25, False), (1, 1.25, False), (1, np.pi / 2, True)]
)
def test_a_spherical_slice_is_flat_only_at_the_equator(axis, last_theta, is_flat):
    run = Run(upper=(4, last_theta, 2))
    write_athena("run", run, "spherical_polar", sliced(run, axis))
    if is_flat:
        assert listed("run")["geometry"] == "cylindrical"
    else:
        assert "not flat; option index_space" in refusal("run", dataset="rho")


@pytest.mark.parametrize("setting", ["gid = 3", "single_file_per_rank = true"])
def test_a_part_that_the_run_asked_for(setting):
    run = Run(ghosts=2)
    write_athena("run", run, boxes=run.leaves()[-3:])
    assert "damaged" in refusal("run", dataset="rho")
    with h5py.File("run", "a") as file:
        file.attrs["Header"] = ["<output1>", setting]
    file = read("run", dataset="rho")
    check_values(file, 0)
    assert file["notes"] == ["the file's blocks cover only part of its domain"]


@pytest.mark.parametrize("block", [(4, 4, 2), (1, 1, 1)])
def test_athenaks_coarsened_output(block):
    run = Run(root=(8, 4, 2), ratios=(2,), block=block)
    write_athena("run", run)
    with h5py.File("run", "a") as file:
        mesh, blocks = ([f"nx{a + 1} = {4 * n}" for a, n in enumerate(cells)] for cells in (run.root, block))
        file.attrs["Header"] = ["<mesh>", *mesh, "<meshblock>", *blocks]
    file = read("run", dataset="rho")
    assert (len(file["axes"]), file["notes"]) == (3, [])
    check_values(file, 0)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("names", [["v"], [f"v_{n}" for n in range(8)]])
def test_a_parthenon_vector_as_long_as_a_block_is_wide(version, names):
    WRITERS["Parthenon"]("run", Run(root=(16, 8, 8), ratios=(), block=(8, 8, 8)), version=version)
    with h5py.File("run", "a") as file:
        file["v"] = np.concatenate(
            [file["p"][...] + 1000 * (n - 2) for n in range(8)], 1 if version == 2 else -1
        )
        file["Info"].attrs.update(OutputDatasetNames=["v"], NumComponents=[len(names)], ComponentNames=names)
    check_values(read("run", dataset="v_5"), 5)


def test_one_flash_block_has_guard_cells_unless_it_joins_those_of_all_processes():
    WRITERS["FLASH"]("run", Run(root=(4, 4, 1), ratios=(), ghosts=2))
    file = read("run", dataset="rho")
    assert file["boxes"][0]["cells"] == [4, 4, 1]
    check_values(file, 0)
    with h5py.File("run", "a") as file:
        file["integer runtime parameters"] = records({"iprocs": 2, "jprocs": 2}, "i4")
    assert listed("run")["boxes"][0]["cells"] == [8, 8, 1]


@pytest.mark.parametrize(("axis", "is_shown_even"), [("x", True), ("y", False)])
def test_a_flash_run_whose_settings_stretch_an_axis(axis, is_shown_even):
    WRITERS["FLASH"]("run", replace(PLANE, ratios=()))
    with h5py.File("run", "a") as file:
        del file["string runtime parameters"]
        file["string runtime parameters"] = records({f"{axis}_stretch_type": "SG_TANH"}, "S80")
    if is_shown_even:
        assert listed("run")["notes"] == []
    else:
        assert "stretched nodes; option index_space" in refusal("run", dataset="rho")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("job_info", "[*] geometry.is_periodic = 1 0 1"),
        ("warpx_job_info", "geometry.is_periodic(nvals = 3)  :: [1, 0, 1]"),
        ("inputs", "geometry.is_periodic = 1 0 1  # y = 0: walls\n# geometry.is_periodic = 0 0 0"),
        ("job_info", "geometry.is_periodic = 0 0 0\ngeometry.is_periodic = true false true"),
    ],
)
def test_where_a_plotfile_says_that_it_is_periodic(name, lines):
    WRITERS["AMReX"]("run", Run(ratios=()))
    Path("run/job_info").unlink()
    assert not listed("run")["states_periodicity"]
    Path("run", name).write_text(lines)
    file = listed("run")
    assert file["states_periodicity"]
    assert [axis["periodic"] for axis in file["axes"]] == [True, False, True]


@pytest.mark.parametrize(("turn", "periodic"), [(2 * np.pi, True), (np.pi, False)])
def test_a_full_turn_is_periodic(turn, periodic):
    write_athena("run", Run(lower=(1, 0.25, -1), upper=(4, 1.25, turn - 1), dtype="f4"), "spherical_polar")
    assert [axis["periodic"] for axis in listed("run")["axes"]] == [False, False, periodic]


@pytest.mark.parametrize("name", ["vfrac", "volFrac"])
def test_cells_within_a_solid_are_missing(name):
    class WithSolid(Run):
        def values(self, box):
            values = super().values(box)
            values[2] = np.clip(values[0] - 20, 0, 1)
            return values

    WRITERS["AMReX"]("run", WithSolid(ghosts=1))
    header = Path("run/Header")
    header.write_text(header.read_text().replace("\np\n", f"\n{name}\n"))
    gas, shares = (
        np.concatenate([box["values"] for box in read("run", dataset=variable)["samples"]])
        for variable in ("rho", name)
    )
    assert 0 < np.mean(shares == 0) < 1
    np.testing.assert_array_equal(np.isnan(gas), shares == 0)


def test_athenak_keeps_its_boundaries_in_its_input():
    write_athena("run", Run(ghosts=2))
    with h5py.File("run", "a") as file:
        file.attrs["Header"] = [
            "<mesh>",
            "nx1 = 12",
            "ix1_bc = outflow",
            "ix3_bc= periodic",
            "<meshblock>",
            "nx1 = 4",
        ]
    file = read("run", dataset="rho")
    assert [axis["periodic"] for axis in file["axes"]] == [False, False, True]
    check_values(file, 0)


def test_parthenon_tensors_sparse_variables_and_faces():
    WRITERS["Parthenon"]("run", PLANE)
    with h5py.File("run", "a") as file:
        blocks, *cells = file["p"].shape
        file["t"] = file["p"][...][:, None, None] + 1000 * np.arange(6).reshape(2, 3, 1, 1, 1) - 2000
        file["b"] = np.zeros((blocks, 3, 1, cells[1] + 1, cells[2] + 1))
        file["Info"].attrs["OutputDatasetNames"] = ["b", "p", "t"]
        file["Info"].attrs["NumComponents"] = [1, 1, 6]
        file["Info"].attrs["ComponentNames"] = ["b", "p", *(f"t_{n}" for n in range(6))]
        file["SparseInfo"] = (np.arange(blocks) >= 5).astype("u1")[:, None]
        file["SparseInfo"].attrs["SparseFields"] = ["p"]
    file = read("run", dataset="t_4")
    check_values(file, 4)
    assert file["failures"] == ["isoblock: 'b' does not have one value for each cell"]
    assert f"on 5 of {blocks} blocks" in file["variables"][0]["notes"][0]


def test_early_chombo_files_have_no_offsets():
    write_chombo("run", PLANE)
    with h5py.File("run", "a") as file:
        del file["level_1/data:offsets=0"], file["level_1/data_attributes"]
    check_values(read("run", dataset="p"), 2)


def test_flash_without_node_types_keeps_all_blocks():
    WRITERS["FLASH"]("run", PLANE)
    with h5py.File("run", "a") as file:
        del file["node type"]
    assert len(listed("run")["boxes"]) == len(PLANE.tree())


def test_chombo_without_plutos_attributes():
    write_chombo("run", PLANE, first=4)
    with h5py.File("run", "a") as file:
        for name in ("geometry", "logr", "domBeg1", "domBeg2", "g_x2stretch"):
            del file["level_0"].attrs[name]
    assert [axis["nodes"][:2] for axis in listed("run")["axes"]] == [[1, 1.25]] * 2
    with h5py.File("run", "a") as file:
        file["level_0"].attrs["vec_dx"] = members("xy", (0.25, 0.125), "f8")
        file["level_0"].attrs["prob_lo"] = members("xy", (1, 0.25), "f8")
    check_values(read("run", dataset="rho"), 0)


@pytest.mark.parametrize("kind", ["Chombo", "AMReX"])
@pytest.mark.parametrize(("max_level", "levels"), [(0, [0]), (1, [0, 1])])
def test_the_levels_up_to_a_given_one(kind, max_level, levels):
    WRITERS[kind]("run", replace(PLANE, ratios=(2, 3)))
    file = read("run", dataset="p", max_level=max_level)
    assert (file["levels"], len(file["boxes"])) == (levels, 2 * len(levels))
    check_values(file, 2)


@needs_data
@pytest.mark.parametrize(
    ("name", "variable", "root", "upper", "boxes", "periodic"),
    [
        ("athenak_blast_smr.athdf", "eint", [32] * 3, [0.5] * 3, 127, True),
        ("amrex_droplets_plt", "phi", [32] * 3, [1] * 3, 9, False),
        ("chombo_mushy_layer.2d.hdf5", "streamfunction", [16] * 2, [1] * 2, 9, False),
        ("flash_INS_Rayleigh_hdf5_plt_cnt_0060", "/temp", [256] * 2, [2, 1], 64, False),
    ],
)
def test_real_files(name, variable, root, upper, boxes, periodic):
    file = read(DATA / name, dataset=variable)
    assert [len(axis["nodes"]) - 1 for axis in file["axes"]] == root
    assert [axis["nodes"][-1] for axis in file["axes"]] == upper
    assert {axis["periodic"] for axis in file["axes"]} == {periodic}
    assert len(file["boxes"]) == len(file["samples"]) == boxes
    assert file["notes"] == file["nodes"] == []
