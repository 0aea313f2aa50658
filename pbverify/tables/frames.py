"""Named data in memory: a DataFrame, a Series, a dict or a structured array. pandas itself is never imported."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.source import InputError
from .arrays import Array
from .rows import Row
from .sheets import Sheet

_HEAD_CELLS, _LEAST_HEAD_ROWS = 5000, 24


@dataclass(frozen=True)
class Column:
    name: str
    values: Array
    index: Array | None  # the names of its rows


@dataclass(frozen=True)
class Frame:
    file: str  # what a message calls it
    names: list[str] | None
    columns: list[Array]
    index: Array | None

    def transposed(self) -> Frame:
        is_numeric = all(column.dtype.kind in "biuf" for column in self.columns)
        matrix = np.array(self.columns, dtype=None if is_numeric else object)
        names = None if self.index is None else list(map(name_text, self.index))
        return Frame(self.file, names, list(matrix.T), None if self.names is None else np.array(self.names, object))

    def sheet(self, shortest: bool = False) -> Sheet:
        """Its rows count from 1, and each has its own name as one more cell. Cells become text as they are asked for.

        With `shortest`, a float32 has the digits that it prints with, and not all of its binary number.
        """
        columns = self.columns if self.index is None else [*self.columns, self.index]
        rows = (Row(line + 1, _Cells(columns, line, shortest)) for line in range(len(columns[0])))
        size = max(_HEAD_CELLS // len(columns), _LEAST_HEAD_ROWS)
        head = [row for _, row in zip(range(size), rows, strict=False)]
        return Sheet(self.file, self.names, len(self.columns), head, rows, is_grid=True)


class _Cells(Sequence[str]):
    def __init__(self, columns: Sequence[Array], row: int, shortest: bool) -> None:
        self._columns, self._row, self._shortest = columns, row, shortest

    def __len__(self) -> int:
        return len(self._columns)

    def __getitem__(self, column: Any) -> Any:
        if isinstance(column, slice):
            return [self[place] for place in range(len(self))[column]]
        return cell_text(self._columns[column][self._row], self._shortest)


def cell_text(value: Any, shortest: bool = False) -> str:
    """A missing value is an empty cell, so that it cannot be taken for a class that is named `NA`."""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value) if shortest else repr(float(value))
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    return (value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)).strip()


def name_text(name: Any) -> str:
    return " ".join(map(name_text, name)).strip() if isinstance(name, tuple) else cell_text(name, shortest=True)


def as_array(given: Any, file: str) -> Array:
    if np.ma.is_masked(given):
        raise InputError("some of its values are masked; fill them in, or leave their rows out", file)
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError("its rows differ in length", file) from None
    # Among words, NumPy would turn a missing number into the word `nan`.
    return np.asarray(given, dtype=object) if array.dtype.kind in "US" and isinstance(given, list | tuple) else array


def as_column(given: Any, file: str, name: str = "") -> Column:
    """A Series, a dict or a list; or a table of one column."""
    if isinstance(given, Mapping):
        return Column(name, as_array(list(given.values()), file), _objects(list(given)))
    values, index = as_array(given, file), getattr(given, "index", None)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(f"{f'`{name}`' if name else 'it'} has shape {values.shape}, and is not one column", file)
    return Column(name, values, None if index is None or callable(index) else np.asarray(index))


def as_frame(source: Any) -> Frame | None:
    """None if it has no names."""
    file = f"the {type(source).__name__}"
    columns = [as_column(values, file, name_text(name)) for name, values in _named_columns(source)]
    if not columns:
        return None
    if len({len(column.values) for column in columns}) > 1:
        odd = next(column for column in columns if len(column.values) != len(columns[0].values))
        sizes = f"`{columns[0].name}` has {len(columns[0].values)} rows, and `{odd.name}` has {len(odd.values)}"
        raise InputError(sizes, file)
    if not len(columns[0].values):
        raise InputError("the table has no rows of data", file)
    index = next((column.index for column in columns if column.index is not None), None)
    for column in columns if isinstance(source, Mapping) else ():
        refuse_another_order(index, column, file)
    return Frame(file, [column.name for column in columns], [column.values for column in columns], index)


def refuse_another_order(index: Array | None, column: Column, file: str) -> None:
    """Rows are paired by position. pandas would pair them by name, and the two differ if only the order does."""
    if index is None or column.index is None or len(index) != len(column.index):
        return
    are_alike = index.dtype == column.index.dtype != object  # a transposed frame has its names as text
    ours, theirs = (names.tolist() if are_alike else list(map(name_text, names)) for names in (index, column.index))
    if ours != theirs and set(ours) == set(theirs):
        advice = "pair them by name with `.loc[index]`, or by position with `.to_numpy()`"
        raise InputError(f"`{column.name}` has the same rows as the rest, but in another order; {advice}", file)


def _named_columns(source: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(source, list) and source and all(isinstance(record, Mapping) for record in source):
        names = dict.fromkeys(name for record in source for name in record)
        yield from ((name, [record.get(name) for record in source]) for name in names)
    elif isinstance(source, Mapping) or (hasattr(source, "columns") and hasattr(source, "items")):
        yield from source.items()
    elif names := _column_names(source):
        yield from ((name, source[name]) for name in names)
    elif hasattr(source, "name") and hasattr(source, "dtype") and len(source.shape) == 1:
        yield (0 if source.name is None else source.name), source


def _column_names(source: Any) -> Any:
    """Of a structured array, an Arrow table or a Polars frame."""
    fields = getattr(getattr(source, "dtype", None), "names", None)
    return fields or getattr(source, "column_names", None) or getattr(source, "columns", None)


def _objects(items: Sequence[Any]) -> Array:
    """One entry each, even for tuples."""
    return np.fromiter(items, dtype=object, count=len(items))
