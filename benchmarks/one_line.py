"""`prove` and `judge` on every case in tests/cases/, each in a new process, beside `python -c "import sympy, z3"`.

The goals: any `prove` within 10 s, any `judge` within 30 s, and a median under 3 s.
"""

import json
import statistics
from pathlib import Path

from timing import BASELINE, MACHINE, PBVERIFY, measure

CASES = Path(__file__).parents[1] / "tests" / "cases"


def main() -> None:
    print(MACHINE)
    for command, file, goal in (("prove", "inequalities.txt", 10), ("judge", "bounds.txt", 30)):
        times, baselines, missed = {}, [], []
        for line in (CASES / file).read_text(encoding="utf-8").splitlines()[1:]:
            expected, formula, *assumptions = line.split(" | ")
            options = [f"--assume={assumption}" for assumption in assumptions]
            run = measure([*PBVERIFY, command, formula, *options, "--json"], may_find=True)
            times[line] = run.seconds
            missed += [line] * (json.loads(run.output)["statement"] != expected.replace("undefined", "undecided"))
            baselines += [measure(BASELINE).seconds] if len(times) % 10 == 1 else []
        slowest = max(times, key=times.__getitem__)
        print(f"{command}: {len(times)} cases, {len(missed)} without their answer {missed or ''}")
        print(f"  median {statistics.median(times.values()):.2f} s; baseline {statistics.median(baselines):.2f} s")
        print(f"  slowest {times[slowest]:.2f} s (goal: {goal} s): {slowest}")


if __name__ == "__main__":
    main()
