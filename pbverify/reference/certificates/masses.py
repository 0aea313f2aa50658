"""Reads a prior, a posterior or a region over the hypotheses of a sample."""

from __future__ import annotations

import os
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...language.source import InputError
from ...numerics.arithmetic import fraction
from ..arguments import DISTRIBUTION, ArgumentError, read
from ..tables.arrays import is_array_file, read_arrays
from ..tables.printed import is_number
from ..tables.sheets import key, read_sheet


def read_masses(what: str, given: Any, names: Sequence[str], notes: list[str]) -> list[Fraction]:
    """From a file, a list, or text such as `0.5,1/4,1/4`."""
    is_file = isinstance(given, os.PathLike) or (isinstance(given, str) and not is_number(given.split(",")[0]))
    where = str(given) if is_file else None
    if is_file and is_array_file(Path(given)):
        arrays = read_arrays(Path(given))
        if what not in arrays and len(arrays) != 1:
            raise InputError(f"it must hold one array, or one named `{what}`", where)
        given = arrays.get(what, next(iter(arrays.values()))).ravel()
    elif is_file:
        given = _from_sheet(Path(given), names, notes)
    try:
        masses = [fraction(mass) for mass in read(what, given, DISTRIBUTION, notes)]
    except ArgumentError as error:
        raise InputError(error.cause, where) from None
    if len(masses) != len(names):
        raise InputError(f"the {what} has {len(masses)} masses, for {len(names)} hypotheses", where)
    return masses


def _from_sheet(path: Path, names: Sequence[str], notes: list[str]) -> list[Any]:
    """One row or one column of masses. If they are named, they go by their names."""
    keys = [key(name) for name in names]

    def is_header(cells: Sequence[str]) -> bool:
        named = [key(cell) for cell in cells if cell]
        return not any(map(is_number, cells)) or list(cells) == ["", "0"] or (len(keys) > 2 and named == keys)

    sheet = read_sheet(path, is_header)
    if len(sheet.rows) == 1 and sheet.width >= len(names):
        index = int(bool(sheet.header) and not sheet.header[0])  # type: ignore[index]
        cells = [(sheet.rows[0], column) for column in range(index, sheet.width)]
        labels = sheet.header[index:] if sheet.header and len(names) > 1 else None
    elif sheet.width <= 2:
        cells = [(row, sheet.width - 1) for row in sheet.rows]
        labels = [row.cells[0] for row in sheet.rows] if sheet.width == 2 else None
    else:
        raise InputError("one row or one column of masses is needed, with or without names", sheet.file)
    masses: list[Any] = []
    for row, column in cells:
        mass, unit = sheet.number(row, column)
        if not 0 <= mass <= 1:
            raise sheet.error(f"the mass {row.cells[column]} is not in [0, 1]", row, column)
        # So many places are a float's, which may miss a sum of 1 by its rounding.
        masses.append(float(mass) if 0 < unit < Fraction(1, 10**14) else mass)
    notes += [f"{sheet.file}: {note}" for note in sheet.notes]
    if labels is None or len(masses) != len(names) or labels == [str(place) for place in range(len(names))]:
        return masses
    if keys == [str(place) for place in range(len(keys))] and not any(map(is_number, labels)):
        return masses  # the hypotheses have no names to go by
    by_name = dict(zip(map(key, labels), masses, strict=True))
    if missing := [name for name in names if key(name) not in by_name or keys.count(key(name)) > 1]:
        raise InputError(f"it does not give one mass for the hypothesis `{missing[0]}`", sheet.file)
    return [by_name[name] for name in keys]


def read_region(given: str | Sequence[Any], names: Sequence[str], prior: Sequence[Fraction]) -> list[int]:
    places = {key(name): place for place, name in enumerate(names)}
    members = [str(item).strip() for item in (given.split(",") if isinstance(given, str) else given)]
    if len(places) < len(names):
        raise InputError("two hypotheses have the same name, so a region cannot name them", "--region")
    if unknown := [member for member in members if key(member) not in places]:
        raise InputError(f"`{unknown[0]}` is not a hypothesis; they are {', '.join(names[:8])}, ...", "--region")
    region = sorted({places[key(member)] for member in members})
    if not any(prior[place] for place in region):
        raise InputError(f"the prior gives no mass to {', '.join(members)}", "--region")
    return region
