"""A mesh, with its pictures and files."""

import bisect
import operator
import os
import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack

import numpy as np

from . import _core, _exports
from ._arguments import file_name, integer, number, toml, warn
from ._batches import Problems
from ._components import Components
from ._geometry import Geometry
from ._libraries import NUMPY, Array, NumPy
from ._places import ALONE, Place, interruptibly, place_at

Result = TypeVar("Result")


class Provenance(NamedTuple):
    """What a mesh needs of the call that made it."""

    library: NumPy
    device: Any
    place: Place | None  # None is the host
    geometry: Geometry
    ranks: _core.Ranks
    normals: bool = False
    edges: bool = False
    cells: bool = False
    has_side: bool = True  # the caller said where the inside is
    labels: tuple[tuple[str, Any], ...] = ()  # the name and the units of the field, and of each carried one
    is_planned: bool = False  # by an `Analysis`
    is_elsewhere: bool = False  # it was gathered to another rank, which writes it
    hides_edges: bool = False  # it has them to join components, and they were not asked for

    @property
    def is_gpu(self) -> bool:
        return self.place is not None and self.place.is_gpu

    def on_host(self) -> "Provenance":
        return self._replace(library=NUMPY, device=None, place=None)

    def array(self, array: _core.Array, *shape: int) -> Array:
        if shape[0] == 0:
            return self.library.empty(shape, array.type.name, self.device)
        return self.library.adopt(array.exported(shape, self.is_gpu))


class Level(NamedTuple):
    """One level, and its rows of a mesh's arrays."""

    level: float
    vertices: slice
    simplices: slice


class Line(NamedTuple):
    """A contour line, with the inside on its left."""

    level: float
    rows: np.ndarray  # of the mesh's vertices and attributes
    points: np.ndarray
    closed: bool  # the first point follows the last


class View(TypedDict, total=False):
    """The keywords of `Mesh.draw`."""

    view: Sequence[float]
    size: Sequence[int]
    range: Sequence[float]
    colour_by: str
    zoom: float
    up_axis: int
    box: bool
    width: int
    height: int
    azimuth: float
    elevation: float


class Mesh:
    """Welded and oriented roots, segments or triangles, from `extract`.

    Its arrays have the field's library and device, and stay valid for as long as they are held. One that was
    not asked for is None. Across ranks, it is this rank's part of the surface.
    """

    def __init__(self, mesh: _core.Mesh, made: Provenance) -> None:
        self._mesh = mesh
        self._made = made
        self._arrays: dict[str, Array] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Of this rank's part, in NumPy arrays."""
        made, geometry = self._made, self._made.geometry
        outline = None
        if not made.is_planned and geometry.wraps:
            outline = geometry.outline(made.place or place_at(None, None))
        alone = outline or Geometry(
            (), (), wraps=geometry.wraps, may_wrap=geometry.may_wrap, batch=geometry.batch
        )
        labels = tuple((name, str(units or "")) for name, units in made.labels)
        kept = made._replace(labels=labels)[5:]
        return unpickled, (self._checked().on_host(), alone, kept)

    def _rows(self, name: str, *shape: int) -> Array:
        if name not in self._arrays:
            array, library = self._made.array(getattr(self._mesh, name), *shape), self._made.library
            # The mesh's own methods trust these. Simplices are checked where they would have to be copied.
            is_trusted = name in ("edge_ids", "cell_ids", "directions") or (
                name == "simplices" and library is NUMPY
            )
            self._arrays[name] = library.guarded(array) if is_trusted else array
        return self._arrays[name]

    def _check(self, simplices: slice, vertices: slice) -> None:
        """Refuses these simplices if the caller has changed them to name other vertices than these."""
        rows = None if self._made.library is NUMPY else self._arrays.get("simplices")
        if rows is None or simplices.start == simplices.stop:
            return
        rows = rows[simplices]
        if not vertices.start <= int(rows.min()) <= int(rows.max()) < vertices.stop:
            raise ValueError("isoblock: the mesh's simplices were changed in place; change a copy")

    def _checked(self) -> _core.Mesh:
        self._check(slice(0, self.simplex_count), slice(0, self.vertex_count))
        return self._mesh

    def _as_asked(self) -> _core.Mesh:
        return self._checked().without_edges() if self._made.hides_edges else self._checked()

    @cached_property
    def _parted(self) -> _core.Levels:
        return _core.Levels(self._mesh)

    def _run(self, call: Callable[..., Result], *arguments: Any) -> Result:
        is_long = self.vertex_count >= 2**21 and self._made.ranks is ALONE and not self._made.is_gpu
        return (interruptibly if is_long else operator.call)(call, self._checked(), *arguments)

    def _whole(self) -> "Mesh":
        return self if self._made.ranks is ALONE else self.gather()

    @property
    def dimension(self) -> int:
        """That of the field: 1, 2 or 3."""
        return self._mesh.dimension

    @property
    def vertex_count(self) -> int:
        """The rows of `vertices`."""
        return self._mesh.vertex_count

    @property
    def simplex_count(self) -> int:
        """The rows of `simplices`."""
        return self._mesh.simplex_count

    @property
    def vertices(self) -> Array:
        """A row of x, y, z for each vertex."""
        return self._rows("vertices", self._mesh.vertex_count, self._mesh.dimension)

    @property
    def simplices(self) -> Array:
        """Rows of int32 indices into `vertices`. Triangles are counterclockwise seen from outside."""
        return self._rows("simplices", self._mesh.simplex_count, self._mesh.dimension)

    @property
    def normals(self) -> Array | None:
        """A unit vector for each vertex, from inside to outside."""
        return self._rows("normals", self.vertex_count, self.dimension) if self._made.normals else None

    @property
    def edge_ids(self) -> Array | None:
        """The grid edge of each vertex."""
        return self._rows("edge_ids", self.vertex_count) if self._made.edges else None

    @property
    def weights(self) -> Array | None:
        """Where each vertex is on its edge: 0 at the lower sample, and 1 at the upper."""
        return self._rows("weights", self.vertex_count) if self._made.edges else None

    @property
    def cell_ids(self) -> Array | None:
        """The grid cell of each simplex."""
        return self._rows("cell_ids", self.simplex_count) if self._made.cells else None

    @property
    def directions(self) -> Array | None:
        """In 1D: +1 where the outside lies towards greater x, else -1."""
        return self._rows("directions", self.vertex_count) if self.dimension == 1 else None

    @cached_property
    def attributes(self) -> dict[str, Array]:
        """The carried values by name, with a float64 for each vertex."""
        arrays = self._mesh.attributes
        return {name: self._made.array(array, self.vertex_count) for name, array in arrays.items()}

    @cached_property
    def levels(self) -> list[Level]:
        """The levels in the order given. Each one's rows are together."""
        found, vertex, simplex = [], 0, 0
        for level, vertices, simplices in self._mesh.levels:
            found.append(Level(level, slice(vertex, vertex + vertices), slice(simplex, simplex + simplices)))
            vertex, simplex = vertex + vertices, simplex + simplices
        return found

    def level(self, index: int) -> "Mesh":
        """A copy of one of `levels`, as a mesh of its own."""
        index, count = integer(index, "index"), len(self.levels)
        if not -count <= index < count:
            raise ValueError(f"isoblock: index must be that of one of the {count} levels")
        _, vertices, simplices = self.levels[index]
        self._check(simplices, vertices)
        return Mesh(self._parted.copy(index % count), self._made)

    @property
    def problems(self) -> Problems:
        """Of a mesh that was extracted with `batch`: each one's rows, mesh and first root."""
        return Problems(self)

    def measure(self) -> float:
        """The area of the triangles, the length of the segments, or the number of roots, on all ranks."""
        return self._run(_core.Mesh.measure, self._made.ranks)

    def fingerprint(self) -> int:
        """A hash of the surface that no order of its rows changes. Across ranks, it is collective."""
        return self._run(_core.Mesh.fingerprint, self._made.ranks)

    def components(self) -> Components:
        """The connected parts, joined across periodic axes and ranks. Across ranks, it is collective."""
        made, geometry = self._made, self._made.geometry
        if not geometry.wraps and made.ranks is ALONE:
            found = Components(self._run(_core.find_components, None), self)
            if geometry.may_wrap:
                geometry.require_known_ends(found.table["lower"].T, found.table["upper"].T)
            return found
        if made.is_planned or not geometry.axes:
            raise ValueError(
                "isoblock: this mesh cannot be joined across ranks or periodic axes any more; ask the "
                "plan for components, or find them before the mesh is pickled"
            )
        return Components(
            self._run(_core.find_components, geometry.domain(made.place or place_at(None, None))), self
        )

    def gather(self) -> "Mesh":
        """The whole surface in NumPy arrays. Across ranks it is collective, and only rank 0 gets rows."""
        made = self._made
        if made.ranks is ALONE or made.ranks.size == 1:
            whole = self._checked().on_host()
        elif made.is_planned:
            raise ValueError("isoblock: a plan's mesh stays on its ranks; let the plan write or draw it")
        else:
            whole = self._checked().gather(made.ranks)
        made = made._replace(is_elsewhere=made.is_elsewhere or not made.ranks.is_first)
        return Mesh(whole, made.on_host()._replace(geometry=made.geometry.alone(), ranks=ALONE))

    def lines(self) -> list[Line]:
        """The segments of a 2D mesh, joined into lines of NumPy arrays. Across ranks, rank 0 gets all."""
        whole = self.gather()
        ends = [level.vertices.stop for level in whole.levels]
        lines = []
        for listed, closed in whole._run(_core.Mesh.lines):
            rows = np.array(listed)
            level = whole.levels[bisect.bisect(ends, listed[0])].level
            lines.append(Line(level, rows, whole.vertices[rows], closed))
        return lines

    def _edited(self, edit: Callable[..., _core.Mesh], *arguments: Any) -> "Mesh":
        whole = self._whole()
        mesh, made = whole._run(edit, *arguments), whole._made
        if mesh.vertex_count:
            made = made._replace(normals=bool(mesh.normals), edges=bool(mesh.edge_ids) and made.edges)
        return Mesh(mesh, made._replace(cells=made.cells and (bool(mesh.cell_ids) or not mesh.simplex_count)))

    def clean(self) -> "Mesh":
        """A mesh in which vertices at one place are merged. Across ranks, rank 0 gets it whole."""
        return self._edited(_core.Mesh.clean)

    def smooth(self, iterations: int = 10) -> "Mesh":
        """A mesh after steps of Taubin's filter. It needs Kokkos Kernels, and gathers as `clean` does."""
        return self._edited(_core.Mesh.smooth, integer(iterations, "iterations", 32))

    def curvature(self) -> "Mesh":
        """A mesh with `mean_curvature` and, in 3D, `gaussian_curvature` as attributes. See `smooth`."""
        return self._edited(_core.Mesh.curvature)

    def simplify(self, distance: float) -> "Mesh":
        """Fewer triangles on some of the same vertices, within about `distance`. It needs meshoptimizer.

        The topology and the open rims stay, so across ranks each keeps its part, and the parts still meet.
        """
        made = self._made
        within = made.ranks.together(lambda: number(distance, "distance"))
        return Mesh(self._run(_core.Mesh.simplify, within, made.ranks), made._replace(cells=False))

    def write(self, path: str | os.PathLike[str], compress: bool = False, **view: Unpack[View]) -> None:
        """Writes .vtp, .vtkhdf, .ply, .stl, .obj, .glb or .png, whole or not at all.

        compress: stores a .vtp or .vtkhdf as a series is: with zlib, and arrays in the vertices' precision.
        view: for .png and .glb, the keywords of `draw`.

        Across ranks it is collective, and rank 0 writes the whole surface. Of a mesh that was gathered,
        the other ranks write nothing.
        """
        ranks = self._made.ranks
        name = ranks.together(lambda: file_name(path))
        if self._made.is_elsewhere:
            return
        if name.lower().endswith(".png"):
            picture = self._picture(view)
            ranks.together(lambda: picture.write(name) if ranks.is_first else None)
            return
        if ranks is not ALONE:
            whole = self.gather()
            ranks.together(lambda: whole.write(name, compress, **view))
            return
        colours = self._picture_options(dict(view)) if name.lower().endswith(".glb") else None
        if view and colours is None:
            raise TypeError(f"isoblock: '{min(view)}' is a keyword for .png and .glb only")
        if name.lower().endswith(".stl") and self.dimension == 3 and not self._made.has_side:
            if levels := self._run(_core.Mesh.levels_inside_out):
                raise ValueError(
                    f"isoblock: at level {levels[0]:g} the surface is closed and has a negative volume, so "
                    'the STL would be inside out; extract with inside="above", or "below" to keep it so'
                )
        warn(Mesh(self._as_asked(), self._made)._run(_core.Mesh.write, name, bool(compress), colours))

    def draw(self, **view: Unpack[View]) -> np.ndarray:
        """A picture, as an array of rows, columns and RGB bytes. Across ranks, each gets the whole surface's.

        size, or width and height: in pixels; 1200 by 900.
        view, or azimuth and elevation: from where a surface is seen; 30 and 25 degrees.
        colour_by: the name of an attribute. By default the colour shows the level.
        range: the values at the ends of the colour map.
        zoom, up_axis: 1, at which a surface fills the picture, and 2 for z.
        box: draws axes round a surface.
        """
        picture = self._picture(view)
        return np.frombuffer(picture.rgb, np.uint8).reshape(picture.height, picture.width, 3).copy()

    def _picture(self, view: View) -> _core.Picture:
        ranks = self._made.ranks
        return self._run(_core.draw, ranks.together(lambda: self._picture_options(dict(view))), ranks)

    def _picture_options(self, view: dict[str, Any]) -> _core.PictureOptions:
        single = {
            name: view.pop(name) for name in ("width", "height", "azimuth", "elevation") if name in view
        }
        if unknown := view.keys() - _core.picture_keywords():
            raise TypeError(f"isoblock: there is no keyword '{min(unknown)}'")
        level, *carried = [(name, str(units or "")) for name, units in self._made.labels] or [("", "")]
        arrays = [(name, dict(carried).get(name, "")) for name in self._mesh.attributes]
        text = toml({"picture": {"box": False, **view, "colour_by": view.get("colour_by") or "level"}})
        about = self._made.geometry.labelled(self.dimension)
        options = _core.choose_picture(text, about, arrays, level, len(self.levels))
        for name, value in single.items():
            setattr(options, name, value)
        return options

    def _repr_png_(self) -> bytes | None:
        if not _core.has_png or self._made.ranks.size > 1:
            return None
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "mesh.png")
            self.write(file, width=640, height=480, box=True)
            return file.read_bytes()

    def to_pyvista(self) -> Any:
        """A copy as `pyvista.PolyData`, with the normals, the attributes, and each vertex's `level`."""
        return _exports.poly_data(self.gather())

    def to_trimesh(self) -> Any:
        """A copy of the triangles as `trimesh.Trimesh`, with the normals and the attributes."""
        return _exports.triangle_mesh(self.gather())

    def __repr__(self) -> str:
        kind = ("roots", "segments", "triangles")[self.dimension - 1]
        return f"<isoblock.Mesh of {self.simplex_count} {kind} on {self.vertex_count} vertices>"


def unpickled(mesh: _core.Mesh, geometry: Geometry, rest: tuple[Any, ...]) -> Mesh:
    return Mesh(mesh, Provenance(NUMPY, None, None, geometry, ALONE, *rest))
