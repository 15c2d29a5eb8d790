"""Formulas as the field and as carried values, on a grid of their own and on the datasets of a file."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from cli_support import (
    assert_same_points,
    crossings,
    mesh_of,
    needs,
    noise,
    refused,
    report,
    reports,
    run,
    saved,
    stored,
    succeed,
)
from refined_files import Run, write_athena

BALL = ("--formula", "sqrt(x*x + y*y + z*z) - r", "--parameter", "r=0.9", "--level", 0)
GRID = ("--shape", "21,25,29", "--origin=-1.4,-1.2,-1", "--spacing", 0.1)
U, V = noise(20, 22, 24), noise(20, 22, 24, seed=1).astype(np.float32)
each_rank_count = pytest.mark.parametrize("ranks", [0, pytest.param(3, marks=needs("MPI"))])


def winds() -> str:
    stored(U, "U")
    return stored(V, "V")


def test_a_formula_on_its_own_grid_has_exact_normals_and_carried_values() -> None:
    mesh = mesh_of(*BALL, *GRID, "--normals", "--field", "height=r * z")
    nodes = [-1 + 0.1 * np.arange(21), -1.2 + 0.1 * np.arange(25), -1.4 + 0.1 * np.arange(29)]
    z, y, x = np.meshgrid(*nodes, indexing="ij")
    points = mesh["points"]
    assert_same_points(points, crossings(np.sqrt(x * x + y * y + z * z) - 0.9, 0, nodes))
    np.testing.assert_allclose(mesh["Normals"], points / np.linalg.norm(points, axis=1)[:, None], atol=1e-12)
    np.testing.assert_allclose(mesh["height"], 0.9 * points[:, 2], atol=1e-12)


@each_rank_count
def test_a_grid_far_too_large_to_sample_is_pruned(ranks: int) -> None:
    grid = ("--shape", "8193,8193,8193", "--origin=-2", "--spacing", 2**-11)
    (line,) = reports("--formula", "hypot(x, y, z)", *grid, "--level", 0.01, ranks=ranks)
    assert line["measure"] == pytest.approx(4 * np.pi * 0.01**2, rel=0.002)


@needs("MPI")
@pytest.mark.parametrize("more", [(), ("--boundary", "closed")])
def test_ranks_share_a_formulas_grid(more: tuple[str, ...]) -> None:
    command = (*BALL, *GRID, "--level", 0.2, "--components", "--normals", "-o", "ball.vtp", *more)
    assert reports(*command, ranks=3) == reports(*command)


def test_a_formula_is_closed_along_the_walls() -> None:
    cube = ("--shape", "4,4,4", "--origin", 0.5, "--boundary", "closed")
    assert report("--formula", "z", *cube, "--level", 2)["measure"] == pytest.approx(2 * 16 + 4 * 8)


def test_roots_of_a_formula() -> None:
    succeed(
        "extract",
        "--formula",
        "sin(x)",
        "--shape",
        1000,
        "--origin",
        1,
        "--spacing",
        0.01,
        "--level",
        0,
        "-o",
        "r.csv",
    )
    roots = np.genfromtxt("r.csv", delimiter=",", names=True)["x"]
    np.testing.assert_allclose(roots, np.pi * np.arange(1, 4), rtol=1e-6)


@needs("PNG")
@pytest.mark.parametrize("shape", [(30,), (20, 30)])
def test_a_formula_is_drawn_under_its_roots_and_lines(shape: tuple[int, ...]) -> None:
    def picture(*field: object) -> bytes:
        succeed("extract", *field, "--level", 7.25, "--size", "200,150", "-o", "p.png")
        return Path("p.png").read_bytes()

    expected = picture(saved(np.indices(shape)[-1] * 0.5, "x * 0.5.npy"))
    assert picture("--formula", "x * 0.5", "--shape", ",".join(map(str, shape))) == expected


@each_rank_count
@pytest.mark.parametrize("more", [(), ("--boundary", "periodic"), ("--slice", "3,::2,1:")])
def test_a_formula_of_datasets_is_the_field_that_numpy_makes(more: tuple[str, ...], ranks: int) -> None:
    file = winds()
    stored(U - 2.0 * V + np.arange(24) / 32, "expected")
    expected = report(file, "--dataset", "expected", "--level", 0, *more)
    (line,) = reports(
        file, "--formula", "U - 2*V + x%24/32", "--level", 0, "--memory", "400K", *more, ranks=ranks
    )
    assert (line["vertices"], line["fingerprint"]) == (expected["vertices"], expected["fingerprint"])


@pytest.mark.parametrize("formula", ["labels == 3", "where(labels != 3, 0, 1)", "min(max(labels - 2, 0), 1)"])
def test_missing_values_stay_missing(formula: str) -> None:
    labels = np.full((5, 9), 3, np.int16)
    labels[2, 2], labels[2, 6] = -1, 2
    line = report(stored(labels, "labels", _FillValue=np.int16(-1)), "--formula", formula, "--level", 0.5)
    assert line["vertices"] == 4


def test_a_carried_formula_of_datasets() -> None:
    mesh = mesh_of(
        winds(),
        "--dataset",
        "U",
        "--level",
        0.5,
        "--field",
        "V",
        "--field",
        "sum=U + 2*V",
        "--memory",
        "400K",
    )
    np.testing.assert_allclose(mesh["sum"], 0.5 + 2 * mesh["V"], atol=1e-12)


def test_a_dataset_is_carried_onto_a_formula_of_position() -> None:
    stored(np.indices(U.shape)[0] * 3.0, "rise")
    mesh = mesh_of(winds(), "--formula", "hypot(x - 9, y - 9, z - 9)", "--level", 5.1, "--field", "rise")
    np.testing.assert_allclose(mesh["rise"], 3 * mesh["points"][:, 2], atol=1e-12)


def test_a_dataset_or_a_file_may_have_an_equals_sign() -> None:
    stored(V, "k=2")
    by_dataset = mesh_of(winds(), "--dataset", "U", "--level", 0.5, "--field", "k=2", "--field", "V")
    by_file = mesh_of(saved(U), "--level", 0.5, "--field", saved(V, "k=2.npy"))
    np.testing.assert_array_equal([by_dataset["k=2"], by_file["k=2"]], [by_dataset["V"]] * 2)


def test_names_are_the_ends_of_paths_and_x_is_the_position() -> None:
    for name, values in {"1/B/x": U, "1/E/x": V, "1/rho": U * V, "x": V}.items():
        file = stored(values, name)
    expected = report(saved(U + V + U * V + V + np.arange(24)), "--level", 9)
    assert report(file, "--formula", "`B/x` + `/1/E/x` + rho + `/x` + x", "--level", 9) == expected


def test_an_array_file_has_its_own_name_and_others_go_in_backquotes() -> None:
    command = (saved(U, "u.npy"), "--formula", f"u - `{saved(V, 'v.npy')}`", "--level", 0)
    assert report(*command) == report(saved(U - V), "--level", 0)


def test_a_series_takes_its_times_from_the_dataset_that_has_them() -> None:
    stored(V, "mask")
    file = stored(np.stack([U, 2 * U]), "U")
    steps = reports(file, "--formula", "mask * U", "--level", 0.4, "-o", "run.pvd")
    expected = [report(saved(V * (scale * U)), "--level", 0.4) for scale in (1, 2)]
    assert [step["fingerprint"] for step in steps] == [line["fingerprint"] for line in expected]


@each_rank_count
def test_a_formula_of_refined_variables(ranks: int) -> None:
    write_athena("run", Run())
    expected = report("run", "--dataset", "rho", "--level", 20)
    (line,) = reports("run", "--formula", "rho * 4", "--level", 80, "--memory", "2M", ranks=ranks)
    assert (line["vertices"], line["fingerprint"]) == (expected["vertices"], expected["fingerprint"])


@pytest.mark.parametrize("more", [(), ("--boundary", "wall")])
def test_positions_on_a_curvilinear_grid_are_those_of_its_nodes(more: tuple[str, ...]) -> None:
    k, j, i = np.indices(U.shape) / 10
    with h5py.File(winds(), "a") as file:
        file.update(x=i + 0.3 * j, y=j - 0.2 * k, z=k + 0.1 * i)
    command = (
        "field.h5",
        "--dataset",
        "U",
        "--coordinates",
        "x,y,z",
        "--formula",
        "x + 2*z",
        "--level",
        3.01,
    )
    points = mesh_of(*command, *more)["points"]
    assert np.median(np.abs(points @ [1, 0, 2] - 3.01)) < 1e-12


def test_a_position_on_a_spherical_grid_is_cartesian() -> None:
    write_athena("run", Run(lower=(1.0, 0.25, 0.0)), "spherical_polar")
    points = mesh_of("run", "--formula", "0 * rho + hypot(x, y, z)", "--level", 1.4)["points"]
    assert len(points) > 0 and np.abs(np.linalg.norm(points, axis=1) - 1.4).max() < 1e-5


def test_a_mistake_is_pointed_at_and_the_names_are_listed() -> None:
    stored(U, "wind speed")
    done = run("extract", winds(), "--formula", "hypot(U, W)", "--level", 1)
    message, text, caret = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert "'W' is unknown" in message and "U, V" in message
    assert text[caret.index("^")] == "W"
    assert "`wind speed`" in message
    assert (
        "s: formula, line 1"
        in run("extract", "field.h5", "--dataset", "U", "--field", "s=U +", "--level", 1).stderr
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "FILE or --formula"),
        ("--formula x", "--shape"),
        ("--formula x --shape 1,4", "2 or more"),
        ("--formula x --shape 2,2,2,2", "one to three"),
        ("--formula z --shape 4,4", "uses z"),
        ("--formula x --shape 4,4 --spacing 0", "--spacing"),
        ("--formula x --shape 8193,8193,8193 --boundary closed", "every sample"),
        ("--formula x --shape 4,4 --slice 0", "--slice"),
        ("--formula x --shape 4,4 --memory 1G", "--memory"),
        ("--formula x --shape 4,4 -o run.pvd", "times"),
        ("--formula x --shape 4,4 --field U", "NAME=FORMULA"),
        ("--formula x --shape 4,4 --parameter c", "NAME=NUMBER"),
        ("--formula x --shape 4,4 --parameter c=1,2", "NAME=NUMBER"),
        ("--formula x --shape 4,4 --parameter c=1 --parameter c=2", "twice"),
        ("field.h5 --dataset U --parameter c=1", "needs --formula"),
        ("field.h5 --formula x", "--dataset"),
        ("field.h5 --formula U+short", "does not fit"),
    ],
)
def test_refusals_name_their_cause(command: str, cause: str) -> None:
    winds()
    stored(U[1:], "short")
    assert cause in refused("extract", *command.split(), "--level", 1)


def test_coordinates_wrap_round_a_periodic_axis() -> None:
    file = saved(np.zeros(8), "U.npy")
    roots = [
        report(file, "--formula", formula, "--level", 6.5, "--boundary", "periodic")["vertices"]
        for formula in ("U + x", "U + x % 8")
    ]
    assert roots == [2, 2]
