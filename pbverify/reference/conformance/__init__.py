"""Runs another implementation over the vectors, and grades its answers."""
