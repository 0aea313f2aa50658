"""How a step fails."""

from __future__ import annotations

from ..base.verdicts import ProblemCode


class StepFailed(Exception):
    """A step does not go through. Whoever knows its place turns this into a `Problem`."""

    def __init__(self, code: ProblemCode, message: str, shown_false: bool = False) -> None:
        super().__init__(message)
        self.code: ProblemCode = code
        self.message = message
        self.breaks_rule = shown_false or code == "scope"
