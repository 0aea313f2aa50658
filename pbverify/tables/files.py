"""Opens a file or standard input, and gives the tables in it. Text is read once, a block at a time."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast

from ..base.source import InputError, usual_encoding
from .delimited import split
from .lines import Lines
from .rows import CellError, Reading, Table

STANDARD_INPUT = "-"
MAX_BYTES = 500_000_000  # after unpacking
MAX_DOCUMENT_BYTES = 2_000_000
_MAX_LINE = 50_000_000
_BLOCK = 2**22
_LEAST_PEEKED, _MOST_PEEKED = 8, 300
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_NOT_READ = {
    rb"\x80[\x02-\x05]": "a pickle, which is never opened",
    rb"\xd0\xcf\x11\xe0": "an old or an encrypted Excel file",
    rb"PAR1\x15": "a Parquet file",
    rb"\x89HDF": "an HDF5 file",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed, and not with gzip",
    rb"\x93NUMPY": "a NumPy file, which is read only under a name that ends in .npy",
}
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # the rest stand for bytes that were not decoded
_MARKDOWN = re.compile(r"(?=.*\|)[ \t|]*:?-+:?[ \t]*(\|[ \t]*:?-+:?[ \t]*)*\|?\s*")
_LATEX = re.compile(r"\s*\\(begin\{(tabular|longtable|array|table)|documentclass)")


def is_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike | io.IOBase)


def name_of(source: Any) -> str:
    if isinstance(source, io.IOBase):
        return str(getattr(source, "name", "the stream"))
    return "standard input" if source == STANDARD_INPUT else os.fspath(source)


@contextmanager
def open_tables(source: Any, reading: Reading, may_be_one_column: bool = True) -> Iterator[list[Table]]:
    """`source` is a path, `-` for standard input, or an open file."""
    name = name_of(source)
    with ExitStack() as stack:
        with _reading(name):
            raw = _opened(source, stack)
            stream: Any = stack.enter_context(gzip.open(raw)) if raw.peek(2).startswith(_GZIP) else raw
            start = stream.peek(8)
        refuse_binary(start, name)
        if start.startswith(_ZIP):
            from .workbooks import open_workbook

            with _reading(name):
                whole = io.BytesIO(stream.read(MAX_BYTES))  # a zip file is read from its end, which a pipe forbids
            yield stack.enter_context(open_workbook(whole, name, reading.progress))
        else:
            yield _tables_in(Lines(_blocks(stream, raw, name, reading)), name, reading, may_be_one_column)


def refuse_binary(start: bytes, name: str) -> None:
    for magic, kind in _NOT_READ.items():
        if re.match(magic, start):
            raise InputError(f"this is {kind}; save it as CSV, as .xlsx or with numpy.save", name)


def _opened(source: Any, stack: ExitStack) -> io.BufferedReader:
    if source == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to it", name_of(source))
        source = getattr(sys.stdin, "buffer", sys.stdin)
    if not isinstance(source, io.IOBase):
        return stack.enter_context(open(source, "rb"))
    if isinstance(source, io.BufferedReader):
        return source
    content = cast(IO[Any], source).read(MAX_BYTES + 1)
    return io.BufferedReader(io.BytesIO(content.encode() if isinstance(content, str) else content))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError("no such file", name) from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None)
        message = f"cannot read the file: {cause}" if cause else f"the file is damaged or cut short: {error}"
        raise InputError(message, name) from None


def _blocks(stream: Any, raw: io.BufferedReader, name: str, reading: Reading) -> Iterator[str]:
    encoding = reading.encoding or usual_encoding(stream.peek(2))
    try:
        text = io.TextIOWrapper(stream, encoding, "surrogateescape")
    except LookupError:
        raise InputError(f"`{encoding}` is not an encoding, such as latin-1 or cp1252", "--encoding") from None
    advice = "save the file as UTF-8, or give --encoding"
    size = os.path.getsize(name) if os.path.isfile(name) and raw.seekable() else 0
    lines = total = 0
    try:
        while True:
            with _reading(name):
                start, rest = text.read(_BLOCK), text.readline(_MAX_LINE)
            if not (block := start + rest):
                return
            if (total := total + len(block)) > MAX_BYTES or len(rest) == _MAX_LINE:
                limit = f"{MAX_BYTES:,} characters, and {_MAX_LINE:,} in a line"
                raise InputError(f"the limit is {limit}; save it as .npy", name)
            if bad := (not block.isascii() or "\0" in block) and _NOT_TEXT.search(block):
                byte = f"the byte 0x{ord(bad[0]) - 0xDC00:02x} is not {codecs.lookup(encoding).name.upper()}"
                cause = "it holds a NUL character, which text does not" if bad[0] == "\0" else byte
                raise CellError(f"{cause}; {advice}", name, lines + block.count("\n", 0, bad.start()) + 1)
            if reading.progress and lines:
                reading.progress(raw.tell() if size else 0, size, f"reading {name}")
            lines += block.count("\n")
            yield block.replace("\ufeff", "") or "\n"
    except UnicodeError as error:
        raise InputError(f"this is not {encoding}: {getattr(error, 'reason', error)}; {advice}", name) from None
    finally:
        if not text.closed:
            text.detach()  # the stream may be the caller's


def _tables_in(lines: Lines, name: str, reading: Reading, may_be_one_column: bool) -> list[Table]:
    first = lines.peek(_LEAST_PEEKED, 0)[:_MOST_PEEKED]
    suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
    is_markdown = suffix == ".md" or any(map(_MARKDOWN.fullmatch, first))
    if reading.delimiter is None and (is_markdown or suffix == ".tex" or any(map(_LATEX.match, first))):
        from . import markup

        if len(text := "".join(lines.peek(0, MAX_DOCUMENT_BYTES + 1))) > MAX_DOCUMENT_BYTES:
            limit = f"a Markdown or LaTeX file may have {MAX_DOCUMENT_BYTES:,} characters"
            raise InputError(f"{limit}; save the table as CSV", name)
        if found := (markup.markdown_tables if is_markdown else markup.latex_tables)(text, name):
            return found
    return [split(first, lines, name, reading.delimiter, may_be_one_column)]
