"""The finite worlds of a claim, as a Hypothesis strategy."""

from hypothesis import strategies as st

from .cases import Case
from .generating import Statement, generate


@st.composite
def cases(draw: st.DrawFn, claim: Statement, many_samples: bool = False, writable: bool = False) -> Case:
    return generate(lambda options: draw(st.sampled_from(options)), claim, many_samples, writable)
