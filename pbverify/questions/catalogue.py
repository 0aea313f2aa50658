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
from ..checker.readings import in_every_reading
from ..checker.run import Run, open_run
from ..kernel.rules import Reading
from ..language.module import Module
from ..language.printers.latex import statement_of
from ..language.printers.text import Printer
from ..language.scope import Claim, DefinitionSite, suggestion

Item = Claim | DefinitionSite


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
    readings: tuple[Reading, ...] = ("finite",)  # those in which it is stated. `text` is in the last
    finite_text: tuple[str, ...] = ()  # where the finite reading has it otherwise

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
        entries = [_entry(run, twins, module) for module in run.loader.load_all(paths) for twins in _items(run, module)]
    texts = [" ".join([entry.name, entry.title, entry.file, *entry.text, *entry.notes]).lower() for entry in entries]
    return [entry for entry, text in zip(entries, texts, strict=True) if all(word.lower() in text for word in words)]


def show(name: str, *paths: PathLike) -> Entry:
    """One result, with its ledger and its proof; or the definitions of that name."""
    with open_run(Search(budget=0)) as run:
        items = [(twins, module) for module in run.loader.load_all(paths) for twins in _items(run, module)]
        found = [(twins[-1], _entry(run, twins, module)) for twins, module in items if _name(twins[0]) == name]
        if not found:
            advice = suggestion(name, {_name(twins[0]) for twins, _ in items}) or "; `pbverify list WORD` finds one"
            raise InputError(f"there is no result or definition named `{name}`{advice}")
        item, entry = next((pair for pair in found if "general" in pair[1].readings), found[0])
        if not isinstance(item, Claim):
            text = tuple(
                line
                for _, other in found
                if other.file == entry.file and other.readings == entry.readings
                for line in other.text
            )
            twins = [other for _, other in found if other.readings == ("finite",) and entry.readings == ("general",)]
            finite_text = tuple(line for other in twins for line in other.text)
            return replace(
                entry, text=text, finite_text=finite_text, readings=("finite", "general") if twins else entry.readings
            )
        proof = item.proof.span.text if item.proof else None
        return replace(entry, ledger=run.skim(item), proof=proof, latex=statement_of(item))


def _name(item: Item) -> str:
    return item.name if isinstance(item, Claim) else item.symbol.name


def _items(run: Run, module: Module) -> list[list[Item]]:
    """Each declaration, in each of its readings."""
    found: dict[str | int, list[Item]] = {}
    both = in_every_reading(run.loader, [module])
    items: list[Item] = [*[c for each in both for c in each.claims], *[d for each in both for d in each.definitions]]
    for item in sorted(items, key=lambda item: item.span.start):
        found.setdefault(item.name if isinstance(item, Claim) else item.span.start, []).append(item)
    return [sorted(twins, key=lambda item: item.reading) for twins in found.values()]


def _entry(run: Run, twins: Sequence[Item], module: Module) -> Entry:
    item, first = twins[-1], twins[0]
    is_in_force = module in run.loader.prelude(module.reading).uses
    use = None if is_in_force or module.path is None else module.path.stem
    if isinstance(item, Claim):
        text = lines_of(item)
        entry = Entry(
            item.name, item.kind, item.title, module.name, item.span.line, use, text, item.notes, item.expected
        )
        if isinstance(first, Claim) and first is not item and lines_of(first) != text:
            entry = replace(entry, finite_text=lines_of(first))
    else:
        domain = item.symbol.domain
        needs = [f"  requires {Printer([domain], reading=item.reading).show(domain)}"] if domain is not None else []
        text = (" ".join(item.span.text.split()), *needs)
        entry = Entry(item.symbol.name, "define", "", module.name, item.span.line, use, text)
    return replace(entry, readings=tuple(twin.reading for twin in twins))
