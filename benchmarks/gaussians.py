"""`gaussian_kl` on ten million weights, to 9 digits, beside the formula in float64. The goal: within 20 times."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from timing import MACHINE

import pbverify

COUNT = 10**7


def formula(mean, std, prior_mean, prior_std):
    return np.sum(np.log(prior_std / std) + (std**2 + (mean - prior_mean) ** 2) / (2 * prior_std**2) - 0.5)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    print(MACHINE)
    normal = partial(np.random.default_rng(0).normal, size=COUNT)
    start = normal(0, 0.05)
    networks = {
        "a trained network": (start + normal(0, 0.01), 0.03 * np.exp(normal(0, 0.3)), start, np.full(COUNT, 0.03)),
        "one that has hardly moved": (start + 5e-6, 0.03 * np.exp(normal(0, 1e-6)), start, np.full(COUNT, 0.03)),
        "one prior for all weights": (start, 0.03 * np.exp(normal(0, 2)), 0.0, 0.03),
    }
    for name, arguments in networks.items():
        works = partial(formula, *arguments), partial(pbverify.gaussian_kl, *arguments, digits=9)
        baseline, ours = map(statistics.median, zip(*[map(seconds, works) for _ in range(5)], strict=True))
        print(f"{name}: {ours:.2f} s; baseline {baseline:.2f} s; ratio {ours / baseline:.1f}")
    fewer = [array[: 10**6] for array in networks["a trained network"]]
    print(f"1,000,000 weights to 50 digits: {seconds(partial(pbverify.gaussian_kl, *fewer)):.1f} s")


if __name__ == "__main__":
    main()
