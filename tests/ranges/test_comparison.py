"""The comparison of extractors notices counts that differ, and keeps what it measured."""

from pathlib import Path

from comparison import isoblock_runs, report, results
from comparison.results import Result, Run


def run_with(*others: Result) -> Run:
    return Run("a machine", 2, [Result("isoblock", "w", 2.0, 1_000_000, 2_000_000), *others])


def test_counts_may_differ_by_rounding_only() -> None:
    assert not list(results.problems(run_with(Result("cupmb", "w", 8.0, None, 2_000_008))))
    assert list(results.problems(run_with(Result("vtk", "w", 8.0, 1_001_000, 2_000_000)))) == [
        "w: isoblock has 1000000 vertices, but vtk has 1001000"
    ]


def test_a_failure_is_reported_and_loses_nothing_else(tmp_path: Path) -> None:
    run = run_with(Result("cupmb", "w", error="no device"), Result("vtk", "w", 7.0, 1_000_000, 2_000_000))
    results.save(run, tmp_path / "run.json")
    assert results.load(tmp_path / "run.json") == run
    assert list(results.problems(run)) == ["w: cupmb failed: no device"]
    assert "| 3.50 " in report.table(run)


def test_the_median_counter_is_the_figure() -> None:
    row = {"run_type": "iteration", "real_time": 9.0, "time_unit": "ms", "median_ms": 3.0, "simplices": 12.0}
    assert isoblock_runs.result_of("w", [row]) == Result("isoblock", "w", 3.0, None, 12)
