"""A simulation's files are written by another thread."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import isoblock
import pytest
from surfaces import SERIES, needs, started, times


@contextmanager
def stalled_disk(index):
    """The writer's next reading of the index waits, until the block ends."""
    os.rename(index, "real")
    os.mkfifo(index)
    try:
        yield
    finally:
        with open(index, "wb") as pipe:
            os.rename("real", index)
            pipe.write(Path(index).read_bytes())


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def in_a_process(code):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path])}
    program = "import os, signal\nfrom surfaces import started\n" + code
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=100, check=False)


@pytest.mark.parametrize(("output", "room"), [({}, 8), ({"memory": "1K"}, 1)])
def test_execute_waits_only_at_the_bound(output, room):
    analysis, _ = started("run.pvd", output)
    analysis.execute(0, 0)
    analysis.flush()
    one_more = threading.Thread(target=analysis.execute, args=(room + 1, room + 1))
    with stalled_disk("run.pvd"):
        for step in range(1, room + 1):
            analysis.execute(step, step)
        one_more.start()
        one_more.join(0.3)
        assert one_more.is_alive()
    one_more.join()
    analysis.flush()
    assert times("run.pvd") == list(range(room + 2))


def test_a_step_is_written_as_it_was_and_where_it_was_meant():
    analysis, samples = started(["run.pvd", "out/ball-{step}.ply"], summary="out/table-{step}.csv")
    analysis.execute(0, 0)
    analysis.flush()
    expected = []
    with stalled_disk("run.pvd"):
        for step in 1, 2, 3:
            samples += 0.5
            analysis.execute(step, step)
            expected.append(analysis.mesh("surface").vertices.copy())
            analysis.mesh("surface").vertices[:] = 0
    os.chdir("out")
    analysis.flush()
    for step, vertices in enumerate(expected, 1):
        assert b"end_header\n" + vertices.tobytes() in Path(f"ball-{step}.ply").read_bytes()
        assert f",{len(vertices)}," in Path(f"table-{step}.csv").read_text()


def test_a_step_counts_with_no_further_call():
    analysis, _ = started("run.pvd")
    analysis.execute(0, 0.5)
    eventually(lambda: times("run.pvd") == [0.5])


@needs("HDF5")
def test_hdf5_is_called_only_within_the_simulations_calls():
    analysis, _ = started("run.vtkhdf", every=10**9)
    analysis.execute(0, 0)
    time.sleep(0.3)
    assert os.listdir() == []
    eventually(lambda: not analysis.execute(1, 1) and os.path.exists("run.vtkhdf"))


@pytest.mark.parametrize("index", SERIES)
def test_a_failed_write_is_reported_once_and_later_steps_go_on(index):
    analysis, _ = started(index, summary=True)
    analysis.execute(0, 0)
    analysis.flush()
    (folder,) = Path().glob("run-*")
    for step in 1, 3:
        (folder / f"{step:06}").write_text("in the way")
    analysis.execute(1, 1)
    with pytest.raises(OSError, match="000001"):
        analysis.flush()
    analysis.execute(2, 2)
    analysis.execute(3, 3)
    step = 3
    with pytest.raises(OSError, match="000003"):
        while (step := step + 1) < 20:
            analysis.execute(step, step)
    assert analysis.result("surface")["step"] == [step]
    analysis.flush()
    assert times(index) == [0, 2, *range(4, step + 1)]


@pytest.mark.parametrize("index", SERIES)
def test_its_end_and_a_restart_wait_for_all(index):
    with started(index)[0] as analysis:
        analysis.execute(0, 0)
    assert times(index) == [0]
    for step in 1, 2, 3:
        analysis.execute(step, step)
    with started(index)[0] as again, pytest.warns(UserWarning, match="back in time"):
        again.execute(2, 2.5)
    assert times(index) == [0, 1, 2, 2.5]
    again.execute(4, 4)
    del analysis, again
    assert times(index) == [0, 1, 2, 2.5, 4]


def test_the_programs_end_waits_and_tells_of_a_failure():
    done = in_a_process(
        f"""
import ctypes
analysis, samples = started([*{SERIES}, "ball-{{step}}.ply"])
ctypes.pythonapi.Py_IncRef(ctypes.py_object(analysis))
os.mkdir("ball-2.ply")
for step in range(3):
    analysis.execute(step, step)
"""
    )
    assert done.returncode == 0 and done.stderr.count("ball-2.ply") == 1, done.stderr
    assert all(times(index) == [0, 1, 2] for index in SERIES)


def test_a_kill_loses_only_the_steps_in_flight():
    done = in_a_process(
        """
analysis, samples = started("run.pvd")
for step in range(20):
    analysis.execute(step, step)
os.kill(os.getpid(), signal.SIGKILL)
"""
    )
    stored = times("run.pvd")
    assert done.returncode == -signal.SIGKILL and len(stored) >= 12 and stored == list(range(len(stored)))
    whole = Path("run-pvtp/000000/piece-0.vtp").read_bytes()
    assert all(Path(f"run-pvtp/{step:06}/piece-0.vtp").read_bytes() == whole for step in range(len(stored)))
    shutil.rmtree("run-pvtp/000000")
    with started("run.pvd")[0] as analysis:
        analysis.execute(20, 20)
    assert times("run.pvd") == [*stored, 20]


def test_a_mistake_in_the_bound():
    with pytest.raises(ValueError, match="memory"):
        isoblock.Analysis({"output": {"memory": "much"}, "surface": [{"field": "r", "below": 1}]})
