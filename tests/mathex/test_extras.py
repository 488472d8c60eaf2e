"""The functions of mathex_extras, against Python's integers and mpmath."""

import math
import random
import struct
from decimal import Context, Decimal
from fractions import Fraction

import mpmath
import pytest
import truth
from bounds_accuracy import ask

from harness import host_program, run

DIGITS = Context(prec=19)


def check(cases):
    lines = "".join(f"{formula}\n" for formula in cases)
    replies = run([host_program("tests/mathex/replies")], input=lines).stdout.splitlines()
    assert len(replies) == len(cases)
    for (formula, expected), reply in zip(cases.items(), replies):
        if isinstance(expected, str):
            assert expected in reply, formula
        else:
            assert (reply[0], Decimal(reply[2:])) == expected, formula


def whole(number):
    """What a true result of that whole number is given as."""
    if abs(number) >= 10**1000:
        return "error: overflow"
    rounded = Decimal(number) if abs(number) < 2**64 else DIGITS.create_decimal(number)
    return "=" if rounded == number else "~", rounded


def test_lcm_and_comb_are_rounded_once():
    pick = random.Random(1)

    def number():
        return pick.randrange(10 ** pick.randrange(1, 20)) * 10 ** pick.choice([0, 0, 5, 30])

    pairs = [(n, k) for n in range(0, 140, 3) for k in range(n + 3)]
    pairs += [(number(), pick.randrange(30)) for _ in range(1000)]
    pairs += [(3327, 1663), (3328, 1664), (3329, 1664)]
    pairs += [(10**16, 2), (10**999, 1), (10**18, 10**18 - 2)]
    cases = {f"comb({Decimal(n).normalize(DIGITS)}, {k})":
             whole(math.comb(n, k)) for n, k in pairs}
    pairs = [(number(), -number()) for _ in range(1000)] + [(0, 0), (0, 5), (10**30, 2**30)]
    cases |= {f"lcm({a}, {b})": whole(math.lcm(a, b)) for a, b in pairs}
    check(cases | {
        "comb(1e30, 5e29)": "overflow", "comb(-1, 1)": "domain", "comb(3, 0.5)": "domain",
        "comb(3, 1e30)": whole(0), "lcm(1.5, 2)": "domain", "lcm(inf, 2)": "domain",
        "lcm(3e999, 7e999)": "overflow", "comb(approx(5), 2)": ("~", 10),
    })


def test_angles_are_rounded_once():
    pick = random.Random(2)
    cases = {"degrees(0)": whole(0), "radians(-inf)": "= -inf", "degrees(9e999)": "overflow"}
    with mpmath.workdps(60):
        for _ in range(1000):
            digits = pick.randrange(-10**19, 10**19) // 10 ** pick.randrange(18)
            x = f"{digits}e{pick.randrange(-900, 900)}"
            for name in ("degrees", "radians"):
                true = getattr(mpmath, name)(mpmath.mpf(x))
                cases[f"{name}({x})"] = "~", DIGITS.create_decimal(str(true))
    check(cases)


def test_word_functions_follow_their_digits():
    pick = random.Random(3)
    cases = {}
    for _ in range(1000):
        x = pick.choice([1, -1]) * (pick.getrandbits(63) >> pick.randrange(64) << pick.randrange(2))
        width, count, size = pick.randint(1, 64), pick.randint(-200, 200), pick.randint(1, 8)
        digits = f"{x % 2**width:0{width}b}"
        low = pick.randint(0, 63 - min(width, 63))
        high, field = low + min(width, 63) - 1, pick.getrandbits(min(width, 63))
        mask = 2 ** (high + 1) - 2**low
        results = {
            f"sext({x}, {width})": int(digits, 2) - int(digits[0]) * 2**width,
            f"clz({x}, {width})": width - len(digits.lstrip("0")),
            f"ctz({x})": 64 - len(f"{x % 2**64:064b}".rstrip("0")),
            f"rotl({x}, {count}, {width})": int(digits[count % width:] + digits[:count % width], 2),
            f"bswap({x}, {8 * size})":
                int.from_bytes((x % 256**size).to_bytes(size, "little"), "big"),
            f"setbits({x}, {high}, {low}, {field})": x & ~mask | field << low,
            f"setbits({x}, {high}, {low}, ~{field})": x & ~mask | ~field << low & mask,
        }
        cases |= {formula: whole(result) for formula, result in results.items()}
    check(cases | {"setbits(0, 63, 0, -1)": whole(2**64 - 1), "ctz(1e30)": "overflow"} | {
        formula: "domain" for formula in [
            "setbits(0, 3, 0, 16)", "setbits(0, 3, 0, -17)", "setbits(0, 0, 3, 1)", "sext(1, 0)",
            "setbits(0, 64, 3, 1)", "clz(1, 65)", "clz(1, 7.5)", "rotl(1, 0.5, 8)", "bswap(1, 12)",
        ]
    })


def decimal_of(fraction):
    return DIGITS.divide(fraction.numerator, fraction.denominator)


@pytest.mark.parametrize("width", truth.FLOATS)
def test_floats_are_decoded_and_give_their_bits_back(width):
    pick, cases = random.Random(width), {}
    for _ in range(500):
        x = Fraction(pick.randrange(-10**19, 10**19), 10**pick.randrange(19)) // 1
        x *= Fraction(10)**pick.choice([0, 0, 1, 2, 3, pick.randint(-60, 19)])
        bits = truth.float_bits(x, width)
        value = truth.float_of(Fraction(bits), width)
        reply = whole(int(value)) if value.denominator == 1 else ("=", decimal_of(value))
        cases |= {f"f{width}bits({decimal_of(x)})": whole(bits), f"f{width}({bits})": reply,
                  f"f{width}({truth.signed(bits, width)})": reply}
    check(cases | {
        f"f{width}({text})": f"error: f{width} takes a whole number of {width} bits"
        for text in [2**width, -2**(width - 1) - 1, 1.5, "inf", "nan"]
    } | {
        f"f{width}(approx(0))": ("~", 0), f"f{width}bits(approx(0))": ("~", 0),
        f"f{width}bits(-1e309)": f"error: overflow: the largest {width}-bit float",
    })


@pytest.mark.parametrize("width", truth.FLOATS)
def test_the_bits_of_a_doubtful_number_are_exact_only_if_all_its_values_agree(width):
    """Each number is beside a point halfway between two floats, with a bound about that far."""
    pick, cases = random.Random(width), []
    for _ in range(1000):
        bits = truth.float_bits(Fraction(10)**pick.randint(-44, 38), width) + pick.randrange(999)
        pair = (struct.unpack(truth.FLOATS[width][0], n.to_bytes(width // 8, "big"))[0]
                for n in (bits, bits + 1))
        tie = decimal_of(sum(map(Fraction, pair)) / 2 * pick.choice([1, -1]))
        unit = Decimal(1).scaleb(tie.adjusted() - 18)
        cases.append((DIGITS.fma(pick.randint(-5, 5), unit, tie), pick.randint(1, 40) * unit / 10))
    cases += [(Decimal("1e-999"), Decimal("1.5e-999")), (Decimal(0), Decimal("1e-999"))]
    replies = ask(host_program("tests/mathex/bounded_replies"),
                  [f"f{width}bits(approx({x}, {bound}))" for x, bound in cases])
    for (x, bound), reply in zip(cases, replies, strict=True):
        ends = {truth.float_bits(Fraction(x) + side * Fraction(bound), width) for side in (-1, 1)}
        assert int(reply.value) == truth.float_bits(Fraction(x), width), (x, bound)
        assert len(ends) == 1 if reply.mark == "=" else reply.bound == "inf", (x, bound)
    assert sum(reply.mark == "=" for reply in replies) > 400


def test_clamp_and_isnan():
    numbers = ["-inf", "-2.5", "0", "0.1", "7", "inf"]
    cases = {
        f"clamp({x}, {low}, {high})":
            f"= {sorted([x, low, high], key=float)[1]}" if float(low) <= float(high) else "domain"
        for x in numbers for low in numbers for high in numbers
    }
    check(cases | {f"isnan({x})": whole(0) for x in [*numbers, "1/3"]} | {
        "isnan(nan)": whole(1), "clamp(nan, 0, 1)": "= nan", "clamp(2, nan, 1)": "= nan",
    })


def test_clamp_and_isnan_are_exact_only_where_the_bounds_allow():
    sure, close, inside, rounded, unknown = ask(host_program("tests/mathex/bounded_replies"), [
        "clamp(approx(7, 1), 0, 5)", "clamp(approx(5.5, 1), 0, 5)", "clamp(approx(3, 1), 0, 5)",
        "isnan(approx(3, 1))", "isnan(sqrt(approx(0, 1)))"])
    assert (sure.mark, sure.value, rounded.mark, rounded.value) == ("=", "5", "=", "0")
    assert close.value == "5" and Decimal(close.bound) >= Decimal("0.5")
    assert inside.value == "3" and 1 <= Decimal(inside.bound) < 2
    assert unknown.bound == "inf"


def draws(*lines):
    replies = run([host_program("tests/mathex/replies")], input="\n".join(lines)).stdout
    return [Decimal(reply.removeprefix("= ")) for reply in replies.splitlines()]


def test_rand_starts_with_the_published_outputs_of_splitmix64():
    assert draws("rand()", "rand()", "rand()") == [
        Decimal(output % 10**9).scaleb(-9)
        for output in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F)]


def test_rand_is_uniform_and_each_seed_has_its_own_sequence():
    one, two, again, fraction = (draws(f"srand({seed})", *["rand()"] * 2000)[1:]
                                 for seed in ("1", "2", "1.00", "1.5"))
    assert one == again and len(set(one + two + fraction)) > 5990
    counts = [sum(int(10 * x) == tenth for x in one + two) for tenth in range(10)]
    # With 9 degrees of freedom, chi squared passes 27.9 once in 1000 times.
    assert sum(counts) == 4000 and sum((count - 400)**2 / 400 for count in counts) < 27.9
    check({"srand(nan)": "domain"})
