"""Stored fields: one array on a grid, or an array for each block."""

import contextlib
import functools
import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypedDict, Unpack

import numpy as np

from . import _core
from ._arguments import axis_order, choice, each, integer, is_instance, is_single, per_axis, units_of
from ._geometry import (
    Box,
    Geometry,
    Index,
    Layout,
    axes_of,
    boundaries_of,
    grid_geometry,
    map_of,
    padded,
)
from ._libraries import Array, as_array, library_of
from ._places import ALONE, Place, ranks_of, share_cores

Numbers = float | Sequence[float] | np.ndarray
Boundary = Literal["open", "to_wall", "closed", "periodic"]
Map = Literal["cylindrical", "spherical"]


class Placement(TypedDict, total=False):
    """The keywords that say where a grid's samples are. `grid` describes them."""

    origin: Numbers | None
    spacing: Numbers | None
    coordinates: Sequence[Array | None] | Array | None
    nodes: Sequence[Array] | None
    axes: str | None
    boundary: Boundary | Sequence[Boundary] | None
    map: Map | None
    batch: int | Sequence[int] | None


KEYWORDS = Placement.__optional_keys__


class Field:
    """Values with their places, from `grid`, `blocks`, `open`, `formula`, `from_pyvista` or `from_yt`.

    It refers to its arrays, so each call sees their current values. Keep it, and its domain is planned once.
    """

    _geometry: Geometry | None
    _model: Array  # a mesh has this array's library and device

    _name = ""  # for pictures
    _long_from = 2**25  # this many samples may keep a call busy for a second

    @property
    def _units(self) -> Any:
        return units_of(self._model)

    def _read(self, place: Place) -> _core.Field:
        raise NotImplementedError

    def _for_call(self, beside: "Field | None") -> "Field":
        """What a call reads. A formula that has no places takes those of the field `beside` it."""
        return self

    def _sibling(self, values: Any) -> "Field":
        """Other values, which are stored as this field's are."""
        raise NotImplementedError

    def _companion(self, values: Any, name: str) -> "Field":
        """`values` as a field on the same samples."""
        other = values._for_call(self) if isinstance(values, Field) else self._sibling(values)
        ours, theirs = self._geometry, other._geometry
        if ours and theirs and not ours.holds(theirs):
            raise ValueError(
                f"isoblock: '{name}' must have the same samples as the field beside it, at the same places; "
                "a DataArray, or a dataset of the same file, is aligned and averaged where it is staggered"
            )
        return other


class GridField(Field):
    def __init__(self, array: Array, order: Index, geometry: Geometry | None, batch: Index = ()) -> None:
        self._model = array
        self._order = order
        self._geometry = geometry
        self._batch = batch  # the array's axes that count problems, from the last

    def _read(self, place: Place) -> _core.Field:
        return place.read((self._model,), self._order, (), self._batch)

    def _sibling(self, values: Any) -> Field:
        array = as_array(values.squeeze().data if is_instance(values, "xarray", "DataArray") else values)
        counts: Index = ()
        problems: Index = ()
        if array.ndim == len(self._order) + len(self._batch):
            counts, problems = (tuple([array.shape[a] for a in some]) for some in (self._order, self._batch))
        ours = self._geometry
        fits = ours is not None and ours.extents == counts and ours.batch == problems
        return GridField(array, self._order, ours if fits else Geometry((), counts), self._batch)


class BlockField(Field):
    def __init__(self, arrays: list[Array], order: Index, geometry: Geometry, padding: Index) -> None:
        self._arrays = arrays
        self._model = arrays[0] if arrays else np.empty(0)
        self._order = order
        self._geometry: Geometry = geometry
        self._padding = padding
        self._lowers = [box.lower for box in geometry.boxes]
        if any(padding) or len(padding) < 3:
            self._lowers = [padded(tuple(map(operator.sub, lower, padding)), 0) for lower in self._lowers]
        self._last_read: tuple[Place, list[int], _core.Field] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_last_read": None}

    def _read(self, place: Place) -> _core.Field:
        """Describing thousands of arrays takes longer than a GPU's whole call, so the result is kept."""
        arrays, library = self._arrays, library_of(self._model)
        if (last := self._last_read) and last[0] is place and last[1] == library.addresses(arrays):
            return last[2]
        field = place.read(arrays, self._order, self._lowers)
        needs_no_wait = library is place.library or library.gpu(self._model) is None
        if needs_no_wait and library.are_read_in_place(arrays):
            self._last_read = place, library.addresses(arrays), field
        return field

    def _sibling(self, values: Any) -> Field:
        arrays = arrays_of(values)
        if [array.shape for array in arrays] != [array.shape for array in self._arrays]:
            raise ValueError("isoblock: other values on blocks need an array like each of the field's")
        return BlockField(arrays, self._order, self._geometry, self._padding)


def arrays_of(given: Any) -> list[Array]:
    if is_single(given):
        raise TypeError(f"isoblock: arrays must have an array for each block, and is {type(given).__name__}")
    arrays = list(given)
    if len(set(map(type, arrays))) == 1:
        return list(map(library_of(arrays[0]).array, arrays))
    return list(map(as_array, arrays))


def batch_axes(given: Any, dimension: int) -> Index:
    """From the last, so that problems are numbered as NumPy would flatten them."""
    listed = each(integer, given, "batch")
    axes = sorted({axis % dimension for axis in listed if -dimension <= axis < dimension}, reverse=True)
    if len(axes) != len(listed) or not 1 <= len(axes) <= 3:
        raise ValueError(f"isoblock: batch must be one to three of the array's {dimension} axes, not {given}")
    if not 1 <= dimension - len(axes) <= 3:
        raise ValueError(f"isoblock: batch must leave 1, 2 or 3 axes, not {dimension - len(axes)}")
    return tuple(axes)


def batch_field(array: Array, placement: Placement) -> Field:
    batch = batch_axes(placement["batch"], array.ndim)
    others = [axis for axis in range(array.ndim) if axis not in batch]
    order = axis_order(placement.get("axes"), len(others))
    problems = tuple([array.shape[axis] for axis in batch])
    geometry = geometry_of([array.shape[axis] for axis in others], order, placement, problems)
    return GridField(array, tuple([others[axis] for axis in order]), geometry, batch)


def geometry_of(shape: Sequence[int], order: Index, placement: Placement, problems: Index = ()) -> Geometry:
    if not placement.keys() <= KEYWORDS:
        raise TypeError(f"isoblock: there is no keyword '{min(placement.keys() - KEYWORDS)}'")
    get = placement.get
    if get("batch") is not None and not problems:
        raise ValueError("isoblock: batch must be beside an array; of a DataArray, give its data")
    counts = tuple([shape[axis] for axis in order])
    axes = axes_of(counts, get("origin"), get("spacing"), get("coordinates"))
    nodes = get("nodes")
    if nodes is None:
        boundaries = () if get("boundary") is None else boundaries_of(get("boundary"), len(order))
        mapping = None if get("map") is None else map_of(placement["map"])
        return grid_geometry(axes, boundaries, mapping, problems)
    for name, value in placement.items():
        if name not in ("nodes", "axes", "batch") and value is not None:
            raise ValueError(f"isoblock: {name} cannot be given with nodes")
    arrays = arrays_of(nodes)
    if [tuple(array.shape) for array in arrays] != [tuple(shape)] * len(order):
        raise ValueError(f"isoblock: nodes must be {len(order)} arrays of the shape {tuple(shape)}")
    return Geometry(axes, counts, nodes=arrays, node_order=order, batch=problems)


def grid(samples: Array, **placement: Unpack[Placement]) -> Field:
    """One array of one to three axes, with the places of its samples.

    `samples` is an array of NumPy, CuPy, PyTorch or JAX, anything that NumPy makes an array of, an xarray
    `DataArray`, or a PyVista grid. The last two bring their own places, which the keywords replace.

    All keywords but `axes` are in the order x, y, z, and one value serves for all axes.

    axes: the names of the array's axes, from first to last. By default the last is x, as in "zyx".
    origin, spacing: of a uniform grid; by default 0 and 1.
    coordinates: for each axis, the rising or falling positions, or None for `origin` and `spacing`.
    nodes: of a curvilinear grid, an array like `samples` for each coordinate. They are copied once.
    boundary: "open", "to_wall", "closed" or "periodic". Walls lie half a step beyond the last samples.
    map: "cylindrical" if x, y, z are r, phi, z, or "spherical" if they are r, theta, phi.
    batch: up to three axes of the array, by number, that count independent problems, such as the fields of a
        stack or the columns of one. The other keywords are then for the axes that are left.
    """
    if not hasattr(samples, "__dlpack__"):
        from . import _opened, _pyvista  # they make fields, and so import this module

        if is_instance(samples, "xarray", "DataArray"):
            return _opened.from_data_array(samples, placement)
        if is_instance(samples, "pyvista", "DataObject"):
            return _pyvista.from_pyvista(samples, **placement)
        if is_single(samples) and not hasattr(samples, "__array__"):
            raise TypeError(f"isoblock: samples must be an array, not {type(samples).__name__}")
    array = as_array(samples)
    if placement.get("batch") is not None:
        return batch_field(array, placement)
    order = axis_order(placement.get("axes"), array.ndim)
    return GridField(array, order, geometry_of(array.shape, order, placement))


def lead_of(named: dict[str, Any]) -> str:
    """Which of several values on one grid says most about its places."""

    def weight(values: Any) -> tuple[int, ...]:
        if isinstance(values, Field):
            return 1, len(values._geometry.axes) if values._geometry else 0
        lengths = getattr(values, "shape", ())
        return 0, sum(length > 1 for length in lengths), is_instance(values, "xarray", "DataArray")

    return max(named, key=lambda name: weight(named[name]))


def as_field(given: Any, placement: Placement) -> Field:
    if not isinstance(given, Field):
        return grid(given, **placement)
    if placement:
        raise TypeError(f"isoblock: a Field has its places, so '{min(placement)}' is no keyword beside it")
    return given._for_call(None)


def refuse_ghosts(
    lowers: np.ndarray, sizes: np.ndarray, levels: np.ndarray, cells: Index, ratio: int
) -> None:
    """An array whose ghosts are taken for cells reaches beyond the domain by twice their layers."""
    if ratio < 2 or not np.all((levels >= 0) & (levels < 64)):
        return  # the domain refuses these
    ends = lowers + sizes
    for block in np.flatnonzero(np.any(ends > float(ratio) ** levels[:, None].clip(0, 16) * cells, axis=1)):
        for name, end, count in zip("xyz", ends[block].tolist(), cells, strict=False):
            if (beyond := end - count * ratio ** int(levels[block])) > 0 and beyond % 2 == 0:
                raise ValueError(
                    f"isoblock: a block lies outside the domain, by {beyond} cells along {name}; "
                    f"if the arrays have ghosts, give padding={beyond // 2}"
                )


def integer_rows(given: Any, name: str, width: int | None, bits: int = 64) -> np.ndarray:
    """Rows of `width` integers, or with None one each. NumPy checks them if it can: they may be many."""
    rows = given if isinstance(given, np.ndarray | list | tuple) else list(given)
    shape = (len(rows),) if width is None else (len(rows), width)
    with contextlib.suppress(ValueError, TypeError, RuntimeError):  # ragged, or on a GPU
        found = np.asarray(rows)
        if found.shape == shape and found.dtype.kind == "i" and np.all(np.abs(found * 1.0) < 2 ** (bits - 3)):
            return found.astype(np.int64)
    whole = functools.partial(integer, bits=bits)
    checked = [whole(row, name) if width is None else per_axis(whole, row, name, width) for row in rows]
    return np.array(checked, np.int64).reshape(shape)


def shapes_of(arrays: list[Array], dimension: int) -> np.ndarray:
    shapes = list(map(operator.attrgetter("shape"), arrays))
    kinds = {shape: number for number, shape in enumerate(set(shapes))}
    if any(len(shape) != dimension for shape in kinds):
        raise ValueError(f"isoblock: arrays must each have {dimension} axes, as cells has")
    return np.array(list(kinds), np.int64).reshape(-1, dimension)[list(map(kinds.__getitem__, shapes))]


def boxes_of(lowers: np.ndarray, sizes: np.ndarray, levels: np.ndarray) -> tuple[Box, ...]:
    """With no call of Python code for each."""
    columns = (zip(*rows.T.tolist(), strict=True) for rows in (lowers, sizes))
    return tuple(map(tuple.__new__, itertools.repeat(Box), zip(*columns, levels.tolist(), strict=True)))


def blocks(
    arrays: Iterable[Array],
    lower: Iterable[Sequence[int]] | np.ndarray,
    *,
    cells: Sequence[int],
    refinement: int | Sequence[int] | np.ndarray = 0,
    origin: Numbers | None = None,
    spacing: Numbers | None = None,
    coordinates: Sequence[Array | None] | None = None,
    axes: str | None = None,
    centring: Literal["cell", "node"] = "cell",
    padding: int | Sequence[int] | None = None,
    valid_ghosts: int = 0,
    boundary: Boundary | Sequence[Boundary] = "to_wall",
    refinement_ratio: int = 2,
    seams: Literal["open", "stitched"] = "stitched",
    map: Map | None = None,
    comm: Any = None,
) -> Field:
    """An array for each box of cells, as a simulation holds them. All but `axes` is in the order x, y, z.

    arrays: a list, or one array whose first axis counts the blocks. Their shapes give the blocks' sizes.
    lower: each block's first own cell, counted from the domain's corner in cells of the block's level.
    cells: how many cells of level 0 the whole domain has.
    refinement: each block's refinement level. Cells shrink by `refinement_ratio` from one to the next.
    origin, spacing, coordinates, axes, boundary, map: as for `grid`, but of the cell corners of level 0.
    centring: whether n cells hold n samples at their centres, or n + 1 at their corners.
    padding: how many layers each array has round its block. `valid_ghosts` of them hold current values.
        If it is left out, the arrays must have none.
    seams: "stitched" gives one surface across refinement levels; with "open" each is contoured by itself.
        Node-centred levels must ask for "open".
    comm: an mpi4py communicator. The blocks are then this rank's, and calls on the field are collective.
    """

    def describe() -> BlockField:
        counts = each(integer, cells, "cells")
        dimension = len(counts)
        order = axis_order(axes, dimension)
        stored = arrays_of(arrays)
        lowers = integer_rows(lower, "lower", dimension)
        if is_single(refinement):
            levels = np.full(len(stored), integer(refinement, "refinement", 32))
        else:
            levels = integer_rows(refinement, "refinement", None, 32)
        if not len(stored) == len(lowers) == len(levels):
            raise ValueError("isoblock: arrays, lower and refinement must have one entry for each block")
        layers = per_axis(integer, 0 if padding is None else padding, "padding", dimension)
        if min(layers) < 0:
            raise ValueError("isoblock: padding must not be negative")
        extents = shapes_of(stored, dimension)
        layout = Layout(
            choice(_core.Centring, centring, "centring"),
            integer(valid_ghosts, "valid_ghosts", 32),
            padded(boundaries_of(boundary, dimension), _core.Boundary.open),
            integer(refinement_ratio, "refinement_ratio", 32),
            choice(_core.Seams, seams, "seams"),
        )
        spare = [2 * count + (centring == "node") for count in layers]
        sizes = extents[:, order] - spare
        if padding is None:
            refuse_ghosts(lowers, sizes, levels, counts, layout.refinement_ratio)
        boxes = boxes_of(lowers, sizes, levels)
        corners = axes_of(tuple(count + 1 for count in counts), origin, spacing, coordinates)
        geometry = Geometry(corners, boxes, map_of(map), boxes=boxes, layout=layout, ranks=ranks)
        return BlockField(stored, order, geometry, layers)

    ranks = ranks_of(comm)
    if ranks is ALONE:
        return describe()
    field: BlockField = ranks.together(describe)
    share_cores(ranks.count_on_this_machine(), field._model)
    return field
