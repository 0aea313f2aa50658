"""Runs another implementation over the vectors, and grades its answers.

run.py          `conform`: puts the vectors to it, the ordinary ones first
pace.py         how long to wait for an answer
conventions.py  how it takes its arguments and gives its result
running.py      reaches it: a program, a child process, or this process
child.py        that child process, which may be another environment's
calling.py      calls a Python function on one request
grading.py      grades one answer
findings.py     groups the faults, and sums up
"""
