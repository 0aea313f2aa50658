"""A term as a polynomial in its atoms: coefficients and factors."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from flint import fmpq_mpoly_ctx

from ...kernel import symbols as s
from ...kernel.polynomial import Monomial, expand
from ...kernel.terms import Term
from ...logic.formulas import in_order
from ...logic.polynomials import collected, from_polynomial
from ...numerics.arithmetic import fraction, rational


def factors_in(term: Term) -> list[Term]:
    """The atoms of its monomials, reciprocals among them, with the largest first."""
    found = {atom for monomial in expand(term) for atom, _ in monomial}
    return sorted(in_order(found), key=lambda atom: -atom.size)


def coefficients(term: Term, atom: Term) -> dict[int, Term]:
    """For each power of the atom that occurs, what multiplies it."""
    groups: dict[int, dict[Monomial, Fraction]] = {}
    for monomial, coefficient in expand(term).items():
        rest = tuple(factor for factor in monomial if factor[0] != atom)
        groups.setdefault(dict(monomial).get(atom, 0), {})[rest] = coefficient
    return {power: from_polynomial(groups[power]) for power in sorted(groups)}


def negated(term: Term) -> Term:
    return collected(s.NEG(term))


@lru_cache(maxsize=4096)
def factorized(term: Term) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
    """A constant, and irreducible factors with their powers."""
    polynomial, atoms = expand(term), in_order(factors_in(term))
    if not atoms:
        return polynomial.get((), Fraction(0)), ()
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    exponents = {tuple(dict(m).get(atom, 0) for atom in atoms): rational(c) for m, c in polynomial.items()}
    content, parts = ring.from_dict(exponents).factor()
    factors = []
    for part, power in parts:
        terms = {
            tuple((atom, int(k)) for atom, k in zip(atoms, powers, strict=True) if k): fraction(c)
            for powers, c in part.to_dict().items()
        }
        factors.append((from_polynomial(terms), int(power)))
    return fraction(content), tuple(sorted(factors, key=lambda factor: (factor[0].size, factor[0].key)))


def quotient(top: Term, bottom: Term) -> Term:
    return collected(s.DIV(top, bottom))
