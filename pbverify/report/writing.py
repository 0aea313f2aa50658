"""Writes files whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..language.source import InputError

PathLike = str | os.PathLike[str]


def write_file(path: Path, content: str | bytes) -> Path:
    return write_files({path: content})[0]


def write_files(contents: Mapping[Path, str | bytes]) -> list[Path]:
    """All are written under other names and then renamed, so an interrupted run leaves the old ones or the new ones."""
    drafts = {path: path.parent / f".{path.name}.part" for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].unlink(missing_ok=True)
            drafts[path].write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        try:
            for path in contents:
                drafts[path].replace(path)
        except KeyboardInterrupt:
            for path in [path for path in contents if drafts[path].exists()]:
                drafts[path].replace(path)
            raise
        return list(contents)
    except OSError as error:
        raise InputError(f"cannot write {path.name} here: {error.strerror}", str(path.parent)) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
