"""Turns the cells of a table into predictions and labels, in which each class has one number."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import count

import numpy as np

from ..base.source import InputError, quoted
from ..tables.arrays import Array
from ..tables.printed import MISSING, TRUTHS
from ..tables.rows import Row
from ..tables.sheets import Sheet
from ..tables.summaries import is_summary
from .losses import cells_of, in_batches

Blame = Callable[[str, int, int], InputError]  # the error for a cause, at an example and a hypothesis; -1 is the label

MOST_CLASSES = 10_000
_FIRST_WORD = 1e15  # smaller whole numbers are exact as floats
_MAY_NAME_A_CLASS = {"na", "n/a", "null"}
_UNIT = re.compile(r"[(\[].*[)\]]|string|str|text|int(eger|32|64)?|float|object|category|class|label|units?|-", re.I)


class Spellings:
    """Gives each distinct text a number as it is read, and settles at the end which texts are one class."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def number(self, texts: Sequence[str]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, texts), np.int32, len(texts))

    def read(self, sheet: Sheet, rows: Iterable[Row], columns: list[int]) -> tuple[Array, list[int]]:
        """With the line of each row."""
        blocks, lines = [np.empty((0, len(columns)), np.int32)], []
        for batch in in_batches(rows, len(columns)):
            blocks.append(self.number(cells_of(batch, columns)).reshape(len(batch), -1))
            lines += [row.line for row in batch]
            if len(self._numbers) > 4 * MOST_CLASSES:
                column = columns[int(blocks[-1][-1].argmax())]
                advice = "turn scores into labels, or --ignore a column that is no hypothesis"
                raise sheet.error(f"there are more than {MOST_CLASSES:,} classes; {advice}", lines[-1], column)
        return np.concatenate(blocks), lines

    def classes(self, predictions: Array, labels: Array, blame: Blame, notes: list[str]) -> tuple[Array, Array]:
        """A class that is a number keeps it, and a word gets a number of its own."""
        texts = [unicodedata.normalize("NFC", text).strip() for text in self._numbers]
        true = {texts[number] for number in np.unique(labels).tolist()}
        keeps_case = len({text.casefold() for text in true}) < len(true)
        words = texts if keeps_case else [text.casefold() for text in texts]
        are_words = any(_as_number(text.casefold()) is None for text in true if text.casefold() not in MISSING)

        def fault(number: int, cause: str) -> InputError:
            row, column = np.argwhere(np.column_stack([predictions, labels]) == number)[0].tolist()
            return blame(cause, row, column if column < predictions.shape[1] else -1)

        others: dict[str | Decimal, float] = {}
        classes = np.empty(len(texts))
        for place, (text, word) in enumerate(zip(texts, words, strict=True)):
            if "\n" in text:
                raise fault(place, f"{quoted(text)} runs over several lines; a quotation mark may be left open")
            if word.casefold() in _MAY_NAME_A_CLASS and are_words:
                notes.append(f"`{text}` is read as the name of a class; if it marks a missing value, delete its rows")
            elif word.casefold() in MISSING and not (word == "-" and "+" in texts):
                raise fault(place, f"{quoted(text)} is a missing value" if word else "the cell is empty")
            number = _as_number(word.casefold() if not keeps_case or word.casefold() not in TRUTHS else word)
            is_small = number is not None and abs(number) < _FIRST_WORD and Decimal(float(number)) == number
            if number is not None and number != number.to_integral_value():
                raise fault(place, f"{quoted(text)} is neither a whole number nor a word; turn scores into labels")
            classes[place] = number if is_small else others.setdefault(number or word, _FIRST_WORD + len(others))
        if keeps_case:
            notes.append("some labels differ only in case, so case is taken to matter")
        if merged := _merged(texts, classes.tolist(), true):
            notes.append(f"different spellings count as one class, such as {merged}")
        _refuse_odd_rows(texts, predictions, labels, blame)
        return classes[predictions], classes[labels]


def _merged(texts: Sequence[str], classes: Sequence[float], true: set[str]) -> str | None:
    """Two spellings of one class. That a prediction `1.0` is the label `1` goes without saying."""
    first: dict[float, str] = {}
    for text, class_ in zip(texts, classes, strict=True):
        other = first.setdefault(class_, text)
        if other != text and (class_ >= _FIRST_WORD or {text, other} <= true):
            return f"`{other}` and `{text}`"
    return None


def _refuse_odd_rows(texts: Sequence[str], predictions: Array, labels: Array, blame: Blame) -> None:
    """A row of units under the header, or of totals at the end, is made of words like any other."""
    if len(labels) < 3:
        return
    for row, rest in ((0, slice(1, None)), (len(labels) - 1, slice(None, -1))):
        own = [*predictions[row].tolist(), int(labels[row])]
        is_odd = all(_UNIT.fullmatch(texts[number]) for number in own) if row == 0 else False
        is_odd = is_odd or (row > 0 and any(is_summary(texts[number]) for number in (own[0], own[-1])))
        if is_odd and not np.isin(labels[rest], own[-1:]).any() and not np.isin(predictions[rest], own[-1:]).any():
            kind = "a summary row" if row else "a row of units"
            raise blame(f"this looks like {kind}; delete it, or move it if it is an example", row, -1)


def _as_number(word: str) -> Decimal | None:
    """With a leading zero, as in 038, it is a code."""
    text = word.replace(",", ".").replace("−", "-")
    if word in TRUTHS or re.fullmatch(r"[-+]?(?!0\d)(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", text, re.ASCII | re.I):
        return Decimal(TRUTHS.get(word, text))
    return None
