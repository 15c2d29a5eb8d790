"""CuPy, PyTorch and JAX, where they are installed, on the GPU if the build has one."""

import contextlib
import gc
import importlib
import os
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import isoblock
import numpy as np
import pytest
from shapes import ball, noise, octants

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
WHOLE = (noise() * 100).astype(np.int32)
EVERYTHING = {"normals": True, "edges": True, "cells": True}


def imported(name):
    is_required = name in os.environ.get("ISOBLOCK_REQUIRE_MODULES", "").split(",")
    return importlib.import_module(name) if is_required else pytest.importorskip(name)


def cupy_library():
    if not isoblock.has_device:
        pytest.skip("this build has no GPU")
    cupy = imported("cupy")
    return SimpleNamespace(
        kind=cupy.ndarray,
        put=cupy.asarray,
        get=cupy.asnumpy,
        new_stream=lambda: cupy.cuda.Stream(non_blocking=True),
    )


def torch_library():
    torch = imported("torch")
    device = "cuda" if isoblock.has_device else "cpu"
    return SimpleNamespace(
        kind=torch.Tensor,
        put=lambda array: torch.from_numpy(array).to(device),
        get=lambda tensor: tensor.cpu().numpy(),
        new_stream=lambda: (
            torch.cuda.stream(torch.cuda.Stream()) if device == "cuda" else contextlib.nullcontext()
        ),
    )


def jax_library():
    jax = imported("jax")
    device = jax.devices("gpu" if isoblock.has_device else "cpu")[0]
    return SimpleNamespace(
        kind=jax.Array,
        put=lambda array: jax.device_put(array, device),
        get=np.asarray,
        new_stream=contextlib.nullcontext,
    )


LIBRARIES = {"cupy": cupy_library, "torch": torch_library, "jax": jax_library}


@pytest.fixture(params=LIBRARIES)
def library(request):
    return LIBRARIES[request.param]()


def arrays_of(mesh):
    own = [mesh.vertices, mesh.simplices, mesh.normals, mesh.edge_ids, mesh.weights, mesh.cell_ids]
    return [*own, *mesh.attributes.values()]


def assert_same(library, like, mesh, expected):
    for array, wanted in zip(arrays_of(mesh), arrays_of(expected), strict=True):
        assert isinstance(array, library.kind) and array.device == like.device
        np.testing.assert_array_equal(library.get(array), wanted, strict=True)


@pytest.mark.parametrize("level", [0.5, 2], ids=["surface", "empty"])
@pytest.mark.parametrize("shape", [(40,), (9, 13), (7, 9, 11)], ids=["1d", "2d", "3d"])
def test_a_mesh_has_the_librarys_arrays_and_numpys_bytes(library, shape, level):
    samples, other = noise(shape).astype("f4"), noise(shape, 2).astype("f4")
    given = library.put(samples)
    mesh = isoblock.extract(given, level, carry={"a": library.put(other), "b": other}, **EVERYTHING)
    expected = isoblock.extract(samples, level, carry={"a": other, "b": other}, **EVERYTHING)
    assert_same(library, given, mesh, expected)


@pytest.mark.parametrize("kind", ["?", "i1", "u1", "i2", "i8", "f2", "f8"])
def test_number_types(library, kind):
    samples = (WHOLE % 2 if kind == "?" else WHOLE).astype(kind)
    level = 0.5 if kind == "?" else 49.5
    assert (
        isoblock.extract(library.put(samples), level).fingerprint()
        == isoblock.extract(samples, level).fingerprint()
    )


@pytest.mark.parametrize("batch", [0, (1, 2), (0, 2)])
def test_batches(library, batch):
    samples, other = WHOLE.astype("f4"), noise(seed=2).astype("f4")
    given = library.put(samples)
    mesh = isoblock.extract(given, 49.5, batch=batch, carry={"a": library.put(other)}, **EVERYTHING)
    expected = isoblock.extract(samples, 49.5, batch=batch, carry={"a": other}, **EVERYTHING)
    assert_same(library, given, mesh, expected)
    np.testing.assert_array_equal(library.get(mesh.problems.offsets), expected.problems.offsets)
    assert mesh.problems[3].fingerprint() == expected.problems[3].fingerprint()


@pytest.mark.parametrize("shape", [(700,), (9, 300), (7, 9, 11)], ids=["1d", "2d", "3d"])
def test_formulas_of_views(library, shape):
    def extracted(put):
        u, v = put(noise(shape).astype("f4"))[..., 1:], put((noise(shape, 2) * 9).astype("i2"))[..., :-1]
        return isoblock.extract(isoblock.formula("u * v + x / 512", u=u, v=v), 2, **EVERYTHING)

    assert_same(library, library.put(WHOLE), extracted(library.put), extracted(np.asarray))


def test_kept_blocks_follow_their_arrays(library):
    if "jax" in library.kind.__module__:
        pytest.skip("JAX's arrays cannot change")
    halves, lower = octants(ball((16, 16, 16)))
    arrays = [library.put(half.copy()) for half in halves]
    field = isoblock.blocks(arrays, lower, cells=(16, 16, 16))
    first = isoblock.extract(field, 4.5).fingerprint()
    for array in arrays:
        array *= 2
    assert isoblock.extract(field, 9).fingerprint() == first
    if library.kind.__name__ == "Tensor":
        for array in arrays:
            array.data = array * 2
        assert isoblock.extract(field, 18).fingerprint() == first


@pytest.mark.skipif(not isoblock.has_device, reason="this build has no GPU")
def test_large_host_arrays_go_to_the_gpu_and_back():
    samples = np.resize(noise((3, 200, 200)).astype("f4"), (450, 200, 200))
    mesh, expected = (isoblock.extract(samples, 0.1, space=space) for space in ("device", "host"))
    assert min(samples.nbytes, mesh.simplices.nbytes) > 2**26
    assert np.array_equal(mesh.vertices, expected.vertices)
    assert np.array_equal(mesh.simplices, expected.simplices)


def test_views(library):
    samples = WHOLE.astype("f4")
    given = library.put(samples)
    views = [lambda array: array[1:, ::2, 3:].swapaxes(0, 2)]
    if library.kind.__name__ != "Tensor":  # PyTorch has no negative strides
        views.append(lambda array: array[::-1, :, ::-1])
    for view in views:
        assert (
            isoblock.extract(view(given), 49.5).fingerprint()
            == isoblock.extract(view(samples), 49.5).fingerprint()
        )


def test_domains_levels_and_analysis(library):
    samples = ball((16, 16, 16)).astype("f4")
    xs = np.geomspace(1, 9, 16).astype("f4")
    nodes = [(2 * index).astype("f4") for index in np.indices(samples.shape)]
    arrays, lower = octants(samples)

    def fields(put):
        yield isoblock.grid(put(samples), coordinates=[put(xs), None, None], boundary="periodic")
        yield isoblock.grid(put(samples), nodes=list(map(put, nodes)))
        yield isoblock.blocks(put(np.stack(arrays)), lower, cells=(16, 16, 16))

    for field, on_host in zip(fields(library.put), fields(np.asarray), strict=True):
        mesh, expected = (isoblock.extract(one, [3.5, 5.5]) for one in (field, on_host))
        np.testing.assert_allclose(library.get(mesh.level(1).vertices), expected.level(1).vertices, rtol=1e-6)
        assert np.array_equal(library.get(mesh.components().labels), expected.components().labels)
        assert np.array_equal(mesh.gather().simplices, expected.simplices)
        assert isoblock.measure(field, 5.5, inside="below").area == pytest.approx(
            expected.level(1).measure(), rel=1e-5
        )


def test_formulas(library):
    u, v = (noise(seed=seed).astype("f4") for seed in (1, 2))
    given = library.put(u)

    def meshes(put):
        carry = {"a": isoblock.formula("x - v", v=put(v))}
        yield isoblock.extract(isoblock.formula("max(u, v)", u=put(u), v=put(v)), 0.5, carry=carry)
        yield isoblock.extract(
            isoblock.formula("x*x + y*y - z", shape=u.shape, like=put(u)), 9.5, carry=carry
        )

    for mesh, expected in zip(meshes(library.put), meshes(np.asarray), strict=True):
        assert isinstance(mesh.vertices, library.kind) and mesh.vertices.device == given.device
        assert np.array_equal(library.get(mesh.simplices), expected.simplices)
        np.testing.assert_allclose(library.get(mesh.attributes["a"]), expected.attributes["a"], atol=1e-12)


def test_arrays_outlive_their_mesh_and_can_be_computed_with(library):
    samples = ball().astype("f4")
    given, extractor = library.put(samples), isoblock.Extractor()
    held = {level: extractor.extract(given, level).vertices for level in (5.5, 4.5, 3.5, 2.5)}
    first = held[5.5] * 2
    del extractor
    gc.collect()
    assert np.array_equal(library.get(first), isoblock.extract(samples, 5.5).vertices * 2)
    for level, vertices in held.items():
        assert np.array_equal(library.get(vertices), isoblock.extract(samples, level).vertices)


def test_a_call_follows_the_work_on_the_current_stream(library):
    side, steps = (384, 60) if isoblock.has_device else (16, 3)
    ramp = np.arange(side, dtype="f4")
    with library.new_stream():
        along = library.put(ramp)
        # The first round is slow enough for the stream to catch up.
        for _ in range(3):
            samples = (along * 0)[:, None, None] + (along * 0)[:, None] + along
            for _ in range(steps):
                samples += 1
            mesh = isoblock.extract(samples, steps + 2.25)
            assert mesh.vertex_count == side * side and np.all(library.get(mesh.vertices)[:, 0] == 2.25)


def test_a_carried_array_is_waited_for_on_its_own_librarys_stream():
    cupy, torch = cupy_library(), torch_library()
    given = cupy.put(np.broadcast_to(np.arange(384, dtype="f4"), (384,) * 3))
    with torch.new_stream():
        other = torch.put(np.zeros(given.shape, "f4"))
        for total in 60, 120, 180:
            for _ in range(60):
                other += 1
            assert np.all(cupy.get(isoblock.extract(given, 2.5, carry={"a": other}).attributes["a"]) == total)


def test_another_thread(library):
    given = library.put(WHOLE)
    with ThreadPoolExecutor(1) as pool:
        mesh = pool.submit(isoblock.extract, given, 49.5).result()
    assert np.array_equal(library.get(mesh.vertices), isoblock.extract(WHOLE, 49.5).vertices)


def test_a_plan_reads_the_librarys_arrays_in_place(library):
    given = library.put(ball().astype("f4"))
    analysis = isoblock.Analysis({"surface": {"field": "r", "below": 4.5, "carry": "s"}})
    with library.new_stream():
        analysis.publish(r=given, s=given * 2)
        analysis.execute(0, 0)
        mesh = analysis.mesh("surface")
        assert isinstance(mesh.vertices, library.kind) and np.allclose(library.get(mesh.attributes["s"]), 9)
    assert mesh.fingerprint() == isoblock.extract(given, 4.5).fingerprint()


def test_indices_that_torch_changes_do_no_harm():
    mesh = isoblock.extract(torch_library().put(ball()), 4.5)
    found = mesh.components()
    found.labels += 10**8
    assert found.keep().fingerprint() == mesh.fingerprint()
    mesh.simplices.add_(10**8)
    with pytest.raises(ValueError, match="simplices"):
        mesh.measure()


def test_complex_numbers_are_refused(library):
    with pytest.raises(TypeError, match="real numbers"):
        isoblock.extract(library.put(WHOLE.astype("c8")), 0)


def test_torch_gradients_and_bfloat16():
    given = torch_library().put(WHOLE.astype("f4")).requires_grad_()
    for tensor in given, given * 1, given.bfloat16(), given.detach().to_sparse():
        mesh = isoblock.extract(tensor, given.new_tensor(49.5), dtype=given.dtype)
        assert mesh.fingerprint() == isoblock.extract(WHOLE, 49.5).fingerprint()


def test_jax_bfloat16_and_tracers():
    given = jax_library().put(WHOLE).astype("bfloat16")
    for array in given, np.asarray(given):
        assert isoblock.extract(array, 49.5).fingerprint() == isoblock.extract(WHOLE, 49.5).fingerprint()
    with pytest.raises(TypeError, match="traced"):
        imported("jax").jit(lambda array: isoblock.extract(array, 0).vertices)(given)


def test_numpy_arrays_sent_to_the_device_come_back_as_numpy():
    mesh, expected = (
        isoblock.extract(WHOLE, 49.5, space=space, **EVERYTHING) for space in ("device", "host")
    )
    assert_same(SimpleNamespace(kind=np.ndarray, get=np.asarray), WHOLE, mesh, expected)
