"""Reads a derived field's samples, and works them out in plain NumPy. Arrays have x last."""

import itertools

import isoblock
import numpy as np

OF_SCALAR = ["ddx", "ddy", "ddz", "gradient_norm", "laplacian", "curvature"]
OF_VECTOR = ["divergence", "q_criterion", "lambda2", "vorticity", "vorticity_x", "vorticity_y", "vorticity_z"]


def read(formula, like, shapes):
    """The formula's samples, in arrays of these shapes: NaN where no cell has them.

    Where a field is 0 or 1, the vertices of its level 0 lie on samples. `like` makes a field of arrays.
    """
    ends = np.cumsum([0] + [np.prod(shape) for shape in shapes])
    numbers = [np.arange(*ends[n : n + 2], dtype=float).reshape(shape) for n, shape in enumerate(shapes)]
    found = np.full(ends[-1], np.nan)
    for parity in 0, 1:
        marks = like([(np.indices(shape).sum(0) % 2 == parity).astype(float) for shape in shapes])
        carried = isoblock.extract(marks, 0, carry={"n": like(numbers), "value": formula}).attributes
        found[carried["n"].astype(int)] = carried["value"]
    return [found[ends[n] : ends[n + 1]].reshape(shape) for n, shape in enumerate(shapes)]


def on_grid(text, arrays, shape=None, dtype="float64", **placement):
    shape = shape or next(iter(arrays.values())).shape
    used = {name: array for name, array in arrays.items() if name in names_in(text)}
    formula = isoblock.formula(text, dtype=dtype, **used)
    return read(formula, lambda given: isoblock.grid(given[0], **placement), [shape])[0]


def names_in(text):
    return "".join(letter if letter.isalnum() or letter == "_" else " " for letter in text).split()


def on_blocks(text, arrays, lower, **layout):
    formula = isoblock.formula(text, **{name: arrays[name] for name in arrays if name in names_in(text)})
    shapes = [array.shape for array in next(iter(arrays.values()))]
    return read(formula, lambda given: isoblock.blocks(given, lower, **layout), shapes)


def fit(values, at, axis, order):
    """Sample by sample, the derivative of the polynomial through it and its nearest finite neighbours."""
    lines = np.moveaxis(values, -1 - axis, -1)
    found = np.full(lines.shape, np.nan)
    for *line, n in np.argwhere(np.isfinite(lines)):
        row = lines[tuple(line)]
        has = {step: 0 <= n + step < len(row) and np.isfinite(row[n + step]) for step in range(-2, 3)}
        side = 1 if has[1] else -1
        steps = np.array([-1, 0, 1] if has[-1] and has[1] else [0, side, 2 * side][: 2 + has[2 * side]])
        if has[side]:
            powers = np.linalg.solve(np.vander(at[n + steps] - at[n], increasing=True), row[n + steps])
            found[(*line, n)] = order * np.append(powers, 0)[order]
    return np.moveaxis(found, -1, -1 - axis)


def of_scalar(f, at):
    axes = range(f.ndim)
    g = np.array([fit(f, at[a], a, 1) for a in axes])
    h = np.array(
        [
            [fit(f, at[a], a, 2) if a == b else fit(g[min(a, b)], at[max(a, b)], max(a, b), 1) for a in axes]
            for b in axes
        ]
    )
    norm = np.sqrt((g**2).sum(0))
    laplacian = np.einsum("aa...", h)
    found = {"gradient_norm": norm, "laplacian": laplacian} | dict(zip(OF_SCALAR, g, strict=False))
    if f.ndim > 1:
        found["curvature"] = laplacian / norm - np.einsum("a...,ab...,b...", g, h, g) / norm**3
    return found


def of_gradient(given):
    """`given[c, a]` is the derivative of a component along an axis."""
    dimension = len(given)
    g = np.zeros((*given.shape[2:], 3, 3))
    g[..., :dimension, :dimension] = np.moveaxis(given, (0, 1), (-2, -1))
    strain, spin = (g + g.swapaxes(-1, -2)) / 2, (g - g.swapaxes(-1, -2)) / 2
    curl = [2 * spin[..., 2, 1], 2 * spin[..., 0, 2], 2 * spin[..., 1, 0]]
    squares = strain @ strain + spin @ spin
    is_missing = np.isnan(squares).any((-1, -2))
    found = {
        "divergence": np.einsum("...aa", g),
        "q_criterion": ((spin**2).sum((-1, -2)) - (strain**2).sum((-1, -2))) / 2,
        "lambda2": np.where(is_missing, np.nan, np.linalg.eigvalsh(np.nan_to_num(squares))[..., 1]),
        "vorticity": np.linalg.norm(curl, axis=0) if dimension == 3 else curl[2],
        "vorticity_z": curl[2],
    }
    return found | ({"vorticity_x": curl[0], "vorticity_y": curl[1]} if dimension == 3 else {})


def of_vector(components, at):
    return of_gradient(np.array([[fit(u, at[a], a, 1) for a in range(u.ndim)] for u in components]))


def positions(at):
    return np.meshgrid(*at[::-1], indexing="ij")[::-1]


def stretched(rng, count):
    return np.cumsum(rng.uniform(0.5, 1.5, count))


def random_boxes(rng, cells, cuts=2):
    """The lower and upper corners of boxes that tile the cells, in any order."""
    ends = [[0, *np.sort(rng.choice(np.arange(1, count), cuts, replace=False)), count] for count in cells]
    boxes = [np.array(box).T for box in itertools.product(*map(itertools.pairwise, ends))]
    return [boxes[n] for n in rng.permutation(len(boxes))]


def part(array, box, more=0):
    return array[tuple(slice(lower, upper + more) for lower, upper in zip(*box, strict=True))[::-1]]


# On levels 0 to 3 of a domain of 8 cells: a coarse layer one cell thick, a wall, and a jump of two levels.
HIERARCHY = [
    (0, (0, 0, 0), (8, 8, 8)),
    (1, (2, 2, 2), (8, 14, 12)),
    (1, (10, 2, 2), (16, 14, 12)),
    (2, (8, 8, 8), (16, 20, 16)),
    (3, (40, 16, 16), (48, 24, 24)),
]


def refined(functions, rng=None, dimension=3, nodes=None):
    """Each function on the blocks of `HIERARCHY`, with NaN where they are covered. `rng` cuts the blocks."""
    boxes = []
    for level, lower, upper in HIERARCHY:
        lower, upper = np.array(lower[:dimension]), np.array(upper[:dimension])
        pieces = random_boxes(rng, upper - lower, 1) if rng else [np.array([0 * lower, upper - lower])]
        boxes += [(level, lower + box) for box in pieces]
    nodes = np.arange(9.0) if nodes is None else nodes
    arrays = {name: [] for name in functions}
    for level, box in boxes:
        centres = positions([(np.arange(*ends) + 0.5) / 2**level for ends in box.T])
        is_covered = np.zeros(centres[0].shape, bool)
        for finer, lower, upper in HIERARCHY:
            inside = [
                (lo < c * 2**finer) & (c * 2**finer < up)
                for c, lo, up in zip(centres, lower, upper, strict=False)
            ]
            is_covered |= np.all(inside, axis=0) & (finer > level)
        at = [np.interp(index, np.arange(9), nodes) for index in centres]
        for name, function in functions.items():
            arrays[name].append(np.where(is_covered, np.nan, function(*at)))
    layout = {
        "cells": [8] * dimension,
        "refinement": [level for level, _ in boxes],
        "coordinates": [nodes] * dimension,
    }
    return arrays, [box[0] for _, box in boxes], layout
