"""The table and the chart of a comparison."""

import importlib
import re
from pathlib import Path

from comparison.results import Run

COLOURS = {
    "isoblock": "#1f6fd0",
    "floor": "#b8bec6",
    "cupmb": "#e08a1e",
    "vtk": "#3d9970",
    "scikit-image": "#a05fb4",
    "contourpy": "#c8553d",
}


def table(run: Run) -> str:
    """Markdown. The ratio is to isoblock's time on the same workload."""
    rows = [["Workload", "Tool", "ms", "Ratio", "Floor ms", "Simplices", "Settings"]]
    for workload, results in run.by_workload().items():
        ours = next((result.ms for result in results if result.tool == "isoblock"), None)
        for result in results:
            ratio = f"{result.ms / ours:.2f}" if ours and result.tool != "isoblock" else ""
            floor = f"{result.floor_ms:.4g}" if result.floor_ms else ""
            simplices = "" if result.simplices is None else f"{result.simplices:,}"
            rows.append([workload, result.tool, f"{result.ms:.5g}", ratio, floor, simplices, result.settings])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
    return "\n".join([f"{run.label}, {run.threads} host threads", "", *lines])


def compared(run: Run, wanted: re.Pattern[str]) -> dict[str, dict[str, float]]:
    """The times of each wanted workload that has more than one, the floor included."""
    groups = {}
    for workload, results in run.by_workload().items():
        times = {result.tool: result.ms for result in results}
        if floor := max(result.floor_ms or 0 for result in results):
            times["floor"] = floor
        if len(times) > 1 and wanted.search(workload):
            groups[workload] = times
    return groups


def draw_chart(runs: list[Run], wanted: re.Pattern[str], path: Path) -> None:
    """A panel for each run. Each workload has its own scale, on which its slowest tool fills the width."""
    panels = [(run.label, groups) for run in runs if (groups := compared(run, wanted))]
    if not panels:
        raise SystemExit("--chart: no workload has two times to compare")
    heights = [sum(len(times) + 0.7 for times in groups.values()) for _, groups in panels]
    size = (8, 0.2 * sum(heights) + 0.5 * len(panels))
    figure = importlib.import_module("matplotlib.figure").Figure(figsize=size, layout="constrained")
    column = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (label, groups) in zip(column, panels, strict=True):
        row, middles = 0.0, []
        for times in groups.values():
            middles.append(row + (len(times) - 1) / 2)
            for tool, ms in times.items():
                bar = axes.barh(row, ms / max(times.values()), 0.9, color=COLOURS[tool])
                figures = f"{ms:.3g}" if ms < 999 else f"{ms:.0f}"
                axes.bar_label(bar, [f"{figures} ms  {tool}"], padding=4, fontsize=8)
                row += 1
            row += 0.7
        axes.set_yticks(middles, list(groups), fontsize=9)
        axes.set(xlim=(0, 1.3), xticks=[], ylim=(row - 1, -0.7))
        axes.set_title(label, loc="left", fontsize=10, fontweight="bold")
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    figure.savefig(path, dpi=120)
