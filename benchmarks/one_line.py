"""`prove` and `judge` on every case in tests/cases/, each in a new process, beside `python -c "import sympy, z3"`.

The goals: any `prove` within 10 s, any `judge` within 30 s, and a median of `judge` within 2.5 times the baseline.
"""

import json
import statistics
import sys
from pathlib import Path

from timing import BASELINE, MACHINE, PBVERIFY, measure

CASES = Path(__file__).parents[1] / "tests" / "cases"


def main() -> None:
    print(MACHINE)
    for command in sys.argv[1:] or ("prove", "judge"):
        file, goal = {"prove": ("inequalities.txt", 10), "judge": ("bounds.txt", 30)}[command]
        times, baselines, missed = {}, [], []
        for line in (CASES / file).read_text(encoding="utf-8").splitlines()[1:]:
            expected, formula, *assumptions = line.split(" | ")
            options = [f"--assume={assumption}" for assumption in assumptions]
            run = measure([*PBVERIFY, command, formula, *options, "--json"], may_find=True)
            times[line] = run.seconds
            if json.loads(run.output)["statement"] != expected.replace("undefined", "undecided"):
                missed.append(line)
            baselines += [measure(BASELINE).seconds] if len(times) % 4 == 1 else []
        slowest = max(times, key=times.__getitem__)
        print(f"{command}: {len(times)} cases, {len(missed)} without their answer {missed or ''}")
        median, baseline = statistics.median(times.values()), statistics.median(baselines)
        print(f"  median {median:.2f} s; baseline {baseline:.2f} s; ratio {median / baseline:.2f}")
        print(f"  slowest {times[slowest]:.2f} s (goal: {goal} s): {slowest}")


if __name__ == "__main__":
    main()
