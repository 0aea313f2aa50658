"""Writes the report's files. The same input gives the same bytes."""

from __future__ import annotations

import itertools
import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..language.library import LIBRARY, library_files
from ..language.modules import path_from
from ..reference.examples import DIGITS
from .markdown import markdown
from .verification import FORMAT_VERSION, Verification
from .writing import PathLike, write_file


def json_text(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2) + "\n"


def report_files(verification: Verification) -> dict[str, str]:
    values = [asdict(value) for example in verification.examples for value in example.values]
    return {
        "verification.md": markdown(verification),
        "verification.json": json_text(verification.to_json()),
        "reference_values.json": json_text({"format": FORMAT_VERSION, "digits": DIGITS, "values": values}),
    }


def write_report(verification: Verification, folder: PathLike) -> list[Path]:
    """Write the report into `folder`, and return the files written."""
    return [write_file(Path(folder, name), text) for name, text in report_files(verification).items()]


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
