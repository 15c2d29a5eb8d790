"""Bins and walls in `isoblock run`: the parts of a file, and ranks, give the rows of the whole."""

import json
from pathlib import Path

import numpy as np
import pytest
from cli_support import has, noise, refused, stored, succeed
from refined_files import Run, write_athena, write_chombo

STEPS = """
[[measure]]
name = "whole"
field = "rho"
above = 45
integrals.s = "p"
[[measure]]
name = "profile"
field = "rho"
above = 45
integrals.s = "p"
bins = { by = "x", count = 7, range = [0, 3] }
[[measure]]
name = "conditional"
field = "rho"
above = 45
integrals.s = "p"
bins = { by = "p * rho", edges = [10, 100, 1000] }
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def plan(text: str) -> str:
    Path("plan.toml").write_text(text, encoding="utf-8")
    return "plan.toml"


@pytest.mark.parametrize("kind", ["open", "closed", "periodic", "refined", "spherical"])
def test_parts_and_ranks_give_the_rows_of_the_whole(kind: str) -> None:
    file, options, memory = "field.h5", f"boundary = '{kind}'", "300K"
    if kind == "refined":
        file, options, memory = "run", "boundary = 'closed'", "2M"
        write_chombo(file, Run())
    elif kind == "spherical":
        file, options = "run", ""
        write_athena(file, Run((12, 8, 8), (1, 0.6, 0), (4, 2.5, 2)), "spherical_polar")
    else:
        stored(90 * noise(11, 12, 23), "rho")
        stored(30 * noise(11, 12, 23, seed=1), "p")

    def rows(more: str = "", ranks: int = 0) -> list[dict[str, float]]:
        done = succeed("run", plan(f"{STEPS}[input]\n{options}\n{more}"), file, "--json", ranks=ranks)
        return [
            {name: cell for name, cell in json.loads(line).items() if isinstance(cell, int | float)}
            for line in done.stdout.splitlines()
        ]

    whole = rows()
    columns = ["area", "s", *(["wall_area", "free_area"] if "closed" in options else [])]
    for binned in whole[1:11], whole[11:]:
        for name in columns:
            assert sum(row[name] for row in binned) == pytest.approx(whole[0][name], rel=1e-11)
    assert all(whole[0][name] > 0 for name in columns)
    for ranks in 0, 3 * has("MPI"):
        for part, row in zip(rows(f"memory = '{memory}'", ranks), whole, strict=True):
            assert part == pytest.approx(row, rel=1e-9, abs=1e-9)


def test_a_mistake_in_bins_is_refused_with_its_line() -> None:
    file = stored(np.eye(3), "rho")
    for bins, words in [
        ("{ edges = [0, 1] }", "needs by"),
        ("{ by = 'rh0', edges = [0, 1] }", "'rho'"),
        ("{ by = 'x', count = 2 }", "count and range"),
        ("10", "must be a table"),
    ]:
        message = refused("run", plan(f"[[measure]]\nfield = 'rho'\nabove = 0.5\nbins = {bins}"), file)
        assert "plan.toml, line 4" in message and words in message
