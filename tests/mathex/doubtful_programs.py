"""Seeded random programs, most of them made to magnify rounding, each with its true value."""

import random
from dataclasses import dataclass
from fractions import Fraction
from typing import Callable

import truth
from mpmath import mp
from truth import need, tidy


@dataclass
class Expression:
    text: str
    value: Callable  # of the variables, as a dict


def number(text):
    return Expression(f"({text})" if str(text).startswith("-") else str(text),
                      lambda _: Fraction(text))


def name(text):
    return Expression(text, lambda variables: need(variables[text] is not None) or variables[text])


def assigned(variables, variable, expression):
    """A variable that has no true value does harm only if it is read."""
    try:
        return {**variables, variable: expression.value(variables)}
    except truth.Undefined:
        return {**variables, variable: None}


def applied(text, function, *operands):
    return Expression(
        text, lambda variables: tidy(Fraction(function(*(x.value(variables) for x in operands)))))


def infix(a, symbol, b):
    return applied(f"({a.text} {symbol} {b.text})", truth.OPERATORS[symbol], a, b)


def call(function, *arguments):
    return applied(f"{function}({', '.join(x.text for x in arguments)})",
                   truth.FUNCTIONS[function], *arguments)


def choice(condition, yes, no):
    return Expression(
        f"({condition.text} ? {yes.text} : {no.text})",
        lambda variables: (yes if condition.value(variables) else no).value(variables))


with mp.workdps(truth.DIGITS):
    PRESETS = {"pi": truth.fraction(+mp.pi), "e": truth.fraction(+mp.e)}

# For solve: a curve, bounds between which it rises, and its inverse.
CURVES = [
    ("x*x", 0, 1000, truth.SMOOTH["sqrt"]),
    ("exp(x)", -40, 40, truth.SMOOTH["ln"]),
    ("ln(x)", 0, 1000000, truth.SMOOTH["exp"]),
    ("atan(x)", -1000, 1000, lambda y: need(abs(y) < PRESETS["pi"] / 2) or truth.SMOOTH["tan"](y)),
    ("(x/3+1e6)-1e6", -1000, 1000, lambda y: 3 * y),
    ("x*x*x-3*x*x+3*x-1", -10, 11, lambda y: 1 + truth.SMOOTH["cbrt"](y)),
]


class Maker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = list(PRESETS)

    def pick(self, choices):
        return self.random.choice(list(choices))

    def between(self, low, high):
        return self.random.randint(low, high)

    def typed(self):
        """A positive number such as people type."""
        places = self.between(0, 4)
        digits = self.between(1, 10**self.between(1, 7) - 1)
        return number(f"{digits}e-{places}" if places else digits)

    def measured(self, _=0):
        """A wide ball, whose true value is most often at one end."""
        exponent = self.pick([-1, -1, -1, -1, 0, 0, -3, 1, -8])
        centre = f"{self.between(-30, 60)}e{exponent}"
        bound = f"{self.between(1, 9)}e{exponent - self.pick([0, 0, 1, 1, 2, 7, -1])}"
        share = self.pick([-1, 1, -1, 1, Fraction(self.between(-99, 99), 100)])
        return Expression(f"approx({centre}, {bound})",
                          lambda _: Fraction(centre) + share * Fraction(bound))

    def rough(self, _):
        """One operation on wide balls, which tries each formula far from where it is linear."""
        a, b = self.measured(), self.pick([self.measured, self.leaf])()
        a, b = self.pick([(a, b), (b, a)])
        return self.pick([call(self.pick(truth.UNARY), self.measured()),
                          call(self.pick(truth.BINARY), a, b),
                          call("clamp", self.measured(), a, b),
                          infix(a, self.pick([*truth.OPERATORS, "**", "%", "/"]), b)])

    def leaf(self, _=0):
        return self.pick([
            self.typed, self.typed,
            lambda: name(self.pick(self.names)),
            lambda: number(self.pick([0, 1, 1, 2, 3, 7, 10, 90, 180, -1, -2, "0.5", "-0.25"])),
            lambda: infix(number(self.between(-20, 20)), "/", number(self.pick([3, 7, 9, 11]))),
            lambda: infix(self.typed(), "/", self.typed()),
            lambda: number(f"{self.between(-999, 999)}e{self.between(-30, 30)}"),
            lambda: number(f"{self.between(1, 10**25)}e{self.pick([-25, -24, -5, 0, -990, 900])}"),
        ])()

    def inexact(self, x):
        """The same true value, by way of rounding."""
        k = number(self.pick([3, 7, "1.1", "3e10"]))
        big = number(f"1e{self.between(1, 22)}")
        # Without the sum, x/k*k would be rounded once, and so not at all.
        return self.pick([infix(infix(infix(x, "/", k), "+", number(0)), "*", k),
                          infix(infix(infix(infix(x, "/", k), "+", big), "-", big), "*", k)])

    def scaling(self, depth):
        """The spellings of a/b*c, which is rounded once."""
        a, b, c = (self.pick([self.any, self.leaf, self.measured])(depth) for _ in "abc")
        c = self.pick([c, c, b])
        text = self.pick(["({a}/{b}*{c})", "(({a}/{b})*{c})", "({c}*({a}/{b}))"])
        return applied(text.format(a=a.text, b=b.text, c=c.text),
                       lambda a, b, c: truth.divide(a, b) * c, a, b, c)

    def operation(self, depth):
        symbol = self.pick([*truth.OPERATORS, *"+-*/" * 4])
        return infix(self.any(depth), symbol, self.any(depth))

    def prefix(self, depth):
        symbol, x = self.pick(truth.PREFIXES), self.any(depth)
        return applied(f"({symbol}{x.text})", truth.PREFIXES[symbol], x)

    def unary(self, depth):
        return call(self.pick(truth.UNARY), self.any(depth))

    def binary(self, depth):
        return call(self.pick(truth.BINARY), self.any(depth), self.any(depth))

    def rounding(self, depth):
        return call(self.pick(truth.ROUNDINGS), self.any(depth), number(self.between(-3, 20)))

    def fields(self, depth):
        low, width = self.between(0, 31), self.pick([8, 16, 32, 64])
        high = self.between(low, 63)
        function, fields = self.pick({
            "bits": (high, low), "setbits": (high, low, 1), "sext": (width,), "clz": (width,),
            "bswap": (width,), "rotl": (self.between(-70, 70), width)}.items())
        return call(function, self.pick([self.any, self.whole])(depth), *map(number, fields))

    def cancellation(self, depth):
        x = self.any(depth)
        nudge = number(f"{self.between(0, 9)}e-{self.between(1, 22)}")
        return infix(infix(self.inexact(x), "+", nudge), "-", x)

    def huge(self, depth):
        x = infix(self.any(depth), "*", number(f"1e{self.pick([self.between(3, 22), 300])}"))
        return self.pick([call(self.pick(truth.SMOOTH), x), infix(x, "%", self.leaf())])

    def edge(self, depth):
        """At or beside a pole, a jump, or the end of a domain."""
        point = self.pick([*map(number, [0, 0, 1, 1, -1, 2, 90, "2.5"]),
                           infix(name("pi"), "/", number(2))])
        nudge = number(f"{self.between(-3, 3)}e-{self.between(8, 21)}")
        x, other = infix(self.inexact(point), "+", nudge), self.pick([point, self.any(depth)])
        function, symbol = self.pick(truth.BINARY), self.pick(truth.OPERATORS)
        return self.pick([
            call(self.pick(truth.UNARY), x), call(self.pick(truth.UNARY), x),
            call(function, x, other), call(function, other, x),
            infix(x, symbol, other), infix(other, symbol, x), choice(x, other, self.leaf())])

    def compound(self, _):
        n = number(f"{self.between(1, 99)}e{self.between(0, 18)}")
        return infix(infix(number(1), "+", infix(self.leaf(), "/", n)), "**", n)

    def wide(self, depth):
        """Whole numbers that pass 2^64."""
        if depth <= 0:
            return self.pick([
                number(self.random.getrandbits(self.pick([8, 33, 63, 64]))),
                number(self.pick([2**64 - 1, 2**63, -2**63, 1, "1e19", "25e20", "6.0"])),
                infix(number(self.pick([1, 3, -1])), "<<", number(self.between(60, 130))),
                infix(number(self.pick([2, 3, -7, 10])), "**", number(self.between(20, 90)))])
        a, b = self.wide(depth - 1), self.wide(self.between(0, depth - 1))
        return self.pick([infix(a, self.pick("++--***/%&|^<"), b),
                          infix(a, self.pick(["<<", ">>"]), number(self.between(0, 100))),
                          call(self.pick(["idiv", "mod"]), a, b)])

    def whole(self, depth):
        x = self.wide(self.between(0, min(depth + 1, 3)))
        return self.pick([x, infix(x, self.pick("%&"), self.wide(0)),
                          call(self.pick(truth.WORDS), x)])

    def branch(self, depth):
        a, b = self.any(depth), self.any(depth)
        test = infix(a, self.pick(["<", "<=", "==", "!=", ">"]), self.pick([b, self.inexact(a)]))
        return self.pick([
            choice(test, self.leaf(), self.any(depth)),
            Expression(f"({a.text} && {b.text})", lambda v: a.value(v) and b.value(v)),
            Expression(f"({a.text} || {b.text})", lambda v: a.value(v) or b.value(v))])

    def with_name(self, variable, depth):
        self.names += [variable] * 4
        body = self.any(depth)
        del self.names[-4:]
        return body

    def total(self, _):
        low, high = number(self.between(-2, 3)), number(self.pick([1, 5, 20, 20, 300]))
        low, high = self.pick([(low, high), (low, high), (self.inexact(low), high),
                               (low, self.inexact(high)), (infix(low, "/", number(3)), high)])
        term = self.pick([self.with_name("i", 1),
                          infix(self.leaf(), "/", infix(name("i"), "+", number(7)))])

        def value(variables):
            i, result, last = low.value(variables), Fraction(0), high.value(variables)
            while i <= last:
                i, result = i + 1, tidy(result + term.value({**variables, "i": i}))
            return result
        return Expression(f"sum(i, {low.text}, {high.text}, {term.text})", value)

    def root(self, _):
        curve, low, high, inverse = self.pick(CURVES)
        height = self.pick([self.leaf(), self.inexact(self.leaf())])

        def value(variables):
            x = inverse(height.value(variables))
            need(low <= x <= high)
            return x
        between = self.pick(["-", "=="])
        return Expression(f"solve(x, {low}, {high}, {curve} {between} {height.text})", value)

    def any(self, depth):
        if depth <= 0:
            return self.leaf()
        make = self.pick([
            self.leaf, self.operation, self.operation, self.operation, self.unary, self.unary,
            self.unary, self.binary, self.rounding, self.prefix, self.cancellation, self.huge,
            self.edge, self.edge, self.rough, self.rough, self.compound, self.whole, self.branch,
            self.scaling, self.pick([self.fields, self.total, self.root])])
        return make(depth - 1)

    def straight(self):
        return [], self.any(self.between(1, 3))

    def through_variable(self):
        first, rest = self.any(2), self.with_name("a", self.between(0, 2))
        return [f"a = {first.text}"], Expression(
            rest.text, lambda variables: rest.value(assigned(variables, "a", first)))

    def through_function(self):
        argument, body = self.any(1), self.with_name("p", 2)
        return [f"f(p) = {body.text}"], Expression(
            f"f({argument.text})",
            lambda variables: body.value(assigned(variables, "p", argument)))

    def iteration(self):
        a, start, turns = name("a"), self.leaf(), self.pick([3, 10, 60, 400])
        step = self.pick([
            self.with_name("a", 1), infix(a, "+", self.leaf()),
            infix(a, "*", infix(number(1), "+", infix(self.leaf(), "/", number("7e6")))),
            infix(infix(a, "+", infix(number(2), "/", a)), "/", number(2)),
            infix(infix(number("3.9"), "*", call("sin", a)), "*", call("cos", a))])

        def value(variables):
            variables = assigned(variables, "a", start)
            for _ in range(turns):
                variables = assigned(variables, "a", step)
            return a.value(variables)
        return [f"a = {start.text}, n = 0, while(n < {turns}, (a = {step.text}, n += 1))"], \
            Expression("a", value)

    def counting(self):
        """A loop whose last turn is in doubt, and a variable that it counts in."""
        parts, end = self.pick([3, 6, 7, 8, 11]), self.pick(["1", "2", "1.01"])
        return [f"a = 0, n = 0, while(a < {end}, (a += 1/{parts}, n += 1))"], \
            Expression("n", lambda _: Fraction(-(-Fraction(end) * parts // 1)))

    def program(self):
        """Lines that prepare, and then the expression to check."""
        return self.pick([*[self.straight] * 12,
                          *[self.through_variable, self.through_function] * 3,
                          self.pick([self.iteration] * 4 + [self.counting])])()

    def ordinary(self, depth):
        """Sums, products, quotients and functions of positive values."""
        if depth <= 0:
            return self.typed()
        a, b = self.ordinary(depth - 1), self.ordinary(self.between(0, depth - 1))
        small = infix(a, "/", infix(a, "+", b))
        return self.pick([
            *(infix(a, symbol, b) for symbol in "++**//"), call("hypot", a, b),
            call(self.pick(["sqrt", "cbrt", "atan", "tanh"]), a),
            call(self.pick(["ln", "log2", "log10"]), infix(a, "+", number(2))),
            call(self.pick(["exp", "sin", "cos", "tan", "sinh", "cosh"]), small),
            infix(a, "**", small)])
