"""Time series, read back by VTK."""

import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pytest
from vtk_files import HAS_HDF5, assert_same, command, join, read_series, strip, write

Steps = dict[float, list[int]]  # the number of vertices of each piece, by time


@pytest.fixture(params=[".pvd", ".vtkhdf"] if HAS_HDF5 else [".pvd"])
def index(request: pytest.FixtureRequest, tmp_path: Path) -> Path:
    return tmp_path / "new folder" / f'r&d "ρ" 100%{request.param}'


def arguments(index: Path, steps: Steps, dimension: int = 3) -> list[object]:
    words = [" ".join(map(str, [at, *counts])) for at, counts in steps.items()]
    return ["series", index, dimension, "%b <pair>", *words]


def assert_holds(index: Path, steps: Steps, dimension: int = 3) -> None:
    found = read_series(index, dimension)
    assert list(found) == list(steps)
    for at, counts in steps.items():
        expected = join([strip(dimension, count, shift=100 * at + n) for n, count in enumerate(counts)])
        expected.point_data["%b <pair>"] = expected.point_data.pop("pair")
        assert_same(found[at], expected)


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_empty_steps_and_pieces(index: Path, dimension: int) -> None:
    steps: Steps = {
        -1: [0, 0],
        0.1: [5, 9, 0],
        2: [0],
        3: [0, 7, 0, 4],
        4: [6],
        5: [0, 0, 0],
        6: [4, 5, 6, 7],
        7: [4, 5, 6, 7],
    }
    write(*arguments(index, steps, dimension))
    assert_holds(index, steps, dimension)


@pytest.mark.parametrize("steps", [{1: [0]}, {1: [5]}, {1: [0], 2: [0]}, {1: [5], 2: [5], 3: [0], 4: [5]}])
def test_one_piece_a_step(index: Path, steps: Steps) -> None:
    write(*arguments(index, steps))
    assert_holds(index, steps)


def assert_opens_in_pyvista(index: Path, steps: Steps) -> None:
    reader = pytest.importorskip("pyvista").get_reader(index)
    assert reader.time_values == list(steps)
    for at, counts in steps.items():
        reader.set_active_time_value(at)
        assert sum(piece.n_points for piece in reader.read().recursive_iterator()) == sum(counts)


def test_pyvista_opens_a_pvd_of_one_process_and_then_of_several(tmp_path: Path) -> None:
    index = tmp_path / "run.pvd"
    steps: Steps = {}
    parts: list[tuple[Steps, str]] = [
        ({1: [5], 2: [0]}, ".vtp"),
        ({3: [0, 4, 6]}, ".vtm"),
        ({4: [7]}, ".vtm"),
    ]
    for more, form in parts:
        write(*arguments(index, more))
        steps |= more
        assert index.read_text().count(f'{form}"') == len(steps)
        assert_holds(index, steps)
        assert_opens_in_pyvista(index, steps)


def test_a_moved_series_still_reads(index: Path, tmp_path: Path) -> None:
    write(*arguments(index, {1: [5, 6]}))
    assert_holds(index.parent.rename(tmp_path / "moved") / index.name, {1: [5, 6]})


def test_restart_carries_on_and_loses_nothing(index: Path) -> None:
    write(*arguments(index, {1: [5, 6], 2: [7, 8]}))
    assert "back in time" not in write(*arguments(index, {3: [4, 5, 6]}))
    before: Steps = {1: [5, 6], 2: [7, 8], 3: [4, 5, 6]}
    assert_holds(index, before)

    warnings = write(*arguments(index, {2: [9], 2.5: [10]}))
    assert_holds(index, {1: [5, 6], 2: [9], 2.5: [10]})
    (former,) = index.parent.glob("*.before-*")
    assert "last 2 step" in warnings
    assert str(former) in warnings
    assert_holds(former, before)


def test_the_last_time_again_replaces_its_step(index: Path) -> None:
    write(*arguments(index, {1: [5, 6], 2: [7, 8]}))
    assert "back in time" not in write(*arguments(index, {2: [9]}))
    assert_holds(index, {1: [5, 6], 2: [9]})


def test_steps_inserted_in_any_order_are_all_kept(index: Path) -> None:
    """There are enough for a .vtkhdf series to join some, whose neighbours then change."""
    generator = random.Random(2)
    inserted = [(generator.randrange(45), generator.choice([0, 4, 5, 6, 7])) for _ in range(70)]
    warnings = write(*arguments(index, {}), *(f"insert {at} {count}" for at, count in inserted))
    assert "back in time" not in warnings
    assert_holds(index, {at: [count] for at, count in sorted(dict(inserted).items())})


def test_rewinding(index: Path) -> None:
    write(*arguments(index, {}), "rewind 1")
    assert not index.parent.exists()
    steps: Steps = {1: [5], 2: [6, 7], 3: [8]}
    assert "back in time" not in write(*arguments(index, steps), "rewind 3")
    assert not list(index.parent.glob("*.before-*"))

    assert "last 1 step" in write(*arguments(index, {}), "rewind 2")
    assert_holds(index, {1: [5], 2: [6, 7]})
    assert "last 2 step" in write(*arguments(index, {}), "rewind 0", "0.5 4")
    assert_holds(index, {0.5: [4]})
    assert sorted(len(read_series(former)) for former in index.parent.glob("*.before-*")) == [2, 3]


@pytest.mark.skipif(not HAS_HDF5, reason="built without HDF5")
def test_a_long_vtkhdf_series_has_a_short_index(tmp_path: Path) -> None:
    """Its steps are joined 16 and 256 at a time, and must read the same after all that changes such a run."""
    index = tmp_path / "long" / "100%.vtkhdf"
    steps: Steps = {at: [0] if at < 20 or 48 <= at < 64 else [4 + at % 5, at % 2 * 5] for at in range(275)}
    write(*arguments(index, steps))
    with h5py.File(index) as file:
        assert len(file["VTKHDF/Points"].virtual_sources()) == 1 + 1 + 3

    more_pieces: Steps = {275: [4, 5, 6]}
    write(*arguments(index, more_pieces))
    back_in_time: Steps = {at + 0.5: [7] for at in range(25, 35)}
    write(*arguments(index, back_in_time))

    folder = index.parent.rename(tmp_path / "moved")
    assert_holds(folder / index.name, {at: steps[at] for at in range(26)} | back_in_time)
    (former,) = folder.glob("*.before-*")
    assert_holds(former, steps | more_pieces)


def test_killed_inside_a_piece(index: Path) -> None:
    def limit_files() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    run = subprocess.run(
        command(*arguments(index, {1: [5, 6], 2: [5, 400000]})), preexec_fn=limit_files, check=False
    )
    assert run.returncode == -signal.SIGXFSZ
    assert_holds(index, {1: [5, 6]})
    write(*arguments(index, {2: [7]}))
    assert_holds(index, {1: [5, 6], 2: [7]})


def test_killed_at_any_moment(index: Path) -> None:
    delays = random.Random(1)
    counts = [300, 0, 200]
    stored = 0
    for _ in range(8):
        steps: Steps = {at: counts for at in range(stored, stored + 5000)}
        with subprocess.Popen(command(*arguments(index, steps)), stdout=subprocess.PIPE, text=True) as run:
            assert run.stdout is not None
            assert run.stdout.readline().startswith("stored")
            time.sleep(delays.uniform(0, 0.02))
            run.kill()
            reported = stored + 1 + run.stdout.read().count("stored")
        assert run.returncode == -signal.SIGKILL
        stored = len(read_series(index))
        assert stored in (reported, reported + 1)
    assert_holds(index, {at: counts for at in range(stored)})
