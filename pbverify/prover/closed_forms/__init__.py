"""SymPy derives closed forms and optima. It is never believed.

derivation.py   asks for a closed form, or for the stationary points
sympy_terms.py  terms to SymPy expressions and back
stages.py       the record of a derivation
"""
