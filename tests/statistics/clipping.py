"""The rows of a binned measure, from clipping each simplex as a polygon, and fields to try it on."""

import isoblock
import numpy as np


def noise(*shape, seed=0):
    return np.random.default_rng(seed).random(shape)


def clipped(corners, edge, side):
    """The part of a polygon or segment where `side * (by - edge) >= 0`. Each corner's last entry is `by`."""
    kept = []
    for n, corner in enumerate(corners):
        after = corners[(n + 1) % len(corners)]
        here, there = side * (corner[-1] - edge), side * (after[-1] - edge)
        if here >= 0:
            kept.append(corner)
        if here * there < 0 and (len(corners) > 2 or n == 0):
            kept.append(corner + (after - corner) * here / (here - there))
    return kept


def sums_of(corners, dimension):
    """The size, the integral and the flux. A corner is its position, an integrand, a vector and `by`."""
    total = np.zeros(3)
    for n in range(1, len(corners) - dimension + 2):
        simplex = np.array([corners[0], *corners[n : n + dimension - 1]])
        sides = simplex[1:, :dimension] - simplex[0, :dimension]
        normal = np.cross(*sides) / 2 if dimension == 3 else np.array([sides[0, 1], -sides[0, 0]])
        size, mean = np.linalg.norm(normal), simplex.mean(axis=0)
        total += size, size * mean[dimension], normal @ mean[dimension + 1 : -1]
    return total


def expected_rows(mesh, edges):
    """`mesh` carries an integrand, a vector's components and the binned values, in that order."""
    rows = np.zeros((len(edges) + 2, 3))
    for simplex in np.column_stack([mesh.vertices, *mesh.attributes.values()])[mesh.simplices]:
        by = simplex[:, -1]
        if np.isnan(by).any():
            rows[-1] += sums_of(simplex, mesh.dimension)
            continue
        for row in range(np.digitize(by.min(), edges), np.digitize(by.max(), edges) + 1):
            part = list(simplex)
            if row > 0:
                part = clipped(part, edges[row - 1], 1)
            if row < len(edges):
                part = clipped(part, edges[row], -1)
            rows[row] += sums_of(part, mesh.dimension)
    return rows


def two_levels(dimension, seed=0, **options):
    """Noise on blocks, of which the finer one touches the lower wall of x, and arrays of other noise."""

    def arrays(offset):
        return [noise(*shape[-dimension:], seed=seed + offset) for shape in [(3, 4, 5), (4, 4, 6)]]

    lower = [(0,) * dimension, (0, 2, 2)[:dimension]]
    cells = (5, 4, 3)[:dimension]
    return isoblock.blocks(arrays(0), lower, cells=cells, refinement=[0, 1], **options), arrays
