"""The tree of goals and moves, and the proof that is read off it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from ...kernel import rules
from ...kernel import symbols as s
from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ...language.printers.text import Printer
from ...logic.inference import transport_back
from .context import Setting


class Form(Enum):
    WRITTEN = auto()  # in the user's own atoms, which a lemma may fit
    DERIVED = auto()
    REDUCED = auto()  # `0 <= f` or `0 < f`, where f is irreducible and its atoms are canonical


@dataclass(frozen=True)
class Move:
    """`finish` turns proofs of the subgoals into a proof of the goal. In `words`, each `{}` is one of the `terms`."""

    words: str
    subgoals: Sequence[Goal]
    finish: Callable[..., Theorem]
    terms: Sequence[Term] = ()
    is_safe: bool = False  # if it fails, so would every other move
    result: Term | None = None  # what the goal comes to, for the reader


def closing(words: str, theorem: Theorem) -> Move:
    return Move(words, (), lambda: theorem)


@dataclass(eq=False)
class Goal:
    stated: Term
    setting: Setting
    form: Form = Form.DERIVED
    label: tuple[str, Sequence[Term]] = ("", ())  # what is assumed here, for the reader
    theorem: Theorem | None = None  # of `stated`
    move: Move | None = None
    planned: Move | None = None  # the one move to try, if that was settled along with the goal
    moves: dict[object, tuple[list[Move], Iterator[Move]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.formula = self.setting.shop.normalizer.form(self.stated)

    @property
    def gap(self) -> Term:
        """The right side less the left."""
        return self.setting.shop.normalizer.form(s.SUB(self.formula.args[1], self.formula.args[0]))

    def close(self, move: Move) -> None:
        theorem = move.finish(*[goal.theorem for goal in move.subgoals])
        if theorem.conclusion != self.formula:
            theorem = self.setting.shop.normalizer.theorem(theorem)
        if theorem.conclusion != self.formula:
            theorem = rules.arithmetic([theorem], self.formula)
        self.theorem, self.move = transport_back(self.setting.shop.normalizer.equation(self.stated), theorem), move

    def outline(self, indent: str = "") -> Iterator[str]:
        """Side conditions that arithmetic settles are left out, and a derived formula is shown once it is tidy."""
        goal, parts = self, self._parts()
        while goal.move and len(parts) == 1 and (not goal.move.words or goal._only_tidies(parts[0])):
            goal, parts = parts[0], parts[0]._parts()
        move = goal.move
        assert move is not None
        is_written = self.form is Form.WRITTEN
        shown = self.stated if is_written else move.result or goal.formula
        printer = Printer([shown, *move.terms, *self.label[1], *filter(None, [move.result])])
        label = self.label[0].format(*map(printer.show, self.label[1]))
        words = move.words.format(*map(printer.show, move.terms)) or ("its parts" if parts else "arithmetic")
        if move.result:
            words = f"{words}: {printer.show(move.result)}" if is_written else "its factors" if parts else "arithmetic"
        yield f"{indent}{label}: {printer.show(shown)}" if label else f"{indent}{printer.show(shown)}"
        yield f"{indent}  by {words}"
        for part in parts:
            yield from part.outline(indent + "    ")

    def _only_tidies(self, part: Goal) -> bool:
        return self.form is not Form.WRITTEN and self.move is not None and self.move.result == part.formula

    def _parts(self) -> list[Goal]:
        def is_minor(goal: Goal) -> bool:
            is_routine = goal.move and goal.move.words in ("", "arithmetic") and not goal._parts()
            return bool(is_routine) and not goal.label[0] and goal.form is not Form.WRITTEN

        return [goal for goal in (self.move.subgoals if self.move else ()) if not is_minor(goal)]


def cases(goal: Goal, condition: Term) -> Move:
    """The same goal where the condition holds, and where it does not."""
    sides = (condition, s.NOT(condition))
    opposite = {s.LE: s.LT, s.LT: s.LE}.get(condition.head)
    if opposite:
        sides = (condition, opposite(condition.args[1], condition.args[0]))
    form = Form.WRITTEN if goal.form is Form.WRITTEN else Form.DERIVED
    subgoals = [Goal(goal.formula, goal.setting.knowing(rules.assume(side)), form, ("if {}", [side])) for side in sides]

    def finish(*theorems: Theorem) -> Theorem:
        return rules.arithmetic([rules.discharge(*pair) for pair in zip(sides, theorems, strict=True)], goal.formula)

    return Move("cases", subgoals, finish)
