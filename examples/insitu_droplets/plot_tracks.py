#!/usr/bin/env python3
"""plot_tracks.py FOLDER: draws the droplets' sizes and their family tree as FOLDER/family.png."""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure

MARKERS = {"birth": "o", "death": "x", "split": "<", "merge": ">"}


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def plot(folder: Path) -> None:
    times, diameters = defaultdict(list), defaultdict(list)
    for row in rows_of(folder / "droplets.csv"):
        times[row["track"]].append(float(row["time"]))
        diameters[row["track"]].append(float(row["diameter"]))
    events = rows_of(folder / "events.csv")

    # Each track has a lane, beside that of the one it ended in or came from.
    relative = {event["track"]: event["other"] for event in events if event["other"] != "-1"}

    def lineage(track: str) -> list[int]:
        line = [track]
        while line[0] in relative and relative[line[0]] not in line:
            line.insert(0, relative[line[0]])
        return [int(number) for number in line]

    lanes = {track: lane for lane, track in enumerate(sorted(times, key=lineage))}

    figure = Figure(figsize=(12, 7), layout="constrained")
    sizes, tree = figure.subplots(1, 2, sharex=True)
    for track, lane in lanes.items():
        sizes.plot(times[track], diameters[track], color=f"C{track}", linewidth=1)
        tree.plot(times[track], [lane] * len(times[track]), color=f"C{track}")
    for event in events:
        track, time = event["track"], float(event["time"])
        own_time = times[track][0 if event["event"] in ("birth", "split") else -1]
        ends = [lanes[track], lanes.get(event["other"], lanes[track])]
        tree.plot([own_time, time], ends, color=f"C{track}", linewidth=1)
        tree.plot(time, ends[1], "k" + MARKERS[event["event"]], markersize=4, label=event["event"])
    sizes.set(title="Sizes", xlabel="time", ylabel="diameter")
    tree.set(title="Family tree", xlabel="time", ylabel="tracks", yticks=[])
    if kinds := dict(zip(*tree.get_legend_handles_labels()[::-1], strict=True)):
        figure.legend(kinds.values(), kinds.keys(), loc="outside right upper")
    figure.savefig(folder / "family.png")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    plot(Path(sys.argv[1]))
