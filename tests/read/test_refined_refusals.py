"""Refined files that are damaged, or that cannot be joined."""

import random
from pathlib import Path

import h5py
import numpy as np
import pytest
from read_support import refusal, run
from refined_files import WRITERS, Run, members, records, write_amrex, write_athena

PLANE = Run(root=(12, 8, 1))


def rewrite(name, change):
    """Changes a dataset, or with @ before the last part, an attribute. None deletes it."""
    with h5py.File("run", "a") as file:
        owner, _, attribute = name.partition("@")
        holder, key = (file[owner or "/"].attrs, attribute) if attribute else (file, name)
        old = np.array(holder.pop(key)) if key in holder else None
        if change:
            holder[key] = change(old)


@pytest.mark.parametrize(
    ("kind", "name", "change", "reason"),
    [
        ("Athena", "@RootGridSize", None, "without its mesh data"),
        ("Athena", "@RootGridSize", lambda old: old + 1, "do not divide"),
        ("Athena", "Levels", lambda old: old[:-1], "holds 11 of its 12 blocks"),
        ("Athena", "LogicalLocations", lambda old: old[:-1], "'LogicalLocations' has"),
        ("Athena", "Levels", lambda old: old + 99, "level is 99"),
        ("Athena", "Levels", lambda old: 0 * old, "does not lie within the domain"),
        ("Athena", "prim", lambda old: old[:, :-1], "does not fit its blocks"),
        ("Athena", "B", None, "no dataset 'B'"),
        ("Athena", "x2f", lambda old: old[:, :-1], "'x2f' does not hold"),
        ("Athena", "@RootGridX1", lambda old: old * [np.nan, 1, 1], "option index_space"),
        ("Parthenon", "Info@ComponentNames", lambda _: ["rho"], "too few components"),
        ("Parthenon", "cons", lambda old: old[:, :1], "does not fit its blocks"),
        ("Parthenon", "Info@RootGridDomain", lambda old: old[:6], "'RootGridDomain' has 6 numbers"),
        ("FLASH", "node type", lambda old: old[1:], "'node type' has 13 rows"),
        ("FLASH", "node type", lambda old: old + 1, "no box"),
        ("FLASH", "refine level", lambda old: np.minimum(old, 2), "lattice"),
        ("FLASH", "bounding box", lambda old: old**2, "lattice"),
        ("FLASH", "rho ", lambda old: old[:-1], "'rho ' has 13 blocks"),
        ("FLASH", "logical scalars", lambda _: records({"corners": 1}, "i4"), "corners"),
        ("Chombo", "level_1/data:datatype=0", lambda old: old[:-1], "too short"),
        ("Chombo", "level_1/data:offsets=0", lambda old: 2 * old, "not cell-centred"),
        ("FLASH", "rho ", lambda old: old[:, :, :-1], "3 cells along y"),
        ("FLASH", "integer scalars", lambda _: records({"globalnumblocks": 15}, "i4"), "14 of its 15"),
        ("Chombo", "level_1/boxes", lambda old: old[:-1], "damaged"),
        ("Chombo", "level_2/boxes", lambda old: old[:0], "values and no boxes"),
        ("Chombo", "level_1/data:datatype=0", lambda old: np.append(old, 1), "longer than its boxes"),
        ("Chombo", "level_2", None, "no group 'level_2'"),
        ("Chombo", "@component_1", None, "'component_1'"),
        ("Chombo", "level_1@prob_domain", lambda old: members(old.dtype.names, (0, 0, 23, 31)), "alike"),
    ],
)
def test_a_damaged_file(kind, name, change, reason):
    WRITERS[kind]("run", PLANE)
    rewrite(name, change)
    message = refusal("run")
    assert f"the {kind} file 'run'" in message
    assert reason in message


@pytest.mark.parametrize("kind", ["Athena", "Parthenon", "FLASH", "Chombo"])
def test_a_file_that_is_cut_off(kind):
    WRITERS[kind]("run", PLANE)
    Path("run").write_bytes(Path("run").read_bytes()[:-100])
    assert "cut off" in refusal("run", dataset="rho")


@pytest.mark.parametrize("name", ["Header", "Level_1/Cell_H", "Level_0/Cell_D_00000", "Level_1/Cell_D_00001"])
def test_a_plotfile_with_a_part_cut_off_or_missing(name):
    write_amrex("run", PLANE)
    part = Path("run", name)
    whole = part.read_bytes()
    for kept in (len(whole) - 14, len(whole) // 2, 20):
        part.write_bytes(whole[:kept])
        assert "cut off" in refusal("run", dataset="rho")
    part.unlink()
    assert ("directory" if name == "Header" else name) in refusal("run", dataset="rho")


def test_a_plotfile_with_any_one_word_changed_is_read_or_refused():
    write_amrex("run", Run(root=(6, 4, 1), ratios=(2,)))
    generator = random.Random(5)
    refused = 0
    for _ in range(120):
        part = Path("run", generator.choice(["Header", "Level_0/Cell_H", "Level_1/Cell_H"]))
        whole = part.read_text()
        at = generator.choice([n for n, letter in enumerate(whole) if letter.isdigit()])
        word = generator.choice(["", "-1", "0", "7", "99999999999", "1e300", "x", "(", "\n"])
        part.write_text(whole[:at] + word + whole[at + 1 :])
        refused += "error" in run("list", "run", dataset="rho")
        part.write_text(whole)
    assert 20 < refused < 120


def test_nodal_data_are_refused():
    write_amrex("run", PLANE)
    listing = Path("run/Level_0/Cell_H")
    listing.write_text(listing.read_text().replace("(0,0))", "(1,1))"))
    assert "not cell-centred" in refusal("run", dataset="rho")


def test_ratios_that_are_no_powers_of_one():
    WRITERS["Chombo"]("run", Run(root=(12, 8, 1), ratios=(2, 3)))
    assert "1, 2, 6 times as fine" in refusal("run", dataset="rho")


def test_a_plotfile_that_is_not_refined_along_z_has_its_root_grid():
    class Layered(Run):
        def split(self, level):
            return [2**level, 2**level, 1]

    write_amrex("run", Layered())
    assert "option max_level = 0" in refusal("run", dataset="rho")
    assert run("read", "run", dataset="rho", max_level=0)["levels"] == [0]


def test_sums_of_blocks_behind_one_another():
    write_athena("run", Run())
    for name in ("prim", "B"):
        rewrite(name, lambda old: old.sum(axis=2, keepdims=True))
    rewrite("x3f", lambda old: old[:, [0, -1]])
    rewrite("@MeshBlockSize", lambda _: [4, 4, 1])
    assert "summed" in refusal("run", dataset="rho")


@pytest.mark.parametrize("kind", ["Athena", "Parthenon", "FLASH"])
def test_leaves_cannot_be_left_out(kind):
    WRITERS[kind]("run", PLANE)
    assert "would leave holes" in refusal("run", dataset="rho", max_level=1)
    assert "0 or more" in refusal("run", dataset="rho", max_level=-1)
    assert "error" not in run("read", "run", dataset="rho", max_level=2)


def test_choosing_a_variable():
    write_athena("run", Run(), "spherical_polar")
    assert "choose one with option dataset: 'rho', 'mass fraction', 'p'" in refusal("run")
    assert "no variable 'T'; its variables are 'rho'" in refusal("run", dataset="T")
    assert "no variable 'prim'" in refusal("run", dataset="prim")
    assert "option slice" in refusal("run", dataset="rho", slice="0")
    assert "option index_space" in refusal("run", dataset="rho", spacing="1,1,1")
