"""Writes files whole or not at all."""

from __future__ import annotations

import itertools
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .source import InputError

PathLike = str | os.PathLike[str]


def write_file(path: Path, content: str | bytes) -> Path:
    return write_files({path: content})[0]


def write_files(contents: Mapping[Path, str | bytes]) -> list[Path]:
    """All are written under other names and then renamed, so an interrupted run leaves the old ones or the new ones.

    A link is followed. What a rename would destroy, such as a device or a pipe, is written in place.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode(errors="replace") if isinstance(content, str) else content
            if is_stream(path) or (path.is_file() and path.stat().st_nlink > 1):
                _write_in_place(path, data)
                continue
            target = Path(os.path.realpath(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = draft = target.with_name(f".{target.name}.part")
            draft.unlink(missing_ok=True)
            draft.write_bytes(data)
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
        try:
            for path, draft in drafts.items():
                draft.replace(path)
        except KeyboardInterrupt:
            for path in [path for path, draft in drafts.items() if draft.exists()]:
                drafts[path].replace(path)
            raise
        return list(contents)
    except OSError as error:
        raise InputError(f"cannot write {path.name} here: {error.strerror}", str(path.parent)) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def is_stream(path: Path) -> bool:
    """A device, a pipe, or the file that our own output goes to."""
    return os.path.exists(path) and not path.is_dir() and (not path.is_file() or _own_output(path) is not None)


def _own_output(path: Path) -> int | None:
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _write_in_place(path: Path, data: bytes) -> None:
    """Our own output is not opened afresh, or what we print next would overwrite this."""
    descriptor = _own_output(path)
    with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
        stream.write(data)


def unused(path: Path, text: str) -> Path:
    """The path, or one with a number if a file with other text is there already."""
    numbered = (path.with_stem(f"{path.stem}_{k}") for k in itertools.count(2))
    return next(p for p in itertools.chain([path], numbered) if not os.path.lexists(p) or _holds(p, text))


def _holds(path: Path, text: str) -> bool:
    return os.access(path, os.R_OK) and path.is_file() and path.read_bytes() == text.encode()
