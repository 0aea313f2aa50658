"""From rows to a sheet: a header, and a body in which every row has the same width."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..base.source import InputError
from .files import name_of, open_tables
from .headers import Ambiguous, HeaderRule, find_header
from .lines import Lines
from .names import listed, places_of
from .printed import decimal_mark, is_number
from .rows import CellError, Reading, Row, Table

if TYPE_CHECKING:
    from .bulk import Block

MAX_HELD_CELLS = 20_000_000
_HEAD_ROWS, _HEAD_CELLS, _LEAST_HEAD_ROWS = 1000, 30_000, 24
_LEAST_BLOCK = 200_000


@dataclass
class Sheet:
    """Every row of the body has `width` cells. They are read once, and only those of `head` are stripped."""

    file: str
    header: list[str] | None
    width: int
    head: list[Row]  # the first rows of the body, by which the columns are judged
    rest: Iterable[Row] = ()
    notes: list[str] = field(default_factory=list)  # all that was passed over
    titles: Sequence[Row] = ()
    is_grid: bool = False
    margin: int = 0  # the empty columns to its left
    lines: Sequence[int] = ()  # if it was transposed, the line of the file that each column was
    text: tuple[Lines, str] | None = None  # as for a `Table`

    def rows(self) -> Iterator[Row]:
        return chain(self.head, self.rest)

    def offer(self, last: Row, take: Callable[[Block, range], bool]) -> None:
        """If nothing after the row `last` has been read, gives `take` what follows in blocks, while it takes them."""
        if self.text is None or self.margin or self.text[0].number != last.line:
            return
        lines, delimiter = self.text

        def take_text(text: str, numbers: range) -> bool:
            if len(text) < _LEAST_BLOCK:  # not worth loading Arrow for
                return False
            from .bulk import Block

            block = Block.of(text, len(numbers), self.width, delimiter)
            return block is not None and take(block, numbers)

        lines.offer(take_text)

    def hold(self) -> list[Row]:
        """Reads the whole body into `head`."""
        for row in self.rest:
            self.head.append(row.stripped())
            if len(self.head) * self.width > MAX_HELD_CELLS:
                raise self.error(f"a table like this one may have {MAX_HELD_CELLS:,} cells", row.line)
        self.rest = ()
        return self.head

    @cached_property
    def mark(self) -> str | None:
        """Its decimal mark, if the head settles that."""
        found = decimal_mark({cell for row in self.head for cell in row.cells})
        return found or ("." if self.is_grid else None)

    def name(self, column: int) -> str:
        return self.header[column] if self.header else str(column)

    def place(self, column: int) -> str:
        where = f"row {self.lines[column]}" if self.lines else f"column {self.margin + column + 1}"
        return f"{where} (`{self.header[column][:40]}`)" if self.header and self.header[column] else where

    def row_place(self, line: int) -> str:
        return f"{'column' if self.lines else 'row'} {line}"

    def error(self, cause: str, line: int, column: int | None = None) -> InputError:
        if column is None or column >= self.width:
            return InputError(f"column {line}: {cause}", self.file) if self.lines else CellError(cause, self.file, line)
        if self.lines:
            return CellError(cause, self.file, self.lines[column], line)
        return CellError(
            cause, self.file, line, self.margin + column + 1, self.header[column][:40] if self.header else ""
        )

    def column(self, name: str) -> int:
        """By its name, or else by its place from 0."""
        found = places_of(name, self.header or ())
        if len(found) > 1:
            raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both named `{name}`", self.file)
        is_place = bool(re.fullmatch(r"-?\d{1,9}", name)) and -self.width <= int(name) < self.width
        if is_place and self.header and found != [int(name) % self.width]:
            self.notes.append(f"`{name}` is taken to mean {self.place(found[0] if found else int(name) % self.width)}")
        if found or is_place:
            return found[0] if found else int(name) % self.width
        if self.header:
            raise InputError(f"there is no column `{name}`; the columns are {listed(self.header, 12)}", self.file)
        first = listed(self.head[0].cells)
        raise InputError(f"there is no column `{name}`; they are 0 to {self.width - 1}, and start {first}", self.file)


@contextmanager
def open_sheet(
    source: Any, reading: Reading, rule: HeaderRule, transpose: bool = False, may_be_one_column: bool = True
) -> Iterator[Sheet]:
    file = name_of(source)
    with open_tables(source, reading, may_be_one_column) as tables:
        table = _chosen(tables, file, reading.sheet, rule)
        sheet = _sheet_of(table, file, replace(rule, given=False) if transpose else rule)
        yield _transposed(sheet, rule) if transpose else sheet


def _transposed(sheet: Sheet, rule: HeaderRule) -> Sheet:
    rows = sheet.hold()
    columns = enumerate(zip(*[row.cells for row in rows], strict=True), sheet.margin + 1)
    table = Table([Row(number, cells) for number, cells in columns], is_grid=sheet.is_grid)
    turned = _sheet_of(table, sheet.file, rule, [row.line for row in rows])
    turned.notes[:0] = sheet.notes
    return turned


def _chosen(tables: list[Table], file: str, wanted: str | None, rule: HeaderRule) -> Table:
    names = [table.name for table in tables]
    if wanted is not None:
        if not any(names) or len(found := places_of(wanted, names)) != 1:
            has = f"it has {listed(names)}" if any(names) else "it is plain text"
            raise InputError(f"there is no sheet `{wanted}`; {has}", file)
        return tables[found[0]]
    if len(tables) == 1:
        return tables[0]
    fitting = []
    for table in tables:
        head = _head(rows := iter(table.rows))
        # A sheet of notes is not in the running, and nor is a table without the column that is needed.
        if any(
            rule.test(row.cells, ()) if rule.is_required else _filled(row) > 1 or any(map(is_number, row.cells))
            for row in head
        ):
            fitting.append(table._replace(rows=chain(head, rows)))
    if len(fitting) != 1:
        raise InputError(f"it has the tables {listed(names)}; choose one with --sheet", file)
    return fitting[0]._replace(note=f"of the tables {listed(names)}, only `{fitting[0].name}` is read")


def _head(rows: Iterator[Row]) -> list[Row]:
    head, filled, cells = [], 0, 0
    for row in rows:
        if not row.is_blank:
            filled, cells = filled + 1, cells + len(row.cells)
            head.append(row.stripped())
        elif head and not head[-1].is_blank:  # one stands for a run of them
            head.append(row.stripped())
        if filled >= _HEAD_ROWS or (cells > _HEAD_CELLS and filled >= _LEAST_HEAD_ROWS):
            break
    return head


def _sheet_of(table: Table, file: str, rule: HeaderRule, lines: Sequence[int] = ()) -> Sheet:
    unread = iter(table.rows)
    head = _head(unread)
    rows = [row for row in head if not row.is_blank and not row.is_comment]
    if not rows:
        raise InputError("the table has no rows of data" if head else "the file is empty", file)
    margin, end = _extent(rows, table.is_grid)
    sheet = Sheet(
        file, None, end - margin, [], is_grid=table.is_grid, margin=margin, lines=lines[margin:], text=table.text
    )
    sheet.notes += [table.note] if table.note else []
    filled = [row if row.is_comment else _cut(row, sheet) for row in head if not row.is_blank]
    try:
        sheet.header, passed_over, start = find_header(filled, sheet.width, rule)
    except Ambiguous as doubt:
        raise sheet.error(f"{doubt}; {doubt.advice or rule.advice}", doubt.line) from None
    _note(sheet, [row.line for row in passed_over if not row.is_comment], "a title")
    _note(sheet, [row.line for row in passed_over if row.is_comment], "a comment")
    sheet.titles = passed_over
    if sheet.header and start < len(filled) and (names := _index_names(sheet.header, filled[start], rule)):
        sheet.header[: len(names)] = names
        sheet.notes.append(f"{sheet.row_place(filled[start].line)} names the index, and is not counted")
        start += 1
    below = [row for row in head if not start or row.line > filled[start - 1].line]
    sheet.rest = _body(sheet, chain(below, unread))
    sheet.head = _head(sheet.rest)
    if not sheet.head:
        raise InputError("the table has no rows of data", file)
    return sheet


def _index_names(header: Sequence[str], row: Row, rule: HeaderRule) -> list[str]:
    """pandas gives them a row of their own, under the header."""
    names = list(row.cells[: _filled(row)])
    if row.is_comment or len(row.cells) != len(header) or len(names) == len(header) or any(map(is_number, names)):
        return []
    is_unnamed = not any(header[: len(names)])
    return (
        names if all(names) and (is_unnamed or (len(names) == 1 and len(header) > 2 and not rule.is_required)) else []
    )


def _extent(rows: Sequence[Row], is_grid: bool) -> tuple[int, int]:
    """Where the table starts and ends. Columns that are empty from top to bottom lie outside it."""
    right = max(map(_filled, rows))
    margin = min(next(place for place, cell in enumerate(row.cells) if cell) for row in rows)
    first = next((place for place, row in enumerate(rows) if len(row.cells) > 1), 0)  # titles may outnumber the rest
    widths = Counter(min(len(row.cells), right) for row in reversed(rows[first if len(rows[-1].cells) > 1 else 0 :]))
    end = right if is_grid else widths.most_common(1)[0][0]
    return min(margin, end - 1), end


def _filled(row: Row) -> int:
    """Up to its last cell that is not empty."""
    return next((place for place in range(len(row.cells), 0, -1) if row.cells[place - 1].strip()), 0)


def _cut(row: Row, sheet: Sheet) -> Row:
    """Without the empty cells on either side of the table."""
    end = sheet.margin + sheet.width
    cells = [*row.cells, *[""] * (end - len(row.cells))] if sheet.is_grid else row.cells
    return Row(row.line, cells[sheet.margin : max(end, _filled(row))])


def _body(sheet: Sheet, rows: Iterable[Row]) -> Iterator[Row]:
    comments: list[int] = []
    is_gap_inside = False
    gap = 0  # the first empty row, which matters only if an example follows it
    width, margin = sheet.width, sheet.margin
    names = sheet.header if sheet.header and not all(map(is_number, sheet.header)) else None
    for row in rows:
        cells = row.cells
        if row.is_comment:
            if len(cells) == width > 1:
                raise sheet.error("it starts with `#`, but has the cells of a row; delete it, or quote it", row.line)
            comments += [row.line] if cells else []
            continue
        if not (cells and cells[0].strip()) and row.is_blank:
            if not gap and (len(cells) > 1 or width == 1):
                gap = row.line
            continue
        if margin or len(cells) != width:
            if any(map(str.strip, cells[:margin])):
                raise sheet.error("it has a cell to the left of the table", row.line)
            if len((row := _cut(row, sheet)).cells) != width:
                raise sheet.error(f"it has {len(row.cells)} cells, and most rows have {width}", row.line)
        if names and row.cells[-1].strip() == names[-1] and list(map(str.strip, row.cells)) == names:
            raise sheet.error("it repeats the header; if files were joined, delete it", row.line)
        is_gap_inside = bool(gap)
        yield row
    _note(sheet, comments, "a comment")
    if is_gap_inside:
        sheet.notes.append(f"empty rows are not counted, from {sheet.row_place(gap)} on")


def _note(sheet: Sheet, lines: Sequence[int], kind: str) -> None:
    if len(lines) > 3:
        sheet.notes.append(f"each of the rows {listed(lines)} is {kind}, and is not counted")
    else:
        sheet.notes += [f"{sheet.row_place(line)} is {kind}, and is not counted" for line in lines]
