"""Check PAC-Bayes derivations, refute false bounds, and compute certified reference values."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checker.results import Problem, Result
    from .language.source import InputError
    from .reference.examples import Figure
    from .report.files import write_report
    from .report.trials import Trials, run_trials
    from .report.verification import Derivation, Verification, check, check_text, derive

__version__ = "0.1.0"
__all__ = [
    "Derivation",
    "Figure",
    "InputError",
    "Problem",
    "Result",
    "Trials",
    "Verification",
    "check",
    "check_text",
    "derive",
    "run_trials",
    "write_report",
]

_HOMES = {
    "Figure": "reference.examples",
    "InputError": "language.source",
    "Problem": "checker.results",
    "Result": "checker.results",
    "Trials": "report.trials",
    "run_trials": "report.trials",
    "write_report": "report.files",
}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `import pbverify` loads no engine."""
    if name not in __all__:
        raise AttributeError(f"module 'pbverify' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'report.verification')}", __name__), name)
