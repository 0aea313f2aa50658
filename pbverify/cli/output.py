"""What every command does with its answer, its errors and its progress."""

from __future__ import annotations

import io
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TextIO

import typer

from ..language.source import InputError, printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType  # loaded late, since `value` is over before Rich has started

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
# A formula may start with a minus sign.
TAKES_A_FORMULA = {"ignore_unknown_options": True}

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


def _stream(stderr: bool = False) -> TextIO:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # a Greek letter must not crash an ASCII terminal
    return stream


def _console(stderr: bool = False) -> Console:
    from rich.console import Console

    stream = _stream(stderr)
    return Console(file=stream, highlight=False, width=None if stream.isatty() else _WIDTH_IN_A_PIPE)


def finish(answer: dict[str, Any] | str | Iterable[RenderableType], ok: bool) -> NoReturn:
    if isinstance(answer, dict):
        typer.echo(json.dumps(answer, indent=2))
    elif isinstance(answer, str):
        _stream().write(printable(answer) + "\n")
    else:
        console = _console()
        with console.capture() as captured:
            for part in answer:
                console.print(part)
        console.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
    raise typer.Exit(0 if ok else 1)


@contextmanager
def refusing_bad_input(as_json: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        _stream(stderr=True).write(printable(error.in_context()) + "\n")
        if as_json:
            place = {"file": error.file, "line": error.line, "column": error.column, "message": error.cause}
            typer.echo(json.dumps({"ok": False, "error": place}, indent=2))
        raise typer.Exit(2) from None


@contextmanager
def showing_progress() -> Iterator[Status]:
    """On standard error: one changing line on a terminal, and otherwise a line every few seconds."""
    from rich.text import Text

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


def settings(pairs: Iterable[str], where: str | None = None) -> dict[str, str]:
    """`name=value` words as a dictionary."""
    found: dict[str, str] = {}
    for pair in pairs:
        name, sign, text = pair.partition("=")
        if not sign or name in found:
            raise InputError(f"`{name}` is given twice" if sign else f"`{pair}` is not of the form name=value", where)
        found[name] = text
    return found
