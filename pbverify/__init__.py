"""Check PAC-Bayes derivations, refute false bounds, and compute certified reference values."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checker.results import Problem, Result
    from .language.source import InputError
    from .reference.examples import Figure
    from .report.answers import Answer
    from .report.catalogue import Entry, list_results, show
    from .report.covering import Coverage, coverage
    from .report.files import save_witnesses, write_report
    from .report.judging import judge
    from .report.proving import prove
    from .report.trials import Trials, run_trials
    from .report.verification import Derivation, Verification, check, check_text, derive
    from .search.options import Search

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "Coverage",
    "Derivation",
    "Entry",
    "Figure",
    "InputError",
    "Problem",
    "Result",
    "Search",
    "Trials",
    "Verification",
    "check",
    "check_text",
    "coverage",
    "derive",
    "judge",
    "list_results",
    "prove",
    "run_trials",
    "save_witnesses",
    "show",
    "write_report",
]

_HOMES = {
    "Entry": "report.catalogue",
    "list_results": "report.catalogue",
    "show": "report.catalogue",
    "Answer": "report.answers",
    "Coverage": "report.covering",
    "Search": "search.options",
    "coverage": "report.covering",
    "judge": "report.judging",
    "prove": "report.proving",
    "save_witnesses": "report.files",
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
