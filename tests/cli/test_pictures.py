"""The options of pictures, and the check of a device."""

import re
from pathlib import Path

import numpy as np
import pytest
from cli_support import distance, needs, refused, saved, succeed
from netcdf_files import Variable, netcdf


def picture(*options: object) -> bytes:
    two_balls = distance((12, 12, 24), (5.5, 5.5, 5.5))
    two_balls[:, :, 12:] = two_balls[:, :, :12]
    succeed("extract", saved(two_balls), "--level", "3,4", "--size", "200,150", "-o", "p.png", *options)
    return Path("p.png").read_bytes()


@needs("PNG")
def test_size_range_and_colouring_change_the_picture() -> None:
    plain = picture()
    assert plain[16:24] == (200).to_bytes(4, "big") + (150).to_bytes(4, "big")
    assert picture("--components", "--colour-by", "level") == plain
    by_field = picture("--field", "field.npy")
    pictures = [plain, picture("--components"), by_field, picture("--field", "field.npy", "--range", "0,20")]
    assert len(set(pictures)) == len(pictures)


@needs("PNG")
@needs("MPI")
def test_each_rank_draws_its_own_part() -> None:
    from PIL import Image

    job = ["extract", saved(distance((30, 20, 20), (14, 9.5, 9.5))), "--level", 8, "--size", "200,150"]
    succeed(*job, "-o", "alone.png")
    assert "on 3 ranks" in succeed(*job, "-o", "spread.png", ranks=3).stdout
    alone, spread = (np.asarray(Image.open(name), int) for name in ("alone.png", "spread.png"))
    assert (alone != spread).any(axis=2).mean() < 0.002 and np.abs(alone - spread).max() < 24


@needs("GLTF")
@needs("MESHOPT")
def test_a_simplified_glb() -> None:
    done = succeed(
        "extract", saved(distance((24,) * 3, (11.5,) * 3)), "--level", 10, "--simplify", 0.25, "-o", "a.glb"
    )
    triangles = int(re.findall(r"simplified to (\d+) triangles", done.stdout)[0])
    assert 0 < triangles < 1000 and f'"count":{3 * triangles},'.encode() in Path("a.glb").read_bytes()
    assert "3 axes" in refused("extract", saved(distance((4, 4), (0, 0))), "--level", 1, "--simplify", 1)


@needs("PNG")
def test_a_map_is_seen_from_the_south() -> None:
    ball = Variable("k lat lon", distance((9, 9, 9), (4, 4, 4)))
    file = netcdf("NetCDF-4", f=ball, lon=Variable("lon", range(9), units="degrees_east"))

    def seen(*view: str) -> bytes:
        succeed("extract", file, "--level", 3, "--size", "200,150", "-o", "p.png", *view)
        return Path("p.png").read_bytes()

    assert seen() == seen("--view=-70,25") != seen("--view=30,25")


@pytest.mark.parametrize(
    "option", [("--size", "8,100"), ("--size", "100"), ("--range", "2,1"), ("--colour-by", "component")]
)
def test_mistakes_name_their_option(option: tuple[str, str]) -> None:
    assert option[0] in refused("extract", saved(distance((4, 4), (0, 0))), "--level", 1, *option)


def test_the_check_passes_here() -> None:
    lines = succeed("check", "--points", 64).stdout.splitlines()
    assert [line.rpartition("; ")[2] for line in lines[1:]] == ["right"] * 4
    assert "points" in refused("check", "--points", 3)
