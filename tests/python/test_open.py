"""Files through the command line's readers."""

import pickle

import isoblock
import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose
from shapes import noise

X, Y = np.geomspace(1, 9, 11), np.arange(9.0)
FACES = np.arange(10) - 0.5


@pytest.fixture
def path(tmp_path):
    fields = {
        "T": (("time", "y", "x"), noise((2, 9, 11)), {"units": "K"}),
        "height": (("x", "y"), np.broadcast_to(Y, (11, 9))),
        "v": (("y_face", "x"), np.broadcast_to(2 * FACES[:, None], (10, 11))),
    }
    coords = {
        "x": ("x", X, {"units": "m"}),
        "y": Y,
        "y_face": ("y_face", FACES, {"axis": "Y"}),
        "time": [0.0, 1.0],
    }
    xarray.Dataset(fields, coords).to_netcdf(tmp_path / "a.nc")
    return tmp_path / "a.nc"


def test_a_dataset_has_its_places_and_others_are_carried(path):
    field = isoblock.open(path, "T", slice="1")
    carry = {
        "name": "height",
        "formula": "height + 0 * T",
        "field": isoblock.open(path, "height"),
        "staggered": "v / 2",
        "array": np.broadcast_to(Y[:, None], (9, 11)),
        "xarray": xarray.load_dataset(path).height[:, ::-1],
    }
    mesh = isoblock.extract(field, 0.5, carry=carry, dtype=float)
    expected = isoblock.extract(noise((2, 9, 11))[1], 0.5, coordinates=(X, Y), dtype=float)
    assert mesh.fingerprint() == expected.fingerprint()
    for values in mesh.attributes.values():
        assert_allclose(values, mesh.vertices[:, 1])
    assert (
        isoblock.extract(pickle.loads(pickle.dumps(field)), 0.5, dtype=float).fingerprint()
        == mesh.fingerprint()
    )
    assert not np.array_equal(mesh.draw(size=(300, 200)), expected.draw(size=(300, 200)))


def test_formulas_of_datasets(path):
    height, v = isoblock.open(path, "height"), isoblock.open(path, "v")
    for field in isoblock.open(path, "height + v"), isoblock.formula("a + b", a=height, b=v):
        assert_allclose(isoblock.extract(field, 7.5).vertices[:, 1], [2.5] * 11)
    table = isoblock.measure(height, 2.5, inside="below", integrals={"v": "v"}, fluxes={"up": ["0", v]})
    assert (table["v"], table["up"]) == (pytest.approx(40), pytest.approx(40))


def test_a_raw_file_takes_the_options_of_a_plan(tmp_path):
    noise().astype(">f4").tofile(tmp_path / "a.raw")
    places = {"spacing": (1, 2, 3), "boundary": "closed"}
    field = isoblock.open(tmp_path / "a.raw", shape=noise().shape, dtype=">f4", **places)
    expected = isoblock.extract(noise().astype("f4"), 0.5, **places)
    assert isoblock.extract(field, 0.5).fingerprint() == expected.fingerprint()


def test_a_file_is_published(path):
    analysis = isoblock.Analysis({"measure": {"field": "h", "below": 2.5}})
    analysis.publish(h=isoblock.open(path, "height"))
    assert analysis.execute(0, 0)["measure"]["area"] == pytest.approx(20)


def test_mistakes(path, tmp_path):
    with pytest.raises(FileNotFoundError):
        isoblock.open(tmp_path / "none.nc")
    for word, dataset, options in [
        ("height", "hight", {}),
        ("slice", "T", {"slise": "0"}),
        ("time", "T", {}),
    ]:
        with pytest.raises(ValueError, match=word):
            isoblock.open(path, dataset, **options)
    np.save(tmp_path / "b.npy", noise((9, 11)))
    with pytest.raises(ValueError, match="same places"):
        elsewhere = isoblock.open(tmp_path / "b.npy", spacing=2)
        isoblock.extract(isoblock.open(path, "height"), 1, carry={"b": elsewhere})
