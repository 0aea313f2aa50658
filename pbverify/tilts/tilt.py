"""The tilt of a continuous prior. These values are computed and cross-checked, but not certified."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import mpmath
import sympy

from ..base.options import FORMAT_VERSION
from ..base.source import InputError
from ..values.arguments import REAL, ArgumentError, Real, read
from .costs import H, NotReal, evaluate, read_cost, read_prior
from .quadrature import Line

_MOST_DIGITS = 100


class NotNormalisable(ArgumentError):
    """The integral of exp(-tau*cost) under the prior is infinite, so the tilt is no distribution."""


@dataclass(frozen=True)
class Tilt:
    """The numbers are mpmath's. `closed_forms` holds SymPy expressions for them, where there are some."""

    partition: Any
    log_partition: Any
    mean_cost: Any
    kl: Any
    closed_forms: dict[str, Any]
    method: str
    digits: int
    certified: bool = False

    def to_json(self) -> dict[str, Any]:
        names = ("partition", "log_partition", "mean_cost", "kl")
        return {
            "format": FORMAT_VERSION,
            "ok": True,
            "method": self.method,
            "digits": self.digits,
            "certified": False,
            **{name: mpmath.nstr(getattr(self, name), self.digits) for name in names},
            "closed_forms": {name: str(form) for name, form in self.closed_forms.items()},
        }


def continuous_tilt(prior: Any, cost: Any, tau: Real, digits: int = 20) -> Tilt:
    """Z and KL(tilt, prior), for the density in proportion to prior(h)*exp(-tau*cost(h)).

    `prior` is a normal, exponential, uniform or gamma variable of `sympy.stats`, or text such as `normal(0, 1)`.
    `cost` is a SymPy expression in it, a function that builds one, or a formula in `h`. Raises `NotNormalisable`.
    """
    if not 1 <= digits <= _MOST_DIGITS:
        raise ArgumentError(f"`digits` is {digits}, but a continuous tilt is computed to at most {_MOST_DIGITS}")
    exact = read("tau", tau, REAL, [])
    rate = sympy.Rational(int(exact.p), int(exact.q))
    variable, log_density, low, high = read_prior(prior)
    price = read_cost(cost, variable)
    exponent = sympy.Add(*[-rate * term for term in sympy.Add.make_args(price)], log_density)
    mp = mpmath.MPContext()
    mp.dps = digits + 15
    try:
        lines = list(_lines(mp, exponent, price, low, high))
        for line in lines:
            if (end := line.divergent_end()) is not None:
                near = mp.nstr(mp.chop(end), 6) if abs(end) < 1e300 else "infinity" if end > 0 else "minus infinity"
                raise NotNormalisable(
                    f"the tilt is not normalisable at tau = {rate}: Z is infinite, towards h = {near}"
                )
        spans = [(line, *line.knots()) for line in lines]
        integrate = partial(_moments, spans, partial(evaluate, mp, price))
        partition, mean = integrate("gauss-legendre")
        forms = _closed_forms(exponent, price, low, high, rate)
        other = [evaluate(mp, forms[key].evalf(mp.dps), 0) for key in ("partition", "mean_cost")] if forms else None
        other = other or integrate("tanh-sinh")
    except NotReal as error:
        raise InputError(f"the cost has no real value at h = {error}, where the prior has mass", "cost") from None
    close, noise = mp.mpf(10) ** -(digits + 1), mp.mpf(10) ** -(digits + 10)
    if not (abs(other[0] / partition - 1) < close and abs(other[1] - mean) < close * abs(mean) + noise):
        raise ArgumentError(
            "two methods do not agree on Z and the mean cost, so neither is given; the cost may vary too sharply"
        )
    if forms:
        numbers = [evaluate(mp, form.evalf(mp.dps), 0) for form in forms.values()]
        numbers[1:] = [mp.chop(x, mp.mpf(10) ** -130) for x in numbers[1:]]  # what `evalf` leaves of an exact 0
    else:
        rest = (mp.log(partition), mean, -evaluate(mp, rate, 0) * mean - mp.log(partition))
        numbers = [partition, *[mp.chop(x, noise) for x in rest]]
    partition, log_partition, mean, kl = (mpmath.mp.make_mpf(x._mpf_) for x in numbers)
    method = "a closed form, checked by quadrature" if forms else "quadrature, checked by a second rule"
    return Tilt(partition, log_partition, mean, kl, forms, method, digits)


def _lines(mp: Any, exponent: Any, price: Any, low: Any, high: Any) -> Iterator[Line]:
    """The support, cut wherever the cost has a corner or a pole that a polynomial gives away."""
    inner = [part.args[0] for part in price.atoms(sympy.Abs, sympy.log)]
    inner += [part.base for part in price.atoms(sympy.Pow) if not (part.exp.is_Integer and part.exp > 0)]
    inner += [a - b for part in price.atoms(sympy.Min, sympy.Max) for a in part.args for b in part.args]
    polynomials = [poly for part in inner if (poly := part.as_poly(H)) is not None and poly.domain.is_Numerical]
    roots = {root for poly in polynomials if 0 < poly.degree() <= 8 for root in poly.real_roots()}
    cuts = sorted(root for root in roots if low < root < high) or ([sympy.S.Zero] if low == -high == -sympy.oo else [])
    for start, end in pairwise([low, *cuts, high]):
        yield Line(mp, partial(evaluate, mp, start, 0), partial(evaluate, mp, end, 0), partial(evaluate, mp, exponent))


def _moments(spans: list[tuple[Line, Any, Any]], price: Callable[[Any], Any], method: str) -> list[Any]:
    if any(top != top for _, _, top in spans):
        raise ArgumentError("the tilt's tail falls too slowly for quadrature, which cannot tell whether Z is finite")
    mass, spent = (sum(line.integral(at, top, f, method) for line, at, top in spans) for f in (lambda h: 1, price))
    return [mass, spent / mass]


def _closed_forms(exponent: Any, price: Any, low: Any, high: Any, rate: Any) -> dict[str, Any]:
    """For a cost that keeps the tilt in the prior's family. SymPy's `integrate` can run out of memory even on these."""
    poly = price.as_poly(H)
    if poly is None or poly.degree() > (2 if low == -sympy.oo else 1):
        return {}
    spread = sympy.expand(exponent)
    shape = spread.coeff(sympy.log(H)) + 1
    c, b, a = (spread.subs(sympy.log(H), 0).coeff(H, power) for power in range(3))
    if low == -sympy.oo:
        log_integral, first = sympy.log(-sympy.pi / a) / 2 - b**2 / (4 * a), -b / (2 * a)
    elif high == sympy.oo:
        log_integral, first = sympy.log(sympy.gamma(shape)) - shape * sympy.log(-b), -shape / b
    elif b == 0:
        log_integral, first = sympy.log(high - low), (low + high) / 2
    else:
        near, far = (low, high) if b < 0 else (high, low)
        decay = sympy.exp(b * (far - near))
        log_integral = b * near + sympy.log((1 - decay) / abs(b))
        first = (near - far * decay) / (1 - decay) - 1 / b
    mean = price.subs(H, first) - (poly.nth(2) / (2 * a) if a else 0)
    log_partition = sympy.expand_log(c + log_integral)
    forms = {"partition": sympy.exp(log_partition), "log_partition": log_partition, "mean_cost": mean}
    return forms | {"kl": -rate * mean - log_partition}
