"""Reads a user's losses or predictions: a row for each example, and a column for each hypothesis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.source import InputError, quoted
from ..tables.arrays import Array, is_array_file, read_arrays
from ..tables.files import is_file
from ..tables.frames import Column, Frame, as_array, as_column, as_frame, cell_text, name_text, refuse_another_order
from ..tables.rows import CellError, Reading, Row
from ..tables.sheets import Sheet, open_sheet
from ..tables.summaries import is_summary, without_summaries
from .columns import Roles, header_rule, roles_of
from .labels import Blame, Spellings
from .losses import percent_columns, read_losses, row_of_means

if TYPE_CHECKING:
    from ..tables.bulk import Block

_CELLS_AT_ONCE = 200_000  # as floats, these stay in the processor's cache


@dataclass(frozen=True)
class Sample:
    matrix: Array
    labels: Array | None  # if there are any, the matrix holds predictions
    names: list[str]
    columns: list[int]  # where each hypothesis stands in the source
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


@dataclass(frozen=True)
class Layout:
    """What a user can say about the rows and the columns."""

    label: str | None = None  # the column of the true labels
    labels: Column | None = None  # or the labels themselves
    ignore: list[str] = field(default_factory=list)
    header: bool | None = None
    transpose: bool = False

    @classmethod
    def of(cls, label: Any, ignore: Any, header: bool | None, transpose: bool) -> Layout:
        is_name = isinstance(label, str | Integral)
        labels = (
            None
            if label is None or is_name
            else as_column(label, "the labels", name_text(getattr(label, "name", None)) or "label")
        )
        ignored = [ignore] if isinstance(ignore, str | Integral) else ignore
        return cls(str(label) if is_name else None, labels, list(map(name_text, ignored)), header, transpose)

    @property
    def has_labels(self) -> bool:
        return self.label is not None or self.labels is not None


def read_sample(source: Any, layout: Layout, reading: Reading) -> Sample:
    if is_array_file(source):
        sample = _from_arrays(read_arrays(Path(source)), str(source), layout)
    elif is_file(source):
        sample = _from_file(source, layout, reading)
    elif frame := as_frame(source):
        sample = _from_frame(frame, layout)
    else:
        sample = _from_arrays({"": as_array(source, "the array")}, "the array", layout)
    n, size = sample.matrix.shape
    if size > n:
        advice = "leave out --transpose" if layout.transpose else "if each row is a hypothesis, give --transpose"
        sample.notes.append(f"there are more hypotheses ({size:,}) than examples ({n:,}); {advice}")
    return sample


def _from_file(source: Any, layout: Layout, reading: Reading) -> Sample:
    rule = header_rule(layout.label, layout.has_labels, layout.header)
    with open_sheet(source, reading, rule, layout.transpose, may_be_one_column=layout.label is None) as sheet:
        roles = roles_of(sheet, layout.label, layout.labels, layout.ignore)
        if layout.header is None and not sheet.header:
            first = sheet.row_place(sheet.head[0].line)
            sheet.notes.append(f"{first} is counted as an example; if it holds names, give --header")
        return _from_text(sheet, _examples(sheet, roles.indexes, roles.ignored), roles, layout)


def _examples(sheet: Sheet, indexes: Sequence[int], ignored: Sequence[int]) -> Iterator[Row]:
    """Among row numbers, a word or an empty cell marks a row that was added afterwards."""
    counters = _counters(sheet, indexes)
    for row in without_summaries(sheet, indexes, ignored):
        for column in counters:
            if not (label := row.cells[column].strip()).isdigit():
                cause = f"{quoted(label)} is not a row number; delete a summary row, or --ignore the column"
                raise sheet.error(cause, row.line, column)
        yield row


def _counters(sheet: Sheet, indexes: Sequence[int]) -> list[int]:
    return [column for column in indexes if all(row.cells[column].isdigit() for row in sheet.head[:2])]


def _are_examples(sheet: Sheet, roles: Roles, block: Block) -> bool:
    """Whether `_examples` would let each of its rows through."""
    counters = _counters(sheet, roles.indexes)
    return all(
        all(map(str.isdigit, texts))
        if column in counters
        else not any(is_summary(text) or "\n" in text for text in texts)
        for column in [*roles.indexes, *roles.ignored]
        for texts in [block.texts(column)]
    )


def _from_text(sheet: Sheet, rows: Iterable[Row], roles: Roles, layout: Layout) -> Sample:
    if not layout.has_labels:
        matrix, lines = read_losses(sheet, rows, roles.hypotheses, partial(_are_examples, sheet, roles))
        return _sample(sheet, roles, matrix, None, lines)
    spellings, target = Spellings(), [] if roles.label is None else [roles.label]
    matrix, lines = spellings.read(sheet, rows, [*roles.hypotheses, *target])
    if layout.labels is None:
        matrix, labels = matrix[:, :-1], matrix[:, -1]
    else:
        labels = spellings.number(list(map(cell_text, layout.labels.values)))
    sample = _sample(sheet, roles, matrix, labels, lines)
    matrix, labels = spellings.classes(matrix, labels, sample.blame, sample.notes)
    return replace(sample, matrix=matrix, labels=labels)


def _sample(sheet: Sheet, roles: Roles, matrix: Array, labels: Array | None, lines: Sequence[int]) -> Sample:
    def blame(cause: str, row: int, column: int) -> InputError:
        if column < 0 and roles.label is None:
            return InputError(f"at index {row}: {cause}", "the labels")
        return sheet.error(cause, lines[row], roles.hypotheses[column] if column >= 0 else roles.label)

    if not len(matrix):
        raise InputError("the table has no rows of data", sheet.file)
    _count_labels(labels, matrix, sheet.file)
    if labels is None and (row := row_of_means(matrix)) is not None:
        advice = "delete the summary rows, or move this one to the top if it is an example"
        raise sheet.error(f"it holds the means of the rows above it; {advice}", lines[row])
    return Sample(matrix, labels, list(map(sheet.name, roles.hypotheses)), roles.hypotheses, sheet.notes, blame)


def _count_labels(labels: Array | None, matrix: Array, file: str) -> None:
    if labels is not None and len(labels) != len(matrix):
        raise InputError(f"there are {len(labels)} labels for {len(matrix)} rows of predictions", file)


def _from_frame(frame: Frame, layout: Layout) -> Sample:
    """It is read as its file would be, but columns of numbers are not turned into text first."""
    frame = frame.transposed() if layout.transpose else frame
    sheet = frame.sheet()
    roles = roles_of(sheet, layout.label, layout.labels, layout.ignore)
    if layout.labels is not None:
        refuse_another_order(frame.index, layout.labels, frame.file)
    has_words = frame.index is not None and frame.index.dtype.kind not in "iufMm"
    rows = _examples(sheet, [*roles.indexes, *([sheet.width] if has_words else [])], roles.ignored)
    labels = layout.labels.values if layout.labels else None if roles.label is None else frame.columns[roles.label]
    columns = [frame.columns[column] for column in roles.hypotheses]
    is_plain = all(map(_is_plainly_numeric, columns if labels is None else [*columns, labels]))
    if not is_plain or (labels is None and percent_columns(replace(sheet, notes=[]), roles.hypotheses)):
        return _from_text(sheet, rows, roles, layout)
    n = sum(1 for _ in rows) if has_words or roles.indexes or roles.ignored else len(columns[0])
    labels = labels if labels is None or roles.label is None else labels[:n]
    return _sample(sheet, roles, np.array([column[:n] for column in columns]).T, labels, range(1, n + 1))


def _is_plainly_numeric(column: Array) -> bool:
    """Beside a float, NumPy would round a larger whole number."""
    kind = column.dtype.kind
    return kind in "bf" or (kind in "iu" and column.min(initial=0) > -(2**53) and column.max(initial=0) < 2**53)


def _from_arrays(arrays: dict[str, Array], file: str, layout: Layout) -> Sample:
    matrices = {name: x for name, x in arrays.items() if name not in [*layout.ignore, layout.label] or not name}
    if len(matrices) > 1 and all(x.ndim == 1 for x in arrays.values()) and (frame := as_frame(arrays)):
        return _from_frame(replace(frame, file=file), layout)
    if len(matrices) != 1:
        listed = ", ".join(f"`{name}`" for name in arrays) or "none"
        raise InputError(f"one matrix is needed, and its arrays are {listed}; use --label or --ignore", file)
    (matrix,) = matrices.values()
    layout = replace(layout, ignore=[name for name in layout.ignore if name not in arrays])
    if layout.label and layout.label in arrays:
        layout = replace(layout, label=None, labels=as_column(arrays[layout.label].ravel(), file, layout.label))
    if frame := as_frame(matrix):
        return _from_frame(replace(frame, file=file), layout)
    if matrix.dtype.kind not in "biufUSOT" or not 0 < matrix.ndim < 3 or not matrix.size:
        raise InputError(f"an array of {matrix.dtype} with shape {matrix.shape} is no matrix of numbers or words", file)
    matrix = matrix.reshape(len(matrix), -1)
    if matrix.dtype.kind in "biuf" and (layout.labels is None or layout.labels.values.dtype.kind in "biuf"):
        return _from_matrix(matrix.T if layout.transpose else matrix, file, layout)
    return _from_frame(Frame(file, None, list(matrix.T), None), layout)


def _from_matrix(matrix: Array, file: str, layout: Layout) -> Sample:
    """It may be a file that is mapped and larger than memory, so it is copied only if a column inside it goes."""
    width, labels = matrix.shape[1], layout.labels.values if layout.labels else None
    named = [*layout.ignore, *([] if layout.label is None else [layout.label])]
    if unknown := [name for name in named if name not in map(str, range(-width, width))]:
        raise InputError(f"`{unknown[0]}` is neither an array here nor a column from 0 to {width - 1}", file)
    if not (columns := sorted(set(range(width)) - {int(name) % width for name in named})):
        raise InputError("there is no column for a hypothesis", file)
    if layout.label is not None:
        labels = np.asarray(matrix[:, int(layout.label)])
    _count_labels(labels, matrix, file)

    def blame(cause: str, row: int, column: int) -> InputError:
        if column < 0:
            return CellError(f"{cause} (the label at index {row})", file, row + 1)
        first, second = (columns[column], row) if layout.transpose else (row, columns[column])
        return CellError(f"{cause} (index [{first}, {second}])", file, first + 1, second + 1)

    is_range = columns[-1] - columns[0] == len(columns) - 1
    matrix = matrix[:, columns[0] : columns[-1] + 1] if is_range else matrix[:, columns]
    return Sample(matrix, labels, list(map(str, columns)), columns, [], blame)
