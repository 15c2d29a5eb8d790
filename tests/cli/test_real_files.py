"""Public files from other people's codes, in the folder that ISOBLOCK_DATA_DIR names."""

import os
from pathlib import Path

import numpy as np
import pytest
from cli_support import mesh_of, needs, read_mesh, report, succeed
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

FOLDER = Path(os.environ.get("ISOBLOCK_DATA_DIR", "")).resolve()
pytestmark = pytest.mark.skipif(
    not os.environ.get("ISOBLOCK_DATA_DIR"), reason="ISOBLOCK_DATA_DIR is not set"
)

WMAG = "sperr_wmag_91x91x91_float32.raw --shape 91,91,91 --dtype float32 --level 40"
FEMM = "openpmd_femm_3d.h5 --dataset /data/1/meshes/B/z --level 0.002"
COMBUSTOR = "combustor.h5 --dataset density --coordinates x,y,z --level 0.38"


def arguments(command: str) -> list[str]:
    name, *options = command.split()
    return [str(FOLDER / name), *options]


# The measures are those of VTK's flying edges, which splits saddles and polygons in its own way.
@pytest.mark.parametrize(
    ("command", "vertices", "measure"),
    [
        (WMAG, 102589, 64656),
        ("neghip.npy --level 64.5", 13904, 9467.9),
        ("ironProt.vtk --shape 68,68,68 --dtype uint8 --offset 209 --level 127.5", 7424, None),
        (FEMM, 6962, 4908.1),
        ("openpmd_warp_2d.h5 --dataset /data/255/fields/rho --level 1e5", 248, 188.33),
        ("enzo_moving7_0010.cpu0000 --dataset /Grid00000001/Density --level 0.5", 384, 272.02),
        ("pyro_rayleigh_taylor.h5 --dataset /state/density/data --level 1.5", 386, 308.23),
        ("ncl_nc4uvt.nc --dataset /U --level 30 --boundary open", 6991, 5187.3),
        ("ncl_nc4uvt.nc --dataset /U --level 30", 7034, None),
        ("nemo_sst.nc --level 15 --boundary open", 794, None),
        ("orca2_votemper.nc --level 15 --index-space", 331, None),
        (COMBUSTOR, 6432, None),
        pytest.param(
            "pop_temperature.nc --dataset t --level 15 --index-space", 713, None, marks=needs("NETCDF")
        ),
    ],
)
def test_counts_and_measures(command: str, vertices: int, measure: float | None) -> None:
    host = report(*arguments(command), "--space", "host")
    device = report(*arguments(command), "--space", "device", "--memory", "200K")
    assert host["vertices"] == device["vertices"] == vertices
    assert host["fingerprint"] == device["fingerprint"]
    if measure:
        assert report(*arguments(command), "--index-space")["measure"] == pytest.approx(measure, rel=0.015)


@pytest.mark.parametrize(
    ("command", "measure"),
    [("atlantic_profiles.nc --dataset theta --slice 10 --level 291.5", 25.8), (COMBUSTOR, 389.4)],
)
def test_measures_in_the_files_coordinates(command: str, measure: float) -> None:
    assert report(*arguments(command))["measure"] == pytest.approx(measure, rel=0.015)


def test_info_names_auxiliary_coordinates() -> None:
    assert "positions in /nav_lat, /nav_lon" in succeed("info", FOLDER / "orca2_votemper.nc").stdout


def test_openpmd_axes_are_the_files() -> None:
    indices = mesh_of(*arguments(FEMM), "--index-space", "--axes", "xyz")["points"]
    expected = indices * [0.05, 0.05, 0.125] + [-1.15, -1.15, -0.375]
    np.testing.assert_allclose(mesh_of(*arguments(FEMM))["points"], expected, atol=1e-12)


def test_components_are_those_of_scipy() -> None:
    line = report(*arguments(WMAG), "--components", "-o", "wmag.vtkhdf")
    triangles = read_mesh("wmag.vtkhdf")["triangles"]
    edges = (triangles.ravel(), np.roll(triangles, 1, axis=1).ravel())
    graph = coo_matrix((np.ones(triangles.size), edges), shape=(line["vertices"],) * 2)
    assert line["components"] == connected_components(graph, directed=False)[0]


@pytest.mark.parametrize(
    ("command", "vertices", "measure"),
    [
        (
            "flash_INS_Rayleigh_hdf5_plt_cnt_0060 --dataset temp --level 0.5 --index-space --boundary open",
            4978,
            4115.2,
        ),
        ("athenak_blast_smr.athdf --dataset eint --level 1.5", 2499, 0.78873),
        ("amrex_droplets_plt --dataset phi --level 0 --boundary open", 4622, 0.92633),
        ("amrex_droplets_plt --dataset phi --level 0 --boundary periodic", 4743, 0.96219),
        ("chombo_mushy_layer.2d.hdf5 --dataset streamfunction --level 6", 91, 1.28265),
    ],
)
def test_refined_grids(command: str, vertices: int, measure: float) -> None:
    whole = report(*arguments(command))
    assert (whole["vertices"], whole["measure"]) == (vertices, pytest.approx(measure, rel=0.015))
    parts = report(*arguments(command), "--memory", "2M")
    assert (parts["vertices"], parts["fingerprint"]) == (vertices, whole["fingerprint"])


@pytest.mark.parametrize("more", ["", "--memory 1500K"])
def test_a_height_over_terrain_is_a_plane_up_to_the_walls(more: str) -> None:
    points = mesh_of(*arguments(f"erf_terrain_plt --dataset z_phys --level 10 {more}"))["points"]
    np.testing.assert_allclose(points[:, 2], 10, atol=1e-9)
    assert np.prod(np.ptp(points[:, :2], axis=0)) == pytest.approx(8000)
