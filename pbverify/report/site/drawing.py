"""Draws a plot as SVG, and says where on it each position of its slider falls."""

from __future__ import annotations

import io
import threading
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.figure import Figure

from .curves import Plot

_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#111111", "#cc79a7", "#e69f00"]  # told apart by the colour-blind too
_STYLE: Any = {"svg.hashsalt": "pbverify", "axes.spines.top": False, "axes.spines.right": False, "font.size": 11}
_ONE_AT_A_TIME = threading.Lock()  # the style is one setting for the whole process


class Drawing(NamedTuple):
    svg: str
    stops: list[dict[str, Any]]  # `at` holds points as percentages of the picture, and `text` the readout


def draw(plot: Plot) -> Drawing:
    with _ONE_AT_A_TIME, matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(6.4, 3.9))
        axes = figure.add_axes((0.125, 0.14, 0.85, 0.83))
        for colour, (label, (xs, ys)) in zip(_COLOURS, plot.curves.items(), strict=False):
            style = "--" if label in plot.guides else "o" if plot.steps else "-"
            axes.plot(xs, ys, style, color="grey" if label in plot.guides else colour, label=label, markersize=4)
        for label, (x, y) in plot.marks.items():
            axes.plot([x], [y], "D", color="black", fillstyle="none", markersize=9, label=label)
        axes.set(xlabel=plot.axes[0], ylabel=plot.axes[1], xscale="log" if plot.log_x else "linear", ylim=plot.y_limits)
        axes.legend(frameon=False, fontsize=10)
        out = io.StringIO()
        figure.savefig(out, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"]))
        to_picture = axes.transData + figure.transFigure.inverted()
    stops = []
    for index, text in enumerate(plot.readouts):
        points = to_picture.transform([(xs[index], ys[index]) for xs, ys in plot.curves.values()])
        stops.append({"at": [[round(100 * x, 2), round(100 - 100 * y, 2)] for x, y in points.tolist()], "text": text})
    return Drawing(out.getvalue(), stops)
