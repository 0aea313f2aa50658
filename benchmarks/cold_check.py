"""`pbverify check` of the two lecture notes, with no cache, beside `python -c "import sympy, z3"`, in one run.

The goal: within 20 times the baseline, in under 500 MB.
"""

import argparse
import os
import statistics
from pathlib import Path

from timing import BASELINE, MACHINE, PBVERIFY, measure

_PARTS = "classification localization pitfalls/late_choices.proof pitfalls/overclaims.proof pitfalls/voting.proof"
NOTES = [str(Path(__file__).parents[1] / "proofs" / part) for part in _PARTS.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    os.environ["PBVERIFY_CACHE"] = ""
    measure(BASELINE)  # so that neither command pays for a cold disk
    baselines, checks = [], []
    for _ in range(rounds):  # in turn, so that a busy spell slows both
        baselines += [measure(BASELINE) for _ in range(3)]
        checks.append(measure([*PBVERIFY, "check", *NOTES]))
    print(f"{MACHINE}, {rounds} rounds")
    medians = []
    for name, runs in (("import sympy, z3", baselines), ("pbverify check", checks)):
        times = [run.seconds for run in runs]
        medians.append(statistics.median(times))
        peak = max(run.megabytes for run in runs)
        print(f"{name:<18}median {medians[-1]:.2f} s ({min(times):.2f} to {max(times):.2f}), peak {peak:.0f} MB")
    print(f"ratio {medians[1] / medians[0]:.1f} (goal: at most 20, and under 500 MB)")


if __name__ == "__main__":
    main()
