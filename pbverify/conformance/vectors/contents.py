"""Computes each vector with mpmath, certifies it with Arb, and lays the vectors out as JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
import math
from dataclasses import dataclass
from decimal import Decimal
from importlib import resources
from pathlib import Path
from typing import Any

from flint import arb, fmpq

from ...base.files import PathLike, write_file
from ...base.options import Progress
from ...numerics.arithmetic import MpmathArithmetic, Number
from ...numerics.enclosures import bits_for
from ...values.function import Enclosure, Function
from ...values.registry import function, list_values
from .inputs import FLAGS, Input, hexadecimal, invalid_inputs, valid_inputs

FORMAT_VERSION = 1
DIGITS = 50
_RESULTS = ("lower", "upper", "float_below", "float_above")


class EnginesDisagree(Exception):
    """One of mpmath and Arb is wrong, so the vector is not written."""


def schema_text() -> str:
    return resources.files(__package__).joinpath("schema.json").read_text("utf-8")


def enclosures(function: Function, item: Input) -> list[Enclosure]:
    values = function.read(list(item.arguments.values()), {}, [])
    certified, bits = function.numbers(values, DIGITS)
    is_finite = all(type(x) is not float for x in [*values, *certified])
    if is_finite:  # a limit at infinity is read off by its signs, and has no digits to compare
        numbers = MpmathArithmetic(bits + (1088 if any(type(x) is fmpq and x > 10**20 for x in values) else 64))
        for computed, ball in zip(function.results(numbers, values), certified, strict=True):
            if not _agree(computed, ball):
                raise EnginesDisagree(f"{item.id}: mpmath gives {computed}, and Arb {ball}")
    return [Enclosure(x, DIGITS, function) for x in certified]


def _agree(computed: Number, certified: Number) -> bool:
    if type(computed) is fmpq or type(certified) is fmpq:
        return bool(computed == certified)
    negative, mantissa, exponent, _ = computed._mpf_
    difference = arb(((-1) ** negative * int(mantissa), int(exponent))) - certified
    return bool(abs(difference) <= abs(certified) * arb(2) ** (2 - bits_for(DIGITS)))


def _decimal(x: Any) -> Any:
    if isinstance(x, list):
        return [_decimal(item) for item in x]
    return str(Decimal(x)).lower() if math.isfinite(x) else repr(x)


def _inputs(item: Input) -> dict[str, Any]:
    spelled = {name: {"decimal": _decimal(x), "hex": hexadecimal(x)} for name, x in item.arguments.items()}
    return {"id": item.id, "flag": item.flag, "inputs": spelled}


def _vector(function: Function, item: Input) -> dict[str, Any]:
    pairs = zip(enclosures(function, item), function.floats(item.arguments.values()), strict=True)
    parts = [(*part.decimals, *hexadecimal(list(floats))) for part, floats in pairs]
    columns = [list(column) if function.gives_list else column[0] for column in zip(*parts, strict=True)]
    return _inputs(item) | dict(zip(_RESULTS, columns, strict=True)) | {"safe_side": function.safe_side}


def vector_files(function: Function) -> tuple[dict[str, str], int]:
    """The text of each file by its name, and the number of vectors."""
    vectors = [_vector(function, item) for item in valid_inputs(function)]
    invalid = [_inputs(item) for item in invalid_inputs(function)]
    flags = {flag: words for flag, words in FLAGS.items() if any(v["flag"] == flag for v in [*vectors, *invalid])}
    head = {"$schema": "schema.json", "format": FORMAT_VERSION, **function.to_json(), "digits": DIGITS, "flags": flags}
    head["arguments"] = list(function.arguments)
    lists = [
        f'  "{key}": [\n' + ",\n".join(f"    {json.dumps(vector)}" for vector in group) + "\n  ]"
        for key, group in (("vectors", vectors), ("invalid", invalid))
    ]
    text = ",\n".join([json.dumps(head, indent=2).removesuffix("\n}"), *lists]) + "\n}\n"
    return {f"{function.name}.json": text, f"{function.name}.csv": _table(function, vectors)}, len(vectors)


def _table(function: Function, vectors: list[dict[str, Any]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    inputs = [name + suffix for name in function.arguments for suffix in ("", "_hex")]
    writer.writerow(["format", "id", "flag", *inputs, *_RESULTS, "safe_side"])
    for vector in vectors:
        cells = [form for x in vector["inputs"].values() for form in x.values()] + [vector[key] for key in _RESULTS]
        spaced = [" ".join(cell) if isinstance(cell, list) else cell for cell in cells]
        writer.writerow([FORMAT_VERSION, vector["id"], vector["flag"], *spaced, vector["safe_side"]])
    return out.getvalue()


@dataclass(frozen=True)
class Vectors:
    files: tuple[Path, ...]
    count: int

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": True, "files": list(map(str, self.files)), "count": self.count}


def write_vectors(folder: PathLike, *names: str, progress: Progress | None = None) -> Vectors:
    """A JSON and a CSV file for each function named, or for all of them, and the schema."""
    functions = [function(name) for name in dict.fromkeys(names)] or list_values()
    files, total = [write_file(Path(folder, "schema.json"), schema_text())], 0
    for done, found in enumerate(functions):
        if progress:
            progress(done, len(functions), found.name)
        texts, count = vector_files(found)
        files += [write_file(Path(folder, name), text) for name, text in texts.items()]
        total += count
    return Vectors(tuple(files), total)
