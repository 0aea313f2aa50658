"""Check PAC-Bayes derivations, refute false bounds, and compute certified reference values."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checker.results import Problem, Result
    from .language.source import InputError
    from .reference.arguments import ArgumentError
    from .reference.audits.audit import Audit, audit
    from .reference.certificates.certify import Certificate, certify
    from .reference.conformance.findings import Conformance, Finding
    from .reference.conformance.run import conform
    from .reference.continuous import NotNormalisable, Tilt, continuous_tilt
    from .reference.distributions import conditioned_prior, divergence, gaussian_kl, gibbs_posterior, log_partition
    from .reference.examples import Figure
    from .reference.function import Enclosure, Enclosures, Function
    from .reference.primitives import (
        binomial_lower,
        binomial_upper,
        hoeffding_bentkus,
        kl,
        kl_inverse_lower,
        kl_inverse_upper,
        xi,
    )
    from .reference.values import (
        catoni,
        linear_bound,
        list_values,
        mcallester,
        optimal_lambda,
        quadratic,
        seeger,
        seeger_xi,
        value,
    )
    from .report.answers import Answer
    from .report.catalogue import Entry, list_results, show
    from .report.certificates import save_posterior
    from .report.covering import Coverage, coverage
    from .report.exercises import Exercise, Mark, list_exercises, start_exercise
    from .report.exports import export
    from .report.files import save_witnesses, write_report
    from .report.judging import judge
    from .report.proving import prove
    from .report.trials import Trials, run_trials
    from .report.vectors import Vectors, write_vectors
    from .report.verification import Derivation, Verification, check, check_text, derive
    from .search.options import Search

__version__ = "0.1.0"
__all__ = [
    "Answer", "ArgumentError", "Audit", "Certificate", "Conformance", "Coverage", "Derivation", "Enclosure",
    "Enclosures", "Entry", "Exercise", "Figure", "Finding", "Function", "InputError", "Mark", "NotNormalisable",
    "Problem", "Result", "Search", "Tilt", "Trials", "Vectors", "Verification", "audit", "binomial_lower",
    "binomial_upper", "catoni", "certify", "check", "check_text", "conditioned_prior", "conform", "continuous_tilt",
    "coverage", "derive", "divergence", "export", "gaussian_kl", "gibbs_posterior", "hoeffding_bentkus", "judge", "kl",
    "kl_inverse_lower",
    "kl_inverse_upper", "linear_bound", "list_exercises", "list_results", "list_values", "log_partition",
    "mcallester", "optimal_lambda", "prove", "quadratic", "run_trials", "save_posterior", "save_witnesses", "seeger",
    "seeger_xi", "show", "start_exercise", "value", "write_report", "write_vectors", "xi",
]  # fmt: skip

_EXPORTS = {
    "checker.results": "Problem Result",
    "language.source": "InputError",
    "reference.arguments": "ArgumentError",
    "reference.audits.audit": "Audit audit",
    "reference.certificates.certify": "Certificate certify",
    "reference.conformance.findings": "Conformance Finding",
    "reference.conformance.run": "conform",
    "reference.continuous": "NotNormalisable Tilt continuous_tilt",
    "reference.distributions": "conditioned_prior divergence gaussian_kl gibbs_posterior log_partition",
    "reference.examples": "Figure",
    "reference.function": "Enclosure Enclosures Function",
    "reference.primitives": "binomial_lower binomial_upper hoeffding_bentkus kl kl_inverse_lower kl_inverse_upper xi",
    "reference.values": "catoni linear_bound list_values mcallester optimal_lambda quadratic seeger seeger_xi value",
    "report.answers": "Answer",
    "report.catalogue": "Entry list_results show",
    "report.certificates": "save_posterior",
    "report.covering": "Coverage coverage",
    "report.exercises": "Exercise Mark list_exercises start_exercise",
    "report.exports": "export",
    "report.files": "save_witnesses write_report",
    "report.judging": "judge",
    "report.proving": "prove",
    "report.trials": "Trials run_trials",
    "report.vectors": "Vectors write_vectors",
    "report.verification": "Derivation Verification check check_text derive",
    "search.options": "Search",
}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `import pbverify` loads no engine. A bound has its theorem's name."""
    home = next((module for module, names in _EXPORTS.items() if name in names.split()), None)
    if home:
        found = getattr(import_module(f".{home}", __name__), name)
    elif name.startswith("_") or not (found := import_module(".reference.values", __name__).lookup(name)):
        raise AttributeError(f"module 'pbverify' has no attribute {name!r}")
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
