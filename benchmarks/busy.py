"""Every case of `prove` and `judge`, and the library, on a whole core and on a fifth of one. The answers must be equal.

The slow run shares its core with four busy loops. The two run side by side, so this needs Linux and two cores.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from timing import MACHINE

import pbverify

CASES = Path(__file__).parents[1] / "tests" / "cases"


def answer_all() -> None:
    start, answers = time.perf_counter(), {}
    for ask, file in ((pbverify.prove, "inequalities.txt"), (pbverify.judge, "bounds.txt")):
        for line in (CASES / file).read_text(encoding="utf-8").splitlines()[1:]:
            _, formula, *assumptions = line.split(" | ")
            answers[line] = ask(formula, assumptions).to_json()
    answers |= {result["name"]: result for result in pbverify.check().to_json()["results"]}
    used = sum(os.times()[:4])
    json.dump({"answers": answers, "seconds": time.perf_counter() - start, "used": used}, sys.stdout)


def on_core(core: int, *args: str) -> subprocess.Popen:
    return subprocess.Popen(
        [sys.executable, *args], stdout=subprocess.PIPE, preexec_fn=lambda: os.sched_setaffinity(0, {core})
    )


def main() -> None:
    free, crowded = sorted(os.sched_getaffinity(0))[:2]
    loops = [on_core(crowded, "-c", "while True: pass") for _ in range(4)]
    try:
        runs = [on_core(core, __file__, "answer") for core in (free, crowded)]
        calm, busy = (json.loads(run.communicate()[0]) for run in runs)
    finally:
        for loop in loops:
            loop.kill()
    print(MACHINE)
    for name, run in (("calm", calm), ("busy", busy)):
        print(f"{name}: {run['seconds']:.0f} s, with {run['used'] / run['seconds']:.2f} of a core")
    different = [case for case, answer in calm["answers"].items() if busy["answers"][case] != answer]
    stopped = [case for case, answer in busy["answers"].items() if "clock" in json.dumps(answer)]
    print(f"{len(calm['answers'])} answers; different in any field: {different}; stopped by a clock: {stopped}")
    sys.exit(bool(different))


if __name__ == "__main__":
    answer_all() if sys.argv[1:] else main()
