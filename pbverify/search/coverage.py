"""The probability that a claim `with probability ...` fails in one world.

Floats look for the worst posterior of each sample. The evaluator then confirms each failure, and each sample at which
the claim holds for every posterior. Only what it confirms counts toward an exact figure or a lower bound.
"""

from __future__ import annotations

import math
import time
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..base.options import Search
from ..base.workers import in_order
from ..kernel.symbols import FORALL
from ..kernel.terms import subterms
from ..kernel.types import Type
from ..language.worlds import Witness
from ..logic.formulas import Confidence, is_sample, open_binder
from ..numerics.arithmetic import ZERO, Number
from ..numerics.rounding import RUNGS
from ..screening.batches import Reals, Tallies, Unsupported, all_types, chances, floated
from ..screening.floats import Screen
from ..screening.worst import Effort, Found
from ..worlds.evaluate import Evaluator, Exhausted
from ..worlds.symmetry import count_types, is_symmetric
from ..worlds.values import Sample, TooMany, Value, World, holds_code
from ..worlds.witnesses import Failure, failure_at, setting
from .exact_cases import as_distribution
from .grids import INNER_NUMBERS
from .questions import Question

MOST_TYPES, MOST_SAMPLES = 3_000_000, 2000  # beyond these it is simulated
MOST_CONFIRMED = 10_000  # unless there is a budget
MOST_DRAWN_POINTS = 5_000_000  # where their order matters
_REFINED = 20_000
_CHUNK, _TASK = 4096, 65_536
_SHOWN = 3


@dataclass
class Count:
    """What has been found so far. After an interrupt it is still true."""

    total: int  # samples, types or draws
    screened: int = 0
    estimate: float = 0.0
    suspects: int = 0
    failing: int = 0
    holding: int = 0
    failure_mass: Number = ZERO
    holding_mass: Number = ZERO
    failures: list[Failure] = field(default_factory=list)
    interrupted: bool = False


@dataclass(frozen=True)
class Event:
    """The event of a claim in a world, for floats. Its last parameter is the sample."""

    question: Question
    world: World
    values: tuple[Value, ...]
    points: Sequence[Value]


def screen_types(event: Event, effort: Effort, counts: Reals) -> Reals:
    """The margin at each of these types. The chunks are of a size that stays in the processor's cache."""
    parts = [counts[:, start : start + _CHUNK] for start in range(0, counts.shape[1], _CHUNK)]
    tallies = [Tallies(event.points, part[:, None, :] * 1.0) for part in parts]
    margins = (_margin(event, Screen(event.world, effort), sample) for sample in tallies)
    return np.concatenate([np.broadcast_to(m, (1, p.shape[1]))[0] for m, p in zip(margins, parts, strict=True)])


def _margin(event: Event, screen: Screen, sample: Value) -> Reals:
    values = dict(zip(event.question.parameters, [*event.values, sample], strict=True))
    return screen.value(event.question.conclusion, values)


class Counter:
    def __init__(self, witness: Witness, confidence: Confidence, search: Search) -> None:
        self._witness, self._confidence, self._search = witness, confidence, search
        self._deadline = time.monotonic() + (search.budget or math.inf)
        self._evaluator, self._values = setting(witness, 128, thorough=True)
        self._world = self._evaluator.world
        self._world.candidates.update(INNER_NUMBERS)
        self._sample, self._body = open_binder(confidence.event)
        over = confidence.distribution
        parts = over.args if is_sample(over) else [over]
        self._source, *size = (self._evaluator.value(part, self._values) for part in parts)
        self._size: int | None = size[0] if size else None
        self.by_type = bool(size) and size[0] > 1 and is_symmetric(confidence.event, over.args[1])
        points = len(self._source.weighted)
        if self.by_type:
            self.is_large = count_types(size[0], points) * max(points, 8) > 8 * MOST_TYPES or size[0] > MOST_TYPES
        else:
            self.is_large = (size[0] if size else 1) * math.log(points) > math.log(MOST_SAMPLES)
        bound = [part.args[0].type.args[0] for part in subterms(self._body) if part.head is FORALL]
        self.only_searches = any(self._world.size(type_) == math.inf for type_ in bound)
        self.law = floated(self._source)
        question = Question((*self._values, self._sample), (), self._body)
        plain = World(self._world.carriers, INNER_NUMBERS)
        self.event = Event(question, plain, tuple(map(floated, self._values.values())), self.law.outcomes)

    def add_up(self) -> Count:
        if self.by_type:
            columns = all_types(self._size or 0, len(self.law.outcomes))
            weights = chances(self.law, columns)[0]
        else:
            columns = self._evaluator.value(self._confidence.distribution, self._values).weighted
            weights = np.array([floated(mass) for _, mass in columns])
        count = Count(len(weights))
        try:
            margins = self._screen(columns, weights, count)
            suspects, others = (np.flatnonzero(mask) for mask in (margins > 0, ~(margins > 0)))
            # Without an exact figure in reach, there is no point in showing where the claim holds.
            fits = self._search.budget or count.total <= MOST_CONFIRMED
            order = [*suspects[np.argsort(-weights[suspects], kind="stable")], *(others if fits else ())]
            self._confirm(columns, order if self._search.budget else order[:MOST_CONFIRMED], margins, count)
        except KeyboardInterrupt:
            count.interrupted = True
        return count

    def simulate(self, draws: int) -> Count:
        if (self._size or 1) > (10**15 if self.by_type else MOST_DRAWN_POINTS // draws):
            raise TooMany("a sample too large to simulate")
        generator, masses = np.random.default_rng(self._search.seed), self.law.masses[:, 0, 0]
        count, masses = Count(draws), masses / masses.sum()
        columns: Value
        if self.by_type:
            columns = generator.multinomial(self._size or 0, masses, draws).T
        else:
            picks = (generator.choice(len(masses), self._size or 1, p=masses) for _ in range(draws))
            drawn = (tuple(self._source.weighted[k][0] for k in pick) for pick in picks)
            columns = ((points[0] if self._size is None else Sample(points), None) for points in drawn)
        try:
            self._screen(columns, np.full(draws, 1 / draws), count)
        except KeyboardInterrupt:
            count.interrupted = True
        return count

    def _screen(self, columns: Value, weights: Reals, count: Count) -> Reals:
        margins = np.full(count.total, np.nan)

        def note(places: Reals) -> None:
            count.suspects += int(np.sum(margins[places] > 0))
            count.estimate += float(weights[places][margins[places] > 0].sum())

        with closing(self._margins(columns, count.total)) as parts:
            for part in parts:
                places = slice(count.screened, count.screened + len(part))
                margins[places], count.screened = part, places.stop
                note(places)
                self._report(f"screened {count.screened:,} of {count.total:,}")
                if time.monotonic() > self._deadline:
                    return margins
        if self.by_type and count.total > _REFINED:
            near = np.argsort(np.where(margins <= 0, -margins, np.inf), kind="stable")[:_REFINED]
            near = near[margins[near] <= 0]
            with suppress(Unsupported):
                margins[near] = screen_types(self.event, Effort.REFINED, columns[:, near]) if len(near) else 0
                note(near)
        return margins

    def _margins(self, columns: Value, total: int) -> Generator[Reals, None, None]:
        if not self.by_type:
            yield from (np.array([self._one_margin(outcome)]) for outcome, _ in columns)
            return
        work = partial(screen_types, self.event, Effort.REFINED if total <= _REFINED else Effort.TILTS)
        can_travel = total > _TASK and not any(map(holds_code, self._values.values()))
        parts = [columns[:, start : start + _TASK] for start in range(0, total, _TASK)]
        try:
            yield from (margins for _, margins in in_order(work, parts, self._search if can_travel else Search()))
        except Unsupported:
            yield from (np.array([self._one_margin(self._exact(columns, k)[0])]) for k in range(min(total, _REFINED)))

    def _one_margin(self, outcome: Value) -> float:
        with suppress(Unsupported):
            return float(np.max(_margin(self.event, Screen(self.event.world, Effort.REFINED), floated(outcome))))
        return 1.0 if self._truth(outcome) is False else -1.0

    def _exact(self, columns: Value, index: int) -> tuple[Value, Number]:
        if not self.by_type:
            return tuple(columns[index])
        with self._evaluator.arithmetic.working():
            return self._evaluator.operations.tally(self._source, [int(k) for k in columns[:, index]])

    def _confirm(self, columns: Value, order: Sequence[int], margins: Reals, count: Count) -> None:
        for start in range(0, len(order), 256):
            batch = order[start : start + 256]
            self._renew()
            worst = self._worst(columns, batch) if self.by_type and margins[batch[0]] > 0 else []
            for position, index in enumerate(batch):
                outcome, mass = self._exact(columns, index)
                found = worst if self.by_type else self._worst(columns, [index])
                shown = len(count.failures) < _SHOWN
                truth = self._settle(
                    outcome, found if margins[index] > 0 else [], position if self.by_type else 0, shown
                )
                with self._evaluator.arithmetic.working():
                    total = self._evaluator.arithmetic.total
                    if truth is False:
                        count.failure_mass, count.failing = total([count.failure_mass, mass]), count.failing + 1
                    elif truth:
                        count.holding_mass, count.holding = total([count.holding_mass, mass]), count.holding + 1
                if truth is False and shown:
                    values = {**self._values, self._sample: outcome}
                    count.failures.append(failure_at(self._evaluator, self._body, values, (self._sample,), mass)[0])
            self._report(f"confirmed {count.failing + count.holding:,} of {len(order):,}")
            if time.monotonic() > self._deadline:
                return

    def _worst(self, columns: Value, batch: Sequence[int]) -> list[Found]:
        found: list[Found] = []
        sample = Tallies(self.event.points, columns[:, None, batch] * 1.0) if self.by_type else columns[batch[0]][0]
        with suppress(Unsupported):
            _margin(
                self.event, Screen(self.event.world, Effort.REFINED, found), sample if self.by_type else floated(sample)
            )
        return found

    def _settle(self, outcome: Value, worst: list[Found], column: int, for_reading: bool) -> bool | None:
        """A posterior that will be shown is rounded as far as it can be."""
        for rung in range(RUNGS) if for_reading and worst else [RUNGS - 1]:
            offered: dict[Type, list[Value]] = {found.type_: [] for found in worst if found.type_}
            for found in worst:
                assert found.posterior is not None and found.type_ is not None
                masses = found.posterior.masses[:, 0, min(column, found.posterior.masses.shape[2] - 1)]
                offered[found.type_].append(as_distribution(found.posterior.outcomes, masses, rung))
            self._world.candidates.update(offered)
            if for_reading:
                self._renew()  # or it would remember the answer for the last rounding
            if (truth := self._truth(outcome)) is not None:
                return truth
        return None

    def _truth(self, outcome: Value) -> bool | None:
        try:
            return self._evaluator.truth(self._body, {**self._values, self._sample: outcome}, (self._sample,))
        except Exhausted:
            self._renew()
            return None

    def _renew(self) -> None:
        """An evaluator remembers every sample that it has seen."""
        old = self._evaluator
        self._evaluator = Evaluator(self._world, old.arithmetic, self._witness.tries, thorough=True)
        self._evaluator.elements = old.elements

    def _report(self, text: str) -> None:
        if self._search.progress:
            self._search.progress(text)
