"""Check PAC-Bayes derivations, refute false bounds, and compute certified reference values."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .audits.audit import Audit, audit
    from .base.options import Search
    from .base.source import InputError
    from .certificates.certify import Certificate, certify
    from .certificates.posterior_file import save_posterior
    from .checker.examples import Figure
    from .checker.results import Problem, Result
    from .conformance.conform import conform
    from .conformance.findings import Conformance, Finding
    from .conformance.vectors.contents import Vectors, write_vectors
    from .questions.answers import Answer
    from .questions.catalogue import Entry, list_results, show
    from .questions.check import Derivation, Verification, check, check_text, derive, save_witnesses
    from .questions.coverage import Coverage, coverage
    from .questions.exercises import Exercise, Mark, list_exercises, start_exercise
    from .questions.judge.judge import judge
    from .questions.prove import prove
    from .questions.trials import Trials, run_trials
    from .report.exports import export
    from .report.write import write_report
    from .tilts.tilt import NotNormalisable, Tilt, continuous_tilt
    from .values.arguments import ArgumentError
    from .values.distributions import conditioned_prior, divergence, gaussian_kl, gibbs_posterior, log_partition
    from .values.function import Enclosure, Enclosures, Function
    from .values.primitives import (
        binomial_lower,
        binomial_upper,
        hoeffding_bentkus,
        kl,
        kl_inverse_lower,
        kl_inverse_upper,
        xi,
    )
    from .values.registry import (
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
    "audits.audit": "Audit audit",
    "base.options": "Search",
    "base.source": "InputError",
    "certificates.certify": "Certificate certify",
    "certificates.posterior_file": "save_posterior",
    "checker.examples": "Figure",
    "checker.results": "Problem Result",
    "conformance.conform": "conform",
    "conformance.findings": "Conformance Finding",
    "conformance.vectors.contents": "Vectors write_vectors",
    "questions.answers": "Answer",
    "questions.catalogue": "Entry list_results show",
    "questions.check": "save_witnesses Derivation Verification check check_text derive",
    "questions.coverage": "Coverage coverage",
    "questions.exercises": "Exercise Mark list_exercises start_exercise",
    "questions.judge.judge": "judge",
    "questions.prove": "prove",
    "questions.trials": "Trials run_trials",
    "report.exports": "export",
    "report.write": "write_report",
    "tilts.tilt": "NotNormalisable Tilt continuous_tilt",
    "values.arguments": "ArgumentError",
    "values.distributions": "conditioned_prior divergence gaussian_kl gibbs_posterior log_partition",
    "values.function": "Enclosure Enclosures Function",
    "values.primitives": "binomial_lower binomial_upper hoeffding_bentkus kl kl_inverse_lower kl_inverse_upper xi",
    "values.registry": "catoni linear_bound list_values mcallester optimal_lambda quadratic seeger seeger_xi value",
}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `import pbverify` loads no engine. A bound has its theorem's name."""
    home = next((module for module, names in _EXPORTS.items() if name in names.split()), None)
    if home:
        found = getattr(import_module(f".{home}", __name__), name)
    elif name.startswith("_") or not (found := import_module(".values.registry", __name__).lookup(name)):
        raise AttributeError(f"module 'pbverify' has no attribute {name!r}")
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
