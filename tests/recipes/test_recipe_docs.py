"""The page of recipes shows each recipe whole, with its comments."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("recipe", sorted(ROOT.glob("examples/recipes/*.hpp")), ids=lambda path: path.stem)
def test_the_page_shows_the_recipe(recipe: Path) -> None:
    source = recipe.read_text(encoding="utf-8")
    inside = source.split("namespace recipes {")[1].split("}  // namespace recipes")[0]
    code = inside.replace("namespace iso = isoblock;", "").strip()
    assert f"```cpp\n{code}\n```" in (ROOT / "docs/recipes.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("plan", sorted(ROOT.glob("examples/recipes/*.toml")), ids=lambda path: path.stem)
def test_the_page_shows_the_plan(plan: Path) -> None:
    assert plan.read_text(encoding="utf-8") in (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
