"""Reads meshes and series with VTK's own readers, and knows the numbers of strip.hpp."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import h5py
import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOGeometry import vtkOBJReader, vtkSTLReader
from vtkmodules.vtkIOHDF import vtkHDFReader
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLMultiBlockDataReader, vtkXMLPolyDataReader, vtkXMLPPolyDataReader

Array = NDArray[Any]
HAS_HDF5 = os.environ.get("ISOBLOCK_HAS_HDF5") == "1"
READERS: dict[str, Any] = {
    ".vtp": vtkXMLPolyDataReader,
    ".pvtp": vtkXMLPPolyDataReader,
    ".vtm": vtkXMLMultiBlockDataReader,
    ".vtkhdf": vtkHDFReader,
    ".ply": vtkPLYReader,
    ".stl": vtkSTLReader,
    ".obj": vtkOBJReader,
}


@dataclass
class Surface:
    points: Array
    cells: Array
    point_data: dict[str, Array]
    cell_data: dict[str, Array]


def command(*arguments: object) -> list[str]:
    return [os.environ["ISOBLOCK_BIN_DIR"] + "/tests/write_samples", *map(str, arguments)]


def write(*arguments: object) -> str:
    return subprocess.run(command(*arguments), check=True, stdout=subprocess.PIPE, text=True).stdout


def strip(dimension: int, count: int, real: str = "float32", shift: float = 0) -> Surface:
    v = np.arange(count)
    points = np.stack([shift + 0.1 * v, v % 2, 0.25 * (v % 3)], axis=1).astype(real)
    points[:, dimension:] = 0
    cells = v[: max(count - dimension + 1, 0), None] + np.arange(dimension)
    point_data = {
        "Normals": np.eye(3, dtype=real)[v % dimension],
        "pair": np.stack([v % 100, 0 * v - 7], axis=1).astype("int16"),
        "level": np.where(v < count // 2, 0.5, -2.0),
        "edge_id": 2**40 + v,
    }
    return Surface(points, cells, point_data, {"cell_id": 2**40 + v[: len(cells)]})


def join(pieces: list[Surface]) -> Surface:
    pieces = [piece for piece in pieces if len(piece.points) > 0] or pieces
    starts = np.cumsum([0] + [len(piece.points) for piece in pieces])
    return Surface(
        np.concatenate([piece.points for piece in pieces]),
        np.concatenate([piece.cells + start for piece, start in zip(pieces, starts, strict=False)]),
        {name: np.concatenate([piece.point_data[name] for piece in pieces]) for name in pieces[0].point_data},
        {name: np.concatenate([piece.cell_data[name] for piece in pieces]) for name in pieces[0].cell_data},
    )


def surface_of(poly: Any, dimension: int) -> Surface:
    def arrays(data: Any) -> dict[str, Array]:
        return {
            data.GetArrayName(n): vtk_to_numpy(data.GetArray(n)).copy()
            for n in range(data.GetNumberOfArrays())
        }

    if poly.GetNumberOfPoints() == 0:
        return strip(dimension, 0)
    if poly.IsA("vtkPolyData"):
        cells = [poly.GetVerts(), poly.GetLines(), poly.GetPolys()][dimension - 1]
    else:
        cells = poly.GetCells()
        assert {poly.GetCellType(n) for n in range(poly.GetNumberOfCells())} == {2 * dimension - 1}
    assert cells.GetNumberOfCells() == poly.GetNumberOfCells()
    assert np.all(np.diff(vtk_to_numpy(cells.GetOffsetsArray())) == dimension)
    return Surface(
        vtk_to_numpy(poly.GetPoints().GetData()).copy(),
        vtk_to_numpy(cells.GetConnectivityArray()).reshape(-1, dimension).copy(),
        arrays(poly.GetPointData()),
        arrays(poly.GetCellData()),
    )


def update(reader: Any, dimension: int, time: float | None = None) -> Surface:
    """Fails if VTK reports an error or a warning."""
    messages = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(messages)
    if time is None:
        reader.Update()
    else:
        reader.UpdateTimeStep(time)
    assert not messages.GetOutput()
    output = reader.GetOutputDataObject(0)
    if output.IsA("vtkPartitionedDataSet"):
        return join(
            [surface_of(output.GetPartition(n), dimension) for n in range(output.GetNumberOfPartitions())]
        )
    if output.IsA("vtkMultiBlockDataSet"):
        return join([surface_of(output.GetBlock(n), dimension) for n in range(output.GetNumberOfBlocks())])
    return surface_of(output, dimension)


def read(path: Path, dimension: int = 3, reader: Any = None) -> Surface:
    reader = reader or READERS[path.suffix]()
    reader.SetFileName(str(path))
    if path.suffix == ".stl":
        reader.MergingOff()
    return update(reader, dimension)


def read_series(index: Path, dimension: int = 3) -> dict[float, Surface]:
    """Each step by its time. One reader serves them all, as in a viewer."""
    if index.suffix == ".pvd":
        steps = [entry.attrib for entry in ElementTree.parse(index).iter("DataSet")]
        (form,) = {Path(step["file"]).suffix for step in steps}  # ParaView needs one kind of data
        reader: Any = READERS[form]()
        return {
            float(step["timestep"]): read(index.parent / step["file"], dimension, reader) for step in steps
        }
    reader = vtkHDFReader()
    reader.SetFileName(str(index))
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())
    if times is None:  # VTK takes a single step for data without time
        with h5py.File(index) as file:
            (only,) = file["VTKHDF/Steps/Values"]
        return {only: update(reader, dimension)}
    return {time: update(reader, dimension, time) for time in times}


def assert_same(found: Surface, expected: Surface) -> None:
    np.testing.assert_array_equal(found.points, expected.points)
    np.testing.assert_array_equal(found.cells, expected.cells)
    if len(expected.points) == 0:
        return
    assert found.points.dtype == expected.points.dtype
    for arrays, wanted in (found.point_data, expected.point_data), (found.cell_data, expected.cell_data):
        assert arrays.keys() == wanted.keys()
        for name, values in wanted.items():
            np.testing.assert_array_equal(arrays[name], values, strict=True)
