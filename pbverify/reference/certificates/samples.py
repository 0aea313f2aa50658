"""Reads a user's losses or predictions: a row for each example, and a column for each hypothesis."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ...language.source import InputError
from ..arguments import quoted
from ..tables.arrays import Array, is_array_file, read_arrays
from ..tables.printed import is_number
from ..tables.sheets import CellError, Sheet, key, read_sheet

Blame = Callable[[str, int, int], InputError]  # the error for a cause, at an example and a hypothesis

_CELLS_AT_ONCE = 200_000  # as floats, these stay in the processor's cache
_FIRST_WORD = 1e15  # smaller whole numbers are exact as floats
_LIKE_LABELS = re.compile(
    r"(y|labels?|targets?|class|truth|groundtruth|gt|actual)(true|test|val|valid|cal)?|(true|test)(y|labels?|class)"
)
_TRUTHS = {"true": 1.0, "false": 0.0}
_MISSING = {"", "na", "n/a", "nan", "null", "?", "-", "#n/a", "<na>", "inf"}


@dataclass(frozen=True)
class Sample:
    matrix: Array
    labels: Array | None  # if there are any, the matrix holds predictions
    names: list[str]
    notes: list[str]
    blame: Blame

    def blocks(self) -> Iterator[tuple[int, Array, Array | None]]:
        """A few rows at a time, with where they start and their labels."""
        step = min(max(_CELLS_AT_ONCE // self.matrix.shape[1], 1), 2**14)
        for start in range(0, len(self.matrix), step):
            labels = None if self.labels is None else self.labels[start : start + step, None]
            yield start, np.asarray(self.matrix[start : start + step]), labels

    def losses(self) -> Iterator[Array]:
        for _, block, labels in self.blocks():
            yield block if labels is None else block != labels


def read_sample(source: Any, label: Any, ignore: Sequence[str], header: bool | None) -> Sample:
    if not isinstance(source, str | os.PathLike):
        given = {"": source} | ({} if label is None or isinstance(label, str | int) else {"labels": label})
        try:
            arrays = {name: np.asarray(array) for name, array in given.items()}
        except ValueError:
            raise InputError("its rows differ in length", "the array") from None
        return _from_arrays(arrays, "the array", "labels" if len(arrays) > 1 else label, ignore)
    path = Path(source)
    if is_array_file(path):
        return _from_arrays(read_arrays(path), str(path), label, ignore)
    return _from_sheet(path, None if label is None else str(label), ignore, header)


def _from_arrays(arrays: dict[str, Array], file: str, label: Any, ignore: Sequence[str]) -> Sample:
    labels = arrays.pop(label, None)
    matrices = {name: x for name, x in arrays.items() if name not in ignore}
    if len(matrices) != 1:
        listed = ", ".join(f"`{name}`" for name in arrays) or "none"
        raise InputError(f"one matrix is needed, and its arrays are {listed}; use --label or --ignore", file)
    (matrix,) = matrices.values()
    for array in (matrix, labels):
        if array is not None and (array.dtype.kind not in "biufUS" or not 0 < array.ndim < 3 or not array.size):
            raise InputError(
                f"an array of {array.dtype} with shape {array.shape} is no matrix of numbers or words", file
            )
    matrix = matrix.reshape(len(matrix), -1)
    columns = list(range(matrix.shape[1]))
    for name in [str(label)] * (label is not None and labels is None) + [x for x in ignore if x not in arrays]:
        if name not in map(str, range(-matrix.shape[1], matrix.shape[1])):
            raise InputError(f"`{name}` is neither an array here nor a column from 0 to {matrix.shape[1] - 1}", file)
        columns = [column for column in columns if column != int(name) % matrix.shape[1]]
    if label is not None and labels is None:
        labels = matrix[:, int(label)]
    if labels is not None and labels.size != len(matrix):
        raise InputError(f"there are {labels.size} labels for {len(matrix)} rows of predictions", file)
    if not columns:
        raise InputError("there is no column for a hypothesis", file)

    def blame(cause: str, row: int, column: int) -> InputError:
        place = f"index [{row}, {columns[column]}]" if column >= 0 else f"the label at index {row}"
        return CellError(f"{cause} ({place})", file, row + 1, columns[column] + 1 if column >= 0 else None)

    is_range = columns[-1] - columns[0] == len(columns) - 1  # then no copy is made
    matrix = matrix[:, columns[0] : columns[-1] + 1] if is_range else matrix[:, columns]
    notes: list[str] = []
    if labels is None and matrix.dtype.kind in "US":
        raise InputError("it holds words; if they are predictions, name the labels with --label", file)
    if labels is not None and {matrix.dtype.kind, labels.dtype.kind} & set("US"):
        cells = np.column_stack([_as_text(matrix), _as_text(labels.ravel())]).tolist()
        matrix, labels = _coded(cells, blame, notes)
    names = [str(column) for column in columns]
    return Sample(matrix, None if labels is None else np.asarray(labels).ravel(), names, notes, blame)


def _as_text(array: Array) -> Array:
    return np.char.decode(array, "utf-8", "backslashreplace") if array.dtype.kind == "S" else array.astype(str)


def _is_header(cells: Sequence[str]) -> bool:
    """Words, or the numbers that pandas gives to columns. A word among losses is a mistake in the data."""
    first, rest = cells[0], [cell for cell in cells[1:] if cell]
    numbered = [str(k) for k in range(len(rest) + 1)]
    if [first, *rest] == numbered:
        return len(rest) > 1
    if rest and rest in (numbered[:-1], numbered[1:]) and not (first and _could_be_a_loss(first)):
        return not is_number(first)
    values = [cell for cell in [first, *rest] if cell]
    return not any(map(_could_be_a_loss, values)) and not all(map(is_number, values))


def _could_be_a_loss(cell: str) -> bool:
    is_count = cell.isdigit() and len(cell.lstrip("0")) > 0 and cell.lstrip("0") != "1"
    return cell.casefold() in {*_TRUTHS, *_MISSING} or (is_number(cell) and not is_count)


def _from_sheet(path: Path, label: str | None, ignore: Sequence[str], header: bool | None) -> Sample:
    def names_the_label(cells: Sequence[str]) -> bool:
        return label is not None and not label.lstrip("-").isdigit() and key(label) in map(key, cells)

    guess = _is_header if label is None else names_the_label
    sheet = read_sheet(path, guess if header is None else lambda cells: header)
    if label is not None and not sheet.header and header is None:
        headed = read_sheet(path, _is_header)
        # Without a header, a first row of words could be either names or predictions.
        later = set(chain.from_iterable(row.cells for row in headed.rows))
        sheet = headed if headed.header and not later.issuperset(headed.header) else sheet
        if not sheet.header and not label.lstrip("-").isdigit():
            first = quoted(", ".join(sheet.rows[0].cells))
            raise InputError(f"there is no column `{label}`; the first row is {first}", sheet.file)
    if header is None and not sheet.header:
        sheet.notes.append(f"row {sheet.rows[0].line} is counted as an example; if it names the columns, give --header")
    target = [] if label is None else [sheet.require(label)]
    passed_over = {*target, *map(sheet.require, ignore)}
    passed_over |= set() if 0 in passed_over else set(sheet.index_columns())
    columns = [column for column in range(sheet.width) if column not in passed_over]
    if not columns:
        raise InputError("there is no column for a hypothesis", sheet.file)
    names = [sheet.header[column] if sheet.header else str(column) for column in columns]

    def blame(cause: str, row: int, column: int) -> InputError:
        return sheet.error(cause, sheet.rows[row], [*columns, *target][column])

    if label is not None:
        cells = [[row.cells[column] for column in [*columns, *target]] for row in sheet.rows]
        return Sample(*_coded(cells, blame, sheet.notes), names, sheet.notes, blame)
    if suspects := [name for name in names if _LIKE_LABELS.fullmatch(key(name))]:
        raise InputError(f"the column `{suspects[0]}` looks like labels; give --label, or rename it", sheet.file)
    return Sample(_losses(sheet, columns), None, names, sheet.notes, blame)


def _losses(sheet: Sheet, columns: list[int]) -> Array:
    known: dict[str, float] = {}
    matrix = np.empty((len(sheet.rows), len(columns)))
    is_mixed = len({"%" in name for name in sheet.header or ()}) > 1
    for index, row in enumerate(sheet.rows):
        for place, column in enumerate(columns):
            text = row.cells[column]
            if text not in known or is_mixed:
                exact = _TRUTHS[text.lower()] if text.lower() in _TRUTHS else sheet.number(row, column).value
                if not 0 <= exact <= 1:
                    raise sheet.error(f"the loss {text} is not in [0, 1]; for predictions, give --label", row, column)
                # So that only an exact 0 or 1 is counted as one.
                known[text] = float(exact) if exact in (0, 1) else min(max(float(exact), 5e-324), 1 - 2**-53)
            matrix[index, place] = known[text]
    return matrix


def _coded(cells: list[list[str]], blame: Blame, notes: list[str]) -> tuple[Array, Array]:
    """The predictions, and the last column's labels, as numbers. A word gets a number of its own."""
    texts = dict.fromkeys(chain.from_iterable(cells))
    true = {row[-1].strip() for row in cells}
    keeps_case = len({text.casefold() for text in true}) < len(true)
    if keeps_case:
        notes.append("some labels differ only in case, so case is taken to matter")
    words: dict[str | Decimal, float] = {}
    for text in texts:
        word = text.strip() if keeps_case else text.strip().casefold()
        if word.casefold() in _MISSING and not (word == "-" and "+" in texts):
            row, column = next((i, row.index(text)) for i, row in enumerate(cells) if text in row)
            cause = f"{quoted(text)} is a missing value" if word else "the cell is empty"
            raise blame(cause, row, column if column < len(cells[0]) - 1 else -1)
        number = _as_number(word)
        is_small = number is not None and abs(number) < _FIRST_WORD
        texts[text] = (
            float(number)
            if number is not None and is_small
            else words.setdefault(number or word, _FIRST_WORD + len(words))
        )
    if len({texts[row[-1]] for row in cells}) < len({text if keeps_case else text.casefold() for text in true}):
        notes.append("some labels are different spellings of one number, and count as one class")
    coded = np.array([[texts[text] for text in row] for row in cells])
    return coded[:, :-1], coded[:, -1]


def _as_number(word: str) -> Decimal | None:
    """With a leading zero, as in 038, it is a code."""
    text = word.replace(",", ".").replace("−", "-")
    if word in _TRUTHS or re.fullmatch(r"[-+]?(?!0\d)(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", text, re.ASCII | re.I):
        return Decimal(_TRUTHS.get(word, text))
    return None
