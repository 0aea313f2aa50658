"""A fact taken apart into the things that it can be used to conclude."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from ..kernel import rules
from ..kernel.rules import Theorem
from ..kernel.symbols import AND, FORALL, IMPLIES, NOT
from ..kernel.terms import Kind, Term, substitute
from ..kernel.types import BOOL, Type, type_variable
from ..logic.formulas import open_binder, type_variables_in, unfolded
from ..logic.inference import half, undenied
from ..logic.shapes import atoms, has_quantifier, is_transparent, nested_atoms

Move = Term | str | int  # an unknown to give a value, "premise", "unfold", "not not", or which half of an `and`


@dataclass(frozen=True, eq=False)
class Clause:
    """For all values of `unknowns`: `premises` imply `conclusion`."""

    source: Callable[[], Theorem] = field(repr=False)  # lazy, so that a lemma is checked only if it is used
    conclusion: Term
    type_unknowns: Mapping[Type, Type]  # the source's type variables, renamed apart from the goal's
    unknowns: tuple[Term, ...] = ()
    premises: tuple[Term, ...] = ()
    path: tuple[Move, ...] = ()
    is_leaf: bool = False

    @cached_property
    def triggers(self) -> list[Term]:
        """The parts to look for in a goal, largest first."""
        found = self._with_unknowns(nested_atoms(self.conclusion))
        covered = frozenset[Term]().union(*[trigger.free for trigger in found])
        for premise in self.premises:
            if not has_quantifier(premise):
                found += [
                    atom for atom in self._with_unknowns(atoms(premise)) if atom.free & set(self.unknowns) - covered
                ]
        return found

    def _with_unknowns(self, parts: tuple[Term, ...]) -> list[Term]:
        wanted = [p for p in parts if p.kind in (Kind.SYMBOL, Kind.APPLY) and not p.free.isdisjoint(self.unknowns)]
        return sorted(wanted, key=lambda part: -part.size)

    def instance(self, values: Mapping[int, Term], types: Mapping[Type, Type]) -> Instance:
        """`values` are keyed by the serial numbers of the unknowns."""
        key = (*[values[unknown.head] for unknown in self.unknowns], *map(types.get, self.type_unknowns.values()))
        if key not in self._instances:
            self._instances[key] = self._instantiate(values, types)
        return self._instances[key]

    @cached_property
    def _instances(self) -> dict[object, Instance]:
        return {}

    def _instantiate(self, values: Mapping[int, Term], types: Mapping[Type, Type]) -> Instance:
        theorem = self.source()
        if self.type_unknowns:
            theorem = _at_types(theorem, tuple((old, types.get(new, old)) for old, new in self.type_unknowns.items()))
        premises: list[Term] = []
        known = theorem.hypotheses
        for move in self.path:
            if isinstance(move, Term):
                theorem = rules.specialize(theorem, values[move.head])
            elif isinstance(move, int):
                theorem = half(theorem, move)
            elif move == "not not":
                theorem = undenied(theorem)
            elif move == "unfold":
                theorem = rules.transport(rules.unfold(theorem.conclusion), theorem)
            else:
                premises.append(theorem.conclusion.args[0])
                theorem = rules.modus_ponens(theorem, rules.assume(premises[-1]))
        return Instance(theorem, tuple(premise for premise in dict.fromkeys(premises) if premise not in known))


@dataclass(frozen=True)
class Instance:
    """A theorem that holds its unproved `premises` among its hypotheses."""

    theorem: Theorem
    premises: tuple[Term, ...]

    def given(self, proof: Theorem) -> Instance:
        theorem = rules.modus_ponens(rules.discharge(proof.conclusion, self.theorem), proof)
        return Instance(theorem, tuple(premise for premise in self.premises if premise != proof.conclusion))

    @cached_property
    def implied(self) -> Theorem:
        """The same, with the premises written as implications."""
        theorem = self.theorem
        for premise in reversed(self.premises):
            theorem = rules.discharge(premise, theorem)
        return theorem


def clauses_of(statement: Term, source: Callable[[], Theorem], polymorphic: bool) -> list[Clause]:
    """One clause for each stage of taking the statement apart, outermost first."""
    renamed = {old: type_variable(f"?{old.name}") for old in type_variables_in(statement)} if polymorphic else {}
    return list(_stages(Clause(source, substitute(statement, {}, renamed), renamed), inside_leaf=False))


def innermost(clause: Clause) -> Iterator[Clause]:
    """The clause, if it concludes something that cannot be taken apart; or the parts of a folded condition in it."""
    formula = clause.conclusion
    if is_transparent(formula) and formula.type == BOOL:
        opened = replace(clause, conclusion=unfolded(formula), path=(*clause.path, "unfold"))
        for stage in () if has_quantifier(formula) else _stages(opened, inside_leaf=True):
            yield from innermost(stage)
    elif formula.head not in (FORALL, AND, IMPLIES):
        yield clause


def _stages(clause: Clause, inside_leaf: bool) -> Iterator[Clause]:
    formula = clause.conclusion
    head = formula.head
    is_denied_twice = head is NOT and formula.args[0].head is NOT  # as `not exists` is
    opens = head in (FORALL, AND, IMPLIES) or ((is_transparent(formula) or is_denied_twice) and has_quantifier(formula))
    is_leaf = not inside_leaf and not (opens and (head is IMPLIES or has_quantifier(formula)))
    yield replace(clause, is_leaf=is_leaf)
    inside_leaf |= is_leaf

    def step(move: Move, conclusion: Term, base: Clause = clause) -> Iterator[Clause]:
        return _stages(replace(base, conclusion=conclusion, path=(*clause.path, move)), inside_leaf)

    if head is FORALL:
        unknown, body = open_binder(formula.args[0])
        yield from step(unknown, body, replace(clause, unknowns=(*clause.unknowns, unknown)))
    elif head is IMPLIES:
        yield from step("premise", formula.args[1], replace(clause, premises=(*clause.premises, formula.args[0])))
    elif head is AND:
        yield from step(0, formula.args[0])
        yield from step(1, formula.args[1])
    elif opens and is_denied_twice:
        yield from step("not not", formula.args[0].args[0])
    elif opens:
        yield from step("unfold", unfolded(formula))


@lru_cache(maxsize=2000)
def _at_types(theorem: Theorem, types: tuple[tuple[Type, Type], ...]) -> Theorem:
    return rules.instantiate_types(theorem, dict(types))
