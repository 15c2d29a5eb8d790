"""Fields that the readers place: the datasets of a file, and the variables that an adapter hands over."""

import functools
import os
from typing import Any

import numpy as np

from . import _core
from ._arguments import file_name, is_instance, toml, warn
from ._fields import BlockField, Field, GridField, Placement, geometry_of
from ._formulas import Formula
from ._geometry import Box, Geometry, axes_from, map_of
from ._libraries import NUMPY, Array, as_array, library_of
from ._places import Place, interruptibly
from ._variables import Variable, bare, variables_of


def geometry_on(grid: _core.BoxGrid, about: _core.Description, is_refined: bool, may_wrap: bool) -> Geometry:
    axes = axes_from(about.axes)
    if not is_refined:
        return Geometry(axes, tuple(axis.nodes for axis in axes), placed=(grid, about))
    count = len(axes)
    boxes = tuple(
        Box(tuple(lower[:count]), tuple(cells[:count]), level) for _, (lower, cells, level) in grid.blocks()
    )
    return Geometry(axes, boxes, boxes=boxes, placed=(grid, about), may_wrap=axes if may_wrap else ())


class Source:
    """A file or some variables, with the options by which they are read."""

    def __init__(
        self, path: str, options: dict[str, Any], variables: list[Variable], places: Placement
    ) -> None:
        self.path, self.options, self.variables = path, options, variables
        self.places = places  # keywords of `grid` that replace the source's own
        self.contents = _core.Contents(path, toml(options), bare(variables))

    def __reduce__(self) -> tuple[Any, ...]:
        return Source, (self.path, self.options, self.variables, self.places)

    def reads_like(self, other: "Source") -> bool:
        return self is other or (not self.variables and not other.variables and self._key == other._key)

    @functools.cached_property
    def _key(self) -> tuple[str, str]:
        return os.path.realpath(self.path), toml(dict(sorted(self.options.items())))

    def field(self, text: str, grid: "Grid | None" = None) -> Field:
        """A dataset or a formula of datasets, on `grid` or else on its own."""
        parsed, names, first = self.contents.find(text)
        grid = grid or Grid(self, first)
        fields = {name: ReadField(grid, name) for name in names}
        if parsed is None:
            return fields[names[0]]
        stored = dict(zip(parsed.fields, map(fields.get, names), strict=True))
        host = fields.get(grid.dataset) or ReadField(grid, "")
        return Formula(parsed, _core.Number.float64, {}, None)._bind(host, stored)


class Grid:
    """The samples of one of a source's datasets."""

    def __init__(self, source: Source, dataset: str) -> None:
        self.source, self.dataset = source, dataset
        self.opened = opened = source.contents.open(dataset)
        about, places = opened.about, source.places
        self.geometry = geometry_on(opened.grid, about, opened.is_refined, about.may_wrap)
        self.order = tuple(range(len(self.geometry.axes)))
        # Plain arrays beside it have its axes in the file's order.
        self.stored_order = tuple(map(sorted(opened.file_axes).index, opened.file_axes))
        if places.keys() - {"map"}:
            counts = [axis.nodes for axis in self.geometry.axes]
            shape = [counts[self.stored_order.index(axis)] for axis in self.order]
            self.geometry = geometry_of(shape, self.stored_order, places)
        else:
            self.geometry.map = map_of(places.get("map"))
        warn(line.removeprefix("warning: ") for line in about.remarks if line.startswith("warning: "))

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.source, self.dataset)


class ReadField(Field):
    """A dataset on a grid. A file's is read once, when it is first needed."""

    def __init__(self, grid: Grid, dataset: str, variables: list[Variable] | None = None) -> None:
        self._grid, self._dataset, self._variables = grid, dataset, variables
        self._geometry: Geometry = grid.geometry
        self._values = values = grid.opened.values(dataset, bare(variables or []))
        self._name = values.name.rpartition("/")[2]
        among = variables or grid.source.variables
        self._own = next((variable for variable in among if f"/{variable.name}" == values.name), None)
        self._model = np.empty(0) if self._own is None else self._own.array
        self._kept: Field | None = None
        warn(values.warnings)

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadField, (self._grid, self._dataset, self._variables)

    @property
    def _units(self) -> Any:
        return self._values.units

    def _stored(self) -> Field:
        if self._kept is not None:
            return self._kept
        grid, geometry, view = self._grid, self._geometry, self._values.view
        counts = [axis.nodes for axis in geometry.axes]
        if self._own is not None and view is not None:
            self._kept = GridField(in_view(self._model, view, counts), grid.order, geometry)
        elif grid.opened.is_refined:
            boxes = [(box, cells[: len(counts)]) for box, (_, cells, _) in grid.opened.grid.blocks()]
            arrays = interruptibly(lambda: [self._values.read(*box) for box in boxes])
            self._kept = BlockField(arrays, grid.order, geometry, (0,) * len(counts))
        elif self._own is None:
            self._kept = GridField(interruptibly(self._values.read, 0, counts), grid.order, geometry)
        else:
            return GridField(self._values.read(0, counts), grid.order, geometry)
        return self._kept

    def _read(self, place: Place) -> _core.Field:
        return self._stored()._read(place)

    def _sibling(self, values: Any) -> Field:
        grid = self._grid
        if isinstance(values, str):
            return grid.source.field(values, grid)
        if grid.opened.is_refined:
            raise TypeError("isoblock: values beside a refined file must be a name, a formula or a field")
        if is_instance(values, "xarray", "DataArray"):
            variables = variables_of(values)
            return ReadField(grid, variables[0].name, variables)
        array = as_array(values)
        as_it_is = GridField(None, grid.stored_order, None)._sibling(array)
        if not grid.opened.is_rotated and as_it_is._geometry and self._geometry.holds(as_it_is._geometry):
            return as_it_is
        # Else it must be stored as the grid's own array is, of which the readers pick and order the samples.
        own = ReadField(grid, "")._own
        if own and library_of(array) is NUMPY and array.squeeze().shape == own.array.squeeze().shape:
            array = NUMPY.export(array).reshape(own.array.shape)
            return ReadField(grid, "values", [Variable("values", own.dimensions, array, {})])
        raise ValueError(
            f"isoblock: an array of the shape {tuple(array.shape)} cannot be paired with the samples of "
            f"'{self._name}'; give a DataArray with its coordinates"
        )

    def _companion(self, values: Any, name: str) -> Field:
        grid = self._grid
        if isinstance(values, ReadField) and values._grid is not grid and not grid.opened.is_refined:
            source, dataset = values._grid.source, values._values.name
            if source.reads_like(grid.source):
                values = ReadField(grid, values._dataset or values._grid.dataset)
            elif values._own is not None and not source.places and library_of(values._model) is NUMPY:
                values = ReadField(grid, dataset, values._variables or source.variables)
        return super()._companion(values, name)

    def __repr__(self) -> str:
        return f"<isoblock.Field {self._name!r} of {self._grid.source.path}>"


def in_view(array: Array, view: _core.StoredView, counts: list[int]) -> Array:
    """The samples where they are stored, with x first."""
    index: list[Any] = list(view.first)
    spans = [
        (axis, step, count) for axis, step, count in zip(view.file_axis, view.step, counts, strict=False)
    ]
    for axis, step, count in spans:
        if step != 0:
            end = index[axis] + step * count
            index[axis] = slice(index[axis], end if end >= 0 else None, step)
    kept = [axis for axis, step, _ in spans if step != 0]
    turned = array[tuple(index)].transpose([sorted(kept).index(axis) for axis in kept])
    if len(kept) == len(counts):
        return turned
    return np.broadcast_to(turned[tuple(slice(None) if step else None for _, step, _ in spans)], counts)


def open(path: str | os.PathLike[str] | Any, dataset: str | None = None, **options: Any) -> Field:
    """A dataset of a plain or refined file, or a formula of its datasets, as the command line reads it.

        open("winds.nc", "U", slice="0,:,:,:")
        open("plt00100", "hypot(vx, vy, vz)", max_level=2)

    path: a file, the folder of a plotfile, or an xarray `Dataset`, which is loaded whole.
    dataset: may be left out if there is only one.
    options: those of a plan's `[input]`, such as `slice`, `axes`, `coordinates` and `boundary`.

    The values are read whole by the first call that needs them, and kept. Beside this field, in `carry`,
    `integrals` and `fluxes`, a text names another dataset of the file or a formula of them.
    """
    if not isinstance(dataset, str | None):
        raise TypeError(f"isoblock: dataset must be a string, not {type(dataset).__name__}")
    for name, advice in ("memory", "it reads a field whole"), ("space", "extract and measure do"):
        if name in options:
            raise TypeError(f"isoblock: open takes no option {name}; {advice}")
    if is_instance(path, "xarray", "Dataset"):
        return Source("the Dataset", options, variables_of(path), {}).field(dataset or "")
    name = file_name(path)
    os.stat(name)  # for Python's own error, if it is not there
    return Source(name, options, [], {}).field(dataset or "")


def from_data_array(array: Any, given: Placement) -> Field:
    places: Any = {name: value for name, value in given.items() if value is not None}
    options = {"axes": places.pop("axes", None)}
    # The caller's places replace the array's own, all together.
    if places.keys() - {"boundary", "map"}:
        options |= {"index_space": True, "boundary": "open"}
    else:
        options["boundary"] = places.pop("boundary", None)
    variables = variables_of(array)
    source = Source("the DataArray", options, variables, places)
    return ReadField(Grid(source, variables[0].name), "")
