"""Reaches an implementation: a program, a Python function in a child process, or one in this process."""

from __future__ import annotations

import json
import math
import os
import queue
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, NoReturn

from ..base.processes import Child
from ..base.source import InputError
from .call import Caller

Reply = dict[str, Any]  # as a `Caller` gives it, or else with `hang`

_LONGEST_REPLY = 1_000_000
_SECONDS_TO_IMPORT = 120
_FIRST_CALL, _SECONDS_TO_START = 5, 40  # a program may have to compile: it gets 5 times the wait, up to 40 s more
# Outside quotes, a backslash before a letter is part of a Windows path. Before a space or a quote it is an escape.
_QUOTED_OR_BACKSLASHES = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|(\\+)(?=[\w.])|\\.""")


class Program:
    """Sends one line and waits for one. After a hang or a crash, the program is started again."""

    def __init__(self, command: Sequence[str], option: str = "--command") -> None:
        self._command, self._option = command, option
        self._child: Child | None = None
        self._has_answered = False

    @classmethod
    def of(cls, command: str | Sequence[str]) -> Program:
        try:
            words = _words(command) if isinstance(command, str) else command
        except ValueError as error:
            raise InputError(str(error).lower(), "--command") from None
        if not words:
            raise InputError("this is empty", "--command")
        return cls(words)

    def start(self) -> Child:
        return self._child or self._start()

    def ask(self, request: dict[str, Any], seconds: float) -> Reply:
        pipe = self.start().input
        with suppress(OSError):  # if it has ended, the reader says so
            pipe.write(json.dumps(self._spelled(request)).encode() + b"\n")
            pipe.flush()
        reply = self._receive(
            seconds if self._has_answered else min(seconds * _FIRST_CALL, seconds + _SECONDS_TO_START)
        )
        self._has_answered |= self._child is not None
        return self._picked(reply, request)

    def _picked(self, reply: Reply, request: dict[str, Any]) -> Reply:
        if request["pick"] is None or "value" not in reply:
            return reply
        try:
            return {"value": reply["value"][request["pick"]]}
        except (LookupError, TypeError):
            return {
                "misfit" if request["first"] else "error": f"it answers {reply['value']}, with no such entry for --pick"
            }

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()
            self._errors.close()

    def _spelled(self, request: dict[str, Any]) -> dict[str, Any]:
        """JSON has no infinity and no NaN, so those go as strings."""

        def spell(x: Any) -> Any:
            if isinstance(x, list):
                return [spell(item) for item in x]
            return x if math.isfinite(x) else "NaN" if x != x else "Infinity"

        args = spell(request["args"])
        return {
            "id": request["id"],
            "args": args,
            **request["constants"],
            **dict(zip(request["names"], args, strict=True)),
        }

    def _start(self) -> Child:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._child = Child(self._command, stderr=self._errors)
        except OSError as error:
            self._errors.close()
            raise InputError(f"cannot run `{self._command[0]}`: {error.strerror}", self._option) from None
        self._lines: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=_read_lines, args=(self._child.output, self._lines), daemon=True).start()
        return self._child

    def _receive(self, seconds: float) -> Reply:
        try:
            line = self._lines.get(timeout=seconds)
        except queue.Empty:
            self.close()
            return {"hang": f"no answer in {seconds:g} s"}
        if line and (reply := _parse(line)):
            return reply
        cause = f"it printed {line.decode(errors='replace').strip()!r:.80}, which is no answer" if line else self._end()
        self.close()  # or every later answer might be one line late
        return {"error": cause}

    def _end(self) -> str:
        assert self._child
        with suppress(subprocess.TimeoutExpired):
            self._child.process.wait(1)
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 2000))
        last = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        return ": ".join([f"the process ended with status {self._child.process.returncode}", *last])


class PythonChild(Program):
    def __init__(self, target: str, python: str | os.PathLike[str] | None) -> None:
        if not all(target.rpartition(":")):
            raise InputError("name a function as `file.py:function` or `module:function`", target)
        if (place := target.rpartition(":")[0]).endswith(".py") and not os.path.isfile(place):
            raise InputError("no such file", place)
        script = os.path.join(os.path.dirname(__file__), "child.py")
        super().__init__([_interpreter(python), "-B", script, target], "--python")  # -B: no files in the user's folder
        self._target = target

    def _spelled(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            json.dumps(request["constants"])
        except TypeError as error:
            raise InputError(f"a child process takes only what JSON can hold: {error}", "--pass") from None
        return request

    def _picked(self, reply: Reply, request: dict[str, Any]) -> Reply:
        return reply

    def _start(self) -> Child:
        process, greeting = super()._start(), self._receive(_SECONDS_TO_IMPORT)
        if "value" not in greeting:
            cause = greeting.get("error") or greeting["hang"]
            advice = "; --python runs it in another environment" if "No module named" in cause else ""
            raise InputError(f"cannot load the function: {cause}{advice}", self._target)
        return process


class _Hang(BaseException):
    """Not an `Exception`, so that the function under test does not catch it."""


class InProcess:
    """For a function that has no name to import. A hang is caught only where there are alarm signals."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._caller = Caller(function)

    def start(self) -> None:
        """There is nothing to start."""

    def ask(self, request: dict[str, Any], seconds: float) -> Reply:
        if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
            return self._caller.call(request)
        import numpy  # noqa: F401  (so that the alarm cannot fall inside its import)

        def ring(*_: object) -> NoReturn:
            raise _Hang

        handler, timer = signal.signal(signal.SIGALRM, ring), signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            return self._caller.call(request)
        except _Hang:
            return {"hang": f"no answer in {seconds:g} s"}
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler)

    def close(self) -> None:
        """There is nothing to stop."""


def _words(command: str) -> list[str]:
    if os.name == "nt":
        return [word.replace("\0", "\\") for word in shlex.split(command.replace("\\", "\0"))]
    return shlex.split(_QUOTED_OR_BACKSLASHES.sub(lambda found: 2 * found[1] if found[1] else found[0], command))


def _interpreter(python: str | os.PathLike[str] | None) -> str:
    """It may be given as the folder of its environment."""
    path = os.path.expanduser(python or sys.executable)
    inside = [os.path.join(path, name) for name in ("bin/python", "Scripts/python.exe", "python.exe")]
    return next(filter(os.path.isfile, inside), path)


def _read_lines(stream: IO[bytes], lines: queue.Queue[bytes]) -> None:
    with stream:
        while lines.qsize() < 1000 and (line := stream.readline(_LONGEST_REPLY)):
            if line.strip():
                lines.put(line)
    lines.put(b"")


def _parse(line: bytes) -> Reply | None:
    def number(x: Any) -> Any:
        return [number(item) for item in x] if isinstance(x, list) else math.nan if x is None else float(x)

    with suppress(ValueError):
        return {"value": float(line)}  # as C prints it: inf, nan and -nan too
    with suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
        reply = json.loads(line)
        if not isinstance(reply, dict):
            return {"value": number(reply)}
        changed = {key: reply[key] for key in ("overwritten", "form") if key in reply}
        if "misfit" in reply:
            return {"misfit": str(reply["misfit"])}
        if reply.get("error") is not None:
            return {"error": str(reply["error"])} | changed
        return {"value": number(reply["value" if "value" in reply else "result"])} | changed
    return None
