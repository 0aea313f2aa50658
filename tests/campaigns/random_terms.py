"""Random well-typed terms over a few variables, which binders reuse, so that shadowing and capture are the rule."""

from fractions import Fraction

from pbverify.kernel import symbols as s
from pbverify.kernel.rules import Definition
from pbverify.kernel.terms import Kind, abstract, apply, number, variable
from pbverify.kernel.types import BOOL, NAT, REAL, dist, function, product, type_variable

T = type_variable("T")
_NAMES = {
    REAL: "x y", BOOL: "p q", NAT: "i j", T: "a b", dist(T): "P Q", function(T, REAL): "f g", function(T, BOOL): "A",
    function(NAT, REAL): "u", product(T, REAL): "w",
}  # fmt: skip
VARIABLES = {type_: [variable(name, type_) for name in names.split()] for type_, names in _NAMES.items()}
NUMBERS = [number(Fraction(text)) for text in ("0", "0", "1", "1", "2", "-1", "1/2", "3", "-2")]


class Terms:
    def __init__(self, draw, definitions=(), reading="finite"):
        self.reading = reading
        self.draw, self.pick, self.definitions = draw, draw.choice, list(definitions)

    def variable(self, type_=None):
        type_ = type_ or self.pick([REAL, REAL, BOOL, NAT, T, T, dist(T), function(T, REAL)])
        return self.pick(VARIABLES.setdefault(type_, [variable("v", type_)]))

    def of(self, type_, depth=2):
        if depth <= 0 or self.draw.random() < 0.15:
            if type_ in (REAL, NAT) and self.draw.random() < 0.35:
                return self.pick(NUMBERS) if type_ == REAL else number(self.pick([0, 0, 1, 2, 3]), NAT)
            return self.variable(type_)
        if type_.is_function:
            return abstract(self.variable(type_.args[0]), self.of(type_.args[1], depth - 1))
        if self.definitions and (defined := self.pick(self.definitions)).result_type == type_ and self.pick([0, 1]):
            return defined(*[self.of(wanted, depth - 1) for wanted in defined.parameter_types])
        head, *wanted = self.pick(self._forms(type_))
        return head(*[self.of(part, depth - 1 + part.is_function) for part in wanted])

    def _forms(self, type_):
        choice, on_t = (s.IF, BOOL, type_, type_), function(T, REAL)
        if type_ == BOOL:
            other = self.variable().type
            binary = [(head, BOOL, BOOL) for head in (s.AND, s.OR, s.IMPLIES)] + [(s.NOT, BOOL), (s.EQ, other, other)]
            comparisons = [(head, REAL, REAL) for head in (s.LE, s.LT, s.EQ, s.LE)]
            binders = [(s.FORALL, function(other, BOOL))] * 2
            if self.reading == "general":
                binders += [(s.INTEGRABLE, dist(T), on_t), *[(s.ALMOST, dist(T), function(T, BOOL))] * 2]
            return [*binary, *comparisons, *binders, (apply, function(T, BOOL), T)]
        if type_ == REAL:
            return [
                *[(head, REAL, REAL) for head in (s.ADD, s.SUB, s.MUL, s.MUL, s.DIV, s.DIV)],
                *[(head, REAL) for head in (s.NEG, s.EXP, s.LOG, s.SQRT)],
                (s.POWER, REAL, NAT), (s.TO_REAL, NAT), (s.EXPECT, dist(T), on_t), (s.MASS, dist(T), T), choice,
                (self.pick([s.SUM, s.PROD]), NAT, function(NAT, REAL)), (s.SUP, function(T, BOOL), on_t),
                (apply, on_t, T), (s.SND, product(T, REAL)),
            ]  # fmt: skip
        if type_ == NAT:
            return [(s.NAT_ADD, NAT, NAT), (s.NAT_MUL, NAT, NAT), (s.CEIL, REAL), choice]
        if type_ == dist(T):
            return [(s.POINT, T), (s.BIND, type_, function(T, type_)), (s.REWEIGHT, type_, on_t), choice]
        if type_.is_pair:
            return [(s.PAIR, *type_.args)]
        return [choice, (s.FST, product(T, REAL))] if type_ == T else [choice]

    def built_from(self, leaves, depth, heads):
        if depth <= 0 or self.draw.random() < 0.15:
            return self.pick(leaves)
        head = self.pick(heads)
        first = self.built_from(leaves, depth - 1, heads)
        if head is s.POWER:
            return head(first, number(self.pick([0, 1, 2, 3]), NAT))
        return head(first, self.built_from(leaves, depth - 1, heads)) if len(head.parameter_types) == 2 else head(first)

    def define(self):
        """Its body may well mention more than its parameters, which the kernel must refuse."""
        body = self.of(self.pick([REAL, BOOL]), 2)
        parameters = sorted(body.free, key=lambda found: found.key)[self.draw.random() < 0.2 :]
        self.definitions = [*self.definitions[-5:], Definition("d", parameters, body)]
        return self.definitions[-1]

    def nudged(self, term):
        """The same term, but for one part."""
        if term.kind is not Kind.SYMBOL or not term.args or self.draw.random() < 0.25:
            return self.of(term.type, 1)
        place = self.draw.randrange(len(term.args))
        return term.head(*[self.nudged(arg) if i == place else arg for i, arg in enumerate(term.args)])
