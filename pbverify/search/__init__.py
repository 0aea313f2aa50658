"""The search for counterexamples. What it finds is written as a witness, and checked like any other."""
