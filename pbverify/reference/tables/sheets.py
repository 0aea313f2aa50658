"""Reads a delimited file into rows of text, and writes rows whose text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...language.source import InputError, read_source
from ..arguments import quoted
from .printed import Printed, Unreadable, decimal_mark, is_number, read_printed

MAX_BYTES = 500_000_000
_INDEX_NAMES = {"", "unnamed:0", "index", "id", "row", "#"}
_BINARY = {b"PK": "a zip file or a workbook", b"\x80": "a pickle, which is never opened", b"\x1f\x8b": "compressed"}


class CellError(InputError):
    """Its `line` and `column` count the lines of the file and the cells of the row, from 1."""

    def __init__(self, cause: str, file: str, line: int, column: int | None = None, name: str = "") -> None:
        place = f"row {line}" + f", column {column}" * bool(column) + f" (`{name}`)" * bool(name)
        super().__init__(f"{place}: {cause}", file)
        self.line, self.column = line, column


class Row(NamedTuple):
    line: int
    cells: list[str]


def key(name: str) -> str:
    """Names match whatever their case and spacing."""
    return re.sub(r"[\s_]+", "", name.removeprefix("'")).casefold()


@dataclass
class Sheet:
    file: str
    header: list[str] | None
    rows: list[Row]
    notes: list[str] = field(default_factory=list)  # all that was passed over

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)

    @cached_property
    def _mark(self) -> str | None:
        return decimal_mark(set(chain.from_iterable(row.cells for row in self.rows)))

    def error(self, cause: str, row: Row, column: int | None = None) -> CellError:
        name = self.header[column] if self.header and column is not None else ""
        return CellError(cause, self.file, row.line, None if column is None else column + 1, name[:40])

    def number(self, row: Row, column: int) -> Printed:
        is_percent = bool(self.header and "%" in self.header[column])
        try:
            return read_printed(row.cells[column], self._mark, is_percent)
        except Unreadable as error:
            raise self.error(str(error), row, column) from None

    def column(self, name: str) -> int | None:
        """By its name, or without a header by its place from 0."""
        found = [place for place, title in enumerate(self.header or ()) if key(name) == key(title)]
        if len(found) > 1:
            raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both named `{name}`", self.file)
        if not self.header and re.fullmatch(r"-?\d{1,9}", name) and -self.width <= int(name) < self.width:
            return int(name) % self.width
        return found[0] if found else None

    def require(self, name: str) -> int:
        if (found := self.column(name)) is None:
            known = ", ".join(self.header[:12]) if self.header else f"numbered 0 to {self.width - 1}"
            raise InputError(f"there is no column `{name}`; the columns are {known}", self.file)
        return found

    def index_columns(self) -> list[int]:
        """The leading columns that only name the rows, as pandas and R write them."""
        found: list[int] = []
        for place, title in enumerate(self.header[:-1] if self.header else ()):
            labels = [row.cells[place] for row in self.rows]
            if key(title).removesuffix(".1") not in _INDEX_NAMES:
                break
            if len(set(labels)) <= 2 < len(labels):
                raise InputError(f"column {place + 1} is headed like an index, but holds data; name it", self.file)
            if labels[0].isdigit() and (word := next((r for r in self.rows if not r.cells[place].isdigit()), None)):
                raise self.error(f"{quoted(word.cells[place])} is not a row number; delete a summary row", word, place)
            self.notes.append(f"column {place + 1} is an index, and is not counted")
            found.append(place)
        return found


def read_sheet(path: Path, is_header: Callable[[Sequence[str]], bool]) -> Sheet:
    name, lines = str(path), _split(path)
    rows = [row for row in lines if any(row.cells)]
    if not rows:
        raise InputError("the file is empty", name)
    filled = max(_filled(row) for row in rows[-1000:] + rows[:1000])
    width = Counter(min(len(row.cells), filled) for row in reversed(rows)).most_common(1)[0][0]

    def is_title(row: Row) -> bool:
        return row.cells[0].startswith("#") or (_filled(row) < width and not is_number(row.cells[0]))

    # Above a header, any line that is not data is a title. Without a header, only a line of one cell is.
    leading = next((i for i, row in enumerate(rows) if not is_title(row) and not is_header(row.cells)), len(rows))
    start = next((i for i, row in enumerate(rows[:leading]) if _filled(row) >= width and is_header(row.cells)), None)
    if width == 1 and start is not None and leading < len(rows):
        start = leading - 1
    if start is None and leading and _filled(rows[leading - 1]) == width - 1 > 1 and is_header(rows[leading - 1].cells):
        labels = [row.cells[0] for row in rows[leading:]]
        if len(set(labels)) == len(labels) > 2:  # R leaves out the name of its row names
            start = leading - 1
            rows[start].cells.insert(0, "")
    titles = (
        start
        if start is not None
        else next(
            (i for i, row in enumerate(rows[:leading]) if _filled(row) > 1 and not row.cells[0].startswith("#")),
            leading,
        )
    )
    header = None if start is None else [rows[start].cells[0].lstrip("# "), *rows[start].cells[1:width]]
    sheet = Sheet(name, header, rows[titles + (start is not None) :])
    sheet.notes += [f"row {row.line} is a title, and is not counted" for row in rows[:titles]]
    if empty := [row.line for row in lines if not any(row.cells) and sheet.rows and row.line > sheet.rows[0].line]:
        sheet.notes.append(f"{len(empty)} rows of empty cells, from row {empty[0]} on, are not counted")
    for row in rows[titles:]:
        if _filled(row) > width or len(row.cells) < width:
            raise sheet.error(
                f"it has {max(_filled(row), min(len(row.cells), width))} cells, and most rows have {width}", row
            )
        del row.cells[width:]
    if not sheet.rows:
        raise InputError("the table has no rows of data", name)
    return sheet


def _filled(row: Row) -> int:
    """Up to its last cell that is not empty."""
    return len(row.cells) - next(i for i, cell in enumerate(reversed(row.cells)) if cell)


def _split(path: Path) -> list[Row]:
    """A row for each line that is not empty."""
    if not path.is_file():
        raise InputError("no such file", str(path))
    try:
        text = read_source(path, str(path), MAX_BYTES, "save it as .npy").text
    except InputError as error:
        if error.span:
            refuse_binary(path)
        raise
    text = re.sub(r"\A\"?sep=.\"?(?=\n)", "", text).removesuffix("\x1a")
    delimiter = _delimiter([line for line in text[-200_000:].split("\n")[-200:] if line.strip()])
    lines = (line.strip(" ") if delimiter == " " else line for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=False)
    try:
        rows = [Row(reader.line_num, list(map(str.strip, cells))) for cells in reader if cells]
    except csv.Error as error:
        raise CellError(f"{error}; a quotation mark may be left open", str(path), reader.line_num) from None
    return rows


def refuse_binary(path: Path) -> None:
    with path.open("rb") as file:
        start = file.read(2)
    for magic, kind in _BINARY.items():
        if start.startswith(magic):
            raise InputError(f"this is {kind}; save it as CSV or with numpy.save", str(path)) from None


def _delimiter(lines: list[str]) -> str:
    """The first that half the lines have outside quotes. A comma comes late, since it may be a decimal mark."""
    bare = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines]
    found = (
        mark for mark in "\t;|, " if bare and mark in bare[-1] and 2 * sum(mark in line for line in bare) >= len(bare)
    )
    return next(found, None) or next(
        (mark for mark in "\t;," if 2 * sum(mark in line for line in bare) > len(bare)), ","
    )


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe."""

    def inert(cell: str) -> str:
        is_live = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
        return f"'{cell}" if is_live and not re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", cell) else cell

    out = io.StringIO()
    # Quoted throughout, so that a reader that splits at semicolons finds no cell of its own inside one.
    csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows([map(inert, row) for row in rows])
    return out.getvalue()
