"""Turns the cells of a table into a matrix of losses.

Each loss is the float64 nearest to its text, or one rounding further for a percentage; `statistics` allows for both.
Only a cell that is exactly 0 or 1 becomes 0 or 1, since those are counted and not rounded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, compress, islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.source import InputError
from ..tables.arrays import Array
from ..tables.names import percent_in
from ..tables.printed import Unreadable, is_number, read_share
from ..tables.rows import Row
from ..tables.sheets import Sheet
from ..tables.summaries import is_summary

if TYPE_CHECKING:
    from ..tables.bulk import Block

_CELLS_AT_ONCE = 8000  # their strings stay in the processor's cache
_MOST_REMEMBERED = 100_000
_SUMMARY_ROWS = 8


def in_batches(rows: Iterable[Row], width: int) -> Iterator[list[Row]]:
    unread = iter(rows)
    while batch := list(islice(unread, max(_CELLS_AT_ONCE // width, 1))):
        yield batch


def cells_of(rows: Sequence[Row], columns: Sequence[int]) -> list[str]:
    """Row by row."""
    if len(columns) == 1:
        return [row.cells[columns[0]] for row in rows]
    return list(chain.from_iterable(map(itemgetter(*columns), [row.cells for row in rows])))


def percent_columns(sheet: Sheet, columns: Sequence[int]) -> list[int]:
    """Reading a column as percentages lowers the bound, so its header must say so, or nothing else must fit."""
    found = []
    for column in [
        column for column in columns if sheet.header and percent_in(sheet.name(column)) in ("unit", "maybe")
    ]:
        cells = [row.cells[column] for row in sheet.head]
        if percent_in(sheet.name(column)) == "maybe":
            if all("%" in cell for cell in cells):
                continue
            if not any(is_number(cell) and read_share(cell) > 1 for cell in cells):
                advice = "write `(%)` if it is a unit, and otherwise take the sign out"
                raise InputError(f"the % in {sheet.place(column)} could be a unit or not; {advice}", sheet.file)
        found.append(column)
    if found:
        more = f", and so are {len(found) - 1} more" if found[1:] else ""
        sheet.notes.append(f"{sheet.place(found[0])} is read as percentages{more}")
    return found


class _Exactly(dict[str, float]):
    """The slow and careful reading of a cell, once for each text."""

    def __init__(self, is_percent: bool) -> None:
        self.is_percent = is_percent

    def __missing__(self, text: str) -> float:
        try:
            exact = read_share(text, self.is_percent)
        except Unreadable:
            return np.nan
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        inside = min(max(float(exact), 5e-324), 1 - 2**-53) if 0 < exact < 1 else np.nan
        return self.setdefault(text, float(exact) if exact in (0, 1) else inside)

    def losses(self, nearest: Array, exactly: Callable[[Array], Array]) -> Array:
        """From the nearest floats. Any that is not well inside (0, 1) is read again. NaN is where there is no loss."""
        values = nearest / 100 if self.is_percent else nearest
        doubtful = ~((values > 1e-300) & (values < 1))
        if doubtful.any():
            values[doubtful] = exactly(doubtful)
        return values

    def of_rows(self, rows: Sequence[Row], columns: Sequence[int]) -> Array:
        texts = cells_of(rows, columns)
        try:
            nearest = np.array([text.replace(",", ".") for text in texts], float)
        except ValueError:
            nearest = np.full(len(texts), np.nan)
        found = self.losses(nearest, lambda chosen: np.fromiter(map(self.__getitem__, compress(texts, chosen)), float))
        return found.reshape(len(rows), -1)

    def of_block(self, block: Block, columns: Sequence[int]) -> Array:
        found = self.losses(block.floats(columns), lambda chosen: block.mapped(columns, chosen, self.__getitem__))
        return found.reshape(len(columns), -1).T


def read_losses(
    sheet: Sheet, rows: Iterable[Row], columns: list[int], are_examples: Callable[[Block], bool]
) -> tuple[Array, list[int]]:
    """With the line of each row. A block of rows is taken at once if nothing in it calls for a note or an error."""
    percents = set(percent_columns(sheet, columns))
    groups = [
        (reader, places, [columns[place] for place in places])
        for reader in (_Exactly(False), _Exactly(True))
        if (places := [place for place, column in enumerate(columns) if (column in percents) == reader.is_percent])
    ]
    parts, lines = [np.empty((0, len(columns)), bool)], list[int]()

    def joined(read: Callable[[_Exactly, Any, Sequence[int]], Array], source: Any) -> Array:
        found = [read(reader, source, members) for reader, _, members in groups]
        return found[0] if len(found) == 1 else np.hstack(found)[:, np.argsort(groups[0][1] + groups[1][1])]

    def keep(part: Array, numbers: Iterable[int]) -> bool:
        if np.isnan(part).any():
            return False
        parts.append(part.astype(bool) if are_zero_one(part) else part)
        lines.extend(numbers)
        return True

    for batch in in_batches(rows, len(columns)):
        if not keep(part := joined(_Exactly.of_rows, batch), [row.line for row in batch]):
            row, place = np.argwhere(np.isnan(part))[0]
            raise sheet.error(_fault(sheet, batch[row], columns[place]), batch[row].line, columns[place])
        sheet.offer(
            batch[-1], lambda block, numbers: are_examples(block) and keep(joined(_Exactly.of_block, block), numbers)
        )
    return np.concatenate(parts), lines


def _fault(sheet: Sheet, row: Row, column: int) -> str:
    text = row.cells[column].strip()
    try:
        read_share(text)
    except Unreadable as error:
        cause = f"{error}; delete a summary row" if is_summary(text) else str(error)
        if text and not is_summary(text) and not any(is_number(other.cells[column]) for other in sheet.head):
            cause += "; give --label for predictions, or --ignore for a column that is no hypothesis"
    else:
        cause = out_of_range(text)
    if row.line == sheet.head[0].line and text and not (sheet.header and any(map(is_number, row.cells))):
        above = "delete those above it and " if sheet.header else ""
        return f"{cause}; if this row names the columns, {above}give --header"
    return cause


def out_of_range(loss: object) -> str:
    advice = "give --label for predictions, --ignore for an index, or `(%)` in the header for percentages"
    return f"the loss {loss} is not in [0, 1]; {advice}"


def are_zero_one(losses: Array) -> bool:
    return losses.flat[0] in (0, 1) and bool(((losses == 0) | (losses == 1)).all())


def row_of_means(matrix: Array) -> int | None:
    """A row near the end that holds the means of those above it, more closely than chance explains."""
    n = len(matrix)
    for row in [row for row in range(max(n - _SUMMARY_ROWS, 2), n) if not are_zero_one(matrix[row])]:
        values = matrix[row].astype(float)
        if not np.isfinite(values).all():
            continue
        places = max(-int(Decimal(repr(value)).as_tuple().exponent) for value in values[:50].tolist())
        within = max(0.51 * 10.0**-places, 1e-7)
        for end in range(max(n - _SUMMARY_ROWS, 2), row + 1):
            above = matrix[:end]
            if abs(above[:, 0].mean(dtype=float) - values[0]) > within:  # one column rules out nearly all
                continue
            if (abs(above.mean(axis=0, dtype=float) - values) <= within).all():
                chance = np.prod(np.minimum(2 * within / np.maximum(above.std(axis=0), 1e-300), 1))
                is_unique = not (abs(above - values) <= within).all(axis=1).any()
                if is_unique and (chance < 1e-4 or are_zero_one(above)):
                    return row
    return None
