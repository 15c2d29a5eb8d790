"""The in-situ pages must show the code that is compiled and tested."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["athenak", "parthenon", "idefix", "cabana", "amrex"])
def test_the_page_shows_the_recipe(name: str) -> None:
    source = (ROOT / f"examples/recipes/{name}.hpp").read_text(encoding="utf-8")
    code = source.split("namespace iso = isoblock;")[1].split("}  // namespace recipes")[0].strip()
    assert f"```cpp\n{code}\n```" in (ROOT / "docs/recipes.md").read_text(encoding="utf-8")


def test_the_manual_shows_code_from_the_tests() -> None:
    sources = [ROOT / "tests/recipes/recipes.cpp", ROOT / "tests/mpi/conduct_tests.hpp"]
    compiled = "".join("".join(path.read_text(encoding="utf-8").split()) for path in sources)
    examples = re.findall(
        r"```cpp\n(.*?)```", (ROOT / "docs/in-situ.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert examples
    for example in examples:
        assert "".join(example.split()) in compiled, example
