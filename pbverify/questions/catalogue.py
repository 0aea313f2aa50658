"""`list` and `show`: what the library holds. Nothing is checked here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..base.files import PathLike
from ..base.options import FORMAT_VERSION, Search
from ..base.source import InputError
from ..checker.description import lines_of
from ..checker.ledger import Ledger
from ..checker.run import open_run
from ..language.module import Module
from ..language.printers.latex import statement_of
from ..language.printers.text import Printer
from ..language.scope import Claim, DefinitionSite, suggestion


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str  # theorem, lemma, axiom, cited or define
    title: str
    file: str
    line: int
    use: str | None  # what a file writes after `use`; None for what is always in force
    text: tuple[str, ...]
    notes: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()  # a pitfall's verdicts
    ledger: Ledger | None = None
    proof: str | None = None
    latex: str | None = None

    def _repr_latex_(self) -> str | None:
        return self.latex and f"{self.name}{' (a pitfall)' if self.expected else ''}. {self.latex}"

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": True, **asdict(self)}


def listing_json(entries: Sequence[Entry]) -> dict[str, Any]:
    results, definitions = ([asdict(e) for e in entries if (e.kind == "define") is side] for side in (False, True))
    return {"format": FORMAT_VERSION, "ok": True, "results": results, "definitions": definitions}


def list_results(*words: str, paths: Sequence[PathLike] = ()) -> list[Entry]:
    """The results and definitions of the library, or of `paths`, that have all the words in their name or text."""
    with open_run() as run:
        always = run.loader.prelude().uses
        entries = [_entry(item, module, always) for module in run.loader.load_all(paths) for item in _items(module)]
    texts = [" ".join([entry.name, entry.title, entry.file, *entry.text, *entry.notes]).lower() for entry in entries]
    return [entry for entry, text in zip(entries, texts, strict=True) if all(word.lower() in text for word in words)]


def show(name: str, *paths: PathLike) -> Entry:
    """One result, with its ledger and its proof; or the definitions of that name."""
    with open_run(Search(budget=0)) as run:
        always, modules = run.loader.prelude().uses, run.loader.load_all(paths)
        items = [(item, module) for module in modules for item in _items(module)]
        found = [(item, _entry(item, module, always)) for item, module in items if _name(item) == name]
        if not found:
            advice = suggestion(name, {_name(item) for item, _ in items}) or "; `pbverify list WORD` finds one"
            raise InputError(f"there is no result or definition named `{name}`{advice}")
        item, entry = found[0]
        if not isinstance(item, Claim):
            return replace(
                entry, text=tuple(line for _, other in found if other.file == entry.file for line in other.text)
            )
        proof = item.proof.span.text if item.proof else None
        return replace(entry, ledger=run.skim(item), proof=proof, latex=statement_of(item))


def _name(item: Claim | DefinitionSite) -> str:
    return item.name if isinstance(item, Claim) else item.symbol.name


def _items(module: Module) -> list[Claim | DefinitionSite]:
    return sorted([*module.claims, *module.definitions], key=lambda item: item.span.start)


def _entry(item: Claim | DefinitionSite, module: Module, always: Sequence[Module]) -> Entry:
    use = None if module in always or module.path is None else module.path.stem
    if isinstance(item, Claim):
        text = lines_of(item)
        return Entry(
            item.name, item.kind, item.title, module.name, item.span.line, use, text, item.notes, item.expected
        )
    symbol = item.symbol
    domain = [f"  requires {Printer([symbol.domain]).show(symbol.domain)}"] if symbol.domain is not None else []
    return Entry(
        symbol.name, "define", "", module.name, item.span.line, use, (" ".join(item.span.text.split()), *domain)
    )
