"""Bins, against clipped polygons and closed forms."""

import csv
import tomllib
from functools import partial
from pathlib import Path

import isoblock
import numpy as np
import pytest
from clipping import expected_rows, noise, two_levels
from numpy.testing import assert_allclose, assert_array_equal

measure = partial(isoblock.measure, inside="below")
BINS = slice(1, -2)
Z, Y, X = np.indices((15, 15, 15), float)
BALL = np.sqrt((X - 7) ** 2 + (Y - 7) ** 2 + (Z - 7) ** 2)


def on_grid(shape, **placement):
    return isoblock.grid(noise(*shape), **placement), lambda seed: noise(*shape, seed=seed)


def bent_nodes():
    k, j, i = np.indices((3, 4, 5), float)
    return [i + j**2 / 9, -j + k / 3, k * (1 + i / 9)]


DOMAINS = {
    "grid": lambda: on_grid((3, 5, 6), spacing=(1, 2, 0.5)),
    "thin": lambda: on_grid((2, 2, 40)),
    "mirrored": lambda: on_grid((3, 4, 5), spacing=(-1, 1, 1), axes="xzy"),
    "stretched": lambda: on_grid((3, 4, 5), coordinates=[np.arange(5.0) ** 2, None, [4, 1, 0]]),
    "far": lambda: on_grid((3, 4, 5), origin=1e6, spacing=0.01),
    "walls": lambda: on_grid((3, 3, 4), boundary=("periodic", "closed", "to_wall")),
    "spherical": lambda: on_grid((3, 4, 5), origin=(1, 0.5, 0), spacing=0.3, map="spherical"),
    "curvilinear": lambda: on_grid((3, 4, 5), nodes=bent_nodes()),
    "refined": lambda: two_levels(3),
    "2D": lambda: on_grid((9, 35)),
    "2D refined": lambda: two_levels(2, boundary=("closed", "periodic")),
}


@pytest.mark.parametrize("kind", DOMAINS)
def test_rows_are_those_of_clipped_polygons_and_add_up(kind):
    field, other = DOMAINS[kind]()
    dimension = 2 if "2D" in kind else 3
    by, weight, vector = other(1), other(2), [other(3 + axis) for axis in range(dimension)]
    by[0].flat[:2] = np.nan
    edges, levels = [0.25, 0.3, 0.5, 0.7], [0.3, 0.5]
    terms = {"integrals": {"i": weight}, "fluxes": {"f": vector}}
    table = measure(field, levels, bins={"by": by, "edges": edges}, **terms)
    whole = measure(field, levels, **terms)
    carried = {"i": weight, **dict(zip("uvw", vector, strict=False)), "by": by}
    names = ["area" if dimension == 3 else "length", "i", "f"]
    for n, level in enumerate(levels):
        expected = expected_rows(isoblock.extract(field, level, carry=carried, dtype=float), edges)
        found = np.column_stack([table[name][table["level"] == level] for name in names])
        assert (expected[:-1, 0] > 0).all()
        error = expected[:, 0].sum() * (1e-7 if kind == "far" else 1e-12)
        assert_allclose(found, expected, rtol=0, atol=error)
        assert_allclose(found.sum(axis=0), [whole[name][n] for name in names], rtol=0, atol=error)
    assert table["bin"].tolist() == [*range(6), *range(6)]
    assert_array_equal(table["bin_lower"][:6], [-np.inf, *edges, np.nan])
    assert_array_equal(table["bin_upper"][:6], [*edges, np.inf, np.nan])


def test_a_sphere_has_the_same_area_at_each_height():
    def error(cells):
        ball = isoblock.formula("hypot(x, y, z)", shape=(cells + 1,) * 3, origin=-1.2, spacing=2.4 / cells)
        bins = {"by": "z", "count": 6, "range": (-0.9, 0.9)}
        table = measure(ball, 1, bins=bins, integrals={"z": "z"})
        assert table["bin_lower"][BINS].tolist() == [-0.9, -0.6, -0.3, 0, 0.3, 0.6]
        assert_allclose((table["z"][BINS] / table["area"][BINS]), np.linspace(-0.75, 0.75, 6), atol=1e-3)
        return np.abs(table["area"] / (2 * np.pi) - [0.1, *[0.3] * 6, 0.1, 0]).max()

    assert error(48) < min(error(24) / 3, 5e-4)


def test_the_distribution_of_curvature_tells_two_drops_apart():
    z, y, x = np.indices((24, 24, 40), float)
    drops = np.minimum(
        np.hypot(np.hypot(x - 11, y - 12), z - 12) - 8, np.hypot(np.hypot(x - 31, y - 12), z - 12) - 4
    )
    curvature = isoblock.formula("abs(curvature(f))", f=drops)
    whole = measure(drops, 0, integrals={"k": curvature})
    edges = whole["k"][0] / whole["area"][0] * np.array([0.7, 1, 1.4, 2])
    table = measure(drops, 0, bins={"by": curvature, "edges": edges})
    assert_allclose(table["area"] / (4 * np.pi), [0, 64, 0, 16, 0, 0], rtol=0.03)


def test_a_derived_field_has_the_bins_of_its_samples():
    derived, bins = isoblock.formula("ddx(f)", f=X * X * Y), {"by": "z", "edges": [2.5, 9]}
    for more in {}, {"bins": bins}:
        found, expected = (
            measure(field, 40.5, integrals={"x": "x"}, **more) for field in (derived, 2 * X * Y)
        )
        assert_allclose(found["x"], expected["x"], rtol=0.02)


@pytest.mark.parametrize("by", ["z", "(z - 1) + 1"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_profile_along_a_periodic_axis_is_cut_at_its_end(by, step):
    placement = {"origin": (0, 0, 4 - 3.5 * step), "spacing": (1, 1, step)}
    wall = isoblock.grid(X[:8, :4, :3], boundary=("open", "open", "periodic"), **placement)
    table = measure(wall, 0.5, bins={"by": by, "edges": [0, 0.25, 1, 7.5, 8]})
    assert_allclose(table["area"], [0, 0.75, 2.25, 19.5, 1.5, 0, 0], atol=1e-13)


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_periodic_domain_gives_what_an_open_one_on_its_period_does(dimension):
    samples = noise(*(5, 4, 6)[:dimension])
    bins = {"by": " + ".join(["x", "2 * y", "3 * z"][:dimension]), "count": 9, "range": (0, 9 * dimension)}
    table = measure(samples, 0.5, boundary="periodic", origin=0.5, bins=bins)
    # The surface of the padded samples, of which each simplex counts with what lies in one period.
    mesh = isoblock.extract(np.pad(samples, 1, "wrap"), 0.5, origin=-0.5, dtype=float)
    corners = mesh.vertices[mesh.simplices]
    weights = np.random.default_rng(1).dirichlet(np.ones(dimension), 1000)
    points = np.einsum("pc,sca->spa", weights, corners)
    sides = corners[:, 1:] - corners[:, :1]
    sizes = np.sqrt(np.linalg.det(sides @ sides.transpose(0, 2, 1))) / max(dimension - 1, 1)
    within = ((points >= 0) & (points < samples.shape[::-1])).all(axis=2) * sizes[:, None] / len(weights)
    expected, _ = np.histogram(points @ [1, 2, 3][:dimension], 9, bins["range"], weights=within)
    found = table[["roots", "length", "area"][dimension - 1]]
    assert_allclose(found[BINS], expected, atol=0.002 * expected.sum())
    assert found.sum() == pytest.approx(measure(samples, 0.5, boundary="periodic").area, rel=1e-13)


def test_only_a_straight_axis_of_a_pipe_wraps():
    placement = {"origin": (0.5, 0, 0.5), "spacing": (1, np.pi / 7, 1), "map": "cylindrical"}
    pipe = isoblock.grid(X[:4, :14, :4], boundary=("open", "periodic", "periodic"), **placement)
    area = measure(pipe, 1.5).area
    along = measure(pipe, 1.5, bins={"by": "z", "count": 4, "range": (0, 4)})
    assert_allclose(along["area"][BINS], area / 4)
    across = measure(pipe, 1.5, bins={"by": "y", "edges": [-2, 0, 2]}, integrals={"y": "y"})
    assert_allclose(across["area"][BINS], area / 2)
    assert across["y"][1] == pytest.approx(-across["y"][2])


def test_a_bin_holds_its_lower_edge_and_the_last_one_both():
    for height, row in (2, 1), (3, 2), (5, 2), (5.5, 3), (1.5, 0):
        table = measure(Z, height, bins={"by": "z", "edges": [2, 3, 5]})
        assert table["area"].tolist() == [14 * 14 * (n == row) for n in range(5)]
    roots = measure([1, -1, 1, -1, 1], 0, bins={"by": "x", "edges": [1.5, 2, 3.5]}, fluxes={"f": ["x"]})
    assert (roots["roots"].tolist(), roots["f"].tolist()) == ([1, 1, 2, 0, 0], [-0.5, 1.5, 1, 0, 0])


def test_infinite_values_are_beyond_the_bins_and_nan_stays_in_its_own():
    by = np.select([X == 0, X == 10, X == 11], [-np.inf, np.inf, -np.inf], 0.5)
    table = measure(Z, 4, bins={"by": by, "edges": [0, 1]})
    assert table["area"].tolist() == [28, 140, 14, 14]
    table = measure(Z, 0.5, bins={"by": X, "edges": [2, 3]}, integrals={"i": np.where(X == 4, np.nan, 1)})
    assert_allclose(table["i"], [28, 14, np.nan, 0])


@pytest.mark.parametrize("scale", [1e-300, 1e-20, 1e20, 1.7e308])
def test_the_scale_of_the_binned_values_changes_nothing(scale):
    by, edges = np.sign(noise(*Z.shape) - 0.5), np.array([-0.9, -0.1, 0.4, 0.9])
    found = measure(Z, 4, bins={"by": by * scale, "edges": edges * scale})
    assert_allclose(found["area"], measure(Z, 4, bins={"by": by, "edges": edges})["area"])


def test_a_small_bin_is_precise_beside_a_huge_one():
    rate = np.where(X < 7, 1e-30, 1e30)
    table = measure(BALL, 5.5, bins={"by": "x", "edges": [0, 6, 7, 14]}, integrals={"rate": rate})
    assert_allclose(table["rate"][[1, 3]] / table["area"][[1, 3]], [1e-30, 1e30], rtol=1e-13)


def test_many_bins_and_columns():
    by = (200 * noise(*BALL.shape)).astype(np.uint8)
    integrals = {f"i{n}": str(n) for n in range(13)}
    fine = measure(BALL, [3, 99, 5], bins={"by": by, "count": 10000, "range": (0, 200)})
    coarse = measure(BALL, [3, 99, 5], bins={"by": by, "count": 4, "range": (0, 200)}, integrals=integrals)
    merged = fine["area"].reshape(3, -1)[:, BINS].reshape(3, 4, -1).sum(axis=2)
    assert_allclose(merged, coarse["area"].reshape(3, -1)[:, BINS], rtol=1e-10)
    assert merged.any(axis=1).tolist() == [True, False, True]
    for n in range(13):
        assert_allclose(coarse[f"i{n}"], n * coarse["area"], rtol=1e-12)


@pytest.mark.parametrize("samples", [np.ones((4, 4, 4)), np.full((4, 4, 4), np.nan), np.zeros((1, 4, 4))])
def test_no_surface_has_empty_bins(samples):
    for by in "x", "sin(x)", samples:
        table = measure(samples, 0.5, bins={"by": by, "edges": [0, 1]}, integrals={"i": "x"})
        assert table["area"].tolist() == table["i"].tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("bins", "message"),
    [
        ({}, "needs 'by'"),
        ({"by": "z"}, "either edges, or both count and range"),
        ({"by": "z", "count": 3}, "either edges"),
        ({"by": "z", "range": (0, 1)}, "either edges"),
        ({"by": "z", "edges": [0, 1], "count": 1, "range": (0, 1)}, "either edges"),
        ({"by": "z", "edges": [0]}, "needs 2 to 10001 values"),
        ({"by": "z", "edges": [0, 1, 1]}, "must rise"),
        ({"by": "z", "edges": [0, np.nan]}, "finite"),
        ({"by": "z", "edges": [0, np.inf]}, "finite"),
        ({"by": "z", "count": 0, "range": (0, 1)}, "from 1 to 10000"),
        ({"by": "z", "count": 10**9, "range": (0, 1)}, "from 1 to 10000"),
        ({"by": "z", "count": 2.5, "range": (0, 1)}, "whole number"),
        ({"by": "z", "count": 2, "range": (1, 0)}, "must rise"),
        ({"by": "z", "count": 99, "range": (1, 1 + 1e-15)}, "too close"),
        ({"by": "z", "edge": [0, 1]}, "bins.edges"),
        ({"by": "T", "edges": [0, 1]}, "'T'"),
        ({"by": BALL[1:], "edges": [0, 1]}, "'by' must have the same samples"),
    ],
)
def test_mistakes(bins, message):
    with pytest.raises(ValueError, match=message):
        measure(BALL, 4, bins=bins)


def test_more_mistakes():
    with pytest.raises(TypeError, match="bins must map names"):
        measure(BALL, 4, bins=10)
    with pytest.raises(ValueError, match="uses z"):
        measure(BALL[7], 4, bins={"by": "z", "edges": [0, 1]})
    with pytest.raises(ValueError, match="column 'bin' already"):
        measure(BALL, 4, bins={"by": "z", "edges": [0, 1]}, integrals={"bin": "1"})


def test_the_manuals_plan_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/statistics.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    analysis = isoblock.Analysis(tomllib.loads(manual.split("```toml")[1].split("```")[0]))
    analysis.publish(alpha=5 - BALL, T=0 * X + 3, u=X / 9, v=Y / 9, w=Z / 9, spacing=1 / 14)
    results = analysis.execute(0, 0)
    assert len(results["profile"]) == 67
    assert results["conditional"]["heat"].sum() == pytest.approx(3 * results["profile"]["area"].sum())


def test_a_stored_table_goes_on_when_its_columns_change(tmp_path):
    path = tmp_path / "m.csv"
    path.write_text("step,time,level,area,volume\n0,0,4,7,8\n1,1,4,9,10\n")

    def restart(steps, **more):
        step = {"field": "r", "below": 4, "write": path, **more}
        analysis = isoblock.Analysis({"parameters": {"c": 7}, "measure": step})
        analysis.publish(r=BALL, boundary="closed")
        for number in steps:
            analysis.execute(number, number)
        with path.open(newline="") as file:
            return list(csv.DictReader(file))

    rows = restart([2, 3], bins={"by": "z - c", "edges": [0, 9]})
    assert [row["bin"] for row in rows] == ["", "", *"01230123"]
    assert [rows[1][name] for name in ("area", "volume", "wall_area")] == ["9", "10", ""]
    assert [(row["bin_lower"], row["bin_upper"]) for row in rows[2:6]] == [
        ("-inf", "0"),
        ("0", "9"),
        ("9", "inf"),
        ("", ""),
    ]
    assert float(rows[2]["area"]) == pytest.approx(float(rows[3]["area"]))
    later = restart([3, 4])
    assert all(row.items() <= kept.items() for row, kept in zip(rows[:6], later, strict=False))
    assert [row["time"] for row in later[6:]] == ["3", "4"]
    assert float(later[6]["area"]) == pytest.approx(2 * float(rows[3]["area"]))
