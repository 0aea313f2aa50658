"""Groups the lines of a file into declarations, and the lines of a proof into nested steps."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field

from ...base.source import Span
from .parser import Node

_MEMBERS = {
    "distributions": set(),
    "use": set(),
    "types": set(),
    "throughout": set(),
    "given": set(),
    "define": {"requires", "defined"},
    "claim": {"fix", "assume", "let", "formula", "expect", "defined"},
    "example": {"carrier", "let", "figure", "value", "holds"},
    "witness": {"carrier", "let", "try", "coins"},
}
_STEPS = frozenset(
    ["fix", "assume", "let", "have", "conclude", "conclude_from", "admit", "admit_goal", "on_event", "on_events"]
) | {"have_instance", "have_each", "on_instance", "choose", "obtain", "take", "case", "derive", "optimize"}
_STEPS |= {"fix_drawn"}
_STEPS_WITH_PROOFS = frozenset(["have", "on_event", "case", "obtain"])
_MAX_PROOF_DEPTH = 40


@dataclass
class Block:
    """A declaration or a step, with what belongs to it."""

    head: Node
    members: list[Node] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    proof: Proof | None = None

    def lines(self, kind: str) -> list[Node]:
        return [line for line in self.members if line.kind == kind]


@dataclass
class Proof:
    steps: list[Block]
    qed: Node
    span: Span
    absent: tuple[str, ...] = ()  # the names of the steps that are for the other reading

    def has_step(self, *kinds: str) -> bool:
        return any(step.head.kind in kinds or (step.proof and step.proof.has_step(*kinds)) for step in self.steps)


def group(lines: list[Node], reading: str = "finite") -> list[Block]:
    """What is for the other reading alone is left out, except a whole declaration, whose name still matters."""
    rest = deque(lines)
    blocks: list[Block] = []
    proofs: set[str] = set()  # the readings for which the last block has one
    while rest:
        line = rest.popleft()
        last = blocks[-1] if blocks else None
        if line.kind in _MEMBERS:
            blocks.append(Block(line))
            proofs = set()
        elif line.kind == "note":
            if last and is_for(line, reading):
                last.notes.append(line.word)
        elif last and line.kind == "proof" and last.head.kind == "claim" and line.only not in proofs:
            proofs.add(line.only)
            proof = _proof(line, rest, 1, reading)
            if line.only == reading or not (line.only or last.proof):
                last.proof = proof
        elif last and not proofs and line.kind in _MEMBERS[last.head.kind]:
            last.members += [line] if is_for(line, reading) else []
        else:
            raise line.error(_misplaced(line))
    return blocks


def is_for(line: Node, reading: str) -> bool:
    return line.only in ("", reading)


def _misplaced(line: Node) -> str:
    if line.kind == "formula":
        return "a formula on its own belongs under `theorem`, before `proof`"
    word = line.span.text.split()[0]
    if line.kind in ("proof", "qed"):
        return f"this `{word}` has no {'theorem or step to prove' if word == 'proof' else '`proof` to end'}"
    homes = [f"`{'theorem' if kind == 'claim' else kind}`" for kind, held in _MEMBERS.items() if line.kind in held]
    places = [f"under {' or '.join(homes)}"] if homes else []
    places += ["between `proof` and `qed`"] if line.kind in _STEPS else []
    return f"this `{word}` line belongs {', or '.join(places)}"


def _proof(opening: Node, rest: deque[Node], depth: int, reading: str) -> Proof:
    if depth > _MAX_PROOF_DEPTH:
        raise opening.error(f"proofs are nested more than {_MAX_PROOF_DEPTH} deep")
    steps: list[Block] = []
    notes: list[str] = []
    while rest and rest[0].kind not in _MEMBERS:
        line = rest.popleft()
        if line.kind == "qed":
            left_out = [step.head for step in steps if not is_for(step.head, reading)]
            labels = tuple(part.word for head in left_out for part in head if part.kind == "label")
            whole = Span(line.span.source, opening.span.start, line.span.end)
            return Proof([step for step in steps if step.head not in left_out], line, whole, labels)
        if line.kind == "note":
            notes += [line.word] if is_for(line, reading) else []
        elif line.kind in _STEPS:
            steps.append(Block(line, notes=notes))
            notes = []
        elif line.kind == "proof" and line.only:
            raise line.error(f"only a theorem has a `proof {line.only}`; put `{line.only}` before the step")
        elif line.kind == "proof" and steps and _awaits_proof(steps[-1]):
            steps[-1].proof = _proof(line, rest, depth + 1, reading)
        elif line.kind == "formula":
            raise line.error("a step starts with a keyword, such as `have`")
        else:
            raise line.error(_misplaced(line))
    raise opening.error("this `proof` has no `qed`")


def _awaits_proof(step: Block) -> bool:
    has_reason = any(child.kind == "reason" for child in step.head)
    return step.head.kind in _STEPS_WITH_PROOFS and step.proof is None and not has_reason
