"""After a regrid of many blocks, other threads plan them while the steps run."""

import itertools

import isoblock
import numpy as np
import pytest

WIDTH = 4


def refined(random, dimension, boundary):
    """Noise on blocks of three levels, anew for each call."""
    roots = {2: 10, 3: 4}[dimension]
    blocks = [(np.array(place) * WIDTH, 0) for place in np.ndindex((roots,) * dimension)]
    leaves = []
    while blocks:
        lower, level = blocks.pop()
        if level == 2 or random.random() > 0.3:
            leaves.append((lower, level))
        else:
            blocks += [
                (2 * lower + step, level + 1) for step in itertools.product((0, WIDTH), repeat=dimension)
            ]
    assert len(leaves) >= 128
    lowers, levels = zip(*leaves, strict=True)
    arrays = random.random((len(leaves), *(WIDTH,) * dimension))
    cells = (roots * WIDTH,) * dimension
    return lambda: isoblock.blocks(arrays, lowers, cells=cells, refinement=levels, boundary=boundary)


@pytest.mark.parametrize("boundary", ["periodic", "closed"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_each_step_gives_what_single_calls_give(dimension, boundary):
    random = np.random.default_rng(dimension)
    step = {"field": "f", "below": 0.2}
    analysis = isoblock.Analysis({"measure": step, "surface": step, "bodies": {**step, "track": True}})
    for time in range(3):
        field = refined(random, dimension, boundary)
        analysis.publish(f=field())
        results = analysis.execute(time, time)
        mesh = isoblock.extract(field(), 0.2)
        assert np.array_equal(analysis.mesh("surface").vertices, mesh.vertices)
        assert np.array_equal(analysis.mesh("surface").simplices, mesh.simplices)
        volume = isoblock.measure(field(), 0.2, inside="below").volume
        assert results["measure"]["volume" if dimension == 3 else "area"][0] == volume
        assert np.array_equal(results["bodies"]["volume"], isoblock.bodies(field(), below=0.2)["volume"])
