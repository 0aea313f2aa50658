"""Moves that close a goal with the solver, once lemmas have bounded its atoms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ...kernel import symbols as s
from ...kernel.rules import Definition, Theorem
from ...kernel.terms import Term
from ..clauses import Clause
from ..facts import Fact
from ..matching import Match
from .goals import Form, Goal, Move, closing
from .settings import TRANSCENDENTAL, atoms_of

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
    instances: dict[str, list[Theorem]] = {}
    for fact in setting.shop.lemmas if len(atoms) <= _MOST_ATOMS else ():
        for clause, trigger in _triggers(fact):
            for atom in atoms if folded or not short or clause.conclusion.size <= _SHORT else ():
                match = Match(clause.unknowns, setting.shop.normalizer)
                match.literal = True
                if match.match(trigger, atom):
                    theorem = clause.instance(match.values, match.types).implied
                    instances.setdefault(fact.name, []).append(setting.shop.normalizer.theorem(theorem))

    def attempt(names: list[str]) -> Theorem | None:
        return setting.shows(goal.formula, [theorem for name in names for theorem in instances[name]])

    # One lemma is quicker for the solver than all of them, and plainer for the reader.
    choices = [[name] for name in instances] * (len(atoms) == 1 or short) + [list(instances)] * bool(instances)
    for names in dict.fromkeys(map(tuple, choices)):
        if proof := attempt(list(names)):
            yield closing(f"{', '.join(names)} and arithmetic", proof)
            return


@cache
def _triggers(fact: Fact) -> list[tuple[Clause, Term]]:
    """A lemma bounds an atom if it has just one, which holds each of its variables as an argument."""
    found = []
    for clause in [clause for clause in fact.clauses if clause.is_leaf]:
        atoms = [atom for atom in atoms_of([clause.conclusion]) if atom.args and atom.head is not s.SQRT]
        if len(atoms) == 1 and set(atoms[0].args) == set(clause.unknowns):
            found.append((clause, atoms[0]))
    return found
