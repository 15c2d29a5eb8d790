"""The series in files/ were written by release 0.1.0. They must open and carry on."""

import shutil
from pathlib import Path

import pytest
from test_series import Steps, arguments, assert_holds, assert_opens_in_pyvista
from vtk_files import HAS_HDF5, write

STORED: Steps = {0.1: [5, 0, 4], 2: [0], 3: [6]}


@pytest.mark.parametrize("name", ["run.pvd", "run.vtkhdf"] if HAS_HDF5 else ["run.pvd"])
def test_carries_on(name: str, tmp_path: Path) -> None:
    index = shutil.copytree(Path(__file__).parent / "files", tmp_path / "files") / name
    assert_holds(index, STORED)
    # Enough for a .vtkhdf series to join the old steps with new ones.
    later: Steps = {at: [4, at] for at in range(4, 20)}
    assert "back in time" not in write(*arguments(index, later))
    assert_holds(index, STORED | later)


@pytest.mark.parametrize("writers", [1, 2])
def test_the_steps_of_one_process_change_their_form(writers: int, tmp_path: Path) -> None:
    index = shutil.copytree(Path(__file__).parent / "files", tmp_path / "files") / "run.pvd"
    # Without its first step, it is what one process wrote.
    index.write_text("".join(line for line in index.read_text().splitlines(True) if "000000/" not in line))
    later: Steps = {4: [5] * writers}
    write(*arguments(index, later))
    steps: Steps = {2: STORED[2], 3: STORED[3], **later}
    assert_holds(index, steps)
    assert_opens_in_pyvista(index, steps)
