"""What a user's file hides of the library, and what one `use` hides of another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from ..kernel.terms import Symbol, Term
from .library import library_files
from .scope import PRIMITIVE_SCOPE, Meaning, Scope
from .source import Source


@cache
def _text(path: Path) -> str:
    return path.read_text("utf-8")


def _defined_in(paths: Iterable[Path]) -> set[str]:
    return {name for path in paths for name in re.findall(r"^define (\w+)", _text(path), re.MULTILINE)}


def namesake(path: Path | None) -> Path | None:
    """The library's file that a `use` would have read, had this one not been there."""
    return library_files().get(path.stem) if path else None


def is_copy(path: Path | None, source: Source) -> bool:
    """As in a clone that is checked with an installed pbverify."""
    return (original := namesake(path)) is not None and _text(original) == source.text


def library_names(in_force: Iterable[Scope], hidden_files: Iterable[Path]) -> set[str]:
    """Those that a reader takes for the library's. `R` is one even where nothing has brought it in."""
    foundations = [path for path in library_files().values() if path.parent.name == "foundations"]
    names = {name for scope in [PRIMITIVE_SCOPE, *in_force] for name in scope.names}
    return names | _defined_in([*foundations, *hidden_files])


def parts_of(meaning: Meaning) -> Sequence[Term | Symbol]:
    return [meaning] if isinstance(meaning, Term) else meaning


def not_hidden_again(scope: Scope, brought: Scope, own: Scope, used: str) -> dict[Term | Symbol, str]:
    """A file is brought in only once, so naming it again does not undo what has hidden its names since."""
    return {
        part: f"`{name}` keeps its earlier meaning, although the later `use {used}` brings in another; "
        f"put `use {used}` first if that is meant"
        for name, meaning in brought.names.items()
        if name not in own.names and parts_of(scope.names[name]) != parts_of(meaning)
        for part in parts_of(scope.names[name])
    }
