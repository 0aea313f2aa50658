"""Writes rows whose text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    out = io.StringIO()
    # Quoted throughout, so that a reader that splits at semicolons finds no cell of its own inside one.
    csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows([map(inert, row) for row in rows])
    return out.getvalue()


def inert(cell: str) -> str:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_live = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_live and not re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", cell) else cell
