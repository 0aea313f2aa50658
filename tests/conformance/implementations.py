"""Correct float64 implementations, and one with each kind of fault that is met in practice."""

import math
import os

import numpy as np
from scipy import optimize, special, stats


def kl(q, p):
    return max(0.0, special.rel_entr(q, p) + special.rel_entr(1 - q, 1 - p)) if 0 <= q <= 1 >= p >= 0 else math.nan


def upper(q, c, steps=200):
    if not (0 <= q <= 1 and c >= 0):
        raise ValueError("out of range")
    low, high = q, 1.0
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (low, middle) if kl(q, middle) > c else (middle, high)
    return high


def lower(q, c):
    return 1 - upper(1 - q, c)


def seeger(risk, divergence, n, delta):
    return upper(risk, (divergence + math.log(2 * math.sqrt(n) / delta)) / n)


def catoni(risk, divergence, n, delta, c):
    return (1 - math.exp(-c * risk - (divergence + math.log(1 / delta)) / n)) / (1 - math.exp(-c))


def binomial_upper(k, n, delta):
    low, high = 0.0, 1.0
    for _ in range(100):
        middle = (low + high) / 2
        low, high = (middle, high) if k == n or special.betaincc(k + 1, n - k, middle) >= delta else (low, middle)
    return high


def divergence(Q, P):
    return max(0.0, special.rel_entr(Q, P).sum())


def gaussian(mean, std, prior_mean, prior_std):
    return np.sum(np.log(prior_std / std) + (std**2 + (mean - prior_mean) ** 2) / (2 * prior_std**2) - 0.5).clip(0)


def gibbs(P, cost, tau):
    return special.softmax(np.log(P) - tau * (cost - cost.min()))


def swapped(c, q):
    return upper(q, c)


def by_keyword(*, error, budget):
    print("a function may talk")
    return upper(error, budget)


def of_accuracy(accuracy, c):
    return lower(accuracy, c)


def single(q, c):
    return np.float32(upper(float(q), float(c), 30))


def built_in_delta(risk, divergence, n):
    return seeger(risk, divergence, n, 0.025)


def never_starts(q, c):
    low, high, middle = q, 1 - 1e-10, 0
    while high - low > 1e-5 * high:
        middle = (low + high) / 2
        low, high = (low, middle) if kl(q, middle) > c else (middle, high)
    return high if middle else 0


def zero_log_zero(q, c):
    return upper(q, c) + 0 * math.log(q)


def midpoint(q, c):
    return upper(q, c, 18) - (1 - q) / 2**19


def in_float32(q, c):
    q, c, low, high = (np.float32(x) for x in (q, c, q, 1))
    for _ in range(40):
        p = (low + high) / 2
        low, high = (p, high) if special.rel_entr(q, p) + special.rel_entr(1 - q, 1 - p) <= c else (low, p)
    return low


def newton(q, c):
    q, p = np.float64(q), np.float64(q + math.sqrt(c / 2))
    for _ in range(5):
        p -= (special.rel_entr(q, p) + (1 - q) * np.log(abs((1 - q) / (1 - p))) - c) / ((1 - q) / (1 - p) - q / p)
    return p


def endless(q, c):
    while not q <= 1:
        pass
    return upper(q, c)


def crashes(q, c):
    return os._exit(9) if (q, c) == (0, 1) else upper(q, c)


def cancelling(q, p):
    return special.xlogy(q, q) - special.xlogy(q, p) + special.xlogy(1 - q, 1 - q) - special.xlogy(1 - q, 1 - p)


def clamping(q, p):
    return kl(q, min(max(p, 1e-15), 1 - 1e-15))


def drops_small_masses(Q, P):
    return sum(q * math.log(q / p) for q, p in zip(Q, P, strict=True) if q > 1e-5 and p > 1e-5)


def gaussian_in_float32(*lists):
    return gaussian(*[x.astype(np.float32) for x in lists])


def underflowing(P, cost, tau):
    return P * np.exp(-tau * cost) / np.sum(P * np.exp(-tau * cost))


def inverts_the_pmf(k, n, delta):
    low, high = k / n, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if stats.binom._pmf(k, n, middle) >= delta else (low, middle)
    return high


def delta_outside(risk, divergence, n, delta):
    return upper(risk, (divergence + math.log(2 * math.sqrt(n)) / delta) / n)


def ignores_delta(risk, divergence, n, delta):
    return seeger(risk, divergence, n, 0.025)


def overwrites_a_list(Q, P):
    result = divergence(Q, P)
    Q /= P
    return result


def overwrites_a_number(risk, divergence, n, delta):
    divergence += math.log(2 * math.sqrt(n) / delta)
    return upper(risk, divergence / n)


def by_brentq(q, c):
    return 1.0 if kl(q, 1 - 1e-15) <= c else optimize.brentq(lambda p: kl(q, p) - c, q, 1 - 1e-15)


def both_ends(q, c):
    return lower(q, c), upper(q, c)


def one_end(q, c, side, steps):
    return upper(q, c, steps) if side == "upper" else lower(q, c)


def mostly_coarse(q, c):
    return 0 if q == 0.99999 else upper(q, c) - 1e-6
