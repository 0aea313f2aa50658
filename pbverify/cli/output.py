"""What every command does with its answer, its errors and its progress."""

import io
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import typer
from rich.console import Console, RenderableType
from rich.text import Text

_QUIET_SECONDS = 2.0
_WIDTH_IN_A_PIPE = 120


class Status:
    def __init__(self, show: Callable[[str], None]) -> None:
        self._show, self._item = show, ""

    def item(self, done: int, total: int, name: str) -> None:
        self._item = f"checking {done}/{total}: {name}"
        self._show(self._item)

    def detail(self, text: str) -> None:
        self._show(f"{self._item}: {text}" if self._item else text)


def _console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # a Greek letter must not crash an ASCII terminal
    return Console(file=stream, highlight=False, width=None if stream.isatty() else _WIDTH_IN_A_PIPE)


def finish(answer: dict[str, Any] | Iterable[RenderableType], ok: bool) -> NoReturn:
    if isinstance(answer, dict):
        typer.echo(json.dumps(answer, indent=2))
    else:
        console = _console()
        with console.capture() as captured:
            for part in answer:
                console.print(part)
        console.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
    raise typer.Exit(0 if ok else 1)


@contextmanager
def refusing_bad_input(as_json: bool) -> Iterator[None]:
    from ..language.source import InputError
    from ..report.terminal import input_error

    try:
        yield
    except InputError as error:
        _console(stderr=True).print(input_error(error), soft_wrap=True)
        if as_json:
            place = {"file": error.file, "line": error.line, "column": error.column, "message": error.cause}
            typer.echo(json.dumps({"ok": False, "error": place}, indent=2))
        raise typer.Exit(2) from None


@contextmanager
def showing_progress() -> Iterator[Status]:
    """On standard error: one changing line on a terminal, and otherwise a line every few seconds."""
    console = _console(stderr=True)
    if console.is_terminal:
        with console.status("reading") as spinner:
            yield Status(lambda text: spinner.update(Text(text)))
        return
    last = time.monotonic()

    def log(text: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _QUIET_SECONDS:
            last = time.monotonic()
            console.print(Text(text))

    yield Status(log)
