"""Lays a dependency graph out in rows, with each result below all that it uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

_LETTER, _PADDING, _GAP, _ROW, HEIGHT = 7.3, 14, 10, 58, 24
_LONGEST_LABEL = 40


@dataclass
class Node:
    label: str
    verdict: str
    link: str | None
    title: str
    x: float = 0  # of its middle
    y: float = 0

    @property
    def text(self) -> str:
        return self.label if len(self.label) <= _LONGEST_LABEL else self.label[: _LONGEST_LABEL - 1] + "…"

    @property
    def width(self) -> float:
        return round(_LETTER * len(self.text) + _PADDING, 1)


@dataclass(frozen=True)
class Graph:
    nodes: Sequence[Node]
    edges: list[tuple[int, int]]  # from what is used to its user
    width: float
    height: float

    def path(self, edge: tuple[int, int]) -> str:
        top, bottom = (self.nodes[end] for end in edge)
        start, end = top.y + HEIGHT, bottom.y
        bend = min((end - start) / 2, _ROW)
        return f"M{top.x:.0f},{start}C{top.x:.0f},{start + bend} {bottom.x:.0f},{end - bend} {bottom.x:.0f},{end}"


def layout(nodes: Sequence[Node], uses: Mapping[int, set[int]], width: float = 1100) -> Graph:
    """Each node comes after those that it uses. An edge that a longer path implies is left out."""
    behind: dict[int, set[int]] = {}
    depth: dict[int, int] = {}
    edges = []
    rows: list[list[int]] = []
    for index, node in enumerate(nodes):
        implied = {far for near in uses[index] for far in behind[near]}
        behind[index] = uses[index] | implied
        edges += [(used, index) for used in sorted(uses[index] - implied)]
        level = 1 + max((depth[used] for used in uses[index]), default=-1)
        while level < len(rows) and _span(nodes, rows[level]) + node.width > 0.92 * width:
            level += 1
        if level == len(rows):
            rows.append([])
        rows[level].append(index)
        depth[index] = level
    width = min(width, max((_span(nodes, row) for row in rows), default=0) + 2 * _GAP)
    neighbours = {index: [a + b - index for a, b in edges if index in (a, b)] for index in range(len(nodes))}
    for sweep in range(12):  # each node moves towards its neighbours
        for row in rows[:: -1 if sweep % 2 else 1]:
            wishes = {
                i: fmean(nodes[j].x for j in neighbours[i]) if sweep and neighbours[i] else nodes[i].x for i in row
            }
            row.sort(key=wishes.__getitem__)
            slack, x = (width - _span(nodes, row)) / len(row), 0.0
            for index in row:
                share = nodes[index].width + _GAP + slack
                nodes[index].x, nodes[index].y, x = round(x + share / 2, 1), 4 + _ROW * depth[index], x + share
    return Graph(nodes, edges, round(width), _ROW * (len(rows) - 1) + HEIGHT + 8)


def _span(nodes: Sequence[Node], row: list[int]) -> float:
    return sum(nodes[index].width + _GAP for index in row)
