"""Reads a table of results: which column is which argument, and the interval that each cell stands for."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..base.source import InputError
from ..numerics.arithmetic import fraction, rational
from ..numerics.decimals import Bounds
from ..tables.files import is_file
from ..tables.frames import as_frame, name_text
from ..tables.headers import HeaderRule
from ..tables.names import key, listed, percent_in, without_unit
from ..tables.printed import Misreadable, Printed, Unreadable, is_number, read_printed
from ..tables.rows import Reading, Row
from ..tables.sheets import Sheet, open_sheet
from ..values.arguments import BUDGET, CONFIDENCE, Range, Real, read
from .ranges import exactly

_ALSO_CALLED = {
    "kl": ["kl/n"],
    "delta": ["δ"],
    "delta_prime": ["delta'", "δ'"],
    "lambda": ["λ"],
    "risk": ["empirical risk"],
}
_SPREAD = re.compile(r"(.+?)\s*[_(]?\s*(?:±|\+/?-|\\pm)\s*(.+?)\)?\s*")
# Fewer words than mark a summary among examples, since a model may well be named `max` or `50%`.
_TOTAL = re.compile(r"\W*(grand )?(totals?|subtotal|sum|mean|average|avg|median|std|summe|gesamt)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Result:
    """One row. It has `cells` for all the arguments and for `reported`, or else the `fault` that spoils it."""

    row: Row
    cells: dict[str, Printed]
    box: dict[str, Bounds]  # what their rounding allows
    spread: dict[str, Bounds]  # and with what follows a ±
    fault: InputError | None = None


@dataclass(frozen=True)
class Results:
    sheet: Sheet
    places: dict[str, int]
    results: list[Result]
    passed_over: list[Row]

    @property
    def has_kl_per_n(self) -> bool:
        return "kl" in self.places and _bare(self.sheet.name(self.places["kl"])).endswith("/n")


def read_results(
    table: Any, reading: Reading, ranges: Mapping[str, Range], columns: Mapping[str, Any], constants: Mapping[str, Real]
) -> Results:
    titles = {
        name: [name_text(columns[name])] if name in columns else [name, *_ALSO_CALLED.get(name, [])] for name in ranges
    }
    sheet = _sheet(table, reading, [options for name, options in titles.items() if name not in constants])
    found = {name: _place(sheet, name, titles[name], name in constants) for name in ranges}
    places = {name: place for name, place in found.items() if place is not None}
    fixed = {name: _constant(name, constants[name], ranges[name]) for name in constants}
    rows, passed_over = sheet.head, []
    top = "".join(rows[0].cells[place] for place in places.values())
    has_units = len(places) > 1 and not re.search(r"\d|nan", top, re.IGNORECASE)
    if has_units and "%" in top:
        raise sheet.error("this looks like a row of units; put `(%)` in the header instead", rows[0].line)
    _refuse_a_unit_above(sheet, places)
    for place in [place for place in places.values() if percent_in(sheet.name(place)) == "name"]:
        sheet.notes.append(f"the % in {sheet.place(place)} is read as part of its name; `(%)` would make it a unit")
    results = []
    for row in rows:
        is_heading = bool(places) and not any(row.cells[place] for place in places.values()) and any(row.cells)
        is_heading = is_heading or (has_units and row is rows[0])
        if is_heading or _is_total(row, rows, places):
            passed_over.append(row)
            sheet.notes.append(f"row {row.line} is {'a heading' if is_heading else 'a summary'}, and gets no verdict")
        else:
            results.append(_result(sheet, row, places, ranges, fixed))
    if all(result.fault for result in results):
        raise next((result.fault for result in results if result.fault), InputError("no row has a result", sheet.file))
    return Results(sheet, places, results, passed_over)


def _refuse_a_unit_above(sheet: Sheet, places: Mapping[str, int]) -> None:
    """Nothing says which columns it covers."""
    if any("%" in sheet.name(place) + sheet.head[0].cells[place] for place in places.values()):
        return
    for row in [row for row in sheet.titles if any(percent_in(cell) == "unit" for cell in row.cells)]:
        advice = "put `(%)` in the name of each column that holds percentages"
        if len(row.cells) > 1 and not row.is_comment:
            raise sheet.error(f"it gives a unit above the header; {advice}", row.line)
        sheet.notes.append(f"the % in row {row.line} is not applied; {advice}")


def _sheet(table: Any, reading: Reading, needed: Sequence[Sequence[str]]) -> Sheet:
    def names_columns(cells: Sequence[str], below: Sequence[Row]) -> bool:
        """It has more of the names than any row near it, since a line of group names may have one."""
        return count(cells) > 0 and all(count(cells) >= count(row.cells) for row in below[:3])

    def count(cells: Sequence[str]) -> int:
        bare = set(map(_bare, cells))
        return sum(any(_bare(title) in bare for title in options) for options in needed)

    if is_file(table):
        with open_sheet(table, reading, HeaderRule(names_columns, is_required=True), may_be_one_column=False) as sheet:
            sheet.hold()
        return sheet
    is_named = any(getattr(getattr(table, "index", None), "names", ()))
    if (frame := as_frame(table.reset_index(allow_duplicates=True) if is_named else table)) is None:
        raise InputError("a file, a DataFrame, a dict of columns or a list of dicts is needed", "the table")
    if frame.index is not None and frame.index.dtype.kind in "OUT":
        frame = replace(frame, names=["", *(frame.names or ())], columns=[frame.index, *frame.columns])
    sheet = replace(frame, index=None).sheet(shortest=True)
    sheet.hold()
    return sheet


def _bare(title: str) -> str:
    return key(without_unit(title)).removesuffix("(nats)")


def _place(sheet: Sheet, name: str, titles: Sequence[str], is_constant: bool) -> int | None:
    header = sheet.header or []
    for title in titles:
        found = [place for place, other in enumerate(header) if _bare(other) == _bare(title)]
        if len(found) + is_constant > 1:
            cause = f"`{name}` is given twice: by column {found[0] + 1}, and by another or a constant"
            raise InputError(cause, sheet.file)
        if found:
            return found[0]
    if is_constant:
        return None
    advice = f"give --column {name}=NAME or --constant {name}=VALUE"
    raise InputError(
        f"there is no column `{titles[0]}` among {listed(header or sheet.head[0].cells, 12)}; {advice}", sheet.file
    )


def _is_total(row: Row, rows: Sequence[Row], places: Mapping[str, int]) -> bool:
    """A word says so, unless that is what the column holds; or it is the last, and the sum of those above."""
    words = [(place, cell) for place, cell in enumerate(row.cells) if cell and not is_number(cell)][:1]
    if words and _TOTAL.fullmatch(words[0][1]):
        return 2 * sum(other.cells[words[0][0]] == words[0][1] for other in rows) <= len(rows)
    if words or row is not rows[-1] or len(rows) < 3 or len(places) < 2:
        return False
    try:
        columns = [[read_printed(other.cells[place], ".") for other in rows] for place in places.values()]
    except Unreadable:
        return False
    return all(abs(sum(x.value for x in above) - last.value) <= last.value / 1000 for *above, last in columns)


def _constant(name: str, given: Real, allowed: Range) -> Bounds:
    value = read(name, given, allowed, [])
    if isinstance(value, float):
        raise InputError(f"`{name}` must be finite", "--constant")
    return exactly(fraction(value))


def _result(
    sheet: Sheet, row: Row, places: Mapping[str, int], ranges: Mapping[str, Range], fixed: dict[str, Bounds]
) -> Result:
    cells, box, spread = {}, dict(fixed), dict(fixed)
    for name, column in places.items():
        text, allowed = row.cells[column], ranges[name]
        try:
            cells[name], beyond = _number(text, sheet.mark, percent_in(sheet.name(column)) in ("unit", "maybe"))
        except Misreadable as error:
            raise sheet.error(str(error), row.line, column) from None
        except Unreadable as error:
            return Result(row, {}, {}, {}, sheet.error(str(error), row.line, column))
        value, unit = cells[name]
        if not allowed.holds(rational(value)):
            words = "at least 0" if allowed is BUDGET else allowed.words
            advice = "; if it is a percentage, put % in the cell or `(%)` in the header"
            raise sheet.error(
                f"{text} is not {words}{advice if allowed.high == 1 < value <= 100 else ''}", row.line, column
            )
        if allowed.whole or allowed is CONFIDENCE:
            box[name] = spread[name] = exactly(value)
            continue
        if unit >= Fraction(1, 10) and allowed.high == 1:
            sheet.notes.append(f"in row {row.line}, {text} has so few places that it allows a wide range")
        box[name], spread[name] = _around(value, unit / 2, allowed), _around(value, unit / 2 + beyond, allowed)
    return Result(row, cells, box, spread)


def _number(text: str, mark: str | None, is_percent: bool) -> tuple[Printed, Fraction]:
    """With the spread after its ±, if it has one. A % at the end is the unit of both."""
    text = re.sub(r"\s*\^?[*†‡]+$", "", text)  # a footnote's mark
    if not (parts := _SPREAD.fullmatch(text.removesuffix("%") if text.startswith("(") else text)):
        return read_printed(text, mark, is_percent), Fraction(0)
    centre, spread = parts[1].removeprefix("("), parts[2]
    is_percent = is_percent or "%" in text
    return read_printed(centre, mark, is_percent), abs(read_printed(spread, mark, is_percent).value)


def _around(value: Fraction, radius: Fraction, allowed: Range) -> Bounds:
    low, high = value - radius, value + radius
    return Bounds(
        low if low > allowed.low else Fraction(allowed.low), high if high < allowed.high else Fraction(allowed.high)
    )
