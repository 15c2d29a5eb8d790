"""What a comparison measured, and whether the tools agree."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

# Each tool rounds the field in its own way, and splits the few ambiguous cells by its own rule.
COUNT_TOLERANCE = 1e-4


@dataclass
class Result:
    tool: str
    workload: str
    ms: float = 0
    vertices: int | None = None  # None where the tool repeats vertices
    simplices: int | None = None
    floor_ms: float | None = None
    settings: str = ""
    error: str = ""


@dataclass
class Run:
    label: str
    threads: int
    results: list[Result]

    def by_workload(self) -> dict[str, list[Result]]:
        """The results that did not fail, in the order of their measurement."""
        groups: dict[str, list[Result]] = {}
        for result in self.results:
            if not result.error:
                groups.setdefault(result.workload, []).append(result)
        return groups


def save(run: Run, path: Path) -> None:
    path.write_text(json.dumps(asdict(run), indent=1) + "\n")


def load(path: Path) -> Run:
    saved = json.loads(path.read_text())
    return Run(saved["label"], saved["threads"], [Result(**result) for result in saved["results"]])


def problems(run: Run) -> Iterator[str]:
    if not run.results:
        yield "no workload matches the filter"
    for result in run.results:
        if result.error:
            yield f"{result.workload}: {result.tool} failed: {result.error}"
    for workload, (first, *others) in run.by_workload().items():
        for other in others:
            for count in ("vertices", "simplices"):
                a, b = getattr(first, count), getattr(other, count)
                if a is not None and b is not None and abs(a - b) > COUNT_TOLERANCE * max(a, b):
                    yield f"{workload}: {first.tool} has {a} {count}, but {other.tool} has {b}"
