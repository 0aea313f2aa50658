"""A certified 50-digit upper inverse beside SciPy's `brentq` and mpmath's `findroot`; and the start of `value`.

The goals: at most 1.5 times `brentq`; at least 8 times faster than `findroot`; and done before `import sympy` is.
"""

import math
import random
import statistics
import sys
import time

import mpmath
from scipy.optimize import brentq
from timing import MACHINE, PBVERIFY, measure

import pbverify


def with_brentq(q: float, c: float) -> float:
    return brentq(lambda p: q * math.log(q / p) + (1 - q) * math.log((1 - q) / (1 - p)) - c, q, 1 - 1e-15)


def with_findroot(q: float, c: float) -> mpmath.mpf:
    """From Pinsker's bound, which is a good start on these inputs."""
    q, c = mpmath.mpf(q), mpmath.mpf(c)
    start = q + mpmath.sqrt(c / 2)
    return mpmath.findroot(
        lambda p: q * mpmath.log(q / p) + (1 - q) * mpmath.log((1 - q) / (1 - p)) - c, (start, start - c / 100)
    )


def main() -> None:
    mpmath.mp.dps, draw = 50, random.Random(0)
    inputs = [(draw.uniform(0.01, 0.5), 10 ** draw.uniform(-4, -0.7)) for _ in range(300)]
    ways = {
        "pbverify": pbverify.kl_inverse_upper,
        "pbverify, and its ends as mpmath numbers": lambda q, c: pbverify.kl_inverse_upper(q, c).upper,
        "brentq": with_brentq,
        "findroot": with_findroot,
    }
    assert all(abs(with_findroot(*x) - pbverify.kl_inverse_upper(*x).upper) < 1e-45 for x in inputs)
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(15):  # in turn, so that a busy spell slows them all
        for name, way in ways.items():
            start = time.perf_counter()
            for q, c in inputs:
                way(q, c)
            times[name].append((time.perf_counter() - start) / len(inputs) * 1e6)
    median = {name: statistics.median(runs) for name, runs in times.items()}
    print(MACHINE)
    for name, micro in median.items():
        ratios = f"{micro / median['brentq']:7.2f} x brentq{median['findroot'] / micro:7.1f} x faster than findroot"
        print(f"{name:<42}{micro:7.1f} µs{ratios}")
    commands = [*PBVERIFY, "value", "kl_inverse_upper", "q=0.1", "c=0.1"], [sys.executable, "-c", "import sympy"]
    value, baseline = map(
        statistics.median, zip(*[[measure(c).seconds for c in commands] for _ in range(11)], strict=True)
    )
    print(f"pbverify value: {value:.2f} s; import sympy: {baseline:.2f} s")


if __name__ == "__main__":
    main()
