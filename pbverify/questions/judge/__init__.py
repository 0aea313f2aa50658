"""Whether a formula is a PAC-Bayes bound.

judge.py        tries the bounds, and then the search
relaxations.py  the bounds that the formula seems to relax
statement.py    the claim that is asked about
"""
