"""How soon a short command is over, beside `python -c "import sympy, z3"`, in one run.

Both sides must have their bytecode compiled, as pip leaves them by default.
"""

import os
import re
import statistics
import tempfile
from pathlib import Path

from timing import BASELINE, MACHINE, PBVERIFY, measure

MCALLESTER = ["judge", "Rhat + sqrt((KL + log(2*sqrt(n)/delta))/(2*n))"]
SEEGER = ["value", "seeger", "risk=0.1", "kl=5", "n=1000", "delta=0.05"]
ROUNDS = 9


def main() -> None:
    readme = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        short = Path(folder, "short.proof")
        short.write_text(re.findall(r"```proof\n(.*?)```", readme, re.DOTALL)[0], "utf-8")
        goals = {
            "judge McAllester's bound, with an empty cache": (MCALLESTER, 3),
            "the same, again": (MCALLESTER, 1.6),
            "check the README's short file": (["check", str(short)], 1.2),
            "value seeger": (SEEGER, 0.6),
        }
        baselines, times = [], {name: [] for name in goals}
        for turn in range(ROUNDS):  # in turn, so that a busy spell slows both
            os.environ["PBVERIFY_CACHE"] = str(Path(folder, str(turn)))
            baselines.append(measure(BASELINE).seconds)
            for name, (words, _) in goals.items():
                times[name].append(measure([*PBVERIFY, *words]).seconds)
    baseline = statistics.median(baselines)
    print(f"{MACHINE}; baseline {baseline:.2f} s; medians of {ROUNDS}")
    for name, (_, goal) in goals.items():
        median = statistics.median(times[name])
        print(f"{name}: {median:.2f} s, ratio {median / baseline:.2f} (goal: {goal})")


if __name__ == "__main__":
    main()
