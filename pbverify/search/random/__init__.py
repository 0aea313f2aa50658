"""Random finite worlds.

generator.py  draws a world for a claim, from any source of choices
trials.py     runs a claim on such worlds, with Hypothesis
"""
