"""Checks the rows of a printed table against a bound."""
