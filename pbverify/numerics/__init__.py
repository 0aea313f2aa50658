"""Numbers, with no terms in sight: rationals, Arb balls and mpmath numbers.

arithmetic.py   the two number systems that terms are evaluated in
infinite.py     the same with the two infinities
enclosures.py   narrows a computation to the digits that were asked for
decimals.py     decimal forms, and the verdict on a printed figure
inverses.py     the two inverses of the binary kl
tails.py        the inverses of the binomial tails, and xi(n)
bells.py        the integral that stands in for a very long binomial sum
binomial.py     the Clopper-Pearson interval
gaussians.py    KL between diagonal Gaussians
approximate.py  the inverses and xi again in mpmath, as a cross-check
rounding.py     floats as small rationals
minimise.py     where a function of one float is least
precision.py    Arb's precision, which threads take turns at
"""
