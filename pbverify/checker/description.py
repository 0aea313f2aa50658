"""What a result says to its reader besides its verdict: the statement as it was understood, and the warnings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..kernel.symbols import LE, LT
from ..kernel.terms import Kind
from ..language.doubts import about_claim
from ..language.printers.latex import statement_of
from ..language.printers.text import Printer, show, show_type
from ..language.scope import Claim
from ..language.worlds import Witness
from ..logic.formulas import conjuncts, in_order, strip
from ..logic.shapes import spine
from .results import Result


def described(result: Result, claim: Claim, read: Claim, witnesses: Sequence[Witness] = ()) -> Result:
    """`read` is the claim that was checked: the one that was stated, or else that with more `given`s."""
    warnings = [*about_claim(read), *_second_ranges(read), *_on_givens(claim, read, result)]
    warnings += [text for witness in witnesses for text in witness.warnings]
    return replace(
        result, text=lines_of(read), latex=statement_of(read), warnings=tuple(warnings), widened=read is not claim
    )


def lines_of(claim: Claim) -> tuple[str, ...]:
    printer = Printer([claim.statement], claim.scope.usual_type, reading=claim.reading)
    return tuple(printer.statement(claim.premises, claim.conclusion))


def _second_ranges(claim: Claim) -> Iterator[str]:
    """A theorem that gives a standing function a range of its own most likely means to be rid of the standing one."""
    standing = [condition for conditions in claim.scope.givens.values() for condition in conditions]
    for hypothesis in [hypothesis for hypothesis in claim.hypotheses if hypothesis not in standing]:
        limits = [part for part in conjuncts(strip(hypothesis)[1]) if part.head in (LE, LT)]
        limited = {spine(side)[0] for limit in limits for side in limit.args if side.kind is Kind.APPLY}
        for given in [given for given in in_order(limited) if claim.scope.givens.get(given)]:
            condition = show(claim.scope.givens[given][0])
            yield f"`{condition}` is assumed as well; `fix {given.name} : {show_type(given.type)}` does without it"


def _on_givens(claim: Claim, read: Claim, result: Result) -> Iterator[str]:
    if claim.widened is None or (read is claim and result.holds):
        return
    others = [found for found in claim.widened.parameters if found not in claim.parameters]
    conditions = ", ".join(f"`{show(part)}`" for given in others for part in claim.scope.givens[given])
    names = ", ".join(f"`{found.name}`" for found in others)
    if read is claim:
        yield f"it does not mention {names}, so its witness is not held to {conditions}"
    else:
        yield f"it does not mention {names}, but is read with {conditions}, which bears on what it does mention"
