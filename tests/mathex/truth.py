"""The true values of the language's operators and functions, as fractions.

A rational result is exact. Any other comes from mpmath, to DIGITS digits. That is so far inside the
bound of any rounded number that it stays inside every bound that follows from it.
"""

import contextlib
import math
import operator
import struct
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_UP, Context
from fractions import Fraction

from mpmath import mp

DIGITS = 120
LIMIT = 10**1100


class Undefined(Exception):
    """The true result is infinite, out of range, or has no value."""


class NoNumber(Exception):
    """The true result is nan or an error, so any number that is given for it must be in doubt."""


class TooLarge(Exception):
    """A number is too large to follow, though its remainder may be in range."""


def need(condition):
    if not condition:
        raise Undefined


def fraction(x):
    """A result that is a short decimal to nearly all its digits, as cbrt(27) is, becomes one."""
    need(isinstance(x, mp.mpf) and mp.isfinite(x) and mp.mag(x) < 3600)
    if mp.mag(x) < -8000:
        return Fraction(0) if x == 0 else Fraction(int(mp.sign(x)), 2**8000)
    sign, digits, exponent, _ = x._mpf_
    close = (-1)**sign * int(digits) * Fraction(2)**int(exponent)
    short = Fraction(mp.nstr(x, 25))
    return short if abs(short - close) * 10**(DIGITS - 10) < abs(close) else close


def real(x):
    return mp.mpf(x.numerator) / x.denominator


def smooth(function):
    def evaluate(*arguments):
        whole_digits = max(abs(int(x)).bit_length() for x in arguments) // 3
        with mp.workdps(DIGITS + 30 + whole_digits):
            try:
                result = function(*map(real, arguments))
            except ZeroDivisionError:
                raise Undefined from None
        with mp.workdps(DIGITS):
            return fraction(+result)
    return evaluate


def tidy(x):
    """Keeps a long calculation's fractions from growing without end."""
    if abs(x) >= LIMIT:
        raise TooLarge
    return smooth(mp.mpf)(x) if x.denominator.bit_length() > 9000 else x


def divide(a, b):
    need(b != 0)
    return a / b


def whole(x):
    need(x.denominator == 1)
    return x.numerator


def power(x, y):
    if x == 0:
        need(y >= 0)
        return Fraction(y == 0)
    if y.denominator == 1 and abs(y) * (x.numerator * x.denominator).bit_length() < 20000:
        return x**y.numerator
    if x.denominator == y.denominator == 1 and abs(x) > 1 and y > 0:
        raise TooLarge
    sign = -1 if x < 0 and whole(y) % 2 else 1
    return sign * smooth(lambda x, y: exp(y * mp.ln(x)))(abs(x), y)


def exp(x):
    need(x < 3000)
    return mp.exp(max(x, -6000))


def hyperbolic(function):
    def evaluate(x):
        need(abs(x) < 3000)
        return smooth(function)(x)
    return evaluate


def shift_left(x, count):
    need(count >= 0)
    return x << min(count, 4000)


def shift_right(x, count):
    need(count >= 0)
    return x >> min(count, 4000)


def on_words(function):
    return lambda *arguments: function(*map(int, arguments))


def rounding(to_whole):
    def evaluate(x, places=Fraction(0)):
        scale = Fraction(10)**whole(places)
        return to_whole(x * scale) / scale
    return evaluate


def sign(x):
    return (x > 0) - (x < 0)


def counted(function, most):
    def evaluate(n):
        need(0 <= whole(n) <= most)
        return function(whole(n))
    return evaluate


def fib(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


def comb(n, k):
    need(whole(n) >= 0 and whole(k) >= 0 and min(k, n - k) < 2000)
    return math.comb(whole(n), whole(k))


def log(x, base):
    need(x > 0 and base > 0)
    return smooth(lambda x, base: mp.ln(x) / mp.ln(base))(x, base)


def signed(x, width):
    return (x + 2**(width - 1)) % 2**width - 2**(width - 1)


def setbits(x, high, low, value):
    size = high - low + 1
    need(-2**size <= value < 2**size)
    return x & ~((2**size - 1) << low) | value % 2**size << low


def rotl(x, count, width):
    digits, count = f"{x % 2**width:0{width}b}", count % width
    return int(digits[count:] + digits[:count], 2)


# For each width of float: struct's code, the bits of its fraction, and its least power of two.
FLOATS = {32: (">f", 23, -149), 64: (">d", 52, -1074)}


def float_bits(x, width):
    code, fraction_bits, least = FLOATS[width]
    twos = x.numerator.bit_length() - x.denominator.bit_length()
    twos -= abs(x) < Fraction(2)**twos
    unit = Fraction(2)**max(twos - fraction_bits, least)
    try:
        packed = struct.pack(code, math.copysign(round(x / unit) * unit, sign(x)))
    except OverflowError:
        raise Undefined from None
    return int.from_bytes(packed, "big")


def float_of(bits, width):
    """As docs/language.md defines f32 and f64."""
    need(-2**(width - 1) <= whole(bits) < 2**width)
    bits = whole(bits) % 2**width
    x, = struct.unpack(FLOATS[width][0], bits.to_bytes(width // 8, "big"))
    if not math.isfinite(x):
        raise TooLarge  # inf and nan are true results here, but no fraction can follow them
    for digits in range(1, 18):
        for mode in (ROUND_HALF_EVEN, ROUND_UP, ROUND_DOWN):
            short = Fraction(Context(digits, mode).create_decimal(x))
            with contextlib.suppress(Undefined):
                if x == 0 or float_bits(short, width) == bits:
                    return Fraction(x) if x.is_integer() and abs(short) < 10**21 else short


def sind(x):
    """From the nearest zero, so that a tiny distance to that keeps its digits."""
    half_turns = round(Fraction(x) / 180)
    return (-1)**(half_turns % 2) * smooth(mp.sinpi)(Fraction(x) / 180 - half_turns)


OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide, "**": power,
    "%": lambda a, b: a - b * int(divide(a, b)),
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
    "&": on_words(operator.and_), "|": on_words(operator.or_), "^": on_words(operator.xor),
    "<<": on_words(shift_left), ">>": on_words(shift_right),
}
PREFIXES = {"-": operator.neg, "!": operator.not_, "~": on_words(operator.invert)}
ROUNDINGS = {
    "round": rounding(lambda x: sign(x) * math.floor(abs(x) + Fraction(1, 2))),
    "roundeven": rounding(round), "floor": rounding(math.floor), "ceil": rounding(math.ceil),
    "trunc": rounding(int),
}
SMOOTH = {
    **{name: smooth(getattr(mp, name))
       for name in "sqrt ln log10 sin cos tan asin acos atan degrees radians".split()},
    "sinh": hyperbolic(mp.sinh), "cosh": hyperbolic(mp.cosh),
    "tanh": smooth(lambda x: mp.tanh(max(min(x, 3000), -3000))),
    "abs": abs, "exp": smooth(exp), "log2": lambda x: log(x, Fraction(2)),
    "cbrt": lambda x: sign(x) * smooth(mp.cbrt)(abs(x)),
    "sind": sind, "cosd": lambda x: sind(x + 90), "tand": lambda x: divide(sind(x), sind(x + 90)),
}
WORDS = {
    **{f"u{width}": on_words(lambda x, width=width: x % 2**width) for width in (8, 16, 32, 64)},
    **{f"i{width}": on_words(lambda x, width=width: signed(x, width)) for width in (8, 16, 32, 64)},
    "popcount": on_words(lambda x: bin(x % 2**64).count("1")),
    "ctz": on_words(lambda x: ((x | 2**64) & -(x | 2**64)).bit_length() - 1),
}
UNARY = {
    **SMOOTH, **WORDS, **ROUNDINGS,
    **{f"f{width}": lambda x, width=width: float_of(x, width) for width in FLOATS},
    **{f"f{width}bits": lambda x, width=width: float_bits(x, width) for width in FLOATS},
    "sign": sign, "fact": counted(math.factorial, 500), "fib": counted(fib, 5000),
}
BINARY = {
    "min": min, "max": max, "pow": power, "log": log, "comb": comb,
    "hypot": smooth(mp.hypot), "atan2": smooth(mp.atan2),
    "idiv": lambda a, b: int(divide(a, b)), "mod": lambda a, b: a - b * math.floor(divide(a, b)),
    "gcd": lambda a, b: math.gcd(whole(a), whole(b)),
    "lcm": lambda a, b: math.lcm(whole(a), whole(b)),
}
# These take a word, and then fields that must suit them.
FIELDS = {
    "bits": on_words(lambda x, high, low: x % 2**(high + 1) >> low),
    "setbits": on_words(setbits), "sext": on_words(signed), "rotl": on_words(rotl),
    "clz": on_words(lambda x, width: width - (x % 2**width).bit_length()),
    "bswap": on_words(lambda x, width: int.from_bytes(
        (x % 2**width).to_bytes(width // 8, "big"), "little")),
}


def clamp(x, low, high):
    need(low <= high)
    return sorted([x, low, high])[1]


FUNCTIONS = {**UNARY, **BINARY, **FIELDS, "clamp": clamp}
