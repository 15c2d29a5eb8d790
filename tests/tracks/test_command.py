"""Bodies and tracks from files."""

import json
import os
from collections import Counter
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli_support import distance, mesh_of, needs, noise, refused, saved, stored, succeed
from refined_files import NAMES, Run, write_flash
from scipy import ndimage
from story import FRAMES, check_tables, rows_of, samples_at
from test_slabs import peak_megabytes

DATA = Path(os.environ.get("ISOBLOCK_DATA_DIR", "")).resolve()
needs_data = pytest.mark.skipif(
    not os.environ.get("ISOBLOCK_DATA_DIR"), reason="ISOBLOCK_DATA_DIR is not set"
)

ABOVE = ["--level", "0.5", "--inside", "above"]
TRACKED = ["--bodies", "drops.csv", "--events", "events.csv", "--boundary", "periodic,wall,wall"]
SHEAR = [DATA / "vof_shear.h5", "--dataset", "alpha", "--weight", "alpha", "--inside", "above", *TRACKED[:2]]
SHEAR += ["--boundary", "periodic,periodic,wall"]


def column(path: str, name: str) -> np.ndarray:
    return np.array([float(row[name]) for row in rows_of(path)])


def story_files() -> list[str]:
    for step in range(len(FRAMES)):
        with h5py.File(f"step{step}.h5", "w") as file:
            file["alpha"], file.attrs["time"] = samples_at(step), step / 2
    return [f"step{step}.h5" for step in range(len(FRAMES))]


@needs_data
@pytest.mark.parametrize(
    ("level", "index", "count", "whole", "rest", "largest"),
    [
        (0.5, 0, 8, 0.04173907809, 0.002144125781, (0.01979844951, 4144, 0.78793005)),
        (0.5, 40, 36, 0.04173665894, 0.01095580688, (0.01541035022, 4595, 0.08680792)),
        (0.001, 0, 9, 0.04173907809, 0, (0.02058694826, 4992, 0.77762586)),
        (0.001, 40, 20, 0.04173665894, 0.00002449200944, (0.03249175758, 33903, 0.073312147)),
    ],
)
def test_reference_sums(
    level: float, index: int, count: int, whole: float, rest: float, largest: tuple[float, ...]
) -> None:
    options = ["--level", level, "--slice", f"{index},:,:,:", "--mean", "rise=w", "--rest", "rest.csv"]
    succeed("extract", *SHEAR, *options)
    volumes, (found_rest,) = column("drops.csv", "volume"), column("rest.csv", "volume")
    assert len(volumes) == count
    assert (volumes.sum() + found_rest, found_rest) == pytest.approx((whole, rest), rel=1e-9)
    found = [column("drops.csv", name)[volumes.argmax()] for name in ("volume", "cells", "rise")]
    assert found == pytest.approx(largest, rel=1e-7)


@needs_data
@pytest.mark.parametrize(
    ("velocity", "counts"), [([], [93, 77, 40, 28]), (["--velocity", "u,v,w"], [57, 68, 61, 22])]
)
def test_reference_events(velocity: list[str], counts: list[int]) -> None:
    succeed("extract", *SHEAR, "--level", 0.5, "--events", "events.csv", *velocity)
    events = rows_of("events.csv")
    found = Counter(row["event"] for row in events)
    assert [found[name] for name in ("birth", "death", "split", "merge")] == pytest.approx(counts, abs=3)
    times, tracks = column("drops.csv", "time"), column("drops.csv", "track")
    for kinds, end in (("birth", "split"), 0), (("death", "merge"), 2):
        with_event = [float(row["track"]) for row in events if row["event"] in kinds]
        assert sorted([*with_event, *tracks[times == end]]) == list(range(int(tracks.max()) + 1))


def test_a_report_and_a_plan() -> None:
    samples = noise(9, 10, 11)
    stored(samples), stored(noise(9, 10, 11, seed=1), "g")
    options = ["field.h5", "--dataset", "f", *ABOVE, "--bodies", "drops.csv", "--integral", "twice=2*g"]
    options += ["--extremes", "f=f", "--body-area"]
    report = json.loads(succeed("extract", *options, "--json").stdout)
    assert report["bodies"] == ndimage.label(samples >= 0.5)[1] == len(rows_of("drops.csv"))
    assert report["volume"] == (samples >= 0.5).sum() == 990 - report["rest"]
    assert column("drops.csv", "max_f").max() == samples.max()
    by_flags = rows_of("drops.csv")
    assert f"bodies {len(by_flags)}" in succeed("extract", *options).stdout
    Path("plan.toml").write_text(succeed("extract", *options, "--print-plan").stdout, encoding="utf-8")
    Path("drops.csv").unlink()
    assert succeed("run", "plan.toml", "field.h5").stdout.count("\n") == 3
    assert rows_of("drops.csv") == [{"step": "0", "time": "0", **row} for row in by_flags]


@pytest.mark.parametrize("ranks", [0, pytest.param(3, marks=needs("MPI"))])
@pytest.mark.parametrize("boundary", ["open", "periodic,wall,periodic"])
def test_slabs_and_ranks_give_the_same_bytes(boundary: str, ranks: int) -> None:
    field = saved(ndimage.uniform_filter(noise(70, 40, 36), 3))
    options = [field, "--level", 0.55, "--inside", "above", "--weight", "field", "--boundary", boundary]
    options += ["--body-area", "--wall-area"]
    whole = mesh_of(*options, "--bodies", "whole.csv", "--body-column", "volume")
    parts = ["--bodies", "parts.csv", "--body-column", "volume", "--memory", "1M", "-o", "parts.vtp"]
    assert "slabs" in succeed("extract", *options, *parts, ranks=ranks).stdout
    assert Path("parts.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert np.array_equal(whole["volume"], column("whole.csv", "volume")[whole["body"].astype(int)])


@pytest.mark.parametrize("memory", ["1G", "1M"])
def test_each_vertex_has_the_body_of_its_inside_end(memory: str) -> None:
    inside = noise(70, 40, 36) > 0.8
    options = ["--level", 0.75, "--inside", "above", "--memory", memory, "--body-column", "cells"]
    mesh = mesh_of(saved(inside.astype(float)), *options, "--bodies", "drops.csv")
    labels = ndimage.label(inside)[0]
    nearest = labels[tuple(np.rint(mesh["points"][:, ::-1]).astype(int).T)]
    assert np.array_equal(mesh["cells"], np.bincount(labels.ravel())[nearest])


@pytest.mark.parametrize(
    ("system", "volume"),
    [("cylindrical", np.pi * (4**2 - 1)), ("spherical", 2 * np.pi * 21 * (np.cos(0.25) - np.cos(1.25)))],
)
def test_a_plane_through_the_axis_gives_a_solid(system: str, volume: float) -> None:
    write_flash("plane.h5", Run(root=(12, 8, 1), block=(4, 4, 1)), system)
    options = ["--formula", "1 + 0 * x", "--dataset", NAMES[0], "--boundary", "wall"]
    succeed("extract", "plane.h5", *options, *ABOVE, "--bodies", "drops.csv")
    assert column("drops.csv", "volume") == pytest.approx([volume], rel=1e-3)


def test_the_census_keeps_within_the_memory() -> None:
    peaks = []
    for layers in 64, 512:
        saved((distance((layers, 160, 160), (30, 80, 80)) % 40).astype(np.float32))
        options = ["--level", "20", "--inside", "above", "--weight", "field", "--memory", "8M"]
        peaks.append(peak_megabytes("field.npy", *options, "--bodies", "drops.csv"))
    assert peaks[1] - peaks[0] < 8


@pytest.mark.parametrize("ranks", [0, pytest.param(3, marks=needs("MPI"))])
def test_files_are_tracked_in_one_run_or_in_several(ranks: int) -> None:
    files = story_files()
    for some in (files[:4], files[3:6], files[6:], files[1:3]) if ranks == 0 else (files,):
        succeed("extract", *some, *ABOVE, *TRACKED, ranks=ranks)
    check_tables("drops.csv", "events.csv")
    assert not list(Path().glob("*former*"))


def test_later_rows_go_once_a_census_comes_out_otherwise() -> None:
    files = story_files()
    succeed("extract", *files, *ABOVE, *TRACKED)
    done = succeed("extract", files[0], files[2], *ABOVE, *TRACKED)
    assert set(column("drops.csv", "time")) == {0, 1} and "drops.former-1.csv" in done.stderr
    succeed("extract", *files, *ABOVE, *TRACKED)
    check_tables("drops.csv", "events.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--level 0.5 --bodies b.csv", "--inside"),
        ("--level 0.5 --weight f", "--weight requires --bodies"),
        ("--level 0.5 --body-column cells -o a.vtp", "--bodies"),
        ("--level 0.5,0.6 --inside above --bodies b.csv", "one level"),
        ("--level 0.5 --inside above --bodies b.txt", ".csv"),
        ("--level 0.5 --inside above --bodies b.csv --mean f", "NAME=FIELD"),
        ("--level 0.5 --inside above --bodies b.csv --mean m=f --mean m=f", "twice"),
        ("--level 0.5 --inside above --bodies b.csv --weight g", "'g'"),
        ("--level 0.5 --inside above --bodies b.csv --velocity f,f", "--velocity needs"),
        ("--level 0.5 --inside above --bodies b.csv --slice 0,0,:", "2 or 3 axes"),
        ("--level 0.5 --inside above --bodies b.csv --memory 100", "--memory is too small"),
    ],
)
def test_mistakes(options: str, message: str) -> None:
    assert message in refused("extract", stored(noise(6, 7, 8)), *options.split())
    assert os.listdir() == ["field.h5"]
