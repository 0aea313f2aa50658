"""Reads the sheets of an .xlsx file. No formula is run: a cell has the value that was saved with it."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from typing import IO, Any

import openpyxl

from ..base.options import Progress
from ..base.source import InputError
from .rows import Row, Table

MAX_UNPACKED_BYTES = 1_000_000_000


@contextmanager
def open_workbook(stream: IO[bytes], file: str, progress: Progress | None) -> Iterator[list[Table]]:
    with _reading(file):
        with zipfile.ZipFile(stream) as archive:
            if not any(name.startswith("xl/workbook") for name in archive.namelist()):
                raise InputError("this is a zip file, but no .xlsx workbook; unpack it, or save it as CSV", file)
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"unpacked, it is over {MAX_UNPACKED_BYTES:,} bytes; save it as CSV", file)
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        yield [Table(_rows(sheet, file, progress), sheet.title, is_grid=True) for sheet in book.worksheets]


@contextmanager
def _reading(file: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"the workbook is damaged: {error}", file) from None


def _rows(sheet: Any, file: str, progress: Progress | None) -> Iterator[Row]:
    stated = sheet.max_row or 0
    sheet.reset_dimensions()  # some programs state too few rows, and the rest would be lost
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _reading(file):
            line, cells = next(rows, (0, ()))
            texts = list(map(_text, cells))
        if not line:
            return
        if progress and not line % 1000:
            progress(line, max(stated, line), f"reading {file}")
        yield Row(line, texts)


def _text(cell: Any) -> str:
    """As the cell is shown, if that drops no digit: 0.02 in the format `0.00%` is `2.00%`."""
    value = cell.value
    if value is None or isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    shown = re.sub(r'"[^"]*"|\\.', "", cell.number_format or "").split(";")[0]
    if "0" not in shown or "e" in shown.lower():
        return repr(value)
    sign = "%" if "%" in cell.number_format else ""  # in quotes, it is shown without scaling the value
    number = Decimal(repr(value)).scaleb(2 if "%" in shown else 0)
    return f"{number:.{max(shown.partition('.')[2].count('0'), -int(number.as_tuple().exponent), 0)}f}{sign}"
