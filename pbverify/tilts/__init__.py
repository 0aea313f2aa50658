"""Tilts of continuous priors. They are computed and cross-checked, but not certified.

tilt.py        `continuous_tilt`
costs.py       priors and costs as SymPy expressions
quadrature.py  integrals in mpmath
"""
