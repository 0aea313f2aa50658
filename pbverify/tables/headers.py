"""The top of a table: which rows are titles, and which one names the columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .names import without_unit
from .printed import is_number, is_share
from .rows import Row

_MOST_TITLES = 30


class Ambiguous(Exception):
    """A row could be a header or data. The message says why."""

    line = 0
    advice = ""  # in place of the rule's


@dataclass(frozen=True)
class HeaderRule:
    test: Callable[[Sequence[str], Sequence[Row]], bool]  # of a row and those below it; it may raise `Ambiguous`
    is_required: bool = False  # the test looks for a name, so all above the row that has it is titles
    given: bool | None = None  # the user's word
    advice: str = "give --header if it names the columns, or --no-header if it is an example"


class Top(NamedTuple):
    header: list[str] | None
    passed_over: list[Row]
    start: int  # of the body


def find_header(rows: list[Row], width: int, rule: HeaderRule) -> Top:
    """No row is blank."""
    start = next((place for place, row in enumerate(rows) if not _is_title(row, width, rule)), len(rows))
    if rule.given is not False:
        above = _header_above(rows, start, width, rule)
        if (found := _header_row(rows, start, width, rule, has_rival=above is not None)) is not None:
            return Top(list(rows[found].cells), rows[:found], found + 1)
        if above:
            return Top(above, rows[: start - 1], start)
    # Without a header, such a line may be an example that was cut short.
    cut_short = (
        i for i, row in enumerate(rows[:start]) if not row.is_comment and (_words(row)[1:] or is_number(_words(row)[0]))
    )
    start = next(cut_short, start)
    return Top(None, rows[:start], start)


def _test(rule: HeaderRule, cells: Sequence[str], below: Sequence[Row]) -> bool:
    return rule.test(cells, [row for row in below if not row.is_comment])


def _header_above(rows: list[Row], start: int, width: int, rule: HeaderRule) -> list[str] | None:
    names = _names_in(rows[start - 1], rows[start:], width) if start else None
    if not names or (rule.given and (rows[start - 1].is_comment or width > 2)):
        return names
    try:
        return names if _test(rule, names, rows[start:]) else None
    except Ambiguous:
        return None


def _header_row(rows: list[Row], start: int, width: int, rule: HeaderRule, has_rival: bool) -> int | None:
    """With a rival in the line above, a row that is in doubt is data."""

    def is_header(place: int) -> bool:
        if place >= len(rows) or rows[place].is_comment or len(rows[place].cells) != width:
            return False
        try:
            return _test(rule, rows[place].cells, rows[place + 1 :])
        except Ambiguous as doubt:
            if has_rival or rule.given:
                return False
            doubt.line = rows[place].line
            raise

    places = range(_MOST_TITLES) if rule.is_required and not has_rival else [start]
    found = next(filter(is_header, places), None)
    if found is not None and any(_is_like(row, rows[found + 1 :]) for row in rows[start:found]):
        doubt = Ambiguous("it has the names, but rows like the examples stand above it, as after sorting the file")
        doubt.line, doubt.advice = rows[found].line, "move it to the top"
        raise doubt
    if found is None:
        is_told = rule.given and not has_rival and start < len(rows) and len(rows[start].cells) == width
        return start if is_told else None
    while not (rule.given or rule.is_required) and _gives_way(*rows[found : found + 2]) and is_header(found + 1):
        found += 1
    return found


def _is_like(row: Row, below: Sequence[Row]) -> bool:
    """Each of its cells is a number, or comes again below."""
    later = {cell for other in below for cell in other.cells}
    return not row.is_comment and all(cell and (cell in later or is_number(cell)) for cell in row.cells)


def _words(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _is_title(row: Row, width: int, rule: HeaderRule) -> bool:
    """It does not fit the table: it has too few cells or too many, or it is a few words and then empty cells."""
    if row.is_comment or len(row.cells) != width:
        return row.is_comment or len(row.cells) < width or not rule.given
    words = _words(row)
    return not row.cells[-1] and (len(words) == 1 or not row.cells[-2]) and not is_number(words[0])


def _gives_way(row: Row, following: Row | None = None) -> bool:
    """Whether a row of words could stand above the real header: as a title, or as the names of groups of columns."""
    if following is None:
        return False
    is_apart = following.line > row.line + 1 + "".join(row.cells).count("\n")
    if all(map(is_share, following.cells)):
        return is_apart and len(row.cells) == 1
    if len(row.cells) == 1:  # `#DIV/0!` and `about 0.5` are faults in the data
        return not following.cells[0].startswith("#") and (
            is_apart or not any(map(is_number, following.cells[0].split()))
        )
    return is_apart or not all(row.cells[1:]) or len(set(row.cells)) < len(row.cells)


def _names_in(row: Row, below: Sequence[Row], width: int) -> list[str] | None:
    """The names in a line that is no row of the table: NumPy's comment, or R's header, which is one cell short."""
    if row.is_comment:
        names = list(row.cells) if len(row.cells) == width else re.split(r"[\s,;]+", " ".join(row.cells).strip())
        return names if len(names) == width and all(without_unit(name) or not name for name in names) else None
    labels = [other.cells[0] for other in below if not other.is_comment]
    if len(row.cells) != width - 1 or len(set(labels)) < len(labels):
        return None
    are_row_names = all(label.isdigit() or not is_share(label) for label in labels) and not all(map(is_share, labels))
    return ["", *row.cells] if are_row_names else None
