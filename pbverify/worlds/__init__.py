"""Finite worlds: evaluating terms in them, confirming counterexamples, and testing statements at random."""
