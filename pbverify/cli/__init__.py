"""The `pbverify` command: parse the arguments, call the library, print."""

import gc

from ..allocator import keep_freed_memory
from .commands import app


def main() -> None:
    gc.disable()
    keep_freed_memory()
    try:
        app(prog_name="pbverify")
    finally:
        gc.freeze()  # or the interpreter spends seconds freeing terms one by one, just before it exits
