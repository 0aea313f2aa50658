# The public names. This list is read at run time too, and each name is imported on first use.

import typing

from .audits.audit import Audit as Audit
from .audits.audit import audit as audit
from .base.options import Search as Search
from .base.source import InputError as InputError
from .certificates.certify import Certificate as Certificate
from .certificates.certify import certify as certify
from .certificates.posterior_file import save_posterior as save_posterior
from .checker.examples import Figure as Figure
from .checker.results import Problem as Problem
from .checker.results import Result as Result
from .conformance.conform import conform as conform
from .conformance.findings import Conformance as Conformance
from .conformance.findings import Finding as Finding
from .conformance.vectors.contents import Vectors as Vectors
from .conformance.vectors.contents import write_vectors as write_vectors
from .questions.answers import Answer as Answer
from .questions.catalogue import Entry as Entry
from .questions.catalogue import list_results as list_results
from .questions.catalogue import show as show
from .questions.check import Derivation as Derivation
from .questions.check import Verification as Verification
from .questions.check import check as check
from .questions.check import check_text as check_text
from .questions.check import derive as derive
from .questions.check import save_witnesses as save_witnesses
from .questions.coverage import Coverage as Coverage
from .questions.coverage import coverage as coverage
from .questions.exercises import Exercise as Exercise
from .questions.exercises import Mark as Mark
from .questions.exercises import list_exercises as list_exercises
from .questions.exercises import start_exercise as start_exercise
from .questions.judge.judge import judge as judge
from .questions.prove import prove as prove
from .questions.trials import Trials as Trials
from .questions.trials import run_trials as run_trials
from .report.exports import export as export
from .report.write import write_report as write_report
from .tilts.tilt import NotNormalisable as NotNormalisable
from .tilts.tilt import Tilt as Tilt
from .tilts.tilt import continuous_tilt as continuous_tilt
from .values.arguments import ArgumentError as ArgumentError
from .values.distributions import conditioned_prior as conditioned_prior
from .values.distributions import divergence as divergence
from .values.distributions import gaussian_kl as gaussian_kl
from .values.distributions import gibbs_posterior as gibbs_posterior
from .values.distributions import log_partition as log_partition
from .values.function import Enclosure as Enclosure
from .values.function import Enclosures as Enclosures
from .values.function import Function as Function
from .values.primitives import binomial_lower as binomial_lower
from .values.primitives import binomial_upper as binomial_upper
from .values.primitives import hoeffding_bentkus as hoeffding_bentkus
from .values.primitives import kl as kl
from .values.primitives import kl_inverse_lower as kl_inverse_lower
from .values.primitives import kl_inverse_upper as kl_inverse_upper
from .values.primitives import xi as xi
from .values.registry import catoni as catoni
from .values.registry import linear_bound as linear_bound
from .values.registry import list_values as list_values
from .values.registry import mcallester as mcallester
from .values.registry import optimal_lambda as optimal_lambda
from .values.registry import quadratic as quadratic
from .values.registry import seeger as seeger
from .values.registry import seeger_xi as seeger_xi
from .values.registry import value as value

__version__: str

def __getattr__(name: str) -> typing.Any: ...
