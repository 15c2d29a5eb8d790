"""insitu_droplets, as a user runs it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from launch import launch


def lines(ranks: int, *arguments: object) -> list[dict[str, Any]]:
    run = launch(ranks, "insitu_droplets", "--json", *arguments)
    assert run.returncode == 0, run.stderr
    assert re.search(r"extraction took [\d.]+ %", run.stderr)
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.mark.parametrize(("points", "rank_counts"), [(17, [1, 2, 3]), (3, [5])])
def test_any_rank_count_gives_the_same_surfaces(points: int, rank_counts: list[int]) -> None:
    arguments = ("--points", points, "--steps", 25, "--every", 10)
    alone = lines(0, *arguments)
    assert [line["step"] for line in alone] == [0, 10, 20, 25]
    assert len({line["fingerprint"] for line in alone}) == len(alone)
    for line in alone:
        assert re.fullmatch("[0-9a-f]{16}", line["fingerprint"])
        assert line["droplets"] > 0
        assert 0 < line["volume"] < 0.5
        # No shape has less area than a ball.
        assert line["area"] ** 3 > 113 * line["volume"] ** 2
    for ranks in rank_counts:
        for found, expected in zip(lines(ranks, *arguments), alone, strict=True):
            assert all(found[key] == expected[key] for key in ("step", "fingerprint", "droplets", "events"))
            assert all(found[key] == pytest.approx(expected[key], rel=1e-11) for key in ("area", "volume"))


def test_droplets_ripen() -> None:
    first, last = lines(0, "--points", 16, "--steps", 1000, "--every", 1000)
    assert 0 < last["droplets"] < first["droplets"]


def test_progress_without_json() -> None:
    run = launch(0, "insitu_droplets", "--points", 8, "--steps", 0)
    assert run.returncode == 0
    assert re.search(r"step +0 of 0: +8 droplets(.|\n)*extraction took", run.stdout)


def test_output_holds_the_reported_surfaces(tmp_path: Path) -> None:
    pytest.importorskip("vtkmodules")
    vtk_files = pytest.importorskip("vtk_files")
    np = pytest.importorskip("numpy")
    reported = lines(2, "--points", 12, "--steps", 2, "--output", tmp_path / "new")
    steps = vtk_files.read_series(tmp_path / "new/droplets.pvd")
    assert list(steps) == pytest.approx([line["time"] for line in reported])
    for surface, line in zip(steps.values(), reported, strict=True):
        a, b, c = surface.points[surface.cells.T].astype(float)
        assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(
            line["area"], rel=1e-5
        )


def test_tracks_and_their_plot(tmp_path: Path) -> None:
    pytest.importorskip("matplotlib")
    first, *_, last = lines(2, "--points", 16, "--steps", 1000, "--every", 250, "--output", tmp_path)
    events = [line.split(",")[2] for line in (tmp_path / "events.csv").read_text().splitlines()[1:]]
    ended = sum(1 if event in ("death", "merge") else -1 for event in events)
    assert ended == first["droplets"] - last["droplets"] > 0
    assert len(list(tmp_path.glob("tracks-*.png"))) == 5 * (os.environ["ISOBLOCK_HAS_PNG"] == "1")
    script = Path(__file__).parents[2] / "examples/insitu_droplets/plot_tracks.py"
    subprocess.run([sys.executable, script, tmp_path], check=True)
    assert (tmp_path / "family.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "arguments",
    ["--points 1", "--points many", "--steps -1", "--steps 1.5", "--every 0", "--output", "--speed 9"],
)
def test_bad_arguments_exit_with_2(arguments: str) -> None:
    run = launch(0, "insitu_droplets", *arguments.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert arguments.split()[0] in run.stderr


def test_an_output_that_cannot_be_written_stops_every_rank(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    run = launch(2, "insitu_droplets", "--points", 4, "--output", tmp_path / "file")
    assert run.returncode == 1
    assert run.stderr.count("insitu_droplets: ") == 1
