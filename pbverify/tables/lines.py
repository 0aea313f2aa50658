"""The lines of a text that comes in blocks. A reader may take a whole block at once."""

from __future__ import annotations

import io
from collections import deque
from collections.abc import Callable, Iterator


class Lines(Iterator[str]):
    def __init__(self, blocks: Iterator[str]) -> None:
        """Each block ends where a line does."""
        self._blocks = blocks
        self._waiting: deque[str] = deque()
        self._refused_until = 0
        self.number = 0  # of the last line that was given out

    def __next__(self) -> str:
        if not self._waiting:
            self._waiting.extend(io.StringIO(next(self._blocks)))
        self.number += 1
        return self._waiting.popleft()

    def peek(self, lines: int, characters: int) -> list[str]:
        """At least that many of both, if there are so many."""
        while (len(self._waiting) < lines or sum(map(len, self._waiting)) < characters) and (
            block := next(self._blocks, "")
        ):
            self._waiting.extend(io.StringIO(block))
        return list(self._waiting)

    def offer(self, take: Callable[[str, range], bool]) -> None:
        """Gives `take` one block after another, with its line numbers. One that it refuses is read line by line."""
        while self.number >= self._refused_until and (block := "".join(self._waiting) or next(self._blocks, "")):
            last = self.number + block.count("\n") + (not block.endswith("\n"))
            if take(block, range(self.number + 1, last + 1)):
                self.number = last
                self._waiting.clear()
            else:
                self._refused_until, self._waiting = last, deque(io.StringIO(block))
