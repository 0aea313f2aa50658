"""`make index`: proves the library from its text, with its axioms as they now stand, and rewrites its index."""

import os
import sys

from ..base.files import write_file
from ..base.options import Search
from ..checker.run import open_run
from ..language.index import INDEX
from ..language.indexer import index_of
from ..language.library import Library
from .check import verify_library


def main() -> None:
    search = Search(budget=0, jobs=min(os.cpu_count() or 1, 4))
    with open_run(search, Library(from_text=True, accepts_new_axioms=True)) as run:
        verification = verify_library(run, None)
        if verification.interrupted:
            sys.exit("interrupted, so the index is as it was")
        write_file(INDEX, index_of(run.library, run.proved).text)
    if failed := [result.name for result in verification.results if not result.expected and not result.as_expected]:
        sys.exit(f"the index is written, but these are not proved: {', '.join(failed)}")


if __name__ == "__main__":
    main()
