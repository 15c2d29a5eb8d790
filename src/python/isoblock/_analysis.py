"""A plan at work in a simulation."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn, Self

from . import _core
from ._arguments import file_name, integer, is_instance, number, toml, warn
from ._bodies import cells_of
from ._fields import KEYWORDS, Field
from ._formulas import Formula
from ._geometry import Geometry
from ._libraries import library_of
from ._mesh import Mesh, Provenance
from ._places import ALONE, interruptibly, place_for, ranks_of, share_cores
from ._staggered import has_no_places, leading, with_places
from ._table import Table


class Results(dict[str, Table]):
    """The table of each step that was due, by its name.

    Under `NAME.components` are a surface's components; under `NAME.rest` and `NAME.events`, those of bodies.
    """

    def __missing__(self, name: str) -> NoReturn:
        known = f"there is {', '.join(self)}" if self else "nothing was due"
        raise KeyError(f"isoblock: there is no table {name!r} at this step; {known}")


class Analysis:
    """A plan with its buffers, files and history. A simulation publishes its fields, and calls `execute`.

    plan: the path of a TOML file, or a dict of the same shape.
    comm: an mpi4py communicator. Each rank then publishes its blocks, and making this, `execute` and `flush`
        are collective. A mistake in one rank's `publish` is raised on all by the next `execute` with work.

    A `with` block flushes it at its end.
    """

    def __init__(self, plan: str | os.PathLike[str] | Mapping[str, Any], comm: Any = None) -> None:
        self._ranks = ranks = ranks_of(comm)
        if isinstance(plan, Mapping):
            self._analysis = _core.parse_plan(ranks.together(lambda: toml(plan)), ranks)
        else:
            self._analysis = _core.read_plan(ranks.together(lambda: file_name(plan)), ranks)
        self._neighbours = ranks.count_on_this_machine()
        self._lead: Field | None = None  # whose places the fields have
        self._fields: dict[str, Field] = {}
        self._mistake: Exception | None = None
        self._made: Provenance | None = None

    def publish(self, fields: Mapping[str, Any] | None = None, /, **named: Any) -> None:
        """Names arrays or stored fields. Each `execute` reads them in place, until a name is published again.

            analysis.publish(alpha=alpha, T=temperature, spacing=h, boundary="periodic")
            analysis.publish(alpha=isoblock.blocks(alphas, lower, cells=cells), T=temperatures)
            analysis.publish(p=pressure, u=isoblock.staggered(u, "x"), spacing=h)

        Plain arrays take their places from the keywords of `grid`, or else from a `Field` beside them, or
        else from what was published before. A mapping takes names that are no keywords of Python's.
        """
        placement: Any = {name: named.pop(name) for name in KEYWORDS if name in named}
        given = {**(fields or {}), **named}
        try:
            self._publish(given, placement)
        except (TypeError, ValueError) as mistake:
            self._withdraw(given.keys() & self._fields.keys())
            if self._ranks.size == 1:
                raise
            self._mistake = self._mistake or mistake

    def _withdraw(self, names: Iterable[str]) -> None:
        for name in list(names):
            self._analysis.withdraw(name)
            del self._fields[name]

    def _publish(self, given: dict[str, Any], placement: Any) -> None:
        if not given or not all(name and isinstance(name, str) for name in given):
            raise TypeError("isoblock: publish needs fields with names, as in publish(alpha=array)")
        first = leading(given)
        has_places = isinstance(given[first], Field) or is_instance(given[first], "xarray", "DataArray")
        has_places = has_places and not has_no_places(given[first])
        lead = self._lead
        if lead is None or placement or has_places or is_instance(given[first], "pyvista", "DataObject"):
            lead = given[first] = with_places(given[first], placement)
        fields = {
            name: lead if values is lead else lead._companion(values, name) for name, values in given.items()
        }
        for name, field in fields.items():
            if isinstance(field, Formula):
                raise TypeError(
                    f"isoblock: '{name}' must be stored values; publish its arrays, and write the formula "
                    "into the plan's [fields]"
                )
        geometry = geometry_of(lead)
        if geometry.ranks.size > self._ranks.size:
            raise ValueError("isoblock: the blocks are one rank's part; give the Analysis their comm too")
        before = geometry_of(self._lead or lead)
        if self._fields.keys() - given.keys() and not (before.holds(geometry) and geometry.holds(before)):
            self._withdraw(self._fields)
        self._lead = lead
        self._fields.update(fields)

    def set(self, /, **parameters: float) -> None:
        """Changes the plan's `[parameters]` from the next `execute` on. All ranks must give the same."""
        for name, value in parameters.items():
            self._analysis.set(name, number(value, f"parameter '{name}'"))

    def is_due(self, step: int, time: float) -> bool:
        """Whether `execute` would need the fields. It does the first time, to check the plan's names."""
        return self._analysis.is_due(integer(step, "step"), number(time, "time"))

    def execute(self, step: int, time: float) -> Results:
        """Runs the steps that are due, and gives their tables, alike on all ranks.

        Another thread writes their meshes and pictures, and a later call raises what it fails at. The first
        call, and one at an earlier time than the last, is a restart: series and tables go back to that time.
        """
        step, time = integer(step, "step"), number(time, "time")
        fields: dict[str, _core.Field] = {}
        execute: Callable[..., Any] = self._analysis.execute
        is_long = False
        if self._analysis.is_due(step, time):
            ranks = self._ranks
            made, fields = ranks.together(self._read)
            if ranks is not ALONE:
                ranks.agree_on_types(fields)
            for name, field in fields.items():
                self._analysis.publish(name, field)
            self._made = made
            is_long = ranks is ALONE and not made.is_gpu and made.geometry.sample_count >= 2**24
        # The call holds the fields, since it may outlast this one.
        tables, warnings = (
            interruptibly(lambda _: execute(step, time), fields) if is_long else execute(step, time)
        )
        warn(warnings)
        results = Results({name: Table(columns) for name, columns in tables.items()})
        for table in results.values():
            if self._made and self._made.geometry.may_wrap and "min_x" in table.keys():
                axes = "xyz"[: len(self._made.geometry.axes)]
                bounds = ([table[side + axis] for axis in axes] for side in ("min_", "max_"))
                self._made.geometry.require_known_ends(*bounds)
        return results

    def flush(self) -> None:
        """Waits until all steps so far are on the disk, as before a checkpoint or reading their files."""
        warn(self._analysis.flush())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # The other ranks may not have the exception, and would not come.
        if kind is None or self._ranks.size == 1:
            self.flush()

    def _read(self) -> tuple[Provenance, dict[str, _core.Field]]:
        if self._mistake is not None:
            mistake, self._mistake = self._mistake, None
            raise mistake
        if self._lead is None or not self._fields:
            raise ValueError("isoblock: nothing was published")
        geometry = geometry_of(self._lead)
        models = [field._model for field in self._fields.values()]
        model = next((array for array in models if library_of(array).gpu(array) is not None), models[0])
        share_cores(self._neighbours, model)
        place = place_for(model, None)
        if geometry.layout is not None:
            self._analysis.publish_blocks(geometry.described(place))
        else:
            self._analysis.publish_domain(geometry.domain(place))
        if geometry.placed is not None:
            _core.publish_cells(self._analysis, cells_of(geometry, place), geometry.about)
        library = library_of(model)
        made = Provenance(library, library.device(model), place, geometry, self._ranks, is_planned=True)
        return made, {name: field._read(place) for name, field in self._fields.items()}

    def result(self, name: str) -> Table:
        """A table as the last `execute` at which its step was due gave it."""
        return Table(self._analysis.result(name))

    def mesh(self, name: str) -> Mesh:
        """A surface's last mesh. Across ranks it is this rank's part, unless the step gathered it."""
        mesh = self._analysis.mesh(name)
        assert self._made is not None
        made = self._made._replace(normals=bool(mesh.normals))
        return Mesh(mesh, made if mesh.is_on_gpu == made.is_gpu else made.on_host())


def geometry_of(field: Field) -> Geometry:
    assert field._geometry is not None
    return field._geometry
