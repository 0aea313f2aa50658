"""How long work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[int, int, str], None]  # how much is done, out of how much (0 if unknown), and what comes next
