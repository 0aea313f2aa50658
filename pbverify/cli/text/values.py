"""Reference values, as plain text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...base.verdicts import DISTRIBUTIONS
from ...values.function import Enclosure, Enclosures, Function


def enclosure(found: Enclosure | Enclosures) -> str:
    lines = []
    for index, part in enumerate([found] if isinstance(found, Enclosure) else found):
        place = f"[{index}] " if isinstance(found, Enclosures) else ""
        lower, upper = part.decimals
        if lower == upper:
            lines.append(f"{place}exact  {lower}")
        else:
            lines += [f"{place}lower  {lower}", f"{place}upper  {upper}"]
    return "\n".join([*lines, *[f"Note: {note}." for note in found.notes], "", *_about(found.function)])


def description(function: Function) -> str:
    arguments = [f"  {name}: {words}" for name, words in function.to_json()["arguments"].items()]
    return "\n".join([f"{function.name} takes", *arguments, *_about(function)])


def listing(functions: Sequence[Function]) -> str:
    return "\n".join(f"{f.name:<27} {' '.join(f.arguments):<49} {f.title}" for f in functions)


def tilt(found: dict[str, Any]) -> str:
    labels = {"partition": "Z", "log_partition": "log Z", "mean_cost": "mean cost", "kl": "KL"}
    forms = {name: f"  = {form}" for name, form in found["closed_forms"].items()}
    lines = [f"{label:<10} {found[name]}{forms.get(name, '')}" for name, label in labels.items()]
    return "\n".join([*lines, f"Computed, not certified: {found['method']}."])


def _about(function: Function) -> list[str]:
    source = f" (`pbverify show {function.theorem}`)" if function.theorem else ""
    lines = [f"{function.title}{source}:", f"  {function.formula}"]
    if function.holds_for:
        lines.append(f"It is proved for {DISTRIBUTIONS[function.holds_for]}.")
    if function.checked:
        lines.append(f"Checked: {', '.join(function.checked)}.")
    if function.conditions:
        lines += ["You vouch for:", *[f"  {line}" for line in function.conditions]]
    return lines
