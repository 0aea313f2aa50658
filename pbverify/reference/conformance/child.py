"""The child process that holds someone's Python function. It speaks JSON lines, like any other program."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from .calling import call


def _load(target: str) -> Any:
    place, _, name = target.rpartition(":")
    if place.endswith(".py"):
        path = Path(place).resolve()
        sys.path[:0] = [str(path.parent), os.getcwd()]
        spec = importlib.util.spec_from_file_location(path.stem, path)
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(path.stem, module)
        spec.loader.exec_module(module)
    else:
        sys.path.insert(0, os.getcwd())
        module = importlib.import_module(place)
    found: Any = reduce(getattr, name.split("."), module)
    if not callable(found):
        raise TypeError(f"`{name}` is not a function")
    return found


def main() -> None:
    # The function may print or read as it likes, without disturbing the conversation.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    target = sys.argv.pop()
    try:
        function = _load(target)
    except (Exception, SystemExit) as error:
        print(json.dumps({"error": f"{type(error).__name__}: {error}"}), file=replies)
        return
    print(json.dumps({"value": 0}), file=replies)
    for line in requests:
        print(json.dumps(call(function, json.loads(line))), file=replies)


if __name__ == "__main__":
    main()
