"""The columns or the layers of an array, each as a problem of its own."""

import csv
from pathlib import Path

import numpy as np
import pytest
from cli_support import crossings, noise, refused, report, saved, succeed


def rows_of(path: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize(("batch", "along"), [("xy", 0), ("x,z", 1), ("zy", 2)])
def test_the_roots_of_each_column(batch: str, along: int) -> None:
    values = noise(5, 6, 7)
    spacing = dict(x=2.0, y=3.0, z=-0.5)
    flags = ["--batch", batch, "--spacing", "2,3,-0.5", "--field", saved(2 * values, "twice.npy")]
    succeed("extract", saved(values), *flags, "--level", "0.5,9", "--precision", "double", "-o", "roots.csv")
    fast, slow = (axis for axis in "xyz" if axis in batch)
    columns = np.moveaxis(values, along, -1)
    expected = [
        (j * columns.shape[1] + i, i * spacing[fast], j * spacing[slow], root, 1)
        for j, i in np.ndindex(columns.shape[:2])
        for root in sorted(crossings(columns[j, i], 0.5)[:, 0] * spacing["zyx"[along]])
    ]
    names = ["problem", "batch_" + fast, "batch_" + slow, "x", "twice"]
    np.testing.assert_allclose(
        [[float(row[name]) for name in names] for row in rows_of("roots.csv")], expected
    )


def test_a_stack_of_planes() -> None:
    values = noise(4, 6, 7)
    planes = [report(saved(plane, "plane.npy"), "--level", 0.5, "--components") for plane in values]
    flags = ["--formula", "2 * field", "--level", 1, "--components", "-o", "lines.csv"]
    whole = report(saved(values), "--batch", "z", *flags)
    for name in "vertices", "simplices", "measure", "components":
        assert whole[name] == pytest.approx(sum(plane[name] for plane in planes))
    assert {row["batch_z"] for row in rows_of("lines.csv")} == set("0123")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--batch", "xyz"], "but not all"),
        (["--batch", "0"], "letters xyz"),
        (["--batch", "z", "--boundary", "closed"], "open ends"),
        (["--batch", "z", "--formula", "field - x"], "renames the axes"),
        (["--batch", "z", "--memory", "200K"], "--memory"),
        (["--batch", "z", "--inside", "above", "--bodies", "bodies.csv"], "no bodies"),
    ],
)
def test_mistakes(flags: list[str], words: str) -> None:
    assert words in refused("extract", saved(noise(30, 30, 30)), "--level", 0.5, *flags)
