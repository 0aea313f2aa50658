"""Remembers between runs which results of the shipped library were proved, and from which axioms.

A record is only ever about the library, and its file is named after all that a verdict depends on. So whoever could
write one could claim no more than that a shipped theorem is proved, which `pbverify check` tests without it.
"""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..base.cache import folder
from ..language.library import LIBRARY

_PACKAGE = Path(__file__).resolve().parent.parent
_KEPT_FILES = 8  # for other versions that share the folder


class Records:
    def __init__(self) -> None:
        self._new: dict[str, list[str]] = {}

    @cached_property
    def _key(self) -> str:
        digest = hashlib.sha256()  # the version is in `__init__.py`
        for root, patterns in ((_PACKAGE, ("*.py", "*.lark")), (LIBRARY, ("*.proof",))):
            for path in sorted(path for pattern in patterns for path in root.rglob(pattern)):
                digest.update(f"\0{path.relative_to(root).as_posix()}\0".encode() + path.read_bytes())
        return digest.hexdigest()

    @cached_property
    def _path(self) -> Path | None:
        return (home := folder()) and home / f"library-{self._key[:32]}.json"

    @cached_property
    def _known(self) -> dict[str, list[str]]:
        return self._read()

    def axioms(self, name: str) -> list[str] | None:
        return self._known.get(name)

    def add(self, name: str, axioms: list[str]) -> None:
        if self._known.get(name) != axioms:
            self._new[name] = axioms

    def save(self) -> None:
        """A cache that cannot be written is done without."""
        if not self._new or self._path is None:
            return
        body = json.dumps(self._read() | self._new, sort_keys=True)
        self._new, draft = {}, self._path.with_suffix(f".{os.getpid()}.part")
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(f"{self._checksum(body)}\n{body}", encoding="utf-8")
            draft.replace(self._path)
            for stale in sorted(self._path.parent.glob("library-*.json"), key=os.path.getmtime)[:-_KEPT_FILES]:
                stale.unlink()

    def _read(self) -> dict[str, list[str]]:
        with suppress(OSError, ValueError):
            checksum, body = self._path.read_text(encoding="utf-8").split("\n", 1) if self._path else ("", "")
            if checksum == self._checksum(body):
                return dict(json.loads(body))
        return {}

    def _checksum(self, body: str) -> str:
        return hashlib.sha256((self._key + body).encode()).hexdigest()
