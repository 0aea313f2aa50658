"""The folder in which pbverify keeps what it can do without."""

from __future__ import annotations

import os
from pathlib import Path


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
