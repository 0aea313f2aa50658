"""Terms as a reader sees them.

text.py           as text that the parser reads back
latex.py          as sentences with LaTeX
abbreviations.py  finds where a `let` was written out
"""
