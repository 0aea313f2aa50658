"""The trusted base: the only code that makes a `Theorem`. Read it in this order.

errors.py       the ways in which the kernel says no
types.py        simple types
terms.py        typed terms
symbols.py      the primitive constants
rules.py        theorems, and every rule that makes one
polynomial.py   numeric terms as polynomials
solver.py       the Z3 oracle
enclosure.py    the Arb oracle
calculus.py     the mean value theorem
definedness.py  what a statement needs in order to mean something, and the last word on "proved"
"""
