"""The file that holds the library ready: its statements as terms, and which of them are proved from which axioms.

It is trusted, so `pbverify check` builds it again and compares. It is text. The first line is the format and a checksum
of the rest, and each other line is a key, a tab and JSON, which is parsed only when it is asked for.

files                       a digest of the text of each file
READING files               the files that have that reading, each after those that it uses
axioms                      for each reading, a fingerprint of each axiom
FILE                        the file's declarations in order, with the terms of its givens and definitions
FILE proved                 for each claim and each domain that is proved, by its place in the text, the axioms
FILE NAME                   the statement of a claim
FILE NAME parts             its premises, its conclusion and its own names

In the general reading, FILE starts with `general:`.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ..logic.packing import pack
from .module import LIBRARY
from .scope import Claim

INDEX = LIBRARY / "index.txt"
_FORMAT = "pbverify index 2"


class Index:
    def __init__(self, lines: Mapping[str, str], checksum: str = "") -> None:
        self._lines, self.checksum = lines, checksum

    @classmethod
    def of(cls, entries: Mapping[str, Any]) -> Index:
        return cls({key: json.dumps(value, separators=(",", ":")) for key, value in entries.items()})

    @classmethod
    def read(cls, path: Path) -> Index:
        """One that is missing, damaged or of another format is empty."""
        with suppress(OSError, ValueError):
            head, body = path.read_text("utf-8").split("\n", 1)
            if head == f"{_FORMAT} {digest(body)}":
                return cls(dict(line.split("\t") for line in body.splitlines()), head)
        return cls({})

    @property
    def text(self) -> str:
        body = "".join(f"{key}\t{line}\n" for key, line in self._lines.items())
        return f"{_FORMAT} {digest(body)}\n{body}"

    @cached_property
    def digests(self) -> dict[str, str]:
        return dict(self.get("files")) if self._lines else {}

    def get(self, key: str) -> Any:
        return json.loads(self._lines[key])

    def says_the_same_as(self, other: Index) -> bool:
        """Another version of Z3 may find other proofs, from other axioms, so those lists are not compared."""
        return self._lines.keys() == other._lines.keys() and all(
            self.get(key).keys() == other.get(key).keys() if key.endswith(" proved") else line == other._lines[key]
            for key, line in self._lines.items()
        )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def fingerprint(claim: Claim) -> str:
    """Of its statement, with every definition in it."""
    return digest(json.dumps(pack([[claim.statement]])))
