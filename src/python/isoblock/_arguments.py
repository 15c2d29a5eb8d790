"""Checks of the arguments that many calls share."""

import functools
import json
import operator
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import Any, TypeVar

import numpy as np

from . import _core

Choice = TypeVar("Choice", bound=Enum)
Value = TypeVar("Value")

REAL_TYPES = {np.dtype(np.float32): _core.Number.float32, np.dtype(np.float64): _core.Number.float64}


def choice(kind: type[Choice], word: Any, name: str) -> Choice:
    if not isinstance(word, str):
        raise TypeError(f"isoblock: {name} must be a string, not {type(word).__name__}")
    try:
        return kind[word]
    except KeyError:
        words = ", ".join(map(repr, kind.__members__))
        raise ValueError(f"isoblock: {name} must be one of {words}, not {word!r}") from None


def number(value: Any, name: str) -> float:
    """Also takes an array of no axes, such as `samples.mean()`."""
    if type(value) is float:
        return value
    if not hasattr(value, "__float__") or isinstance(value, str | np.complexfloating) or not is_single(value):
        raise TypeError(f"isoblock: {name} must be a real number, not {type(value).__name__}")
    return float(value)


def in_units(value: Any, name: str, units: Any) -> float:
    """A quantity of unyt, Pint or Astropy is converted. A plain number is taken to be in those units."""
    if units_of(value) is None or not hasattr(value, "to"):
        return number(value, name)
    if not str(units or "") and str(units_of(value)) not in ("", "dimensionless"):
        raise ValueError(f"isoblock: {name} has units, and the field has none; give a plain number")
    try:
        converted = value.to(units or "")
    except Exception as error:  # each library has its own
        raise ValueError(f"isoblock: {name} cannot be converted to the field's {units}: {error}") from None
    return number(converted.magnitude if hasattr(converted, "magnitude") else converted.value, name)


def units_of(value: Any) -> Any:
    return getattr(value, "units", getattr(value, "unit", None))


def integer(value: Any, name: str, bits: int = 64) -> int:
    if not hasattr(value, "__index__") or not is_single(value):
        raise TypeError(f"isoblock: {name} must be an integer, not {type(value).__name__}")
    whole = operator.index(value)
    if whole.bit_length() >= bits - 1:  # with room for a sum of two
        raise ValueError(f"isoblock: {name} is out of range: {whole}")
    return whole


def is_single(value: Any) -> bool:
    if type(value) in (tuple, list):
        return False
    if hasattr(value, "ndim"):
        return bool(value.ndim == 0)
    return isinstance(value, str) or not hasattr(value, "__iter__")


def is_instance(value: Any, module: str, name: str) -> bool:
    """Without importing a module that the caller has not."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def each(convert: Callable[[Any, str], Value], values: Any, name: str) -> tuple[Value, ...]:
    """One value or several."""
    if type(values) is float or is_single(values):
        return (convert(values, name),)
    return tuple([convert(value, name) for value in values])


def per_axis(convert: Callable[[Any, str], Value], values: Any, name: str, axes: int) -> tuple[Value, ...]:
    """One value for all axes, or one for each."""
    if is_single(values):
        return (convert(values, name),) * axes
    converted = tuple([convert(value, name) for value in values])
    if len(converted) != axes:
        raise ValueError(f"isoblock: {name} needs one value, or one for each of the {axes} axes")
    return converted


@functools.cache
def real_type(dtype: Any) -> _core.Number:
    """Takes NumPy's spellings, and PyTorch's."""
    is_torch = type(dtype).__module__ == "torch"
    found = REAL_TYPES.get(np.dtype(str(dtype).removeprefix("torch.") if is_torch else dtype))
    if found is None:
        raise ValueError(f"isoblock: dtype must be float32 or float64, not {dtype}")
    return found


def file_name(path: str | os.PathLike[str]) -> str:
    name = os.fsdecode(path)
    if "\0" in name:
        raise ValueError("isoblock: path must not hold a null character")
    return name


def axis_order(axes: str | None, dimension: int) -> tuple[int, ...]:
    """An array's axis for each of x, y and z."""
    if not 1 <= dimension <= 3:
        raise ValueError(f"isoblock: samples must have 1, 2 or 3 axes, not {dimension}")
    if axes is None:
        return (2, 1, 0)[3 - dimension :]
    if not isinstance(axes, str):
        raise TypeError(f"isoblock: axes must be a string such as 'zyx', not {type(axes).__name__}")
    names = "xyz"[:dimension]
    if sorted(axes) != list(names):
        raise ValueError(f"isoblock: axes must have the letters of {names!r} in some order, not {axes!r}")
    return tuple(map(axes.index, names))


def toml(table: Mapping[str, Any]) -> str:
    """Options as the text that the engine checks against its table. One that is None is left out."""
    return "\n".join(toml_entries(table, ()))


def toml_entries(table: Mapping[str, Any], keys: tuple[str, ...]) -> list[str]:
    if not all(isinstance(key, str) for key in table):
        raise TypeError("isoblock: the names of options must be strings")
    given = [(key, value) for key, value in table.items() if value is not None]
    return [f"{toml_value(key, keys)} = {toml_value(value, (*keys, key))}" for key, value in given]


def toml_value(value: Any, keys: tuple[str, ...]) -> str:
    name = ".".join(keys)
    if len(keys) > 16:
        raise ValueError(f"isoblock: {keys[0]} is nested too deeply")
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fsdecode(value), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        return f"{{{', '.join(toml_entries(value, keys))}}}"
    if not is_single(value):
        return f"[{', '.join(toml_value(item, (*keys, str(n))) for n, item in enumerate(value))}]"
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, int | np.integer):
        return str(integer(value, name))
    return repr(in_units(value, name, None))


def warn(sentences: Iterable[str]) -> None:
    """At the line that called the package."""
    for sentence in sentences:
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(sentence, stacklevel=level)
