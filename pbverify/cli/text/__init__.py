"""Answers as text for a terminal.

verdicts.py      of `check`, `prove`, `judge` and their kin
values.py        of `value` and `tilt`
certificates.py  of `certify` and `audit`
"""
