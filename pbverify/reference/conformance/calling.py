"""Calls a Python function on one request, and says what became of it."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Reply = dict[str, Any]  # one of `value`, `error` and `hang`; and `overwritten`, if an argument was


def call(function: Callable[..., Any], request: dict[str, Any]) -> Reply:
    """A list goes as a NumPy array, or as a list if the function cannot take an array."""
    reply = _attempt(function, request, "array")
    if "error" in reply and any(isinstance(x, list) for x in request["args"]):
        as_lists = _attempt(function, request, "list")
        reply = reply if "error" in as_lists else as_lists
    if request["probe"] and "overwritten" not in reply:
        # A float cannot be overwritten, so this fault shows only when the numbers come as arrays.
        reply |= {key: found for key, found in _attempt(function, request, "probe").items() if key == "overwritten"}
    return reply


def _attempt(function: Callable[..., Any], request: dict[str, Any], form: str) -> Reply:
    args = [_passed(x, form, request["float32"]) for x in request["args"]]
    before, keywords = [repr(_plain(x)) for x in args], request["keywords"]
    positional = [x for x, keyword in zip(args, keywords, strict=True) if not keyword]
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*positional, **{key: x for x, key in zip(args, keywords, strict=True) if key})
        reply: Reply = {"value": _floats(result)}
    except (Exception, SystemExit) as error:
        reply = {"error": f"{type(error).__name__}: {error}"}
    for place, (x, was) in enumerate(zip(args, before, strict=True)):
        if repr(_plain(x)) != was:
            reply["overwritten"] = [place, repr(_plain(x))]
    return reply


def _passed(x: Any, form: str, float32: bool) -> Any:
    if isinstance(x, list) and form == "list":
        return list(x)
    if isinstance(x, int) or not (isinstance(x, list) or float32 or form == "probe"):
        return x
    import numpy

    array = numpy.array(x)
    if array.dtype.kind == "i":  # a mask
        return array.astype(bool)
    array = array.astype(numpy.float32 if float32 else numpy.float64)
    return array if array.ndim or form == "probe" else array[()]


def _plain(x: Any) -> Any:
    return x.tolist() if hasattr(x, "tolist") else x


def _floats(result: Any) -> Any:
    result = _plain(result)
    with suppress(TypeError, ValueError):
        return float(result)
    with suppress(TypeError, ValueError):
        return [float(x) for x in result]
    raise TypeError(f"the result is {result!r:.60}, and not a real number")
