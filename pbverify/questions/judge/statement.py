"""The claim that `judge` is asked about. It is built from terms, so nothing that the user wrote is read twice."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ...base.source import InputError
from ...checker.run import Run
from ...kernel import symbols as s
from ...kernel.rules import Reading
from ...kernel.terms import Term, abstract, substitute, variable
from ...kernel.types import BOOL, REAL, Type
from ...language.declarations import claim_from_terms
from ...language.elaborate import UnknownName, elaborate
from ...language.library import library_files
from ...language.scope import Claim, Scope
from ...language.syntax.one_line import Formula
from ...logic.formulas import Assumed, Defined, Fixed, close, own_types
from ...logic.known import Role

SETTING = "learning"  # the file that has the risks, the sample and the loss


class Statement:
    """`with probability 1 - delta over S, for all Q, KL(Q, P) < infinity: guards implies R(Q) <= formula`.

    The formula, the guards and the `ranges` are over the numbers `Rhat` and `KL`, and `meanings` says what those are.
    """

    def __init__(self, run: Run, bound: Formula, assumptions: Sequence[Formula], reading: Reading) -> None:
        self.module = run.loader.load(library_files()[SETTING], reading)
        scope, self._span = self.module.scope, bound.node.span
        self.size, source = (_given(scope, name) for name in ("n", "D"))
        self.source = s.IID(source, self.size)
        self.prior, self.delta = variable("P", scope.usual_type("P")), variable("delta", REAL)
        self.sample, self.posterior = variable("S", self.source.type.args[0]), variable("Q", self.prior.type)
        self.risk, self.empirical, self.divergence = (variable(name, REAL) for name in ("R", "Rhat", "KL"))
        self.meanings = {
            self.risk: _call(scope, Role.RISK, self.posterior),
            self.empirical: _call(scope, Role.EMPIRICAL_RISK, self.posterior, self.sample),
            self.divergence: scope.core_definitions[Role.KL](self.posterior, self.prior),
        }
        doubts: list[str] = []
        self._numbers = [self.size, self.delta, self.empirical, self.divergence]
        self._prelude = run.loader.prelude(reading).scope
        of_numbers = replace(
            self._prelude.bind_variables(self._numbers),
            usual_types={},
            reserved=frozenset([*[x.name for x in self._numbers], "Q", "P", "S", "D", "loss"]),
            listener=doubts,
        )
        self.formula = _read(bound, of_numbers, REAL)
        assumed = [(_read(each, of_numbers, BOOL), each.node.span) for each in assumptions]
        # A term's definedness rests on what comes before it.
        self._assumed = sorted(assumed, key=lambda line: run.domains_in(reading).obligation(line[0]).size)
        outer = [line for line in self._assumed if line[0].free.isdisjoint(self.meanings)]
        self.guards = [line[0] for line in self._assumed if line not in outer]
        self.ranges = [s.LE(s.ZERO, self.empirical), s.LE(self.empirical, s.ONE), s.LE(s.ZERO, self.divergence)]

        core = substitute(close([*map(Assumed, self.guards)], s.LE(self.risk, self.formula)), self.meanings)
        has_kl = scope.core_definitions[Role.FINITE_KL if reading == "general" else Role.DOMINATED]
        event = abstract(self.sample, close([Fixed(self.posterior), Assumed(has_kl(self.posterior, self.prior))], core))
        likely = s.LE(s.SUB(s.ONE, self.delta), scope.core_definitions[Role.PROBABILITY](self.source, event))
        self._small = s.AND(s.LT(s.ZERO, self.delta), s.LT(self.delta, s.ONE)), self._span
        lines = [self._small, *outer, (likely, self._span)]
        self.claim = claim_from_terms("bound", [self.prior, self.delta], lines, scope, doubts)

    def assumptions_alone(self) -> Claim:
        """A claim about four numbers that assumes just what this one does of them."""
        ranges = [(formula, self._span) for formula in [s.LE(s.ONE, s.TO_REAL(self.size)), *self.ranges]]
        lines = [*ranges, self._small, *self._assumed, (s.TRUE, self._span)]
        return claim_from_terms("bound", self._numbers, lines, self._prelude)


def _given(scope: Scope, name: str) -> Term:
    return next(given for given in scope.givens if given.name == name)


def _call(scope: Scope, name: Role, *args: Term) -> Term:
    """The definition of that name for arguments of these types, on the standing loss, distribution and size."""
    meanings, types = scope.names[name], tuple(arg.type for arg in args)
    assert isinstance(meanings, tuple)
    symbol = next(each for each in meanings if isinstance(each, Defined) and own_types(each) == types)
    return symbol(*symbol.parameters[: symbol.implicit], *args)


def _read(formula: Formula, scope: Scope, type_: Type) -> Term:
    try:
        return elaborate(formula.node, scope, type_)
    except InputError as error:
        if type_ == REAL and "Bool" in error.cause:
            hint = "give only the right side of the bound"
        elif isinstance(error, UnknownName) or re.search("`(KL|Rhat)`(?! already)", error.cause):
            hint = "the formula is over the numbers Rhat, KL, n and delta"
        else:
            raise
        raise InputError(f"{error.cause}; {hint}", error.span) from None
