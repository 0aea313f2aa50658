"""Text to syntax trees. The grammar of one line is in grammar.lark.

tokens.py    text to logical lines of tokens
parser.py    a line of tokens to a tree
blocks.py    lines to declarations and nested proofs
one_line.py  a formula on its own, as on a command line
"""
