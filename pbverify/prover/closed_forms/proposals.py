"""What SymPy answers."""

from __future__ import annotations

from dataclasses import dataclass

from ...kernel.terms import Term


@dataclass(frozen=True)
class Stage:
    action: str
    result: str


@dataclass(frozen=True)
class Proposal:
    value: Term
    stages: tuple[Stage, ...]
    point: Term | None = None


class NoTerm(Exception):
    """SymPy's answer cannot be written in the language."""
