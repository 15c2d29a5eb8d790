"""`isoblock run`, and the plan that `extract` makes of its flags."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest
from cli_support import PROGRAM, distance, needs, noise, refused, report, saved, stored, succeed
from refined_files import Run, write_athena, write_chombo
from test_outputs import table, times_of

BALL = distance((21, 22, 23), (10.1, 10.2, 11.3))


def plan(text: str) -> str:
    Path("plan.toml").write_text(text, encoding="utf-8")
    return "plan.toml"


def rows(*arguments: object, ranks: int = 0) -> list[dict[str, Any]]:
    return [
        json.loads(line) for line in succeed("run", *arguments, "--json", ranks=ranks).stdout.splitlines()
    ]


def growing_balls(times: range) -> list[str]:
    for moment in times:
        with h5py.File(f"{moment}.h5", "w") as file:
            file["r"], file["T"], file.attrs["time"] = BALL - moment / 2, 2 * BALL, moment / 4
    return [f"{moment}.h5" for moment in times]


def test_the_printed_plan_does_what_the_flags_do() -> None:
    file = stored(noise(*BALL.shape), 'T "0"')
    flags = ["--formula", "r = f - c\nr", "--parameter", "c=0.1", "--level", "4,6", "--inside", "below"]
    flags += [
        "--field",
        'T "0"',
        "--field",
        "h=z",
        "--normals",
        "--boundary",
        "closed",
        "--spacing",
        "1,2,3e-5",
    ]
    stored(BALL)
    printed = succeed("extract", file, *flags, "-o", "a.vtp", "--print-plan").stdout
    assert os.listdir() == [file]
    succeed("extract", file, *flags, "-o", "flags.vtp")
    succeed("run", plan(printed), file)
    assert Path("a.vtp").read_bytes() == Path("flags.vtp").read_bytes()


def test_each_time_of_the_files_is_a_step() -> None:
    text = """
        [[measure]]
        field = "r"
        below = 4
        integrals = { heat = "T" }
        write = "out/m.csv"
        [[surface]]
        field = "r"
        below = 4
        every = 2
        write = ["out/s.pvd", "out/s{step}.ply"]
    """
    succeed("run", plan(text), *reversed(growing_balls(range(4))))
    measures = table("out/m.csv")
    assert list(measures[0])[:5] == ["step", "time", "level", "area", "volume"]
    assert [(row["step"], row["time"]) for row in measures] == [
        ("0", "0"),
        ("1", "0.25"),
        ("2", "0.5"),
        ("3", "0.75"),
    ]
    for step, row in enumerate(measures):
        assert float(row["volume"]) == pytest.approx(4 / 3 * np.pi * (4 + step / 2) ** 3, rel=0.04)
        assert float(row["heat"]) == pytest.approx((8 + step) * float(row["area"]))
    assert sorted(path.name for path in Path("out").glob("*.ply")) == ["s0.ply", "s2.ply"]
    assert "{step}" in refused("run", plan(text.replace("{step}", "")), "0.h5", "1.h5")


def test_redoing_a_step_keeps_the_others() -> None:
    files = growing_balls(range(5))
    flags = ["--dataset", "r", "--components", "s.csv", "-o", "s.pvd"]
    succeed("extract", *files[:3], "--level", 4, *flags)
    succeed("extract", *files[3:], "--level", 4, *flags)
    succeed("extract", files[1], "--level", 5, *flags)
    assert times_of("s.pvd") == [float(row["time"]) for row in table("s.csv")] == [0, 0.25, 0.5, 0.75, 1]
    assert [row["level"] for row in table("s.csv")] == ["4", "5", "4", "4", "4"]


@pytest.mark.parametrize("names", [("a", "b", "c"), ("g1", "g10", "g2")])
def test_one_run_for_each_file_with_no_time_keeps_them_all(names: tuple[str, ...]) -> None:
    for name in names:
        succeed("extract", saved(BALL, f"{name}.npy"), "--level", 4, "-o", "s.pvd", "--components", "s.csv")
    assert len(times_of("s.pvd")) == len(table("s.csv")) == 3


@pytest.mark.parametrize("ranks", [0, pytest.param(3, marks=needs("MPI"))])
@pytest.mark.parametrize("kind", ["open", "periodic", "curvilinear", "refined", "spherical"])
def test_parts_add_up_to_the_measures_of_the_whole(kind: str, ranks: int) -> None:
    file, options, memory = "field.h5", f"boundary = '{kind}'", "100K"
    if kind in ("refined", "spherical"):
        file, options, memory = "run", "", "800K" if kind == "refined" else "100K"
        spherical = Run((12, 8, 8), (1, 0.6, 0), (4, 2.5, 2))
        write_chombo(file, Run()) if kind == "refined" else write_athena(file, spherical, "spherical_polar")
    else:
        stored(90 * noise(*BALL.shape), "rho")
        stored(BALL, "p")
    if kind == "curvilinear":
        k, j, i = np.indices(BALL.shape)
        for name, nodes in zip("XYZ", (i + j**2 / 40, j + k / 3, k * (1 + i / 50)), strict=True):
            stored(np.asarray(nodes), name)
        options, memory = "coordinates = ['X', 'Y', 'Z']", "600K"
    text = "[[measure]]\nfield = 'rho'\nabove = [25, 45]\nintegrals.s = 'p'\nfluxes.f = ['p', 'rho', '1']\n"
    whole = rows(plan(f"{text}[input]\n{options}"), file)
    assert whole[0]["area"] > 0
    parts = rows(plan(f"{text}[input]\n{options}\nmemory = '{memory}'"), file, ranks=ranks)
    for part, row in zip(parts, whole, strict=True):
        assert part.pop("name") == row.pop("name")
        assert part == pytest.approx(row, rel=1e-9, abs=1e-9)


def test_a_check_writes_nothing() -> None:
    checked = plan("[[surface]]\nfield = 'rho'\nabove = 1\nwrite = 'out/a.pvd'")
    succeed("run", "--check", checked)
    assert "plan.toml, line 2" in refused("run", "--check", checked, stored(BALL, "rh0"))
    succeed("run", "--check", checked, stored(BALL, "rho"))
    assert sorted(os.listdir()) == ["field.h5", "plan.toml"]
    assert "option slice" in refused(
        "run", plan("input.slice = '99'\nmeasure = { field = 'rho', above = 1 }"), "field.h5"
    )


def test_a_plan_as_windows_saves_it_gives_the_same() -> None:
    text = "# größe\n[input]\nshape = [9, 9]\n[[measure]]\nfield = '''\nhypot(x - 4, y - 4)\n'''\nbelow = 3\n"
    clean = rows(plan(text))
    Path("plan.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert rows("plan.toml") == clean
    Path("plan.toml").write_bytes(text.encode("utf-16"))
    assert "UTF-8" in refused("run", "plan.toml")


@pytest.mark.parametrize("output", [["-o", "a.stl"], ["--components", "a.csv"]])
def test_a_negative_volume_is_written_only_if_the_side_is_named(output: list[str]) -> None:
    command = ["extract", saved(-BALL), "--level", -4, *output]
    assert "--inside above" in refused(*command)
    assert os.listdir() == ["field.npy"]
    assert succeed(*command, "--inside", "above").stderr == ""
    assert "negative" in succeed(*command, "--inside", "below").stderr


def test_an_area_has_its_unit_or_is_left_out() -> None:
    def command(*units: str) -> list[object]:
        with h5py.File("field.h5", "w") as file:
            file["f"] = BALL
            for axis, unit in enumerate(units):
                file[f"a{axis}"] = np.arange(BALL.shape[axis])
                file[f"a{axis}"].attrs["units"] = unit
                file[f"a{axis}"].make_scale()
                file["f"].dims[axis].attach_scale(file[f"a{axis}"])
        return ["field.h5", "--level", 4]

    assert report(*command("m", "meters", "m"))["unit"] == "m^2"
    assert report(*command("hPa", "m", "m"))["measure"] is None
    assert "area" not in succeed("extract", *command("hPa", "m", "m")).stdout


def test_an_interrupted_write_leaves_no_part() -> None:
    command = [PROGRAM, "extract", saved(noise(70, 70, 70)), "--level", "0.5", "-o", "a.obj", "-o", "b.obj"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(size_of(path) for path in Path().glob("*.part*")):
            time.sleep(0.001)
        process.terminate()
    assert (process.returncode, os.listdir()) == (-signal.SIGTERM, ["field.npy"])


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


@needs("PNG")
def test_the_manuals_plans_are_right() -> None:
    manual = (Path(__file__).parents[2] / "docs/plans.md").read_text(encoding="utf-8")
    for name in ("u", "v", "w", "T", "rho"):
        stored(noise(*BALL.shape), name)
    succeed(
        "run", plan("".join(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL))), stored(5 - BALL, "alpha")
    )
    assert len(table("out/interface.csv")) == 2 and len(table("out/drops.csv")) == 1
    assert Path("out/drops-000000.png").exists() and times_of("out/drops.pvd") == [0]


def test_months_from_separate_runs_share_one_epoch() -> None:
    for month in (1, 2):
        with h5py.File(f"{month}.h5", "w") as file:
            file["f"], file["time"] = np.stack([BALL, BALL]), [0, 1]
            file["time"].attrs["units"] = f"days since 2001-0{month}-01"
            file["time"].make_scale("time")
            file["f"].dims[0].attach_scale(file["time"])
        succeed("extract", f"{month}.h5", "--level", 4, "-o", "s.pvd", "--components", "s.csv")
    assert times_of("s.pvd") == [float(row["time"]) for row in table("s.csv")] == [0, 1, 31, 32]
