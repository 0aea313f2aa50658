"""Random finite worlds for a claim, worked out from its parsed statement.

The types of the parameters say what to draw, and the hypotheses steer the draw. Every choice leans toward
its edges: zero masses, point masses, ties, the ends of a range, n = 1.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Protocol

from flint import fmpq

from ...kernel import symbols as s
from ...kernel.terms import Kind, Term, subterms
from ...kernel.types import BOOL, NAT, REAL, Type
from ...logic.formulas import as_confidence, formulas_of, is_sample, strip, type_variables_in
from ...numerics.arithmetic import ONE, Undefined, rational
from ...worlds.cases import ByFirstPoint, Case, Constant, Curve, Listed, Range, Step, carriers_for, range_of
from ...worlds.evaluate import Evaluator
from ...worlds.values import Distribution, Sample, Table, Value, World, show_value

_SIZES = (2, 3, 1, 2, 4)
_SMALL_COUNTS = (1, 2, 3, 0, 4, 5)
_SMALL_SAMPLES = (4, 1, 2, 3, 6)
_LARGE_SAMPLES = (20, 50)
_MOST_LISTED = 100
_UNIT_INTERVAL = "1/2 0 1 1/4 3/4 1/10 9/10 1/3 1/20 99/100"
_FURTHER_OUT = "6 2 10 4 3 3/2 30 -1 -1/2 -4"
_ATTEMPTS = 5
_CANDIDATES = 3


Pick = Callable[[Sequence[Any]], Any]  # takes one of the options, of which the simplest come first


class Statement(Protocol):
    """A claim, or a step of a proof with what is assumed there."""

    @property
    def parameters(self) -> Sequence[Term]: ...
    @property
    def hypotheses(self) -> Sequence[Term]: ...
    @property
    def conclusion(self) -> Term: ...
    @property
    def statement(self) -> Term: ...


@dataclass(frozen=True)
class OfSample:
    """A function of a sample. It reads the points that there are, up to eight."""

    values: tuple[Value, ...]
    points: tuple[Value, ...]

    def __call__(self, sample: Value) -> Value:
        code = 0
        try:
            for index in range(8):
                code += (index + 1) * self.points.index(sample(index))
        except Undefined:
            pass
        return self.values[code % len(self.values)]

    def __str__(self) -> str:
        return f"one of {show_value(self.values)}, by the sample"


def generate(pick: Pick, claim: Statement, many_samples: bool = False, writable: bool = False) -> Case:
    """A finite world, with a value for each parameter of the claim. It usually meets the hypotheses.

    With `many_samples`, a claim "with probability ..." gets a world with too many samples to list.
    With `writable`, a function of a sample reads only its first point, so that a witness can state it.
    """
    sizes = [size for size in _SIZES if size > 1 or not many_samples]
    carriers = carriers_for(claim.statement, {type_: pick(sizes) for type_ in type_variables_in(claim.statement)})
    candidates: dict[Type, list[Value]] = {
        NAT: list(range(6)),
        REAL: [rational(x) for x in [*_reals((None, None))[:10], 2, 3, 4, 5]],
    }
    world = World(carriers, candidates)  # type: ignore[arg-type]
    for type_ in _quantified_types(claim.statement):
        if type_ not in candidates and world.size(type_) == float("inf"):
            candidates[type_] = [_value(pick, type_, world, _reals((None, None))) for _ in range(_CANDIDATES)]
    evaluator = Evaluator(world, credulous=True)
    values: dict[Term, Value] = {}
    met = all(evaluator.truth(hypothesis, {}) for hypothesis in claim.hypotheses if not hypothesis.free)
    for parameter in claim.parameters:
        due = [h for h in claim.hypotheses if parameter in h.free and h.free <= {*values, parameter}]
        # If chance does not meet a hypothesis such as f = g or f <= g, a copy of an earlier value may.
        for copy in [None] * _ATTEMPTS + [value for other, value in values.items() if other.type == parameter.type]:
            if copy is not None:
                values[parameter] = copy
            else:
                steered = _sampling(pick, parameter, claim, world, many_samples)
                values[parameter] = _parameter(pick, parameter, due, evaluator, values) if steered is None else steered
            if writable and isinstance(drawn := values[parameter], OfSample):
                values[parameter] = ByFirstPoint(Table(tuple((z, drawn(Sample((z,)))) for z in drawn.points)))
            if all(evaluator.truth(hypothesis, values) for hypothesis in due):
                break
        else:
            met = False
            break
        candidates.setdefault(parameter.type, []).append(values[parameter])
    return Case(world, values, met, pick(range(1000)))


def _sampling(pick: Pick, parameter: Term, claim: Statement, world: World, many_samples: bool) -> Value | None:
    """For the D and the n of a claim about `S ~ D^n`."""
    confidence = as_confidence(claim.conclusion)
    if confidence is None or not is_sample(confidence.distribution):
        # A draw in two stages is listed in full, so its samples must be short.
        return (
            pick((1, 2)) if confidence and parameter.type == NAT and parameter in confidence.distribution.free else None
        )
    source, size = confidence.distribution.args
    if parameter == size:
        return pick(_LARGE_SAMPLES if many_samples else _SMALL_SAMPLES)
    if parameter == source and many_samples and world.size(source.type.args[0]) <= _MOST_LISTED:
        points = world.every(source.type.args[0])
        return _normalized(points, [pick((1, 2, 9)) for _ in points])
    return None


def _parameter(
    pick: Pick, parameter: Term, due: Sequence[Term], evaluator: Evaluator, values: dict[Term, Value]
) -> Value:
    world, type_ = evaluator.world, parameter.type

    def allowed(options: Sequence[Value]) -> list[Value]:
        fits = [x for x in options if all(evaluator.truth(h, {**values, parameter: x}) for h in due)]
        return fits or list(options)

    for samples in [part.args[0] for h in due for part in h.args if part.head is s.MASS and is_sample(part.args[0])]:
        # A function drawn at random would never be known to meet `S in D^n`.
        if samples.type.args[0] == type_ and parameter not in samples.free:
            source, size = (evaluator.value(part, values) for part in samples.args)
            return Sample(tuple(pick(source.weighted)[0] for _ in range(size)))
    if type_ == REAL:
        return pick(allowed([rational(x) for x in _reals(range_of(parameter, due))]))
    if world.size(type_) <= _MOST_LISTED:
        return pick(allowed(world.every(type_)))
    if type_.is_dist and world.size(type_.args[0]) <= _MOST_LISTED:
        # A condition such as Q << P or Q(A) = 1 holds just where it holds for each point mass.
        vertices = allowed([Distribution(((x, ONE),)) for x in world.every(type_.args[0])])
        return _distribution(pick, [vertex.weighted[0][0] for vertex in vertices])
    low, high = range_of(parameter, due)
    reals = _reals((low, high))
    if low is not None and high is not None and pick((True, False)):
        reals = [low, high]  # a bounded loss varies most, and tests a bound hardest, at its ends
    elif (named := _numbers_in(due)) and pick((True, False)):
        reals = named  # as for a function whose values must be 1 or -1
    return _value(pick, type_, world, reals)


def _numbers_in(formulas: Sequence[Term]) -> list[Fraction]:
    parts = [part for formula in formulas for part in subterms(formula) if part.kind is Kind.NUMBER]
    return list(dict.fromkeys(sign * part.head for part in parts for sign in (1, -1)))


def _value(pick: Pick, type_: Type, world: World, reals: Sequence[Fraction]) -> Value:
    def several(of: Type) -> tuple[Value, ...]:
        return tuple(_value(pick, of, world, reals) for _ in range(pick((2, 3, 1))))

    if type_ == REAL:
        return rational(pick(reals))
    if type_ == NAT:
        return pick(_SMALL_COUNTS)
    if type_ == BOOL or type_.is_variable:
        return pick([True, True, False] if type_ == BOOL else world.carriers[type_])
    if type_.is_pair:
        return tuple(_value(pick, part, world, reals) for part in type_.args)
    domain = type_.args[0]
    if type_.is_dist:
        return _distribution(pick, world.every(domain) if world.size(domain) <= _MOST_LISTED else several(domain))
    if world.size(domain) <= _MOST_LISTED:
        return Table(tuple((x, _value(pick, type_.args[1], world, reals)) for x in world.every(domain)))
    if domain == NAT:
        return Listed(several(type_.args[1]))
    if domain.is_function and domain.args[0] == NAT and world.size(domain.args[1]) <= _MOST_LISTED:
        return OfSample(several(type_.args[1]), tuple(world.every(domain.args[1])))
    if type_.args == (REAL, REAL):
        return Curve.shifted(pick(range(Curve.SHAPES)), pick(reals))
    if domain == REAL and type_.args[1].args in ((REAL, REAL), (REAL, BOOL)) and type_.args[1].is_function:
        return pick(Curve.on_the_plane(type_.args[1].args[1]))
    if domain == REAL:
        return Step(rational(pick(_reals((None, None)))), *(several(type_.args[1]) * 2)[:2])
    return Constant(_value(pick, type_.args[1], world, reals))


def _distribution(pick: Pick, outcomes: Sequence[Value]) -> Distribution:
    # Equal masses make ties; masses of 0 and 1 make point masses and uniform distributions on a part.
    palette = pick([(1,), (0, 1), (1, 0, 2, 3, 9, 99), (0, 0, 1)])
    weights = [pick(palette) for _ in outcomes]
    weights[0] += not any(weights)
    return _normalized(outcomes, weights)


def _normalized(outcomes: Sequence[Value], weights: Sequence[int]) -> Distribution:
    return Distribution(tuple((x, fmpq(w, sum(weights))) for x, w in zip(outcomes, weights, strict=True) if w))


@cache
def _reals(limits: Range) -> list[Fraction]:
    low, high = limits
    unit, further = ([Fraction(x) for x in text.split()] for text in (_UNIT_INTERVAL, _FURTHER_OUT))
    if low is not None and high is not None:
        return [low + (high - low) * x for x in unit]
    mixed = [x for pair in zip(further, unit, strict=True) for x in pair]
    if low is not None:
        return [low + x for x in mixed if x >= 0]
    return mixed[::-1] if high is None else [high - x for x in mixed if x >= 0]


def _quantified_types(statement: Term) -> list[Type]:
    premises, conclusion = strip(statement)
    parts = [part for formula in [conclusion, *formulas_of(premises)] for part in subterms(formula)]
    return list(dict.fromkeys(part.args[0].type.args[0] for part in parts if part.head is s.FORALL))
