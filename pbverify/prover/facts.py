"""What is known at one point of a proof."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..kernel import rules
from ..kernel.rules import Theorem
from ..kernel.terms import Term, substitute
from ..logic.formulas import Fixed, Premise
from ..logic.inference import split
from ..logic.shapes import has_quantifier
from .clauses import Clause, clauses_of, innermost

if TYPE_CHECKING:
    from .general.almost import AlmostSurely


@dataclass(frozen=True, eq=False)
class Fact:
    """A step or a hypothesis of the proof in hand, or (if `is_lemma`) a result from before it."""

    name: str
    stated: Callable[[], Term] = field(repr=False)  # lazy, since most of the library's are never unpacked
    source: Callable[[], Theorem] = field(repr=False)
    is_lemma: bool = False
    defined: Callable[[], Fact | None] = field(default=lambda: None, repr=False)  # that its terms have values

    @classmethod
    def of(cls, theorem: Theorem, name: str = "") -> Fact:
        return cls(name, lambda: theorem.conclusion, lambda: theorem)

    @cached_property
    def statement(self) -> Term:
        return self.stated()

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.statement, self.source, self.is_lemma)

    @cached_property
    def by_head(self) -> dict[object, list[Clause]]:
        """What it concludes in the end, by the outermost symbol."""
        found: dict[object, list[Clause]] = {}
        for clause in [inner for stage in self.clauses for inner in innermost(stage)]:
            found.setdefault(clause.conclusion.head, []).append(clause)
        return found

    @cached_property
    def parts(self) -> list[Theorem]:
        return split(self.source())

    @cached_property
    def general_clauses(self) -> list[Clause]:
        """The clauses that say more than the solver can read from `parts`."""
        leaves = [clause for clause in self.clauses if clause.is_leaf] if has_quantifier(self.statement) else []
        return [clause for clause in leaves if clause.unknowns or any(map(has_quantifier, clause.premises))]


@dataclass(frozen=True, eq=False)
class Citation:
    """A fact named after `by`, with any values given for its variables."""

    fact: Fact
    settings: Mapping[str, Term] = field(default_factory=dict)
    stand_ins: frozenset[Term] = frozenset()  # in the settings, for variables that the goal binds

    def only(self, names: Collection[str]) -> Citation:
        settings = {name: value for name, value in self.settings.items() if name in names}
        stand_ins = frozenset(x for x in self.stand_ins if any(x in value.free for value in settings.values()))
        is_whole = len(settings) == len(self.settings) and stand_ins == self.stand_ins
        return self if is_whole else Citation(self.fact, settings, stand_ins)

    def settings_in(self, context: Context) -> Mapping[str, Term] | None:
        """None until the search has gone under the binders that the settings mention."""
        values = {stand_in: context.names.get(stand_in.name) for stand_in in self.stand_ins}
        found = {old: new for old, new in values.items() if new is not None and new.type == old.type}
        if len(found) < len(values):
            return None
        return {name: substitute(value, found) for name, value in self.settings.items()}


@dataclass(frozen=True, eq=False)
class Context:
    facts: tuple[Fact, ...] = ()
    hypotheses: tuple[Term, ...] = ()
    names: Mapping[str, Term] = field(default_factory=dict)  # defaults for a lemma's variables
    # In the general reading: what is known only to show that means exist, and the outcomes that have been drawn.
    means: tuple[Citation, ...] = ()
    draws: tuple[AlmostSurely, ...] = ()

    def knowing(self, fact: Fact) -> Context:
        return replace(self, facts=(*self.facts, fact))

    def assuming(self, formula: Term, name: str = "") -> Context:
        fact = Fact.of(rules.assume(formula), name)
        return replace(self, facts=(*self.facts, fact), hypotheses=(*self.hypotheses, formula))

    def naming(self, names: Mapping[str, Term]) -> Context:
        return replace(self, names={**self.names, **names})

    def entering(self, premises: Iterable[Premise]) -> Context:
        context = self
        for premise in premises:
            if isinstance(premise, Fixed):
                context = context.naming({premise.variable.name: premise.variable})
            else:
                context = context.assuming(premise.formula, premise.label)
        return context

    def labelled(self, name: str) -> Fact | None:
        return next((fact for fact in reversed(self.facts) if fact.name == name), None)

    @cached_property
    def hypothesis_set(self) -> frozenset[Term]:
        return frozenset(self.hypotheses)

    @cached_property
    def theorems(self) -> dict[Term, Theorem]:
        return {part.conclusion: part for fact in self.facts for part in fact.parts}
