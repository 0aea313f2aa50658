"""Reaches an implementation: a program, a Python function in a child process, or one in this process."""

from __future__ import annotations

import json
import math
import os
import queue
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, NoReturn

from ...language.source import InputError
from .calling import Reply, call

_LONGEST_REPLY = 1_000_000
_SECONDS_TO_IMPORT = 120
_FIRST_CALL = 5  # times the usual limit, since a program may have to start or to compile


class Program:
    """Sends one line and waits for one. After a hang or a crash, the program is started again."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._command, self._timeout = command, timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._has_answered = False

    @classmethod
    def of(cls, command: str | Sequence[str], timeout: float) -> Program:
        try:
            words = shlex.split(command) if isinstance(command, str) else command
        except ValueError as error:
            raise InputError(str(error).lower(), "--command") from None
        if not words:
            raise InputError("this is empty", "--command")
        return cls(words, timeout)

    def ask(self, request: dict[str, Any]) -> Reply:
        is_new = self._process is None
        pipe = (self._process or self._start()).stdin
        assert pipe
        with suppress(OSError):  # if it has ended, the reader says so
            pipe.write(json.dumps(self._spelled(request)).encode() + b"\n")
            pipe.flush()
        reply = self._receive(self._timeout * (_FIRST_CALL if is_new and not self._has_answered else 1))
        self._has_answered |= self._process is not None
        return reply

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
            process.wait()
            for stream in (process.stdin, self._errors):
                with suppress(OSError):
                    stream.close()  # type: ignore[union-attr]

    def _spelled(self, request: dict[str, Any]) -> dict[str, Any]:
        """JSON has no infinity and no NaN, so those go as strings."""

        def spell(x: Any) -> Any:
            if isinstance(x, list):
                return [spell(item) for item in x]
            return x if math.isfinite(x) else "NaN" if x != x else "Infinity"

        args = spell(request["args"])
        return {"id": request["id"], "args": args, **dict(zip(request["names"], args, strict=True))}

    def _start(self) -> subprocess.Popen[bytes]:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                start_new_session=True,
            )
        except OSError as error:
            self._errors.close()
            raise InputError(f"cannot run `{self._command[0]}`: {error.strerror}", "--command") from None
        self._lines: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=_read_lines, args=(self._process.stdout, self._lines), daemon=True).start()
        return self._process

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
        assert self._process
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 2000))
        last = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        return ": ".join([f"the process ended with status {self._process.returncode}", *last])


class PythonChild(Program):
    def __init__(self, target: str, timeout: float) -> None:
        if not all(target.rpartition(":")):
            raise InputError("name a function as `file.py:function` or `module:function`", target)
        if (place := target.rpartition(":")[0]).endswith(".py") and not os.path.isfile(place):
            raise InputError("no such file", place)
        super().__init__([sys.executable, "-P", "-m", f"{__package__}.child", target], timeout)
        self._target = target

    def _spelled(self, request: dict[str, Any]) -> dict[str, Any]:
        return request

    def _start(self) -> subprocess.Popen[bytes]:
        process, greeting = super()._start(), self._receive(_SECONDS_TO_IMPORT)
        if "value" not in greeting:
            raise InputError(f"cannot load the function: {greeting.get('error') or greeting['hang']}", self._target)
        return process


class _Hang(BaseException):
    """Not an `Exception`, so that the function under test does not catch it."""


class InProcess:
    """For a function that has no name to import. A hang is caught only where there are alarm signals."""

    def __init__(self, function: Callable[..., Any], timeout: float) -> None:
        self._function, self._timeout = function, timeout

    def ask(self, request: dict[str, Any]) -> Reply:
        if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
            return call(self._function, request)
        import numpy  # noqa: F401  (so that the alarm cannot fall inside its import)

        def ring(*_: object) -> NoReturn:
            raise _Hang

        handler, timer = signal.signal(signal.SIGALRM, ring), signal.setitimer(signal.ITIMER_REAL, self._timeout)
        try:
            return call(self._function, request)
        except _Hang:
            return {"hang": f"no answer in {self._timeout:g} s"}
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler)

    def close(self) -> None:
        """There is nothing to stop."""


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
        changed = {key: reply[key] for key in ["overwritten"] if key in reply}
        if reply.get("error") is not None:
            return {"error": str(reply["error"])} | changed
        return {"value": number(reply["value" if "value" in reply else "result"])} | changed
    return None
