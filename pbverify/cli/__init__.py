"""The `pbverify` command: parse the arguments, call the library, print."""

import gc
import os
import sys

from ..allocator import keep_freed_memory
from .commands import app


def main() -> None:
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        print("error: cannot write the output: it is closed", file=sys.stderr)
        sys.exit(2)
    gc.disable()
    keep_freed_memory()
    try:
        app(prog_name="pbverify")
    finally:
        gc.freeze()  # or the interpreter spends seconds freeing terms one by one, just before it exits
