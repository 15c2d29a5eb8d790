"""Fields whose nodes are stored arrays."""

import numpy as np
import pytest
from cli_support import mesh_of, needs, refused, report, reports, signed_volume, stored

SHAPE = (30, 33, 36)
OPTIONS = ("--dataset", "f", "--coordinates", "x,y,z")


def sector(hand: float = 1, offset: float = 0) -> list[np.ndarray]:
    """A stretched part of a cylinder, round the point (2, 0, 0)."""
    k, j, i = np.meshgrid(*(np.linspace(0, 1, count) for count in SHAPE), indexing="ij")
    radius, angle = 1 + 1.4 * i + 0.6 * i * i, 1.2 * j - 0.6
    return [offset + radius * np.cos(angle), hand * radius * np.sin(angle), 2 * k - 1 + 0.1 * i]


def file_of(values: np.ndarray, nodes: list[np.ndarray]) -> str:
    for name, coordinate in zip("xyz", nodes, strict=True):
        stored(coordinate, name)
    return stored(values)


def ball(nodes: list[np.ndarray]) -> np.ndarray:
    return np.sqrt((nodes[0] - 2) ** 2 + nodes[1] ** 2 + nodes[2] ** 2)


@pytest.mark.parametrize("hand", [1, -1])
def test_a_ball_faces_outwards_in_either_hand(hand: float) -> None:
    nodes = sector(hand)
    mesh = mesh_of(file_of(ball(nodes), nodes), *OPTIONS, "--level", 0.7, "--normals")
    assert signed_volume(mesh) == pytest.approx(4 / 3 * np.pi * 0.7**3, rel=0.02)
    outwards = (mesh["points"] - [2, 0, 0]) / 0.7
    assert np.abs(np.linalg.norm(outwards, axis=1) - 1).max() < 0.01
    assert np.abs(mesh["Normals"] - outwards).max() < 0.02


def test_a_linear_field_has_its_plane_and_its_normal() -> None:
    nodes = sector()
    mesh = mesh_of(file_of(0.6 * nodes[0] + 0.8 * nodes[2], nodes), *OPTIONS, "--level", 1.2, "--normals")
    assert np.abs(mesh["points"] @ [0.6, 0, 0.8] - 1.2).max() < 1e-12
    assert np.abs(mesh["Normals"] - [0.6, 0, 0.8]).max() < 1e-9


@pytest.mark.parametrize("more", [(), ("--boundary", "closed"), ("--slice", "::-1,2:,::2")])
@pytest.mark.parametrize("ranks", [0, pytest.param(3, marks=needs("MPI"))])
def test_slabs_and_ranks_give_the_same_surface(more: tuple[str, ...], ranks: int) -> None:
    nodes = sector(-1)
    command = (file_of(ball(nodes), nodes), *OPTIONS, "--level", 0.95, "--components", *more)
    whole = report(*command)
    (parted,) = reports(*command, "--memory", "2M", ranks=ranks)
    for key in ("vertices", "fingerprint", "components"):
        assert parted[key] == whole[key]
    assert whole["measure"] == pytest.approx(4 * np.pi * 0.95**2, rel=0.1)


def test_nodes_may_be_missing_where_the_surface_is_not() -> None:
    nodes = sector()
    values = ball(nodes)
    nodes[0][0, 0, 0] = np.nan
    file = file_of(values, nodes)
    assert report(file, *OPTIONS, "--level", 0.7)["measure"] == pytest.approx(4 * np.pi * 0.49, rel=0.02)
    assert "--index-space" in refused("extract", file, *OPTIONS, "--level", values[0, 0, 0] - 0.01)


def test_far_nodes_need_double_and_periodic_ones_must_meet() -> None:
    file = file_of(ball(sector()), sector(offset=1e6))
    assert "--precision double" in refused("extract", file, *OPTIONS, "--level", 0.7, "--precision", "float")
    assert "periodic" in refused("extract", file, *OPTIONS, "--level", 0.7, "--boundary", "periodic")
