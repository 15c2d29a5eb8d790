"""Which samples exist and where they are. Everything here is in the order x, y, z."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import choice, is_single, number, per_axis, real_type
from ._libraries import Array, to_numpy
from ._places import ALONE, Place, place_for

Index = tuple[int, ...]

NO_MAP = _core.Map.none


class Axis(NamedTuple):
    nodes: int
    origin: float
    spacing: float
    listed: bytes  # doubles, in a form that is quick to hash

    def bare(self) -> tuple[int, float, float, list[float]]:
        return self.nodes, self.origin, self.spacing, np.frombuffer(self.listed).tolist()

    def lies_with(self, other: "Axis") -> bool:
        """To within a hundredth of a cell."""
        if self == other or self.nodes != other.nodes:
            return self == other
        indices = np.arange(self.nodes) if self.listed or other.listed else np.array([0, self.nodes - 1])
        ours, theirs = (
            np.frombuffer(axis.listed) if axis.listed else axis.origin + indices * axis.spacing
            for axis in (self, other)
        )
        cell = np.abs(np.diff(ours)).min() if self.listed and self.nodes > 1 else abs(self.spacing)
        return ours.shape == theirs.shape and bool(np.all(np.abs(ours - theirs) <= cell / 100))


def axes_from(bare: Sequence[tuple[int, float, float, Sequence[float]]]) -> tuple[Axis, ...]:
    return tuple(Axis(*axis[:3], np.array(axis[3], float).tobytes()) for axis in bare)


class Box(NamedTuple):
    lower: Index
    cells: Index
    level: int


class Layout(NamedTuple):
    centring: _core.Centring
    valid_ghosts: int
    boundaries: Any  # for x, y and z
    refinement_ratio: int
    seams: _core.Seams


@dataclass(eq=False)
class Geometry:
    """A domain, apart from the place in which it is made ready."""

    axes: tuple[Axis, ...]  # of a grid's samples, or of the corners of blocks
    extents: Index | tuple[Box, ...]
    map: _core.Map = NO_MAP
    boundaries: tuple[_core.Boundary, ...] = ()  # of a grid, unless they are all open
    boxes: tuple[Box, ...] = ()
    layout: Layout | None = None
    ranks: _core.Ranks = ALONE
    nodes: Sequence[Array] = ()  # of a curvilinear grid, with their axes in `node_order`
    node_order: Index = ()
    placed: tuple[_core.BoxGrid, _core.Description] | None = None  # by the readers' placement
    wraps: bool = False  # an axis is periodic
    may_wrap: tuple[Axis, ...] = ()  # the axes, if nothing says whether they are
    batch: Index = ()  # the problems along each of a batch's axes, from the one that counts fastest
    quick_calls: set[Any] = field(default_factory=set, init=False)
    _last: tuple[Any, Any] = field(default=(None, None), init=False)
    _about: _core.Description | None = field(default=None, init=False)
    _reals: dict[Any, _core.Number] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        boundaries = self.layout.boundaries if self.layout else self.boundaries
        self.wraps |= self.placed[0].is_periodic if self.placed else _core.Boundary.periodic in boundaries

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "ranks": None, "_last": (None, None), "_about": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, ranks=ALONE)

    @functools.cached_property
    def sample_count(self) -> int:
        boxes = [box.cells for box in self.extents if isinstance(box, Box)]
        if boxes:
            return sum(map(math.prod, boxes))
        return math.prod(axis.nodes for axis in self.axes) * math.prod(self.batch)

    def described(self, place: Place) -> _core.DomainDescription:
        """Of blocks, or of an open grid."""
        boxes: Sequence[Any] = self.boxes
        if len(self.axes) < 3:
            boxes = [(padded(box.lower, 0), padded(box.cells, 1), box.level) for box in boxes]
        axes = [axis.bare() for axis in self.axes]
        return _core.described(place.execution, axes, self.map, boxes, self.layout)

    def domain(self, place: Place) -> _core.Domain:
        execution, domain = self._last
        if execution is not place.execution:
            domain, self._about = self._make(place)
            if self.batch:
                domain = domain.batch(self.batch)
            self._last = place.execution, domain
        return domain

    def _make(self, place: Place) -> tuple[_core.Domain, _core.Description]:
        if self.nodes:
            domain = _core.curvilinear_domain(place.execution, place.read(self.nodes, self.node_order))
            return domain, domain.about(ALONE)
        if self.placed is not None:
            grid, about = self.placed
        elif self.boundaries:
            grid = _core.BoxGrid([axis.bare() for axis in self.axes], self.boundaries)
            about = grid.about()
        else:
            domain = self.described(place).planned(self.ranks)
            return domain, domain.about(self.ranks)
        domain = grid.domain(place.execution)
        return domain if self.map is NO_MAP else domain.mapped(self.map), about

    @property
    def about(self) -> _core.Description:
        """Once there is a domain."""
        assert self._about is not None
        return self._about

    def real(self, dtype: Any) -> _core.Number:
        """The type of vertices, once there is a domain."""
        if dtype not in self._reals:
            try:
                self._reals[dtype] = self.about.choose_precision(None if dtype is None else real_type(dtype))
            except ValueError as error:
                raise ValueError(str(error).replace("option precision = double", 'dtype="float64"')) from None
        return self._reals[dtype]

    def corner_cells(self) -> tuple[Axis, ...]:
        """Of a curvilinear grid: the edges at its first and last node, each as an axis of one cell."""
        if self.nodes:
            if self._last[1] is None:
                self.domain(place_for(self.nodes[0], None))
            return axes_from(self.about.finest_cells)
        return axes_from(self.placed[1].finest_cells) if self.placed and self.placed[0].is_curvilinear else ()

    def holds(self, other: "Geometry") -> bool:
        """Whether values on `other` lie at these samples. With no places of their own, they take these."""
        if other is self or other.extents != self.extents or other.batch != self.batch:
            return other is self
        ours, theirs = self.corner_cells(), other.corner_cells()
        if not theirs and all(axis[1:] == (0, 1, b"") for axis in other.axes):
            return True
        if ours or theirs:
            return len(ours) == len(theirs) and np.allclose(
                [a[:3] for a in ours], [a[:3] for a in theirs], 1e-3, 0
            )
        return all(map(Axis.lies_with, self.axes, other.axes))

    def labelled(self, dimension: int) -> _core.Description:
        """With the axes' names and units, if there are any."""
        return self.placed[1] if self.placed else _core.BoxGrid([(2, 0, 1, [])] * dimension, []).about()

    def require_known_ends(self, lower: Any, upper: Any) -> None:
        """Those have the bounds of the components along each axis."""
        for a, axis in enumerate(self.may_wrap):
            gaps = abs(lower[a] - axis.origin), abs(upper[a] - axis.origin - (axis.nodes - 1) * axis.spacing)
            if all(np.any(gap < abs(axis.spacing) / 4) for gap in gaps):
                raise ValueError(
                    f"isoblock: the surface meets both ends of {'xyz'[a]}, and the file does not say "
                    "whether they are periodic; its components need option boundary"
                )

    def alone(self) -> "Geometry":
        """That of a mesh which one rank has whole."""
        return self if self.ranks is ALONE else replace(self, ranks=ALONE, boxes=())

    def outline(self, place: Place) -> "Geometry | None":
        """Without blocks or ranks, which is enough to join a whole mesh across periodic axes."""
        if (found := self.domain(place).outline()) is None:
            return None
        return Geometry(axes_from(found[0]), (), found[1], layout=Layout(*found[2]))


def padded(values: tuple[Any, ...], filler: Any) -> tuple[Any, ...]:
    return values + (filler,) * (3 - len(values))


def boundaries_of(boundary: Any, dimension: int) -> tuple[_core.Boundary, ...]:
    return per_axis(functools.partial(choice, _core.Boundary), boundary, "boundary", dimension)


def map_of(word: str | None) -> _core.Map:
    return NO_MAP if word is None else choice(_core.Map, word, "map")


def axes_of(counts: Index, origin: Any, spacing: Any, coordinates: Any) -> tuple[Axis, ...]:
    dimension = len(counts)
    origins = (0.0,) * dimension if origin is None else per_axis(number, origin, "origin", dimension)
    spacings = (1.0,) * dimension if spacing is None else per_axis(number, spacing, "spacing", dimension)
    if coordinates is None:
        return uniform_axes(counts, origins, spacings)
    if is_single(coordinates):
        raise TypeError("isoblock: coordinates must be a sequence, with an array or None for each axis")
    if dimension == 1 and len(coordinates) > 0 and coordinates[0] is not None and is_single(coordinates[0]):
        coordinates = [coordinates]
    if len(coordinates) != dimension:
        raise ValueError(f"isoblock: coordinates must have an array or None for each of the {dimension} axes")
    if (origin is not None or spacing is not None) and all(listed is not None for listed in coordinates):
        raise ValueError("isoblock: origin and spacing have no effect where every axis has coordinates")
    return tuple(map(Axis, counts, origins, spacings, map(positions, coordinates, counts, "xyz")))


@functools.lru_cache(maxsize=16)
def uniform_axes(counts: Index, origins: tuple[float, ...], spacings: tuple[float, ...]) -> tuple[Axis, ...]:
    return tuple(Axis(*along, b"") for along in zip(counts, origins, spacings, strict=True))


def positions(given: Any, count: int, name: str) -> bytes:
    if given is None:
        return b""
    listed = to_numpy(given)
    if listed.dtype.kind not in "iuf":
        raise TypeError(f"isoblock: coordinates must be real numbers, not {listed.dtype}")
    if listed.shape != (count,):
        raise ValueError(
            f"isoblock: coordinates of {name} must have the shape ({count},), not {listed.shape}"
        )
    return listed.astype(np.float64).tobytes()


@functools.lru_cache(maxsize=16)
def grid_geometry(
    axes: tuple[Axis, ...], boundaries: tuple[_core.Boundary, ...], map: _core.Map | None, batch: Index = ()
) -> Geometry:
    if all(boundary is _core.Boundary.open for boundary in boundaries):
        boundaries = ()
    elif batch:
        raise ValueError('isoblock: boundary must be "open" beside batch')
    elif any(axis.listed and axis.nodes < 2 for axis in axes):
        raise ValueError("isoblock: coordinates must be at least two, to place a boundary")
    counts = tuple(axis.nodes for axis in axes)
    return Geometry(axes, counts, NO_MAP if map is None else map, boundaries, batch=batch)
