"""A census of the connected sets of inside cells."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, Unpack

from . import _core
from ._arguments import in_units, toml
from ._extractor import Space, Values, on_ranks, placed, prepared, runner
from ._fields import BlockField, Field, GridField, Placement
from ._formulas import Formula, formula
from ._geometry import NO_MAP, Geometry, Index
from ._libraries import Array, library_of
from ._measures import named
from ._mesh import Mesh, Provenance
from ._opened import ReadField
from ._places import ALONE, Place
from ._staggered import Staggered
from ._table import Table


class Kept(NamedTuple):
    """What tells which body a vertex belongs to."""

    census: _core.Census
    geometry: Geometry
    place: Place


class Bodies(Table):
    """A row for each body, from `bodies`.

    rest: a table of one row, with the same sums over the cells that are in no body.
    labels: if asked for, each cell's `body` or -1, in an int32 array with the library and the axes of the
        field's. Of blocks it is a list with an array for each, without padding.
    """

    def __init__(self, columns: Any, rest: Any, labels: Any, kept: Kept | None) -> None:
        super().__init__(columns)
        self.rest = Table(rest)
        self.labels = labels
        self._kept = kept

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_kept": None}

    def onto(self, mesh: Mesh, *columns: str) -> Mesh:
        """A mesh of the same samples as a new one, with `body` and these columns among its attributes.

        The mesh may have any level. A vertex whose edge has no end in a body gets NaN.
        """
        if self._kept is None:
            raise ValueError("isoblock: onto needs a table from bodies(..., labels=True), not yet pickled")
        if not isinstance(mesh, Mesh):
            raise TypeError(f"isoblock: mesh must be a Mesh, not {type(mesh).__name__}")
        census, geometry, place = self._kept
        made = mesh._made
        if not made.edges:
            raise ValueError("isoblock: onto needs a mesh from extract(..., edges=True)")
        if not (geometry.holds(made.geometry) and made.geometry.holds(geometry)):
            raise ValueError("isoblock: the mesh must be of the same samples as the bodies")
        names = list(dict.fromkeys(["body", *columns]))
        for name in names:
            self[name]  # a KeyError lists the columns
            if name in mesh._mesh.attributes:
                raise ValueError(f"isoblock: the mesh has an attribute '{name}' already")
        return Mesh(census.onto(mesh._checked(), made.geometry.domain(place), names), made)


def cells_of(geometry: Geometry, place: Place) -> _core.Domain:
    """The domain, but with the faces of its cells where a file has those."""
    domain = geometry.domain(place)
    grid = _core.with_faces(geometry.placed[0]) if geometry.placed else None
    if grid is None:
        return domain
    domain = grid.domain(place.execution)
    return domain if geometry.map is NO_MAP else domain.mapped(geometry.map)


def host_of(field: Field) -> Field:
    """The stored field whose samples it has."""
    if isinstance(field, Staggered) and field._centres:
        return host_of(field._centres)
    return host_of(field._host) if isinstance(field, Formula) and field._host else field


def storage_of(field: Field) -> tuple[Index, bool]:
    """The stored arrays' axis for each of x, y and z, and whether there is an array for each block."""
    field = host_of(field)
    if isinstance(field, ReadField):
        grid = field._grid
        return (grid.order[::-1], True) if grid.opened.is_refined else (grid.stored_order, False)
    assert isinstance(field, GridField | BlockField)
    return field._order, isinstance(field, BlockField)


def labels_of(census: _core.Census, domain: _core.Domain, field: Field, made: Provenance) -> Any:
    order, has_blocks = storage_of(field)
    arrays = []
    for labels, extents in census.labels(domain, made.is_gpu):
        array = made.array(labels, *extents[: len(order)][::-1])
        wanted = list(order[::-1])  # where each of the array's axes belongs
        for axis in range(len(order)):
            other = wanted.index(axis)
            array = array.swapaxes(axis, other)
            wanted[axis], wanted[other] = axis, wanted[axis]
        arrays.append(array)
    return arrays if has_blocks else arrays[0]


def census_for(
    field: Field, levels: dict[str, Any], space: Any, options: dict[str, Any], keeps_bodies: bool
) -> Any:
    """As `prepared`, with the census in place of the levels."""
    sides = [side for side, level in levels.items() if level is not None]
    if len(sides) != 1:
        raise ValueError("isoblock: bodies needs its level as either above or below")
    level = in_units(levels[sides[0]], sides[0], field._units)
    # The step knows each field by a text, which is also what a message calls it.
    fields: dict[str, Any] = {}

    def text_for(values: Any, text: str) -> str:
        if values is field or (isinstance(field, GridField) and values is field._model):
            return "field"
        # Beside a file's field, the file reads a text, which may name datasets.
        is_formula = isinstance(values, str) and not isinstance(host_of(field), ReadField)
        fields[text] = formula(values) if is_formula else values
        return text

    for key in "integrals", "means", "extremes":
        given = {} if options[key] is None else named(options[key], key)
        options[key] = {name: text_for(values, f"{key}: {name}") for name, values in given.items()}
    if options["weight"] is not None:
        options["weight"] = text_for(options["weight"], "weight")
    census = _core.Census(toml({"field": "field", sides[0]: level, **options}), keeps_bodies)
    return census, *prepared(field, level, sides[0], space, fields)[1:]


def bodies(
    field: Field | Array,
    *,
    above: float | None = None,
    below: float | None = None,
    weight: Values | None = None,
    integrals: Mapping[str, Values] | None = None,
    means: Mapping[str, Values] | None = None,
    extremes: Mapping[str, Values] | None = None,
    moments: bool = True,
    area: bool = False,
    wall_area: bool = False,
    axisymmetric: bool | None = None,
    labels: bool = False,
    space: Space | None = None,
    **placement: Unpack[Placement],
) -> Bodies:
    """The sets of inside cells that are joined by faces, each with its volume, centroid, moments and box.

        table = isoblock.bodies(alpha, above=1e-3, weight=alpha, integrals={"mass": rho}, means={"rise": w})

    field: as for `extract`, in 2D or 3D. An array's samples are the centres of cells.
    above or below: the level. The inside is at and above it, or at and below it.
    weight: multiplies each cell's volume, as a volume fraction should.
    integrals, means: by the names of their columns, values to sum or to average with that weight.
    extremes: the same for the columns `min_NAME` and `max_NAME`.
    moments, area, wall_area: whether to give second moments, the free surface, and the faces on walls.
    axisymmetric: in 2D, x is a radius, and the bodies are solids of revolution. By default as a file says.
    labels: gives `Bodies.labels`, and allows `Bodies.onto`.

    Across ranks it is collective, and each gets the whole table. An `Analysis` tracks bodies through time.
    """
    field, geometry = placed(field, placement)
    ranks = geometry.ranks
    options = {"weight": weight, "integrals": integrals, "means": means, "extremes": extremes}
    flags = {"moments": moments, "area": area, "wall_area": wall_area, "axisymmetric": axisymmetric}
    prepare = census_for if ranks is ALONE else partial(on_ranks, ranks, census_for)
    census, _, place, samples, others, _ = prepare(
        field, {"above": above, "below": below}, space, {**options, **flags}, bool(labels)
    )
    domain = cells_of(geometry, place)
    run = runner(field, geometry, place, 1)
    rows, rest = run(census.take, domain, geometry.about, {"field": samples, **dict(others)}, ranks)
    if not labels:
        return Bodies(rows, rest, None, None)
    library = library_of(field._model)
    made = Provenance(library, library.device(field._model), place, geometry, ranks)
    if place.is_gpu and library.gpu(field._model) is None:
        made = made._replace(place=None)
    found = labels_of(census, domain, field, made)
    return Bodies(rows, rest, found, Kept(census, geometry, place))
