"""Rows that sum up the others, such as `mean` and `total`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .rows import Row
from .sheets import Sheet

_WORDS = (
    "means? averages? avg std sd stdev stddev sem stderr var variance median min minimum max maximum sums? totals?"
    " subtotal count all overall summary 25% 50% 75% accuracy summe gesamt mittelwert moyenne somme promedio"
)
_SUMMARY = re.compile(
    rf"\W*(grand |column |macro |weighted )?({_WORDS.replace(' ', '|')}|standard (deviation|error)|(std|st)\.? ?dev)"
    r"([ _](loss(es)?|errors?|risk|rate))?\W*",
    re.IGNORECASE,
)


def is_summary(text: str) -> bool:
    return len(text) < 40 and bool(_SUMMARY.fullmatch(text))


def without_summaries(sheet: Sheet, indexes: Sequence[int], others: Sequence[int] = ()) -> Iterator[Row]:
    """The body, less the rows at its end that such a word names.

    Higher up, the word is refused in one of the `indexes`. In one of the `others`, which may hold any text, it is text.
    """
    watched = [*indexes, *others]
    waiting: list[tuple[Row, int]] = []
    ordinary: set[str] = set()
    for row in sheet.rows():
        column = next((column for column in watched if is_summary(row.cells[column])), None) if watched else None
        word = None if column is None else row.cells[column]
        if waiting and (word is None or word in ordinary or any(word == r.cells[at] for r, at in waiting)):
            for held, at in waiting:
                if at in indexes:
                    advice = "delete it if it is a summary row, and otherwise rename it"
                    raise sheet.error(f"`{held.cells[at].strip()}` stands among the examples; {advice}", held.line, at)
                ordinary.add(held.cells[at])
                yield held
            waiting = []
        if column is None or word in ordinary:
            yield row
        else:
            waiting.append((row, column))
    sheet.notes += [
        f"{sheet.row_place(row.line)} (`{row.cells[column].strip()}`) is a summary row, and is not counted"
        for row, column in waiting
    ]
