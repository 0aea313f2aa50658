"""The `pbverify` command: parse the arguments, call the library, print.

commands.py  the commands that give verdicts
numbers.py   those for reference values
tables.py    those that read a table
group.py     what goes wrong outside any one command
output.py    answers, errors and progress
text/        each kind of answer as text
"""

import gc
import os
import sys

from ..base.allocator import keep_freed_memory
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
