"""Seeded random programs give the same replies from lib/mathex as from a walk of their trees.

The walk shares nothing with the library: it computes in fractions and never sees the text, which
is printed with as few brackets as the table of priorities allows.
"""

import decimal
import operator
import random
import statistics
from fractions import Fraction

import pytest

from harness import host_program, run

PRIORITY = {
    "**": 13, "*": 11, "/": 11, "%": 11, "+": 10, "-": 10, "<<": 9, ">>": 9,
    "<": 8, "<=": 8, ">": 8, ">=": 8, "==": 7, "!=": 7, "&": 6, "^": 5, "|": 4, "&&": 3, "||": 2,
}
PREFIX, CHOICE, ASSIGN, ATOM = 12, 1, 0, 14
PLAIN = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "%": lambda a, b: a - b * int(a / b), "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge, "==": operator.eq, "!=": operator.ne, "**": lambda a, b: a ** int(b),
}
BITWISE = {
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "<<": operator.lshift, ">>": operator.rshift,
}
BUILT_INS = {"max": max, "min": min, "abs": lambda values: abs(values[0])}
LITERALS = ["0", "1", "2", "3", "4", "5", "10", "0.5", "1.25", "2.50", "65535", "65536", "1e2"]
LISTS = ["u", "v"]
OF_LISTS = {"len": len, "sum": sum, "min": min, "max": max, "mean": statistics.mean,
            "median": statistics.median}
NAMES = ["a", "b", "c", "p", "q"]


class Failure(Exception):
    """The library must report an error with these words."""


class OutOfScope(Exception):
    """The result is rounded, not finite or too costly, which other tests cover."""


class Leave(Exception):
    """break, continue or return, with its value, on the way to what it leaves."""


def exact(value):
    value = Fraction(value)
    with decimal.localcontext(prec=19) as context:
        context.clear_flags()
        context.divide(value.numerator, value.denominator)
        if context.flags[decimal.Inexact] or abs(value) > 1e18 or 0 < abs(value) < 1e-18:
            raise OutOfScope
    return value


def operate(symbol, left, right):
    if symbol in ("<<", ">>") and int(right) < 0:
        raise Failure("negative shift")
    if symbol in ("<<", ">>", "**") and (abs(right) > 20 or right.denominator != 1):
        raise OutOfScope
    try:
        if symbol in BITWISE:
            return exact(BITWISE[symbol](int(left), int(right)))
        return exact(PLAIN[symbol](left, right))
    except ZeroDivisionError:
        raise OutOfScope from None


def scale(a, b, c):
    """a/b*c is rounded once, so a/b need not be exact."""
    if b == 0:
        raise OutOfScope
    return exact(a / b * c)


def is_quotient(node):
    return node[:2] == ("binary", "/")


def names_in(node, kind):
    if isinstance(node, (tuple, list)):
        if node and node[0] == kind:
            yield node[1]
        for child in node:
            yield from names_in(child, kind)


class Walker:
    def __init__(self):
        self.lists, self.globals = {}, set()
        self.variables, self.functions, self.steps, self.warned = {}, {}, 0, False

    def operate(self, symbol, left, right):
        self.warned |= symbol == "^" and (left % 1 != 0 or right % 1 != 0)
        return operate(symbol, left, right)

    def place(self, name, index):
        if index not in range(len(self.lists[name])):
            raise Failure("bad index")
        return int(index)

    def of_list(self, function, elements):
        if function == "sort":
            elements.sort()
            return len(elements)
        if not elements and function not in ("len", "sum"):
            raise Failure("too few")
        for count in range(len(elements)):
            exact(sum(elements[:count + 1]))
        if function == "median":
            exact(2 * statistics.median(elements))
        return exact(OF_LISTS[function](elements))

    def run(self, body, scope):
        try:
            return self.walk(body, scope)
        except Leave as leave:
            return leave.args[1]

    def loop(self, condition, step, body, scope):
        while condition is None or self.walk(condition, scope):
            try:
                self.walk(body, scope)
            except Leave as leave:
                if leave.args[0] == "return":
                    raise
                if leave.args[0] == "break":
                    break
            if step:
                self.walk(step, scope)
        return 0

    def read(self, name, scope):
        value = scope[name][0] if name in scope else self.variables.get(name)
        if value is None:
            raise Failure(f"'{name}'")
        return value

    def call(self, name, values):
        if name in BUILT_INS:
            return BUILT_INS[name](values)
        parameters, body = self.functions[name]
        if parameters is None:
            return self.run(body, {f"${i + 1}": [(values + [0, 0])[i]] for i in range(2)})
        if len(parameters) != len(values):
            raise Failure("argument")
        own = set(names_in(body, "assign")) - set(names_in(body, "global"))
        scope = {local: [None] for local in own}
        return self.run(body, scope | {p: [value] for p, value in zip(parameters, values)})

    def walk(self, node, scope):
        self.steps += 1
        if self.steps > 3000:
            raise OutOfScope
        return Fraction(self.value_of(node, scope))

    def value_of(self, node, scope):
        def walk(child):
            return self.walk(child, scope)

        match node:
            case "number", text:
                return Fraction(text)
            case "name", name:
                return self.read(name, scope)
            case "prefix", symbol, child:
                x = walk(child)
                return {"-": -x, "+": x, "!": x == 0, "~": ~int(x), "^": ~int(x)}[symbol]
            case "binary", "&&", left, right:
                return walk(left) and walk(right)
            case "binary", "||", left, right:
                return walk(left) or walk(right)
            case "binary", "*", ("binary", "/", a, b), c if not is_quotient(c):
                return scale(walk(a), walk(b), walk(c))
            case "binary", "*", c, ("binary", "/", a, b) if not is_quotient(c):
                factor = walk(c)
                return scale(walk(a), walk(b), factor)
            case "binary", symbol, left, right:
                return self.operate(symbol, walk(left), walk(right))
            case "choice", condition, yes, no:
                return walk(yes if walk(condition) else no)
            case "assign", name, symbol, child:
                # Only a global is read after the right side is worked out.
                reads_last = name in self.globals and name not in scope
                before = symbol and not reads_last and self.read(name, scope)
                x = walk(child)
                if symbol:
                    x = self.operate(symbol, self.read(name, scope) if reads_last else before, x)
                if name in scope:
                    scope[name][0] = x
                else:
                    self.variables[name] = x
                return x
            case "list", name, symbol, children:
                values = [*map(walk, children)]
                self.lists[name] = (self.lists[name] if symbol else []) + values
                if len(self.lists[name]) > 20:
                    raise OutOfScope
                return len(self.lists[name])
            case "push", name, child:
                return walk(("list", name, "+", [child]))
            case "element", name, index:
                place = self.place(name, walk(index))
                return self.lists[name][place]
            case "set", name, index, symbol, child:
                index = walk(index)
                if symbol:  # the element must exist before the right side is worked out
                    self.place(name, index)
                x = walk(child)
                if symbol:
                    x = self.operate(symbol, self.lists[name][self.place(name, index)], x)
                self.lists[name][self.place(name, index)] = x
                return x
            case "of list", function, name:
                return self.of_list(function, self.lists[name])
            case "sequence" | "block", parts:
                return [0, *map(walk, parts)][-1]
            case "if", condition, yes, no:
                return walk(yes) if walk(condition) else walk(no) if no else 0
            case "while", condition, body:
                return self.loop(condition, None, body, scope)
            case "for", start, condition, step, body:
                walk(start or ("block", []))
                return self.loop(condition, step, body, scope)
            case "leave", word, child:
                raise Leave(word, walk(child or ("block", [])))
            case "global", _:
                return 0
            case "call", "while", (condition, body):
                last = 0
                while walk(condition):
                    last = walk(body)
                return last
            case "call", "sum", ((_, name), first, last, term):
                count, last, total = walk(first), walk(last), 0
                while count <= last:
                    total = exact(total + self.walk(term, scope | {name: [count]}))
                    count = exact(count + 1)
                return total
            case "call", name, arguments:
                return self.call(name, [walk(argument) for argument in arguments])


def show(node, least=ASSIGN):
    """A newline within a line of the test is a carriage return."""
    match node:
        case None:
            return ""
        case "block", parts:
            text, priority = "{", ATOM
            for part in parts:
                separators = ["; ", "\r", ";\r"] + [", "] * (part[0] != "global")
                text += show(part) + separators[len(text) % len(separators)]
            text = (text.rstrip("\r;, ") if len(text) % 2 else text) + "}"
        case "if", condition, yes, no:
            priority, text = ATOM, f"if ({show(condition)}) {show(yes)}"
            text += f" else {show(no)}" if no else ""
        case "while", condition, body:
            priority, text = ATOM, f"while ({show(condition)}) {show(body)}"
        case "for", *header, body:
            priority, text = ATOM, f"for ({'; '.join(map(show, header))}) {show(body)}"
        case ("leave", word, child):
            priority, text = ATOM, f"{word} {show(child)}"
        case "global", name:
            priority, text = ATOM, f"global {name}"
        case "number" | "name", text:
            priority = ATOM
        case "prefix", symbol, child:
            priority, text = PREFIX, symbol + show(child, PREFIX)
        case "binary", "**", left, right:
            priority, text = PRIORITY["**"], f"{show(left, ATOM)}**{show(right, PREFIX)}"
        case "binary", symbol, left, right:
            priority = PRIORITY[symbol]
            text = show(left, priority) + symbol + show(right, priority + 1)
        case "choice", condition, yes, no:
            priority = CHOICE
            text = f"{show(condition, CHOICE + 1)} ? {show(yes)} : {show(no, CHOICE)}"
        case "assign", name, symbol, child:
            priority, text = ASSIGN, f"{name} {symbol}= {show(child)}"
        case "list", name, symbol, children:
            separator = [", ", "\r", ",\r"][len(children) % 3]
            priority, text = ASSIGN, f"{name} {symbol}= [{separator.join(map(show, children))}]"
        case "push", name, child:
            priority, text = ATOM, f"push({name}, {show(child)})"
        case "element", name, index:
            priority, text = ATOM, f"{name}[{show(index)}]"
        case "set", name, index, symbol, child:
            priority, text = ASSIGN, f"{name}[{show(index)}] {symbol}= {show(child)}"
        case "of list", function, name:
            priority, text = ATOM, f"{function}({name})"
        case "sequence", parts:
            priority, text = ATOM, f"({', '.join(map(show, parts))})"
        case "call", name, arguments:
            priority, text = ATOM, f"{name}({', '.join(map(show, arguments))})"
    return text if priority >= least else f"({text})"


def grow_statement(rng, depth, names, functions, in_loop=False):
    def expression():
        return grow(rng, depth - 2, names, functions)

    def part(in_loop):
        if depth > 0 and rng.random() < 0.35:
            return grow_statement(rng, depth - 1, names, functions, in_loop)
        if rng.random() < (0.25 if in_loop else 0.1):
            word = rng.choice(["break", "continue"] * 2 * in_loop + ["return"])
            return "leave", word, rng.choice([None, expression()]) if word == "return" else None
        return expression()

    def block(in_loop=in_loop):
        return "block", [part(in_loop) for _ in range(rng.randint(0, 3))]

    def choice():
        return "if", expression(), block(), rng.choice([block, choice, lambda: None])()

    name, limit = rng.choice(names), ("number", rng.choice("2345"))
    step = "assign", name, "+", ("number", "1")
    match rng.randrange(7):
        case 0:
            return block()
        case 1:
            return "while", ("binary", "<", step, limit), block(True)
        case 2 | 3:
            start = "assign", name, "", ("number", "0")
            header = start, ("binary", "<", ("name", name), limit), step
            return "for", *(each if rng.random() < 0.9 else None for each in header), block(True)
    return choice()


def grow_list_part(rng, child):
    name = rng.choice(LISTS)
    index = child() if rng.random() < 0.1 else ("binary", "&", child(), ("number", "1"))
    match rng.randrange(8):
        case 0:
            return "list", name, rng.choice(["", "+"]), [child() for _ in range(rng.randint(0, 4))]
        case 1:
            return "push", name, child()
        case 2 | 3:
            return "element", name, index
        case 4 | 5:
            return "set", name, index, rng.choice(["", "", *"+-*", "<<"]), child()
    return "of list", rng.choice([*OF_LISTS, "sort"]), name


def grow(rng, depth, names, functions):
    def child():
        return grow(rng, depth - rng.randint(1, 2), names, functions)

    def children(least, most):
        return [child() for _ in range(rng.randint(least, most))]

    name, small = rng.choice(names), ("number", rng.choice("0123"))
    if depth <= 0:
        return rng.choice([("name", name), ("number", rng.choice(LITERALS))])
    match rng.randrange(22):
        case 0:
            return "prefix", rng.choice("-+!~^"), child()
        case 1 | 2:
            return "choice", child(), child(), child()
        case 3 | 4:
            symbols = [""] * 8 + [*"+-*/" * 2, "%", "**", *BITWISE]
            return "assign", name, rng.choice(symbols), child()
        case 5:
            return "sequence", children(1, 3)
        case 6:
            return "call", rng.choice(["max", "min"]), children(1, 3)
        case 7 | 8 if functions:
            callee, count = rng.choice(functions)
            return "call", callee, children(*((count, count) if rng.random() < 0.9 else (0, 3)))
        case 9:
            turn = "binary", "<", ("assign", name, "+", ("number", "1")), small
            return "call", "while", [turn, child()]
        case 10:
            return "call", "sum", [("name", rng.choice(NAMES)), child(), small, child()]
        case 11:
            return "call", "abs", [child()]
        case 12 | 13:
            return grow_statement(rng, depth - 1, names, functions)
        case 14 | 15 | 16:
            return grow_list_part(rng, child)
        case 17:
            divisor = "number", rng.choice("367")
            factors = [("binary", "/", child(), divisor), rng.choice([divisor, child()])]
            return "binary", "*", *rng.sample(factors, 2)
    return "binary", rng.choice([*PRIORITY, *"+-*<" * 3]), child(), child()


def program(rng):
    """Yields lines with their replies: a number, the words of a message, or None for any."""
    walker, functions = Walker(), []
    yield ":clear", None
    walker.variables = {name: Fraction(rng.choice(LITERALS[:10])) for name in NAMES[:4]}
    yield ", ".join(f"{name}={float(x)}" for name, x in walker.variables.items()), None
    for name in LISTS:
        tree = "list", name, "", [("number", text) for text in rng.choices(LITERALS, k=3)]
        yield show(tree), walker.run(tree, {})
    for name in "fgh":
        parameters = rng.choice([[], ["p"], ["p", "q"], ["q", "a"], None])
        body = grow(rng, 4, ["$1", "$2", "a"] if parameters is None else NAMES, functions)
        if rng.random() < 0.3:
            body = "block", [("global", rng.choice("bc")), body]
        walker.functions[name] = parameters, body
        walker.globals.update(names_in(body, "global"))
        functions.append((name, len(parameters or [])))
        yield (f"$({name}, {show(body)})" if parameters is None
               else f"{name}({', '.join(parameters)}) = {show(body)}"), f"defined {name}"
    for _ in range(12):
        tree = grow(rng, 5, NAMES, functions)
        before, walker.steps, walker.warned = dict(walker.variables), 0, False
        lists = {name: [*elements] for name, elements in walker.lists.items()}
        try:
            value = walker.run(tree, {})
            yield show(tree), "warning: ^ is xor" if walker.warned else value
        except Failure as failure:
            yield show(tree), str(failure)
        except OutOfScope:
            walker.variables, walker.lists = before, lists
    for name, value in walker.variables.items():
        yield name, value
    for name, elements in walker.lists.items():
        yield f"len({name})", Fraction(len(elements))
        yield from ((f"{name}[{i}]", value) for i, value in enumerate(elements))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_mathex_on_the_host_agrees_with_a_tree_walk(seed):
    rng = random.Random(seed)
    cases = [case for _ in range(1200) for case in program(rng)]
    result = run([host_program("tests/mathex/replies", narrow=seed == 1)],
                 input="".join(f"{line}\n" for line, _ in cases))
    assert result.returncode == 0, result.stderr
    numbers = 0
    for index, ((line, expected), reply) in enumerate(
            zip(cases, result.stdout.splitlines(), strict=True)):
        story = "\n".join(text for text, _ in cases[max(index - 22, 0):index + 1]) + f"\n{reply}"
        if isinstance(expected, Fraction):
            assert reply.startswith("= ") and Fraction(reply[2:]) == expected, story
            numbers += 1
        elif expected is not None:
            assert expected in reply, story
    assert numbers > 10000
