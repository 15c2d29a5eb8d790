"""Bars along a periodic x that merge, split, appear and vanish, and what must be reported of them."""

import csv
from pathlib import Path
from typing import Any

import numpy as np

# Each letter stands for a track, from a for 0.
FRAMES = [
    "aaaa..bb......c.........",
    "aaaaaaaa......c....dd...",
    ".aaaaaaaa..........ddd..",
    ".ee.aaaaa...........ddd.",
    ".ee.aaaaa............ddd",
    "eee.aaaaa..............e",
    "eee.aaa.f..............e",
    "........................",
    "...........gg...........",
]
CROSS_SECTION = 16
# The step, the event, the track, the other track, and the bar's length.
EVENTS = [
    (1, "birth", 3, -1, 2),
    (1, "merge", 1, 0, 2),
    (2, "death", 2, -1, 1),
    (3, "split", 4, 0, 2),
    (5, "merge", 3, 4, 3),
    (6, "split", 5, 0, 1),
    (7, "death", 0, -1, 3),
    (7, "death", 4, -1, 4),
    (7, "death", 5, -1, 1),
    (8, "birth", 6, -1, 2),
]


def samples_at(step: int) -> np.ndarray:
    """8 x 8 x 24 cells, which are 1 in the bars."""
    samples = np.zeros((8, 8, 24))
    samples[2:6, 2:6] = [letter != "." for letter in FRAMES[step]]
    return samples


def rows_of(path: str | Path) -> list[dict[str, Any]]:
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def check_tables(bodies: str | Path, events: str | Path) -> None:
    """The times are half the steps."""
    found = [
        (2 * float(row["time"]), row["event"], int(row["track"]), int(row["other"]), float(row["volume"]))
        for row in rows_of(events)
    ]
    assert sorted(found) == [(*event[:4], event[4] * CROSS_SECTION) for event in EVENTS], found
    sizes = [(2 * float(row["time"]), int(row["track"]), float(row["volume"])) for row in rows_of(bodies)]
    assert sorted(sizes) == [
        (step, ord(letter) - ord("a"), frame.count(letter) * CROSS_SECTION)
        for step, frame in enumerate(FRAMES)
        for letter in sorted(set(frame) - {"."})
    ], sizes
