"""Reads .npy and .npz files. Nothing is unpickled, and a size is checked before anything is allocated."""

from __future__ import annotations

import math
import os
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from ..base.source import InputError
from .files import refuse_binary

Array = np.ndarray[Any, Any]

MAX_CELLS = 10**10
MAX_UNPACKED_BYTES = 4 * 10**9  # an .npy file is mapped, but an .npz file has to be held in memory
_DAMAGE = (
    ValueError,
    TypeError,
    OSError,
    EOFError,
    SyntaxError,
    RuntimeError,
    TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


def is_array_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in (".npy", ".npz")


def read_arrays(path: Path) -> dict[str, Array]:
    """By name. That of an .npy file is empty."""
    if not path.is_file():
        raise InputError("no such file", str(path))
    try:
        with path.open("rb") as file:
            if (start := file.read(8)).startswith(npy.MAGIC_PREFIX):
                _size(file, str(path))
                return {"": np.load(path, mmap_mode="r", allow_pickle=False)}
        if not zipfile.is_zipfile(path):
            refuse_binary(start, str(path))
            raise InputError("this is not a NumPy file; if it is text, name it .csv", str(path))
        with zipfile.ZipFile(path) as archive:
            if sum(_size(archive.open(name), f"{path}: {name}") for name in archive.namelist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"unpacked, it is over {MAX_UNPACKED_BYTES:,} bytes; save it as .npy", str(path))
            return {name.removesuffix(".npy"): npy.read_array(archive.open(name)) for name in archive.namelist()}
    except _DAMAGE as error:
        raise InputError(f"the file is damaged or cut short: {error}", str(path)) from None


def _size(file: IO[bytes], name: str) -> int:
    file.seek(0)
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError("this is an object array, which is a pickle and is never opened; use `astype(float)`", name)
    if math.prod(shape) > MAX_CELLS:
        raise InputError(f"its shape is {shape}, and the limit is {MAX_CELLS:,} cells", name)
    return math.prod(shape) * dtype.itemsize
