"""A cold `pbverify check` of the library, beside `python -c "import sympy, z3"`, in one run.

The goal: within 20 times the baseline, in under 500 MB. Needs a POSIX system, for the memory figure.
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import time

BASELINE = [sys.executable, "-c", "import sympy, z3"]
CHECK = [sys.executable, "-m", "pbverify", "check"]


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds and peak megabytes, in a new process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"`{' '.join(command[1:])}` failed, so there is nothing to time")
    return seconds, usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 10**6 / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    measure(BASELINE)  # so that neither command pays for a cold disk
    baselines, checks = [], []
    for _ in range(rounds):  # in turn, so that a busy spell slows both
        baselines += [measure(BASELINE) for _ in range(3)]
        checks.append(measure(CHECK))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {rounds} rounds")
    medians = []
    for name, runs in (("import sympy, z3", baselines), ("pbverify check", checks)):
        times = [seconds for seconds, _ in runs]
        medians.append(statistics.median(times))
        peak = max(megabytes for _, megabytes in runs)
        print(f"{name:<18}median {medians[-1]:.2f} s ({min(times):.2f} to {max(times):.2f}), peak {peak:.0f} MB")
    print(f"ratio {medians[1] / medians[0]:.1f} (goal: at most 20, and under 500 MB)")


if __name__ == "__main__":
    main()
