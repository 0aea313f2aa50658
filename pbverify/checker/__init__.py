"""Takes a claim, and gives a `Result`.

session.py          checks claims, each once, and gives the verdicts
steps/              runs a proof
results.py          what checking finds
ledger.py           what is fixed before the sample, and where delta goes
counterexamples.py  asks the search about statements and steps
vacuity.py          looks for a contradiction among the hypotheses
examples.py         computes a worked example, and judges its figures
records.py          remembers what of the library is proved
parallel.py         checks the library in several processes
"""
