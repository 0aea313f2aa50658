"""Screens the square-root bound on 8 hypotheses and 1,004,731 types of sample, beside a plain Python loop.

Both try the same posteriors on each type: the point masses, the prior and nine tilts. The loop has the bound written
into it; the product works from the parsed statement. The goal: 30 times faster, in under 1 GB.
"""

import math
import random
import tempfile
import time
from pathlib import Path

from timing import MACHINE, PBVERIFY, measure

from pbverify.base.options import Search
from pbverify.checker.run import open_run
from pbverify.logic.formulas import as_confidence
from pbverify.questions.coverage import read_world
from pbverify.screening.batches import all_types, chances
from pbverify.screening.worst import DOUBLINGS, FIRST_TILT, Effort
from pbverify.search.coverage import Counter, screen_types
from pbverify.worlds.symmetry import types

NAME, N, DELTA = "square_root_bound_as_printed", 180, 0.5
DATA = [0.4, 0.3, 0.2, 0.1]
PRIOR = [0.125] * 8
_GENERATOR = random.Random(0)
LOSSES = [[_GENERATOR.choice([0, 0.5, 1]) for _ in DATA] for _ in PRIOR]


def world_text() -> str:
    def table(prefix: str, values: list) -> str:
        return "{" + ", ".join(f"{prefix}{k}: {value}" for k, value in enumerate(values)) + "}"

    return (
        f"type H = {{{', '.join(f'h{k}' for k in range(8))}}}\ntype Z = {{z0, z1, z2, z3}}\n"
        f"let D = dist{table('z', DATA)}\nlet P = dist{table('h', PRIOR)}\n"
        f"let loss = {table('h', [table('z', row) for row in LOSSES])}\nlet n = {N}\nlet delta = {DELTA}\n"
    )


def plain_loop() -> float:
    risks = [sum(p * x for p, x in zip(DATA, row, strict=True)) for row in LOSSES]
    confidence, total = math.log(1 / DELTA), 0.0

    def margin(gap: float, divergence: float) -> float:
        return gap - math.sqrt((divergence + confidence) / (2 * N))

    for counts in types(N, len(DATA)):
        gaps = [
            r - sum(c * x for c, x in zip(counts, row, strict=True)) / N for r, row in zip(risks, LOSSES, strict=True)
        ]
        worst = max(margin(gap, -math.log(p)) for gap, p in zip(gaps, PRIOR, strict=True))
        worst = max(worst, margin(sum(p * gap for p, gap in zip(PRIOR, gaps, strict=True)), 0))
        top = max(gaps)
        spread = top - min(gaps) + 1e-300
        gains = [(gap - top) / spread for gap in gaps]
        for k in range(DOUBLINGS):
            tau = FIRST_TILT * 2**k
            masses = [p * math.exp(tau * gain) for p, gain in zip(PRIOR, gains, strict=True)]
            size = sum(masses)
            gain = sum(m * g for m, g in zip(masses, gains, strict=True)) / size
            worst = max(worst, margin(top + spread * gain, max(0, tau * gain - math.log(size))))
        if worst > 0:
            logs = sum(c * math.log(p) - math.lgamma(c + 1) for c, p in zip(counts, DATA, strict=True))
            total += math.exp(math.lgamma(N + 1) + logs)
    return total


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, open_run() as run:
        path = Path(folder, "world.proof")
        path.write_text(world_text(), encoding="utf-8")
        witness = read_world(run, NAME, path, [])
        counter = Counter(witness, as_confidence(witness.claim.conclusion), Search())
        start = time.perf_counter()
        counts = all_types(N, len(DATA))
        screened = chances(counter.law, counts)[0][screen_types(counter.event, Effort.TILTS, counts) > 0].sum()
        fast = time.perf_counter() - start
        whole = measure([*PBVERIFY, "coverage", NAME, str(path)])
    start = time.perf_counter()
    looped = plain_loop()
    slow = time.perf_counter() - start
    print(f"{MACHINE}, {counts.shape[1]:,} types, one process")
    print(f"plain loop  {slow:6.2f} s, failure probability {looped:.9f}")
    print(f"screening   {fast:6.2f} s, failure probability {screened:.9f}")
    print(f"ratio {slow / fast:.0f} (goal: at least 30)")
    print(f"the whole command, with refinement and confirmation: {whole.seconds:.1f} s, peak {whole.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
