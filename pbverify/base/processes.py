"""Child processes that cannot outlive us."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

# It waits for the end of its input, which comes however we die, and then kills its process group.
_KEEPER = ["/bin/sh", "-c", "read line; kill -s KILL 0"]


class Child:
    """A program with a pipe each way. It runs in a keeper's process group, and so does all that it starts.

    Ctrl-C does not reach that group, so it is for us to answer. Windows has no keeper, and there the program must end
    when its input does.
    """

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._keeper, pipe, nowhere = None, subprocess.PIPE, subprocess.DEVNULL
        if os.name == "posix":
            self._keeper = subprocess.Popen(_KEEPER, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0)
            options["process_group"] = self._keeper.pid
        try:
            self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **options)
        except BaseException:
            self._end_group()
            raise
        assert self.process.stdin and self.process.stdout
        self.input: IO[bytes] = self.process.stdin
        self.output: IO[bytes] = self.process.stdout

    def end(self) -> None:
        """Whoever reads `output` comes to its end, and closes it."""
        self._end_group()
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.input.close()

    def _end_group(self) -> None:
        keeper, self._keeper = self._keeper, None
        if keeper:
            with keeper, suppress(OSError):
                os.killpg(keeper.pid, signal.SIGKILL)
