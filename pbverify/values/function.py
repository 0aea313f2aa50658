"""A reference function, and the enclosure that it returns."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from flint import fmpq

from ..base.options import FORMAT_VERSION
from ..numerics.arithmetic import ZERO, Arithmetic, Number, Undefined, fraction
from ..numerics.decimals import as_decimal
from ..numerics.enclosures import GUARD_DIGITS, Ends, as_float, ends_of, mpmath_ends, narrowed
from ..numerics.infinite import WithInfinity
from .arguments import ArgumentError, Exact, Range, read_all, read_digits, read_number

Side = Literal["up", "down", "none"]
_SPELLINGS = {"lambda_": "lambda", "λ": "lambda", "δ": "delta", "delta'": "delta_prime", "τ": "tau", "KL": "kl"}
_SPELLINGS |= {"rescaled_risk_above": "risk_above", "rescaled_risk_below": "risk_below"}


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    title: str
    arguments: Mapping[str, Range]
    compute: Callable[..., Any]  # of an `Arithmetic` and the exact arguments
    formula: str
    theorem: str | None  # the library's theorem or definition
    conditions: tuple[str, ...] = ()  # what the user vouches for
    safe_side: Side = "up"  # the way in which an error keeps a bound valid
    least: float = 0
    most: float = math.inf
    gives_list: bool = False
    checked: tuple[str, ...] = ()  # the hypotheses that are tested on the arguments
    # Raises `ArgumentError` for arguments that no world has together. True if only their rounding breaks a relation.
    relate: Callable[[Sequence[Exact]], bool] | None = None
    remarks: Callable[[Sequence[Exact]], list[str]] | None = None  # on arguments that are easily mistaken
    estimate: Callable[[Sequence[float]], float] | None = None  # quick, and not certified
    holds_for: str | None = None  # what its theorem is proved for: `general` or `finite` distributions

    def __call__(self, *args: Any, digits: int = 50, **named: Any) -> Enclosure | Enclosures:
        parts = self.parts(*args, digits=digits, **named)
        return parts if self.gives_list else parts[0]

    def one(self, *args: Any, digits: int = 50, **named: Any) -> Enclosure:
        return self.parts(*args, digits=digits, **named)[0]

    def parts(self, *args: Any, digits: int = 50, **named: Any) -> Enclosures:
        notes: list[str] = []
        values, digits = self.read(args, named, notes), read_digits(digits)
        results = self.numbers(values, digits)[0]
        notes += self.remarks(values) if self.remarks else []
        if self.bounds_a_risk and results[0] < 0:
            notes.append("no risk is negative, so these numbers can come only from a draw on which the bound fails")
        return Enclosures([Enclosure(x, digits, self, notes) for x in results])

    @property
    def bounds_a_risk(self) -> bool:
        return self.formula.startswith(("R(", "vote_risk("))

    def read(self, args: Sequence[Any], named: Mapping[str, Any], notes: list[str]) -> list[Exact]:
        takes, given = f"`{self.name}` takes {', '.join(self.arguments)}", dict(zip(self.arguments, args, strict=False))
        if len(args) > len(given):
            raise ArgumentError(f"{len(args)} arguments are too many: {takes}")
        for spelling, value in named.items():
            name = _SPELLINGS.get(spelling, spelling)
            if name in given or name not in self.arguments:
                raise ArgumentError(f"`{spelling}` is {'given twice' if name in given else 'not an argument'}: {takes}")
            given[name] = value
        if missing := [name for name in self.arguments if name not in given]:
            raise ArgumentError(f"`{missing[0]}` is missing: {takes}")
        return read_all(given, self.arguments, notes)

    def results(self, numbers: Arithmetic, values: Sequence[Exact]) -> Sequence[Number]:
        found = self.compute(numbers, *values)
        return found if self.gives_list else [found]

    def numbers(self, values: Sequence[Exact], digits: int) -> tuple[Sequence[Number], int]:
        """Certified results, and the precision that they took."""
        is_at_an_edge = self.relate is not None and self.relate(values)
        try:
            results, bits = narrowed(lambda numbers: self.results(numbers, values), digits, WithInfinity)
            return [ZERO if is_at_an_edge and x < 0 else x for x in results], bits
        except Undefined as error:
            raise ArgumentError(f"`{self.name}` has no value here: it meets {error}") from None

    def floats(self, args: Iterable[Any]) -> list[tuple[float, float]]:
        """The nearest float64 on each side of each result. They are neighbours unless 400 digits do not part them."""
        values = self.read(list(args), {}, [])
        for digits in (20, 400):
            pairs = [Enclosure(x, digits, self).floats for x in self.numbers(values, digits)[0]]
            if all(map(are_neighbours, pairs)):
                break
        return pairs

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "arguments": {name: f"a list, each {r.words}" if r.many else r.words for name, r in self.arguments.items()},
            "formula": self.formula,
            "theorem": self.theorem,
            "holds_for": self.holds_for,
            "checked": list(self.checked),
            "conditions": list(self.conditions),
            "safe_side": self.safe_side,
        }


def are_neighbours(floats: tuple[float, float]) -> bool:
    return floats[1] <= math.nextafter(floats[0], math.inf)


class _Described:
    function: Function
    digits: int
    notes: Sequence[str]

    @property
    def theorem(self) -> str | None:
        return self.function.theorem

    @property
    def holds_for(self) -> str | None:
        return self.function.holds_for

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.function.conditions

    def _json(self, **ends: Any) -> dict[str, Any]:
        about = {"digits": self.digits, "certified": True, "notes": list(self.notes)}
        return {"format": FORMAT_VERSION, "ok": True, **self.function.to_json(), **ends, **about}


class Enclosure(_Described):
    """`lower <= the true value <= upper`, and the width is at most `10**-digits` of the value."""

    _ends: tuple[Any, Any] | None = None

    def __init__(self, number: Number, digits: int, function: Function, notes: Sequence[str] = ()) -> None:
        self._number, self.digits, self.function, self.notes = number, digits, function, notes

    @property
    def ends(self) -> Ends:
        return ends_of(self._number, self.digits, self.function.least, self.function.most)

    @property
    def lower(self) -> Any:
        """An mpmath number. Arithmetic on it rounds to the caller's own `mp.dps`."""
        return self._mpmath()[0]

    @property
    def upper(self) -> Any:
        return self._mpmath()[1]

    @property
    def exact(self) -> Fraction | None:
        """The value, where it is known to be rational."""
        return fraction(self._number) if type(self._number) is fmpq else None

    @property
    def decimals(self) -> tuple[str, str]:
        """Both ends, rounded outward."""
        lower, upper = self.ends
        return as_decimal(lower, self.digits + GUARD_DIGITS, False), as_decimal(upper, self.digits + GUARD_DIGITS, True)

    @property
    def floats(self) -> tuple[float, float]:
        """The nearest float64 below and above."""
        lower, upper = self.ends
        return as_float(lower, False), as_float(upper, True)

    def __float__(self) -> float:
        """Rounded to the safe side."""
        return self.floats[self.function.safe_side != "down"]

    def __contains__(self, x: Any) -> bool:
        (lower, upper), numbers = self.ends, WithInfinity(4 * self.digits + 64)
        value = read_number("x", x)
        if float in (type(value), type(self._number)):
            return type(value) is type(self._number) and value == self._number
        with numbers.working():
            return not numbers.less(value, lower) and not numbers.less(upper, value)

    def __repr__(self) -> str:
        return f"[{', '.join(self.decimals)}]"

    def _repr_latex_(self) -> str:
        ends = (re.sub(r"e(.+)", r" \\times 10^{\1}", end).replace("inf", r"\infty") for end in self.decimals)
        return "$[" + r",\; ".join(ends) + "]$"

    def to_json(self) -> dict[str, Any]:
        lower, upper = self.decimals
        return self._json(lower=lower, upper=upper, exact=str(self._number) if type(self._number) is fmpq else None)

    def _mpmath(self) -> tuple[Any, Any]:
        if self._ends is None:
            self._ends = mpmath_ends(self._number, self.digits, self.function.least, self.function.most)
        return self._ends


class Enclosures(_Described):
    """A distribution: a sequence of `Enclosure`s, whose `lower` and `upper` are lists."""

    def __init__(self, parts: Sequence[Enclosure]) -> None:
        self._parts = parts
        self.function, self.digits, self.notes = parts[0].function, parts[0].digits, parts[0].notes

    @property
    def lower(self) -> list[Any]:
        return [part.lower for part in self]

    @property
    def upper(self) -> list[Any]:
        return [part.upper for part in self]

    def __getitem__(self, index: int) -> Enclosure:
        return self._parts[index]

    def __iter__(self) -> Iterator[Enclosure]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __repr__(self) -> str:
        return repr(list(self._parts))

    def to_json(self) -> dict[str, Any]:
        parts = [part.to_json() for part in self]
        return self._json(**{key: [part[key] for part in parts] for key in ("lower", "upper", "exact")})
