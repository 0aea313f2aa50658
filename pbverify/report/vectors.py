"""`vectors`: writes the test vectors."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..progress import Progress
from ..reference.values import function, list_values
from ..reference.vectors.contents import FORMAT_VERSION, schema_text, vector_files
from .writing import PathLike, write_file


@dataclass(frozen=True)
class Vectors:
    files: tuple[Path, ...]
    count: int

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": True, "files": list(map(str, self.files)), "count": self.count}


def write_vectors(folder: PathLike, *names: str, progress: Progress | None = None) -> Vectors:
    """A JSON and a CSV file for each function named, or for all of them, and the schema."""
    functions = [function(name) for name in dict.fromkeys(names)] or list_values()
    files, total = [write_file(Path(folder, "schema.json"), schema_text())], 0
    for done, found in enumerate(functions):
        if progress:
            progress(done, len(functions), found.name)
        texts, count = vector_files(found)
        files += [write_file(Path(folder, name), text) for name, text in texts.items()]
        total += count
    return Vectors(tuple(files), total)
