"""Runs the steps of a proof. Each step that changes the goal leaves behind a way to get the old goal back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from ..kernel import rules
from ..kernel import symbols as s
from ..kernel.errors import KernelError
from ..kernel.rules import Theorem
from ..kernel.terms import Term, abstract, apply, number, substitute, variable, with_args
from ..kernel.types import BOOL, NAT, REAL
from ..language.blocks import Block, Proof
from ..language.elaborate import UnknownName, as_real, elaborate, elaborate_binders, elaborate_let, relate
from ..language.logic import (
    Assumed,
    Confidence,
    Fixed,
    Premise,
    as_confidence,
    as_existential,
    binder_name,
    binders_in,
    close,
    close_existentially,
    formulas_of,
    in_order,
    strip,
    unfolded,
    variables_of,
)  # fmt: skip
from ..language.printer import Printer
from ..language.source import Span
from ..language.syntax import Node
from . import scoping
from .facts import Context, Fact
from .inference import (
    close_theorem,
    detach,
    eliminate_exists,
    half,
    introduce_exists,
    open_theorem,
    transport_back,
)  # fmt: skip
from .justify import Justifier, Place, Reason
from .results import Derived, Problem, StepFailed
from .shapes import is_transparent

ADMITTED = "admitted"


@dataclass
class _Frame:
    """One `proof ... qed` in progress."""

    goal: Term
    place: Place
    closers: list[Callable[[Theorem], Theorem]] = field(default_factory=list)
    recent: tuple[Fact, ...] = ()  # the unnamed steps, which `conclude` leans on
    done: Theorem | None = None

    def know(self, theorem: Theorem, label: str = "") -> None:
        fact = Fact.of(theorem, label)
        context = self.place.context.knowing(fact)
        # A choice made in an inner proof, or a step that failed, is a hypothesis from here on.
        new = [
            hypothesis
            for hypothesis in in_order(theorem.hypotheses)
            if hypothesis not in context.hypothesis_set
        ]
        self.place = replace(self.place, context=replace(context, hypotheses=(*context.hypotheses, *new)))
        self.recent += () if label else (fact,)

    def enter(self, premises: Sequence[Premise], line: int) -> None:
        self.place = entering(self.place, premises, line)


@dataclass
class _Deferred:
    """A variable that was fixed for a later `choose`."""

    conditions: list[Term]
    place: Place
    span: Span
    value: Term | None = None
    proofs: list[Theorem] = field(default_factory=list)


def entering(place: Place, premises: Sequence[Premise], line: int) -> Place:
    variables = variables_of(premises)
    return Place(
        place.scope.bind_variables(variables),
        place.context.entering(premises),
        place.timeline.then(variables, line),
    )


class ProofRunner:
    def __init__(self, justifier: Justifier) -> None:
        self.problems: list[Problem] = []
        self.derived: list[Derived] = []
        self.breaks_rule = self.has_admitted = False
        self._justifier = justifier
        self._deferred: dict[Term, _Deferred] = {}

    @contextmanager
    def reporting(self, span: Span) -> Iterator[None]:
        """Record a failure as a problem at `span`, and go on."""
        try:
            yield
        except StepFailed as failure:
            self.breaks_rule |= failure.breaks_rule
            self.problems.append(Problem.at(span, failure.code, failure.message))
        except KernelError as error:
            self.problems.append(Problem.at(span, "unproved", f"the kernel refused this step: {error}"))

    def run(self, proof: Proof, goal: Term, place: Place) -> Theorem | None:
        """None if there was a problem."""
        frame = _Frame(goal, place)
        for step in proof.steps:
            if frame.done:
                raise step.head.error("the proof has already concluded; only `qed` can follow")
            finished = False
            with self.reporting(step.head.span):
                self._step(frame, step)
                finished = True
            if not finished:  # the goal or the names are now unknown, so later steps cannot be judged
                return None
        if not frame.done:
            frame.done = self._attempt(proof.qed.span, frame.goal, None, frame, frame.recent)
        with self.reporting(proof.qed.span):
            if not self.problems:
                theorem = frame.done
                for closer in reversed(frame.closers):
                    theorem = closer(theorem)
                return theorem
        return None

    def _step(self, frame: _Frame, step: Block) -> None:
        try:
            getattr(self, f"_{step.head.kind}")(frame, step)
        except UnknownName as unknown:
            if unknown.name in binders_in(frame.goal) and as_confidence(strip(frame.goal)[1]):
                raise scoping.unbound_yet(unknown.name) from None
            raise

    def _attempt(
        self, span: Span, goal: Term, reason: Node | None, frame: _Frame, recent: tuple[Fact, ...] = ()
    ) -> Theorem:
        """The goal's proof. If there is none, the goal is assumed, so that the later steps are still checked."""
        with self.reporting(span):
            justifier, place = self._justifier, frame.place
            return justifier.establish(goal, justifier.reason(reason, goal, place), place, recent)
        return rules.assume(goal)

    def _check_defined(self, span: Span, term: Term, reason: Node | None, place: Place) -> bool:
        with self.reporting(span):
            cited = Reason()
            with suppress(StepFailed):  # a fault in the reason is reported with the step itself
                cited = self._justifier.reason(reason, term, place)
            self._justifier.require_defined(term, cited, place)
            return True
        return False

    def _claim(
        self, frame: _Frame, step: Block, formula: Term, reason: Node | None, span: Span | None = None
    ) -> Theorem:
        """Prove a formula that the step states, from its reason or by its own proof."""
        span = span or step.head.span
        if not self._check_defined(span, formula, reason, frame.place):
            return rules.assume(formula)
        if step.proof:
            return self.run(step.proof, formula, frame.place) or rules.assume(formula)
        return self._attempt(span, formula, reason, frame)

    def _let(self, frame: _Frame, step: Block) -> None:
        frame.place = replace(frame.place, scope=elaborate_let(step.head, frame.place.scope))

    def _have(self, frame: _Frame, step: Block) -> None:
        label, *rest = step.head
        frame.know(self._calculation(frame, step, *rest), label.word)

    def _calculation(self, frame: _Frame, step: Block, first: Node, reason: Node, links: Node) -> Theorem:
        scope = frame.place.scope
        if not links.children:
            return self._claim(frame, step, elaborate(first, scope, BOOL), reason)
        if first.kind != "chain":
            raise links.error("only a comparison can be continued after `by`")
        operands, signs = list(first.children[::2]), list(first.children[1::2])
        reasons = [reason] * len(signs)
        for sign, operand, link_reason in links:
            operands, signs, reasons = [*operands, operand], [*signs, sign], [*reasons, link_reason]
        terms = [as_real(elaborate(operand, scope)) for operand in operands]
        words = {sign.word for sign in signs}
        if not (words <= {"=", "<", "<="} or words <= {"=", ">", ">="}):
            raise step.head.error("the comparisons of a calculation must all point the same way")
        inner = _Frame(frame.goal, frame.place)
        proofs = []
        for index, (sign, why) in enumerate(zip(signs, reasons, strict=True)):
            span = Span(sign.span.source, sign.span.start, (why or operands[index + 1]).span.end)
            proofs.append(
                self._claim(inner, step, relate(sign, terms[index], terms[index + 1], scope), why, span)
            )
        overall = min(signs, key=lambda sign: ("<", ">", "<=", ">=", "=").index(sign.word))
        return rules.arithmetic(proofs, relate(overall, terms[0], terms[-1], scope))

    def _conclude(self, frame: _Frame, step: Block) -> None:
        frame.done = self._attempt(step.head.span, frame.goal, step.head[0], frame, frame.recent)

    def _conclude_from(self, frame: _Frame, step: Block) -> None:
        frame.know(self._calculation(frame, step, *step.head))
        frame.done = self._attempt(step.head.span, frame.goal, None, frame, frame.recent[-1:])

    def _case(self, frame: _Frame, step: Block) -> None:
        label, node, reason = step.head
        condition = elaborate(node, frame.place.scope, BOOL)
        self._check_defined(step.head.span, condition, reason, frame.place)
        inner = _Frame(frame.goal, frame.place)
        inner.enter([Assumed(condition, label.word)], step.head.span.line)
        if step.proof:
            theorem = self.run(step.proof, frame.goal, inner.place)
        else:
            theorem = self._attempt(step.head.span, frame.goal, reason, inner, inner.place.context.facts[-1:])
        frame.know(rules.discharge(condition, theorem or rules.assume(frame.goal)))

    def _admit(self, frame: _Frame, step: Block) -> None:
        formula = elaborate(step.head[1], frame.place.scope, BOOL)
        self._check_defined(step.head.span, formula, None, frame.place)
        frame.know(self._admitted(formula, frame.place.context, step.head.span), step.head[0].word)

    def _admit_goal(self, frame: _Frame, step: Block) -> None:
        frame.done = self._admitted(frame.goal, frame.place.context, step.head.span)

    def _admitted(self, formula: Term, context: Context, span: Span) -> Theorem:
        self.has_admitted = True
        variables = in_order(formula.free.union(*[hypothesis.free for hypothesis in context.hypotheses]))
        premises: list[Premise] = [*map(Fixed, variables), *map(Assumed, context.hypotheses)]
        name = f"the step admitted at {span.source.name}:{span.line}"
        return open_theorem(premises, rules.postulate(name, ADMITTED, close(premises, formula)))

    def _unfold_goal(self, frame: _Frame) -> None:
        while is_transparent(frame.goal):
            frame.closers.append(partial(transport_back, rules.unfold(frame.goal)))
            frame.goal = unfolded(frame.goal)

    def _fix(self, frame: _Frame, step: Block) -> None:
        self._unfold_goal(frame)
        types = [bound.type for bound in variables_of(strip(frame.goal)[0])]
        premises, _ = elaborate_binders(step.head[0], frame.place.scope, types=types)
        if frame.goal.head not in (s.FORALL, s.IMPLIES):
            self._defer(frame, step, premises)
            return
        for premise in premises:
            self._introduce(frame, step, premise)

    def _assume(self, frame: _Frame, step: Block) -> None:
        self._introduce(
            frame, step, Assumed(elaborate(step.head[1], frame.place.scope, BOOL), step.head[0].word)
        )

    def _introduce(self, frame: _Frame, step: Block, premise: Premise) -> None:
        self._unfold_goal(frame)
        goal, line = frame.goal, step.head.span.line
        if isinstance(premise, Fixed):
            if goal.head is not s.FORALL or goal.args[0].type.args[0] != premise.variable.type:
                raise self._mismatch(frame, f"`for all {premise.variable.name}` of this type")
            frame.goal = apply(goal.args[0], premise.variable)
        elif goal.head is s.IMPLIES:
            stated, (actual, frame.goal) = premise, goal.args
            if actual != stated.formula:
                frame.enter([Assumed(actual)], line)
                frame.closers.append(lambda theorem: rules.discharge(actual, theorem))
                frame.know(self._claim(frame, step, stated.formula, None), stated.label)
                return
        else:
            raise self._mismatch(frame, "a hypothesis to assume")
        frame.enter([premise], line)
        frame.closers.append(lambda theorem: close_theorem([premise], theorem))

    def _mismatch(self, frame: _Frame, wanted: str) -> StepFailed:
        goal = Printer([frame.goal], frame.place.scope.usual_type).show(frame.goal)
        return StepFailed("unproved", f"the goal does not start with {wanted}. It is `{goal}`")

    def _defer(self, frame: _Frame, step: Block, premises: list[Premise]) -> None:
        """The goal has no `for all` to match, so the variable's value is the proof's to choose."""
        if not isinstance(premises[0], Fixed):
            raise self._mismatch(frame, "a hypothesis to assume")
        for premise in premises:
            if isinstance(premise, Fixed):
                bound = premise.variable
                deferred = self._deferred[bound] = _Deferred([], frame.place, step.head.span)
                frame.closers.append(partial(self._eliminate, bound))
            else:
                self._check_defined(step.head.span, premise.formula, None, frame.place)
                deferred.conditions.append(premise.formula)
            frame.enter([premise], step.head.span.line)

    def _choose(self, frame: _Frame, step: Block) -> None:
        name, node = step.head
        chosen = elaborate(name, frame.place.scope)
        if chosen not in frame.place.timeline.lines:
            raise name.error(f"`{name.word}` is not a variable that was brought in by `fix`")
        value = elaborate(node, frame.place.scope, chosen.type)
        with self.reporting(step.head.span):
            if fault := scoping.late_choice(chosen, value, frame.place.timeline):
                raise fault
            deferred = self._deferred.get(chosen)
            if deferred is None or deferred.value is not None or chosen in value.free:
                why = (
                    "stands for every value"
                    if deferred is None
                    else "can be given one value, which is free of it"
                )
                raise StepFailed("scope", f"{chosen.name} {why}, so it cannot be chosen here")
            self._give(deferred, chosen, value, frame.place.context)
        frame.enter([Assumed(s.EQ(chosen, value))], step.head.span.line)
        frame.recent += frame.place.context.facts[-1:]
        # From here on the facts speak of the value too, so that lemmas about it can be matched.
        for fact in frame.recent[:-1]:
            if chosen in fact.statement.free:
                frame.know(_replace(fact.source(), chosen, value))

    def _give(self, deferred: _Deferred, chosen: Term, value: Term, context: Context) -> None:
        """The value must meet the conditions by what was known when the variable was fixed."""
        before = deferred.place.context
        usable = tuple(fact for fact in context.facts if fact.source().hypotheses <= before.hypothesis_set)
        place = replace(deferred.place, context=replace(before, facts=usable))
        self._justifier.require_defined(value, Reason(), place)
        goals = [substitute(condition, {chosen: value}) for condition in deferred.conditions]
        deferred.proofs = [self._justifier.establish(goal, Reason(), place) for goal in goals]
        deferred.value = value

    def _eliminate(self, bound: Term, theorem: Theorem) -> Theorem:
        deferred = self._deferred[bound]
        for guess in {REAL: [1, Fraction(1, 2), 0, 2, -1], NAT: [1, 0, 2]}.get(bound.type, []):
            if deferred.value is None:
                with suppress(StepFailed):
                    self._give(deferred, bound, number(guess, bound.type), deferred.place.context)
        if deferred.value is None:
            message = f"{bound.name}, fixed on line {deferred.span.line}, has no value; add `choose {bound.name} = ...`"
            raise StepFailed("unproved", message)
        premises = [Fixed(bound), Assumed(s.EQ(bound, deferred.value)), *map(Assumed, deferred.conditions)]
        instance = rules.specialize(close_theorem(premises, theorem), deferred.value)
        return detach(instance, rules.reflexivity(deferred.value), *deferred.proofs)

    def _obtain(self, frame: _Frame, step: Block) -> None:
        binders, label, node, reason = step.head
        premises, scope = elaborate_binders(binders, frame.place.scope)
        if node:
            premises.append(Assumed(elaborate(node, scope, BOOL), label.word))
        if not isinstance(premises[0], Fixed) or not isinstance(premises[-1], Assumed):
            raise step.head.error("write `obtain x with ...`, or `obtain x > 0`")
        theorem = self._claim(frame, step, close_existentially(premises[:-1], premises[-1].formula), reason)
        for index, premise in enumerate(premises):
            is_last = index == len(premises) - 1
            if isinstance(premise, Fixed):
                body = close_existentially(premises[index + 1 : -1], formulas_of(premises)[-1])
                frame.closers.append(partial(eliminate_exists, theorem, premise.variable, body))
                frame.enter([premise, Assumed(body)], step.head.span.line)
                theorem = rules.assume(body)
            else:
                frame.know(theorem if is_last else half(theorem, 0), premise.label)
                theorem = theorem if is_last else half(theorem, 1)

    def _take(self, frame: _Frame, step: Block) -> None:
        self._unfold_goal(frame)
        goal = frame.goal
        existential = as_existential(goal)
        if existential is None:
            raise self._mismatch(frame, "`exists`")
        bound, body = existential
        value = elaborate(step.head[1], frame.place.scope, bound.type)
        self._check_defined(step.head.span, value, None, frame.place)
        frame.goal = substitute(body, {bound: value})
        frame.place = replace(frame.place, scope=frame.place.scope.bind(step.head.word, value))
        frame.closers.append(partial(introduce_exists, goal, value))

    def _wanted_confidence(self, frame: _Frame) -> Confidence:
        self._unfold_goal(frame)
        wanted = as_confidence(frame.goal)
        if wanted is None:
            raise self._mismatch(frame, "`with probability`")
        return wanted

    def _on_event(self, frame: _Frame, step: Block) -> None:
        label, node, reason = step.head
        wanted = self._wanted_confidence(frame)
        sample = variable(binder_name(wanted.event), wanted.distribution.type.args[0])
        event = abstract(sample, elaborate(node, frame.place.scope.bind_variables([sample]), BOOL))
        likely = s.LE(wanted.level, with_args(frame.goal.args[1], [wanted.distribution, event]))
        self._enter_events(frame, step, wanted, [(label.word, self._claim(frame, step, likely, reason))])

    def _on_events(self, frame: _Frame, step: Block) -> None:
        wanted = self._wanted_confidence(frame)
        events = []
        for name in step.head:
            fact = frame.place.context.labelled(name.word)
            had = fact and as_confidence(fact.statement)
            if not fact or not had or had.distribution != wanted.distribution:
                raise name.error(
                    f"`{name.word}` must name an earlier step `with probability ...` over the same sample"
                )
            events.append((name.word, fact.source()))
        self._enter_events(frame, step, wanted, events)

    def _enter_events(
        self, frame: _Frame, step: Block, wanted: Confidence, events: list[tuple[str, Theorem]]
    ) -> None:
        toolbox, goal, source = self._justifier.prover().toolbox, frame.goal, wanted.distribution
        sample = variable(binder_name(wanted.event), source.type.args[0])
        proofs = [theorem for _, theorem in events]
        sets = [theorem.conclusion.args[1].args[1] for theorem in proofs]
        levels = [theorem.conclusion.args[0] for theorem in proofs]
        joint, level = sets[-1], levels[-1]
        for other, other_level in zip(sets[-2::-1], levels[-2::-1], strict=True):
            proofs.append(toolbox.lemma("probability_both", P=source, A=other, B=joint))
            joint = abstract(sample, s.AND(apply(other, sample), apply(joint, sample)))
            level = s.SUB(s.ADD(other_level, level), s.ONE)
        if level != wanted.level:
            proofs.append(self._attempt(step.head.span, s.LE(wanted.level, level), None, frame))
        premises = [Fixed(sample), Assumed(s.in_support(sample, source)), Assumed(apply(joint, sample))]
        weaken = toolbox.lemma("probability_monotone", P=source, A=joint, B=wanted.event)
        frame.closers.append(
            lambda theorem: rules.arithmetic(
                [*proofs, detach(weaken, close_theorem(premises, theorem))], goal
            )
        )
        timeline = frame.place.timeline.drawing(sample, step.head.span.line)
        frame.enter(premises, step.head.span.line)
        frame.place = replace(frame.place, timeline=timeline)
        frame.goal, frame.recent = apply(wanted.event, sample), ()
        rest = rules.assume(apply(joint, sample))
        for index, (name, _) in enumerate(events, 1):
            frame.know(rest if index == len(events) else half(rest, 0), name)
            rest = rest if index == len(events) else half(rest, 1)

    def _derive(self, frame: _Frame, step: Block) -> None:
        from .derive import derive_identity  # SymPy is slow to import

        label, node, reason = step.head
        given = elaborate(node, frame.place.scope, REAL)
        cited = self._justifier.reason(reason, given, frame.place)
        self._justifier.require_defined(given, cited, frame.place)
        self._record(frame, label, *derive_identity(given, cited, frame.place, self._justifier))

    def _optimize(self, frame: _Frame, step: Block) -> None:
        from .derive import derive_optimum

        label, extreme, node, binders, reason = step.head
        over, scope = elaborate_binders(binders, frame.place.scope)
        if [bound.type for bound in variables_of(over)] != [REAL]:
            raise binders.error("an optimum is taken over one real variable")
        objective = elaborate(node, scope, REAL)
        cited = self._justifier.reason(reason, objective, frame.place)
        least = "minimum" in extreme.word
        self._record(
            frame, label, *derive_optimum(objective, over, least, cited, frame.place, self._justifier)
        )

    def _record(self, frame: _Frame, label: Node, theorem: Theorem, derived: Derived) -> None:
        self.derived.append(derived)
        frame.know(theorem, label.word)


def _replace(theorem: Theorem, old: Term, new: Term) -> Theorem:
    """From p(old), and under the hypothesis old = new, p(new)."""
    predicate = abstract(old, theorem.conclusion)
    shape = apply(variable("p", predicate.type), old)
    equation = rules.congruence(shape, [rules.reflexivity(predicate), rules.assume(s.EQ(old, new))])
    return rules.transport(equation, theorem)
