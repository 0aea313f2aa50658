"""The whole library cold; a user's short file once the library is cached; and a proof ten times the usual length.

The goals: under 60 s; within 4 times `python -c "import sympy, z3"`; and time that grows about linearly.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

from timing import BASELINE, MACHINE, PBVERIFY, measure

import pbverify

SHORT_FILE = """use seeger
theorem small_risk
  fix P, 0 < delta < 1
  with probability 1 - delta over S, for all Q << P:
    R(Q) <= 2*Rhat(Q, S) + 2*(KL(Q, P) + log(2*sqrt(n)/delta))/n
proof
  on the event good: by seeger_event
    fix Q << P
    conclude by analysis, good[Q = Q]
qed
"""


def long_proof(steps: int, shift: int) -> str:
    """Each step is a new instance of the change of measure, so none is remembered from another."""
    line = "  have E[h ~ Q]({0}*R(h)) <= KL(Q, P) + log(E[h ~ P](exp({0}*R(h))))  by change_of_measure\n"
    body = "".join(line.format(f"{shift + k}/7") for k in range(steps))
    return f"use learning\ntheorem long\n  fix P, Q << P\n  R(Q) <= 1\nproof\n{body}  conclude by risk_range\nqed\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PBVERIFY_CACHE"] = folder
        cold = measure([*PBVERIFY, "check"])
        path = Path(folder, "short.proof")
        path.write_text(SHORT_FILE, encoding="utf-8")
        pairs = [(measure(BASELINE).seconds, measure([*PBVERIFY, "check", str(path)]).seconds) for _ in range(7)]
        baseline, warm = map(statistics.median, zip(*pairs, strict=True))
        times = []
        for steps, shift in ((10, 1), (10, 100), (100, 1000)):  # the first only loads the library
            start = time.perf_counter()
            assert pbverify.check_text(long_proof(steps, shift)).ok
            times.append(time.perf_counter() - start)
    print(MACHINE)
    print(f"the whole library, cold: {cold.seconds:.1f} s, peak {cold.megabytes:.0f} MB (goal: under 60 s)")
    print(f"a short file, cached: {warm:.2f} s; baseline {baseline:.2f} s; ratio {warm / baseline:.1f} (goal: 4)")
    print(f"10 steps: {times[1]:.2f} s; 100 steps: {times[2]:.2f} s; ratio {times[2] / times[1]:.1f} (goal: about 10)")


if __name__ == "__main__":
    main()
