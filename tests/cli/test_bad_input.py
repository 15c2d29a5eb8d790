"""Bad input exits 2 with one message that names the cause, and loses nothing."""

import os
import resource
import shlex
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli_support import PROGRAM, noise, refused, saved, stored, succeed

VALUES = noise(4, 5, 6).astype("f4")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--level"),
        ("--level", "--level"),
        ("--levle 1", "--levle"),
        ("--level nan", "NaN"),
        ("--level 1e999", "finite"),
        ("--level 0.5x", "0.5x"),
        ("--level ''", "--level"),
        ("--level 1 another.npy", "another.npy"),
        ("--level 1 --spacing 1,0,1", "--spacing"),
        ("--level 1 --spacing 1,1", "--spacing"),
        ("--level 1 --spacing 1e308,1,1", "finite"),
        ("--level 1 --origin 1,inf,1", "--origin"),
        ("--level 1 --origin 1e39,0,0", "even double"),
        ("--level 1 --origin 1e39,0,0 --spacing 1e39 --precision float", "--precision double"),
        ("--level 1 --inside out", "below or above"),
        ("--level 1 --space gpu", "host or device"),
        ("--level 1 --axes xxy", "--axes"),
        ("--level 1 --slice 9", "outside axis 0"),
        ("--level 1 --slice 3:1", "selects nothing"),
        ("--level 1 --slice 0,0,0", "single sample"),
        ("--level 1 --memory lots", "--memory"),
        ("--level 1 --memory 10", "too small"),
        ("--level 1 --dataset rho", "rho"),
        ("--level 1 --field absent.npy", "absent.npy"),
        ("--level 1 --shape 4,5,6", "--dtype"),
        ("--level 1 --shape 4,5,6 --dtype complex32", "complex32"),
        ("--level 1 --shape 4,5,6 --dtype float32", "608 bytes"),
        ("--level 1 --shape 4,5,6 --dtype float64", "960 bytes"),
        ("--level 1 --shape 4,-5,6 --dtype uint8", "--shape"),
        ("--level 1 --shape 4294967296,4294967296,608 --dtype uint8", "does not fit"),
        ("--level 1 --shape 4,5,6 --dtype uint8 --offset 9223372036854775807", "does not fit"),
        ("--level 1 --smooth -1", "--smooth"),
        ("--level 1 --min-volume -1", "--min-volume"),
        ("--level 1 --slice 0,0 --components", "2 or 3 axes"),
        ("--level 1 --components table.h5", ".csv"),
        ("--level 1 -o a.xyz", ".vtp"),
        ("--level 1 -o a.vtp -o ./a.vtp", "twice"),
        ("--level 1 -o a.vtp -o absent/b.vtp", "absent/b.vtp"),
        ("--level 1 --slice 0 -o a.vtp -o a.stl", "a.stl"),
    ],
)
def test_bad_options(options: str, cause: str) -> None:
    assert cause in refused("extract", saved(VALUES), *shlex.split(options))
    assert os.listdir() == ["field.npy"]


def test_usage() -> None:
    assert "extract or info" in refused()
    assert "contour" in refused("contour")
    assert "FILE" in refused("info")
    assert "--level V" in succeed("extract", "--help").stdout
    assert succeed("--version").stdout.startswith("isoblock ")


def test_files_that_hold_no_field() -> None:
    Path("empty").touch()
    Path("text.csv").write_text("1,2,3\n")
    h5py.File("bare.h5", "w").close()
    causes = {
        "absent": "No such file",
        ".": "directory",
        "empty": "is empty",
        "text.csv": "HDF5 (with NetCDF-4 and openPMD), .npy, and raw",
        "bare.h5": "no field",
        saved(VALUES.astype(complex), "complex.npy"): "complex.abs",
        saved(np.zeros(3, "i4,f4"), "records.npy"): "structured",
        saved(np.array([None, 1]), "objects.npy"): "unsupported type",
        saved(np.zeros((0, 3)), "nothing.npy"): "is empty",
        saved(np.array(1.0), "scalar.npy"): "single sample",
    }
    for path, cause in causes.items():
        assert cause in refused("extract", path, "--level", 0)


@pytest.mark.parametrize("kept", [20, -9])
def test_cut_off_files(kept: int) -> None:
    for path in (Path(saved(VALUES)), Path(stored(VALUES))):
        path.write_bytes(path.read_bytes()[:kept])
        assert "cut off" in refused("extract", path, "--level", 0)


def test_a_missing_filter_is_named() -> None:
    with h5py.File("field.h5", "w") as file:
        file.create_dataset("f", data=np.zeros((9, 9, 9)), compression="lzf")
    assert "lzf" in refused("extract", "field.h5", "--level", 0)


@pytest.mark.parametrize("extent", [5000, 10**6])
def test_headers_that_claim_too_much(extent: int) -> None:
    with open("claim.npy", "wb") as header:
        np.lib.format.write_array_header_1_0(
            header, {"descr": "<f4", "fortran_order": False, "shape": (extent,) * 3}
        )
    assert "cut off" in refused("extract", "claim.npy", "--level", 0)
    with h5py.File("claim.h5", "w") as file:
        file.create_dataset("f", (extent,) * 3, "f4", chunks=(8, 8, 8))
    assert "limit" in refused("extract", "claim.h5", "--level", 0)
    assert "limit" in refused("info", "claim.h5", "--range")


def test_an_input_is_never_overwritten() -> None:
    os.rename(stored(VALUES), "field.vtkhdf")
    os.symlink("field.vtkhdf", "link.vtp")
    for output in ("./field.vtkhdf", "link.vtp"):
        assert "also an input" in refused("extract", "field.vtkhdf", "--level", 0.5, "-o", output)
    assert succeed("info", "field.vtkhdf").stdout.endswith("4 x 5 x 6  float32  coordinates: index\n")


@pytest.mark.parametrize("suffix", ["vtp", "vtkhdf", "obj"])
def test_a_failed_write_keeps_earlier_outputs(suffix: str) -> None:
    earlier = [Path(f"a.{suffix}"), Path("a.csv")]
    for path in earlier:
        path.write_text("earlier")
    command = [
        PROGRAM,
        "extract",
        saved(noise(30, 30, 30)),
        "--level",
        "0.5",
        "-o",
        f"a.{suffix}",
        "--components",
        "a.csv",
    ]

    def limit_file_size() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert [path.read_text() for path in earlier] == ["earlier"] * 2
    assert len(os.listdir()) == 3
