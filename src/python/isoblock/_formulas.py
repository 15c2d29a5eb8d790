"""Fields that are given as text."""

import copy
import re
from collections.abc import Sequence
from typing import Any, Self, cast

from . import _core
from ._arguments import axis_order, each, integer, is_instance, is_single, number, real_type
from ._fields import KEYWORDS, Field, GridField, Placement, geometry_of
from ._libraries import Array, as_array
from ._places import Place
from ._staggered import has_no_places, leading, with_places


class Formula(Field):
    """A field that is computed where it is needed, from `formula`."""

    _long_from = 2**22
    _units = None

    def __init__(
        self, parsed: _core.Formula, real: _core.Number, stored: dict[str, Any], like: Array
    ) -> None:
        self._parsed = parsed
        self._real = real
        self._stored = stored  # as given, until `_bind` makes fields of them
        self._model = like
        self._geometry = None
        self._host: Field | None = None  # whose samples it has

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_parsed": (self.text, self.parameters, self._parsed.fields), "_geometry": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _parsed=_core.Formula(*state["_parsed"]))
        self._geometry = self._host._geometry if self._host else None

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    @property
    def text(self) -> str:
        """As it was given."""
        return self._parsed.text

    @property
    def parameters(self) -> dict[str, float]:
        """A copy of their present values."""
        return self._parsed.parameters

    def set(self, /, **parameters: float) -> Self:
        """Changes parameters for the calls that follow, with no new parse, and returns this formula."""
        self._parsed = self._parsed.with_values(numbers(parameters))
        return self

    def _bind(self, host: Field, stored: dict[str, Any]) -> Self:
        self._stored = {
            name: host if values is host else host._companion(values, name) for name, values in stored.items()
        }
        self._host, self._geometry = host, host._geometry
        if self._model is None:
            self._model = host._model
        return self

    def _bind_to_own_arrays(self, placement: Placement) -> Self:
        stored = self._stored
        first = leading(stored)
        host = with_places(stored[first], placement)
        return self._bind(host, {**stored, first: host})

    def _for_call(self, beside: Field | None) -> Field:
        if self._host is not None:
            return self
        if beside is not None:
            return copy.copy(self)._bind(beside, self._stored)
        return copy.copy(self)._bind_to_own_arrays({}) if self._stored else self

    def _companion(self, values: Any, name: str) -> Field:
        assert self._host is not None
        return self._host._companion(values, name)

    def _read(self, place: Place) -> _core.Field:
        parsed = self._parsed
        if self._geometry and self._geometry.placed:
            parsed.require_derivatives_fit(self._geometry.placed[1])
        return parsed.field([self._stored[name]._read(place) for name in parsed.fields], self._real)

    def __repr__(self) -> str:
        return f"<isoblock.Formula {self.text!r}>"


def numbers(given: dict[str, Any]) -> dict[str, float]:
    return {name: number(value, f"parameter '{name}'") for name, value in given.items()}


def formula(
    text: str,
    /,
    *,
    shape: int | Sequence[int] | None = None,
    dtype: Any = "float64",
    like: Array | None = None,
    **names: Any,
) -> Formula:
    """An expression in Python's syntax, of `x`, `y`, `z`, parameters and arrays. It is parsed once.

        formula("sin(lgamma(x)) - c", shape=(2**26,), origin=1, spacing=1e-6, c=0.1)
        formula("hypot(U, V)", U=u, V=v, spacing=h)
        formula("q_criterion(u, v, w)", u=u, v=v, w=w, spacing=h, boundary="periodic")

    names: the keywords of `grid` place the samples. Of the others, a number is a parameter, which
        `Formula.set` changes. The rest are stored values on one grid: each a `Field`, or what `grid` takes.
    shape: of the grid, as an array's would be, where no name has stored values.
    dtype: in which it is evaluated, float64 or float32.
    like: any array of the library and device that the mesh is to have. By default that is the first stored
        name's. With none, the work is on the GPU if there is one, and the mesh comes back in NumPy arrays.

    A carried formula needs no shape or places: it takes those of the field beside it, and its arrays are then
    stored as that field's are.
    """
    if not isinstance(text, str):
        raise TypeError(f"isoblock: text must be a string, not {type(text).__name__}")
    placement = cast(Placement, {name: names.pop(name) for name in KEYWORDS if name in names})
    stored = {name: value for name, value in names.items() if is_stored(value)}
    parameters = numbers({name: value for name, value in names.items() if name not in stored})
    parsed = _core.Formula(text, parameters, list(stored))
    for name, value in names.items():
        # Else a misspelt `spacing` would pass for a parameter.
        if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
            raise TypeError(f"isoblock: '{name}' is neither a keyword nor a name in the formula")
        if isinstance(value, Formula):
            raise TypeError(f"isoblock: '{name}' must be stored values; write its formula into the text")
    if like is not None and not hasattr(like, "__dlpack__"):
        raise TypeError(f"isoblock: like must be an array, not {type(like).__name__}")
    field = Formula(parsed, real_type(dtype), stored, None if like is None else as_array(like))

    if shape is not None:
        if stored:
            raise ValueError(
                f"isoblock: shape cannot be given beside '{next(iter(stored))}', which has its own"
            )
        counts = each(integer, shape, "shape")
        order = axis_order(placement.get("axes"), len(counts))
        return field._bind(GridField(None, order, geometry_of(counts, order, placement)), {})
    if placement and not stored:
        raise ValueError(f"isoblock: a formula needs a shape or an array, to have '{min(placement)}'")
    is_placed = placement or any(
        isinstance(value, Field) and not has_no_places(value) for value in stored.values()
    )
    return field._bind_to_own_arrays(placement) if is_placed else field


def is_stored(value: Any) -> bool:
    return isinstance(value, Field) or not is_single(value) or is_instance(value, "pyvista", "DataObject")
