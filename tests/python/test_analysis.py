"""Plans, from a simulation in Python."""

import gc

import isoblock
import numpy as np
import pandas
import pytest
from shapes import ball, octants

SAMPLES = ball((16, 16, 16))
MEASURE = {"measure": {"field": "r", "below": 4.5}}


def volume(analysis, step=0):
    return analysis.execute(step, step)["measure"]["volume"].item()


def volume_of(samples, **places):
    return pytest.approx(isoblock.measure(samples, 4.5, inside="below", **places).volume)


def test_a_plan_from_a_file_gives_tables_files_and_a_mesh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plan.toml").write_text("""
        [[surface]]
        name = "skin"
        field = "r"
        below = [3.5, 4.5]
        carry = ["T"]
        normals = true
        components = true
        every = 2
        write = "skin.pvd"

        [[measure]]
        name = "drops"
        field = "r"
        below = 4.5
        integrals = { mass = "T" }
        write = "drops.csv"
    """)
    analysis = isoblock.Analysis(tmp_path / "plan.toml")
    analysis.publish(r=SAMPLES, T=np.full(SAMPLES.shape, 3), spacing=0.5)
    gc.collect()
    first, second = analysis.execute(0, 0.0), analysis.execute(1, 0.25)
    expected = isoblock.extract(SAMPLES, [3.5, 4.5], spacing=0.5, normals=True)
    assert set(first) == {"skin", "skin.components", "drops"} and list(second) == ["drops"]
    assert second["drops"]["mass"] == pytest.approx(3 * expected.level(1).measure())
    assert analysis.result("skin")["components"].tolist() == [1, 1]
    mesh = analysis.mesh("skin")
    assert mesh.fingerprint() == expected.fingerprint() and np.allclose(mesh.normals, expected.normals)
    assert np.allclose(mesh.attributes["T"], 3) and mesh.components().count == 2
    both = pandas.concat([results["drops"].to_pandas() for results in (first, second)], ignore_index=True)
    pandas.testing.assert_frame_equal(pandas.read_csv("drops.csv"), both, check_dtype=False)
    analysis.flush()
    assert isoblock.Series("skin.pvd").times() == [0]
    with pytest.raises(KeyError, match="there is drops"):
        second["skin"]


def test_a_dict_takes_numpys_numbers_and_paths(tmp_path):
    path = tmp_path / 'a "b"\\é.csv'
    step = {"field": "r - c", "below": np.float32([0, 1]), "every": np.int8(2), "write": path, "name": None}
    analysis = isoblock.Analysis({"parameters": {"c": np.array(1.0)}, "measure": [step]})
    analysis.publish(r=SAMPLES)
    analysis.set(c=np.float32(3.5))
    assert analysis.execute(0, 0)["measure"]["volume"][1] == volume_of(SAMPLES) and path.exists()
    assert [analysis.is_due(step, step) for step in (1, 2)] == [False, True] and not analysis.execute(1, 1)


@pytest.mark.parametrize("dtype", ["f8", "f2"], ids=["in place", "converted"])
def test_each_step_sees_the_arrays_as_they_are(dtype):
    analysis, samples = isoblock.Analysis(MEASURE), SAMPLES.astype(dtype)
    analysis.publish(r=samples)
    assert volume(analysis) == volume_of(samples)
    samples += 1
    assert volume(analysis, 1) == volume_of(samples)


def test_plain_arrays_take_the_places_before_or_beside_them():
    arrays, lower = octants(SAMPLES)
    analysis = isoblock.Analysis(MEASURE)
    analysis.publish(r=arrays, other=isoblock.blocks(arrays, lower, cells=(16,) * 3, spacing=2))
    assert volume(analysis) == volume_of(SAMPLES, spacing=2)
    analysis.publish({"r": [array + 1 for array in arrays]})
    assert volume(analysis, 1) == volume_of(SAMPLES + 1, spacing=2)
    nodes = 3 * np.indices(SAMPLES.shape)
    analysis.publish(other=SAMPLES, nodes=nodes)
    with pytest.raises(ValueError, match="publish it again"):
        volume(analysis, 2)
    analysis.publish(r=SAMPLES)
    assert volume(analysis, 3) == volume_of(SAMPLES, spacing=3)


def test_a_remark_is_a_warning_at_the_callers_line(tmp_path):
    analysis = isoblock.Analysis({"surface": {"field": "r", "below": 4.5, "write": tmp_path / "last.ply"}})
    analysis.publish(r=SAMPLES)
    analysis.execute(0, 0)
    with pytest.warns(UserWarning, match="last step only") as caught:
        analysis.execute(1, 1)
    assert caught[0].filename == __file__


def test_mistakes():
    with pytest.raises(ValueError, match=r"measure\[0\].*belw.*below"):
        isoblock.Analysis({"measure": [{"field": "r", "belw": 1}]})
    with pytest.raises(TypeError, match=r"measure\.below"):
        isoblock.Analysis({"measure": {"below": object()}})
    with pytest.raises(FileNotFoundError):
        isoblock.Analysis("no such plan.toml")
    analysis = isoblock.Analysis(MEASURE)
    with pytest.raises(ValueError, match="nothing was published"):
        analysis.execute(0, 0)
    with pytest.raises(TypeError, match=r"\[fields\]"):
        analysis.publish(r=isoblock.formula("2 * a", a=SAMPLES))
    with pytest.raises(ValueError, match="'b'"):
        analysis.publish(r=SAMPLES, b=SAMPLES[1:])
    with pytest.raises(ValueError, match="parameter"):
        analysis.set(c=1)
    analysis.publish(rr=SAMPLES)
    with pytest.raises(ValueError, match="'r'"):
        analysis.execute(0, 0)
    analysis.publish(r=SAMPLES)
    assert volume(analysis) == volume_of(SAMPLES)


def test_a_table():
    table = isoblock.measure([0, 100], np.arange(20) + 0.5, inside="below")
    assert len(table) == 20 and list(dict(table)) == table.columns == [
        "level",
        "roots",
        "length",
        "centroid_x",
    ]
    lines = repr(table).splitlines()
    assert lines[:2] == ["level  roots  length  centroid_x", "  0.5      1   0.005      0.0025"]
    assert len(lines) == 13 and lines[-1] == "[20 rows]"
    with pytest.raises(KeyError, match="level, roots"):
        table["mass"]
