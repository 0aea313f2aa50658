"""Elaborates the declarations that extend a file's scope: types, givens, definitions and claims."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import get_args

from ..base.source import Span
from ..base.verdicts import DerivationVerdict, ProblemCode, StatementVerdict
from ..kernel.errors import KernelError
from ..kernel.terms import Term
from ..kernel.types import BOOL, type_variable
from ..logic.formulas import Assumed, Defined, Fixed, Premise, close, formulas_of, in_order, variables_of
from .conversions import as_real
from .elaborate import elaborate, elaborate_abbreviation, elaborate_binders, elaborate_let
from .means import VACUOUS, both
from .scope import PRIMITIVE_SCOPE, Claim, DefinitionSite, Scope, suggestion
from .syntax.blocks import Block
from .syntax.parser import Node


def declare_types(line: Node) -> Scope:
    for name in line:
        if name.word in (*PRIMITIVE_SCOPE.types, "Dist", "Set"):
            raise name.error(f"`{name.word}` is a built-in type")
    return Scope(types={name.word: type_variable(name.word) for name in line})


def declare_usual_types(line: Node, scope: Scope) -> Scope:
    premises, _ = elaborate_binders(line[0], replace(scope, usual_types={}))
    if formulas_of(premises):
        raise line.error("`throughout` gives only types, as in `throughout P, Q : Dist(H)`")
    return Scope(usual_types={found.name: found.type for found in variables_of(premises)})


def declare_givens(line: Node, scope: Scope) -> Scope:
    doubts: list[str] = []
    premises, _ = elaborate_binders(line[0], replace(scope, listener=doubts, serves_both=False))
    if not isinstance(premises[0], Fixed):
        raise line.error("`given` starts with a new variable, as in `given n : Nat, n >= 1`")
    givens: dict[Term, tuple[Term, ...]] = {}
    for premise in premises:
        if isinstance(premise, Fixed):
            givens[premise.variable] = ()
        elif mentioned := [given for given in givens if given in premise.formula.free]:
            givens[mentioned[-1]] += (premise.formula,)
        else:
            raise line.error("each condition of a `given` line is about a variable of that line")
    return Scope(
        names={given.name: given for given in givens},
        givens=givens,
        doubted=dict.fromkeys(givens if doubts else (), "; and ".join(doubts)),
    )


def declare_definition(block: Block, scope: Scope, shipped: bool) -> DefinitionSite:
    line, doubts = block.head, list[str]()
    # A finite file may use it, and must then still see which distributions it is about.
    heard = replace(scope, listener=doubts, serves_both=scope.serves_both and shipped)
    parameters, body = elaborate_abbreviation(line, heard)
    body = body if line[0][2] else as_real(body)
    conditions = [elaborate(found[0], heard.bind_variables(parameters), BOOL) for found in block.lines("requires")]
    domain = _all_of(conditions) if conditions else None
    implicit = in_order((body.free | (domain.free if domain else frozenset())) - set(parameters))
    try:
        symbol = Defined(line.word, implicit + parameters, body, domain, len(implicit), line.word if shipped else "")
    except KernelError as error:
        raise line.error(f"`{line.word}` cannot be defined: {error}") from None
    symbol.place, symbol.doubts = f"{line.span.source.name}:{line.span.line}", () if shipped else tuple(doubts)
    return DefinitionSite(symbol, scope, line.span, _at_most_one(block, "defined"), shipped)


def declare_claim(block: Block, scope: Scope, shipped: bool) -> Claim:
    routine, kind, name, title = block.head
    premises: list[Premise] = []
    conclusions: list[tuple[Term, Node]] = []
    lines: list[tuple[Term, Span]] = []
    doubts: list[str] = []
    scope = replace(scope, listener=doubts)
    for line in block.members:
        if line.kind in ("fix", "assume") and conclusions:
            raise line.error(f"`{line.kind}` comes before the conclusion")
        if line.kind == "fix":
            new, scope = elaborate_binders(line[0], scope, known=[*scope.givens, *variables_of(premises)])
            premises += new
        elif line.kind == "assume":
            hypothesis = elaborate(line[1], scope, BOOL)
            premises += [] if hypothesis is VACUOUS else [Assumed(hypothesis, line[0].word)]
        elif line.kind == "let":
            scope = elaborate_let(line, scope)
        elif line.kind == "formula":
            conclusions.append((elaborate(line[0], scope, BOOL), line[0]))
        stated = [*formulas_of(premises), *[formula for formula, _ in conclusions]]
        lines += [(formula, line.span) for formula in stated[len(lines) :]]
    conclusions = [line for line in conclusions if line[0] is not VACUOUS] or conclusions[:1]
    lines = [line for line in lines if line[0] is not VACUOUS]
    if not conclusions:
        raise name.error(f"`{name.word}` states nothing: a formula must follow its `fix` and `assume` lines")
    if block.proof and kind.word in ("axiom", "cited"):
        raise name.error(f"`{name.word}` has a proof, so it is a `theorem` or a `lemma`")
    conclusion = _all_of([formula for formula, _ in conclusions])
    bare = Claim(
        name=name.word,
        kind=kind.word,
        title=title.value,
        notes=tuple(block.notes),
        premises=tuple(premises),
        conclusion=conclusion,
        statement=conclusion,
        scope=replace(scope, listener=None),
        span=block.head.span,
        lines=tuple(lines),
        conclusions=tuple(conclusions),
        proof=block.proof,
        defined_by=_at_most_one(block, "defined"),
        expected=_expectation(block),
        routine=bool(routine),
        shipped=shipped,
        doubts=tuple(doubts),
    )
    needed = _needed_givens([conclusion, *formulas_of(premises)], scope)
    wider = needed if shipped else _bearing_on(needed, scope)
    return replace(_standing(bare, needed), widened=_standing(bare, wider) if wider != needed else None)


def claim_from_terms(
    name: str, variables: Sequence[Term], lines: Sequence[tuple[Term, Span]], scope: Scope, doubts: Sequence[str] = ()
) -> Claim:
    """For all values of the variables, the last of the lines follows from the others. Each has its place in a text."""
    *hypotheses, (conclusion, span) = lines
    premises: tuple[Premise, ...] = (*map(Fixed, variables), *[Assumed(formula) for formula, _ in hypotheses])
    scope = scope.bind_variables(variables)
    bare = Claim(name, "theorem", premises, conclusion, conclusion, scope, span, lines=(*lines,), doubts=(*doubts,))
    return _standing(bare, _needed_givens([formula for formula, _ in lines], scope))


def _all_of(formulas: list[Term]) -> Term:
    return reduce(lambda rest, part: both(part, rest), reversed(formulas))


def _needed_givens(formulas: Iterable[Term], scope: Scope) -> set[Term]:
    """The `given`s that the formulas mention, and those that their conditions mention in turn."""
    needed: set[Term] = set()
    pending = list(formulas)
    while pending:
        for given in pending.pop().free - needed:
            if given in scope.givens:
                needed.add(given)
                pending += scope.givens[given]
    return needed


def _bearing_on(needed: set[Term], scope: Scope) -> set[Term]:
    """A condition such as `m <= n` is kept with the last `given` that it mentions, but it is about n too."""
    others = [given for given, conditions in scope.givens.items() if any(c.free & needed for c in conditions)]
    wider = _needed_givens([*needed, *others], scope)
    return needed if wider == needed else _bearing_on(wider, scope)


def _standing(claim: Claim, givens: set[Term]) -> Claim:
    """With the `given`s and their conditions before its own premises."""
    standing: list[Premise] = []
    for given in in_order(givens):
        standing += [Fixed(given), *map(Assumed, claim.scope.givens[given])]
    premises: tuple[Premise, ...] = (*standing, *claim.premises)
    lines = (*[(formula, claim.span) for formula in formulas_of(standing)], *claim.lines)
    return replace(claim, premises=premises, statement=close(premises, claim.conclusion), lines=lines)


def _at_most_one(block: Block, kind: str) -> Node | None:
    lines = block.lines(kind)
    if len(lines) > 1:
        raise lines[1].error(f"there can be only one `{kind}` line")
    return lines[0] if lines else None


def _expectation(block: Block) -> tuple[str, ...]:
    line = _at_most_one(block, "expect")
    if line is None:
        return ()
    words = tuple("-".join(part.value for part in word) for word in line)
    if words[0] not in get_args(StatementVerdict):
        raise line[0].error(f"`expect` starts with the statement's verdict: {', '.join(get_args(StatementVerdict))}")
    others = get_args(DerivationVerdict) + get_args(ProblemCode)
    for word, node in zip(words[1:], line.children[1:], strict=True):
        if word not in others:
            raise node.error(f"`{word}` is no verdict on a derivation, and no problem code{suggestion(word, others)}")
    return words
