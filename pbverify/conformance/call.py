"""Calls a Python function on one request, and says what became of it.

It also runs in other environments, so it keeps to Python 3.8 and imports nothing of pbverify.
"""

from __future__ import annotations

import inspect
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

_TENSOR_FORMS = ("tensors", "tensors, counts too", "tensors of one entry")


class _Misfit(Exception):
    """The function is not being called as it has to be."""


class Caller:
    """A reply has one of `value`, `error` and `misfit`; `overwritten`, if an argument was; and `form`, for tensors."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        """A list goes as a NumPy array, or as a list if the function cannot take an array."""
        if request["form"]:
            return self._attempt(request, request["form"])
        reply = self._attempt(request, "array")
        if "error" in reply and any(isinstance(x, list) for x in request["args"]):
            as_lists = self._attempt(request, "list")
            reply = reply if "error" in as_lists else as_lists
        if "error" in reply and request["first"]:
            return self._find_the_form(request) or reply
        if request["probe"] and "overwritten" not in reply:
            # A float cannot be overwritten, so this fault shows only when the numbers come as arrays.
            reply.update({key: found for key, found in self._attempt(request, "probe").items() if key == "overwritten"})
        return reply

    def _find_the_form(self, request: dict[str, Any]) -> dict[str, Any] | None:
        """The function has failed on an everyday input. Its signature may not fit, or it may want tensors."""
        positional, named = _arranged(request, request["args"])
        with suppress(ValueError):  # it has no signature
            signature = inspect.signature(self._function)
            try:
                signature.bind(*positional, **named)
            except TypeError as error:
                return {"misfit": f"its signature is {signature}: {error}"}
        for form in _TENSOR_FORMS if "torch" in sys.modules else ():
            if "error" not in (reply := self._attempt(request, form)):
                return {**reply, "form": form}
        return None

    def _attempt(self, request: dict[str, Any], form: str) -> dict[str, Any]:
        args = [_passed(x, form, request["float32"]) for x in request["args"]]
        before = [repr(_plain(x)) for x in args]
        positional, named = _arranged(request, args)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                result = self._function(*positional, **named)
            reply: dict[str, Any] = {"value": _floats(_picked(result, request["pick"]))}
        except _Misfit as error:
            reply = {"misfit" if request["first"] else "error": str(error)}
        except (Exception, SystemExit) as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        for place, x in enumerate(args):
            if repr(_plain(x)) != before[place]:
                reply["overwritten"] = [place, repr(_plain(x))]
        return reply


def _arranged(request: dict[str, Any], args: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    keywords = request["keywords"]
    named = {keyword: args[place] for place, keyword in enumerate(keywords) if keyword}
    return [x for place, x in enumerate(args) if not keywords[place]], {**named, **request["constants"]}


def _passed(x: Any, form: str, float32: bool) -> Any:
    if form in _TENSOR_FORMS:
        return _tensor(x, form, float32)
    is_plain = isinstance(x, int) or not (isinstance(x, list) or float32 or form == "probe")
    if is_plain or form == "list" or not find_spec("numpy"):
        return list(x) if isinstance(x, list) else x
    import numpy

    array = numpy.array(x)
    if array.dtype.kind == "i":  # a mask
        return array.astype(bool)
    array = array.astype(numpy.float32 if float32 else numpy.float64)
    return array if array.ndim or form == "probe" else array[()]


def _tensor(x: Any, form: str, float32: bool) -> Any:
    torch = import_module("torch")
    if isinstance(x, int) and form == "tensors":
        return x
    is_mask = isinstance(x, list) and isinstance(x[0], int)
    tensor = torch.tensor(x, dtype=torch.bool if is_mask else torch.float32 if float32 else torch.float64)
    return tensor.reshape(-1) if form == "tensors of one entry" else tensor


def _plain(x: Any) -> Any:
    return x.tolist() if hasattr(x, "tolist") else x


def _picked(result: Any, pick: int | str | None) -> Any:
    if pick is None:
        if isinstance(result, dict) or (isinstance(result, tuple) and not all(map(_is_number, result))):
            raise _Misfit(f"it returns {result!r:.60}; choose one entry with --pick")
        return result
    try:
        return getattr(result, pick) if isinstance(pick, str) and not isinstance(result, dict) else result[pick]
    except (LookupError, TypeError, AttributeError):
        raise _Misfit(f"it returns {result!r:.60}, which has no entry {pick!r} for --pick") from None


def _is_number(x: Any) -> bool:
    return isinstance(_plain(x), (int, float))


def _floats(result: Any) -> Any:
    result = _plain(result)
    with suppress(TypeError, ValueError):
        return float(result)
    with suppress(TypeError, ValueError):
        return [float(x) for x in result]
    raise TypeError(f"the result is {result!r:.60}, and not a real number")
