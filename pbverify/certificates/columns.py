"""Which row of a table of losses or predictions names its columns, and what each column is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from ..base.source import InputError
from ..tables.frames import Column, cell_text
from ..tables.headers import Ambiguous, HeaderRule
from ..tables.names import key, listed, percent_in
from ..tables.printed import MISSING, is_number, is_share
from ..tables.rows import Row
from ..tables.sheets import Sheet
from ..tables.summaries import is_summary

_INDEX = re.compile(r"(|unnamed:\d+(level\d+)?|index|id|row|level\d|\.\.\.1)(\.\d+)?")
_MAYBE_AN_INDEX = re.compile(
    r".*(id|idx|index|name|names|file|path)|i|no\.?|nr|x|v1|(sample|example|image|img|item|case|obs|row)(no|number)?"
)
_LIKE_LABELS = re.compile(
    r"(y|labels?|targets?|class|truth|groundtruth|gt|actual)(true|test|val|valid|cal)?|(true|test)(y|labels?|class)"
)
_LIKE_A_GROUP = re.compile(r"fold|split|seed|epoch|batch|repeat|trial|(sample)?weight")
_ZERO_OR_ONE = re.compile(r"[01]([.,]0*(e[-+]?0+)?)?|true|false", re.IGNORECASE)
_LIKE_SUCCESS = re.compile(r"(?<![a-z])(acc|accuracy|correct|hit)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    hypotheses: list[int]
    label: int | None
    indexes: list[int]  # they name the rows
    ignored: list[int]


def header_rule(label: str | None, has_labels: bool, given: bool | None) -> HeaderRule:
    if label is not None and not label.lstrip("-").isdigit():
        return HeaderRule(partial(_names_the_label, label), is_required=True, given=given)
    return HeaderRule(_names_predictions if has_labels else _names_losses, given=given)


def _names_losses(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Words do, and the numbers that pandas and R give to columns. A word among losses is a mistake in the data."""
    if _counts_from(0, cells) and len(cells) <= 2:
        # A program that writes 0 and 1 with a point, or as words, did not write these as losses.
        ends = {cell for row in below for cell in row.cells if _ZERO_OR_ONE.fullmatch(cell)}
        if ends and not any(map(str.isdigit, ends)):
            return True
        raise Ambiguous(f"`{listed(cells)}` could be losses, or the numbers that pandas gives to columns")
    if _counts_from(0, cells) or (_counts_from(1, cells) and len(cells) > 2) or _follows_an_index(cells, below):
        return True
    if not any(map(_could_be_a_loss, cells)):
        return any(not is_number(cell) and cell.casefold() not in MISSING for cell in cells)
    if all(map(is_number, cells)) and len(below) > 2 and len(set(cells)) == len(cells) and _stands_out(cells, below):
        raise Ambiguous(f"`{listed(cells)}` is unlike the rows below it")
    return False


def _counts_from(first: int, cells: Sequence[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, first))


def _follows_an_index(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Whatever the other names are, a row that heads a column of row names is the header."""
    labels = [row.cells[0] for row in below if row.cells]
    are_names = len(set(labels)) == len(labels) and (not all(map(is_share, labels)) or _counts_from(0, labels))
    if len(cells) < 2 or not labels or not are_names or is_number(cells[0]):
        return False
    return bool(_INDEX.fullmatch(key(cells[0]))) or (all(map(str.isdigit, labels[:3])) and _counts_from(0, cells[1:]))


def _could_be_a_loss(cell: str) -> bool:
    return is_share(cell) or (is_number(cell) and not cell.isdigit())


def _stands_out(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """As names such as `0.1, 0.01` do, above losses that are all 0 or 1, or that all have many more digits."""
    others = {cell for row in below for cell in row.cells}
    if all(map(_ZERO_OR_ONE.fullmatch, others)):
        return not any(map(_ZERO_OR_ONE.fullmatch, cells[1:] or cells))
    return max(map(len, cells)) + 3 <= min(map(len, others))


def _names_the_label(label: str, cells: Sequence[str], below: Sequence[Row]) -> bool:
    if key(label) not in map(key, cells):
        return False
    if len(set(cells)) == len(cells) > 2:  # then a row just like it is the header of a second file
        below = [row for row in below if row.cells != cells]
    names = [cell for cell in cells if cell and not is_number(cell)]
    if _recurring([cell for cell in names if key(cell) == key(label)], below) and _recurring(names, below) > 1:
        raise Ambiguous(f"`{listed(cells)}` has the label's name, but that is also a class")
    return True


def _names_predictions(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Where the label is given by its place, so that no name marks the header."""
    recurring = _recurring(cells, below)
    if _follows_an_index(cells, below) and (not cells[0] or recurring < len(cells)):
        return True
    if len(set(cells)) < len(cells) or (recurring == len(cells) and not _counts_from(0, cells)):
        return False
    if all(map(is_number, cells)) and not (_counts_from(0, cells) or _counts_from(1, cells)):
        return False
    if recurring and not (_counts_from(0, cells) and recurring < len(cells) > 2):
        raise Ambiguous(f"`{listed(cells)}` could be classes or names")
    return True


def _recurring(cells: Sequence[str], below: Sequence[Row]) -> int:
    later = set(chain.from_iterable(row.cells for row in below))
    return sum(cell in later for cell in cells)


def roles_of(sheet: Sheet, label: str | None, labels: Column | None, ignore: Sequence[str]) -> Roles:
    has_labels = label is not None or labels is not None
    target = None if label is None else sheet.column(label)
    ignored = [sheet.column(name) for name in ignore]
    for column in [column for column in range(sheet.width) if labels and _holds(sheet, column, labels)]:
        sheet.notes.append(f"{sheet.place(column)} holds the labels, and is no hypothesis")
        ignored.append(column)
    rest = [column for column in range(sheet.width) if column != target and column not in ignored]
    indexes = [column for column in rest if len(rest) > 1 and _is_index(sheet, column, has_labels)]
    sheet.notes += [f"{sheet.place(column)} is an index, and is not counted" for column in indexes]
    hypotheses = [column for column in rest if column not in indexes]
    if not hypotheses:
        raise InputError("there is no column for a hypothesis", sheet.file)
    if (left := hypotheses[0]) < max([column for column in indexes if column < hypotheses[-1]], default=0):
        advice = "--ignore it if it is one too, and otherwise --ignore the index"
        raise InputError(f"{sheet.place(left)} stands to the left of an index; {advice}", sheet.file)
    _doubt_the_names(sheet, list(map(sheet.name, hypotheses)), has_labels)
    return Roles(hypotheses, target, indexes, ignored)


def _holds(sheet: Sheet, column: int, labels: Column) -> bool:
    """As after `label=frame["y"]`. Left in, it would be a hypothesis that never errs."""
    name = key(sheet.name(column))
    if not sheet.header or not (name == key(labels.name) or _LIKE_LABELS.fullmatch(name)):
        return False
    return all(row.cells[column] == cell_text(value) for row, value in zip(sheet.head, labels.values, strict=False))


def _doubt_the_names(sheet: Sheet, names: Sequence[str], has_labels: bool) -> None:
    for name in names:
        if _LIKE_LABELS.fullmatch(key(name)) and not has_labels:
            raise InputError(f"the column `{name}` looks like labels; give --label, or rename it", sheet.file)
        if _LIKE_A_GROUP.fullmatch(key(name)) and len(names) > 1:
            raise InputError(f"the column `{name}` looks like no hypothesis; --ignore it, or rename it", sheet.file)
        if _LIKE_SUCCESS.search(name) and not has_labels:
            sheet.notes.append(f"`{name}` is read as a loss, in which 1 is the worst")
        elif is_summary(name) and not percent_in(name) and len(names) > 2:
            sheet.notes.append(f"`{name}` is counted as a hypothesis; --ignore it if it only sums up the others")
    if len(set(names)) < len(names):
        first = sheet.row_place(sheet.head[0].line)
        sheet.notes.append(
            f"some names repeat, and {first} is counted as an example; if it holds more names, join the two"
        )


def _is_index(sheet: Sheet, column: int, has_labels: bool) -> bool:
    """A column names the rows only if it could not be a hypothesis, or if both its name and its values say so."""
    name = key(sheet.header[column]) if sheet.header else None
    is_named = name is not None and bool(_INDEX.fullmatch(name))
    is_likely = name is not None and bool(_MAYBE_AN_INDEX.fullmatch(name))
    if not (is_named or is_likely or (column == 0 and not has_labels and not percent_in(sheet.name(0)))):
        return False
    cells = [row.cells[column] for row in sheet.head]
    is_count, are_distinct = _counts_from(0, cells[:3]) or _counts_from(1, cells[:3]), len(set(cells)) == len(cells)
    if has_labels:
        classes = {cell for row in sheet.head for place, cell in enumerate(row.cells) if place != column}
        holds_data = classes.issuperset(cells)
    else:
        holds_data = all(is_share(cell) or cell.casefold() in MISSING for cell in cells)
    if is_named and holds_data and not (are_distinct and (is_count or all(map(str.isdigit, cells)))):
        raise InputError(
            f"{sheet.place(column)} is headed like an index, but holds data; name it, or --ignore it", sheet.file
        )
    if is_named or not are_distinct:
        return is_named
    if holds_data:
        return is_likely and is_count and not has_labels and name.endswith(("id", "idx", "index"))  # type: ignore[union-attr]
    are_words = not any(is_number(cell) or is_share(cell) or cell.casefold() in MISSING for cell in cells)
    return are_words or (is_count and len(cells) > 2) or (is_likely and all(map(str.isdigit, cells[:3])))
