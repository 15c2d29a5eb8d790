"""What differs between NumPy, CuPy, PyTorch and JAX. Only a library that the caller has imported is used."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

Array = Any

READ_IN_PLACE = frozenset(map(np.dtype, "?bBhHiIqQfd"))


def refusal(dtype: Any) -> TypeError:
    return TypeError(f"isoblock: samples must be an array of real numbers, not of {dtype}")


def holds_masks(given: Any) -> bool:
    """Whether it is a list with masked arrays in it, whose masks NumPy would drop."""
    if not isinstance(given, list | tuple):
        return False
    kinds = set(map(type, given))
    if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):
        return True
    return bool(kinds & {list, tuple}) and any(map(holds_masks, given))


class Stream(NamedTuple):
    handle: int
    owner: Any = None  # has `synchronize`


class NumPy:
    """Also takes whatever NumPy makes an array of. The other libraries say how they differ."""

    def array(self, given: Any) -> Array:
        """With no copy of an array that is in memory, so that a field sees later changes to it."""
        if type(given) is np.ndarray or np.ma.isMaskedArray(given):
            return given
        if hasattr(given, "__dlpack__") and not hasattr(given, "__array__"):
            return np.from_dlpack(given)
        if holds_masks(given):
            return np.ma.stack([self.array(item) for item in given])
        return np.asanyarray(given)

    def gpu(self, array: Array) -> int | None:
        return None

    def stream(self, gpu: int) -> Stream:
        """The one on which the library now queues its work."""
        return Stream(0)

    def export(self, array: Array) -> Any:
        """For DLPack. It copies only what the kernels cannot read, and waits for no stream."""
        if type(array) is not np.ndarray:
            if np.ma.is_masked(array) and array.dtype.kind in "biuf":
                array = array.astype(np.result_type(array.dtype, np.float32)).filled(np.nan)
            array = np.asarray(array)
        dtype = array.dtype
        if dtype not in READ_IN_PLACE:
            if dtype.kind in "iuf":
                wanted = (
                    f"f{min(max(dtype.itemsize, 4), 8)}" if dtype.kind == "f" else dtype.newbyteorder("=")
                )
            elif dtype.type.__module__ == "ml_dtypes":
                wanted = "f4"
            else:
                raise refusal(dtype)
            return array.astype(wanted)
        return array if array.flags.aligned else array.copy()

    def are_read_in_place(self, arrays: Sequence[Array]) -> bool:
        """Whether what `export` gives shows all later changes to them, while their `addresses` stay."""
        return all(type(a) is np.ndarray and a.dtype in READ_IN_PLACE and a.flags.aligned for a in arrays)

    def addresses(self, arrays: Sequence[Array]) -> list[int]:
        """Only where the library can give an array other memory."""
        return []

    def adopt(self, exported: Any) -> Array:
        return np.asarray(exported)

    def guarded(self, array: Array) -> Array:
        """A form of it through which the memory cannot be changed."""
        array.flags.writeable = False
        return array

    def empty(self, shape: tuple[int, ...], dtype: str, device: Any) -> Array:
        """DLPack's null pointers are not taken everywhere."""
        return np.empty(shape, dtype)

    def device(self, array: Array) -> Any:
        return None

    def to_numpy(self, array: Array) -> np.ndarray:
        return np.asarray(array)


class CuPy(NumPy):
    def __init__(self, module: Any) -> None:
        self.cupy = module

    def array(self, given: Any) -> Array:
        return given

    def gpu(self, array: Array) -> int | None:
        return int(array.data.device_id)

    def stream(self, gpu: int) -> Stream:
        stream = self.cupy.cuda.get_current_stream(gpu)
        return Stream(stream.ptr, stream)

    def export(self, array: Array) -> Any:
        if array.dtype not in READ_IN_PLACE:
            if array.dtype.name not in ("float16", "bfloat16"):
                raise refusal(array.dtype)
            with array.device:
                array = array.astype(np.float32)
        return array.__dlpack__(stream=-1)

    def are_read_in_place(self, arrays: Sequence[Array]) -> bool:
        return all(isinstance(a, self.cupy.ndarray) and a.dtype in READ_IN_PLACE for a in arrays)

    def adopt(self, exported: Any) -> Array:
        return self.cupy.from_dlpack(exported)

    def guarded(self, array: Array) -> Array:
        with array.device:
            return array.copy()

    def empty(self, shape: tuple[int, ...], dtype: str, device: Any) -> Array:
        with device:
            return self.cupy.empty(shape, dtype)

    def device(self, array: Array) -> Any:
        return array.device

    def to_numpy(self, array: Array) -> np.ndarray:
        return np.asarray(array.get())


class PyTorch(NumPy):
    def __init__(self, module: Any) -> None:
        self.torch = module

    def array(self, given: Any) -> Array:
        if not (given.is_cuda or given.is_cpu):
            raise ValueError(f"isoblock: samples must be on the host or a GPU, not on {given.device}")
        return given

    def gpu(self, array: Array) -> int | None:
        return array.get_device() if array.is_cuda else None

    def stream(self, gpu: int) -> Stream:
        stream = self.torch.cuda.current_stream(gpu)
        return Stream(stream.cuda_stream, stream)

    def export(self, array: Array) -> Any:
        dtype = array.dtype
        if dtype.is_complex or array.is_quantized:
            raise refusal(dtype)
        if array.layout is not self.torch.strided:
            array = array.detach().to_dense()
        if dtype.is_floating_point and dtype.itemsize < 4:
            array = array.detach().float()
        if array.is_neg():
            array = array.detach().resolve_neg()
        # Unlike `__dlpack__`, this takes a tensor that has a gradient.
        return self.torch.utils.dlpack.to_dlpack(array)

    def are_read_in_place(self, arrays: Sequence[Array]) -> bool:
        return all(
            isinstance(a, self.torch.Tensor)
            and a.layout is self.torch.strided
            and not (a.is_neg() or (a.is_floating_point() and a.dtype.itemsize < 4))
            for a in arrays
        )

    def addresses(self, arrays: Sequence[Array]) -> list[int]:
        return list(map(self.torch.Tensor.data_ptr, arrays))

    def adopt(self, exported: Any) -> Array:
        return self.torch.from_dlpack(exported.__dlpack__())

    def guarded(self, array: Array) -> Array:
        return array.clone()

    def empty(self, shape: tuple[int, ...], dtype: str, device: Any) -> Array:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=device)

    def device(self, array: Array) -> Any:
        return array.device

    def to_numpy(self, array: Array) -> np.ndarray:
        return np.asarray(array.numpy(force=True))


class Jax(NumPy):
    """It has no current stream, so a call waits for the array. Results keep their 64-bit types."""

    def __init__(self, module: Any) -> None:
        self.jax = module

    def array(self, given: Any) -> Array:
        if isinstance(given, self.jax.core.Tracer):
            raise TypeError("isoblock: samples must not be traced, as a mesh's size depends on their values")
        if len(given.devices()) != 1:
            raise ValueError("isoblock: samples must be on one device")
        return given

    def gpu(self, array: Array) -> int | None:
        device = self.device(array)
        return None if device.platform == "cpu" else int(device.local_hardware_id)

    def export(self, array: Array) -> Any:
        if array.dtype not in READ_IN_PLACE:
            if array.dtype.kind not in "fV":
                raise refusal(array.dtype)
            array = array.astype(np.float32)
        return array.block_until_ready().__dlpack__()

    def are_read_in_place(self, arrays: Sequence[Array]) -> bool:
        """Their memory can be donated to another array."""
        return False

    def adopt(self, exported: Any) -> Array:
        with self.jax.enable_x64(True):
            return self.jax.dlpack.from_dlpack(exported)

    def guarded(self, array: Array) -> Array:
        return array

    def empty(self, shape: tuple[int, ...], dtype: str, device: Any) -> Array:
        with self.jax.enable_x64(True):
            return self.jax.device_put(np.empty(shape, dtype), device)

    def device(self, array: Array) -> Any:
        return next(iter(array.devices()))


NUMPY = NumPy()
_by_type: dict[type, NumPy] = {np.ndarray: NUMPY}


def library_of(array: Any) -> NumPy:
    found = _by_type.get(type(array))
    if found is None:
        found = NUMPY
        for name, class_name, kind in (
            ("cupy", "ndarray", CuPy),
            ("torch", "Tensor", PyTorch),
            ("jax", "Array", Jax),
        ):
            if name in sys.modules and isinstance(array, getattr(sys.modules[name], class_name)):
                found = kind(sys.modules[name])
        _by_type[type(array)] = found
    return found


def as_array(given: Any) -> Array:
    return library_of(given).array(given)


def to_numpy(array: Any) -> np.ndarray:
    return library_of(array).to_numpy(array)
