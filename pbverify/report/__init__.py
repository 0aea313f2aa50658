"""Gathers the verdicts on a set of files, and writes them out."""
