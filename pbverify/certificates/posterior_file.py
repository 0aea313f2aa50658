"""Saves a certificate's posterior."""

from __future__ import annotations

from pathlib import Path

from ..base.files import PathLike, write_file
from ..base.source import InputError
from ..tables.arrays import is_array_file
from ..tables.writing import csv_text
from .certify import Certificate


def save_posterior(found: Certificate, path: PathLike) -> Path:
    """As a CSV file that `certify` takes back as its `posterior`."""
    if is_array_file(path):
        raise InputError("the masses are exact and are saved as text, so name the file .csv", str(path))
    return write_file(Path(path), csv_text([("hypothesis", "mass"), *zip(found.names, found.posterior, strict=True)]))
