"""The whole library, from its text; and a proof ten times the usual length.

The goals: at most 100 times the baseline, under 1 GB, and time that grows about linearly.
"""

import time

from timing import BASELINE, MACHINE, PBVERIFY, measure

import pbverify


def long_proof(steps: int, shift: int) -> str:
    """Each step is a new instance of the change of measure, so none is remembered from another."""
    line = "  have E[h ~ Q]({0}*R(h)) <= KL(Q, P) + log(E[h ~ P](exp({0}*R(h))))  by change_of_measure\n"
    body = "".join(line.format(f"{shift + k}/7") for k in range(steps))
    return f"use learning\ntheorem long\n  fix P, Q << P\n  R(Q) <= 1\nproof\n{body}  conclude by risk_range\nqed\n"


def main() -> None:
    whole, baseline, times = measure([*PBVERIFY, "check"]), measure(BASELINE).seconds, []
    for steps, shift in ((10, 1), (10, 100), (100, 1000)):  # the first only loads the library
        start = time.perf_counter()
        assert pbverify.check_text(long_proof(steps, shift)).ok
        times.append(time.perf_counter() - start)
    print(f"{MACHINE}; baseline {baseline:.2f} s")
    print(f"the whole library: {whole.seconds:.1f} s, {whole.seconds / baseline:.0f} times the baseline (goal: 100)")
    print(f"its largest process: {whole.megabytes:.0f} MB (goal: under 1 GB)")
    print(f"10 steps: {times[1]:.2f} s; 100 steps: {times[2]:.2f} s; ratio {times[2] / times[1]:.1f} (goal: about 10)")


if __name__ == "__main__":
    main()
