"""What a statement needs in order to mean something, and the last word on "proved".

The logic is total: `log(0)` is some real. A statement counts as proved only together with its obligation,
a formula which says that, read from left to right, it never uses such a value.
"""

from .errors import KernelError
from .rules import Definition, Postulate, Theorem
from .symbols import (
    AND,
    BIND,
    CEIL,
    DIV,
    EQ,
    EXPECT,
    IF,
    IMPLIES,
    LE,
    LOG,
    LT,
    NOT,
    OR,
    PROD,
    REWEIGHT,
    SQRT,
    SUM,
    SUP,
    TO_REAL,
    TRUE,
    ZERO,
    conjunction,
    exists,
    forall,
    in_support,
)  # fmt: skip
from .terms import Kind, Term, apply, number, variable
from .types import REAL


class Domains:
    """Computes obligations. A definition with a licence needs only its stated domain, not that of its body."""

    def __init__(self) -> None:
        self._licences: dict[Definition, Theorem] = {}

    def obligation(self, term: Term) -> Term:
        return self._obligation(term, set())

    def licence_statement(self, definition: Definition) -> Term:
        """For all arguments: the domain is defined, and where it holds, so is the body."""
        return self._licence_statement(definition, set())

    def license(self, definition: Definition, theorem: Theorem) -> None:
        _require(theorem, self.licence_statement(definition))
        self._licences[definition] = theorem

    def certify(self, statement: Term, proof: Theorem, defined: Theorem) -> frozenset[Postulate]:
        """Confirm that `statement` is proved and defined. Returns all that this rests on."""
        _require(proof, statement)
        return proof.rests_on | self.certify_defined(statement, defined)

    def certify_defined(self, statement: Term, defined: Theorem) -> frozenset[Postulate]:
        used: set[Definition] = set()
        _require(defined, self._obligation(statement, used))
        rests_on = defined.rests_on
        while used:  # a licence can rely only on earlier definitions, so this ends
            definition = max(used, key=lambda symbol: symbol.serial)
            used.remove(definition)
            self._licence_statement(definition, used)
            rests_on |= self._licences[definition].rests_on
        return rests_on

    def _licence_statement(self, definition: Definition, used: set[Definition]) -> Term:
        domain = TRUE if definition.domain is None else definition.domain
        body = _given(domain, self._obligation(definition.body, used))
        statement = conjunction([self._obligation(domain, used), body])
        for parameter in reversed(definition.parameters):
            statement = forall(parameter, statement)
        return statement

    def _obligation(self, term: Term, used: set[Definition]) -> Term:
        def of(part: Term) -> Term:
            return self._obligation(part, used)

        head, args = term.head, term.args
        if term.kind is Kind.LAMBDA:
            x = _argument_for(term)
            return _each(x, TRUE, of(apply(term, x)))
        if head is AND or head is IMPLIES:
            return conjunction([of(args[0]), _given(args[0], of(args[1]))])
        if head is OR:
            return conjunction([of(args[0]), _given(NOT(args[0]), of(args[1]))])
        if head is IF:
            return conjunction([of(args[0]), _given(args[0], of(args[1])), _given(NOT(args[0]), of(args[2]))])
        if head in (EXPECT, BIND, REWEIGHT, SUM, PROD, SUP):
            over, body = args
            x = _argument_for(body)
            if head is SUP:
                inside, bound = apply(over, x), variable("b", REAL)
                needs = [
                    exists(x, inside),
                    exists(bound, forall(x, _given(inside, LE(apply(body, x), bound)))),
                ]
            elif head is SUM or head is PROD:
                inside, needs = LT(TO_REAL(x), TO_REAL(over)), []
            else:
                inside, needs = in_support(x, over), []
            if head is REWEIGHT:
                needs = [_each(x, inside, LE(ZERO, apply(body, x))), LT(ZERO, EXPECT(over, body))]
            return conjunction([of(over), _each(x, inside, of(apply(body, x))), *needs])
        if isinstance(head, Definition):
            domain = TRUE if head.domain is None else head.at(head.domain, args)
            if head in self._licences:
                used.add(head)
                return conjunction([*map(of, args), domain])
            # A function among the arguments is checked where the body calls it.
            values = [of(arg) for arg in args if arg.kind is not Kind.LAMBDA]
            return conjunction([*values, of(domain), domain, of(head.at(head.body, args))])
        needs = [of(arg) for arg in args]
        if head is DIV and not (args[1].kind is Kind.NUMBER and args[1].head):
            needs.append(NOT(EQ(args[1], ZERO)))
        elif head is LOG:
            needs.append(LT(ZERO, args[0]))
        elif head is SQRT:
            needs.append(LE(ZERO, args[0]))
        elif head is CEIL:
            needs.append(LT(number(-1), args[0]))
        return conjunction(needs)


def _require(theorem: Theorem, statement: Term) -> None:
    if type(theorem) is not Theorem or theorem.hypotheses or theorem.conclusion != statement:
        raise KernelError("the theorem is not the one that is needed")


def _argument_for(function: Term) -> Term:
    return variable(function.name if function.kind is Kind.LAMBDA else "", function.type.args[0])


def _given(condition: Term, need: Term) -> Term:
    return need if TRUE in (condition, need) else IMPLIES(condition, need)


def _each(x: Term, condition: Term, need: Term) -> Term:
    return TRUE if need == TRUE else forall(x, _given(condition, need))
