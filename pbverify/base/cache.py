"""The folder in which pbverify keeps what it can do without."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from .files import write_file
from .source import InputError

_KEPT = 8  # for other versions that share the folder


def folder() -> Path | None:
    """None if there is to be no cache. A relative path would point into the folder that is being checked."""
    if "PBVERIFY_CACHE" in os.environ:
        chosen = Path(os.environ["PBVERIFY_CACHE"])
    else:
        homes = (
            os.environ.get("XDG_CACHE_HOME", ""),
            os.environ.get("LOCALAPPDATA", ""),
            os.path.expanduser("~/.cache"),
        )
        chosen = Path(next((home for home in homes if os.path.isabs(home)), ""), "pbverify")
    return chosen if chosen.is_absolute() else None


def keep(path: Path, content: str | bytes) -> bool:
    """Writes `KIND-KEY`, and drops the oldest files of that kind. A cache that cannot be written is done without."""
    with suppress(InputError, OSError):
        write_file(path, content)
        for stale in sorted(path.parent.glob(f"{path.name.split('-')[0]}-*"), key=os.path.getmtime)[:-_KEPT]:
            stale.unlink()
        return True
    return False
