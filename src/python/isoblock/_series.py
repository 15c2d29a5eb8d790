"""A surface at many times."""

import os
from typing import Any

from . import _core
from ._arguments import file_name, number, warn
from ._mesh import Mesh
from ._places import ALONE, ranks_of


class Series:
    """A surface at many times, as a .pvd or .vtkhdf index with a folder for each step.

    A run that is killed loses at most its last step, and a new series on the same path carries on. With an
    mpi4py communicator, each rank writes its own piece, and every call is collective.
    """

    def __init__(self, path: str | os.PathLike[str], comm: Any = None) -> None:
        self._series = _core.open_series(file_name(path), ranks_of(comm))
        self._is_spread = comm is not None

    @property
    def index_path(self) -> str:
        """The file to open in a viewer."""
        return self._series.index_path

    def times(self) -> list[float]:
        """Those of the stored steps, rising."""
        return self._series.times()

    def append(self, time: float, mesh: Mesh) -> None:
        """Adds a step. Steps at `time` or later leave the index, and their files stay."""
        if not isinstance(mesh, Mesh):
            raise TypeError(f"isoblock: mesh must be a Mesh, not {type(mesh).__name__}")
        if mesh._made.ranks is not ALONE and not self._is_spread:
            raise ValueError(
                "isoblock: mesh is one rank's part; give the series its comm, or gather the mesh"
            )
        if self._is_spread or not mesh._made.is_elsewhere:
            warn(self._series.append(number(time, "time"), mesh._as_asked()))
