"""SymPy derives closed forms and optima. It is never believed.

derivation.py   prepares a question, and hands it to a worker
sympy_terms.py  terms to SymPy expressions and back
algebra.py      the worker's side: a closed form, or the stationary points
proposals.py    what it answers
"""
