"""What the benchmarks share. Needs a POSIX system, for the memory figure."""

import compileall
import os
import platform
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

BASELINE = [sys.executable, "-c", "import sympy, z3"]
PBVERIFY = [sys.executable, "-m", "pbverify"]
MACHINE = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"

# `make install` compiles nothing, and PYTHONDONTWRITEBYTECODE would keep it so. A baseline that compiles SymPy on
# each run takes five times as long, and flatters every ratio.
for folder in (Path(__file__).parents[1] / "pbverify", sysconfig.get_path("purelib")):
    compileall.compile_dir(folder, quiet=2)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(command: list[str], may_find: bool = False) -> Run:
    """In a new process. With `may_find`, exit status 1 is no failure."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    output = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if not 0 <= os.waitstatus_to_exitcode(status) <= may_find:
        sys.exit(f"`{' '.join(command[1:])}` failed, so there is nothing to time")
    return Run(seconds, usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 10**6 / 1024), output)
