"""Refined files that move the nodes of their grid."""

from pathlib import Path

import numpy as np
import pytest
from read_support import DATA, array_of, listed, needs_data, read, refusal
from refined_files import (
    Run,
    add_amrex_displacements,
    add_parthenon_positions,
    displacement,
    write_amrex,
    write_parthenon,
)

RUNS = pytest.mark.parametrize("root", [(12, 8, 4), (12, 8, 1)], ids=["3D", "2D"])


def check_centres(run, **options):
    even = [np.linspace(run.lower[a], run.upper[a], 2 * run.root[a] + 1)[1::2] for a in range(3)]
    x = np.meshgrid(*even, indexing="ij")
    for step, part in ("", slice(None)), (3, slice(1, None, 3)):
        nodes = listed("run", step=step, **options)["nodes"]
        assert len(nodes) == run.dimension
        for a, found in enumerate(nodes):
            expected = np.squeeze(x[a] + displacement(a, *x))[(part,) * run.dimension]
            np.testing.assert_allclose(array_of(found, expected.shape), expected)


@RUNS
def test_a_plotfile_over_terrain(root):
    run = Run(root=root)
    write_amrex("run", run)
    add_amrex_displacements("run", run)
    message = refusal("run", dataset="rho")
    assert "option max_level = 0" in message
    assert "option index_space" in message
    check_centres(run, max_level=0)
    assert "option index_space" in refusal("run", dataset="rho", max_level=0, origin="0")
    assert listed("run", index_space=True)["nodes"] == []
    Path("run/Level_1/Nu_nd_D_00000").unlink()
    assert "missing" in refusal("run", dataset="rho")


def test_nodes_that_stay_in_place_are_no_obstacle_to_levels():
    write_amrex("run", Run())
    add_amrex_displacements("run", Run(), scale=0)
    write_parthenon("other", Run())
    add_parthenon_positions("other", Run(), scale=0)
    for file in listed("run"), listed("other"):
        assert (file["levels"], file["nodes"]) == ([0, 1, 2], [])


def write_xdmf(source):
    Path("run.xdmf").write_text(
        f'<Geometry GeometryType="X">\n<DataItem>\nrun:/{source}\n</DataItem>\n</Geometry>\n'
    )


@RUNS
@pytest.mark.parametrize("ghosts", [0, 2])
def test_parthenons_own_node_positions(root, ghosts):
    run = Run(root=root, ratios=(), ghosts=ghosts)
    write_parthenon("run", run)
    add_parthenon_positions("run", run)
    assert "option coordinates = nodes" in refusal("run", dataset="rho")
    assert "one variable" in refusal("run", dataset="rho", coordinates="p")
    check_centres(run, coordinates="nodes")
    assert listed("run", coordinates="Locations")["nodes"] == []
    write_xdmf("nodes")
    check_centres(run)
    check_centres(run, coordinates="nodes")
    write_xdmf("Locations/x")
    assert listed("run")["nodes"] == []


def test_parthenons_own_node_positions_on_several_levels():
    write_parthenon("run", Run())
    add_parthenon_positions("run", Run())
    write_xdmf("nodes")
    assert "cannot be joined; option index_space" in refusal("run", dataset="rho")


@needs_data
def test_the_height_of_each_cell_over_real_terrain():
    file = read(DATA / "erf_terrain_plt", dataset="z_phys")
    heights = array_of(file["nodes"][2], [40, 8, 79])
    for box, samples in zip(file["boxes"], file["samples"], strict=True):
        cells = tuple(slice(low, low + n) for low, n in zip(box["lower"], box["cells"], strict=True))
        np.testing.assert_allclose(heights[cells], array_of(samples, box["cells"]), atol=1e-9)
