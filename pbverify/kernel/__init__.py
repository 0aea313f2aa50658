"""The trusted base: the only code that makes a `Theorem`.

Read it in this order: types, terms, symbols, rules, polynomial, solver, enclosure, calculus, definedness.
"""
