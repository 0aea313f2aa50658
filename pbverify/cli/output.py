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

_QUIET_SECONDS = 2.0
_WIDTH_IN_A_PIPE = 120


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
def showing_progress() -> Iterator[Callable[[int, int, str], None]]:
    """On standard error: one changing line on a terminal, and otherwise a line every few seconds."""
    console = _console(stderr=True)
    if console.is_terminal:
        with console.status("reading") as status:
            yield lambda done, total, name: status.update(f"{done}/{total} {name}")
        return
    last = time.monotonic()

    def log(done: int, total: int, name: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _QUIET_SECONDS:
            last = time.monotonic()
            console.print(f"checking {done}/{total}: {name}")

    yield log
