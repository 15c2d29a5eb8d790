"""Ranks that are told different things, and scripts of several commands."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from cli_support import PROGRAM, needs, noise, report, saved

pytestmark = needs("MPI")


@pytest.fixture(autouse=True)
def two_fields(in_empty_folder: None) -> None:
    for rank in (0, 1):
        saved(noise(6, 7, 8, seed=rank), f"{rank}.npy")


def launched(ranks: int, script: str) -> subprocess.CompletedProcess[str]:
    """In the script, `isoblock` is the program and $R the rank."""
    start = f'set -e; R=${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}; isoblock() {{ "{PROGRAM}" "$@"; }}; '
    command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", str(ranks), "sh", "-c", start + script]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "LSAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment, check=False)


def fingerprints(done: subprocess.CompletedProcess[str]) -> list[str]:
    assert done.returncode == 0, done.stderr
    return sorted(json.loads(line)["fingerprint"] for line in done.stdout.splitlines())


def fingerprint_of(rank: int) -> str:
    return str(report(f"{rank}.npy", "--level", 0.5)["fingerprint"])


@pytest.mark.parametrize(
    ("script", "difference"),
    [
        ("isoblock extract $R.npy --level 0.5 -o $R.vtp", "1.npy"),
        ("isoblock extract 0.npy --level 0.5 -o $R.vtp", "--output"),
        ("isoblock extract 0.npy --level 0.5,$R", "--level"),
        ("isoblock extract 0.npy --level 0.5 --slice $R", "--slice"),
        ("isoblock extract 0.npy --level 0.5 $([ $R = 0 ] || echo --normals)", "--normals"),
        ("mkdir $R; cd $R; cp ../$R.npy f.npy; isoblock extract f.npy --level 0.5", "1/f.npy"),
        (
            "mkdir $R; cd $R; cp ../$R.npy f.npy; isoblock extract ../0.npy --level 0.5 --field f.npy",
            "1/f.npy",
        ),
    ],
)
def test_ranks_that_differ_are_refused(script: str, difference: str) -> None:
    done = launched(2, script)
    assert (done.returncode, done.stdout, done.stderr.count("isoblock: ")) == (2, "", 1), done.stderr
    assert difference in done.stderr and "--alone" in done.stderr
    assert not list(Path().glob("*.vtp"))


def test_the_order_of_the_options_and_the_spelling_of_a_path_may_differ() -> None:
    words = "$([ $R = 0 ] && echo 0.npy --json --level 0.5 || echo --level=0.5 ./0.npy --json --space host)"
    assert fingerprints(launched(2, f"isoblock extract {words}")) == [fingerprint_of(0)]


def test_each_process_can_work_alone() -> None:
    done = launched(2, "isoblock extract $R.npy --level 0.5 --json -o $R.vtp --alone")
    assert fingerprints(done) == sorted(map(fingerprint_of, (0, 1)))
    assert Path("0.vtp").read_bytes() != Path("1.vtp").read_bytes()


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_script_runs_several_commands(ranks: int) -> None:
    script = (
        "isoblock info 0.npy; isoblock info 1.npy; isoblock info 0.npy; isoblock extract 0.npy --level 0.5"
    )
    done = launched(ranks, script)
    assert (done.returncode, done.stderr) == (0, "")
    assert [done.stdout.count(word) for word in ("0.npy: ", "1.npy: ", "extracted on")] == [2, 1, 1]
    assert ("on 2 ranks" in done.stdout) == (ranks == 2)


def test_info_on_different_files_reports_each() -> None:
    done = launched(2, "isoblock info $R.npy")
    assert (done.returncode, done.stdout.count("0.npy: "), done.stdout.count("1.npy: ")) == (0, 1, 1)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_second_extraction_works(ranks: int) -> None:
    done = launched(ranks, "for f in 0 1; do isoblock extract $f.npy --level 0.5 --json; done")
    assert set(fingerprints(done)) == set(map(fingerprint_of, (0, 1)))
    assert ("worked alone" in done.stderr) == (ranks == 2)
