"""The patches of a yt dataset, for the readers' placement."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._arguments import toml
from ._fields import BlockField, Boundary, Field
from ._opened import geometry_on


def in_code_units(positions: Any) -> list[float]:
    return list(positions.to_value("code_length"))


def root_axes(ds: Any, patches: list[Any]) -> list[tuple[str, int, float, float, list[float], bool]]:
    corner, width = in_code_units(ds.domain_left_edge), in_code_units(ds.domain_width)
    axes = []
    for a, label in enumerate(ds.coordinates.axis_order):
        cells, nodes = int(ds.domain_dimensions[a]), []
        if hasattr(patches[0], "cell_widths"):
            # Stretched patches share their faces, but for rounding.
            roots = [patch for patch in patches if patch.Level == 0]
            ends = [
                in_code_units(patch.LeftEdge)[a] + np.cumsum(np.asarray(patch.cell_widths[a]))
                for patch in roots
            ]
            faces = np.sort(np.concatenate([[corner[a]], *ends]))
            nodes = faces[np.diff(faces, prepend=-np.inf) > 1e-12 * width[a]].tolist()
        axes.append((label, cells, corner[a], width[a] / cells, nodes, bool(ds.periodicity[a])))
    return axes


def moved_grid(ds: Any, options: str) -> _core.BoxGrid | None:
    """yt knows nothing of nodes that a plotfile or a Parthenon file moves, as over terrain."""
    path = str(ds.filename)
    if os.path.exists(os.path.join(path, "Level_0", "Nu_nd_H")):
        return _core.Contents(path, options, []).moved_grid()
    if path.endswith(".phdf"):
        with contextlib.suppress(ValueError):  # yt reads some that the readers do not
            return _core.Contents(path, options, []).moved_grid()
    return None


def from_yt(
    ds: Any,
    field: str | tuple[str, str],
    *,
    boundary: Boundary | Sequence[Boundary] | None = None,
    max_level: int | None = None,
) -> Field:
    """A stored or derived field of a yt dataset of grid patches, placed as `open` places a refined file's.

    It reads the whole field. Values are in yt's units for it, and positions in `code_length`. Spherical and
    cylindrical datasets give Cartesian meshes.

    boundary: as for `grid`. By default an axis is periodic where the dataset says so, and else has walls.
    max_level: leaves out the finer levels, for a dataset that holds coarse cells under them.
    """
    if not hasattr(ds, "domain_dimensions") or not hasattr(ds.index, "grids"):
        raise TypeError(
            f"isoblock: ds must be a whole yt dataset of grid patches, not {type(ds).__name__}. Regions, "
            "octrees and particles can be resampled: isoblock.grid(ds.arbitrary_grid(...)[field], axes='xyz')"
        )
    from yt.utilities.exceptions import YTFieldNotFound, YTFieldNotParseable

    patches = [patch for patch in ds.index.grids if max_level is None or patch.Level <= max_level]
    if not patches:
        raise ValueError("isoblock: max_level leaves no patch")
    boxes = [
        (in_code_units(patch.LeftEdge), in_code_units(patch.RightEdge), patch.ActiveDimensions.tolist())
        for patch in patches
    ]
    options = toml({"boundary": boundary})
    grid, taken = _core.place_boxes(str(ds.geometry), root_axes(ds, patches), boxes, options)
    if (moved := moved_grid(ds, options)) is not None:
        if moved.blocks() != grid.blocks():
            raise ValueError("isoblock: the file moves its nodes, which yt does not; use isoblock.open")
        grid = moved
    arrays = []
    for box, _ in grid.blocks():
        patch = patches[box]
        try:
            values = patch[field].astype(np.float64, copy=False)
        except (YTFieldNotFound, YTFieldNotParseable) as error:
            raise ValueError(f"isoblock: {error}") from None
        if values.size != patch.ActiveDimensions.prod():
            raise ValueError(f"isoblock: field must have one value in each cell, and {field} has not")
        patch.clear_data()
        whole = values.reshape(patch.ActiveDimensions).transpose([*taken, *sorted({0, 1, 2} - set(taken))])
        arrays.append(whole[(...,) + (0,) * (3 - len(taken))])
    # yt takes a plotfile that does not say for one with walls.
    is_silent = ds.dataset_type == "boxlib_native" and "geometry.is_periodic" not in ds.parameters
    may_wrap = is_silent and boundary is None and moved is None and str(ds.geometry) == "cartesian"
    geometry = geometry_on(grid, grid.about(), True, may_wrap and not grid.is_periodic)
    placed = BlockField(arrays, tuple(range(len(taken))), geometry, (0,) * len(taken))
    placed._name = field if isinstance(field, str) else field[-1]
    return placed
