"""What a user's file hides of the library, and what one `use` hides of another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING

from ..kernel.terms import Symbol, Term
from ..logic.known import Role
from .library import library_files
from .scope import ALWAYS_KNOWN, GENERAL_WORDS, Meaning, Scope
from .syntax.parser import Node

if TYPE_CHECKING:
    from .module import Module

Doubted = dict[Term | Symbol, str]


def mark_definitions(module: Module) -> None:
    """Those with a name that a reader takes for the library's. `R` is one even where nothing has brought it in."""
    modules = [*module.uses, module]
    files = [path for path in library_files().values() if path.parent.name == "foundations"]
    files += filter(None, map(_hidden_file, module.uses))
    definition = re.compile(rf"^(?:{module.reading} )?define (\w+)", re.MULTILINE)
    names = {name for path in files for name in definition.findall(_text(path))} - {Role.PI}
    names |= set(GENERAL_WORDS) if module.reading == "general" else set()
    names |= {*ALWAYS_KNOWN, *_library_names(modules)}
    for site in [site for other in modules if not _is_library(other) for site in other.definitions]:
        site.symbol.hides = site.symbol.hides or site.symbol.name in names


def note_use(module: Module, used: Module, name: Node, prelude: Module) -> None:
    """Gives the module's scope the doubts that a `use` of that name leaves."""
    new = [other.exports for other in [*used.uses, used] if other not in [*prelude.uses, prelude]]
    brought, written = reduce(Scope.merged, new, Scope()), " ".join(name.span.text.split())
    # What an earlier `use` left in doubt is settled if this one brings it in too.
    settled = {part for meaning in brought.names.values() for part in _parts(meaning)} - {*brought.doubted}
    doubted = {part: doubt for part, doubt in module.scope.doubted.items() if part not in settled}
    doubted |= _not_hidden_again(module, brought, written) | _hiding_givens(module)
    module.scope = replace(module.scope, doubted=doubted)
    if _hidden_file(used) and name[0].kind != "STRING" and len(name.children) == 1:
        doubt = f"`use {written}` reads {used.name}, and not the library's file of that name"
        doubts = Scope(file_doubts=(f'{doubt}; write `use "{written}"` if that is meant',))
        module.exports, module.scope = module.exports.merged(doubts), module.scope.merged(doubts)


def _not_hidden_again(module: Module, brought: Scope, used: str) -> Doubted:
    """A file is brought in only once, so naming it again does not undo what has hidden its names since."""
    return {
        part: f"`{name}` keeps its earlier meaning, although the later `use {used}` brings in another; "
        f"put `use {used}` first if that is meant"
        for name, meaning in brought.names.items()
        if name not in module.exports.names and _parts(module.scope.names[name]) != _parts(meaning)
        for part in _parts(module.scope.names[name])
    }


def _hiding_givens(module: Module) -> Doubted:
    """A `given` in another file brings conditions that the reader of this one does not see."""
    names = _library_names(module.uses)
    return {
        given: f"`{given.name}` is the `given` of {other.name}, and not the library's"
        for other in module.uses
        if not _is_library(other)
        for given in other.exports.givens
        if given.name in names
    }


def _parts(meaning: Meaning) -> Sequence[Term | Symbol]:
    return [meaning] if isinstance(meaning, Term) else meaning


def _library_names(modules: Sequence[Module]) -> set[str]:
    return {name for module in modules if _is_library(module) for name in module.exports.names}


def _is_library(module: Module) -> bool:
    """A copy counts, as in a clone that is checked with an installed pbverify."""
    original = _namesake(module)
    return module.shipped or bool(original and _text(original) == module.source.text)


def _hidden_file(module: Module) -> Path | None:
    """The library's file that a `use` would have read, had this one not been there."""
    return None if _is_library(module) else _namesake(module)


def _namesake(module: Module) -> Path | None:
    return library_files().get(module.path.stem) if module.path else None


@cache
def _text(path: Path) -> str:
    return path.read_text("utf-8")
