"""One plan gives the same tables and fingerprints from every front end, on one rank and on three."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
BIN = Path(os.environ["ISOBLOCK_BIN_DIR"])
STEPS = 5
TABLES = ["drops", "components", "interface", "census"]
EXACT = {"step", "time", "level", "component", "components", "vertices", "simplices", "closed", "euler"}
RADII = np.array([0.28, 0.2])
COMMANDS: dict[str, list[Path | str]] = {
    "cpp": [BIN / "tests/front_end_cpp"],
    "c": [BIN / "tests/front_end_c"],
    "fortran": [BIN / "tests/front_end_fortran"],
    "python": [BIN / "python", HERE / "driver.py"],
    "command": [BIN / "isoblock", "run", "plan.toml", *(f"step{step}.h5" for step in range(STEPS))],
}

Rows = list[dict[str, str]]


def fields_at(step: int) -> np.ndarray:
    """alpha and T. alpha is 0.5 on two balls, which drift across periodic seams and ranks' borders."""
    lengths = np.array([18, 12, 24]) / 16
    places = np.moveaxis((np.indices((18, 12, 24)) + 0.5) / 16, 0, -1)
    centres = np.array([[0.4, 0.4, 0.3], [0.97, 0.1, 1.1]]) + step * np.array([0.03, 0.02, 0.11])
    offsets = (places[..., None, :] - centres + lengths / 2) % lengths - lengths / 2
    alpha = 0.5 + 2 * (RADII - np.linalg.norm(offsets, axis=-1)).max(axis=-1)
    return np.stack([alpha, 3 + np.sin(2 * np.pi * places / lengths).sum(axis=-1)])


def has(feature: str) -> bool:
    return os.environ[f"ISOBLOCK_HAS_{feature}"] == "1"


def run(front_end: str, ranks: int, folder: Path) -> tuple[dict[str, Rows], str]:
    """The tables in the files, and what was printed."""
    command = COMMANDS[front_end]
    if not Path(command[0]).exists():
        pytest.skip("this build lacks the front end")
    if ranks > 1:
        if not has("MPI") or (front_end == "fortran" and not has("FORTRAN_MPI")):
            pytest.skip("this build lacks MPI")
        if front_end == "python":
            pytest.importorskip("mpi4py")
        command = [os.environ["ISOBLOCK_MPIEXEC"], "-n", str(ranks), *command]
    shutil.copy(HERE / "plan.toml", folder)
    np.stack([fields_at(step) for step in range(STEPS)]).tofile(folder / "fields.raw")
    if front_end == "command":
        if not has("HDF5"):
            pytest.skip("this build lacks HDF5")
        for step in range(STEPS):
            with pytest.importorskip("h5py").File(folder / f"step{step}.h5", "w") as file:
                file["alpha"], file["T"] = fields_at(step)
                file.attrs["time"] = 0.25 * step
    # Open MPI keeps memory until the process ends.
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "LSAN_OPTIONS": "detect_leaks=0"}
    environment["FRONT_END_RANKS"] = str(ranks)
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True, timeout=120
    )
    texts = {name: (folder / f"out/{name}.csv").read_text(encoding="utf-8") for name in TABLES}
    return {name: list(csv.DictReader(text.splitlines())) for name, text in texts.items()}, done.stdout


@pytest.fixture(scope="module")
def expected(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Rows]:
    return run("cpp", 1, tmp_path_factory.mktemp("expected"))[0]


def test_the_tables_describe_the_two_balls(expected: dict[str, Rows]) -> None:
    assert [row["step"] for row in expected["drops"]] == list("002244")
    assert [row["step"] for row in expected["interface"]] == list("0011223344")
    assert [row["components"] for row in expected["drops"]] == ["2"] * 6
    assert len({row["fingerprint"] for row in expected["drops"]}) == 6
    assert [row["euler"] for row in expected["components"]] == ["2"] * 12
    for row in expected["interface"][::2]:
        assert float(row["area"]) == pytest.approx(4 * np.pi * (RADII**2).sum(), rel=0.04)
        assert float(row["volume"]) == pytest.approx(4 * np.pi / 3 * (RADII**3).sum(), rel=0.06)
    for track, radius in enumerate(RADII[::-1]):
        cells = [int(row["cells"]) for row in expected["census"] if row["track"] == str(track)]
        assert cells == pytest.approx([4 * np.pi / 3 * (16 * radius) ** 3] * STEPS, rel=0.08)
    # The integral of a field is its mean over each component times that one's area.
    drops = [row for row in expected["components"] if (row["step"], row["level"]) == ("0", "0.5")]
    heat = sum(float(row["mean_heat"]) * float(row["area"]) for row in drops)
    assert float(expected["interface"][0]["heat"]) == pytest.approx(heat, rel=1e-3)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("front_end", COMMANDS)
def test_all_agree(front_end: str, ranks: int, tmp_path: Path, expected: dict[str, Rows]) -> None:
    tables, printed = run(front_end, ranks, tmp_path)
    for name in TABLES:
        for row, wanted in zip(tables[name], expected[name], strict=True):
            assert list(row) == list(wanted)
            for column, cell in row.items():
                if column in EXACT or column == "fingerprint" or name == "census":
                    assert cell == wanted[column], (name, column)
                else:
                    assert float(cell) == pytest.approx(float(wanted[column]), rel=1e-12, abs=1e-12), column
    assert (tmp_path / "out/drops.pvd").read_text(encoding="utf-8").count("timestep=") == 3
    if front_end != "command":  # the last rank prints the last rows, which it has from the call
        first, second = tables["drops"][-2:]
        for line, column in zip(printed.splitlines(), first, strict=True):
            name, *cells = line.split()
            number = str if column == "fingerprint" else float
            assert [name, *map(number, cells)] == [column, number(first[column]), number(second[column])]
