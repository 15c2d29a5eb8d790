"""A mesh of NumPy arrays, as other libraries' meshes."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._mesh import Mesh


def in_space(vectors: np.ndarray) -> np.ndarray:
    """A copy, with three columns."""
    missing = 3 - vectors.shape[1]
    return np.pad(vectors, ((0, 0), (0, missing))) if missing else vectors.copy()


def poly_data(mesh: "Mesh") -> Any:
    import pyvista

    data = pyvista.PolyData()
    if mesh.simplex_count:
        # VTK takes these copies as they are, with their 32-bit indices.
        cells = pyvista.CellArray.from_regular_cells(mesh.simplices.copy())
        kind = ("verts", "lines", "faces")[mesh.dimension - 1]
        data = pyvista.PolyData(in_space(mesh.vertices), **{kind: cells})
    levels = np.empty(mesh.vertex_count)
    for level, rows, _ in mesh.levels:
        levels[rows] = level
    data.point_data.set_array(levels, "level")
    for name, values in mesh.attributes.items():
        data.point_data.set_array(values, name, deep_copy=True)
    if mesh.normals is not None and mesh.simplex_count:
        data.point_data.active_normals = in_space(mesh.normals)
    return data


def triangle_mesh(mesh: "Mesh") -> Any:
    if mesh.dimension != 3:
        raise ValueError("isoblock: mesh must be of triangles, for trimesh")
    import trimesh

    attributes = {name: values.copy() for name, values in mesh.attributes.items()}
    normals = None if mesh.normals is None else mesh.normals.copy()
    # Its clean-up would merge the coincident vertices of ties, which keep the mesh a manifold.
    return trimesh.Trimesh(
        mesh.vertices.copy(),
        mesh.simplices,
        vertex_normals=normals,
        vertex_attributes=attributes,
        process=False,
    )
