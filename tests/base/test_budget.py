import threading
import time

from pbverify.base import budget
from pbverify.base.budget import Budget, spend


def spin():
    while True:
        try:
            spend(7)
        except Exception:
            continue


def test_the_budget_that_runs_out_is_the_one_that_is_left():
    with Budget(100) as outer:
        with Budget(10) as first:
            spin()
        with Budget(1000) as second:
            spin()
        raise AssertionError
    assert [(each.used, each.is_spent) for each in (outer, first, second)] == [(105, True), (14, True), (91, False)]
    assert not outer.clock_stops


def test_a_budget_goes_on_with_what_is_left():
    allowance, done = Budget(25), []
    for turn in range(4):
        with allowance:
            spend(10)
            done.append(turn)
    assert done == [0, 1]


def test_work_that_is_apart_or_in_another_thread_is_not_charged():
    with Budget(5) as outer:
        with Budget(apart=True):
            spend(100)
        (thread := threading.Thread(target=spend, args=[100])).start()
        thread.join()
    assert (outer.used, outer.is_spent) == (0, False)


def test_a_clock_says_so_to_every_budget_around_it(monkeypatch):
    with Budget() as outer, Budget(seconds=0.05):
        spin()
    assert outer.clock_stops == ["it was stopped by the clock after 0.05 s"]
    monkeypatch.setattr(budget, "BACKSTOP_SECONDS", 0.05)
    monkeypatch.setattr(budget, "BACKSTOP_FACTOR", 0)
    with Budget(10**12) as endless:
        time.sleep(0.2)  # waiting for the processor uses none of it
        spend(1)
        assert not endless.clock_stops
        spin()
    assert "processor time" in endless.clock_stops[0]
