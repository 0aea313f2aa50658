"""What knows no mathematics.

source.py     a user's text, a place in it, and the error that names a place
files.py      writes files whole or not at all
cache.py      the folder for what pbverify can do without
options.py    how a search is run, and how long work reports its progress
watchdog.py   stops work that has run too long
workers.py    runs tasks in other processes
allocator.py  memory settings for our own processes
verdicts.py   the words of a verdict
"""
