"""The names, attributes and arrays of xarray's objects, as a NetCDF file would hold them."""

import re
from typing import Any, NamedTuple

import numpy as np

from ._arguments import is_instance, units_of
from ._libraries import NUMPY, Array, as_array, library_of, refusal, to_numpy

VALID_RANGE = ("valid_range", "valid_min", "valid_max")


class Variable(NamedTuple):
    name: str
    dimensions: list[str]
    array: Array
    attributes: dict[str, Any]


def bare(variables: list[Variable]) -> list[Any]:
    """For the readers, which read host arrays in place. Those of other libraries are only placed."""
    found = []
    for name, dimensions, array, attributes in variables:
        address, strides = (array.ctypes.data, array.strides) if library_of(array) is NUMPY else (0, ())
        dtype = array.dtype.str.lstrip("|")
        known = {str(key): words for key, value in attributes.items() if (words := bare_attribute(value))}
        found.append((name, dimensions, array.shape, dtype, address, strides, known))
    return found


def bare_attribute(value: Any) -> tuple[str, list[float], str] | None:
    if isinstance(value, str):
        return value, [], ""
    is_flat = isinstance(value, list | tuple) and all(map(np.isscalar, value))
    numbers = np.asarray(value if is_flat or isinstance(value, int | float | np.number | np.ndarray) else ())
    is_real = numbers.dtype.kind in "iuf" and numbers.size > 0
    return ("", numbers.ravel().tolist(), numbers.dtype.name) if is_real else None


def plain(name: Any) -> str:
    return re.sub(r"[\s/]", "_", str(name))


def variable_of(name: str, given: Any, is_coordinate: bool) -> Variable | None:
    """None for one that holds no numbers, such as labels."""
    import xarray
    from xarray.coding import times

    encoding = given.encoding
    kind = given.dtype.kind
    if is_coordinate and (kind in "Mm" or (kind == "O" and hasattr(next(given.values.flat, 0), "calendar"))):
        kept = {key: encoding[key] for key in ("units", "calendar") if key in encoding}
        coder = times.CFTimedeltaCoder() if kind == "m" else times.CFDatetimeCoder()
        given = coder.encode(xarray.Variable(given.dims, given.values, given.attrs, {**kept, "dtype": "f8"}))
    if given.dtype.kind not in "biufc":
        return None
    attributes = {key: value for key, value in given.attrs.items() if key not in VALID_RANGE}
    # Arithmetic keeps attributes and drops the encoding, so only with that does a valid range still hold.
    for key in VALID_RANGE if "dtype" in encoding else ():
        if key in given.attrs:
            attributes[key] = unpacked(np.asarray(given.attrs[key]), key, encoding)
    attributes.update({key: encoding[key] for key in ("coordinates", "bounds") if encoding.get(key)})
    data = given.data
    if (units := units_of(data)) is not None:
        attributes["units"] = str(units)
    array = to_numpy(data) if is_coordinate else as_array(data)
    if library_of(array) is NUMPY:
        array = np.asarray(array, np.float64 if array.dtype == np.longdouble else None)
    return Variable(name, [plain(dim) for dim in given.dims], array, attributes)


def unpacked(bounds: np.ndarray, key: str, encoding: dict[str, Any]) -> np.ndarray:
    """xarray unpacks the values, and not their valid range."""
    is_packed = "scale_factor" in encoding or "add_offset" in encoding
    if not is_packed or bounds.dtype.kind not in "iu" or encoding.get("scale_factor", 1) < 0:
        return bounds
    margin = {"valid_range": [-0.5, 0.5], "valid_min": -0.5, "valid_max": 0.5}[key]
    return np.asarray((bounds + margin) * encoding.get("scale_factor", 1) + encoding.get("add_offset", 0))


def variables_of(given: Any) -> list[Variable]:
    """Of a `DataArray`, with its own first, or of a `Dataset`."""
    coordinates = {plain(name): variable.variable for name, variable in given.coords.items()}
    if is_instance(given, "xarray", "DataArray"):
        name = plain("values" if given.name is None else given.name)
        fields = {name + "_" * (name in coordinates or name in map(plain, given.dims)): given.variable}
    else:
        fields = {plain(name): array.variable for name, array in given.data_vars.items()}
    others = [found for item in coordinates.items() if (found := variable_of(*item, True))]
    variables = []
    for name, variable in fields.items():
        if found := variable_of(name, variable, False):
            beside = [
                other.name
                for other in others
                if other.dimensions != [other.name] and set(other.dimensions) <= set(found.dimensions)
            ]
            # A file says which of them are this variable's. Those that were assigned since count too.
            listed = found.attributes.get("coordinates", "").split()
            beside = [
                other
                for other in beside
                if not listed or other in listed or "dtype" not in coordinates[other].encoding
            ]
            variables.append(found._replace(attributes={**found.attributes, "coordinates": " ".join(beside)}))
        elif len(fields) == 1:
            raise refusal(variable.dtype)
    return variables + others
