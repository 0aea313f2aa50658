"""A cold `pbverify check` of the library, beside `python -c "import sympy, z3"`, in one run.

The goal: within 20 times the baseline, in under 500 MB.
"""

import argparse
import statistics

from timing import BASELINE, MACHINE, PBVERIFY, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    measure(BASELINE)  # so that neither command pays for a cold disk
    baselines, checks = [], []
    for _ in range(rounds):  # in turn, so that a busy spell slows both
        baselines += [measure(BASELINE) for _ in range(3)]
        checks.append(measure([*PBVERIFY, "check"]))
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
