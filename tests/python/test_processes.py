"""Signals, forks, exits and the end of memory, each in a Python of its own."""

import signal
import subprocess
import sys
import time

import isoblock
import pytest

pytestmark = pytest.mark.skipif(isoblock.has_device, reason="these are about work on the host")

# It takes minutes, and no part of it can be skipped.
LONG_CALL = """
import isoblock, numpy as np, os, sys, threading, time
zeros = np.broadcast_to(np.float32(0), (2048, 1024, 1024))
def long_call():
    isoblock.measure(isoblock.formula("lgamma(a + x + 3) + sin(y * z + a) + 9", a=zeros), 0)
def short_call(level):
    return isoblock.extract([0, 4], level)
"""


def run(script):
    done = subprocess.run(
        [sys.executable, "-c", LONG_CALL + script], capture_output=True, text=True, timeout=30
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout.split()


def test_ctrl_c_ends_a_long_call():
    script = f"""{LONG_CALL}
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without
mesh = isoblock.extract(np.eye(3), 0.5, boundary="periodic")
freed_at_exit = mesh.vertices, mesh.components().labels, mesh.clean().simplices
print(flush=True)
long_call()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=5)[1]
            assert child.returncode == -signal.SIGINT
        finally:
            child.kill()


@pytest.mark.parametrize("work", ["long_call", "lambda: [short_call(1) and 0 for _ in range(10**9)]"])
def test_exit_while_a_daemon_thread_works(work):
    script = f"threading.Thread(target={work}, daemon=True).start(); time.sleep(0.2); print('done')"
    assert run(script) == ["done"]


@pytest.mark.parametrize(
    "before",
    ["", "short_call(1)", "threading.Thread(target=long_call, daemon=True).start(); time.sleep(0.2)"],
)
def test_forked_workers_work_or_raise(before):
    script = f"""
import multiprocessing, warnings
warnings.simplefilter("ignore", DeprecationWarning)
{before}
with multiprocessing.get_context("fork").Pool(2) as pool:
    try:
        print(*[mesh.vertices.item() for mesh in pool.map(short_call, [1, 2])])
    except RuntimeError as error:
        print("fork" in str(error))
"""
    assert run(script) in [["0.25", "0.5"]] + [["True"]] * bool(before)


def test_running_out_of_memory_is_a_memory_error():
    script = """
import resource
samples = np.random.default_rng(1).random((96,) * 3, "f4")
mesh = isoblock.extract(samples, 0.5, carry={"a": samples})
found, refusals = mesh.components(), 0
with open("/proc/self/statm") as sizes:
    limit = int(sizes.read().split()[0]) * resource.getpagesize() + 2**22
limits = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (limit, limits[1]))
for call in mesh.components, found.keep, mesh.clean, lambda: isoblock.extract(samples, [0.4, 0.5, 0.6]):
    try:
        held = [call() for _ in range(20)]
    except MemoryError:
        refusals += 1
resource.setrlimit(resource.RLIMIT_AS, limits)
print(refusals, short_call(1).vertices.item())
"""
    assert run(script) == ["4", "0.25"]
