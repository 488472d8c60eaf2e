"""What each function of lib/fxp should return for finite arguments, by decimal and mpmath.

A reference takes Decimals, and ints for C integers. It returns a Decimal that is the true value, or
rounds just as that would; a Rounded, if it has done the rounding itself; or the reply as text.
"""

import decimal
import math
import struct
from decimal import Decimal
from typing import NamedTuple

from mpmath import mp
from mpmath.libmp import MPZ, from_rational

MODES = [decimal.ROUND_HALF_EVEN, decimal.ROUND_HALF_UP, decimal.ROUND_HALF_DOWN, decimal.ROUND_UP,
         decimal.ROUND_DOWN, decimal.ROUND_CEILING, decimal.ROUND_FLOOR]
EVEN, UP, DOWN = 0, 3, 4
DOMAIN, WORD = "nan!domain", "nan!word"

# Sums and products never reach this precision, so they are exact. Callers must make it current.
EXACT = decimal.Context(prec=20000)
TO_19 = [decimal.Context(prec=19, rounding=mode) for mode in MODES]
TO_20 = decimal.Context(prec=20)
# This rounding keeps a trace of what it drops, so a second one comes out right.
STICKY = decimal.Context(prec=70, rounding=decimal.ROUND_05UP)
TENS = [MPZ(10)**i for i in range(4200)]


class Rounded(NamedTuple):
    value: Decimal
    marked: bool


def is_whole(x):
    return x == x.to_integral_value()


def fit(x, mode=EVEN):
    """Rounds to the library's format."""
    rounded = TO_19[mode].plus(x)
    if rounded == x or (abs(x) < 2**64 and is_whole(x)):
        return Rounded(x, False)
    return Rounded(rounded, True)


def notation(x, whole_digits=21):
    x = x.normalize() if x else Decimal(0)
    return f"{x:f}" if -7 <= x.adjusted() < whole_digits else f"{x:e}".replace("e+", "e")


def reply(result, marked=False):
    if isinstance(result, str):
        return result
    value, rounded = result if isinstance(result, Rounded) else fit(Decimal(result))
    if value and value.adjusted() > 999:
        return "-inf!overflow" if value < 0 else "inf!overflow"
    if value and value.adjusted() < -999:
        return "~0"
    return ("~" if marked or rounded else "") + notation(value)


def infinite(negative):
    return "-inf!zero" if negative else "inf!zero"


def dividing(function):
    return lambda a, b, *rest: function(a, b, *rest) if b else infinite(a < 0) if a else "nan!zero"


def scale(a, b, c):
    """A division by 0 comes first, and a product of that fault is nan."""
    if not b:
        return "nan!zero"
    return STICKY.divide(a * c, b)


def mod(a, b):
    rest = a % b
    return rest + b if rest and (rest < 0) != (b < 0) else rest


def square_root(x):
    shift = 45 - x.adjusted() // 2
    square = x.scaleb(2 * shift)
    root = math.isqrt(int(square))
    return Decimal(10 * root + (root * root != square)).scaleb(-shift - 1)


def quantize(x, places, mode):
    return x.quantize(Decimal(1).scaleb(-places), MODES[mode])


def to_places(x, places, mode):
    """One rounding: at `places` if the format reaches that far, else at the 19th digit."""
    if not x or x.adjusted() + places < 19:
        return Rounded(quantize(x, places, mode), False)
    if places == 0 and abs(quantize(x, 0, mode)) < 2**64:
        return Rounded(quantize(x, 0, mode), False)
    return fit(x, mode)


def round_step(x, step, mode):
    if step <= 0:
        return DOMAIN
    if x and x.adjusted() - step.adjusted() > 40:
        return Rounded(x, x % step != 0)
    return fit(quantize(STICKY.divide(x, step), 0, mode) * step, mode)


def on_bits(function):
    """Makes a reference from a function of Python's unbounded integers."""
    def reference(*arguments):
        truncated = [int(x) for x in arguments]
        if any(abs(value) >= 2**64 for value in truncated):
            return WORD
        result = function(*truncated)
        return result if isinstance(result, str) or abs(result) < 2**64 else WORD
    return reference


def signed_word(n, width):
    return reply(n) if -2**(width - 1) <= n < 2**(width - 1) else "refused"


def format_digits(x, digits):
    shown = decimal.Context(prec=digits).plus(x)
    return "~" * (shown != x) + notation(shown, digits)


def format_places(x, places, mode):
    shown = quantize(x, places, mode)
    return "~" * (shown != x) + f"{shown or abs(shown):f}"


def format_base(x, base):
    return {2: bin, 8: oct, 16: hex}[base](int(x)) if is_whole(x) and abs(x) < 2**64 else "refused"


def parse(text):
    return int(text, 0) if text.lstrip("+-")[:2].lower() in ("0x", "0b", "0o") else Decimal(text)


class Binary(NamedTuple):
    """An IEEE 754 format."""

    code: str  # for struct
    width: int
    fraction_bits: int

    @property
    def inf(self):
        return self.bits_of(math.inf)

    def bits_of(self, number):
        return int.from_bytes(struct.pack(self.code, number), "big")

    def value(self, bits):
        return Decimal(struct.unpack(self.code, bits.to_bytes(self.width // 8, "big"))[0])

    def unbounded(self, bits):
        """For rounding, inf counts as the float that would come after the largest."""
        if bits < self.inf:
            return self.value(bits)
        return 2 * self.value(self.inf - 1) - self.value(self.inf - 2)

    def nearest(self, x):
        """Python rounds to binary64. Rounding that again may miss a binary32 by one."""
        if self.width == 64:
            bits = self.bits_of(float(abs(x)))
        else:
            near = self.bits_of(float(min(abs(x), self.value(self.inf - 1))))
            bits = min(range(max(near - 1, 0), near + 2),
                       key=lambda bits: (abs(self.unbounded(bits) - abs(x)), bits % 2))
        return bits | (x < 0) << self.width - 1

    def pattern(self, x):
        bits = self.nearest(x)
        return hex(bits) + "!" * self.value(bits).is_infinite()

    def own_value(self, bits):
        x = self.value(bits)
        return x if x.is_finite() else DOMAIN if x.is_nan() else repr(float(x))

    def shortest(self, bits):
        """Python has no repr of a binary32, so for those each length is tried in turn."""
        x = self.value(bits)
        if not x or not x.is_finite():
            return self.own_value(bits)
        if self.width == 64:
            return Decimal(repr(float(x)))
        tries = (decimal.Context(digits, MODES[mode]).plus(x)
                 for digits in range(1, 10) for mode in (EVEN, UP, DOWN))
        return next(short for short in tries if self.nearest(short) == bits)


BINARIES = [Binary(">f", 32, 23), Binary(">d", 64, 52)]


def from_bcd(nibbles, places):
    if not nibbles.isdigit() or int(nibbles) >= 2**64:
        return DOMAIN
    x = Decimal(nibbles).scaleb(-places)
    return DOMAIN if fit(x).marked or (x and abs(x.adjusted()) > 999) else x


def to_bcd(x, places, size):
    n = x.scaleb(places)
    return f"{int(n):0{2 * size}}" if is_whole(n) and 0 <= n < min(2**64, 100**size) else "refused"


def parts(x):
    exponent = x.normalize().as_tuple().exponent
    return int(abs(x).scaleb(-exponent)), exponent, int(x < 0)


# The layout that lib/fxp/README.md gives: version, flags, exponent and coefficient.
STORED = struct.Struct(">BBhQ")
FAULTS = ["", "!overflow", "!zero", "!domain", "!word", "!shift"]
SPECIALS = {number << 4 | kind: name + fault
            for kind, name, count in ((4, "inf", 3), (5, "-inf", 3), (8, "nan", 6))
            for number, fault in enumerate(FAULTS[:count])}


def encode(x, marks):
    coefficient, exponent, negative = parts(x)
    return STORED.pack(1, negative | marks[0] << 1, exponent, coefficient).hex()


def decode(text):
    version, flags, exponent, coefficient = STORED.unpack(bytes.fromhex(text))
    if version != 1:
        return "refused"
    if coefficient == 0:
        return {0: "0", 2: "~0", **SPECIALS}.get(flags, "refused") if exponent == 0 else "refused"
    x = Decimal(-coefficient if flags & 1 else coefficient).scaleb(exponent)
    valid = (flags < 4 and coefficient % 10 and abs(x.adjusted()) <= 999
             and (coefficient < 10**19 or exponent == 0))
    return Rounded(x, flags >= 2) if valid else "refused"


def fib(n):
    previous, current = 1, 0
    for _ in range(int(n)):
        previous, current = current, previous + current
    return current


def real(x):
    numerator, denominator = x.as_integer_ratio()
    return mp.make_mpf(from_rational(numerator, denominator, mp.prec, "n"))


def nearest_digits(value, count):
    """The value as a whole number of about `count` digits, and the power of ten to scale it by."""
    sign, mantissa, twos, bits = value._mpf_
    tens = int((twos + bits) * 0.30103) - count
    numerator = mantissa << max(twos, 0) if tens >= 0 else (mantissa << max(twos, 0)) * TENS[-tens]
    denominator = (TENS[tens] if tens >= 0 else 1) << max(-twos, 0)
    digits = int((2 * numerator + denominator) // (2 * denominator))
    return Decimal(-digits if sign else digits).scaleb(tens)


def evaluate(function, arguments, bits, can_be_exact):
    """Evaluates with 110 bits to spare, and again with far more if that leaves any doubt.

    The second pass resolves the square of the smallest argument or result, so what still looks
    like a tie or an exact result there is one.
    """
    digits = 45
    for _ in range(2):
        mp.prec = bits + 110 + digits * 10 // 3
        value = function(*map(real, arguments))
        if value and abs(mp.mag(value)) > 3400:
            return Decimal(int(mp.sign(value))).scaleb(1010 if mp.mag(value) > 0 else -1010)
        result = nearest_digits(value, digits)
        short = TO_20.plus(result)
        if abs(short - result) > abs(result).scaleb(4 - digits):
            return result
        if not can_be_exact and TO_19[EVEN].plus(short) == short:
            return Rounded(short, True)
        smallest = min(0, result.adjusted(), *(x.adjusted() for x in arguments[1:]))
        digits = 130 - 2 * max(smallest, -1010)
    assert can_be_exact, "cannot tell which side of a tie"
    return short


class Function(NamedTuple):
    """A function that only mpmath can evaluate."""

    of_reals: object
    special: object = lambda *arguments: None  # gives the result where mpmath cannot, else None
    can_be_exact: bool = False
    periodic: bool = False

    def extra_bits(self, arguments):
        return max(0, arguments[0].adjusted()) * 10 // 3 if self.periodic else 0

    def true_value(self, *arguments):
        mp.prec = 400 + self.extra_bits(arguments)
        return self.of_reals(*map(real, arguments))

    def __call__(self, *arguments):
        special = self.special(*arguments)
        if special is not None:
            return special
        return evaluate(self.of_reals, arguments, self.extra_bits(arguments), self.can_be_exact)


def at_zero(value):
    return lambda x: value if x == 0 else None


def log_special(x, base=2):
    if x < 0 or (base < 0 and x != 0):
        return DOMAIN
    if base <= 0 or x == base == 1:
        return "nan!zero"
    if x == 0:
        return infinite(base >= 1)
    return infinite(x < 1) if base == 1 else 0 if x == 1 else None


def pow_special(x, y):
    if y == 0 or x == 0:
        return 1 if y == 0 else 0 if y > 0 else infinite(False)
    if x < 0 and not is_whole(y):
        return DOMAIN
    sign = -1 if x < 0 and y % 2 else 1
    if abs(x) == 1:
        return sign
    if y.adjusted() > 24:
        return sign * Decimal(1).scaleb(1010 if (abs(x) > 1) == (y > 0) else -1010)
    return STICKY.plus(x**y) if is_whole(y) and 0 < y < 70 else None


def growing(value_at_zero, negative):
    """For exp, sinh and cosh, whose value at a huge negative argument is `negative`."""
    def special(x):
        if x == 0:
            return value_at_zero
        return None if abs(x) < 3000 else Decimal("1e1010" if x > 0 else negative)
    return special


def in_degrees(function, rational):
    """`rational` gives the values at those angles from 0 to 360 where they are rational."""
    def special(x):
        value = rational.get(mod(x, 360))
        return Decimal(value) if value is not None and "!" not in value else value
    return Function(lambda x: function(mp.radians(x)), special, periodic=True)


FUNCTIONS = {
    "cbrt": Function(lambda x: mp.sign(x) * mp.cbrt(abs(x)), at_zero(0), True),
    "pow": Function(lambda x, y: mp.power(x, y), pow_special, True),
    "exp": Function(mp.exp, growing(1, "1e-1010")),
    "ln": Function(mp.ln, log_special),
    "log2": Function(lambda x: mp.ln(x) / mp.ln2, log_special, True),
    "log10": Function(lambda x: mp.ln(x) / mp.ln10, log_special, True),
    "log": Function(lambda x, base: mp.ln(x) / mp.ln(base), log_special, True),
    "sin": Function(mp.sin, at_zero(0), periodic=True),
    "cos": Function(mp.cos, at_zero(1), periodic=True),
    "tan": Function(mp.tan, at_zero(0), periodic=True),
    "sind": in_degrees(mp.sin, {0: "0", 30: ".5", 90: "1", 150: ".5", 180: "0", 210: "-.5",
                                270: "-1", 330: "-.5"}),
    "cosd": in_degrees(mp.cos, {0: "1", 60: ".5", 90: "0", 120: "-.5", 180: "-1", 240: "-.5",
                                270: "0", 300: ".5"}),
    "tand": in_degrees(mp.tan, {0: "0", 45: "1", 90: "inf!zero", 135: "-1", 180: "0", 225: "1",
                                270: "-inf!zero", 315: "-1"}),
    "asin": Function(mp.asin, lambda x: DOMAIN if abs(x) > 1 else 0 if x == 0 else None),
    "acos": Function(mp.acos, lambda x: DOMAIN if abs(x) > 1 else 0 if x == 1 else None),
    "atan": Function(mp.atan, at_zero(0)),
    "atan2": Function(mp.atan2, lambda y, x: 0 if y == 0 and x >= 0 else None),
    "sinh": Function(mp.sinh, growing(0, "-1e1010")),
    "cosh": Function(mp.cosh, growing(1, "1e1010")),
    "tanh": Function(mp.tanh, lambda x: Rounded(Decimal(1).copy_sign(x), True) if abs(x) > 99
                     else 0 if x == 0 else None),
}

ARITHMETIC = {
    "parse": parse,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": dividing(STICKY.divide),
    "scale": scale,
    "idiv": dividing(lambda a, b: a // b),
    "rem": lambda a, b: a % b if b else "nan!zero",
    "mod": lambda a, b: mod(a, b) if b else "nan!zero",
    "sqrt": lambda x: square_root(x) if x >= 0 else DOMAIN,
    "hypot": lambda a, b: square_root(a * a + b * b),
    "gcd": lambda a, b: math.gcd(int(a), int(b)) if is_whole(a) and is_whole(b) else DOMAIN,
    "fact": lambda n: math.factorial(int(n)),
    "fib": fib,
    "mul_places": lambda a, b, *how: to_places(a * b, *how),
    "div_places": dividing(lambda a, b, *how: to_places(STICKY.divide(a, b), *how)),
    "fma_places": lambda a, b, c, *how: to_places(a * b + c, *how),
    "from_scaled": lambda n, places: Decimal(n).scaleb(-places),
    "from_q": lambda n, bits: STICKY.divide(n, 2**bits),
    "to_scaled": lambda x, places, mode: signed_word(quantize(x.scaleb(places), 0, mode), 64),
    "to_q": lambda x, width, bits, mode: signed_word(quantize(x * 2**bits, 0, mode), width),
    "compare": lambda a, b: str(a.compare(b)),
    "format_digits": format_digits,
    "format_places": format_places,
    "format_base": format_base,
    **{f"from_binary{binary.width}": binary.own_value for binary in BINARIES},
    **{f"from_binary{binary.width}_shortest": binary.shortest for binary in BINARIES},
    **{f"to_binary{binary.width}": binary.pattern for binary in BINARIES},
    "from_bcd": from_bcd,
    "to_bcd": to_bcd,
    "from_parts": lambda negative, n, exponent: Decimal(-n if negative else n).scaleb(exponent),
    "to_parts": lambda x: ",".join(map(str, parts(x))),
    "decode": decode,
    "round": lambda x, *how: Rounded(quantize(x, *how), False),
    "round_step": round_step,
    "not": on_bits(lambda n: ~n),
    "and": on_bits(lambda a, b: a & b),
    "or": on_bits(lambda a, b: a | b),
    "xor": on_bits(lambda a, b: a ^ b),
    "shift_left": on_bits(lambda n, count: n << min(count, 99) if count >= 0 else "nan!shift"),
    "shift_right": on_bits(lambda n, count: n >> min(count, 99) if count >= 0 else "nan!shift"),
    "bits": on_bits(lambda n, high, low: n % 2**(high + 1) >> low if 0 <= low <= high < 64
                    else DOMAIN),
    "popcount": on_bits(lambda n: (n % 2**64).bit_count()),
    "wrap_unsigned": on_bits(lambda n, width: n % 2**width),
    "wrap_signed": on_bits(lambda n, width: (n + 2**(width - 1)) % 2**width - 2**(width - 1)),
}


def expected(name, arguments, marks):
    """The reply that the driver should give. A result is marked whenever an argument is."""
    if name == "encode":
        return encode(*arguments, marks)
    return reply((FUNCTIONS.get(name) or ARITHMETIC[name])(*arguments), any(marks))
