"""Each move turns a goal into simpler ones, and says how their proofs give its own.

cases.py         connectives, definitions and `if`
algebra.py       factoring, squaring, and taking logarithms
estimates.py     the solver, once lemmas have bounded the atoms
calculus.py      the derivative test
substitution.py  a change of variable
boxes.py         tangents and chords on small boxes
"""
