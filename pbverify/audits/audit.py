"""`audit`: whether each row of a table agrees with a bound, given how its numbers were rounded."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

from ..base.options import FORMAT_VERSION, Progress
from ..base.source import InputError
from ..base.verdicts import RowVerdict
from ..numerics.arithmetic import fraction
from ..numerics.decimals import Bounds, digits_to_show, to_decimal
from ..tables.rows import Reading
from ..tables.writing import csv_text
from ..values.arguments import REAL, ArgumentError, Range, Real, read
from ..values.function import Function
from ..values.registry import function as find_function
from .ranges import Box, allowance, broken_relation, scaled, value_range, verdict
from .results import Result, read_results
from .slips import Slips

_TOLERANCE = Range("at least 0, and below 1", 0, 1, has_low=True)


@dataclass(frozen=True)
class AuditedRow:
    line: int
    verdict: RowVerdict  # if it is unreadable, its numbers are empty
    reported: str
    lower: str  # what the printed inputs allow
    upper: str
    explanations: tuple[str, ...]
    cells: tuple[str, ...]
    difference: str | None = None  # from that range to the reported value, if it is off
    relative_difference: str | None = None
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Audit:
    bound: str
    formula: str
    header: tuple[str, ...]
    rows: tuple[AuditedRow, ...]
    notes: tuple[str, ...]
    passed_over: tuple[tuple[int, tuple[str, ...]], ...] = ()  # the line and the cells of each heading and summary

    @property
    def ok(self) -> bool:
        return all(row.verdict == "consistent" for row in self.rows)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": self.ok, **asdict(self)}

    def to_csv(self) -> str:
        added = ["verdict", "lower", "upper", "explanations", "difference", "remarks"]
        rows = {line: [*cells, *[""] * len(added)] for line, cells in self.passed_over}
        for row in self.rows:
            found = [row.verdict, row.lower, row.upper, "; ".join(row.explanations), row.difference or ""]
            rows[row.line] = [*row.cells, *found, "; ".join(row.remarks)]
        return csv_text([[*self.header, *added], *[rows[line] for line in sorted(rows)]])


def audit(
    table: Any,
    bound: str,
    *,
    columns: Mapping[str, str] | None = None,
    constants: Mapping[str, Real] | None = None,
    kl_per_n: bool = False,
    tolerance: Real = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Audit:
    """`table` is a file, `-` for standard input, a DataFrame, a dict of columns or a list of dicts.

    `columns` gives the table's name for each of ours, and `constants` the exact value of a missing column.
    `tolerance` is a relative allowance beyond the printed rounding; by default, that of arithmetic in floating point.
    """
    function, columns, constants = find_function(bound), columns or {}, constants or {}
    if any(allowed.many for allowed in function.arguments.values()):
        raise InputError(f"`{bound}` takes lists, and is not a bound", "--bound")
    ranges = {**function.arguments, "reported": REAL}
    for option, given in (("--column", columns), ("--constant", constants)):
        if unknown := [name for name in given if name not in ranges]:
            raise InputError(f"`{unknown[0]}` is not one of {', '.join(ranges)}", option)
    relative = None if tolerance is None else fraction(read("tolerance", tolerance, _TOLERANCE, []))
    found = read_results(table, Reading(encoding, delimiter, sheet, progress), ranges, columns, constants)
    results, notes = found.results, found.sheet.notes
    if kl_per_n := kl_per_n or found.has_kl_per_n:
        if not {"kl", "n"} <= set(ranges):
            raise InputError(f"`{bound}` does not take both kl and n", "--kl-per-n")
        notes.append("the KL is read as KL/n")
        results = [r if r.fault else replace(r, box=_whole_kl(r.box), spread=_whole_kl(r.spread)) for r in results]
    slips = Slips(function, sorted({r.box["n"].lower for r in results if "n" in r.box})[-12:], kl_per_n)
    judged = []
    for done, result in enumerate(results):
        if progress:
            progress(done, len(results), "auditing")
        try:
            judged.append(_judge(function, result, relative, slips))
        except ArgumentError as error:
            raise found.sheet.error(error.cause, result.row.line) from None
    passed_over = tuple((row.line, tuple(row.cells)) for row in found.passed_over)
    return Audit(bound, function.formula, tuple(found.sheet.header or ()), tuple(judged), tuple(notes), passed_over)


def _whole_kl(box: Box) -> dict[str, Bounds]:
    return {**box, "kl": scaled(box["kl"], box["n"].lower)}


def _judge(function: Function, result: Result, tolerance: Fraction | None, slips: Slips) -> AuditedRow:
    line, cells = result.row.line, tuple(result.row.cells)
    if result.fault:
        remark = result.fault.cause.removeprefix(f"row {line}, ")
        return AuditedRow(line, "unreadable", "", "", "", (), cells, remarks=(remark,))
    middle = sum(result.box["reported"], Fraction(0)) / 2
    slack = allowance(function, result.box, result.cells.get("reported"), tolerance)

    def judged(box: Box) -> tuple[RowVerdict, Bounds]:
        true = value_range(function, box)
        return verdict(true, Bounds(box["reported"].lower - slack, box["reported"].upper + slack)), true

    (found, true), remarks = judged(result.box), broken_relation(function, result.spread)
    if found != "consistent" and result.spread != result.box:
        centres, (found, true) = found, judged(result.spread)
        remarks += [f"only its ± makes it so; without that it is {centres}"] if found == "consistent" else []
    row = AuditedRow(line, found, to_decimal(middle, 17), *_ends(true, 8), (), cells, remarks=tuple(remarks))
    if found == "consistent":
        return row
    nearest = true.lower if found == "too-low" else true.upper
    difference = middle - nearest
    relative = abs(difference) / max(abs(nearest), abs(middle) if not nearest else 0)
    digits = max(8, digits_to_show(relative) + 1)
    lower, upper = _ends(true, digits)
    return replace(
        row,
        reported=to_decimal(middle, max(17, digits)),
        lower=lower,
        upper=upper,
        explanations=tuple(slips.explaining(result.box, slack)),
        difference=to_decimal(difference, 2),
        relative_difference=to_decimal(relative, 2),
    )


def _ends(true: Bounds, digits: int) -> tuple[str, str]:
    return to_decimal(true.lower, digits, "down"), to_decimal(true.upper, digits, "up")
