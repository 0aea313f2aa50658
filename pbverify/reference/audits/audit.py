"""`audit`: whether each row of a table agrees with a bound, given how its numbers were rounded."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...language.source import InputError
from ...numerics.arithmetic import fraction, rational
from ...numerics.decimals import Bounds, to_decimal
from ..arguments import BUDGET, CONFIDENCE, REAL, ArgumentError, Range, Real, read
from ..function import FORMAT_VERSION, Function
from ..tables import sheets
from ..tables.sheets import Sheet, csv_text, key, read_sheet
from ..values import function as find_function
from .ranges import Row, exactly, scaled, value_range, verdict
from .slips import explanations

_ALSO_CALLED = {
    "kl": ["kl/n"],
    "delta": ["δ"],
    "delta_prime": ["delta'", "δ'"],
    "lambda": ["λ"],
    "risk": ["empirical risk"],
}


@dataclass(frozen=True)
class AuditedRow:
    line: int
    verdict: str  # consistent, too-low or too-high
    reported: str
    lower: str  # what the printed inputs allow
    upper: str
    explanations: tuple[str, ...]
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Audit:
    bound: str
    formula: str
    header: tuple[str, ...]
    rows: tuple[AuditedRow, ...]
    notes: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return all(row.verdict == "consistent" for row in self.rows)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": self.ok, **asdict(self)}

    def to_csv(self) -> str:
        rows = [[*row.cells, row.verdict, row.lower, row.upper, "; ".join(row.explanations)] for row in self.rows]
        return csv_text([[*self.header, "verdict", "lower", "upper", "explanations"], *rows])


def audit(
    table: str | os.PathLike[str],
    bound: str,
    *,
    columns: Mapping[str, str] | None = None,
    constants: Mapping[str, Real] | None = None,
    kl_per_n: bool = False,
) -> Audit:
    """`columns` gives the table's name for each of ours, and `constants` the exact value of a missing column."""
    function, columns, constants = find_function(bound), columns or {}, constants or {}
    if any(allowed.many for allowed in function.arguments.values()):
        raise InputError(f"`{bound}` takes lists, and is not a bound", "--bound")
    ranges = {**function.arguments, "reported": REAL}
    for option, given in (("--column", columns), ("--constant", constants)):
        if unknown := [name for name in given if name not in ranges]:
            raise InputError(f"`{unknown[0]}` is not one of {', '.join(ranges)}", option)
    titles = {name: [columns[name]] if name in columns else [name, *_ALSO_CALLED.get(name, [])] for name in ranges}
    known = {_bare(title) for options in titles.values() for title in options}
    sheet = read_sheet(Path(table), lambda cells: any(_bare(cell) in known for cell in cells))
    places = {name: _place(sheet, name, titles[name], name in constants) for name in ranges}
    header = sheet.header or []
    if (place := places.get("kl")) is not None and _bare(header[place]).endswith("/n"):
        kl_per_n = True
    if kl_per_n and not {"kl", "n"} <= set(ranges):
        raise InputError(f"`{bound}` does not take both kl and n", "--kl-per-n")
    sheet.notes += ["the KL is read as KL/n"] * kl_per_n
    rows = []
    for row in sheet.rows:
        box = {
            name: _constant(name, constants[name], allowed)
            if (at := places[name]) is None
            else _cell(sheet, row, at, allowed)
            for name, allowed in ranges.items()
        }
        box |= {"kl": scaled(box["kl"], box["n"].lower)} if kl_per_n else {}
        rows.append(Row(box, box.pop("reported")))
    sizes = sorted({row.box["n"].lower for row in rows if "n" in row.box})[-12:]
    judged = [_judge(function, sheet, *pair, sizes, kl_per_n) for pair in zip(sheet.rows, rows, strict=True)]
    return Audit(bound, function.formula, tuple(header), tuple(judged), tuple(sheet.notes))


def _bare(title: str) -> str:
    return re.sub(r"[(\[]?%[)\]]?", "", key(title))


def _place(sheet: Sheet, name: str, titles: Sequence[str], is_constant: bool) -> int | None:
    for title in titles:
        found = [place for place, other in enumerate(sheet.header or ()) if _bare(other) == _bare(title)]
        if len(found) + is_constant > 1:
            raise InputError(
                f"`{name}` is given twice: by column {found[0] + 1}, and by another or a constant", sheet.file
            )
        if found:
            return found[0]
    if is_constant:
        return None
    first = ", ".join((sheet.header or sheet.rows[0].cells)[:12])
    advice = f"give --column {name}=NAME or --constant {name}=VALUE"
    raise InputError(f"there is no column `{titles[0]}` among {first}; {advice}", sheet.file)


def _constant(name: str, given: Real, allowed: Range) -> Bounds:
    value = read(name, given, allowed, [])
    if isinstance(value, float):
        raise InputError(f"`{name}` must be finite", "--constant")
    return exactly(fraction(value))


def _cell(sheet: Sheet, row: sheets.Row, column: int, allowed: Range) -> Bounds:
    value, unit = sheet.number(row, column)
    if not allowed.holds(rational(value)):
        words = "at least 0" if allowed is BUDGET else allowed.words
        percent = "; if it is a percentage, put % in the cell or the header" * (allowed.high == 1 < value <= 100)
        raise sheet.error(f"{row.cells[column]} is not {words}{percent}", row, column)
    if allowed.whole or allowed is CONFIDENCE:
        return exactly(value)
    if unit >= Fraction(1, 10) and allowed.high == 1:
        sheet.notes.append(f"in row {row.line}, {row.cells[column]} has so few places that it allows a wide range")
    low, high = value - unit / 2, value + unit / 2
    return Bounds(
        low if low > allowed.low else Fraction(allowed.low), high if high < allowed.high else Fraction(allowed.high)
    )


def _judge(
    function: Function, sheet: Sheet, source: sheets.Row, row: Row, sizes: Sequence[Fraction], kl_per_n: bool
) -> AuditedRow:
    try:
        true = value_range(function, row.box)
    except ArgumentError as error:
        raise sheet.error(error.cause, source) from None
    found = verdict(true, row.reported)
    return AuditedRow(
        source.line,
        found,
        to_decimal(sum(row.reported, Fraction(0)) / 2, 17),
        to_decimal(true.lower, 8, "down"),
        to_decimal(true.upper, 8, "up"),
        () if found == "consistent" else tuple(explanations(function, row, sizes, kl_per_n)),
        tuple(source.cells),
    )
