"""Tracks in a simulation, while its mesh refines, its blocks change hands, and it is killed and restarted.

Some tests start this file again, as such a simulation.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

import isoblock
import numpy as np
import pytest
from story import FRAMES, check_tables, rows_of, samples_at

pytestmark = pytest.mark.filterwarnings("ignore:.*goes back in time")

STEPS = range(len(FRAMES))
FILES = ["drops.csv", "events.csv", "rest.csv", "drops.csv.tracks"]


def plan_for(folder, **options):
    paths = {"write": "drops.csv", "events": "events.csv", "rest": "rest.csv"}
    outputs = {key: f"{folder}/{name}" for key, name in paths.items()}
    return {"bodies": {"name": "drops", "field": "alpha", "above": 0.5, **outputs, **options}}


def blocks_at(step, rank=0, ranks=1):
    """Cubes of 4 cells, of which each step refines others by 2 or 4, and deals them out anew."""
    random, samples = np.random.default_rng(step), samples_at(step)
    own = []
    for k, j, i in np.ndindex(2, 2, 6):
        level = int(random.integers(3)) if step else 0
        cube = samples[4 * k : 4 * k + 4, 4 * j : 4 * j + 4, 4 * i : 4 * i + 4]
        if random.integers(840) % ranks == rank:
            own.append((np.kron(cube, np.ones([2**level] * 3)), np.array([i, j, k]) * 4 * 2**level, level))
    arrays, lower, levels = ([block[n] for block in own] for n in range(3))
    return isoblock.blocks(
        arrays, lower, refinement=levels, cells=(24, 8, 8), boundary=("periodic", "to_wall", "to_wall")
    )


def simulate(folder, steps, comm=None, analysis=None, **options):
    analysis = analysis or isoblock.Analysis(plan_for(folder, **options), comm)
    for step in steps:
        analysis.publish(alpha=blocks_at(step, *((comm.rank, comm.size) if comm else ())))
        analysis.execute(step, step / 2)
    return analysis


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in FILES}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    simulate(folder, STEPS)
    return contents(folder)


def test_the_events_are_those_prescribed():
    analysis = simulate("out", STEPS)
    check_tables("out/drops.csv", "out/events.csv")
    assert list(rows_of("out/events.csv")[0]) == ["step", "time", "event", "track", "other", "volume"]
    assert list(analysis.result("drops.events")["event"]) == ["birth"]
    assert analysis.result("drops")["volume"].sum() + analysis.result("drops.rest")["volume"] == 24 * 8 * 8


@pytest.mark.parametrize("restart", STEPS)
def test_a_restart_at_a_census_gives_the_unbroken_run(restart, unbroken):
    simulate("out", range(min(restart + 3, len(STEPS))))
    simulate("out", STEPS[restart:])
    assert contents("out") == unbroken


def test_an_analysis_may_go_back_or_repeat_a_step(unbroken):
    simulate("out", [0, 1, 1, 2, 3, 4, 5, 6, 3, 4, 5, 5, 6, 7, 8])
    assert contents("out") == unbroken


@pytest.mark.parametrize("restart", STEPS[1:])
def test_a_restart_after_the_last_census_matches_boxes(restart):
    simulate("out", STEPS[:restart])
    simulate("out", STEPS[restart:])
    check_tables("out/drops.csv", "out/events.csv")


def test_a_killed_run_is_restarted(unbroken):
    assert subprocess.run([sys.executable, __file__, "killed"], check=False).returncode == -signal.SIGKILL
    simulate("out", STEPS[3:])
    assert contents("out") == unbroken


@pytest.mark.parametrize("lost", [1, 40, 150, 200])
def test_a_census_that_was_cut_off_is_passed_over(lost, unbroken):
    simulate("out", STEPS[:6])
    os.truncate("out/drops.csv.tracks", os.path.getsize("out/drops.csv.tracks") - lost)
    simulate("out", STEPS[4:])
    assert contents("out") == unbroken


@pytest.mark.skipif(os.environ.get("ISOBLOCK_HAS_MPI") != "1", reason="built without MPI")
def test_restarts_on_other_ranks(unbroken):
    pytest.importorskip("mpi4py")
    command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", "4", sys.executable, "-m", "mpi4py", __file__, "ranks"]
    subprocess.run(command, check=True, timeout=200)
    assert contents("out") == unbroken


def test_an_interval_goes_on_after_a_census_without_bodies():
    plan = {"bodies": {"field": "a", "above": 0.5, "interval": 1, "events": "events.csv"}}
    for times, due in ([0, 0.5, 1.25], [True, False, True]), ([1.5, 2], [False, True]):
        analysis = isoblock.Analysis(plan)
        analysis.publish(a=np.zeros((4, 4)))
        assert [bool(analysis.execute(0, time)) for time in times] == due


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("velocity", [True, False])
def test_a_velocity_follows_a_drop_that_leaves_its_place(velocity, restarts):
    track = {"velocity": ["u", "0"]} if velocity else True
    plan = {"bodies": {"field": "a", "above": 0.5, "track": track, "write": "drops-{step}.csv"}}
    analysis, tracks = isoblock.Analysis(plan), []
    for step in range(4):
        analysis = isoblock.Analysis(plan) if restarts else analysis
        samples = np.roll(np.pad(np.ones((2, 3)), ((2, 2), (0, 13))), 7 * step, axis=1)
        analysis.publish(a=samples, u=np.full_like(samples, 14), boundary="periodic")
        tracks.extend(analysis.execute(step, step / 2)["bodies"]["track"])
    assert tracks == ([0, 0, 0, 0] if velocity else [0, 1, 2, 3])


def test_a_tie_goes_to_the_earlier_row():
    analysis = isoblock.Analysis({"bodies": {"field": "a", "above": 0.5, "track": True}})
    found = []
    for step, row in enumerate([[1, 1, 1], [1, 0, 1], [1, 1, 1]]):
        analysis.publish(a=np.array([row, row], float))
        results = analysis.execute(step, step)
        found.append((list(results["bodies"]["track"]), list(results["bodies.events"]["track"])))
    assert found == [([0], []), ([0, 1], [1]), ([0], [1])]


def test_another_run_in_the_same_folder_starts_anew(unbroken):
    simulate("out", STEPS, field="1 - alpha")
    simulate("out", STEPS)
    assert contents("out") == unbroken


def test_stored_tracks_of_format_1_are_read():
    """The file has the census of step 3 alone."""
    Path("out").mkdir()
    Path("out/drops.csv.tracks").write_bytes((Path(__file__).parent / "format-1.tracks").read_bytes())
    analysis = simulate("out", [3])
    assert sorted(analysis.result("drops")["track"]) == [0, 3, 4]
    assert list(analysis.result("drops.events")["event"]) == ["split"]


@pytest.mark.parametrize(("byte", "message"), [(16, "format 1"), (20, "damaged"), (-3, "damaged")])
def test_other_stored_tracks_are_refused_and_kept(byte, message):
    simulate("out", STEPS[:2])
    changed = bytearray(Path("out/drops.csv.tracks").read_bytes())
    changed[byte] ^= 3
    Path("out/drops.csv.tracks").write_bytes(changed)
    with pytest.raises(ValueError, match=message):
        simulate("out", [1])
    assert Path("out/drops.csv.tracks").read_bytes() == changed


def test_a_surface_shows_tracks_and_makes_its_census_due():
    plan = plan_for("out", every=1000)
    surface = {"field": "alpha", "above": 0.5, "bodies": "drops", "body_columns": ["volume"]}
    check_surfaces(isoblock.Analysis({"surface": surface, **plan}), None)
    check_tables("out/drops.csv", "out/events.csv")


def check_surfaces(analysis, comm):
    for step in STEPS:
        mesh = simulate("", [step], comm, analysis).mesh("surface")
        table, arrays = analysis.result("drops"), mesh.attributes
        rows = arrays["body"].astype(int)
        assert np.array_equal(arrays["track"], table["track"][rows])
        assert np.array_equal(arrays["volume"], table["volume"][rows])
        for x, track in zip(mesh.vertices[:, 0], arrays["track"], strict=True):
            assert chr(ord("a") + int(track)) in [FRAMES[step][int((x + side) % 24)] for side in (-0.5, 0.5)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"above": [0.1, 0.5]}, "one level"),
        ({"integrals": {"volume": "alpha"}}, "'volume' already"),
        ({"integrals": {"m": "alpha"}, "means": {"m": "alpha"}}, "'m' already"),
        ({"means": "alpha"}, "must name its columns"),
        ({"weight": "alhpa"}, "alpha"),
        ({"track": {"velocity": ["alpha", "alpha"]}}, "each of the 3 axes"),
        ({"track": {"speed": 1}}, "no option 'track.speed'"),
        ({"track": "yes"}, "true or false"),
        ({"track": False}, "needs option track"),
        ({"events": "events.txt"}, ".csv"),
        ({"events": "out/drops.csv"}, "twice"),
        ({"axisymmetric": True}, "2 axes"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(ValueError, match=message):
        simulate("out", [0], **options)
    assert not list(Path().rglob("*.*"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bodies": "drop"}, "'drops'"),
        ({"bodies": "surface"}, "no .*bodies"),
        ({"body_columns": "volume"}, "needs option bodies"),
        ({"bodies": "drops", "body_columns": "volum"}, "'volume'"),
        ({"bodies": "drops", "carry": {"track": "alpha"}}, "'track'"),
        ({"bodies": "drops", "picture": {"colour_by": "mass"}}, "no column 'mass'"),
    ],
)
def test_mistakes_of_a_surface(options, message):
    with pytest.raises(ValueError, match=message):
        plan = {"surface": {"field": "alpha", "above": 0.5, **options}, **plan_for("out")}
        simulate("", [0], None, isoblock.Analysis(plan))


def restart_on_other_ranks(world):
    for ranks, steps in (3, STEPS[:5]), (4, STEPS[2:7]), (1, STEPS[5:7]), (2, STEPS[6:]):
        comm = world.Split(world.rank < ranks)
        if world.rank < ranks:
            tracks = list(simulate("out", steps, comm).result("drops")["track"])
            assert comm.allgather(tracks) == [tracks] * ranks
        world.Barrier()
    surface = {"field": "alpha", "above": 0.5, "bodies": "drops", "body_columns": "volume"}
    check_surfaces(isoblock.Analysis({"surface": surface, **plan_for("shown")}, world), world)


if __name__ == "__main__":
    if sys.argv[1] == "killed":
        simulate("out", STEPS[:6])
        os.kill(os.getpid(), signal.SIGKILL)
    from mpi4py import MPI

    restart_on_other_ranks(MPI.COMM_WORLD)
