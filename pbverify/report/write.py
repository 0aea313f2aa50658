"""Writes the report's files. The same input gives the same bytes."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..base.files import PathLike, write_files
from ..base.interpreter import room_for_terms
from ..base.options import FORMAT_VERSION, Search
from ..base.source import InputError
from ..checker.examples import DIGITS
from ..checker.run import open_run
from ..language.module import claims_in
from ..language.printers.latex import statement_of
from ..questions.check import Verification
from .articles import Article, article, as_checked
from .exports import latex
from .markdown import markdown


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
    with open_run(Search(budget=0)) as run:
        loader = run.loader
        modules = [loader.load_text(*verification.text)] if verification.text else loader.load_all(verification.paths)
        results = {(result.file, result.line): result for result in verification.results}
        articles = []
        for claim in claims_in(modules):
            place = claim.span.source.name, claim.span.line
            result = run.result(claim, plan=None) if run.library.has_axiom(claim) else results.get(place)
            if result and (result.name, result.latex) != (claim.name, statement_of(as_checked(claim, result))):
                raise InputError("the file has changed since it was checked", claim.span)
            articles += [article(run, claim, result)] if result else []
        return articles


def write_report(verification: Verification, folder: PathLike) -> list[Path]:
    """Write the report and its site into `folder`, and return the files written."""
    from .site.pages import Site

    if verification.interrupted:
        raise InputError("the check was interrupted, so no report is written")
    with room_for_terms():
        articles = articles_of(verification)
        files = report_files(verification) | {"proofs.tex": latex(articles)} | Site(verification, articles).files()
    written = write_files({Path(folder, name): content for name, content in files.items()})
    for page in set(Path(folder, "site", "results").glob("*.html")).difference(written):
        if b'name="generator" content="pbverify"' in page.read_bytes():  # it would show a verdict that no longer stands
            page.unlink()
    return written
