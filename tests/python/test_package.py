"""What a wheel holds, used away from the checkout. Its compiled part is this build's, not a second one."""

import inspect
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import isoblock
import pytest

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def test_a_wheel_works_by_itself(tmp_path):
    build_wheel = (
        "import sys, scikit_build_core.build as b; b.build_wheel(sys.argv[1], {'wheel.cmake': 'false'})"
    )
    run(sys.executable, "-c", build_wheel, tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob(f"isoblock-{isoblock.__version__}-*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path)
    build = Path(os.environ["ISOBLOCK_BIN_DIR"]).parent
    run(os.environ["CMAKE_COMMAND"], "--install", build, "--component", "python", "--prefix", tmp_path)
    assert (tmp_path / "isoblock/py.typed").exists() and (tmp_path / "isoblock/_core.pyi").exists()
    script = """
import sys, isoblock
kept = isoblock.Extractor(), isoblock.extract([0, 4], 1)  # alive at exit
print(isoblock._core.__file__, kept[1].vertices.item(), *sys.modules)
"""
    module, root, *imported = run(sys.executable, "-c", script, cwd=tmp_path).split()
    assert Path(module).parent == tmp_path / "isoblock" and root == "0.25"
    assert not {"cupy", "jax", "mpi4py", "pyvista", "torch", "trimesh", "xarray", "yt"} & set(imported)


@pytest.mark.parametrize(
    "name", [name for name in [*isoblock.__all__, "open"] if callable(getattr(isoblock, name))]
)
def test_public_names_have_docstrings_and_are_in_the_manual(name):
    value = getattr(isoblock, name)
    members = vars(value).items() if inspect.isclass(value) else []
    assert value.__doc__ and all(member.__doc__ for key, member in members if not key.startswith("_"))
    assert re.search(rf"`{name}\b|isoblock\.{name}\b", (ROOT / "docs/python.md").read_text())
