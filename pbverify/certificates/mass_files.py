"""Finds the one row or column of masses in a small table, with their names if they have any."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ..base.source import InputError
from ..tables.headers import HeaderRule
from ..tables.names import key, percent_in
from ..tables.printed import Unreadable, is_number, read_printed
from ..tables.rows import Reading, Row
from ..tables.sheets import Sheet, open_sheet
from ..tables.summaries import is_summary


class _Cell(NamedTuple):
    text: str
    line: int
    column: int


class _Listing(NamedTuple):
    """One way to read the table."""

    title: str  # of the masses
    labels: list[str] | None
    cells: list[_Cell]


def read_mass_file(
    source: Any, reading: Reading, names: Sequence[str], notes: list[str]
) -> tuple[list[str] | None, list[Decimal | Fraction]]:
    """The number of hypotheses tells a header from a mass, and a row from a column. A decimal keeps its digits."""
    rule = HeaderRule(lambda cells, below: not any(map(is_number, cells)))
    with open_sheet(source, replace(reading, delimiter=None, sheet=None), rule) as sheet:
        rows = sheet.hold()
    if len(rows) > 1 and is_summary(rows[-1].cells[0]) and key(rows[-1].cells[0]) not in map(key, names):
        sheet.notes.append(f"row {rows.pop().line} is a summary row, and is not counted")
    rows = [Row(1, sheet.header), *rows] if sheet.header else rows
    grid = [[_Cell(text, row.line, column) for column, text in enumerate(row.cells)] for row in rows]
    grid = _names_and_masses(grid, names, has_header=bool(sheet.header)) or grid
    turned = list(zip(*grid, strict=True))
    listings = [found for lines in (grid, turned) if len(lines[0]) <= 3 and (found := _listing(lines, names))]
    if not listings:
        raise InputError("one row or one column of masses is needed, with or without names", sheet.file)
    ranks = [_rank(listing, names) for listing in listings]
    best, *others = [listing for listing, rank in zip(listings, ranks, strict=True) if rank == max(ranks)]
    if others and others[0].cells != best.cells and all(max(ranks)):
        raise InputError("the masses could be its last row or its last column; leave out their numbers", sheet.file)
    notes += [f"{sheet.file}: {note}" for note in sheet.notes]
    return best.labels, [_mass(sheet, cell, percent_in(best.title) in ("unit", "maybe")) for cell in best.cells]


def _names_and_masses(grid: list[list[_Cell]], names: Sequence[str], has_header: bool) -> list[list[_Cell]] | None:
    """Those two columns alone, if one holds the names and just one other holds numbers."""
    columns = [[cell.text for cell in column] for column in zip(*grid[has_header:], strict=True)]
    named = [place for place, texts in enumerate(columns) if sorted(map(key, texts)) == sorted(map(key, names))]
    numeric = [place for place, texts in enumerate(columns) if all(map(is_number, texts)) and place not in named]
    if len(named) != 1 or len(numeric) != 1 or any(map(is_number, names)):
        return None
    return [[line[named[0]], line[numeric[0]]] for line in grid]


def _listing(lines: Sequence[Sequence[_Cell]], names: Sequence[str]) -> _Listing | None:
    """The masses as the last cell of each line. Their names come before them, and a count of the lines before those."""
    first = [cell.text for cell in lines[0]]
    is_numbered = first[-1] == "0" and (len(first) == 1 or key(first[0]) not in map(key, names) or not first[0])
    is_numbered = is_numbered or first[-2:] == ["0", "1"]
    has_header = not is_number(first[-1]) or (len(lines) == len(names) + 1 and (is_numbered or not first[0]))
    body = lines[1:] if has_header else lines
    if not body or (
        len(first) == 3 and not all(line[0].text.isdigit() and not is_number(line[1].text) for line in body)
    ):
        return None
    labels = [line[-2].text for line in body] if len(first) > 1 else None
    return _Listing(first[-1] if has_header else "", labels, [line[-1] for line in body])


def _rank(listing: _Listing, names: Sequence[str]) -> tuple[bool, bool, bool]:
    size, labels = len(names), sorted(map(key, listing.labels or names))
    known = [sorted(map(key, map(str, xs))) for xs in (names, range(size), range(1, size + 1))]
    are_names = labels in known or not any(map(is_number, labels))
    return len(listing.cells) == size, all(is_number(cell.text) for cell in listing.cells), are_names


def _mass(sheet: Sheet, cell: _Cell, is_percent: bool) -> Decimal | Fraction:
    try:
        mass, unit = read_printed(cell.text, sheet.mark, is_percent)
    except Unreadable as error:
        raise sheet.error(str(error), cell.line, cell.column) from None
    if mass < 0:
        raise sheet.error(f"the mass {cell.text} is negative", cell.line, cell.column)
    power = len(str(unit.numerator)) - len(str(unit.denominator))
    return Decimal(f"{mass / unit}e{power}") if unit else mass
