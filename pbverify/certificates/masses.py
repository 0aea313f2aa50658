"""Reads a prior, a posterior or a region over the hypotheses of a sample."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..base.source import InputError
from ..numerics.arithmetic import fraction
from ..numerics.decimals import near_float
from ..tables.arrays import is_array_file
from ..tables.files import is_file, name_of
from ..tables.frames import as_column, as_frame, name_text
from ..tables.lists import read_array
from ..tables.names import key, listed, places_of
from ..tables.printed import is_number
from ..tables.rows import Reading
from ..tables.writing import inert
from ..values.arguments import ArgumentError, Range, items_of, read
from .mass_files import read_mass_file
from .samples import Sample

_WEIGHT = Range("at least 0, and finite", 0, has_low=True)
_FLOAT32 = Fraction(1, 2**23)


@dataclass(frozen=True)
class MassReader:
    sample: Sample
    reading: Reading
    normalise: bool

    def read(self, what: str, given: Any) -> list[Fraction]:
        """From a file, a list, a Series or a dict, or from text such as `0.5,1/4,1/4`."""
        is_text = isinstance(given, str) and is_number(given.strip("[( ").split(",")[0])
        where = name_of(given) if is_file(given) and not is_text else None
        labels: Sequence[str] | None = None
        if where and is_array_file(given):
            given = read_array(given, what).ravel()
        elif where:
            labels, given = read_mass_file(given, self.reading, self.sample.names, self.sample.notes)
        else:
            labels, given = _named(given, what)
        try:
            items = items_of(what, given)
            masses = [fraction(read(f"{what}[{place}]", item, _WEIGHT, [])) for place, item in enumerate(items)]
        except ArgumentError as error:
            raise InputError(error.cause, where) from None
        if len(masses) != len(self.sample.names):
            missing = [name for name in self.sample.names if labels and not places_of(name, labels)]
            which = (
                f"; there is none for `{missing[0]}`" if labels and 0 < len(missing) < len(self.sample.names) else ""
            )
            raise InputError(
                f"the {what} has {len(masses)} masses, for {len(self.sample.names)} hypotheses{which}", where
            )
        masses = self._normalised(what, masses, items, where)
        return masses if labels is None else [masses[place] for place in self._order(what, labels, where)]

    def _normalised(self, what: str, masses: list[Fraction], items: Sequence[Any], where: str | None) -> list[Fraction]:
        total = sum(masses, Fraction(0))
        if total == 1:
            return masses
        gap = f"1 {'+' if total > 1 else '-'} {near_float(abs(total - 1)):.3g}"
        if not total:
            raise InputError(f"the masses of the {what} are all 0", where)
        if self.normalise:
            self.sample.notes.append(f"the {what} was divided by its sum, {near_float(total):.6g}")
        elif abs(total - 1) < _rounding_of(items):
            self.sample.notes.append(f"the {what} was divided by its sum, {gap}, which its rounding explains")
        else:
            advice = "a fraction such as 1/3 is exact, and --normalise divides weights by their sum"
            raise InputError(f"the masses of `{what}` add up to {gap}, not 1; {advice}", where)
        return [mass / total for mass in masses]

    def _order(self, what: str, labels: Sequence[str], where: str | None) -> Sequence[int]:
        """For each hypothesis, the place of its mass."""
        names, notes, size = self.sample.names, self.sample.notes, len(labels)
        from_zero, from_one, columns = (
            list(map(str, xs)) for xs in (range(size), range(1, size + 1), self.sample.columns)
        )
        if list(labels) in (names, list(map(inert, names))):
            return range(size)
        if order := _matched(names, labels):
            if list(labels) == from_zero:
                notes.append(
                    f"the masses of the {what} go by their names, {listed(labels)}; a plain list goes by position"
                )
            return order
        for numbers in (from_zero, columns, from_one):
            if order := _matched(numbers, labels):
                if list(labels) != numbers:
                    notes.append(
                        f"the numbers {listed(labels)} of the {what} are taken as the places of the hypotheses"
                    )
                return order
        if names in (columns, from_zero) and not any(map(is_number, labels)):
            notes.append(f"the hypotheses have no names, so the masses of the {what} go by position: {listed(labels)}")
            return range(size)
        name = next((name for name in names if len(places_of(name, labels)) != 1), None)
        name = name or next(name for name in names if [key(other) for other in names].count(key(name)) > 1)
        raise InputError(
            f"the {what} does not give one mass for the hypothesis `{name}`; it names {listed(labels)}", where
        )


def _named(given: Any, what: str) -> tuple[list[str] | None, Any]:
    """The names that an object in memory gives to its masses, if any; and the masses."""
    if isinstance(given, Mapping):
        return list(map(name_text, given)), list(given.values())
    if (frame := as_frame(given)) is None:
        return None, given.ravel() if 1 in getattr(given, "shape", ()) else given
    if len(frame.columns) == 2 and frame.columns[0].dtype.kind in "OUT":
        frame = replace(frame, columns=frame.columns[1:], index=frame.columns[0])
    elif len(frame.columns) > 1:
        frame = frame.transposed()
    if len(frame.columns) > 1:
        raise InputError("one row or one column of masses is needed", f"the {what}")
    column = as_column(frame.columns[0], f"the {what}")
    return None if frame.index is None else list(map(name_text, frame.index)), column.values


def _matched(names: Sequence[str], labels: Sequence[str]) -> list[int] | None:
    """The place of each name among the labels, if they pair off."""
    for spelling in (str, inert, key):
        places = {label if spelling is inert else spelling(label): place for place, label in enumerate(labels)}
        order = [places[spelling(name)] for name in names if spelling(name) in places]
        if len(set(order)) == len(labels):
            return order
    return None


def _rounding_of(items: Sequence[Any]) -> Fraction:
    """By how much the sum can be off through arithmetic in float32, or through the digits that the masses show."""
    texts = [str(item).strip().lower() for item in items]
    decimals = [Decimal(text) for text in texts if is_number(text) and "/" not in text and ("." in text or "e" in text)]
    if not decimals:
        return Fraction(0)
    is_float32 = any(str(getattr(item, "dtype", "")).endswith("float32") for item in items)
    arithmetic = (len(items) if is_float32 else min(len(items), 1000)) * _FLOAT32
    # A writer keeps so many places, or so many digits, and may drop zeros at the end. One place was typed, not rounded.
    place = min(int(x.as_tuple().exponent) for x in decimals)
    digits = max(len(x.as_tuple().digits) for x in decimals)
    last = [max(place, x.adjusted() - digits + 1) if x and digits > 2 else place for x in decimals]
    printing = sum((Fraction(10) ** power for power in last if place < -1), Fraction(0)) / 2
    return arithmetic + printing


def read_region(given: str | Sequence[Any], sample: Sample, prior: Sequence[Fraction]) -> list[int]:
    """Each member is a hypothesis's name, or else the number of its column."""
    members = [name_text(item) for item in (given.split(",") if isinstance(given, str) else given)]
    columns, region = list(map(str, sample.columns)), set()
    if len(members) == len(columns) > 2 and set(members) <= {"0", "1"}:
        raise InputError("this looks like a mask; give the names or the numbers of its members", "--region")
    are_numbers = not any(places_of(member, sample.names) for member in members)
    for member in members:
        found = places_of(member, columns if are_numbers else sample.names)
        if len(found) != 1:
            cause = "names several hypotheses" if found else f"is not a hypothesis; they are {listed(sample.names)}"
            raise InputError(f"`{member}` {cause}", "--region")
        region.add(found[0])
    if not any(prior[place] for place in region):
        raise InputError(f"the prior gives no mass to {', '.join(members)}", "--region")
    return sorted(region)
