"""The problems of a batch's mesh."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from . import _core
from ._arguments import each, integer
from ._libraries import Array

if TYPE_CHECKING:
    from ._mesh import Mesh


class Problems:
    """From `Mesh.problems`. They are numbered as NumPy would flatten an array of `shape`."""

    def __init__(self, mesh: "Mesh") -> None:
        if not _core.problem_count(mesh._mesh):
            raise ValueError("isoblock: the mesh has no problems; extract it with batch")
        self._whole = mesh

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the axes that `batch` named, in the array's order."""
        return self._whole._made.geometry.batch[::-1]

    def __len__(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def offsets(self) -> Array:
        """Row `level_index * len(self) + problem` has its first vertex and simplex; the last, totals."""
        mesh, made = self._whole._mesh, self._whole._made
        rows = len(mesh.levels) * len(self) + 1
        return made.library.guarded(made.array(_core.problem_offsets(mesh), rows, 2))

    def __getitem__(self, index: int | Sequence[int]) -> "Mesh":
        """A copy of one problem with all its levels, by its number or by an index along each axis."""
        indices = each(integer, index, "index")
        counts = (len(self),) if len(indices) == 1 else self.shape
        if len(indices) != len(counts) or not all(-n <= i < n for i, n in zip(indices, counts, strict=True)):
            raise IndexError(f"isoblock: there is no problem {index} among {self.shape}")
        number = 0
        for i, count in zip(indices, counts, strict=True):
            number = number * count + i % count
        whole = self._whole
        return type(whole)(_core.problem_of(whole._checked(), number), whole._made)

    def __iter__(self) -> Iterator["Mesh"]:
        return map(self.__getitem__, range(len(self)))

    def first_roots(self) -> Array:
        """In 1D: where each problem's samples first cross the level, or NaN, as float64 of `shape`.

        With several levels, an axis for them comes first.
        """
        mesh = self._whole._mesh
        levels = (len(mesh.levels),) if len(mesh.levels) > 1 else ()
        return self._whole._made.array(_core.first_roots(mesh), *levels, *self.shape)
