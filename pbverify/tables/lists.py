"""Reads a list of numbers from a file."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..base.source import InputError
from .arrays import Array, is_array_file, read_arrays
from .headers import Ambiguous, HeaderRule
from .names import listed, percent_in
from .printed import MISSING, TRUTHS, Unreadable, is_number, read_printed
from .rows import Reading, Row
from .sheets import Sheet, open_sheet
from .summaries import without_summaries


class Listed(list[Fraction]):
    names: list[str] | None = None  # of its entries, if the file has them


def read_array(source: Any, name: str) -> Array:
    arrays = read_arrays(Path(source))
    if name not in arrays and len(arrays) != 1:
        raise InputError(f"it must hold one array, or one named `{name}`, and it has {listed(arrays)}", str(source))
    return arrays.get(name, next(iter(arrays.values())))


def read_list(source: Any, name: str, notes: list[str]) -> Array | Listed:
    """An array; or one row or column of a table, whose decimals are exact. Among several columns, the one so named."""
    if is_array_file(source):
        return read_array(source, name)
    with open_sheet(source, Reading(), HeaderRule(_names_columns, advice="write `0.0` or a word")) as sheet:
        has_index = bool(sheet.header and not sheet.header[0])
        if sheet.header and name in sheet.header:
            columns = [sheet.column(name)]
        elif len(sheet.head) == 1 or sheet.width == 1 + has_index:
            columns = list(range(has_index, sheet.width))
        else:
            raise InputError(f"one row or one column of numbers is needed, or a column named `{name}`", sheet.file)
        rows = list(without_summaries(sheet, [0] if has_index else [], [] if 0 in columns else [0]))
        numbers = Listed(_number(sheet, row, column) for row in rows for column in columns)
    if len(columns) > 1:
        numbers.names = sheet.header and [sheet.header[column] for column in columns]
    else:
        numbers.names = None if 0 in columns else [row.cells[0].strip() for row in rows]
        if sheet.header and sheet.name(columns[0]) not in (name, "0"):
            sheet.notes.append(f"`{name}` is read from {sheet.place(columns[0])}")
    notes += [f"{sheet.file}: {note}" for note in sheet.notes]
    return numbers


def _names_columns(cells: Sequence[str], below: Sequence[Row]) -> bool:
    if list(cells) == ["0"] and below and not any(row.cells[0].isdigit() for row in below):
        raise Ambiguous("`0` could be a number, or the name that pandas gives to a column")
    return list(cells) == ["", "0"] or not any(map(_is_value, cells if cells[0] else cells[1:]))


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.casefold() in {*TRUTHS, *MISSING}


def _number(sheet: Sheet, row: Row, column: int) -> Fraction:
    text = row.cells[column].strip()
    if text.lower() in TRUTHS:
        return Fraction(TRUTHS[text.lower()])
    try:
        return read_printed(text, sheet.mark, percent_in(sheet.name(column)) == "unit").value
    except Unreadable as error:
        raise sheet.error(str(error), row.line, column) from None
