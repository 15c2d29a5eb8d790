"""Renders the scene with no display, and checks the pictures."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image

NO_CONTEXT = 3
Picture = NDArray[np.int64]


def render(folder: Path, *options: str) -> list[Picture]:
    program = Path(os.environ["ISOBLOCK_BIN_DIR"]) / "viewer"
    command = [str(program), "--offscreen", "--width=321", "--height=200", f"--output={folder}", *options]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode == NO_CONTEXT:
        pytest.skip(run.stderr)
    assert run.returncode == 0, run.stderr
    return [np.asarray(Image.open(path).convert("RGB"), dtype=np.int64) for path in sorted(folder.iterdir())]


def covered(picture: Picture) -> NDArray[np.bool_]:
    return np.asarray(np.abs(picture - picture[0, 0]).sum(axis=2) > 12)


def test_frames_show_moving_shapes_of_many_colours(tmp_path: Path) -> None:
    first, second = render(tmp_path / "two", "--cells=64", "--frames=2", "--time=1", "--step=2")
    assert first.shape == (200, 321, 3)
    assert 0.05 < covered(first).mean() < 0.4
    hues = np.asarray(Image.fromarray(first.astype(np.uint8)).convert("HSV"))[covered(first), 0]
    assert (np.bincount(hues // 16) > 50).sum() >= 6
    assert (covered(first) != covered(second)).mean() > 0.01
    # Buffers that held another frame give the picture that new ones give.
    assert np.array_equal(second, render(tmp_path / "one", "--cells=64", "--time=3")[0])


def test_wireframe_and_camera_change_the_picture(tmp_path: Path) -> None:
    solid = covered(render(tmp_path / "solid", "--cells=16")[0])
    wires = covered(render(tmp_path / "wires", "--cells=16", "--wireframe")[0])
    turned = covered(render(tmp_path / "turned", "--cells=16", "--yaw=1")[0])
    assert (solid & ~wires).sum() > 0.05 * solid.sum() > 0
    assert (solid != turned).sum() > 0.3 * solid.sum()
