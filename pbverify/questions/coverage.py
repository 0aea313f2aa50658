"""`coverage`: how often a claim fails in one finite world."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from flint import fmpq

from ..base.files import PathLike
from ..base.options import FORMAT_VERSION, Search
from ..base.source import InputError, read_source
from ..base.verdicts import CoverageKind, StatementVerdict
from ..checker.run import Run, open_run
from ..kernel import symbols as s
from ..language.doubts import about_claim
from ..language.module import claim_named, with_all_used
from ..language.syntax.blocks import Block
from ..language.syntax.parser import parse_lines
from ..language.worlds import Witness, witness_for
from ..logic.formulas import Confidence, as_confidence
from ..numerics.arithmetic import Number, Undefined
from ..numerics.binomial import interval
from ..numerics.decimals import bounds_of, to_decimal
from ..search.coverage import Count, Counter
from ..worlds.evaluate import Exhausted
from ..worlds.values import show_value
from ..worlds.witnesses import Failure, failing_outcomes, failure_probability, setting, unmet_hypothesis

DRAWS, DRAWS_ONE_BY_ONE = 20_000, 500
RISK = Fraction(1, 100)  # that a simulation's interval misses
_ONLY_FOUND = "a draw counts as failing only if the search finds where it fails, so the true figure may be higher"
_WORLD_LINES = ("carrier", "let", "try", "coins")


@dataclass(frozen=True)
class Coverage:
    name: str
    statement: StatementVerdict  # refuted, or else undecided: one world proves nothing
    kind: CoverageKind
    failure_probability: str
    lower: str
    upper: str  # for a simulation these two are its interval; otherwise they are certain
    allowed_probability: str
    exceeds: bool  # whether `lower` is above what the claim allows
    estimate: str | None = None  # from floating point, over all that was screened
    confidence: str | None = None
    seed: int | None = None
    unit: str = "samples"  # what the three counts count: samples, types or draws
    total: int = 0
    screened: int = 0
    failing: int = 0
    failures: tuple[Failure, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.exceeds and self.screened == self.total

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": self.ok, **asdict(self), "exact": self.kind == "exact"}


def coverage(
    name: str, world: PathLike, *paths: PathLike, simulate: int | None = None, search: Search | None = None
) -> Coverage:
    """The probability that the claim `name`, of the library or of `paths`, fails in the world of the file `world`.

    `simulate` asks for that many random samples even where all could be added up.
    """
    if simulate is not None and not 1 <= simulate <= 10**7:
        raise InputError("a simulation takes from 1 to 10,000,000 draws")
    with open_run(search) as run:
        witness = read_world(run, name, Path(world), paths)
        confidence = as_confidence(witness.claim.in_worlds.conclusion)
        if confidence is None:
            raise InputError(f"`{name}` is not one claim `with probability ...`", witness.claim.span)
        try:
            unmet = unmet_hypothesis(witness, 128)
            if unmet and unmet[1] is False:
                raise InputError(unmet[0], witness.span)
            found = _measure(witness, confidence, simulate, run.search)
        except Undefined as error:
            raise InputError(f"`{name}` cannot be evaluated in this world: it meets {error}", witness.span) from None
        except Exhausted:
            raise InputError("this world is too large to evaluate", witness.span) from None
        is_refuted = found.exceeds and found.kind != "simulated" and not unmet
        warnings = (*found.warnings, *(unmet or ())[:1], *about_claim(witness.claim), *witness.warnings)
        return replace(found, statement="refuted" if is_refuted else "undecided", warnings=warnings)


def _measure(witness: Witness, confidence: Confidence, simulate: int | None, search: Search) -> Coverage:
    evaluator, values = setting(witness, 512)
    allowed = evaluator.value(s.SUB(s.ONE, confidence.level), values)

    def report(
        kind: CoverageKind, figure: str, lower: Fraction, upper: Fraction, count: Count, **more: Any
    ) -> Coverage:
        cause = "it was interrupted" if count.interrupted else "its time was up"
        warnings = (f"it stopped early: {cause}",) if count.interrupted or count.screened < count.total else ()
        return Coverage(
            witness.claim.name, "undecided", kind, figure, to_decimal(lower, 12, "down"), to_decimal(upper, 12, "up"),
            show_value(allowed), lower > bounds_of(allowed).upper, total=count.total, screened=count.screened,
            failures=tuple(count.failures), warnings=warnings, **more,
        )  # fmt: skip

    if witness.coins and simulate:
        raise InputError("a world of `coins` is summed by symmetry, and cannot be simulated", witness.span)
    if witness.coins:
        failing = failing_outcomes(evaluator, confidence, values)
        lower = bounds_of(failure_probability(evaluator, failing, witness.coins)).lower
        types = len(evaluator.outcomes(confidence.distribution, confidence.event, values).weighted)
        figure, count = to_decimal(lower, 20, "down"), Count(types, types)
        return report("lower-bound", figure, lower, Fraction(1), count, unit="types", failing=len(failing))
    counter = Counter(witness, confidence, search)
    if simulate or counter.is_large:
        count = counter.simulate(simulate or (DRAWS if counter.by_type else DRAWS_ONE_BY_ONE))
        share, ends = Fraction(count.suspects, count.screened or 1), (Fraction(0), Fraction(1))
        ends = interval(count.suspects, count.screened, RISK) if count.screened else ends
        more = {"confidence": str(float(1 - RISK)), "seed": search.seed, "unit": "draws", "failing": count.suspects}
        found = report("simulated", to_decimal(share, 6), ends[0], ends[1], count, **more)
        return replace(found, warnings=(*found.warnings, _ONLY_FOUND)) if counter.only_searches else found
    count = counter.add_up()
    is_exact = count.failing + count.holding == count.total and type(count.failure_mass) is fmpq
    lower, upper = bounds_of(count.failure_mass).lower, 1 - bounds_of(count.holding_mass).lower
    more = {"estimate": f"{count.estimate:.6g}", "unit": "types" if counter.by_type else "samples"}
    figure = _figure(count.failure_mass, is_exact)
    return report("exact" if is_exact else "lower-bound", figure, lower, upper, count, failing=count.failing, **more)


def _figure(chance: Number, is_exact: bool) -> str:
    is_short = type(chance) is fmpq and chance.height_bits() < 130
    return str(chance) if is_exact or is_short else to_decimal(bounds_of(chance).lower, 20, "down")


def read_world(run: Run, name: str, path: Path, paths: Sequence[PathLike]) -> Witness:
    """The file has a `witness` for the claim, or else just the lines that would stand under one."""
    if not os.path.isfile(path):
        raise InputError("no such file", str(path))
    lines = parse_lines(read_source(path, str(path)))
    if lines and lines[0].kind in _WORLD_LINES:
        if stray := [line for line in lines if line.kind not in (*_WORLD_LINES, "note")]:
            raise stray[0].error("a world has only `type`, `let`, `try` and `coins` lines")
        claim = claim_named(name, with_all_used(run.loader.load_all(paths)))
        return witness_for(claim, Block(lines[0], lines), claim.scope)
    module = run.loader.load(path)
    witnesses = [witness for witness in module.witnesses if witness.claim.name == name]
    if not witnesses:
        others = [witness.claim.name for witness in module.witnesses]
        advice = f"; it has one for `{others[0]}`" if others else ""
        raise InputError(
            f"this file is no list of `type` and `let` lines, and has no `witness {name}`{advice}", str(path)
        )
    return witnesses[0]
