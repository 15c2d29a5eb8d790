"""Values on the faces between samples."""

import copy
from collections.abc import Callable
from typing import Any, Self, Unpack

import numpy as np

from . import _core
from ._arguments import axis_order
from ._fields import BlockField, Field, GridField, Placement, arrays_of, as_field, grid, lead_of
from ._geometry import Index
from ._libraries import Array, as_array
from ._places import Place


class Staggered(Field):
    """From `staggered`. Until it has places, it takes those of the values beside it."""

    _stored: Field  # as `_centres`, with the arrays of the faces

    def __init__(self, values: Any, along: str) -> None:
        self._values = values
        self._faces = _core.axes_named(along)
        self._geometry = None
        self._model = None
        self._centres: Field | None = None  # has the shapes that the samples' own arrays would

    def _at_centres(self, array: Array, order: Index) -> np.ndarray:
        if array.ndim != len(order) or any(self._faces[len(order) :]):
            raise ValueError(
                f"isoblock: staggered values need the domain's {len(order)} axes, and can be staggered only "
                "along those"
            )
        faces = dict(zip(order, self._faces, strict=False))
        return np.broadcast_to(0.0, [max(count - faces[axis], 0) for axis, count in enumerate(array.shape)])

    def _bound(self, order: Index, on_blocks: bool, place: Callable[[Any], Field]) -> Self:
        arrays = arrays_of(self._values) if on_blocks else [as_array(self._values)]
        shapes = [self._at_centres(array, order) for array in arrays]
        bound = copy.copy(self)
        bound._centres = centres = place(shapes if on_blocks else shapes[0])
        bound._geometry = centres._geometry
        bound._model = arrays[0] if arrays else centres._model
        bound._stored = stored = copy.copy(centres)
        stored._model = bound._model
        if isinstance(stored, BlockField):
            stored._arrays = arrays
        return bound

    def _placed(self, placement: Placement) -> Self:
        if placement.get("batch") is not None:
            raise ValueError("isoblock: values cannot be staggered in a batch")
        order = axis_order(placement.get("axes"), as_array(self._values).ndim)
        return self._bound(order, False, lambda shape: grid(shape, **placement))

    def _for_call(self, beside: Field | None) -> Field:
        if self._centres is not None:
            return self
        if beside is None:
            return self._placed({})
        host = beside._centres if isinstance(beside, Staggered) else beside
        if not isinstance(host, GridField | BlockField):
            raise TypeError("isoblock: staggered values need arrays or blocks beside them, and not a file")
        return self._bound(host._order, isinstance(host, BlockField), host._sibling)

    def _sibling(self, values: Any) -> Field:
        assert self._centres is not None
        return self._centres._sibling(values)

    def _read(self, place: Place) -> _core.Field:
        return _core.staggered(self._stored._read(place), self._faces)


def staggered(values: Any, along: str, *, on: Field | None = None, **placement: Unpack[Placement]) -> Field:
    """Values on the faces of the samples' cells, with one more along each axis that `along` names.

        formula("divergence(u, v)", u=staggered(u, "x"), v=staggered(v, "y"), spacing=h)

    A sample's value is the mean of its faces', and its derivative along such an axis is their difference.

    values: an array, or beside blocks an array for each.
    along: some of the letters x, y and z.
    on: a field whose samples these lie round. Else the keywords of `grid`, or the call, place them.
    """
    if not isinstance(along, str):
        raise TypeError(f'isoblock: along must name axes, as "x" does, and is {type(along).__name__}')
    if isinstance(values, Field):
        raise TypeError("isoblock: staggered takes arrays; a field that has their places is given as on")
    field = Staggered(values, along)
    if on is not None:
        return as_field(on, placement)._companion(field, "values")
    return field._placed(placement) if placement else field


def has_no_places(values: Any) -> bool:
    return isinstance(values, Staggered) and values._centres is None


def leading(named: dict[str, Any]) -> str:
    """As `lead_of`, where staggered values that have no places say the least."""
    return lead_of({name: values for name, values in named.items() if not has_no_places(values)} or named)


def with_places(values: Any, placement: Placement) -> Field:
    return values._placed(placement) if has_no_places(values) else as_field(values, placement)
