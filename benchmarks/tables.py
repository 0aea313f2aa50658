"""`certify` on a real-valued CSV file beside `pandas.read_csv`, and `audit` on a table whose rows are all off.

The goals: within 3 times the baseline and under 600 MB; and 15 s and 300 MB for 1,000 rows.
"""

import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import MACHINE, PBVERIFY, measure

# In a process of its own, since a child starts with the peak memory of its parent.
MAKE = """
import numpy, pandas
losses = numpy.random.default_rng(0).random((100_000, 100))
pandas.DataFrame(losses).add_prefix("model").to_csv({!r}, index=False, float_format={!r})
"""


def certify(path: str) -> None:
    for words, form in (("17 digits", None), ("4 places", "%.4f")):
        subprocess.run([sys.executable, "-c", MAKE.format(path, form)], check=True)
        commands = [sys.executable, "-c", f"import pandas; pandas.read_csv({path!r})"], [*PBVERIFY, "certify", path]
        baselines, runs = zip(*[[measure(command) for command in commands] for _ in range(7)], strict=True)
        baseline, ours = (statistics.median(run.seconds for run in group) for group in (baselines, runs))
        ratio = f"{ours:.2f} s; baseline {baseline:.2f} s; ratio {ours / baseline:.1f}"
        print(f"100,000 x 100, {words}: {ratio}; {max(run.megabytes for run in runs):.0f} MB")


def audit(path: str) -> None:
    draw = random.Random(0)
    rows = [
        f"{draw.uniform(0.02, 0.3):.4f},{draw.uniform(1, 900):.1f},{draw.randrange(10, 70) * 1000},0.025,0.0123"
        for _ in range(1000)
    ]
    Path(path).write_text("\n".join(["risk,kl,n,delta,reported", *rows]))
    for bound in ("seeger", "seeger_xi", "mcallester"):
        run = measure([*PBVERIFY, "audit", path, "--bound", bound], may_find=True)
        print(f"audit by {bound}: {run.output.splitlines()[-1]} {run.seconds:.1f} s; {run.megabytes:.0f} MB")


if __name__ == "__main__":
    print(MACHINE)
    with tempfile.TemporaryDirectory() as folder:
        certify(str(Path(folder, "losses.csv")))
        audit(str(Path(folder, "results.csv")))
