"""`on the event`: from a goal that holds with some probability, to a goal about one sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...kernel import rules
from ...kernel import symbols as s
from ...kernel.rules import Theorem
from ...kernel.terms import Term, abstract, apply, variable
from ...logic.formulas import Assumed, Confidence, as_confidence, binder_name
from ...logic.inference import detach, half
from ...logic.known import Lemma
from ...logic.polynomials import collected
from ...prover.prover import Prover
from .frames import Frame


def wanted_confidence(frame: Frame) -> Confidence:
    frame.unfold_goal()
    wanted = as_confidence(frame.goal)
    if wanted is None:
        raise frame.mismatch("`with probability`")
    return wanted


def enter_events(
    frame: Frame, events: Sequence[tuple[str, Theorem]], line: int, prover: Prover, justify: Callable[[Term], Theorem]
) -> None:
    """The events' failure probabilities add up, and `justify` must show that the goal can afford the sum."""
    wanted, goal = wanted_confidence(frame), frame.goal
    source, toolbox = wanted.distribution, prover.toolbox
    sample = variable(binder_name(wanted.event), source.type.args[0])
    proofs = [theorem for _, theorem in events]
    sets = [theorem.conclusion.args[1].args[1] for theorem in proofs]
    levels = [theorem.conclusion.args[0] for theorem in proofs]
    joint, level = sets[-1], levels[-1]
    for other, other_level in zip(sets[-2::-1], levels[-2::-1], strict=True):
        proofs.append(toolbox.lemma(Lemma.PROBABILITY_BOTH, P=source, A=other, B=joint))
        joint = abstract(sample, s.AND(apply(other, sample), apply(joint, sample)))
        level = collected(s.SUB(s.ADD(other_level, level), s.ONE))
    if level != wanted.level:
        proofs.append(justify(s.LE(wanted.level, level)))
    draw, event = prover.draw(sample, source, frame.place.context, wanted.event), apply(joint, sample)
    weaken = toolbox.lemma(Lemma.PROBABILITY_MONOTONE, P=source, A=joint, B=wanted.event)
    frame.closers.append(
        lambda theorem: rules.arithmetic([*proofs, detach(weaken, draw.close(rules.discharge(event, theorem)))], goal)
    )
    timeline = frame.place.timeline.drawing(sample, line)
    frame.draw(sample, draw, line)
    frame.enter([Assumed(event)], line)
    frame.place = replace(frame.place, timeline=timeline)
    frame.goal, frame.recent = apply(wanted.event, sample), ()
    rest = rules.assume(event)
    for index, (name, _) in enumerate(events, 1):
        frame.know(rest if index == len(events) else half(rest, 0), name)
        rest = rest if index == len(events) else half(rest, 1)
