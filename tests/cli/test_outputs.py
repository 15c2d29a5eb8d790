"""Clean-up, tables of roots and lines, time series, and the remarks on a surface."""

import csv
import json
import os
import xml.etree.ElementTree as ElementTree
from collections import Counter
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli_support import Array, distance, needs, noise, refused, report, reports, saved, stored, succeed

BALL = distance((11, 12, 13), (5.1, 5.2, 6.3))
DISC = distance((21, 22), (10.1, 10.4))


def table(path: str) -> list[dict[str, str]]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def stl_sides(path: str) -> Counter[tuple[bytes, bytes]]:
    triangles = np.frombuffer(Path(path).read_bytes(), "(3,)f4,(3,3)f4,u2", offset=84)["f1"]
    return Counter((t[n].tobytes(), t[(n + 1) % 3].tobytes()) for t in triangles for n in range(3))


def test_an_stl_with_ties_is_watertight() -> None:
    file = saved((np.mgrid[-7:8, -7:8, -7:8] ** 2).sum(axis=0))
    plain = report(file, "--level", 25, "-o", "plain.stl")
    clean = report(file, "--level", 25, "--clean", "-o", "clean.stl")
    sides = stl_sides("clean.stl")
    assert stl_sides("plain.stl") == sides
    assert all(a != b and count == sides[b, a] == 1 for (a, b), count in sides.items())
    assert clean["vertices"] == len({a for a, _ in sides}) < plain["vertices"]
    assert (clean["simplices"], clean["measure"]) == (2 * clean["vertices"] - 4, plain["measure"])
    assert report(file, "--level", 25, "--clean", "--memory", "16K") == clean


def test_clean_merges_what_float_cannot_tell_apart() -> None:
    file = saved((np.mgrid[-7:8, -7:8, -7:8] ** 2).sum(axis=0))
    assert (
        report(file, "--level", 25 + 1e-9, "--clean")["vertices"]
        == report(file, "--level", 25, "--clean")["vertices"]
    )


def test_min_area_drops_open_components_too() -> None:
    file = saved(np.minimum(BALL, distance(BALL.shape, (0, 0, 0)) + 1.5))
    assert report(file, "--level", 3, "--min-volume", 50, "--components")["components"] == 2
    kept = report(file, "--level", 3, "--min-area", 50, "--components")
    assert kept == report(saved(BALL, "ball.npy"), "--level", 3, "--components")


@pytest.mark.parametrize("values", [BALL, DISC], ids=["3D", "2D"])
@pytest.mark.parametrize(
    "options", [[], ["--memory", "8K"], ["--origin", "1e9,0,0", "--precision", "double"]]
)
def test_a_closed_surface_of_negative_volume_gets_a_note(values: Array, options: list[str]) -> None:
    def remarks(field: Array, level: float, *more: str) -> str:
        return succeed("extract", saved(field), "--level", level, *options, *more).stderr

    assert "negative" in remarks(-values, -4) and "--inside above" in remarks(-values, -4)
    assert "--inside below" in remarks(values, 4, "--inside", "above")
    assert remarks(values, 4) == remarks(-values, -4, "--inside", "above") == ""
    assert remarks(-values[..., 4:], -4 if values.ndim == 3 else -8) == ""


def test_cavities_among_open_components_get_the_note() -> None:
    file = saved(-np.minimum(BALL, distance(BALL.shape, (0, 0, 0)) + 1.5))
    assert "--inside above" in succeed("extract", file, "--level", -3, "--components").stderr


@pytest.mark.parametrize("options", [[], ["--memory", "2K"]])
def test_roots_are_printed_and_listed(options: list[str]) -> None:
    x = np.arange(400) * 0.1 + 0.05
    arguments = [saved(np.sin(x)), "--origin", 0.05, "--spacing", 0.1, *options]
    summary = succeed("extract", *arguments, "--level", 0).stdout
    assert "12 roots, at 3.141" in summary and ", ..." in summary
    succeed("extract", *arguments, "--level", "0,2", "--field", saved(2 * x, "twice.npy"), "-o", "roots.csv")
    rows = table("roots.csv")
    assert list(rows[0]) == ["level", "x", "direction", "twice"]
    np.testing.assert_allclose([float(row["x"]) for row in rows], np.pi * np.arange(1, 13), atol=1e-4)
    np.testing.assert_allclose([float(row["twice"]) for row in rows], np.pi * np.arange(2, 26, 2), atol=1e-4)
    assert [row["direction"] for row in rows] == ["-1", "1"] * 6


def test_contour_lines_are_listed_in_order() -> None:
    file = saved(np.minimum(DISC, distance(DISC.shape, (0, 0))))
    done = succeed("extract", file, "--level", "3,5", "--precision", "double", "--json", "-o", "lines.csv")
    rows = table("lines.csv")
    assert list(rows[0]) == ["level", "line", "closed", "x", "y"]
    lengths: Counter[float] = Counter()
    for number in range(4):
        line = [row for row in rows if row["line"] == str(number)]
        points = np.array([float(row["x"]) + 1j * float(row["y"]) for row in line])
        lengths[float(line[0]["level"])] += np.abs(np.diff(points)).sum()
        assert (points[0] == points[-1]) == (line[0]["closed"] == "1") == (number % 2 == 1)
        assert (points[:-1].conj() * points[1:]).imag.sum() > 0
    assert lengths == pytest.approx(
        {line["level"]: line["measure"] for line in map(json.loads, done.stdout.splitlines())}
    )
    succeed("extract", file, "--level", "3,5", "--precision", "double", "--memory", "4K", "-o", "slabs.csv")
    assert table("slabs.csv") == rows


def test_clean_lines_repeat_no_point() -> None:
    file = saved(-((np.mgrid[-7:8, -7:8] ** 2).sum(axis=0)))
    clean = report(file, "--level", -25, "--clean", "-o", "lines.csv")
    points = [(row["x"], row["y"]) for row in table("lines.csv")]
    assert len(points) - 1 == len(set(points)) == clean["vertices"] < report(file, "--level", -25)["vertices"]


def times_of(index: str) -> list[float]:
    steps = ElementTree.parse(index).findall(".//DataSet")
    assert all((Path(index).parent / step.attrib["file"]).is_file() for step in steps)
    return [float(step.attrib["timestep"]) for step in steps]


def series(*arguments: object) -> list[dict[str, object]]:
    done = succeed("extract", *arguments, "--level", 4, "--json", "-o", "run.pvd")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["time"] for line in lines] == times_of("run.pvd")
    return lines


def fingerprints(*fields: Array) -> list[object]:
    return [report(saved(field, "one.npy"), "--level", 4)["fingerprint"] for field in fields]


def test_a_series_from_a_time_axis() -> None:
    file = stored(np.stack([DISC, DISC + 1, DISC + 9, DISC - 1], axis=1), "f")
    with h5py.File(file, "a") as opened:
        opened["time"] = [0.5, 1, 2, 4]
        opened["time"].make_scale("time")
        opened["f"].dims[1].attach_scale(opened["time"])
    assert "is time; --slice :,0,:" in refused("extract", file, "--level", 4)
    lines = series(file, "--slice", ":,1:")
    assert times_of("run.pvd") == [1, 2, 4]
    assert [line["fingerprint"] for line in lines] == fingerprints(DISC + 1, DISC + 9, DISC - 1)


@pytest.mark.parametrize(("values", "options"), [(BALL, []), (DISC, ["--axes", "tyx"])])
def test_a_series_from_an_array_with_no_names(values: Array, options: list[str]) -> None:
    lines = series(saved(np.stack([values, values + 1])), *options)
    assert times_of("run.pvd") == [0, 1]
    assert [line["fingerprint"] for line in lines] == fingerprints(values, values + 1)


def test_an_extension_may_be_in_any_case() -> None:
    field = [saved(np.stack([BALL, BALL + 1])), "--level", 4]
    for name in ("run.pvd", "run.PVD"):
        succeed("extract", *field, "-o", name)
        assert times_of(name) == [0, 1]
    assert len(os.listdir("run-pvtp")) == len(os.listdir("run-PVTP")) == 2
    succeed("extract", *field, "--slice", 0, "-o", "a.ply", "-o", "b.Ply")
    assert Path("a.ply").read_bytes() == Path("b.Ply").read_bytes()


def test_a_series_from_files_is_ordered_by_their_times() -> None:
    for name, time in (("10", 2.5), ("2", 0.5), ("3", 1.0), ("final", 2.5)):
        with h5py.File(name, "w") as file:
            file[f"data/{name}/rho"] = BALL + len(name) / 4
            file.attrs["time"] = time
    lines = series("10", "2", "3", "final", "--dataset", "rho", "--components", "drops.csv")
    assert times_of("run.pvd") == [float(row["time"]) for row in table("drops.csv")] == [0.5, 1, 2.5]
    assert [line["fingerprint"] for line in lines] == fingerprints(BALL + 0.25, BALL + 0.25, BALL + 1.25)


@needs("MPI")
def test_ranks_share_each_step_of_a_series() -> None:
    arguments = [saved(np.stack([-BALL, 1 - BALL])), "--level", -4, "--memory", "16K"]
    assert reports(*arguments, "-o", "two.pvd", ranks=2) == reports(*arguments, "-o", "one.pvd")
    assert times_of("two.pvd") == [0, 1]
    assert succeed("extract", *arguments, "--slice", 0, ranks=2).stderr.count("negative volume") == 1


def test_a_series_from_files_with_no_times() -> None:
    files = [saved(BALL + n, f"{9 + n}.npy") for n in range(3)]
    done = succeed("extract", *files, "--level", 4, "-o", "run.pvd")
    assert times_of("run.pvd") == [9, 10, 11]
    assert "numbers in their files' names" in done.stderr and "time 11: 11.npy" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["field.npy"], "-o FILE.pvd"),
        (["absent.npy", "-o", "run.pvd"], "absent.npy"),
        (["-o", "run.pvd", "-o", "a.png"], "only output"),
        (["-o", "absent/run.pvd"], "absent/run.pvd"),
        (["-o", "a.csv"], "--components"),
        (["--min-area", "-1"], "--min-area"),
    ],
)
def test_bad_options_leave_nothing(arguments: list[str], cause: str) -> None:
    assert cause in refused("extract", saved(noise(3, 4, 5)), *arguments, "--level", 0.5)
    assert os.listdir() == ["field.npy"]


def test_a_far_origin_is_printed_with_enough_digits() -> None:
    summary = succeed(
        "extract", saved(BALL), "--level", 4, "--origin", "4e6,0,0", "--spacing", "0.01,1,1"
    ).stdout
    assert "from 4000000 to 4000000.12," in summary


def test_a_vtk_image_is_measured_with_its_spacing() -> None:
    file = stored(distance((24, 24, 24), (11.5, 11.5, 11.5)), "VTKHDF/PointData/distance")
    with h5py.File(file, "a") as opened:
        opened["VTKHDF"].attrs.update(Type="ImageData", WholeExtent=[0, 23] * 3, Spacing=[0.1, 0.1, 0.5])
    assert report(file, "--level", 8.1)["measure"] == pytest.approx(32.78, abs=0.01)
    with h5py.File(file, "a") as opened:
        opened["VTKHDF"].attrs["Direction"] = [0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1]
    assert "curvilinear" in succeed("extract", file, "--level", 8.1).stdout


def test_the_readers_remarks_are_shown() -> None:
    stored(BALL, "other", valid_range=[9, 0])
    stored(np.arange(13.0) * 2, "x")
    stored(np.arange(12.0), "y")
    stored(np.arange(11.0), "z")
    arguments = [stored(BALL, "f"), "--dataset", "f", "--level", 4]
    assert "--valid-range ignore" in refused("extract", *arguments, "--field", "other")
    assert "those of '/x', '/y', '/z'" in succeed("extract", *arguments).stderr
    assert "'/x'" not in succeed("extract", *arguments, "--index-space").stderr
    assert report(*arguments) == report(*arguments, "--spacing", "2,1,1")
