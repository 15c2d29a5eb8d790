"""Whatever array a user has, and how long a mesh's arrays live."""

import gc
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import isoblock
import numpy as np
import pytest
from shapes import ball, noise

WHOLE = (noise() * 100).astype(np.int64)


def read_only(array):
    array.flags.writeable = False
    return array


def in_records(array, kind):
    records = np.zeros(array.shape, [("flag", "u1"), ("value", kind)])
    records["value"] = array
    return records["value"]


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


FORMS = {
    **{kind: WHOLE.astype(kind) for kind in [*"bBhHiIlLqQefdg", ">i2", ">u8", ">f2", ">f4", ">f8"]},
    "fortran": np.asfortranarray(WHOLE),
    "reversed": WHOLE[::-1, :, ::-1].astype("f4")[::-1, :, ::-1],
    "strided": np.repeat(WHOLE, 3, axis=1)[:, 1::3],
    "read-only": read_only(WHOLE.astype("f4")),
    "unaligned": in_records(WHOLE, "f8"),
    "unmasked": np.ma.masked_array(WHOLE),
    "lists": WHOLE.tolist(),
    "buffer": memoryview(WHOLE),
    "DLPack": OnlyDLPack(WHOLE),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_gives_the_surface_of_its_doubles(form):
    expected = isoblock.extract(WHOLE.astype(float), 49.5)
    assert isoblock.extract(FORMS[form], 49.5).fingerprint() == expected.fingerprint()


def test_booleans():
    inside = ball() < 4.5
    assert isoblock.extract(inside, 0.5).fingerprint() == isoblock.extract(inside * 1.0, 0.5).fingerprint()


@pytest.mark.parametrize("kind", ["u1", ">i4", "f2", "f8"])
def test_masked_samples_are_missing(kind):
    masked = np.ma.masked_array(WHOLE.astype(kind), noise(seed=2) < 0.05)
    expected = isoblock.extract(np.where(masked.mask, np.nan, WHOLE), 49.5)
    assert isoblock.extract(masked, 49.5).fingerprint() == expected.fingerprint()
    assert 0 < expected.simplex_count < isoblock.extract(WHOLE, 49.5).simplex_count
    assert np.array_equal(masked.data, WHOLE)


def test_samples_are_read_in_place():
    samples = read_only(np.zeros((64, 64, 64), np.int16)[::-1, :, ::2].T)
    tracemalloc.start()
    isoblock.extract(samples, 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < samples.nbytes / 4


@pytest.mark.parametrize("kind", ["f4", "f2"])
def test_a_field_sees_changes_to_its_array(kind):
    samples = np.array([0, 4], kind)
    field = isoblock.grid(samples)
    assert isoblock.extract(field, 1).vertices.item() == 0.25
    samples[1] = 2
    assert isoblock.extract(field, 1).vertices.item() == 0.5


@pytest.mark.parametrize("caller", [isoblock, isoblock.Extractor()], ids=["one-shot", "extractor"])
def test_arrays_stay_as_long_as_they_are_held(caller):
    held = []
    for level in 6.5, 5.5, 4.5, 3.5, 2.5:
        mesh = caller.extract(ball(), level, normals=True, carry={"r": ball()})
        held += [(array, array.copy()) for array in (mesh.vertices, mesh.normals[1:], mesh.attributes["r"])]
    del mesh
    caller.release()
    gc.collect()
    caller.extract(noise((20, 20, 20)), 0.5, normals=True)
    assert all(np.array_equal(array, copy) for array, copy in held)


@pytest.mark.parametrize("caller", [isoblock, isoblock.Extractor()], ids=["one-shot", "extractor"])
def test_a_loop_uses_two_sets_of_buffers(caller):
    addresses = set()
    others = []  # they would take the place of freed buffers
    for _ in range(6):
        vertices = caller.extract(ball(), 4.5).vertices
        addresses.add(vertices.ctypes.data)
        others.append(isoblock.Extractor().extract(ball(), 4.5))
    assert len(addresses) == 2


def test_threads_get_their_own_surfaces():
    levels = np.linspace(2, 6, 40)
    samples = ball()
    with ThreadPoolExecutor(4) as pool:
        meshes = list(pool.map(lambda level: isoblock.extract(samples, level, carry={"r": samples}), levels))
    for level, mesh in zip(levels, meshes, strict=True):
        assert mesh.fingerprint() == isoblock.extract(samples, level).fingerprint()
        assert np.allclose(mesh.attributes["r"], level)


def test_other_threads_run_during_a_call(rare_switches):
    samples, go, ran = noise((96, 96, 96)), threading.Event(), []
    thread = threading.Thread(target=lambda: go.wait() and ran.append(True))
    field = isoblock.grid(samples)
    isoblock.measure(field, 0.5, inside="below")
    thread.start()
    go.set()
    for _ in range(100):
        if not ran:
            isoblock.measure(field, 0.5, inside="below")
    ran_meanwhile = bool(ran)
    thread.join()
    assert ran_meanwhile


@pytest.fixture
def rare_switches():
    """So that only a call that releases the GIL lets another thread run."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)
