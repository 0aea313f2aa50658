"""Splits and parses a whole block of plain rows at once, with Arrow. A block that is not plain is left to `csv`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from .arrays import Array

_PIECE = 2**19  # bytes, for one of Arrow's threads


class Block:
    def __init__(self, table: Any) -> None:
        self._table = table

    @classmethod
    def of(cls, text: str, count: int, width: int, delimiter: str) -> Block | None:
        """None unless it is `count` rows of `width` cells, a line each, with no comment and no odd quotation mark."""
        if "#" in text or not delimiter.isascii() or not _are_quotes_plain(text, delimiter):
            return None
        names = list(map(str, range(width)))
        try:
            table = csv.read_csv(
                pa.py_buffer(text.encode()),
                csv.ReadOptions(column_names=names, block_size=_PIECE + 8 * len(text) // count),
                csv.ParseOptions(delimiter=delimiter, newlines_in_values='"' in text),
                csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            )
        except pa.ArrowException:
            return None
        return cls(table) if table.num_rows == count else None

    def texts(self, column: int) -> list[str]:
        return list(self._table.column(column).to_pylist())

    def floats(self, columns: Sequence[int]) -> Array:
        """The nearest to each cell, a column after another. They are NaN around a cell that is no plain decimal."""
        cells = self._cells(columns)
        with ThreadPoolExecutor(2) as threads:
            return np.concatenate(list(threads.map(_floats, [cells[: len(cells) // 2], cells[len(cells) // 2 :]])))

    def mapped(self, columns: Sequence[int], chosen: Array, read: Callable[[str], float]) -> Array:
        """`read` of the chosen cells among those of `floats`. It is called once for each distinct text."""
        mask = pa.Array.from_buffers(
            pa.bool_(), len(chosen), [None, pa.py_buffer(np.packbits(chosen, bitorder="little"))]
        )
        coded = self._cells(columns).filter(mask).combine_chunks().dictionary_encode()
        places: Array = np.from_dlpack(coded.indices)
        return np.take(list(map(read, coded.dictionary.to_pylist())), places)

    def _cells(self, columns: Sequence[int]) -> Any:
        return pa.chunked_array([chunk for column in columns for chunk in self._table.column(column).chunks])


def _are_quotes_plain(text: str, delimiter: str) -> bool:
    """They pair off, and each is at the edge of a cell. Arrow would read `"0.5"1` as 0.51, where `csv` refuses it."""
    inside = f"[^{re.escape(delimiter)}\n]"
    return '"' not in text or not (text.count('"') % 2 or re.search(f'"(?<={inside}")(?={inside})', text))


def _floats(cells: Any) -> Array:
    try:
        values = compute.cast(cells, pa.float64())
    except pa.ArrowInvalid:
        try:
            values = compute.cast(
                compute.replace_substring(compute.ascii_trim_whitespace(cells), ",", "."), pa.float64()
            )
        except pa.ArrowInvalid:
            return np.full(len(cells), np.nan)
    return np.concatenate([np.empty(0), *map(np.from_dlpack, values.chunks)])  # Arrow's own way would import pandas
