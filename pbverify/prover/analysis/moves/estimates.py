"""Moves that close a goal with the solver, once lemmas have bounded its atoms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....kernel import rules
from ....kernel.rules import Definition, Theorem
from ....kernel.terms import Term
from ....logic.functions import TRANSCENDENTAL
from ...clauses import Clause
from ...facts import Fact
from ...matching import Match
from ..context import atoms_of, is_opaque
from ..goals import Form, Goal, Move, closing

_SHORT = 16  # the size of a lemma that is worth trying early
_MOST_ATOMS = 4


def arithmetic(goal: Goal) -> Iterator[Move]:
    if theorem := goal.setting.shows(goal.formula, quick=goal.form is not Form.REDUCED):
        yield closing("arithmetic", theorem)


def monotonicity(goal: Goal) -> Iterator[Move]:
    pairs = list(goal.setting.comparisons(goal.formula))
    if pairs and (theorem := goal.setting.shows(goal.formula, pairs, quick=True)):
        yield closing("arithmetic, since exp and log are increasing", theorem)


def short_lemmas(goal: Goal) -> Iterator[Move]:
    return _with_lemmas(goal, short=True)


def all_lemmas(goal: Goal) -> Iterator[Move]:
    return _with_lemmas(goal, short=False)


def _with_lemmas(goal: Goal, short: bool) -> Iterator[Move]:
    setting = goal.setting
    atoms = atoms_of([goal.formula, *[fact.conclusion for fact in setting.relevant(goal.formula)]])
    folded = [atom for atom in atoms if isinstance(atom.head, Definition)]
    # Beside a definition, the logarithms are part of what it is compared with.
    atoms = folded or [atom for atom in atoms if atom.head in TRANSCENDENTAL and atom.free]
    instances: dict[Fact, list[Theorem]] = {}
    for fact in setting.shop.lemmas if len(atoms) <= _MOST_ATOMS else ():
        if fact not in setting.shop.triggers:
            setting.shop.triggers[fact] = _triggers(fact)
        for clause, trigger in setting.shop.triggers[fact]:
            for atom in atoms if folded or not short or clause.conclusion.size <= _SHORT else ():
                match = Match(clause.unknowns, setting.shop.normalizer)
                match.literal = True
                if match.match(trigger, atom):
                    # The lemma is only supposed for now, so that it is checked only if it helps.
                    supposed = replace(clause, source=partial(rules.assume, fact.statement))
                    theorem = supposed.instance(match.values, match.types).implied
                    instances.setdefault(fact, []).append(setting.shop.normalizer.theorem(theorem))

    # One lemma is quicker for the solver than all of them, and plainer for the reader.
    choices: list[tuple[Fact, ...]] = [(fact,) for fact in instances if len(atoms) == 1 or short]
    if instances:
        choices.append(tuple(instances))
    for facts in dict.fromkeys(choices):
        if proof := setting.shows(goal.formula, [theorem for fact in facts for theorem in instances[fact]]):
            for fact in facts:
                proof = rules.modus_ponens(rules.discharge(fact.statement, proof), fact.source())
            yield closing(f"{', '.join(fact.name for fact in facts)} and arithmetic", proof)
            return


def _triggers(fact: Fact) -> list[tuple[Clause, Term]]:
    """A lemma bounds an atom if it has just one, which holds each of its variables as an argument."""
    found = []
    for clause in [clause for clause in fact.clauses if clause.is_leaf]:
        atoms = [atom for atom in atoms_of([clause.conclusion]) if is_opaque(atom)]
        if len(atoms) == 1 and set(atoms[0].args) == set(clause.unknowns):
            found.append((clause, atoms[0]))
    return found
