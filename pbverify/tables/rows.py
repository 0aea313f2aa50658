"""What every reader of tables takes and gives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..base.options import Progress
from ..base.source import InputError
from .lines import Lines


@dataclass(frozen=True)
class Reading:
    """What a user can say about a file."""

    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None  # a workbook's sheet by name, or a document's table by its number from 1
    progress: Progress | None = None


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    is_comment: bool = False  # then the cells are those after the `#`

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))

    def stripped(self) -> Row:
        return self._replace(cells=[cell.strip() for cell in self.cells])


class Table(NamedTuple):
    """A workbook or a document may hold several."""

    rows: Iterable[Row]
    name: str = ""
    is_grid: bool = False  # a short row ends in empty cells, and numbers have a decimal point
    note: str = ""
    text: tuple[Lines, str] | None = None  # if it is delimited, the lines that its rows come from, and the delimiter


class CellError(InputError):
    """Its `line` and `column` count the lines of the file and the cells of the row, from 1."""

    def __init__(self, cause: str, file: str, line: int, column: int | None = None, name: str = "") -> None:
        place = [f"row {line}"]
        if column:
            place.append(f"column {column} (`{name}`)" if name else f"column {column}")
        super().__init__(f"{', '.join(place)}: {cause}", file)
        self.line, self.column = line, column
