"""Splits delimited text with the `csv` module, strictly. What is left to do here is to choose the delimiter."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile

from ..base.source import InputError
from .lines import Lines
from .printed import is_number
from .rows import CellError, Row, Table

_DELIMITERS = "\t;|, "  # a comma comes late, since it may be a decimal mark
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}
_COMMENT = re.compile(r" *#+(?=\s|$)")
# Not part of the table: a code fence, Excel's hint, and the mark that ends an old DOS file.
_FRAME = re.compile(r"(```\w*|\"?sep=.\"?|\x1a)\s*")
_DECIMAL = re.compile(r"([-+]?\d+)(?:,(\d+(?:[eE][-+]?\d+)?))?")


def split(first: Sequence[str], lines: Lines, file: str, given: str | None, may_be_one_column: bool) -> Table:
    """`first` are the first of the `lines`, from which the delimiter is chosen."""
    if given is not None:
        if len(delimiter := _SPELLED.get(given, given)) != 1 or delimiter in '"\r\n':
            raise InputError("give one character, `tab` or `space`", "--delimiter")
        return _table(lines, delimiter, file)
    sample = [line for line in first if line.strip() and not _COMMENT.match(line) and not _FRAME.fullmatch(line)]
    if may_be_one_column and _has_decimal_commas(sample, file):
        return _table(lines, ";", file, "its commas are read as decimal marks, in one column")
    fits = {mark: fit for mark in _DELIMITERS if (fit := _fit(sample, mark))}
    return _table(lines, max(fits, key=fits.__getitem__, default=","), file)


def _table(lines: Lines, delimiter: str, file: str, note: str = "") -> Table:
    return Table(_rows(lines, delimiter, file), note=note, text=(lines, delimiter))


def _fit(sample: Sequence[str], delimiter: str) -> tuple[bool, bool, int] | None:
    """None unless it splits most rows, from the first that it splits at all. Then the greater, the better."""
    rows: list[Sequence[str]] = []
    is_strict = True
    try:
        rows.extend(row.cells for row in _split(Lines(iter(sample)), delimiter))
    except csv.Error as error:  # the sample may end inside a cell
        is_strict = "end of data" in str(error)
    rows = list(dropwhile(lambda cells: len(cells) < 2, rows))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if 2 * widths.total() <= len(rows):
        return None
    # Prose has spaces too, so they win only where they leave nothing but numbers, or where nothing else fits.
    are_numbers = all(map(is_number, rows[-1][:50]))
    return is_strict, are_numbers, 0 if delimiter == " " else max(widths.values())


def _has_decimal_commas(sample: Sequence[str], file: str) -> bool:
    """Lines such as `0,25` are one column. Lines such as `1,0` may be two, and halve the risk if they are not."""
    texts = [line.strip() for line in sample]
    has_name = bool(texts) and not is_number(texts[0]) and len(next(csv.reader([texts[0][:1000]]))) == 1
    numbers = [number for text in texts[has_name:] if (number := _DECIMAL.fullmatch(text))]
    wholes, places = [number[1] for number in numbers], {number[2] for number in numbers}
    if len(numbers) < len(texts) - has_name or places <= {None}:
        return False
    if not set(wholes) <= {"0", "1"}:  # then only a name above them speaks for one column
        is_one, is_in_doubt = has_name, has_name and wholes[:3] in (["0", "1", "2"], ["1", "2", "3"][: len(wholes)])
    elif places - {None, "0", "1"}:
        is_one, is_in_doubt = True, len(texts) == 1
    else:
        could_be_one = None not in places and "1,1" not in texts and len(texts) > 1
        is_one, is_in_doubt = False, could_be_one and (has_name or (places == {"0"} and "1,0" in texts))
    if is_in_doubt:
        advice = "give --delimiter , for two columns or --delimiter ';' for one, or write decimal points"
        raise InputError(f"in `{texts[-1]}` the comma could part two columns or be a decimal mark; {advice}", file)
    return is_one


class _BadQuote(csv.Error):
    line = 0


def _rows(lines: Lines, delimiter: str, file: str) -> Iterator[Row]:
    try:
        yield from _split(lines, delimiter)
    except _BadQuote as error:
        follows = ", or text follows one that closes a cell" if "expected after" in str(error) else ""
        raise CellError(f"a quotation mark is left open{follows} ({error})", file, error.line) from None


def _split(lines: Lines, delimiter: str) -> Iterator[Row]:
    waiting: list[str] = []

    def feed() -> Iterator[str]:
        """The line that starts a row, and then any more that a quoted cell runs on into."""
        while line := waiting.pop() if waiting else next(lines, ""):
            yield line.strip(" \n") + "\n" if delimiter == " " else line

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    for line in lines:
        number = lines.number
        if comment := _COMMENT.match(line):
            yield Row(number, _comment_cells(line[comment.end() :], delimiter), True)
        elif not _FRAME.fullmatch(line):
            waiting.append(line)
            try:
                yield Row(number, next(reader))
            except csv.Error as error:
                fault = _BadQuote(str(error))
                fault.line = number
                raise fault from None


def _comment_cells(text: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        if delimiter != " ":
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
    return [text]
