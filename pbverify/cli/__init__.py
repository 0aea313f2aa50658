"""The `pbverify` command: parse the arguments, call the library, print."""

import ctypes
import gc
import sys
from contextlib import suppress

from .commands import app


def main() -> None:
    gc.disable()
    _keep_freed_memory()
    try:
        app(prog_name="pbverify")
    finally:
        gc.freeze()  # or the interpreter spends seconds freeing terms one by one, just before it exits


def _keep_freed_memory() -> None:
    """Each Z3 context takes some megabytes. If glibc hands them back each time, a small problem takes twice as long."""
    trim_threshold, mmap_threshold = -1, -3
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(trim_threshold, 1 << 27)
            mallopt(mmap_threshold, 1 << 25)
