"""Slabs and ranks give the surface of the whole."""

import os
import pty
import re
import subprocess
import sys

import h5py
import numpy as np
import pytest
from cli_support import PROGRAM, Array, distance, needs, noise, read_mesh, reports, run, saved, succeed


def holed_noise(*shape: int) -> Array:
    return np.where(noise(*shape, seed=1) < 0.03, np.nan, noise(*shape)).astype("f4")


def vertex_rows(path: str, carried: str = "other") -> Array:
    mesh = read_mesh(path)
    rows = np.column_stack([mesh["points"], mesh["Normals"], mesh[carried]])
    corners = rows[mesh["triangles"]].reshape(-1, 3 * rows.shape[1])
    return np.concatenate([table[np.lexsort(table.T)].ravel() for table in (rows, corners)])


@pytest.mark.parametrize(
    ("shape", "memory", "ranks"),
    [
        ((900,), "1K", 0),
        ((60, 70), "4K", 0),
        ((40, 21, 23), "400K", 0),
        ((19, 21, 23), "24K", 0),
        ((19, 21, 23), "2M", 0),
        pytest.param((19, 21, 23), "100K", 3, marks=needs("MPI")),
        pytest.param((2, 30, 9), "1G", 3, marks=needs("MPI")),
    ],
)
def test_the_surface_is_the_same(shape: tuple[int, ...], memory: str, ranks: int) -> None:
    field = [saved(holed_noise(*shape)), "--level", "0.4,7,0.6", "--normals"]
    field += ["--field", saved(np.asfortranarray(noise(*shape, seed=2), "f4"), "other.npy")]
    whole = reports(*field, "-o", "whole.vtkhdf")
    assert reports(*field, "--memory", memory, "-o", "cut.vtkhdf", ranks=ranks) == whole
    np.testing.assert_array_equal(vertex_rows("cut.vtkhdf"), vertex_rows("whole.vtkhdf"))
    assert reports(*field, "--memory", memory, ranks=ranks) == whole


@needs("MPI")
def test_the_range_covers_all_ranks() -> None:
    done = succeed("extract", saved(np.arange(60.0).reshape(10, 6)), "--level", 99, ranks=3)
    assert done.stderr.count("0 to 59") == 1


@needs("MPI")
def test_an_error_on_one_rank_ends_all_with_one_message() -> None:
    with h5py.File("field.h5", "w") as file:
        dataset = file.create_dataset("f", data=noise(12, 8, 8), chunks=(2, 8, 8), fletcher32=True)
        last_chunk = dataset.id.get_chunk_info_by_coord((10, 0, 0)).byte_offset
    with open("field.h5", "r+b") as damaged:
        damaged.seek(last_chunk)
        damaged.write(b"damage")
    done = run("extract", "field.h5", "--level", 0.5, "-o", "a.vtp", ranks=3)
    assert (done.returncode, done.stdout, done.stderr.count("isoblock: ")) == (2, "", 1)
    assert os.listdir() == ["field.h5"]


def test_a_terminal_gets_a_progress_bar() -> None:
    screen, terminal = pty.openpty()
    command = [PROGRAM, "extract", saved(noise(20, 20, 20)), "--level", "0.5", "--memory", "64K"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True, timeout=120)
    os.close(terminal)
    assert re.search(rb"\[#+\.+\] [45]\d%", os.read(screen, 1 << 16))
    os.close(screen)


def peak_megabytes(*arguments: str) -> float:
    # A small parent, because a child's peak starts at the size of the process that it was forked from.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    # AddressSanitizer would hold on to freed memory.
    environment = os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"}
    printed = subprocess.check_output(
        [sys.executable, "-c", measure, PROGRAM, "extract", *arguments], text=True, env=environment
    )
    return int(printed.split()[-1]) / 1024


def test_memory_does_not_grow_with_the_file() -> None:
    ball = distance((12, 12, 12), (5.5, 5.5, 5.5)) < 4
    peaks = []
    for layers in (20, 400):
        values = np.lib.format.open_memmap("field.npy", "w+", "f8", (layers, 128, 128))
        values[-12:, :12, :12] = ball
        values.flush()
        peaks.append(peak_megabytes("field.npy", "--level", "0.5", "--memory", "8M", "-o", "ball.vtp"))
    assert peaks[1] - peaks[0] < 8


def test_a_dense_surface_stays_within_the_limit() -> None:
    field = [saved(noise(80, 80, 80).astype("f4")), "--space", "host", "--memory", "8M", "--level"]
    # The whole mesh would take 100 MB.
    assert peak_megabytes(*field, "0.5") - peak_megabytes(*field, "1e-5") < 12


@pytest.mark.parametrize(
    "shape", [(200_000, 2, 2), (2, 200_000, 2), (2, 2, 200_000), (700, 2, 600), (400_000, 2), (2, 400_000)]
)
def test_a_thin_field_stays_within_the_limit(shape: tuple[int, ...]) -> None:
    peaks = []
    for extents in ((2,) * len(shape), shape):
        values = np.zeros(extents, "f4")
        values.flat[0] = 1
        peaks.append(
            peak_megabytes(saved(values), "--level", "0.3,0.5,0.7", "--memory", "16M", "--space", "host")
        )
    assert peaks[1] - peaks[0] < 16


@pytest.mark.parametrize("limit", [[], ["--memory", "256M"]])
def test_a_large_field_is_cut_only_if_it_does_not_fit(limit: list[str]) -> None:
    values = np.lib.format.open_memmap("field.npy", "w+", "f8", (140, 256, 256))
    values[20:120, 9:14, 9:14] = 1
    values.flush()
    done = succeed("extract", "field.npy", "--level", 0.5, *limit, "-o", "rod.vtkhdf")
    assert ("slabs" in done.stdout) == bool(limit)
    mesh = read_mesh("rod.vtkhdf")
    assert (len(mesh["points"]), len(mesh["triangles"])) == (2050, 4096)
