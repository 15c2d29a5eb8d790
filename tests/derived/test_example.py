import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/vortex_tubes/taylor_green.py"


@pytest.mark.skipif(os.environ.get("ISOBLOCK_HAS_PNG") != "1", reason="built without PNG")
def test_the_vortex_breaks_up_into_tubes(tmp_path):
    python = Path(os.environ["ISOBLOCK_BIN_DIR"]) / "python"
    command = [python if python.exists() else sys.executable, EXAMPLE, "--size", "32", "--until", "4"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=100)
    with (tmp_path / "out/cores.csv").open() as table:
        rows = list(csv.DictReader(table))
    # At first Q is at most 1. It is at most a quarter of the vorticity's square.
    assert float(rows[0]["area"]) == 0 < float(rows[-1]["area"])
    assert float(rows[-1]["vorticity"]) / float(rows[-1]["area"]) > (4 * 1.5) ** 0.5
    assert len(list(tmp_path.glob("out/tubes-*.png"))) == len(rows) == 5
