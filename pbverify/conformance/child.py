"""The child process that holds someone's Python function. It speaks JSON lines, like any other program.

It is run as a script, by an interpreter that need not have pbverify, and so keeps to Python 3.8.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import runpy
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any


def _as_a_script(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)
    return module


def _in_its_package(path: Path) -> ModuleType:
    """A folder without `__init__.py` counts as a package too, if the file is directly in it."""
    top = path.parent
    while (top.parent / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    sys.path.insert(0, str(top.parent))
    try:
        return importlib.import_module(".".join(path.relative_to(top.parent).with_suffix("").parts))
    except BaseException:
        sys.path.remove(str(top.parent))
        raise


def _load_file(path: Path) -> ModuleType:
    sys.path[:0] = [str(path.parent), os.getcwd()]
    is_in_a_package = (path.parent / "__init__.py").is_file()
    first, second = (_in_its_package, _as_a_script) if is_in_a_package else (_as_a_script, _in_its_package)
    try:
        return first(path)
    except ImportError as error:
        try:
            return second(path)
        except ImportError as other:
            raise (other if "relative import" in str(error) else error) from None


def _load(target: str) -> Any:
    place, _, name = target.rpartition(":")
    if place.endswith(".py"):
        module = _load_file(Path(place).resolve())
    else:
        sys.path.insert(0, os.getcwd())
        module = importlib.import_module(place)
    found: Any = reduce(getattr, name.split("."), module)
    if not callable(found):
        raise TypeError(f"`{name}` is not a function")
    return found


def main() -> None:
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]  # or our modules would hide theirs
    # The function may print or read as it likes, without disturbing the conversation.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    calling = runpy.run_path(str(here / "call.py"))
    try:
        caller = calling["Caller"](_load(sys.argv.pop()))
    except (Exception, SystemExit) as error:
        print(json.dumps({"error": f"{type(error).__name__}: {error}"}), file=replies)
        return
    print(json.dumps({"value": 0}), file=replies)
    for line in requests:
        print(json.dumps(caller.call(json.loads(line))), file=replies)


if __name__ == "__main__":
    main()
