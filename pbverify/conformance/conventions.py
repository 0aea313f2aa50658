"""How another implementation takes its arguments and gives its result."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..base.source import InputError
from ..values.arguments import read
from ..values.function import Function
from .vectors.inputs import Input, invalid_inputs, is_valid, make_input, valid_inputs

_ERRORS = ("q", "risk", "k", "gibbs_risk")  # what a function of accuracies takes the complement of


@dataclass(frozen=True)
class Conventions:
    function: Function
    order: tuple[tuple[str, str], ...]  # their keyword, or "" for a position; and our name
    fixed: Mapping[str, float]
    float32: bool
    accuracy: bool
    constants: Mapping[str, Any]  # further keyword arguments
    pick: int | str | None

    @classmethod
    def read(
        cls,
        function: Function,
        args: str | Sequence[str],
        fix: Mapping[str, Any],
        float32: bool,
        accuracy: bool,
        constants: Mapping[str, Any],
        pick: int | str | None,
    ) -> Conventions:
        names, takes = function.arguments, f"`{function.name}` takes {', '.join(function.arguments)}"
        items = (args.split(",") if args and isinstance(args, str) else args) or [n for n in names if n not in fix]
        order = tuple((theirs.strip(), ours.strip()) for theirs, _, ours in (item.rpartition("=") for item in items))
        passed = [ours for _, ours in order]
        for option, listed in (("--args", passed), ("--fix", list(fix))):
            if unknown := [name for name in listed if name not in names or listed.count(name) > 1]:
                raise InputError(f"`{unknown[0]}` is unknown or repeated: {takes}", option)
        if missing := [name for name in names if name not in [*passed, *fix]]:
            raise InputError(f"`{missing[0]}` is left out; list it, or give its built-in value with --fix", "--args")
        if lists := [name for name in fix if names[name].many]:
            raise InputError(f"`{lists[0]}` is a list, and only a number can be fixed", "--fix")
        if accuracy and (function.name == "kl" or next(iter(names)) not in _ERRORS):
            raise InputError(f"`{function.name}` does not turn one error rate into another", "--accuracy")
        if taken := [name for name in constants if name in [theirs or ours for theirs, ours in order]]:
            raise InputError(f"`{taken[0]}` comes from the vectors; for a value that is built in, use --fix", "--pass")
        fixed = {name: float(read(name, x, names[name], [])) for name, x in fix.items()}
        return cls(function, order, fixed, float32, accuracy, constants, pick)

    def inputs(self) -> Iterator[Input]:
        """The vectors, moved to the nearest inputs that the implementation can be given exactly."""
        seen = set()
        for item in [*valid_inputs(self.function), *invalid_inputs(self.function)]:
            try:
                values = [self._representable(name, x) for name, x in {**item.arguments, **self.fixed}.items()]
            except OverflowError:
                continue
            moved = make_input(self.function, item.flag, values)
            is_usable = moved.id == item.id or is_valid(self.function, values) == (item.flag != "invalid")
            if is_usable and moved.id not in seen:
                seen.add(moved.id)
                yield moved

    def request(self, item: Input, is_first: bool, probe: bool, form: str | None) -> dict[str, Any]:
        given = dict(item.arguments)
        if self.accuracy:
            first = next(iter(given))
            given[first] = (given["n"] if first == "k" else 1) - given[first]
        return {
            "id": item.id,
            "args": [given[ours] for _, ours in self.order],
            "names": [theirs or ours for theirs, ours in self.order],
            "keywords": [theirs for theirs, _ in self.order],
            "float32": self.float32,
            "constants": dict(self.constants),
            "pick": self.pick,
            "first": is_first,
            "probe": probe,
            "form": form,
        }

    def result(self, got: float) -> float:
        return 1 - got if self.accuracy else got

    def _representable(self, name: str, x: Any) -> Any:
        if isinstance(x, list):
            return [self._representable(name, item) for item in x]
        if self.function.arguments[name].whole:
            return x
        flipped = self.accuracy and name == next(iter(self.function.arguments))
        x = 1 - x if flipped else x
        x = struct.unpack("<f", struct.pack("<f", x))[0] if self.float32 else x
        return 1 - x if flipped else x
