"""Other codes' files, through the libraries that read them. The figures were not made by isoblock."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import isoblock
import numpy as np
import pytest
import pyvista
import xarray
import yt

DATA = Path(os.environ.get("ISOBLOCK_DATA_DIR", ""))
pytestmark = pytest.mark.skipif(not DATA.name, reason="ISOBLOCK_DATA_DIR is not set")


@pytest.mark.parametrize(
    "file, field, level, boundary, vertices, measure",
    [
        ("enzo/moving7_0010", ("enzo", "Density"), 0.5, "open", 2097, None),
        ("enzo/moving7_0010", ("enzo", "Density"), 20, "open", 1092, None),
        ("athenak_blast_smr.athdf", ("athena_pp", "eint"), 1.5, "open", 2499, 0.78873),
        ("amrex_droplets_plt", ("boxlib", "phi"), 0, "open", 4622, 0.92633),
        ("amrex_droplets_plt", ("boxlib", "phi"), 0, "periodic", 4743, 0.96219),
        ("chombo_mushy_layer.2d.hdf5", ("chombo", "streamfunction"), 6, "open", 91, 1.28265),
        ("flash_INS_Rayleigh_hdf5_plt_cnt_0060", ("flash", "temp"), 0.5, "open", 4978, None),
    ],
)
def test_yt(file, field, level, boundary, vertices, measure):
    mesh = isoblock.extract(isoblock.from_yt(yt.load(DATA / file), field, boundary=boundary), level)
    assert mesh.vertex_count == vertices
    assert measure is None or mesh.measure() == pytest.approx(measure, rel=0.015)


def test_pyvista_and_h5py():
    assert isoblock.extract(pyvista.read(DATA / "ironProt.vtk"), 127.5).vertex_count == 7424
    with h5py.File(DATA / "combustor.h5") as file:
        mesh = isoblock.extract(file["density"], 0.38, nodes=[file[name] for name in "xyz"])
    assert (mesh.vertex_count, mesh.measure()) == (6432, pytest.approx(389.4, rel=0.015))


def variable(name, **indices):
    return lambda path: xarray.open_dataset(path)[name].isel(indices)


def among_others(name, group=None, **options):
    """For a file whose coordinates are variables beside the field, which a DataArray does not bring."""
    return lambda path: isoblock.open(
        xarray.open_dataset(path, group=group, engine="netcdf4"), name, **options
    )


def between_faces(path):
    """Its dimension scales hold faces, which netCDF cannot read."""
    with h5py.File(path) as file:
        faces = {name: file[name][()] for name in "xyz"}
        dataset = xarray.Dataset({"alpha": (("k", "j", "i"), file["alpha"][40]), **faces})
    return isoblock.open(dataset, "alpha", coordinates=list("xyz"))


def patches(*field, **options):
    return lambda path: isoblock.from_yt(yt.load(path), field, **options)


# The file, its dataset, a level, the options, and the same field through another library.
FILES = [
    ("amrex_droplets_plt", "phi", 0, {}, patches("boxlib", "phi")),
    ("athenak_blast_smr.athdf", "eint", 1.5, {}, patches("athena_pp", "eint")),
    ("atlantic_profiles.nc", "theta", 291.5, {"slice": "10"}, variable("theta", depth=10)),
    ("chombo_mushy_layer.2d.hdf5", "streamfunction", 6, {}, patches("chombo", "streamfunction")),
    ("clima_ta.nc", "ta", 250, {"slice": ":,:,:,0"}, variable("ta", time=0)),
    ("combustor.h5", "density", 0.38, {}, among_others("density")),
    ("enzo_moving7_0010.cpu0000", "/Grid00000001/Density", 0.5, {}, among_others("Density", "Grid00000001")),
    ("erf_terrain_plt", "z_phys", 10, {}, patches("boxlib", "z_phys")),
    ("flash_INS_Rayleigh_hdf5_plt_cnt_0060", "temp", 0.5, {}, patches("flash", "temp")),
    ("ironProt.vtk", None, 127.5, {"shape": (68, 68, 68), "dtype": "uint8", "offset": 209}, pyvista.read),
    ("ncl_nc4uvt.nc", "/U", 30, {}, variable("U")),
    ("neghip.npy", None, 64.5, {}, lambda path: xarray.DataArray(np.load(path))),
    ("nemo_sst.nc", "tos", 15, {}, variable("tos")),
    ("openpmd_femm_3d.h5", "/data/1/meshes/B/z", 0.002, {}, None),
    ("openpmd_warp_2d.h5", "/data/255/fields/rho", 1e5, {}, None),
    ("orca2_votemper.nc", "votemper", 15, {}, variable("votemper")),
    ("pluto3d.dbl.h5", "v2", 1.01, {}, None),
    ("pop_temperature.nc", "t", 15, {}, variable("t")),
    ("pyro_rayleigh_taylor.h5", "/state/density/data", 1.5, {}, among_others("data", "state/density")),
    ("rfgun_rect.h5", "/ExternalFieldPath/1/electricField/z.abs", 1e8, {}, None),
    ("roms_his.nc", "zeta", 0.01, {"slice": "0"}, variable("zeta", ocean_time=0)),
    ("sperr_wmag_91x91x91_float32.raw", None, 40, {"shape": (91, 91, 91), "dtype": "float32"}, None),
    (
        "vof_shear.h5",
        "alpha",
        0.5,
        {"slice": "40"},
        between_faces,
    ),
    ("wrf_geo_polar.nc", "HGT_M", 1000.5, {}, among_others("HGT_M")),
]


@pytest.mark.parametrize("file, dataset, level, options, elsewhere", FILES, ids=[row[0] for row in FILES])
def test_every_way_to_a_file_gives_one_surface(file, dataset, level, options, elsewhere):
    program = Path(os.environ["ISOBLOCK_BIN_DIR"], "isoblock")
    if not program.exists():
        pytest.skip("this build has no command line")
    command = [program, "extract", DATA / file, f"--level={level}", "--json"]
    for name, value in {"dataset": dataset, **options}.items():
        if value is not None:
            command.append(f"--{name}={','.join(map(str, value)) if isinstance(value, tuple) else value}")
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])
    assert report["vertices"] > 0
    for field in [isoblock.open(DATA / file, dataset, **options)] + (
        [elsewhere(DATA / file)] if elsewhere else []
    ):
        mesh = isoblock.extract(field, level)
        assert (mesh.vertex_count, mesh.fingerprint()) == (report["vertices"], int(report["fingerprint"], 16))


def test_an_unstructured_file_is_refused_on_every_way():
    path = DATA / "lfric_theta.nc"
    for field in lambda: isoblock.open(path, "theta_in_w3"), lambda: xarray.open_dataset(path).theta_in_w3:
        with pytest.raises(ValueError, match="unstructured"):
            isoblock.extract(field(), 300)


def test_components_need_the_boundary_that_a_file_does_not_give():
    path = DATA / "amrex_droplets_plt"
    ds = yt.load(path)
    for field in isoblock.open(path, "phi"), isoblock.from_yt(ds, ("boxlib", "phi")):
        with pytest.raises(ValueError, match="boundary"):
            isoblock.extract(field, 0).components()
        analysis = isoblock.Analysis({"surface": {"field": "phi", "below": 0, "components": True}})
        analysis.publish(phi=field)
        with pytest.raises(ValueError, match="boundary"):
            analysis.execute(0, 0)
    ds.force_periodicity()
    for field in isoblock.open(path, "phi", boundary="periodic"), isoblock.from_yt(ds, ("boxlib", "phi")):
        assert isoblock.extract(field, 0).components().count == 2
