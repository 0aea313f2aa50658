"""Writes a file whole or not at all."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from ..language.source import InputError

PathLike = str | os.PathLike[str]


def write_file(path: Path, content: str | bytes) -> Path:
    """Renamed into place, so that an interrupted run leaves no half of a file under the real name."""
    draft = path.parent / f".{path.name}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        return draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path.name} here: {error.strerror}", str(path.parent)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
