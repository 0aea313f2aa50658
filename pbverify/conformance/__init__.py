"""Runs another implementation over the vectors, and grades its answers.

conform.py      `conform`: puts the vectors to it, the ordinary ones first
vectors/        the vectors
pace.py         how long to wait for an answer
conventions.py  how it takes its arguments and gives its result
targets.py      reaches it: a program, a child process, or this process
child.py        that child process, which may be another environment's
call.py         calls a Python function on one request
grading.py      grades one answer
findings.py     groups the faults, and sums up
"""
