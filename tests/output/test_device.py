"""A plan on a GPU writes what it writes on the host."""

import importlib
from pathlib import Path

import isoblock
import numpy as np
import pytest
from shapes import ball
from surfaces import has, needs, pixels


def run(folder, library, is_curved):
    files = ["run.pvd", "{step}.png", *(["{step}.glb"] if has("GLTF") else [])]
    step = {"field": "f", "below": 4}
    surface = {**step, "bodies": "bodies", "write": [f"{folder}/{name}" for name in files]}
    fewer = {**step, "name": "fewer", "carry": ["f"], "write": f"{folder}/fewer.pvd"}
    if has("MESHOPT"):
        fewer["simplify"] = 0.25
    z, y, x = np.indices((24, 24, 24), dtype=float)
    places = {"nodes": [library.asarray(axis) for axis in (x + y / 4, y, z)]} if is_curved else {}
    with isoblock.Analysis({"bodies": {**step, "track": True}, "surface": [surface, fewer]}) as analysis:
        for time in range(3):
            samples = np.minimum(ball(x.shape, (6 + time, 7, 8)), ball(x.shape, (17, 16, 15)))
            analysis.publish(f=library.asarray(samples), **places)
            analysis.execute(time, time)
    return sorted(Path(folder).rglob("*.vtp"))


@needs("PNG")
@pytest.mark.parametrize("is_curved", [False, True])
def test_the_same_files(is_curved):
    on_host = run("host", np, is_curved)
    on_device = run("device", importlib.import_module("cupy"), is_curved)
    assert len(on_host) == 2 * 3
    assert [path.read_bytes() for path in on_device] == [path.read_bytes() for path in on_host]
    assert (np.abs(pixels("device/2.png") - pixels("host/2.png")) > 8).any(axis=2).mean() < 1e-3
    if has("GLTF"):
        assert Path("device/2.glb").read_bytes() == Path("host/2.glb").read_bytes()
