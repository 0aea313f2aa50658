"""Finds the bounds that a formula seems to relax, with legal values for their parameters. Nothing is proved here."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...kernel import rules
from ...kernel import symbols as s
from ...kernel.errors import KernelError
from ...kernel.terms import Kind, Term, apply, number, substitute, subterms, variable
from ...kernel.types import REAL
from ...language.scope import Claim
from ...logic.formulas import as_confidence, conjuncts, formulas_of, replace_part, role, strip, variables_of
from ...logic.known import Role
from ...logic.polynomials import collected
from ...prover.analysis.abstraction import is_analytic_throughout
from ...prover.analysis.context import Setting, Workshop
from ...prover.analysis.factors import quotient
from ...prover.analysis.moves.calculus import slope_of, zeros
from ...prover.prover import GaveUp
from ...screening import points
from ...screening.batches import Reals, Unsupported
from ...screening.floats import Screen
from ...worlds.posteriors import prior_of
from .statement import Statement

_POINTS, _FEW_POINTS = 3000, 150
_MOST_TRIED = 400
_NOISE = 1e-14
_FACTORS = [Fraction(k) for k in "1 2 1/2 4 1/4 8 3 3/2 1/3 2/3 3/4 6 1/10 12 1/20 20".split()]  # noqa: SIM905


@dataclass(frozen=True)
class Relaxation:
    bound: Claim
    values: dict[Term, Term]  # for its parameters, which are fixed before the sample
    inner: dict[Term, Term]  # for the reals that its event holds for all at once
    conditions: tuple[Term, ...]  # its hypotheses on the parameters
    event: Term
    is_explicit: bool  # whether it is solved for the risk
    slack: float  # how far the formula lies from it


class Shape(NamedTuple):
    """A bound in the same setting, about one posterior and over reals."""

    bound: Claim
    known: dict[Term, Term]  # values for the parameters that the setting fixes
    free: list[Term]  # its other parameters
    conditions: list[Term]  # its hypotheses on those
    event: Term
    inner: list[Term]  # the reals that its event holds for all at once
    guards: list[Term]
    core: Term


class Judged:
    def __init__(self, stated: Statement, shop: Workshop) -> None:
        self._stated, self._shop = stated, shop
        self.size, self.delta, self.formula = stated.size, stated.delta, stated.formula
        self.risk, self.empirical, self.divergence = stated.risk, stated.empirical, stated.divergence
        numeric = [hypothesis for hypothesis in stated.claim.hypotheses if hypothesis.free <= {self.size, self.delta}]
        self.facts = [*numeric, *stated.ranges, *stated.guards]
        self.points = self._beyond_the_formula()
        self._few_points = {x: column[:: 1 + len(column) // _FEW_POINTS].copy() for x, column in self.points.items()}

    def _over_reals(self, term: Term) -> Term:
        for new, old in self._stated.meanings.items():
            term = replace_part(term, old, new)
        return term

    def _beyond_the_formula(self) -> points.Points:
        """Points with a risk above the formula. A bound that implies the formula is false at all of them."""
        variables = [self.size, self.delta, self.empirical, self.divergence]
        draws = [points.draw(variables, self.facts, _POINTS, decades=decades) for decades in (2, 5, 9, 60)]
        drawn = {x: np.concatenate([each[x] for each in draws]) for x in variables}
        height = np.broadcast_to(Screen().value(self.formula, drawn), drawn[self.size].shape)
        share = np.random.default_rng(0).choice([0, 0, 0, 0.01, 0.5, 1], height.shape)
        just_above = np.maximum(height + 1e-9 * np.abs(height) + 1e-12, 0)
        kept = just_above[:, 0] <= 1
        return {x: column[kept] for x, column in (drawn | {self.risk: just_above + share * (1 - just_above)}).items()}

    def relaxations(self, shape: Shape) -> Iterator[Relaxation]:
        """At most two."""
        bound, known, free, conditions, event, inner, guards, core = shape
        forms = map(self._shop.normalizer.form, [core, *conditions, *guards])
        if not all(map(is_analytic_throughout, forms)):
            return
        options = [self._values(x, core, [*conditions, *guards], x in inner) for x in [*free, *inner]]
        found = 0
        for choice in itertools.islice(itertools.product(*options), _MOST_TRIED):
            values = dict(zip([*free, *inner], choice, strict=True))
            if self._fails_at_a_glance(core, values):
                continue
            instance = [substitute(formula, values) for formula in [core, *conditions, *guards]]
            with suppress(Unsupported):
                margins = self._at(instance[0])
                if not (margins < -_NOISE).any() and all((self._at(formula) < 0).all() for formula in instance[1:]):
                    fixed = {x: values[x] for x in free}
                    yield Relaxation(
                        bound=bound,
                        values={x: known[x] for x in known if known[x] != x} | fixed,
                        inner={x: substitute(values[x], self._stated.meanings) for x in inner},
                        conditions=tuple(instance[1 : 1 + len(conditions)]),
                        event=substitute(event, fixed),
                        is_explicit=bool(_edges(self.risk, [core])),
                        slack=float(np.nanquantile([*margins, 0], 0.25)),
                    )
                    found += 1
            if found == 2:
                return

    def _fails_at_a_glance(self, core: Term, values: dict[Term, Term]) -> bool:
        """Most choices fail nearly everywhere, which a few points show without a new term being built."""
        with suppress(Unsupported):
            columns = {x: Screen().value(value, self._few_points) for x, value in values.items()}
            return bool(np.any(Screen().value(core, self._few_points | columns) < -_NOISE))
        return True

    def _at(self, formula: Term) -> Reals:
        return np.broadcast_to(Screen().value(formula, self.points), self.points[self.size].shape)[:, 0]

    def shape_of(self, bound: Claim) -> Shape | None:
        stated, confidence = self._stated, as_confidence(bound.conclusion)
        if confidence is None or confidence.distribution != stated.source:
            return None
        level, event = confidence.level, apply(confidence.event, stated.sample)
        if event.head is not s.FORALL or event.args[0].type.args[0] != stated.posterior.type:
            return None
        prior = prior_of(stated.posterior, apply(event.args[0], stated.posterior))
        if prior not in bound.parameters or level.head is not s.SUB or level.args[0] != s.ONE:
            return None
        if prior is None or level.args[1] not in bound.parameters:
            return None
        known = {x: x for x in bound.parameters if x in stated.claim.parameters}
        known |= {prior: stated.prior, level.args[1]: self.delta}
        event, free = substitute(event, known), [x for x in bound.parameters if x not in known]
        claim = self._over_reals(apply(event.args[0], stated.posterior).args[1])
        premises, core = strip(claim)
        inner = variables_of(premises)
        if claim.free & {stated.posterior, stated.sample, stated.prior} or self.risk not in core.free:
            return None
        if any(x.type != REAL for x in [*free, *inner]):
            return None
        conditions = [substitute(h, known) for h in bound.hypotheses if h not in stated.claim.hypotheses]
        conditions = [condition for condition in conditions if condition not in stated.claim.hypotheses]
        return Shape(bound, known, free, conditions, event, inner, formulas_of(premises), core)

    def _values(self, x: Term, core: Term, conditions: Sequence[Term], may_see_data: bool) -> list[Term]:
        """Where the bound's slopes match the formula's, where the bound is least, and then round multiples."""
        allowed = {self.size, self.delta, *([self.empirical, self.divergence] if may_see_data else [])}
        size, confidence = s.TO_REAL(self.size), s.LOG(s.DIV(s.ONE, self.delta))
        edges = {v: _edges(v, self.facts) for v in (self.divergence, self.empirical)}
        values = list(edges[self.divergence])
        with suppress(KernelError, GaveUp, Unsupported):
            for root in self._matching(x, core, conditions):
                places = itertools.product(*[[v, *edges[v]] for v in edges])
                values += [substitute(root, dict(zip(edges, place, strict=True))) for place in places]
        parts = [part for part in subterms(self.formula) if part.type == REAL and not part.loose]
        values += [*parts, *[s.DIV(s.ONE, part) for part in parts]]
        scales = [s.ONE, s.SQRT(size), size, s.SQRT(s.MUL(size, confidence))]
        values += [s.MUL(number(factor), scale) for factor in _FACTORS for scale in scales]
        tidy = [
            self._shop.normalizer.form(value)
            for value in dict.fromkeys(values)
            if value.free <= allowed and not _has_kl(value)
        ]
        return list(dict.fromkeys(tidy))

    def _matching(self, x: Term, core: Term, conditions: Sequence[Term]) -> Iterator[Term]:
        size = variable("n", REAL)

        def real(term: Term) -> Term:
            return self._shop.normalizer.form(replace_part(term, s.TO_REAL(self.size), size))

        facts = [fact for fact in map(real, [*self.facts, *conditions]) if self.size not in fact.free]
        setting = Setting(self._shop, map(rules.assume, facts), [x])
        for explicit in map(real, _edges(self.risk, [core])):
            equations = []
            for formula in _branches(real(self.formula)):
                ours, theirs = (
                    [slope_of(f, v) for v in (self.divergence, self.empirical)] for f in (explicit, formula)
                )
                equations += [s.SUB(a, b) for a, b in zip(ours, theirs, strict=True)]
                equations.append(s.SUB(s.MUL(ours[0], theirs[1]), s.MUL(ours[1], theirs[0])))
            for equation in [each for each in [*equations, slope_of(explicit, x)] if x in each.free]:
                yield from (substitute(root, {size: s.TO_REAL(self.size)}) for root in zeros(equation, x, setting))


def _edges(x: Term, facts: Sequence[Term]) -> list[Term]:
    limits = points.limits(x, [part for fact in facts for part in conjuncts(fact)])
    return [quotient(s.NEG(limit.offset), limit.slope) for limit in limits if limit.slope != s.ZERO]


def _branches(term: Term) -> list[Term]:
    choice = next((part for part in subterms(term) if part.head is s.IF), None)
    if choice is None:
        return [term]
    return [leaf for branch in choice.args[1:] for leaf in _branches(collected(replace_part(term, choice, branch)))][:4]


def _has_kl(term: Term) -> bool:
    return any(part.kind is Kind.SYMBOL and role(part) == Role.BINARY_KL for part in subterms(term))
