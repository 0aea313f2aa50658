"""A number as it is printed in a table: its value, and the size of its last place."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from ..base.source import quoted

_NUMBER = re.compile(r"([-+]?)(?=[.,]?\d)([\d.,]{1,800})(?:e([-+]?\d{1,3}))?(%?)", re.ASCII)
_RATIO = re.compile(r"(\d{1,100})/(0*[1-9]\d{0,100})", re.ASCII)
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_OTHER = {".": ",", ",": "."}
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-")}  # from full-width forms
TRUTHS = {"true": 1, "false": 0}
MISSING = {"", "na", "n/a", "nan", "-nan", "null", "?", "-", "--", "---", "–", "—", "#n/a", "<na>", "inf"}


class Unreadable(Exception):
    """The cell holds no number."""


class Misreadable(Unreadable):
    """The cell could be either of two numbers."""


class Printed(NamedTuple):
    value: Fraction
    unit: Fraction  # 0 for a fraction, which is exact


def _tidy(text: str) -> str:
    """Without the spaces and apostrophes that group thousands."""
    text = text.translate(_PLAIN).strip().removeprefix("'").lower()
    text = re.sub(r"(?<=\d)[\s'’_](?=\d{3}(\D|$))|\s+(?=%$)", "", text)
    return re.sub(r"^10\^", "1e", re.sub(r"\s*[×x*·]\s*10\^", "e", text))


def is_number(text: str) -> bool:
    number = _NUMBER.fullmatch(_tidy(text))
    return bool(_readings(number[2]) if number else _RATIO.fullmatch(text.strip()))


def read_share(text: str, is_percent: bool = False) -> Fraction:
    """A number that should lie in [0, 1], so that no mark in it groups thousands; or a truth value."""
    truth = TRUTHS.get(text.strip().lower())
    return read_printed(text, "." if "." in text else ",", is_percent).value if truth is None else Fraction(truth)


def is_share(text: str) -> bool:
    try:
        return 0 <= read_share(text) <= 1
    except Unreadable:
        return False


def _readings(digits: str) -> dict[str, tuple[str, str]]:
    """The whole part and the places, under each decimal mark that makes sense of the digits."""
    found = {}
    for mark, other in _OTHER.items():
        whole, _, places = digits.partition(mark)
        if (places.isdigit() or not places) and (other not in whole or _GROUPED[other].fullmatch(whole)):
            found[mark] = whole.replace(other, ""), places
    return found


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The one mark that the unambiguous cells use, if there is one."""
    numbers = (_NUMBER.fullmatch(_tidy(cell.partition("±")[0])) for cell in cells if "," in cell or "." in cell)
    marks = {next(iter(found)) for number in numbers if number and len(found := _readings(number[2])) == 1}
    return marks.pop() if len(marks) == 1 else None


def read_printed(text: str, mark: str | None, is_percent: bool = False) -> Printed:
    text = text.strip()
    if ratio := _RATIO.fullmatch(text):
        return Printed(Fraction(int(ratio[1]), int(ratio[2]) * (100 if is_percent else 1)), Fraction(0))
    number = _NUMBER.fullmatch(_tidy(text))
    readings = _readings(number[2]) if number else {}
    if not number or not readings:
        raise Unreadable(f"{quoted(text)} is not a number" if text else "the cell is empty")
    if len(set(readings.values())) > 1 and not mark and not number[3]:
        raise Misreadable(
            f"{quoted(text)} could have a decimal mark or a mark of thousands; add or drop a digit or mark"
        )
    whole, places = readings.get(mark or "") or max(readings.values(), key=lambda parts: len(parts[1]))
    unit = Fraction(10) ** (int(number[3] or 0) - len(places) - (2 if number[4] or is_percent else 0))
    return Printed(int(f"{number[1]}{whole}{places}") * unit, unit)
