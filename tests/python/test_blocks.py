"""Many arrays as one field."""

import isoblock
import numpy as np
import pytest
from shapes import ball, is_closed, octants, signed_volume

SAMPLES = ball((16, 16, 16), (7, 7.5, 8.2))


def test_blocks_give_the_surface_of_the_whole():
    arrays, lower = octants(SAMPLES)
    whole = isoblock.extract(SAMPLES, 5.5, origin=0.5)
    for given in arrays, np.stack(arrays), (array.astype(">f8") for array in arrays):
        assert (
            isoblock.extract(isoblock.blocks(given, lower, cells=(16,) * 3), 5.5).fingerprint()
            == whole.fingerprint()
        )


def test_padding_is_not_read_and_values_are_carried():
    arrays, lower = octants(SAMPLES)
    padded = [np.pad(array.T, [(2, 2), (1, 1), (0, 0)], constant_values=np.nan) for array in arrays]
    field = isoblock.blocks(padded, np.array(lower), cells=(16,) * 3, axes="xyz", padding=(2, 1, 0))
    mesh = isoblock.extract(field, 5.5, normals=True, carry={"twice": [2 * array for array in padded]})
    assert mesh.fingerprint() == isoblock.extract(SAMPLES, 5.5, origin=0.5).fingerprint()
    assert np.allclose(mesh.attributes["twice"], 11)


def test_padding_that_is_left_out_is_refused():
    with pytest.raises(ValueError, match="padding=2"):
        isoblock.blocks([np.pad(SAMPLES, 2)], [(0, 0, 0)], cells=(16,) * 3)


def test_cells_reach_the_wall():
    field = isoblock.blocks([np.zeros((16,) * 3)], [(0, 0, 0)], cells=(16,) * 3, spacing=1 / 16)
    assert isoblock.measure(field, 1, inside="below").volume == pytest.approx(1)


def test_node_centred_blocks_share_their_last_samples():
    samples = ball((9, 17))
    field = isoblock.blocks(
        [samples[:, :9], samples[:, 8:]], [(0, 0), (8, 0)], cells=(16, 8), centring="node"
    )
    assert isoblock.extract(field, 3.5).fingerprint() == isoblock.extract(samples, 3.5).fingerprint()


def test_stitched_levels_give_a_closed_surface():
    fine = ball((32, 32, 16), (14.5, 15.5, 0.9)) / 2
    layout = {"cells": (16, 16, 16), "refinement": [0, 1], "spacing": 0.1}
    stitched = isoblock.blocks([SAMPLES, fine], [(0, 0, 0), (16, 0, 0)], **layout)
    mesh = isoblock.extract(stitched, 5.5)
    assert is_closed(mesh) and signed_volume(mesh) == pytest.approx(4 / 3 * np.pi * 0.55**3, rel=0.02)
    assert isoblock.measure(stitched, 5.5, inside="below").volume == pytest.approx(
        signed_volume(mesh), rel=1e-5
    )
    assert not is_closed(
        isoblock.extract(
            isoblock.blocks([SAMPLES, fine], [(0, 0, 0), (16, 0, 0)], seams="open", **layout), 5.5
        )
    )


def test_no_blocks_give_an_empty_mesh():
    assert isoblock.extract(isoblock.blocks([], [], cells=(4, 4)), 0).vertices.shape == (0, 2)
