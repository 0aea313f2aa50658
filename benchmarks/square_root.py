"""How far the search gets against the square-root bound: the least delta refuted, and how near it comes at 0.05."""

import argparse

import pbverify

FORMULA = "Rhat + sqrt((KL + log(1/delta))/(2*n))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=float, default=40, help="seconds for each delta")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    search = pbverify.Search(budget=options.budget, jobs=options.jobs)
    unrefuted, refuted, best = 950, 990, None  # in thousandths
    while refuted - unrefuted > 1:
        middle = (unrefuted + refuted) // 2
        answer = pbverify.judge(FORMULA, [f"delta = {middle / 1000}"], search)
        print(f"delta = {middle / 1000}: {answer.statement}", flush=True)
        unrefuted, refuted, best = (unrefuted, middle, answer) if answer.witness else (middle, refuted, best)
    print(best.source if best else "nothing was refuted")
    answer = pbverify.judge(FORMULA, ["delta = 0.05"], search)
    print(f"delta = 0.05: {answer.statement}. {answer.search.summary}")


if __name__ == "__main__":
    main()
