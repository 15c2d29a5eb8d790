"""A plan's pictures keep their camera, their box and their colours."""

from pathlib import Path

import isoblock
import numpy as np
import pytest
from shapes import ball
from surfaces import needs, pixels

pytestmark = needs("PNG")
SIZE = {"size": [420, 315]}
CAPTION = 12  # rows


def filming(**options):
    surface = {"field": "f", "below": 3, "write": "{step}.png", "picture": SIZE, **options}
    return isoblock.Analysis({"surface": [surface]})


def share_that_differs(one, other, rows=slice(CAPTION, None)):
    return (pixels(one)[rows] != pixels(other)[rows]).any(axis=2).mean()


def curved(shape):
    z, y, x = np.indices(shape)
    return {"nodes": [x + np.sin(y / 3), y + z / 4, z * 1.0]}


@pytest.mark.parametrize(
    ("shape", "places"),
    [
        ((20, 20, 20), {}),
        ((20, 20, 20), {"boundary": "periodic", "spacing": 0.1}),
        ((20, 20, 20), {"boundary": "closed", "spacing": -0.3}),
        ((20, 20, 20), {"spacing": (1, 0.3, 1), "origin": (1, 0, 0), "map": "cylindrical"}),
        ((20, 20, 20), curved((20, 20, 20))),
        ((20, 20), {"boundary": "periodic"}),
    ],
)
def test_only_the_surface_and_the_time_change(shape, places):
    centres = [[-99] * 3, [10] * 3, [19] * 3, [-99] * 3]
    with filming() as analysis:
        for step, centre in enumerate(centres):
            analysis.publish(f=ball(shape, centre[: len(shape)]), **places)
            analysis.execute(step, step / 4)
    assert share_that_differs("0.png", "3.png") == 0 < share_that_differs("0.png", "3.png", slice(CAPTION))
    for frame in "1.png", "2.png":
        # Where it is not coloured or beside that, each pixel of the box and its lettering is as it was.
        empty, drawn = pixels("0.png")[CAPTION:], pixels(frame)[CAPTION:]
        is_moved = (empty != drawn).any(axis=2) & (drawn.min(axis=2) == 255)
        assert share_that_differs("0.png", frame) > 0 and not is_moved.any()


@pytest.mark.parametrize("restart", [None, 2])
def test_the_colours_keep_the_first_range_that_is_one(restart):
    samples = ball()
    heights = np.indices(samples.shape)[0] * 1.0
    analysis = filming(carry=["a"])
    for step, carried in enumerate([0 * heights, heights, (heights + 7) / 2, 100 * heights]):
        if step == restart:
            analysis = filming(carry=["a"])
        analysis.publish(f=samples, a=carried)
        if step < 3:
            analysis.execute(step, step)
    with pytest.warns(UserWarning, match="4 to 10; option picture.range"), analysis:
        analysis.execute(3, 3)
    fixed = filming(carry=["a"], write="fixed.png", picture={**SIZE, "range": [4, 10]})
    with fixed:
        fixed.publish(f=samples, a=(heights + 7) / 2)
        fixed.execute(2, 2)
    assert Path("2.png").read_bytes() == Path("fixed.png").read_bytes()
    assert Path("0.png.range").read_text() == "isoblock-range 1\na\n1 4 10\n"


def test_a_run_from_the_start_chooses_anew():
    Path("0.png.range").write_text("isoblock-range 1\na\n0 -50 50\n")
    with filming(carry={"a": "z"}) as analysis:
        analysis.publish(f=ball())
        analysis.execute(0, 0)
    assert Path("0.png.range").read_text() == "isoblock-range 1\na\n0 4 10\n"
