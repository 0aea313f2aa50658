"""How the names of columns and hypotheses match, and which of them give a unit."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

_BRACKETED = r"[(\[]\s*(in\s*)?\\?%\s*[)\]]"


def key(name: str) -> str:
    """Names match whatever their case and spacing. A leading `'` or `#` comes from the program that wrote them."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).removeprefix("'").removeprefix("#")).casefold()


def places_of(name: str, names: Sequence[str]) -> list[int]:
    """Those that are spelt exactly so, or else those that match."""
    exact = [place for place, other in enumerate(names) if other == name]
    return exact or [place for place, other in enumerate(names) if key(other) == key(name)]


def percent_in(name: str) -> Literal["unit", "maybe", "name"] | None:
    """`error (%)` gives a unit, in `pruned 50%` the sign is part of the name, and `error %` could be either."""
    name = unicodedata.normalize("NFKC", name)
    if re.search(_BRACKETED, name):
        return "unit"
    if "%" in re.sub(r"\d\s*\\?%", "", name):
        return "maybe"
    return "name" if "%" in name else None


def without_unit(name: str) -> str:
    return name if percent_in(name) == "name" else re.sub(rf"{_BRACKETED}|(\bin\s+)?\\?%", "", name)


def listed(names: Iterable[object], most: int = 8) -> str:
    words = list(map(str, names))
    return ", ".join(words[:most] + (["..."] if len(words) > most else []))
