"""The calls: a surface as a mesh, or as its measures."""

import math
import operator
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, Unpack

from . import _core
from ._arguments import choice, each, in_units, is_single
from ._fields import Field, Numbers, Placement, as_field
from ._geometry import Geometry, grid_geometry
from ._libraries import Array, library_of
from ._measures import Measures, named, options_of, terms_of
from ._mesh import Mesh, Provenance
from ._places import ALONE, Place, interruptibly, place_for
from ._table import Table

Inside = Literal["below", "above"]
Space = Literal["host", "device"]
Values = Field | Array | str

BELOW = _core.Inside.below
NO_LABELS: tuple[tuple[str, Any], ...] = (("", None),)


def placed(field: Any, placement: Placement) -> tuple[Field, Geometry]:
    field = as_field(field, placement)
    if field._geometry is None:
        raise ValueError("isoblock: a formula needs a shape or an array, unless it is only carried")
    return field, field._geometry


def prepared(field: Field, levels: Any, inside: Any, space: Any, carry: Any, name: str = "levels") -> Any:
    """The arguments as the runtime takes them. It sends no message, and is where mistakes are found."""
    if type(levels) is float or type(levels) is int:
        values: tuple[float, ...] = (float(levels),)
    else:
        values = each(partial(in_units, units=field._units), levels, name)
    side = BELOW if inside is None else choice(_core.Inside, inside, "inside")
    place = place_for(field._model, space)
    samples, others = field._read(place), []
    labels = ((field._name, field._units),) if field._name else NO_LABELS
    for key, given in () if carry is None else named(carry, "carry").items():
        other = field._companion(given, key)
        others.append((key, other._read(place)))
        if other._name:
            labels += ((key, other._units),)
    return values, side, place, samples, others, labels


def measured(field: Field, level: Any, inside: Any, space: Any, *statistics: Any) -> Any:
    found = prepared(field, level, inside, space, terms_of(field, *statistics), "level")
    if inside is None and any(found[0]):
        raise ValueError('isoblock: at a level other than 0, measure needs inside="below" or inside="above"')
    return found


def on_ranks(ranks: _core.Ranks, prepare: Any, *arguments: Any) -> Any:
    """A mistake on one rank is raised on all."""
    found = ranks.together(partial(prepare, *arguments))
    ranks.agree_on_types({"": found[3], **dict(found[4])})
    return found


def in_the_background(field: Field, geometry: Geometry, levels: int, call: Any, *arguments: Any) -> Any:
    """So that Ctrl-C is heard. That takes time too, and a call that was quick the last time does without."""
    kind, start = (call.__name__, getattr(field, "text", ""), levels), time.perf_counter()
    result = call(*arguments) if kind in geometry.quick_calls else interruptibly(call, *arguments)
    if time.perf_counter() - start < 0.02:
        geometry.quick_calls.add(kind)
    else:
        geometry.quick_calls.discard(kind)
    return result


def runner(field: Field, geometry: Geometry, place: Place, levels: int) -> Any:
    if geometry.sample_count * levels < field._long_from or place.is_gpu or geometry.ranks is not ALONE:
        return operator.call
    return partial(in_the_background, field, geometry, levels)


class Extractor:
    """Keeps its buffers from call to call, until `release` or its end.

    It never overwrites an array that is still held. A warm call allocates nothing while at most one earlier
    mesh is.
    """

    def __init__(self) -> None:
        self._own = _core.Extractor()

    def _in(self, place: Place, geometry: Geometry) -> _core.Extractor:
        return self._own

    def extract(
        self,
        field: Field | Array,
        levels: Numbers,
        *,
        inside: Inside | None = None,
        normals: bool = False,
        carry: Mapping[str, Values] | None = None,
        edges: bool = False,
        cells: bool = False,
        dtype: Any = None,
        space: Space | None = None,
        **placement: Unpack[Placement],
    ) -> Mesh:
        """The level sets of a field: roots in 1D, segments in 2D and triangles in 3D.

        field: a `Field`, or whatever `grid` takes, with its keywords such as `spacing` and `boundary`.
        levels: one value, or several. One with units is converted to the field's.
        inside: whether the samples "below" a level are inside, as by default, or those "above". Normals
            point outwards.
        normals: adds unit normals from the field's gradient.
        carry: other values on the same samples, by name, which are interpolated into `Mesh.attributes`.
        edges, cells: add `edge_ids` and `weights`, and `cell_ids`.
        dtype: of vertices and normals, float32 or float64. By default float32, unless that cannot resolve
            a cell.
        space: "device" sends host arrays to the GPU, if there is one. By default the work goes to the data.

        The mesh has arrays of the field's library, on its device. The call follows the work on that library's
        current stream, and is complete when it returns.
        """
        field, geometry = placed(field, placement)
        ranks = geometry.ranks
        prepare = prepared if ranks is ALONE else partial(on_ranks, ranks, prepared)
        values, side, place, samples, others, labels = prepare(field, levels, inside, space, carry)
        domain = geometry.domain(place)
        real = geometry.real(dtype) if ranks is ALONE else ranks.together(partial(geometry.real, dtype))
        hides_edges = domain.needs_edge_ids and not edges
        normals, edges, cells = bool(normals), bool(edges) or domain.needs_edge_ids, bool(cells)
        run, extract = runner(field, geometry, place, len(values)), self._in(place, geometry).extract
        mesh = run(extract, domain, samples, values, side, real, normals, edges, cells, others)
        model = field._model
        library = library_of(model)
        choices = normals, edges, cells, inside is not None, labels
        made = Provenance(
            library, library.device(model), place, geometry, ranks, *choices, hides_edges=hides_edges
        )
        if place.is_gpu and library.gpu(model) is None:
            return Mesh(mesh.on_host(), made._replace(place=None))
        return Mesh(mesh, made)

    def measure(
        self,
        field: Field | Array,
        level: Numbers,
        *,
        inside: Inside | None = None,
        integrals: Mapping[str, Values] | None = None,
        fluxes: Mapping[str, Sequence[Values]] | None = None,
        bins: Mapping[str, Any] | None = None,
        space: Space | None = None,
        **placement: Unpack[Placement],
    ) -> Any:
        """The area of a level set, and the volume and centroid of its inside, with no mesh to hold.

        inside: "below" or "above". It may be left out at the level 0, where it is "below".
        integrals: by name, values on the same samples to integrate over the surface.
        fluxes: by name, the x, y and z components of a vector whose outward flux is wanted.
        bins: `{"by": values, "edges": [...]}`, or with `count` and `range` for `edges`, divides the surface
            by those values. A text such as "z" is a formula, there and in `integrals` and `fluxes`.

        The other arguments are those of `extract`. One level by itself gives `Measures`. Several levels,
        integrals, fluxes or bins give the `Table` of a plan's [[measure]], with a row for each level. With
        bins each level has a row for what is below them, one for each bin, one for what is above, and one for
        NaN. Across ranks, each gets the measures of the whole surface.
        """
        field, geometry = placed(field, placement)
        ranks = geometry.ranks
        prepare = measured if ranks is ALONE else partial(on_ranks, ranks, measured)
        values, side, place, samples, others, _ = prepare(
            field, level, inside, space, integrals, fluxes, bins
        )
        domain = geometry.domain(place)
        run, extractor = runner(field, geometry, place, len(values)), self._in(place, geometry)
        is_plain = integrals is None and fluxes is None and bins is None
        if not is_plain or not (type(level) is float or is_single(level)):
            write = partial(options_of, {side.name: values}, integrals, fluxes, bins)
            text = write() if ranks is ALONE else ranks.together(write)
            fields = [samples, *(other for _, other in others)]
            return Table(run(_core.measure_table, extractor, text, domain, geometry.about, fields, ranks))
        area, wall_area, volume, moment = run(
            _core.measure_level, extractor, domain, samples, values[0], side
        )
        if not geometry.about.has_one_unit:
            area = wall_area = math.nan
        centroid = tuple([part / volume if volume else math.nan for part in moment[: len(geometry.axes)]])
        measures = Measures(area, volume, centroid)
        measures.wall_area = wall_area
        return measures

    def release(self) -> None:
        """Gives up the buffers. What a mesh still uses goes with that mesh."""
        self._own.release()


class SharedExtractor(Extractor):
    """Has buffers for each stream and dimension, so that the one-shot calls are warm too."""

    def _in(self, place: Place, geometry: Geometry) -> _core.Extractor:
        return place.extractors[len(geometry.axes)]

    def release(self) -> None:
        """Gives up the buffers of `extract` and `measure`. What a mesh still uses goes with that mesh."""
        for place in list(Place.all):
            place.extractors.clear()
        grid_geometry.cache_clear()


_shared = SharedExtractor()
extract = _shared.extract
measure = _shared.measure
release = _shared.release
