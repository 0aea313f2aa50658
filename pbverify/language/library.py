"""Where the shipped library is."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the library inside the package; a checkout holds it beside the package.
LIBRARY = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"


@cache
def library_files() -> dict[str, Path]:
    """The library's files, by the name that `use` takes."""
    return {path.stem: path for path in sorted(LIBRARY.rglob("*.proof"))}
