"""Other fields on a field's samples: reversed, staggered, or with fewer axes."""

import h5py
import numpy as np
import pytest
from netcdf_files import Variable, each_kind, netcdf
from read_support import DATA, needs_data, read, refusal, values_of

X, Y, Z = np.array([1.0, 2, 4, 7, 9]), np.array([0.0, 2, 4, 6]), np.array([5.0, 3, 2])


def ramp(z, y, x):
    return 100 * z[:, None, None] + 10 * y[:, None] + x


def on_grids(kind, x=X, y=Y, z=Z):
    """The ramp as `f` on X, Y and Z, and transposed as `g` on these."""
    scales = {"x": X, "y": Y, "z": Z, "xs": x, "ys": y, "zs": z}
    arrays = {name: Variable(name, positions, axis=name[0]) for name, positions in scales.items()}
    return netcdf(kind, f=Variable("z y x", ramp(Z, Y, X)), g=Variable("xs ys zs", ramp(z, y, x).T), **arrays)


@each_kind
@pytest.mark.parametrize(
    ("grid", "is_averaged"),
    [
        ({"x": X[::-1], "z": Z[::-1]}, False),
        ({"y": np.arange(-3.0, 9)}, False),
        ({"x": np.array([0.5, 1.5, 3, 5.5, 8, 10]), "y": np.arange(7.0, -2, -2)}, True),
        ({"y": Y + 1, "z": np.array([4, 2.5])}, True),
    ],
)
def test_a_companion_is_brought_to_the_samples(kind, grid, is_averaged):
    file = on_grids(kind, **grid)
    for options in {}, {"slice": "1,1:", "step": 2}:
        other = read(file, dataset="f", companion="g", **options)
        np.testing.assert_allclose(values_of(other), values_of(read(file, dataset="f", **options)))
    assert len(read(file, dataset="f", companion="g")["notes"]) == is_averaged


@each_kind
@pytest.mark.parametrize("y", [Y + 0.2, Y + 3, 1000 * Y])
def test_a_companion_that_lies_elsewhere_is_refused(kind, y):
    file = on_grids(kind, y=y)
    assert "along axis 1 it has no sample" in refusal(file, dataset="f", companion="g")
    by_index = read(file, dataset="f", companion="g", index_space=True)
    np.testing.assert_array_equal(values_of(by_index), ramp(Z, y, X))


@each_kind
def test_staggering_goes_round_the_globe(kind):
    lon, lon_u = Variable("lon", [0.0, 90, 180, 270]), Variable("lon_u", [-135.0, -45, 45, 135])
    file = netcdf(kind, f=Variable("lon", Y), u=Variable("lon_u", [1.0, 2, 4, 8]), lon=lon, lon_u=lon_u)
    assert list(values_of(read(file, dataset="f", companion="u"))) == [3, 6, 4.5, 1.5]


def test_plain_arrays_are_matched_by_their_shapes():
    cube = np.arange(27.0).reshape(3, 3, 3)
    np.save("f", cube)
    faces = ramp(Z, Y, X[:3])
    for other, expected in [
        (faces, (faces[:, 1:] + faces[:, :-1]) / 2),
        (cube[1], cube[1]),
        (cube[:, :1, :1],) * 2,
    ]:
        np.save("g", np.asfortranarray(other))
        np.testing.assert_array_equal(
            values_of(read("f.npy", companion="g.npy")), np.broadcast_to(expected, cube.shape)
        )
    for shape in (3, 2, 3), (3, 5, 3), (4,), (2, 3, 3, 3), (0,):
        np.save("g", np.ones(shape))
        assert "does not fit" in refusal("f.npy", companion="g.npy")
    np.save("f", np.ones((3, 3, 5)))
    np.save("g", Z)
    assert "not clear which" in refusal("f.npy", companion="g.npy")


@each_kind
def test_a_mask_is_broadcast_by_its_dimensions(kind):
    mask = np.arange(9).reshape(3, 3)
    others = {"mask": Variable("i k", mask), "band": Variable("n", mask[0])}
    file = netcdf(kind, f=Variable("k j i", np.ones((3, 3, 3))), **others)
    np.testing.assert_array_equal(
        values_of(read(file, dataset="f", companion="mask")), np.stack([mask.T] * 3, 1)
    )
    assert "does not fit" in refusal(file, dataset="f", companion="band")


@each_kind
def test_another_curvilinear_grid_is_refused(kind):
    j, i = np.indices((3, 4)) * 1.0
    nodes = {"tlon": i + j, "tlat": j, "ulon": i + j + 0.5, "ulat": j + 0.5}
    fields = {name: Variable("j i", i, coordinates=f"{name}lon {name}lat") for name in "tu"}
    file = netcdf(kind, **fields, **{name: Variable("j i", values) for name, values in nodes.items()})
    assert "another curvilinear grid" in refusal(file, dataset="t", companion="u")


@needs_data
def test_real_staggered_fields():
    u = values_of(read(DATA / "roms_his.nc", dataset="temp", slice="1", companion="u"))
    field = values_of(read(DATA / "openpmd_warp_2d.h5", dataset="rho", companion="E/z"))
    with h5py.File(DATA / "roms_his.nc") as roms, h5py.File(DATA / "openpmd_warp_2d.h5") as warp:
        np.testing.assert_allclose(u[..., 1:-1], (roms["u"][1, ..., 1:] + roms["u"][1, ..., :-1]) / 2)
        stored = warp["data/255/fields/E/z"][...].T
        np.testing.assert_allclose(field[1:], (stored[1:] + stored[:-1]) / 2, atol=1e-12 * stored.max())
