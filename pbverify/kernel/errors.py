"""The ways in which the kernel says no."""


class KernelError(Exception):
    """A term is ill-formed, or a rule does not apply."""


class TooLarge(KernelError):
    """A term or an expansion is past the kernel's limits."""


class Undecided(KernelError):
    """An oracle did not confirm the claim. This says nothing about whether the claim is true."""


class Satisfiable(Undecided):
    """The solver has a model. It ignores what the atoms mean, so it is no counterexample."""


class OutOfTime(Undecided):
    """The solver's clock ran out, so a faster machine might succeed."""
