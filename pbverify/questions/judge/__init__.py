"""Whether a formula is a PAC-Bayes bound.

judge.py        states the claim, tries the bounds, and then the search
relaxations.py  the bounds that the formula seems to relax
"""
