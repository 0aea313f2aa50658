"""Writes the report's files. The same input gives the same bytes."""

from __future__ import annotations

import itertools
import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..language.latex import statement_of
from ..language.library import LIBRARY, library_files
from ..language.modules import deep_recursion, path_from
from ..language.source import InputError
from ..reference.examples import DIGITS
from ..search.options import Search
from .articles import Article, article, as_checked
from .exports import latex
from .markdown import markdown
from .verification import FORMAT_VERSION, Verification, open_session
from .writing import PathLike, write_file, write_files


def json_text(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2) + "\n"


def report_files(verification: Verification) -> dict[str, str]:
    values = [asdict(value) for example in verification.examples for value in example.values]
    return {
        "verification.md": markdown(verification),
        "verification.json": json_text(verification.to_json()),
        "reference_values.json": json_text({"format": FORMAT_VERSION, "digits": DIGITS, "values": values}),
    }


def articles_of(verification: Verification) -> list[Article]:
    """The files are read again for the course of each proof, and must not have changed."""
    with open_session(Search(budget=0)) as session:
        loader = session.loader
        modules = [loader.load_text(*verification.text)] if verification.text else loader.load_all(verification.paths)
        results = {(result.file, result.line): result for result in verification.results}
        articles = []
        for claim in dict.fromkeys(
            c for m in modules for c in [*[w.claim for w in m.witnesses if w.claim not in m.claims], *m.claims]
        ):
            place = claim.span.source.name, claim.span.line
            result = session.result(claim, plan=None) if session.is_axiom(claim) else results.get(place)
            if result and (result.name, result.latex) != (claim.name, statement_of(as_checked(claim, result))):
                raise InputError("the file has changed since it was checked", claim.span)
            articles += [article(session, claim, result)] if result else []
        return articles


def write_report(verification: Verification, folder: PathLike) -> list[Path]:
    """Write the report and its site into `folder`, and return the files written."""
    from .site.pages import Site

    if verification.interrupted:
        raise InputError("the check was interrupted, so no report is written")
    with deep_recursion():
        articles = articles_of(verification)
        files = report_files(verification) | {"proofs.tex": latex(articles)} | Site(verification, articles).files()
    written = write_files({Path(folder, name): content for name, content in files.items()})
    for page in set(Path(folder, "site", "results").glob("*.html")).difference(written):
        if b'name="generator" content="pbverify"' in page.read_bytes():  # it would show a verdict that no longer stands
            page.unlink()
    return written


def save_witnesses(verification: Verification, folder: PathLike) -> list[Path]:
    """Write each witness that the search found as a `.proof` file, and return the files written."""
    written: list[Path] = []
    for result in verification.results:
        if result.witness and result.witness.source:
            home = LIBRARY.parent / result.file if result.file in _library_names() else Path(result.file)
            used = home.stem if home.is_relative_to(LIBRARY) else f'"{path_from(Path(folder), home)}"'
            text = f"use {used}\n\n{result.witness.source}"
            path = unused(Path(folder, f"{result.name}_witness.proof"), text)
            written.append(write_file(path, text))
    return written


def _library_names() -> list[str]:
    return [path.relative_to(LIBRARY.parent).as_posix() for path in library_files().values()]


def unused(path: Path, text: str) -> Path:
    """The path, or one with a number if a file with other text is there already."""
    numbered = (path.with_stem(f"{path.stem}_{k}") for k in itertools.count(2))
    return next(p for p in itertools.chain([path], numbered) if not os.path.lexists(p) or _holds(p, text))


def _holds(path: Path, text: str) -> bool:
    return os.access(path, os.R_OK) and path.is_file() and path.read_bytes() == text.encode()
