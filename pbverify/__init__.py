"""Check PAC-Bayes derivations, refute false bounds, and compute certified reference values.

The public names are listed in __init__.pyi. A bound of the library is public too, under its theorem's name.
"""

from importlib import import_module
from typing import Any

import lazy_loader

__version__ = "0.1.0"

_listed, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__:
        return _listed(name)
    if name.startswith("_") or not (bound := import_module(".values.registry", __name__).lookup(name)):
        raise AttributeError(f"module 'pbverify' has no attribute {name!r}")
    return bound


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
