"""Named columns."""

from collections.abc import Iterator, KeysView, Sequence
from typing import Any

import numpy as np


class Table:
    """Named columns of equal length. `table["mass"]` is a NumPy array, and `len(table)` counts the rows."""

    def __init__(self, columns: Sequence[tuple[str, str, Sequence[Any]]]) -> None:
        self._columns = {name: np.asarray(values, dtype) for name, dtype, values in columns}

    @property
    def columns(self) -> list[str]:
        """Their names, in order."""
        return list(self._columns)

    def keys(self) -> KeysView[str]:
        """The same, so that `dict(table)` works."""
        return self._columns.keys()

    def to_pandas(self) -> Any:
        """A copy as `pandas.DataFrame`."""
        import pandas

        return pandas.DataFrame(self._columns, copy=True)

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._columns:
            raise KeyError(f"isoblock: there is no column {name!r}; the columns are {', '.join(self)}")
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __repr__(self) -> str:
        count = len(self)
        rows = list(range(count)) if count <= 12 else [*range(5), None, *range(count - 5, count)]
        columns = []
        for name, values in self._columns.items():
            form = ".6g" if values.dtype.kind == "f" else ""
            cells = [name, *("..." if row is None else format(values[row], form) for row in rows)]
            columns.append([cell.rjust(max(map(len, cells))) for cell in cells])
        lines = map("  ".join, zip(*columns, strict=True))
        return "\n".join([*lines, f"[{count} {'row' if count == 1 else 'rows'}]"])
