"""Small refined files in each code's layout. Every cell holds a known function of its centre."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
NAMES = ["rho", "mass fraction", "p"]
TIME = 2.5


def value(variable: int, x1: Any, x2: Any, x3: Any) -> Array:
    return np.asarray(1000 * variable + x1 + 7 * x2 + 31 * x3)


@dataclass
class Box:
    level: int
    lower: tuple[int, ...]
    cells: tuple[int, ...]
    is_leaf: bool = True


@dataclass
class Run:
    """A domain with three axes, of which those with one root cell are not refined."""

    root: tuple[int, ...] = (12, 8, 4)
    lower: tuple[float, ...] = (1.0, 0.25, -1.0)
    upper: tuple[float, ...] = (4.0, 1.25, 2.0)
    ratios: tuple[int, ...] = (2, 2)
    block: tuple[int, ...] = (4, 4, 2)
    ghosts: int = 0
    dtype: str = "<f8"
    stretch: Callable[[Array], Array] | None = None  # of x1, from and to 0..1

    @property
    def dimension(self) -> int:
        return sum(cells > 1 for cells in self.root)

    def split(self, level: int) -> list[int]:
        return [int(np.prod(self.ratios[:level])) if cells > 1 else 1 for cells in self.root]

    def faces(self, box: Box, axis: int) -> Array:
        ghosts = self.ghosts if box.cells[axis] > 1 else 0
        indices = box.lower[axis] + np.arange(-ghosts, box.cells[axis] + ghosts + 1)
        share = indices / (self.root[axis] * self.split(box.level)[axis])
        if self.stretch and axis == 0:
            share = self.stretch(share)
        return np.asarray(self.lower[axis] + share * (self.upper[axis] - self.lower[axis]))

    def values(self, box: Box) -> Array:
        """With the axes (variable, x3, x2, x1). Blocks that are no leaves hold stale values."""
        x1, x2, x3 = [np.convolve(self.faces(box, axis), [0.5, 0.5], "valid") for axis in range(3)]
        cells = [value(n, x1, x2[:, None], x3[:, None, None]) for n in range(len(NAMES))]
        return np.array(cells) if box.is_leaf else np.full(np.shape(cells), -999.0)

    def tree(self) -> list[Box]:
        """Equal blocks, of which the last of each level is split."""
        cells = tuple(min(size, root) for size, root in zip(self.block, self.root, strict=True))
        starts = [range(0, root, size) for root, size in zip(self.root, cells, strict=True)]
        boxes = [Box(0, lower, cells) for lower in product(*starts)]
        for level in range(1, len(self.ratios) + 1):
            boxes[-1].is_leaf = False
            halves = [
                {2 * n, 2 * n + c} if root > 1 else {0}
                for n, c, root in zip(boxes[-1].lower, cells, self.root, strict=True)
            ]
            boxes += [Box(level, lower, cells) for lower in sorted(product(*halves))]
        return boxes

    def leaves(self) -> list[Box]:
        return [box for box in self.tree() if box.is_leaf]

    def patches(self) -> list[list[Box]]:
        """For each level, two unequal boxes side by side, over the coarser ones."""
        levels = []
        for level in range(len(self.ratios) + 1):
            split = self.split(level)
            margin = [min(level, (root - 1) // 2) for root in self.root]
            lower = [m * s for m, s in zip(margin, split, strict=True)]
            cells = [(root - 2 * m) * s for root, m, s in zip(self.root, margin, split, strict=True)]
            cut = 2 * split[0]
            first = Box(level, tuple(lower), (cut, *cells[1:]))
            levels.append([first, Box(level, (lower[0] + cut, *lower[1:]), (cells[0] - cut, *cells[1:]))])
        return levels


def write_mesh_blocks(
    file: h5py.File, info: h5py.Group, run: Run, boxes: list[Box], faces: list[str]
) -> None:
    block = run.tree()[0].cells
    file["Levels"] = np.array([box.level for box in boxes], ">i4")
    file["LogicalLocations"] = np.array([np.floor_divide(box.lower, block) for box in boxes], ">i8")
    for axis, name in enumerate(faces):
        file[name] = np.array([run.faces(box, axis) for box in boxes], run.dtype)
    info.attrs["RootGridSize"] = run.root
    info.attrs["MeshBlockSize"] = run.values(boxes[0]).shape[:0:-1]
    info.attrs["NumMeshBlocks"] = len(boxes)
    info.attrs["MaxLevel"] = len(run.ratios)
    info.attrs["Time"] = TIME


def write_athena(path: str, run: Run, system: str = "cartesian", boxes: list[Box] | None = None) -> None:
    boxes = boxes or run.leaves()
    values = np.stack([run.values(box) for box in boxes], axis=1).astype(run.dtype)
    with h5py.File(path, "w") as file:
        write_mesh_blocks(file, file, run, boxes, ["x1f", "x2f", "x3f"])
        for axis in range(3):
            growth = -1 if run.stretch and axis == 0 else 1
            file.attrs[f"RootGridX{axis + 1}"] = np.array(
                [run.lower[axis], run.upper[axis], growth], run.dtype
            )
        file.attrs["Coordinates"] = np.bytes_(system)
        file.attrs["DatasetNames"] = np.array(["prim", "B"], "S21")
        file.attrs["NumVariables"] = [2, 1]
        file.attrs["VariableNames"] = np.array(NAMES, "S21")
        file["prim"], file["B"] = values[:2], values[2:]


def write_parthenon(path: str, run: Run, system: str = "UniformCartesian", version: int = 4) -> None:
    boxes = run.leaves()
    values = np.array([run.values(box) for box in boxes], run.dtype)
    with h5py.File(path, "w") as file:
        info = file.create_group("Info")
        write_mesh_blocks(file, info, run, boxes, ["Locations/x", "Locations/y", "Locations/z"])
        info.attrs["RootGridDomain"] = np.column_stack([run.lower, run.upper, np.ones(3)]).ravel()
        if version > 1:
            info.attrs["OutputFormatVersion"] = version
        info.attrs["NumDims"] = run.dimension
        info.attrs["IncludesGhost"] = int(run.ghosts > 0)
        info.attrs["NGhost"] = run.ghosts or 2
        info.attrs["Coordinates"] = system
        info.attrs["BoundaryConditions"] = ["outflow"] * 2 + ["periodic"] * 2 + ["reflecting"] * 2
        info.attrs["OutputDatasetNames"] = ["cons", "p"]
        info.attrs["NumComponents"] = [2, 1]
        info.attrs["ComponentNames"] = NAMES
        file["cons"] = values[:, :2] if version >= 2 else np.moveaxis(values[:, :2], 1, -1)
        file["p"] = {1: values[:, 2, ..., None], 2: values[:, 2:]}.get(version, values[:, 2])


def records(entries: dict[str, Any], dtype: str) -> NDArray[np.void]:
    padded = [(name.ljust(80), v.ljust(80) if isinstance(v, str) else v) for name, v in entries.items()]
    return np.array(padded, [("name", "S80"), ("value", dtype)])


def write_flash(path: str, run: Run, system: str = "cartesian") -> None:
    boxes = run.tree()
    own = slice(run.ghosts, -run.ghosts or None)
    with h5py.File(path, "w") as file:
        faces = [[run.faces(b, a)[own if b.cells[a] > 1 else ...] for a in range(3)] for b in boxes]
        file["bounding box"] = np.array([[axis[[0, -1]] for axis in box] for box in faces], run.dtype)
        file["refine level"] = np.array([box.level + 1 for box in boxes], "i4")
        file["node type"] = np.array([1 if box.is_leaf else 2 for box in boxes], "i4")
        file["integer scalars"] = records(dict(zip(["nxb", "nyb", "nzb"], boxes[0].cells, strict=True)), "i4")
        file["real scalars"] = records({"time": TIME}, "f8")
        file["string scalars"] = records({"geometry": system}, "S80")
        file["string runtime parameters"] = records({"yl_boundary_type": "periodic"}, "S80")
        for n, name in enumerate(NAMES):
            file[name.ljust(4)] = np.array([run.values(box)[n] for box in boxes], run.dtype)


def members(names: Sequence[str], numbers: Any, dtype: str = "i4") -> NDArray[np.void]:
    return np.array(numbers, [(name, dtype) for name in names])


def corners(run: Run, box: Box, first: int) -> tuple[int, ...]:
    """The lowest and the highest cell, where the root grid's cells count from `first`."""
    lower = (np.array(box.lower) + first * np.array(run.split(box.level)))[: run.dimension]
    return tuple(int(n) for n in [*lower, *(lower + box.cells[: run.dimension] - 1)])


def domain(run: Run, level: int) -> Box:
    return Box(level, (0, 0, 0), tuple(np.multiply(run.root, run.split(level))))


def write_chombo(path: str, run: Run, geometry: int = 1, first: int = 0) -> None:
    """As PLUTO places it."""
    letters = "ijk"[: run.dimension]
    corner_names = [f"{end}_{letter}" for end in ("lo", "hi") for letter in letters]
    widths = np.subtract(run.upper, run.lower) / run.root
    if run.stretch:
        widths[0] = np.log(run.upper[0] / run.lower[0]) / run.root[0]
    with h5py.File(path, "w") as file:
        file.create_group("Chombo_global").attrs["SpaceDim"] = run.dimension
        file.attrs.update(num_components=len(NAMES), num_levels=len(run.ratios) + 1, time=TIME)
        file.attrs.update({f"component_{n}": np.bytes_(name) for n, name in enumerate(NAMES)})
        for level, boxes in enumerate(run.patches()):
            group = file.create_group(f"level_{level}")
            group.attrs["prob_domain"] = members(corner_names, corners(run, domain(run, level), first))
            group.attrs.update(dx=widths[0] / run.split(level)[0], ref_ratio=(*run.ratios, 1)[level])
            group.attrs.update(geometry=geometry, logr=int(bool(run.stretch)), is_periodic_1=1)
            for axis in range(run.dimension):
                group.attrs[f"domBeg{axis + 1}"] = run.lower[axis] - first * widths[axis]
                if axis > 0:
                    group.attrs[f"g_x{axis + 1}stretch"] = widths[axis] / widths[0]
            group["boxes"] = members(corner_names, [corners(run, box, first) for box in boxes])
            values = [run.values(box).ravel() for box in boxes]
            group["data:datatype=0"] = np.concatenate(values).astype(run.dtype)
            group["data:offsets=0"] = np.cumsum([0, *map(len, values)])
            layers = members([f"intvect{letter}" for letter in letters], (run.ghosts,) * run.dimension)
            group.create_group("data_attributes").attrs["outputGhost"] = layers


def box_text(ends: Sequence[int], grown: int = 0) -> str:
    lower, upper = np.reshape(ends, (2, -1))
    return "(({}) ({}) ({}))".format(
        *(",".join(map(str, row)) for row in (lower - grown, upper + grown, 0 * lower))
    )


def write_amrex(path: str, run: Run, system: int = 0, first: int = 0, version: int = 1) -> None:
    size, used, patches = int(run.dtype[2]), slice(run.dimension), run.patches()
    order = " ".join(map(str, range(1, size + 1)))[:: 1 if run.dtype[0] == ">" else -1]
    fields = "64 11 52 0 1 12 0 1023" if size == 8 else "32 8 23 0 1 9 0 127"
    number_format = f"((8, ({fields})),({size}, ({order})))"
    domains = [domain(run, level) for level in range(len(patches))]
    rows: list[Any] = ["HyperCLaw-V1.1", len(NAMES), *NAMES, run.dimension, TIME, len(run.ratios)]
    rows += [run.lower[used], run.upper[used], run.ratios]
    rows += [tuple(box_text(corners(run, box, first)) for box in domains), (0,) * len(domains)]
    rows += [tuple((np.subtract(run.upper, run.lower) / box.cells)[used]) for box in domains]
    rows += [system, 0]
    for level, boxes in enumerate(patches):
        rows += [(level, len(boxes), TIME), 0]
        rows += [tuple(run.faces(box, a)[[0, -1]]) for box in boxes for a in range(run.dimension)]
        rows += [f"Level_{level}/Cell"]
        folder = Path(path, f"Level_{level}")
        folder.mkdir(parents=True)
        listed = [version, 1, len(NAMES), run.ghosts, f"({len(boxes)} 0"]
        listed += [*(box_text(corners(run, box, first)) for box in boxes), ")", len(boxes)]
        for n, box in enumerate(boxes):
            name = f"Cell_D_{n if level % 2 else 0:05}"
            with (folder / name).open("ab") as file:
                listed.append(f"FabOnDisk: {name} {file.tell()}")
                if version == 1:
                    grown = box_text(corners(run, box, first), run.ghosts)
                    file.write(f"FAB {number_format}{grown} {len(NAMES)}\n".encode())
                file.write(run.values(box).astype(run.dtype).tobytes())
        listed += ["", "" if version == 1 else number_format]
        (folder / "Cell_H").write_text("".join(f"{line}\n" for line in listed))
    lines = [" ".join(map(str, row)) if isinstance(row, tuple) else str(row) for row in rows]
    Path(path, "Header").write_text("\n".join(lines) + "\n")
    Path(path, "job_info").write_text("geometry.is_periodic(nvals = 3)  :: [0, 1, 0]\n")


def displacement(axis: int, x1: Any, x2: Any, x3: Any) -> Array:
    """Multilinear, so that its mean over a cell's nodes is its value at the centre."""
    return np.asarray(0.01 * (axis + 1) * (x1 + 2 * x1 * x2) + 0 * x3)


def node_positions(run: Run, box: Box) -> list[Array]:
    """Each with the axes (x3, x2, x1). An axis that the run does not use has one node."""
    lines = [run.faces(box, a) if run.root[a] > 1 else run.faces(box, a)[:1] for a in range(3)]
    return list(np.meshgrid(*lines[::-1], indexing="ij"))[::-1]


def add_amrex_displacements(path: str, run: Run, scale: float = 1) -> None:
    number_format = "((8, (64 11 52 0 1 12 0 1023)),(8, (8 7 6 5 4 3 2 1)))"
    used = range(run.dimension)
    rows: list[Any] = [1, run.dimension, *(f"amrexvec_nu_{'xyz'[a]}" for a in used)]
    for level, boxes in enumerate(run.patches()):
        rows.append(f"Level_{level}/Nu_nd")
        ends = [([b.lower[a] for a in used], [b.lower[a] + b.cells[a] for a in used]) for b in boxes]
        texts = [f"({tuple(low)} {tuple(high)} {(1,) * run.dimension})" for low, high in ends]
        listed = [1, 1, run.dimension, 0, f"({len(boxes)} 0", *texts, ")", len(boxes)]
        with Path(path, f"Level_{level}/Nu_nd_D_00000").open("wb") as file:
            for box, text in zip(boxes, texts, strict=True):
                listed.append(f"FabOnDisk: Nu_nd_D_00000 {file.tell()}")
                file.write(f"FAB {number_format}{text} {run.dimension}\n".encode())
                file.write(
                    np.array([scale * displacement(a, *node_positions(run, box)) for a in used]).tobytes()
                )
        Path(path, f"Level_{level}/Nu_nd_H").write_text("".join(f"{line}\n" for line in listed))
    with Path(path, "Header").open("a") as header:
        header.writelines(f"{row}\n" for row in rows)


def add_parthenon_positions(path: str, run: Run, scale: float = 1) -> None:
    """A variable `nodes`, as one with the flag CoordinatesVec is stored."""
    blocks = [node_positions(run, box) for box in run.leaves()]
    with h5py.File(path, "a") as file:
        file["nodes"] = [
            [x[a] + scale * (a < run.dimension) * displacement(a, *x) for a in range(3)] for x in blocks
        ]
        file["nodes"].attrs["TopologicalLocation"] = "Node"
        file["Info"].attrs["OutputDatasetNames"] = ["cons", "p", "nodes"]
        file["Info"].attrs["NumComponents"] = [2, 1, 3]
        file["Info"].attrs["ComponentNames"] = [*NAMES, "nodes_0", "nodes_1", "nodes_2"]


WRITERS: dict[str, Callable[..., None]] = {
    "Athena": write_athena,
    "Parthenon": write_parthenon,
    "FLASH": write_flash,
    "Chombo": write_chombo,
    "AMReX": write_amrex,
}
