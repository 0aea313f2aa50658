"""What a statement needs in order to mean something, and the last word on "proved".

The logic is total: `log(0)` is some real. A statement counts as proved only together with its obligation,
a formula which says that, read from left to right, it never uses such a value.
"""

from collections.abc import Callable
from functools import cache

from . import symbols as s
from .errors import KernelError
from .rules import Definition, Postulate, Reading, Theorem
from .symbols import conjunction, exists, forall, in_support
from .terms import Kind, Term, abstract, apply, number, variable
from .types import REAL

# Those that have a value wherever their arguments have one.
_TOTAL = frozenset([
    s.TRUE.head, s.FALSE.head, s.NOT, s.EQ, s.FORALL, s.LE, s.LT, s.ADD, s.SUB, s.MUL, s.NEG, s.POWER, s.EXP,
    s.NAT_ADD, s.NAT_MUL, s.TO_REAL, s.PAIR, s.FST, s.SND, s.MASS, s.POINT, s.IID,
])  # fmt: skip


class Domains:
    """Computes obligations. A definition with a licence needs only its stated domain, not that of its body."""

    reading: Reading = "finite"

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
        return self._of_this_reading(proof.rests_on) | self.certify_defined(statement, defined)

    def certify_defined(self, statement: Term, defined: Theorem) -> frozenset[Postulate]:
        used: set[Definition] = set()
        _require(defined, self._obligation(statement, used))
        rests_on = defined.rests_on
        while used:  # a licence can rely only on earlier definitions, so this ends
            definition = max(used, key=lambda symbol: symbol.serial)
            used.remove(definition)
            self._licence_statement(definition, used)
            rests_on |= self._licences[definition].rests_on
        return self._of_this_reading(rests_on)

    def _of_this_reading(self, rests_on: frozenset[Postulate]) -> frozenset[Postulate]:
        if any(postulate.reading != self.reading for postulate in rests_on):
            raise KernelError(f"a proof in the {self.reading} reading rests on a postulate of the other")
        return rests_on

    def _licence_statement(self, definition: Definition, used: set[Definition]) -> Term:
        domain = s.TRUE if definition.domain is None else definition.domain
        body = _given(domain, self._obligation(definition.body, used))
        statement = conjunction([self._obligation(domain, used), body])
        for parameter in reversed(definition.parameters):
            statement = forall(parameter, statement)
        return statement

    def _obligation(self, term: Term, used: set[Definition]) -> Term:
        @cache  # a definition can repeat its argument, and so can each definition inside that
        def of(part: Term) -> Term:
            return self._needs(part, of, used)

        return of(term)

    def _needs(self, term: Term, of: Callable[[Term], Term], used: set[Definition]) -> Term:
        head, args = term.head, term.args
        if term.kind is Kind.LAMBDA:
            x = _argument_for(term)
            return _each(x, s.TRUE, of(apply(term, x)))
        if head is s.AND or head is s.IMPLIES:
            return conjunction([of(args[0]), _given(args[0], of(args[1]))])
        if head is s.OR:
            return conjunction([of(args[0]), _given(s.NOT(args[0]), of(args[1]))])
        if head is s.IF:
            return conjunction([of(args[0]), _given(args[0], of(args[1])), _given(s.NOT(args[0]), of(args[2]))])
        if head in (s.EXPECT, s.BIND, s.REWEIGHT, s.SUM, s.PROD, s.SUP):
            over, body = args
            x = _argument_for(body)
            if head is s.SUP:
                inside, bound = apply(over, x), variable("b", REAL)
                needs = [exists(x, inside), exists(bound, forall(x, _given(inside, s.LE(apply(body, x), bound))))]
            elif head is s.SUM or head is s.PROD:
                inside, needs = s.LT(s.TO_REAL(x), s.TO_REAL(over)), []
            else:
                inside, needs = in_support(x, over), []
            if head is s.REWEIGHT:
                needs = [_each(x, inside, s.LE(s.ZERO, apply(body, x))), s.LT(s.ZERO, s.EXPECT(over, body))]
            return conjunction([of(over), _each(x, inside, of(apply(body, x))), *needs])
        if isinstance(head, Definition):
            domain = s.TRUE if head.domain is None else head.at(head.domain, args)
            if head in self._licences:
                used.add(head)
                return conjunction([*map(of, args), domain])
            # A function among the arguments is checked where the body calls it.
            values = [of(arg) for arg in args if arg.kind is not Kind.LAMBDA]
            return conjunction([*values, of(domain), domain, of(head.at(head.body, args))])
        needs = [of(arg) for arg in args]
        if head is s.DIV:
            needs += [] if args[1].kind is Kind.NUMBER and args[1].head else [s.NOT(s.EQ(args[1], s.ZERO))]
        elif head is s.LOG:
            needs.append(s.LT(s.ZERO, args[0]))
        elif head is s.SQRT:
            needs.append(s.LE(s.ZERO, args[0]))
        elif head is s.CEIL:
            needs.append(s.LT(number(-1), args[0]))
        elif term.kind is Kind.SYMBOL and head not in _TOTAL:
            raise KernelError(f"`{head.name}` has no meaning in the {self.reading} reading")
        return conjunction(needs)


class GeneralDomains(Domains):
    """What is drawn need only be defined almost everywhere, and a mean has to exist."""

    reading: Reading = "general"

    def _needs(self, term: Term, of: Callable[[Term], Term], used: set[Definition]) -> Term:
        head, args = term.head, term.args
        if head is s.UNIT:
            return s.TRUE
        if head is s.NORMAL:
            return conjunction([*map(of, args), s.LT(s.ZERO, args[1])])
        if head not in (s.EXPECT, s.BIND, s.REWEIGHT, s.INTEGRABLE, s.ALMOST):
            return super()._needs(term, of, used)
        over, body = args
        x = _argument_for(body)
        needs = [of(over), _almost(x, over, of(apply(body, x)))]
        if head is s.EXPECT or head is s.REWEIGHT:
            needs.append(s.INTEGRABLE(over, body))
        if head is s.REWEIGHT:
            needs += [_almost(x, over, s.LE(s.ZERO, apply(body, x))), s.LT(s.ZERO, s.EXPECT(over, body))]
        return conjunction(needs)


def _require(theorem: Theorem, statement: Term) -> None:
    if type(theorem) is not Theorem or theorem.hypotheses or theorem.conclusion != statement:
        raise KernelError("the theorem is not the one that is needed")


def _argument_for(function: Term) -> Term:
    return variable(function.name if function.kind is Kind.LAMBDA else "", function.type.args[0])


def _given(condition: Term, need: Term) -> Term:
    return need if s.TRUE in (condition, need) else s.IMPLIES(condition, need)


def _each(x: Term, condition: Term, need: Term) -> Term:
    return s.TRUE if need == s.TRUE else forall(x, _given(condition, need))


def _almost(x: Term, over: Term, need: Term) -> Term:
    return s.TRUE if need == s.TRUE else s.ALMOST(over, abstract(x, need))
