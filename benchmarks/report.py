"""The time that the library's site takes, beyond the check itself. The goal: under 60 s."""

import tempfile
import time

from timing import MACHINE

import pbverify


def main() -> None:
    start = time.perf_counter()
    verification = pbverify.check(search=pbverify.Search(jobs=2))
    checked = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        count = len(pbverify.write_report(verification, folder))
    print(f"{MACHINE}\nthe check: {checked - start:.1f} s; {count} files: {time.perf_counter() - checked:.1f} s more")


if __name__ == "__main__":
    main()
