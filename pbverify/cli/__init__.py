"""The `pbverify` command: parse the arguments, call the library, print."""

import gc

from .commands import app


def main() -> None:
    gc.disable()
    try:
        app(prog_name="pbverify")
    finally:
        gc.freeze()  # or the interpreter spends seconds freeing terms one by one, just before it exits
