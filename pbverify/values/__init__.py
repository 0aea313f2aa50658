"""Certified values of the primitives and of the library's bounds.

registry.py       finds a function by its name
function.py       a reference function, and its enclosure
arguments.py      what each argument may be, and how it is read
primitives.py     the functions of numbers
distributions.py  the functions of distributions
bounds.py         a theorem as a function
networks.py       a bound that takes Gaussian weights
isolate.py        solves a theorem for the risk that it bounds
estimates.py      the same formula in floating point
"""
