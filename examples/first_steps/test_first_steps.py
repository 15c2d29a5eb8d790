"""The page of first steps shows these files whole, and what their program prints."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
PROJECT = Path(__file__).parent / "project"
PAGE = (ROOT / "docs/first-steps.md").read_text(encoding="utf-8")


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("file", sorted(PROJECT.iterdir()), ids=lambda path: path.name)
def test_the_page_shows_the_file(file: Path) -> None:
    language = {".txt": "cmake", ".toml": "toml"}.get(file.suffix, "cpp")
    assert f"`{file.name}`:\n\n```{language}\n{file.read_text(encoding='utf-8')}```" in PAGE


def test_the_folder_compiles_by_itself(tmp_path: Path) -> None:
    folder = shutil.copytree(PROJECT, tmp_path / "droplets")
    (folder / "isoblock").symlink_to(ROOT)
    # The steps use neither, and looking for them is slow.
    without = ["-DISOBLOCK_WITH_HDF5=OFF", "-DISOBLOCK_WITH_MPI=OFF"]
    toml = f"-DISOBLOCK_TOML_INCLUDE_DIR={os.environ['TOML_INCLUDE_DIR']}"
    subprocess.run([os.environ["CMAKE"], "-B", "build", *without, toml], cwd=folder, check=True)
    # The library would take minutes, so only the reader's own file is compiled.
    inner = "CMakeFiles/droplets.dir/" if (folder / "build/build.ninja").exists() else ""
    build = [os.environ["CMAKE"], "--build", "build", "--target", f"{inner}main.cpp.o"]
    subprocess.run(build, cwd=folder, check=True)


def test_the_droplets_are_tracked_until_they_have_merged(tmp_path: Path) -> None:
    shutil.copy(PROJECT / "droplets.toml", tmp_path)
    program = Path(os.environ["ISOBLOCK_BIN_DIR"]) / "first_steps"
    printed = subprocess.run([program], cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert f"```text\n{printed}```" in PAGE
    times, counts = np.array(re.findall(r"time (.*), droplets: (.*)", printed), dtype=float).T

    out = tmp_path / "out"
    diameters = sorted(float(row["diameter"]) for row in rows(out / "drops.csv") if row["step"] == "0")
    assert diameters == pytest.approx(2 * (0.22 - 0.008 * np.arange(12))[::-1], abs=0.003)
    assert [row["event"] for row in rows(out / "events.csv")] == ["merge"] * int(counts[0] - counts[-1])
    steps = ElementTree.parse(out / "drops.pvd").iter("DataSet")
    assert [float(step.attrib["timestep"]) for step in steps] == pytest.approx(times)
    pixels = np.asarray(Image.open(out / "drops-020.png"))
    assert 0.03 < (pixels != pixels[0, 0]).any(axis=2).mean() < 0.7
