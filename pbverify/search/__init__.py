"""Looks for counterexamples. Floats propose them, and only what `worlds` confirms is kept.

questions.py    what a search is asked
campaign.py     one search, from its first task to its end
stages.py       the tasks
structured.py   the worlds in which bounds are tightest
grids.py        round values for a claim's numbers
random/         random worlds
scores.py       how near a case comes to refuting
optimiser.py    moves a case toward a counterexample
exact_cases.py  from a case in floats to one that is confirmed
findings.py     what a task reports
coverage.py     the probability that a claim fails in one world
"""
