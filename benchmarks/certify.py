"""`certify` on a large matrix of 0/1 losses, beside NumPy's own load and float32 `L.T @ L`; and its growth in the rows.

The goals: within 3 times the baseline, under 1.5 GB, and time that is linear in the rows.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import MACHINE, PBVERIFY, measure

import pbverify

# In a process of its own, since a child starts with the peak memory of its parent.
MAKE = "import numpy as np; np.save({!r}, (np.random.default_rng(0).random(({}, {}), 'f4') < 0.1).astype({!r}))"
BASELINE = "import numpy as np; L = np.load({!r}).astype('f4', copy=False); L.T @ L"


def make(path: str, rows: int, columns: int, kind: str) -> None:
    subprocess.run([sys.executable, "-c", MAKE.format(path, rows, columns, kind)], check=True)


def main() -> None:
    print(MACHINE)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "losses.npy"))
        for kind, options in (("uint8", []), ("float64", []), ("uint8", ["--optimise", "vote_tandem"])):
            make(path, 100_000, 1000, kind)
            commands = [sys.executable, "-c", BASELINE.format(path)], [*PBVERIFY, "certify", path, *options]
            baselines, runs = zip(*[[measure(command) for command in commands] for _ in range(5)], strict=True)
            baseline, ours = (statistics.median(run.seconds for run in group) for group in (baselines, runs))
            ratio = f"{ours:.2f} s; baseline {baseline:.2f} s; ratio {ours / baseline:.1f}"
            print(f"100,000 x 1,000 {' '.join([kind, *options])}: {ratio}; {max(r.megabytes for r in runs):.0f} MB")
        pbverify.certify([[0]])  # reads the library
        for rows in (1000, 100_000, 1_000_000):
            make(path, rows, 100, "uint8")
            times = []
            for _ in range(5):
                start = time.perf_counter()
                pbverify.certify(path)
                times.append(time.perf_counter() - start)
            print(f"{rows:,} x 100, in one process: {statistics.median(times):.3f} s")


if __name__ == "__main__":
    main()
