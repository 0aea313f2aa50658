"""How a step fails."""

from __future__ import annotations


class StepFailed(Exception):
    """A step does not go through. Whoever knows its place turns this into a `Problem`."""

    def __init__(self, code: str, message: str, shown_false: bool = False) -> None:
        super().__init__(message)
        self.code, self.message = code, message
        self.breaks_rule = shown_false or code == "scope"
