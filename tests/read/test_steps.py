"""The times of a series."""

import os
from pathlib import Path

import numpy as np
import pytest
from netcdf_files import Variable, each_kind, netcdf
from read_support import run


def steps(*paths, **options):
    return run("steps", ",".join(paths), **options)


def timed(name, times, kind="NetCDF-4", **attributes):
    field = Variable("time y x", np.ones((len(times), 2, 2)))
    os.rename(netcdf(kind, f=field, time=Variable("time", np.array(times, float), **attributes)), name)
    return name


def times_of(listed):
    return [step["time"] for step in listed["steps"]]


@each_kind
def test_two_months_are_on_one_epoch(kind):
    january = timed("jan.nc", range(31), kind, units="days since 2001-01-01 00:00:00")
    february = timed("feb.nc", range(28), kind, units="days since 2001-02-01 00:00:00")
    listed = steps(february, january)
    assert (times_of(listed), listed["units"]) == (list(range(59)), "days since 2001-01-01 00:00:00")
    assert listed["steps"][31] == {"path": february, "slice": "0,:,:", "time": 31, "has_time": True}


@pytest.mark.parametrize(
    ("calendar", "first", "second", "days"),
    [
        ("standard", "1900-1-1", "days since 2000-03-01", 36584),
        ("standard", "1582-10-04", "days since 1582-10-15", 1),
        ("proleptic_gregorian", "1582-10-04", "days since 1582-10-15", 11),
        ("julian", "1900-02-01", "days since 1900-03-01", 29),
        ("noleap", "0000-01-01", "days since 0004-03-01", 4 * 365 + 59),
        ("366_day", "2001-01-01", "days since 2002-03-01", 366 + 60),
        ("360_day", "2000-02-30", "months since 2001-03-01", 361),
        ("gregorian", "2000-01-01T00:00:00Z", "Hours since 2000-1-2 6:00:0.0 -6:00", 1.5),
    ],
)
def test_every_calendar(calendar, first, second, days):
    one = timed("a.nc", [0], units=f"days since {first}", calendar=calendar)
    assert times_of(steps(one, timed("b.nc", [0], units=second, calendar=calendar))) == [0, days]


@pytest.mark.parametrize(
    "other",
    [
        {"units": "days since 2000-01-01", "calendar": "360_day"},
        {"units": "months since 2000-02-01"},
        {"units": "s"},
    ],
)
def test_times_that_cannot_be_compared_are_refused(other):
    files = timed("a.nc", [0, 1], units="days since 2000-01-01"), timed("b.nc", [5], **other)
    assert "cannot be compared" in steps(*files)["error"]
    assert times_of(steps(*files, index_space=True)) == [0, 1, 2]


@each_kind
def test_an_auxiliary_time(kind):
    start = Variable("", 0.0, standard_name="forecast_reference_time", units="hours since 2000-01-01")
    valid = Variable("step", [6.0, 12, 24], units="hours since 2000-01-01")
    file = netcdf(
        kind, f=Variable("step y x", np.ones((3, 2, 2)), coordinates="valid start"), valid=valid, start=start
    )
    assert times_of(steps(file)) == [6, 12, 24]
    assert [step["slice"] for step in steps(file, axes="zyx")["steps"]] == [""]


def saved(name, shape=(2, 2)):
    Path(name).parent.mkdir(exist_ok=True)
    np.save(name, np.ones(shape))
    return name


@pytest.mark.parametrize(
    ("given", "order", "times"),
    [
        ("g1 g10 g2", [0, 2, 1], [1, 2, 10]),
        ("run3_0070", [0], [70]),
        ("f7_3d_8x8x8_float32", [0], [7]),
        ("t0.5 t0.25 t10", [1, 0, 2], [0.25, 0.5, 10]),
        ("out1.10 out1.9", [1, 0], [9, 10]),
        ("d12/f_2 d3/f_2", [1, 0], [3, 12]),
        ("start g10 g9 end", [0, 2, 1, 3], None),
        ("r2_0 r1_7", [1, 0], None),
        ("d5/f", [0], None),
    ],
)
def test_files_with_no_times(given, order, times):
    files = [saved(f"{name}.npy") for name in given.split()]
    listed = steps(*files)
    assert [step["path"] for step in listed["steps"]] == [files[n] for n in order]
    assert times_of(listed) == (times or list(range(len(files))))
    assert all(step["has_time"] == bool(times) for step in listed["steps"])


def test_axes_with_no_times_lose_no_step():
    listed = steps(saved("a10.npy", (2, 2, 2, 2)), saved("a9.npy", (3, 2, 2, 2)))
    assert [(step["path"], step["time"]) for step in listed["steps"]][2:] == [
        ("a9.npy", 2),
        ("a10.npy", 3),
        ("a10.npy", 4),
    ]
