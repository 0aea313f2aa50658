"""The functions of numbers that bounds are made of."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

from ..numerics.arithmetic import ONE, Arithmetic, Number
from ..numerics.enclosures import bits_for
from ..numerics.inverses import quick_upper_inverse
from .arguments import BUDGET, CONFIDENCE, COUNT, MOST_DIGITS, PROBABILITY, SIZE, ArgumentError, Exact, Real
from .function import Enclosure, Function


def relative_entropy(numbers: Arithmetic, masses: list[tuple[Exact, Exact]]) -> Number:
    if any(q and not p for q, p in masses):
        return math.inf
    return numbers.total(numbers.multiply(q, numbers.log(q / p)) for q, p in masses if q)


def _tail(numbers: Arithmetic, k: Exact, n: Exact, delta: Exact, is_upper: bool) -> Number:
    if k > n:
        raise ArgumentError(f"`k` is {k}, but must be at most `n`, which is {n}")
    count = k if is_upper else n - k
    return k / n if count == n else numbers.tail_inverse(int(count), int(n), delta)[not is_upper]


def _hoeffding_bentkus(numbers: Arithmetic, risk: Exact, n: Exact, delta: Exact) -> Number:
    """The lesser of two tail bounds is at least delta just where both are, so this is the lesser of two inverses."""
    hoeffding = numbers.kl_inverse(risk, numbers.divide(numbers.log(1 / delta), n), True)
    if (count := numbers.ceil(n * risk)) == n:
        return hoeffding
    bentkus = numbers.tail_inverse(count, int(n), delta, log_factor=1)[0]
    is_less = numbers.less(bentkus, hoeffding)
    return numbers.either(bentkus, hoeffding) if is_less is None else bentkus if is_less else hoeffding


def _rounded_count(values: Sequence[Exact]) -> list[str]:
    count = values[0] * values[1]
    if not 0 < count - count.floor() < count / 2**22:
        return []
    return [f"n*risk is just above {count.floor()}, so its ceiling is one more; a decimal or a fraction is exact"]


_TAIL = {"k": COUNT, "n": SIZE, "delta": CONFIDENCE}
_TRIALS = ("k counts the errors of one hypothesis on n independent examples, and it was chosen without them",)

KL = Function(
    "kl", "The divergence between two coins", {"q": PROBABILITY, "p": PROBABILITY},
    lambda numbers, q, p: relative_entropy(numbers, [(q, p), (ONE - q, ONE - p)]),
    "q*log(q/p) + (1 - q)*log((1 - q)/(1 - p)), where 0*log(0) = 0", "kl",
)  # fmt: skip
UPPER_INVERSE = Function(
    "kl_inverse_upper", "The upper inverse of kl", {"q": PROBABILITY, "c": BUDGET},
    lambda numbers, q, c: numbers.kl_inverse(q, c, True), "the largest p with kl(q, p) <= c", "kl_upper", most=1,
)  # fmt: skip
LOWER_INVERSE = Function(
    "kl_inverse_lower", "The lower inverse of kl", {"q": PROBABILITY, "c": BUDGET},
    lambda numbers, q, c: numbers.kl_inverse(q, c, False), "the smallest p with kl(q, p) <= c", "kl_lower",
    safe_side="down", most=1,
)  # fmt: skip
BINOMIAL_UPPER = Function(
    "binomial_upper", "The upper inverse of the binomial tail", _TAIL, partial(_tail, is_upper=True),
    "the largest p with Pr(Binomial(n, p) <= k) >= delta", None, _TRIALS, most=1,
)  # fmt: skip
BINOMIAL_LOWER = Function(
    "binomial_lower", "The lower inverse of the binomial tail", _TAIL, partial(_tail, is_upper=False),
    "the smallest p with Pr(Binomial(n, p) >= k) >= delta", None, _TRIALS, "down", most=1,
)  # fmt: skip
XI = Function(
    "xi", "The moment in the kl bound", {"n": SIZE}, lambda numbers, n: numbers.xi(int(n)),
    "sum[k < n + 1](binomial(n, k)*(k/n)^k*(1 - k/n)^(n - k))", "xi",
)  # fmt: skip
HOEFFDING_BENTKUS = Function(
    "hoeffding_bentkus", "The Hoeffding-Bentkus bound on the mean of a loss in [0, 1]",
    {"risk": PROBABILITY, "n": SIZE, "delta": CONFIDENCE}, _hoeffding_bentkus,
    "the largest p with min(exp(-n*kl(min(risk, p), p)), e*Pr(Binomial(n, p) <= ceil(n*risk))) >= delta", None,
    ("risk is the mean loss of one hypothesis on n independent examples, and it was chosen without them",
     "Bentkus's inequality, which the library does not prove"),
    most=1, remarks=_rounded_count,
)  # fmt: skip
FUNCTIONS = (KL, UPPER_INVERSE, LOWER_INVERSE, BINOMIAL_UPPER, BINOMIAL_LOWER, HOEFFDING_BENTKUS, XI)


def kl(q: Real, p: Real, digits: int = 50) -> Enclosure:
    """The divergence between coins of bias q and p. It is infinite where p rules out what q allows."""
    return KL.one(q, p, digits=digits)


def kl_inverse_upper(q: Real, c: Real, digits: int = 50) -> Enclosure:
    """The largest p with kl(q, p) <= c."""
    if isinstance(q, float) and isinstance(c, float) and type(digits) is int and 0 < digits <= MOST_DIGITS:
        bits = bits_for(digits)
        ball = quick_upper_inverse(float(q), float(c), bits)
        if ball is not None and ball.rel_accuracy_bits() >= bits:
            return Enclosure(ball, digits, UPPER_INVERSE)
    return UPPER_INVERSE.one(q, c, digits=digits)


def kl_inverse_lower(q: Real, c: Real, digits: int = 50) -> Enclosure:
    """The smallest p with kl(q, p) <= c."""
    return LOWER_INVERSE.one(q, c, digits=digits)


def binomial_upper(k: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The largest p under which k or fewer errors in n have probability at least delta."""
    return BINOMIAL_UPPER.one(k, n, delta, digits=digits)


def binomial_lower(k: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The smallest p under which k or more errors in n have probability at least delta."""
    return BINOMIAL_LOWER.one(k, n, delta, digits=digits)


def hoeffding_bentkus(risk: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The upper confidence bound of risk control: the lesser of Hoeffding's kl bound and Bentkus's binomial one."""
    return HOEFFDING_BENTKUS.one(risk, n, delta, digits=digits)


def xi(n: Real, digits: int = 50) -> Enclosure:
    """The largest mean of exp(n*kl(empirical risk, risk))."""
    return XI.one(n, digits=digits)
