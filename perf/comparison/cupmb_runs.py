"""Times cupmb 1.1 at the best of its launch settings.

Its own tuner compiles one candidate after another, and its quick modes leave some out. So the candidates are
compiled here on all cores, into its kernel cache, and each is then timed by a whole call.
"""

import importlib
import multiprocessing
import os
import re
import statistics
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from comparison.cupmb_workloads import WORKLOADS, Workload
from comparison.results import Result


@dataclass(frozen=True)
class Setting:
    block: tuple[int, ...]
    constant_memory: bool | None
    threads: int = 256


def block_settings(workload: Workload) -> list[Setting]:
    if len(workload.cells) == 1:
        return [Setting((size,), None) for size in (64, 128, 256, 512, 1024)]
    return [Setting(block, False) for block in ((4, 4, 4), (8, 4, 4), (8, 8, 4), (8, 8, 8), (16, 8, 8))]


def refinements(best: Setting) -> list[Setting]:
    """The settings that matter less than the block."""
    table = [] if best.constant_memory is None else [replace(best, constant_memory=True)]
    return [best, *table, *(replace(best, threads=threads) for threads in (128, 512))]


def make_extractor(workload: Workload, setting: Setting) -> Any:
    cupmb = importlib.import_module("cupmb")
    index = np.uint64 if workload.cells[0] >= 2**31 else np.uint32
    choice = (np.array(setting.block, index), index(setting.threads), setting.constant_memory)
    tuned = type("Tuned", (cupmb.ParallelMarchingBlocks,), {"_autotune_kernels": lambda *_: choice})
    is_scene = workload.field == "scene"
    real = np.float64 if workload.field == "gamma" else np.float32
    origin = np.array(workload.origin)
    properties = (
        cupmb.VertexProperty(name, name, "T", ("dim",)) for name in ("normal", "colour") if is_scene
    )
    return tuned(
        len(workload.cells),
        fdef=("#define PRUNED\n" if workload.pruned else "") + workload.source,
        pdef="// The predicate stands with the field." if workload.pruned else "",
        N=workload.cells,
        bbox=cupmb.BoundingBox(origin.astype(real), (origin + workload.lengths).astype(real)),
        ftype=real,
        itype=index,
        extra_params=[("frame", "fields::Frame")] if is_scene else None,
        vertex_properties=tuple(properties),
        extra_build_options=("-DNDEBUG",),
        enable_cuda_std_lib=workload.pruned,
        # Its launches are as large as its buffers, so spare room costs time.
        default_allocation_policy=cupmb.AllocationPolicy.ALLOCATE_EXACT_SIZE,
    )


def compile_setting(workload: Workload, setting: Setting) -> None:
    make_extractor(workload, setting).setup(*workload.frames()[0])


def time_setting(workload: Workload, setting: Setting, thorough: bool) -> Result:
    """By cupmb's own clock, after a cycle that sizes its buffers. The counts are the first frame's."""
    extractor = make_extractor(workload, setting)
    frames = workload.frames() if thorough else workload.frames()[:1]
    simplices = [len(extractor(*frame)[1]) for frame in frames]
    calls = frames * max(1, (15 if thorough else 3) // len(frames))
    ms = 1e3 * statistics.median(extractor(*frame, return_elapsed_time=True)[1] for frame in calls)
    text = f"block {'x'.join(map(str, setting.block))}, {setting.threads} threads"
    text += ", constant memory" if setting.constant_memory else ""
    print(f"  tried {workload.name} with {text}: {ms:.4g} ms", file=sys.stderr, flush=True)
    return Result("cupmb", workload.name, ms, simplices=simplices[0], settings=text)


def processes(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


class Stopwatch:
    """Times in a process that it replaces after a failure, which may have spoilt the CUDA context."""

    def __init__(self) -> None:
        self.process = processes(1)

    def time(self, workload: Workload, setting: Setting, thorough: bool = False) -> Result:
        try:
            return self.process.submit(time_setting, workload, setting, thorough).result()
        except Exception as error:  # noqa: BLE001 - another library's failure is a result
            self.process.shutdown()
            self.process = processes(1)
            return Result("cupmb", workload.name, error=repr(error))


def measure(wanted: re.Pattern[str]) -> Iterator[Result]:
    candidates = {
        workload: block_settings(workload) for workload in WORKLOADS if wanted.search(workload.name)
    }
    stopwatch = Stopwatch()
    with processes(min(16, len(os.sched_getaffinity(0)))) as compilers:
        for last_round in (False, True):
            # The scene's predicate takes longest to compile, so it starts first.
            order = sorted(candidates, key=lambda workload: (workload.field != "scene", not workload.pruned))
            builds = {
                w: [compilers.submit(compile_setting, w, setting) for setting in candidates[w]] for w in order
            }
            wait([build for group in builds.values() for build in group])
            for workload, settings in list(candidates.items()):
                errors = [build.exception() for build in builds[workload]]
                built = [setting for setting, error in zip(settings, errors, strict=True) if error is None]
                trials = {setting: stopwatch.time(workload, setting) for setting in built}
                times = {setting: trial.ms for setting, trial in trials.items() if not trial.error}
                if not times:
                    del candidates[workload]
                    yield trials[built[0]] if built else Result("cupmb", workload.name, error=repr(errors[0]))
                    continue
                best = min(times, key=times.__getitem__)
                candidates[workload] = refinements(best)
                if last_round:
                    yield stopwatch.time(workload, best, thorough=True)
    stopwatch.process.shutdown()
