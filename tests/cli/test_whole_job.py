"""A field that fits goes in one call, from the file's own pages, and is written while it is measured."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli_support import PROGRAM, Array, distance, noise, report, saved, stored, succeed

pytestmark = pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the system counts no reads")
SHAPE = (66, 70, 72)  # enough samples to be mapped


def waves(dtype: str = "f4", shape: tuple[int, ...] = SHAPE) -> Array:
    z, y, x = np.indices(shape)
    return np.asarray(np.sin(0.21 * x) + np.sin(0.17 * y + 0.1 * z) + np.cos(0.13 * z), dtype)


def bytes_read(*arguments: object) -> int:
    """By an extraction, beyond those that start the program. A child's reads count for its parent."""

    def by(*words: object) -> int:
        before = int(Path("/proc/self/io").read_text().split()[1])
        succeed("extract", *words, "--space", "host")
        return int(Path("/proc/self/io").read_text().split()[1]) - before

    return by(*arguments) - by("--formula", "x", "--shape", 2, "--level", 0.5)


def raw(values: Array, offset: int) -> list[object]:
    Path("field.raw").write_bytes(bytes(offset) + values.tobytes())
    shape = ",".join(map(str, values.shape))
    return ["field.raw", "--shape", shape, "--dtype", values.dtype.str, "--offset", offset]


def after_a_user_block(values: Array) -> list[object]:
    with h5py.File("field.h5", "w", userblock_size=512) as file:
        file["f"] = values
    return ["field.h5"]


def behind_a_link(values: Array, **storage: object) -> list[object]:
    with h5py.File("data.h5", "w") as file:
        file.create_dataset("deep/g", data=values, **storage)
    with h5py.File("field.h5", "w") as file:
        file["f"] = h5py.ExternalLink("data.h5", "/deep/g")
    return ["field.h5", "--dataset", "f"]


Store = Callable[[Array], list[object]]
LAYOUTS: dict[str, tuple[Store, bool]] = {  # with whether it is mapped
    "floats": (lambda f: [saved(f)], True),
    "doubles": (lambda f: [saved(f.astype("f8"))], True),
    "Fortran's order": (lambda f: [saved(np.asfortranarray(f))], True),
    "one time": (lambda f: [saved(np.stack([f + 1, f, f - 1])), "--slice", 1], True),
    "a header": (lambda f: raw(f, 4100), True),
    "HDF5": (lambda f: [stored(f)], True),
    "HDF5 after a user block": (after_a_user_block, True),
    "HDF5 behind a link": (behind_a_link, True),
    "an odd header": (lambda f: raw(f, 3), False),
    "the other byte order": (lambda f: [saved(f.astype(">f4"))], False),
    "HDF5 in the other byte order": (lambda f: [stored(f.astype(">f4"))], False),
    "one component": (lambda f: [saved(np.stack([f + 1, f], -1)), "--slice", ":,:,:,1"], False),
    "scaled": (lambda f: [stored(f / 2, scale_factor=2.0)], False),
    "one chunk behind a link": (lambda f: behind_a_link(f, chunks=f.shape, shuffle=True), False),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_what_is_stored_as_it_is_meant_is_mapped(layout: str) -> None:
    store, is_mapped = LAYOUTS[layout]
    values = waves()
    field = [*store(values), "--level", 0.3]
    assert (bytes_read(*field) < values.nbytes / 2) == is_mapped
    expected = report(saved(values.astype(">f8"), "read.npy"), "--level", 0.3)
    assert report(*field) == expected


def test_mapped_slabs_and_companions_give_the_same_surface() -> None:
    values = waves(shape=(40, 130, 130))
    field = ["--level", "0.3", "--normals", "--field", "other.npy"]
    saved((values * 2).astype(">f4"), "other.npy")
    expected = report(saved(values.astype(">f4")), *field, "-o", "read.ply")
    saved(values * 2, "other.npy")
    assert report(saved(values), *field, "-o", "mapped.ply") == expected
    assert Path("read.ply").read_bytes() == Path("mapped.ply").read_bytes()
    assert bytes_read("field.npy", "--level", 9, "--memory", "8M") < values.nbytes / 2
    assert report("field.npy", "--level", 2.5, "--memory", "8M") == report("field.npy", "--level", 2.5)
    note = succeed("extract", "field.npy", "--level", 9).stderr
    assert [float(word) for word in re.findall(r"(\S+) to (\S+)", note)[0]] == pytest.approx(
        [values.min(), values.max()], rel=1e-5
    )


def cut_off(path: str) -> None:
    os.truncate(path, 4096)


def cut_within_the_last_page(path: str) -> None:
    os.truncate(path, os.path.getsize(path) - 8)


def cut_off_and_grown_again(path: str) -> None:
    size = os.path.getsize(path)
    cut_off(path)
    os.truncate(path, size)


@pytest.mark.parametrize("damage", [cut_off, cut_within_the_last_page, cut_off_and_grown_again])
def test_a_file_that_is_cut_off_while_mapped_is_refused(damage: Callable[[str], None]) -> None:
    values = np.lib.format.open_memmap("field.npy", "w+", "f4", (100, 256, 256))
    values[5:9, 5:9, 5:9] = 1
    del values
    Path("a.vtp").write_text("earlier")
    # Levels with no surface keep it busy with the samples.
    levels = ",".join(str(0.5 + n) for n in range(100))
    command = [PROGRAM, "extract", "field.npy", "--level", levels, "--space", "host", "-o", "a.vtp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        while "field.npy" not in Path(f"/proc/{job.pid}/maps").read_text():
            assert job.poll() is None
            time.sleep(0.001)
        job.send_signal(signal.SIGSTOP)
        damage("field.npy")
        job.send_signal(signal.SIGCONT)
        printed, message = job.communicate(timeout=120)
    assert (job.returncode, printed, message.count("\n")) == (2, "", 1)
    assert "was cut off" in message or "'field.npy' was changed" in message
    assert sorted(os.listdir()) == ["a.vtp", "field.npy"] and Path("a.vtp").read_text() == "earlier"


def test_a_dataset_in_one_chunk_is_inflated_once() -> None:
    with h5py.File("field.h5", "w") as file:
        file.create_dataset("f", data=waves(), chunks=SHAPE, compression="gzip")
    field = ["field.h5", "--level", 2.5, "--memory", "1M"]
    assert int(re.findall(r"in (\d+) slabs", succeed("extract", *field).stdout)[0]) >= 6
    assert bytes_read(*field) < 1.5 * os.path.getsize("field.h5")


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (waves(), ["--level", 0.3]),
        (waves(shape=(2, 70, 72))[0:1], ["--level", 0.3]),
        (waves(), ["--level", 0.3, "--origin", "2e5,0,0"]),
        (noise(20, 20, 20) < 0.01, ["--level", 0.9999, "--origin", "500,500,500"]),
        (noise(20, 20, 20) < 0.01, ["--level", 0.9999, "--origin", "500,500,500", "--boundary", "closed"]),
    ],
)
def test_the_plain_report_has_the_area_and_no_fingerprint(values: Array, options: list[object]) -> None:
    for limit in ([], ["--memory", "64K"]):
        field = [saved(values), *options, *limit]
        printed, line = succeed("extract", *field).stdout, report(*field)
        vertices, size = re.findall(r"(\d+) vertices, .* (?:area|length) (\S+)\n", printed)[0]
        assert int(vertices) == line["vertices"] and "fingerprint" not in printed
        assert float(size) == pytest.approx(line["measure"], rel=6e-6)


@pytest.mark.parametrize("options", [[], ["--json"], ["--normals"], ["--precision", "double"]])
@pytest.mark.parametrize("levels", ["0.3", "9,0.3,-1"])
def test_files_that_are_written_early_are_those_written_late(levels: str, options: list[str]) -> None:
    field = ["extract", saved(waves(shape=(66, 130, 130))), "--level", levels, *options]
    succeed(*field, "-o", "early.vtp", "-o", "early.ply")
    # An analysis comes before any writing, and this one changes nothing.
    succeed(*field, "--min-area", 0, "-o", "late.vtp", "-o", "late.ply")
    for suffix in ("vtp", "ply"):
        assert Path(f"early.{suffix}").read_bytes() == Path(f"late.{suffix}").read_bytes()


def test_a_refusal_takes_back_what_was_written_early() -> None:
    command = [PROGRAM, "extract", saved(-distance(SHAPE, (33, 33, 33))), "--level=-20"]
    done = subprocess.run([*command, "-o", "a.vtp", "-o", "a.stl"], capture_output=True, check=False)
    assert done.returncode == 2 and b"negative volume" in done.stderr
    assert os.listdir() == ["field.npy"]


def test_times_in_one_chunk_are_inflated_once() -> None:
    with h5py.File("field.h5", "w") as file:
        stack = np.stack([waves(shape=(40, 40, 40)) + time / 10 for time in range(8)])
        field = file.create_dataset("f", data=stack, chunks=stack.shape, compression="gzip")
        file["time"] = np.arange(8.0)
        file["time"].make_scale("time")
        field.dims[0].attach_scale(file["time"])
    job = ["field.h5", "--dataset", "f", "--level", 9, "-o", "run.pvd"]
    assert succeed("extract", *job).stdout.count("time ") >= 8
    assert bytes_read(*job) < 2 * os.path.getsize("field.h5")
