"""How long to wait for an answer, and when to stop asking."""

from __future__ import annotations

from collections import Counter

_PATIENCE, _LEAST_WAIT, _MARGIN = 120.0, 2.0, 5
_HANGS_FOR_A_FLAG, _HANGS_IN_ALL = 2, 8
_SECONDS_WITH_A_FAULT = 20.0


class Pace:
    """An ordinary input gets a long wait, until one hangs. Others get a few times what the slowest of those took."""

    def __init__(self, timeout: float | None) -> None:
        """A `timeout` is kept to, for every input."""
        self._timeout, self._slowest, self._spent = timeout, 0.0, 0.0
        self.hangs: Counter[str] = Counter()
        self.stopped_for = ""

    def wait_for(self, flag: str) -> float:
        if self._timeout is not None:
            return self._timeout
        usual = max(_LEAST_WAIT, round(_MARGIN * self._slowest))
        return max(_PATIENCE, usual) if flag == "ordinary" and not self.hangs[flag] else usual

    def record(self, flag: str, seconds: float, has_hung: bool) -> None:
        if has_hung:
            self.hangs[flag] += 1
        else:
            self._spent += seconds
            self._slowest = max(self._slowest, seconds) if flag == "ordinary" else self._slowest

    def skips(self, flag: str, has_a_gross_fault: bool) -> bool:
        if self.hangs[flag] >= _HANGS_FOR_A_FLAG or self.hangs.total() >= _HANGS_IN_ALL:
            self.stopped_for = "after repeated hangs"
        elif self._timeout is None and has_a_gross_fault and self._spent > _SECONDS_WITH_A_FAULT:
            self.stopped_for = "since it is slow and has a gross fault already; with --timeout, all are tried"
        else:
            return False
        return True
