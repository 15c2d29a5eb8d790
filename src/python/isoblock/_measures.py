"""What `measure` gives, and its integrals, fluxes and bins as the engine takes them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ._arguments import is_single, toml
from ._fields import Field
from ._formulas import Formula, formula
from ._opened import ReadField


class MeasureTuple(NamedTuple):
    area: float  # NaN where the axes are in unlike units
    volume: float
    centroid: tuple[float, ...]  # NaN where nothing is inside


class Measures(MeasureTuple):
    """Of a surface and its inside. In 2D they are a length and an area; in 1D, a count and a length.

    It unpacks as `area, volume, centroid`.
    """

    wall_area = 0.0
    """The part of `area` that closes the surface at the walls whose boundary is "closed"."""

    @property
    def free_area(self) -> float:
        """The rest of it."""
        return max(self.area - self.wall_area, 0.0)


def named(given: Any, keyword: str) -> Mapping[str, Any]:
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise TypeError(f"isoblock: {keyword} must map names to values")
    return given


def terms_of(field: Field, integrals: Any, fluxes: Any, bins: Any) -> dict[str, Any] | None:
    """The other fields that a measure reads, in the order of its step's expressions."""
    if integrals is None and fluxes is None and bins is None:
        return None
    assert field._geometry is not None
    given = {} if integrals is None else named(integrals, "integrals")
    terms = {f"integral {name}": values for name, values in given.items()}
    for name, parts in () if fluxes is None else named(fluxes, "fluxes").items():
        if isinstance(parts, Field) or is_single(parts) or len(parts) != len(field._geometry.axes):
            raise ValueError(f"isoblock: the flux '{name}' needs a component for each axis")
        terms.update({f"flux {name} {axis}": part for axis, part in zip("xyz", parts, strict=False)})
    if bins is not None:
        if named(bins, "bins").get("by") is None:
            raise ValueError("isoblock: bins needs 'by', the values that are binned")
        terms["by"] = bins["by"]
    if isinstance(field._host if isinstance(field, Formula) else field, ReadField):
        return terms  # its source reads a text, which may name datasets
    return {name: formula(values) if isinstance(values, str) else values for name, values in terms.items()}


def options_of(levels: dict[str, Any], integrals: Any, fluxes: Any, bins: Any) -> str:
    """Those of a plan's [[measure]], with a word in place of each of `terms_of`."""
    columns = {
        "integrals": dict.fromkeys(integrals or (), "given") or None,
        "fluxes": {name: ["given"] * len(parts) for name, parts in (fluxes or {}).items()} or None,
        "bins": bins and {**bins, "by": "given"},
    }
    return toml(levels | columns)
