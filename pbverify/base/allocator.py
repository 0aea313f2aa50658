"""Memory settings for the processes that pbverify owns. A caller's process is left as it is."""

import ctypes
import sys
from contextlib import suppress


def keep_freed_memory() -> None:
    """Each Z3 context takes some megabytes. If glibc hands them back each time, a small problem takes twice as long."""
    trim_threshold, mmap_threshold = -1, -3
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(trim_threshold, 1 << 27)
            mallopt(mmap_threshold, 1 << 25)
