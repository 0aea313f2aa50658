"""Writes the report's files. The same input gives the same bytes."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..language.source import InputError
from ..reference.examples import DIGITS
from .markdown import markdown
from .verification import FORMAT_VERSION, PathLike, Verification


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
    written = []
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, text in report_files(verification).items():
            # Renamed into place, so that an interrupted run leaves no half of a file under the real name.
            draft = Path(folder, f".{name}.part")
            draft.write_text(text, encoding="utf-8", newline="\n")
            written.append(draft.replace(Path(folder, name)))
    except OSError as error:
        raise InputError(f"cannot write the report here: {error.strerror}", str(folder)) from None
    return written
