"""Looks for a contradiction among the hypotheses of a theorem that holds."""

from __future__ import annotations

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache

from ..base.options import Search
from ..base.source import source_from_text
from ..base.watchdog import TimeIsUp, within
from ..kernel import symbols as s
from ..kernel.errors import KernelError
from ..language.scope import Claim
from ..language.syntax.blocks import Proof, group
from ..language.syntax.parser import parse_lines
from ..logic.formulas import Assumed, Fixed, Premise, as_confidence, close, open_binder, strip
from ..numerics.arithmetic import Undefined
from ..search.random.generator import generate
from ..worlds.evaluate import Exhausted
from .session import Session

WARNING = "the assumptions contradict each other, so anything follows from them and the result is vacuous"
_SECONDS, _WORLDS = 1.5, 4


def is_vacuous(session: Session, claim: Claim) -> bool:
    """True only if the kernel derives `false` from its hypotheses, with those inside its conclusion and its event."""
    premises, core = strip(claim.conclusion)
    if confidence := as_confidence(core):
        sample, event = open_binder(confidence.event)
        inner, core = strip(event)
        premises += [Fixed(sample), *inner] if inner else []
    everything: tuple[Premise, ...] = (*claim.premises, *premises)
    if core == s.FALSE or not any(isinstance(premise, Assumed) for premise in everything):
        return False
    absurd = replace(claim, premises=everything, conclusion=s.FALSE, statement=close(everything, s.FALSE), kind="lemma")
    absurd = replace(absurd, shipped=False, routine=False, lines=(), widened=None)
    with suppress(Undefined, Exhausted, TimeIsUp, KernelError):  # values that meet them spare the attempt
        draw = random.Random(0).choice
        if within(_SECONDS, lambda: any(generate(draw, absurd).meets_hypotheses for _ in range(_WORLDS))):
            return False
    options = session.search, session.deadline
    session.search, session.deadline = Search(budget=0), session.clock() + _SECONDS
    try:
        with suppress(TimeIsUp, KernelError):
            attempt = replace(absurd, proof=_proof())
            result = within(2 * _SECONDS, lambda: session.result(attempt, plan=None), session.users_clock)
            return result.statement == "proved"
        return False
    finally:
        session.search, session.deadline = options


@cache
def _proof() -> Proof | None:
    return group(parse_lines(source_from_text("lemma absurd\nfalse\nproof\nqed", "assumptions")))[0].proof
