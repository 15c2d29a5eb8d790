"""The samples of PyVista's grids, and the keywords that place them."""

import itertools
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from ._fields import Field, Placement, grid

HIDDEN_POINT, HIDDEN_OR_REFINED_CELL = 2, 32 | 8  # bits of VTK's ghost array


def from_pyvista(dataset: Any, name: str | None = None, **placement: Unpack[Placement]) -> Field:
    """The point or cell array `name`, or else the active one, of an image, rectilinear or structured grid.

    Hidden cells, and those of hidden points, have no surface. The keywords are those of `grid`, and replace
    the dataset's own places.
    """
    import pyvista

    if not isinstance(dataset, pyvista.ImageData | pyvista.RectilinearGrid | pyvista.StructuredGrid):
        kind = type(dataset).__name__
        raise TypeError(
            f"isoblock: dataset must be an ImageData, RectilinearGrid or StructuredGrid, not {kind}"
        )
    given: Any = {key: value for key, value in placement.items() if value is not None}
    if "axes" in given:
        raise ValueError("isoblock: axes cannot be given for a PyVista grid, which has its own")
    in_cells = (
        name not in dataset.point_data if name else dataset.active_scalars_info.association.name == "CELL"
    )
    name = name or dataset.active_scalars_name
    arrays = dataset.cell_data if in_cells else dataset.point_data
    if name not in arrays.keys() or arrays[name].ndim != 1:
        known = ", ".join(map(repr, dataset.array_names))
        raise ValueError(f"isoblock: name must be that of an array of one component, among {known}")

    spanned = [axis for axis in range(3) if dataset.dimensions[axis] > 1]
    points = [dataset.dimensions[axis] for axis in reversed(spanned)]
    samples = np.asarray(arrays[name]).reshape([count - in_cells for count in points])
    if "vtkGhostType" in dataset.array_names:
        samples = np.ma.masked_array(samples, hidden_in(dataset, points, in_cells))
    if not given.keys() & {"origin", "spacing", "coordinates", "nodes"}:
        given |= places_in(dataset, spanned, points, in_cells)
    field = grid(samples, **given)
    field._name = str(name)
    return field


def over_corners(combine: Callable[..., Any], values: np.ndarray) -> np.ndarray:
    corners = itertools.product((slice(None, -1), slice(1, None)), repeat=values.ndim)
    return np.asarray(combine([values[corner] for corner in corners], axis=0))


def hidden_in(dataset: Any, points: list[int], in_cells: bool) -> np.ndarray:
    def marked(arrays: Any, shape: list[int], bits: int) -> np.ndarray:
        flags = np.asarray(arrays["vtkGhostType"]) if "vtkGhostType" in arrays else np.zeros(shape, "u1")
        return np.asarray(flags.reshape(shape) & bits != 0)

    cells = marked(dataset.cell_data, [count - 1 for count in points], HIDDEN_OR_REFINED_CELL)
    cells |= over_corners(np.any, marked(dataset.point_data, points, HIDDEN_POINT))
    if in_cells:
        return cells
    lost = over_corners(np.all, np.pad(cells, 1, constant_values=True))
    if not np.array_equal(over_corners(np.any, lost), cells):
        raise ValueError(
            "isoblock: a hidden cell shares all its points with visible ones, so point data cannot leave it "
            "out; point_data_to_cell_data() makes cell data, which can be hidden singly"
        )
    return lost


def places_in(dataset: Any, spanned: list[int], points: list[int], in_cells: bool) -> dict[str, Any]:
    import pyvista

    def at_samples(nodes: np.ndarray) -> np.ndarray:
        return over_corners(np.mean, nodes.astype(np.float64)) if in_cells else nodes

    if isinstance(dataset, pyvista.RectilinearGrid):
        return {"coordinates": [at_samples(np.asarray(getattr(dataset, "xyz"[axis]))) for axis in spanned]}
    if isinstance(dataset, pyvista.ImageData) and np.array_equal(dataset.direction_matrix, np.eye(3)):
        spacing = np.array(dataset.spacing)
        origin = dataset.origin + (np.array(dataset.extent[::2]) + in_cells / 2) * spacing
        return {"origin": origin[spanned], "spacing": spacing[spanned]}
    nodes = [at_samples(along.reshape(points)) for along in np.asarray(dataset.points).T if np.ptp(along) > 0]
    if len(nodes) != len(spanned):
        raise ValueError("isoblock: a grid of fewer than three axes must be flat along x, y or z")
    return {"nodes" if len(nodes) > 1 else "coordinates": nodes}
