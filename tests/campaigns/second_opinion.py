"""Writes out as SMT-LIB every problem that Z3 calls unsatisfiable while the library is checked, and asks cvc5.

Run as a script, this is the long form.
"""

import argparse
import multiprocessing
import os
from collections import Counter
from pathlib import Path
from unittest import mock

import cvc5

from pbverify.base.options import Search
from pbverify.checker.run import open_run
from pbverify.kernel import solver
from pbverify.language.library import Library

MILLISECONDS = 3000
ANSWERS = ("agreed", "unknown", "disagreed")


def obligations(paths=()):
    """Those of the files, and of all that their proofs rest on. The index is not used."""
    found, solve = {}, solver._solve

    def recording(script, method, limit):
        answer = solve(script, method, limit)
        if answer == "unsat":
            found[f"(set-logic {'QF_LRA' if method == 'linear' else 'QF_NRA'})\n{script}\n(check-sat)\n"] = None
        return answer

    with mock.patch.object(solver, "_solve", recording), open_run(Search(budget=0), Library(from_text=True)) as run:
        for module in run.loader.load_all(paths):
            assert not run.faulty_definitions(module)
            for claim in [claim for claim in module.claims if not claim.expected]:
                assert run.result(claim, plan=None).statement == "proved", claim
    return list(found)


def opinion(script):
    engine = cvc5.Solver(cvc5.TermManager())
    engine.setOption("tlimit-per", str(MILLISECONDS))
    parser, answer = cvc5.InputParser(engine), ""
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(engine, parser.getSymbolManager()).strip()
    return {"unsat": "agreed", "sat": "disagreed"}.get(answer, "unknown")


def opinion_in_time(script):
    """In a process of its own, since cvc5 does not heed its limit inside its algebra."""
    child = multiprocessing.get_context("fork").Process(target=lambda: os._exit(ANSWERS.index(opinion(script)) + 10))
    child.start()
    child.join(2 * MILLISECONDS / 1000)
    child.kill()
    child.join()
    assert child.exitcode != 1, "cvc5 could not read the script"
    return ANSWERS[child.exitcode - 10] if child.exitcode >= 10 else "unknown"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("build/obligations"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    files = {options.out / f"{index:05}.smt2": script for index, script in enumerate(obligations())}
    for path, script in files.items():
        path.write_text(script, encoding="ascii")
    opinions = {path: opinion_in_time(script) for path, script in files.items()}
    print(*[f"{found}: {path}" for path, found in opinions.items() if found != "agreed"], sep="\n")
    counts, nonlinear = Counter(opinions.values()), sum("QF_NRA" in script for script in files.values())
    tally = ", ".join(f"{counts[word]} {word}" for word in ANSWERS)
    print(f"{len(files)} obligations, of which {nonlinear} are not linear: {tally}")
    raise SystemExit(bool(counts["disagreed"]))


if __name__ == "__main__":
    main()
