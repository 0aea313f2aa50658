"""Reads the tables of a Markdown or LaTeX document. Markup that is not known stays in its cell, so it is no number."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from pylatexenc import latexwalker, macrospec

from ..base.source import InputError
from .rows import CellError, Row, Table

_ENVIRONMENTS = {
    "tabular": "[{",
    "tabular*": "{[{",
    "tabularx": "{[{",
    "tabulary": "{[{",
    "longtable": "[{",
    "array": "[{",
}
_FONTS = "textbf textit texttt textsc textsf textrm text emph underline mbox boldsymbol bm mathbf mathrm mathit mathsf"
# Each is its last argument, in another dress.
_WRAPPERS = dict.fromkeys([*_FONTS.split(), "operatorname", "ensuremath"], "{") | {
    "num": "[{", "makecell": "[{", "shortstack": "[{", "textcolor": "[{{", "multicolumn": "{{{", "multirow": "[{[{[{",
}  # fmt: skip
_STYLES = "bf it bfseries itshape boldmath centering tiny scriptsize footnotesize small ! left right"
_SILENT = {
    **dict.fromkeys([*_STYLES.split(), "hline"], ""),
    **dict.fromkeys(["toprule", "midrule", "bottomrule", "addlinespace"], "["),
    **dict.fromkeys(["cline", "label", "phantom", "hphantom", "noalign"], "{"),
    **dict.fromkeys(["cellcolor", "rowcolor", "color", "caption"], "[{"),
    "specialrule": "{{{",
}
_SIGNS = {
    "pm": "±",
    "times": "×",
    "cdot": "×",
    "delta": "δ",
    "lambda": "λ",
    "gamma": "gamma",
    "mu": "mu",
    "kappa": "kappa",
}
_SIGNS |= {"prime": "'", "dagger": "†", "ast": "*", "%": "%", "&": "&", "_": "_", "#": "#"} | dict.fromkeys(
    [",", ";", " ", "quad"], " "
)
_ROW_ENDS = {"\\": "*[", "tabularnewline": "["}
_HEAD_ENDS = ("endfirsthead", "endhead")
_EMPHASIS = re.compile(r"</?(b|i|u|em|strong)>", re.I)


def markdown_tables(text: str, file: str) -> list[Table]:
    lines = ["" if line.startswith("```") else line for line in text.split("\n")]
    tables: list[list[Row]] = []
    cells: list[str] = []
    tokens = MarkdownIt("commonmark").enable("table").parse("\n".join(lines))
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open" and token.map:
            line, cells = token.map[0] + 1, []
        elif token.type in ("th_open", "td_open"):
            cells.append(_markdown_text(tokens[index + 1]))
        elif token.type == "tr_close":
            # Markdown would drop a cell too many, and fill in a missing one.
            if (written := len(escapedSplit(re.sub(r"^[\s>]*\|?|\|\s*$", "", lines[line - 1])))) != len(cells):
                raise CellError(f"it has {written} cells, and the header has {len(cells)}", file, line)
            tables[-1].append(Row(line, cells))
    return _numbered(tables)


def _markdown_text(inline: Any) -> str:
    if inline.content.count("$") > 1:
        try:
            return _latex_text(_parse(re.sub(r"(?<!\\)%", r"\\%", inline.content.strip("*"))))
        except (latexwalker.LatexWalkerError, RecursionError):
            return str(inline.content)
    return "".join(part.content for part in inline.children if not _EMPHASIS.fullmatch(part.content))


def latex_tables(text: str, file: str) -> list[Table]:
    """Each outermost table; or, in a file that is made to be `\\input` into one, its rows."""
    # Only the tables are parsed, so that nothing else in the document can stand in their way.
    plain = re.sub(
        r"\\verb(.).*?\1|\\.|%.*", lambda m: m[0] if len(m[0]) == 2 and m[0][0] == "\\" else " " * len(m[0]), text
    )
    starts = re.compile(rf"\\begin\{{({'|'.join(map(re.escape, _ENVIRONMENTS))})\}}")
    tables, end = [], 0
    try:
        while start := starts.search(plain, end):
            node, place, length = _walker(text).get_latex_environment(start.start())
            tables.append(list(_latex_rows(_without_repeats(node.nodelist), text)))
            end = place + length
        if not tables and "&" in plain:
            tables.append(list(_latex_rows(_parse(text), text)))
    except latexwalker.LatexWalkerParseError as error:
        raise CellError(f"this is not LaTeX: {error.msg}", file, text.count("\n", 0, error.pos or end) + 1) from None
    except (latexwalker.LatexWalkerError, RecursionError):
        raise InputError("a table is not closed, or is nested too deeply", file) from None
    return _numbered(tables)


def _numbered(tables: Sequence[list[Row]]) -> list[Table]:
    return [Table(rows, str(number)) for number, rows in zip(count(1), tables)]


def _walker(text: str) -> Any:
    context = macrospec.LatexContextDb()
    context.add_context_category(
        "tables",
        macros=[macrospec.MacroSpec(name, form) for name, form in (_WRAPPERS | _SILENT | _ROW_ENDS).items()],
        environments=[macrospec.EnvironmentSpec(name, form) for name, form in _ENVIRONMENTS.items()],
        specials=[macrospec.SpecialsSpec("&")],
    )
    # The parser knows no argument in round brackets. The length is kept, for the sake of the line numbers.
    text = re.sub(r"\\cmidrule(\[[^]\n]*\])?(\([^)\n]*\))?\{[^}\n]*\}", lambda rule: " " * len(rule[0]), text)
    return latexwalker.LatexWalker(text, latex_context=context, tolerant_parsing=False)


def _parse(text: str) -> list[Any]:
    return list(_walker(text).get_latex_nodes()[0])


def _without_repeats(nodes: Sequence[Any]) -> list[Any]:
    """A longtable starts with what it repeats on each page. Only its first head counts."""
    marks = [place for place, node in enumerate(nodes) if _macro(node) in (*_HEAD_ENDS, "endfoot", "endlastfoot")]
    if not marks:
        return list(nodes)
    return [*(nodes[: marks[0]] if _macro(nodes[marks[0]]) in _HEAD_ENDS else ()), *nodes[marks[-1] + 1 :]]


def _latex_rows(nodes: Sequence[Any], text: str) -> Iterator[Row]:
    cells: list[list[Any]] = [[]]
    spanning: dict[int, list[str]] = {}  # by column, what a \multirow has still to fill in
    for node in [*nodes, None]:
        if getattr(node, "specials_chars", "") == "&":
            cells.append([])
        elif node is not None and _macro(node) not in _ROW_ENDS:
            cells[-1].append(node)
        else:
            texts: list[str] = []
            for cell in cells:
                above, own = spanning.get(len(texts)), _latex_text(cell).strip()
                if (rows := _span(cell, "multirow", 1)) > 1:
                    spanning[len(texts)] = [own] * (rows - 1)
                inherited = above.pop() if above else ""
                texts += [own or inherited, *[""] * (_span(cell, "multicolumn", 0) - 1)]
            if shown := [part for cell in cells for part in cell if _latex_text([part]).strip()]:
                place = shown[0].pos + len(re.match(r"\s*", getattr(shown[0], "chars", ""))[0])  # type: ignore[index]
                yield Row(text.count("\n", 0, place) + 1, texts)
            cells = [[]]


def _macro(node: Any) -> str | None:
    return getattr(node, "macroname", None)


def _span(cell: Sequence[Any], macro: str, argument: int) -> int:
    sizes = [
        _latex_text([node.nodeargd.argnlist[argument]]) for node in cell if _macro(node) == macro and node.nodeargd
    ]
    return int(sizes[0]) if sizes and re.fullmatch(r"\d{1,4}", sizes[0].strip()) else 1


def _latex_text(nodes: Sequence[Any]) -> str:
    return re.sub(r"\s+", " ", "".join(map(_node_text, nodes)))


def _node_text(node: Any) -> str:
    name = _macro(node)
    if isinstance(node, latexwalker.LatexCharsNode):
        return str(node.chars).replace("~", " ")
    if isinstance(node, latexwalker.LatexGroupNode | latexwalker.LatexMathNode):
        return _latex_text(node.nodelist)
    if name in _WRAPPERS and node.nodeargd:
        return _latex_text(node.nodeargd.argnlist[-1:])
    if isinstance(node, latexwalker.LatexCommentNode) or name in _SILENT:
        return ""
    return _SIGNS.get(name or "") or f"{node.latex_verbatim().strip()} "
