"""The connected parts of a mesh."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import number
from ._libraries import Array

if TYPE_CHECKING:
    from ._mesh import Mesh


def table_type(dimension: int) -> list[tuple[Any, ...]]:
    return [
        ("id", np.int64),
        ("level_index", np.int32),
        ("area", float),
        ("volume", float),
        *((name, float, (dimension,)) for name in ("centroid", "lower", "upper")),
        *((name, np.int64) for name in ("vertex_count", "simplex_count", "euler_number")),
        ("closed", bool),
        ("wraps", bool, (dimension,)),
    ]


class Components:
    """The connected parts of a mesh of segments or triangles, from `Mesh.components`."""

    def __init__(self, components: _core.Components, mesh: "Mesh") -> None:
        self._components = components
        self._mesh = mesh

    @property
    def count(self) -> int:
        """How many there are, on all ranks together."""
        return self._components.count

    @cached_property
    def table(self) -> np.ndarray:
        """A NumPy record for each component that this rank has a part of, which describes it whole.

        Its fields are id, level_index, area, volume, centroid, lower, upper, vertex_count, simplex_count,
        euler_number, closed and wraps.
        """
        return np.array(self._components.table(self._mesh.dimension), table_type(self._mesh.dimension))

    @cached_property
    def labels(self) -> Array:
        """For each vertex, its component's row in `table`."""
        made = self._mesh._made
        return made.library.guarded(made.array(self._components.labels, self._mesh.vertex_count))

    def means(self, name: str) -> np.ndarray:
        """Each component's mean of an attribute, weighted by area, in the order of `table`."""
        attributes = self._mesh._checked().attributes
        if name not in attributes:
            raise ValueError(f"isoblock: name must be one of the mesh's attributes, {list(attributes)}")
        return np.array(self._components.means(attributes[name]))

    def keep(
        self,
        *,
        min_volume: float = 0,
        max_volume: float = math.inf,
        min_area: float = 0,
        max_area: float = math.inf,
    ) -> "Mesh":
        """A mesh of the components whose sizes are within the limits."""
        sizes = [number(size, "a limit") for size in (min_volume, max_volume, min_area, max_area)]
        return type(self._mesh)(self._components.keep(self._mesh._checked(), sizes), self._mesh._made)
