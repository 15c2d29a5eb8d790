"""Level sets of arrays, blocks and formulas, on the GPU or on host threads.

    mesh = isoblock.extract(array, 0.5, spacing=(h, h, h), normals=True)
    mesh.vertices, mesh.simplices, mesh.normals

The array's last axis is x, unless `axes` says otherwise. Mistakes raise `TypeError` or `ValueError`.
"""

from . import _core
from ._analysis import Analysis, Results
from ._bodies import Bodies, bodies
from ._components import Components
from ._extractor import Extractor, Measures, extract, measure, release
from ._fields import Field, blocks, grid
from ._formulas import Formula, formula
from ._mesh import Level, Line, Mesh
from ._opened import open as open
from ._pyvista import from_pyvista
from ._series import Series
from ._staggered import staggered
from ._table import Table
from ._yt import from_yt

__version__ = ".".join(map(str, _core.version))

back_end: str = _core.back_end()
"""The name of the Kokkos back end that this package was built for, such as "OpenMP" or "Cuda"."""

has_device: bool = _core.has_device()
"""Whether that is a GPU."""

# Without `open`, which `import *` would put in place of Python's own.
__all__ = [
    "Analysis",
    "Bodies",
    "Components",
    "Extractor",
    "Field",
    "Formula",
    "Level",
    "Line",
    "Measures",
    "Mesh",
    "Results",
    "Series",
    "Table",
    "back_end",
    "blocks",
    "bodies",
    "extract",
    "formula",
    "from_pyvista",
    "from_yt",
    "grid",
    "has_device",
    "measure",
    "release",
    "staggered",
]
