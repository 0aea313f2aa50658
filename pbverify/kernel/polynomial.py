"""Numeric terms as polynomials, with rational coefficients, in opaque atoms.

`a/b` is read as `a * (1/b)`, and `1/0` as 0, so that `1/(a*b) = (1/a)*(1/b)` and `1/(1/a) = a` need no
guard. `a * (1/a)` never cancels. No proved statement depends on the value of `1/0`: see `definedness`.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from .errors import TooLarge
from .symbols import ADD, DIV, MUL, NAT_ADD, NAT_MUL, NEG, ONE, POWER, SUB, TO_REAL
from .terms import Kind, Term
from .types import NAT

Monomial = tuple[tuple[Term, int], ...]  # atoms in order, each with a positive exponent
Polynomial = Mapping[Monomial, Fraction]  # no coefficient is zero

MAX_PRODUCTS = 20_000
MAX_DEGREE = 64
MAX_BITS = 12_000


@lru_cache(maxsize=50_000)
def expand(term: Term) -> Polynomial:
    head, args = term.head, term.args
    if term.kind is Kind.NUMBER:
        return {(): head} if head else {}
    if head is TO_REAL:
        return expand(args[0])
    if head is ADD or head is NAT_ADD:
        return add(expand(args[0]), expand(args[1]))
    if head is SUB:
        return add(expand(args[0]), expand(args[1]), -1)
    if head is NEG:
        return add({}, expand(args[0]), -1)
    if head is MUL or head is NAT_MUL:
        return multiply(expand(args[0]), expand(args[1]))
    if head is DIV:
        return multiply(expand(args[0]), _reciprocal(args[1]))
    if head is POWER and (exponent := constant(expand(args[1]))) is not None:
        return _power(expand(args[0]), int(exponent))
    return {((term, 1),): Fraction(1)}


def constant(polynomial: Polynomial) -> Fraction | None:
    return None if any(polynomial) else polynomial.get((), Fraction(0))


def add(left: Polynomial, right: Polynomial, sign: int = 1) -> Polynomial:
    total = dict(left)
    for monomial, coefficient in right.items():
        total[monomial] = total.get(monomial, 0) + sign * coefficient
    return _checked(total)


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise TooLarge(f"a product expands to more than {MAX_PRODUCTS} terms")
    total: dict[Monomial, Fraction] = {}
    for first, a in left.items():
        for second, b in right.items():
            powers = dict(first)
            for atom, exponent in second:
                powers[atom] = powers.get(atom, 0) + exponent
            if sum(powers.values()) > MAX_DEGREE:
                raise TooLarge(f"a polynomial has degree above {MAX_DEGREE}")
            monomial = tuple(sorted(powers.items(), key=lambda factor: factor[0].key))
            total[monomial] = total.get(monomial, 0) + a * b
    return _checked(total)


def _checked(polynomial: Polynomial) -> Polynomial:
    if any(max(c.numerator.bit_length(), c.denominator.bit_length()) > MAX_BITS for c in polynomial.values()):
        raise TooLarge(f"a number has more than {MAX_BITS} bits")
    return {monomial: coefficient for monomial, coefficient in polynomial.items() if coefficient}


def _power(base: Polynomial, exponent: int) -> Polynomial:
    result: Polynomial = {(): Fraction(1)}
    for bit in f"{exponent:b}":
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, base)
    return result


def _reciprocal(denominator: Term) -> Polynomial:
    polynomial = expand(denominator)
    if len(polynomial) != 1:
        return {((DIV(ONE, denominator), 1),): Fraction(1)}
    ((monomial, coefficient),) = polynomial.items()
    result: Polynomial = {(): 1 / coefficient}
    for atom, exponent in monomial:
        if atom.head is DIV:
            flipped = expand(atom.args[1])
        else:
            flipped = {((DIV(ONE, TO_REAL(atom) if atom.type == NAT else atom), 1),): Fraction(1)}
        result = multiply(result, _power(flipped, exponent))
    return result
