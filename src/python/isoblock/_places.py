"""Where calls run: the host, or a stream of the GPU. Kokkos runs from the first call to Python's end."""

import atexit
import functools
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

from numpy import ndarray

from . import _core
from ._libraries import NUMPY, Array, NumPy, library_of

Result = TypeVar("Result")

ALONE = _core.Ranks()

# Kokkos uses a stream for as long as anything that was made on it is left, which may be until the end.
_streams_in_use: dict[int, Any] = {}


class Place:
    all: ClassVar[WeakSet["Place"]] = WeakSet()

    def __init__(self, stream: int | None, library: NumPy | None) -> None:
        self.stream = stream
        self.library = library  # whose current stream that is, in each call that is given this place
        self.is_gpu = stream is not None
        self.execution = _core.on_host() if stream is None else _core.on_stream(stream)
        # For the one-shot calls, by dimension.
        self.extractors: dict[int, _core.Extractor] = defaultdict(_core.Extractor)
        Place.all.add(self)

    def read(
        self,
        arrays: Sequence[Array],
        order: Sequence[int],
        lowers: Sequence[Sequence[int]] = (),
        batch: Sequence[int] = (),
    ) -> _core.Field:
        """The arrays as a field that a call in this place can read."""
        if len(arrays) == 1 and type(arrays[0]) is ndarray:  # the usual case, in fewer steps
            return _core.stored_field([NUMPY.export(arrays[0])], order, lowers, batch)
        one_of_each = dict(zip(map(type, arrays), arrays, strict=True))
        libraries = {kind: library_of(array) for kind, array in one_of_each.items()}
        exported = [libraries[type(array)].export(array) for array in arrays]
        # Another library's array, and any conversion of it, may still be queued on that library's stream.
        for library, array in zip(libraries.values(), one_of_each.values(), strict=True):
            if library is not self.library and (gpu := library.gpu(array)) is not None:
                stream = library.stream(gpu)
                if stream.handle != self.stream and stream.owner is not None:
                    stream.owner.synchronize()
        return _core.stored_field(exported, order, lowers, batch)


@functools.lru_cache(maxsize=8)
def place_at(gpu: int | None, stream: int | None, library: NumPy | None = None) -> Place:
    """With no `stream`, the host. With no `gpu`, the one that Kokkos has or chooses."""
    _core.start(1, -1 if gpu is None else gpu)
    return Place(stream, library)


def place_for(array: Array, space: str | None) -> Place:
    """Where the array is, unless `space` says otherwise. With no array, the default space."""
    if space is None and type(array) is ndarray:
        return place_at(None, None)
    if space not in (None, "host", "device"):
        raise ValueError(f"isoblock: space must be 'host' or 'device', not {space!r}")
    library = library_of(array)
    gpu = library.gpu(array)
    if gpu is None:
        wants_gpu = space == "device" or (space is None and array is None)
        return place_at(None, 0 if wants_gpu and _core.has_device() else None)
    if not _core.has_device():
        raise ValueError(f"isoblock: samples are on a GPU, and this build is for {_core.back_end()}")
    if space == "host":
        raise ValueError("isoblock: space must not be 'host' for samples that are on a GPU")
    stream = library.stream(gpu)
    _streams_in_use.setdefault(stream.handle, stream.owner)
    return place_at(gpu, stream.handle, library)


def ranks_of(comm: Any) -> _core.Ranks:
    """It is collective."""
    if comm is None:
        return ALONE
    if not hasattr(comm, "py2f"):
        raise TypeError(f"isoblock: comm must be a communicator of mpi4py, not {type(comm).__name__}")
    if not comm:
        raise ValueError("isoblock: comm must not be the null communicator")
    return _core.ranks_of(comm.py2f())


def share_cores(processes: int, array: Array) -> None:
    """Starts Kokkos, unless it runs, with this process's share of the cores."""
    gpu = library_of(array).gpu(array)
    _core.start(processes, -1 if gpu is None else gpu)


@functools.cache
def long_calls() -> SimpleQueue[Any]:
    """Those that wait for the one thread that makes them, and that so keeps its team of threads."""
    queue: SimpleQueue[Any] = SimpleQueue()

    def serve(future: Future[Any], call: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(call(*arguments))
        except Exception as error:
            future.set_exception(error)

    def serve_all() -> None:
        while True:
            serve(*queue.get())

    threading.Thread(target=serve_all, name="isoblock", daemon=True).start()
    return queue


def interruptibly(call: Callable[..., Result], *arguments: Any) -> Result:
    """For a long call on the host. A kernel cannot be stopped, so after Ctrl-C it ends in the background."""
    if threading.current_thread() is not threading.main_thread() or sys.is_finalizing():
        return call(*arguments)
    future: Future[Result] = Future()
    try:
        long_calls().put((future, call, arguments))
        while True:
            # A signal that another thread gets does not end a wait.
            if wait([future], 0.1).done:
                return future.result()
    finally:
        future.cancel()


os.register_at_fork(after_in_child=long_calls.cache_clear)
atexit.register(_core.stop)
atexit.register(place_at.cache_clear)
