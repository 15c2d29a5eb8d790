"""Derivatives of the datasets of files, whole and in parts."""

import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli_support import needs, read_mesh, refused, reports, succeed

DATA = Path(os.environ.get("ISOBLOCK_DATA_DIR", "no data"))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def flow(*shape):
    rng = np.random.default_rng(1)
    arrays = {
        name: np.where(rng.random(shape) < 0.02, np.nan, rng.random(shape)).astype("f4") for name in "uvw"
    }
    with h5py.File("flow.h5", "w") as file:
        file.update(arrays)
    return arrays


def rows(*arguments, ranks=0):
    succeed("extract", *arguments, "--normals", "--precision", "double", "-o", "mesh.vtkhdf", ranks=ranks)
    mesh = read_mesh("mesh.vtkhdf")
    table = np.column_stack([mesh["points"], mesh["Normals"], mesh["other"]])
    return table[np.lexsort(table.T)]


def test_a_formula_gives_the_surface_of_numpys_array():
    u = flow(9, 10, 11)["u"].astype(float)
    with h5py.File("smooth.h5", "w") as file:
        file.update(u=np.nan_to_num(u), slope=np.gradient(np.nan_to_num(u), 0.5, axis=1, edge_order=2))
    common = ["smooth.h5", "--spacing", 0.5, "--level", 0.1]
    (found,), (expected,) = reports(*common, "--formula", "ddy(u)"), reports(*common, "--dataset", "slope")
    assert found["simplices"] == expected["simplices"] > 500 and found["measure"] == pytest.approx(
        expected["measure"]
    )


@pytest.mark.parametrize("boundary", [[], ["--boundary", "periodic,wall,periodic"]])
@pytest.mark.parametrize("ranks", [0, pytest.param(3, marks=needs("MPI"))])
def test_parts_give_the_bits_of_the_whole(boundary, ranks):
    flow(70, 12, 13)
    field = [
        "flow.h5",
        "--formula",
        "q_criterion(u, v, w)",
        "--level",
        0.02,
        "--field",
        "other=ddz(ddz(u))",
        *boundary,
    ]
    whole = rows(*field)
    assert len(whole) > 1000
    np.testing.assert_array_equal(rows(*field, "--memory", "1200K", ranks=ranks), whole)


@pytest.mark.skipif(not DATA.is_dir(), reason="needs ISOBLOCK_DATA_DIR")
@pytest.mark.parametrize(
    ("file", "name", "level", "memory"),
    [("amrex_droplets_plt", "phi", 0.9, "12M"), ("athenak_blast_smr.athdf", "eint", 5, "12M")],
)
def test_parts_of_a_refined_file(file, name, level, memory):
    field = [
        DATA / file,
        "--formula",
        f"gradient_norm({name})",
        "--level",
        level,
        "--field",
        f"other=curvature({name})",
    ]
    whole = rows(*field)
    assert len(whole) > 100 and np.isfinite(whole).all()
    np.testing.assert_array_equal(rows(*field, "--memory", memory), whole)


@needs("PNG")
def test_a_picture_shows_the_derived_field():
    arrays = flow(30, 40)
    with h5py.File("flow.h5", "w") as file:
        u, v = (np.nan_to_num(arrays[name]).astype(float) for name in "uv")
        file.update(
            u=u, v=v, omega=np.gradient(v, axis=1, edge_order=2) - np.gradient(u, axis=0, edge_order=2)
        )
    image = pytest.importorskip("PIL.Image")
    for number, field in enumerate([["--formula", "vorticity(u, v)"], ["--formula", "1 * omega"]]):
        succeed("extract", "flow.h5", *field, "--level", 0.5, "-o", f"{number}.png")
    found, expected = (np.asarray(image.open(f"{number}.png")) for number in range(2))
    assert (found == expected).mean() > 0.99


@pytest.mark.skipif(not DATA.is_dir(), reason="needs ISOBLOCK_DATA_DIR")
def test_what_a_file_cannot_have_is_refused():
    def refusal(file, formula, *more):
        return refused("extract", DATA / file, "--formula", formula, "--level", 0, *more)

    assert "ddx cannot be taken on a curvilinear grid" in refusal("combustor.h5", "ddx(density)")
    assert "gradient_norm cannot be taken where the axes are in unlike units" in refusal(
        "ncl_nc4uvt.nc", "gradient_norm(T)"
    )
