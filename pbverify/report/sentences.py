"""Takes a sentence apart into words and formulas, and a long formula into pieces that lines can break between."""

from __future__ import annotations

import re
from collections.abc import Callable

_OPENING, _CLOSING = ("{", "(", "[", r"\begin", r"\lceil"), ("}", ")", "]", r"\end", r"\rceil")
_BREAKS = ("+", "-", "=", ":=", "<", ">", r"\le", r"\ge", r"\land", r"\lor", r"\Rightarrow", r"\Leftrightarrow")


def rendered(sentence: str, words: Callable[[str], str], math: Callable[[str, bool], str]) -> str:
    """`math` is told whether the formula is displayed."""
    parts = re.split(r"(\$\$.+?\$\$|\$.+?\$)", sentence)
    return "".join(math(part.strip("$"), part[:2] == "$$") if i % 2 else words(part) for i, part in enumerate(parts))


def pieces(formula: str) -> list[str]:
    """Each but the first starts with a sign that stands outside all brackets."""
    found, depth, start = [], 0, 0
    for token in re.finditer(r"\\(?:left|right)\||\\[a-zA-Z]+|\\.|:=|.", formula):
        word = token[0]
        depth += (word in _OPENING or word == r"\left|") - (word in _CLOSING or word == r"\right|")
        if not depth and word in _BREAKS and formula[token.start() - 1] in " ;" and token.start() - start > 3:
            found.append(formula[start : token.start()])
            start = token.start()
    return ["{}" + piece.strip() if i else piece.strip() for i, piece in enumerate([*found, formula[start:]])]
