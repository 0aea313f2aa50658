"""Checks the rows of a printed table against a bound.

audit.py    the verdict on each row
results.py  reads the table: which column is which argument, and the interval that each cell stands for
ranges.py   the values that a bound takes on such intervals, and the allowance for floating point
slips.py    the usual slips that would explain a row
"""
