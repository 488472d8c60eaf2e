"""Error bounds against true values: a slice of `make accuracy`, and the same on rv32."""

import random
from decimal import Decimal

import pytest
from bounds_accuracy import ask, check_batch, count_nagging
from doubtful_programs import Maker
from misleading_programs import Misleader
from truth import FUNCTIONS

from harness import host_program
from serial_console import Batch


@pytest.fixture(scope="module")
def driver():
    return host_program("tests/mathex/bounded_replies")


@pytest.mark.parametrize("start", [0, 1000, 2000])
def test_no_reply_to_a_random_program_breaks_its_promise(driver, start):
    kinds, wrong = check_batch(driver, Maker, range(start, start + 1000))
    assert not wrong
    # Bounds that were always infinite would keep every promise too.
    assert min(kinds["exact"], kinds["all digits certain"], 4 * kinds["some digits certain"]) > 200


def test_no_program_that_hides_its_doubt_gets_a_false_reply(driver):
    kinds, wrong = check_batch(driver, Misleader, range(3000))
    assert not wrong
    assert kinds["some digits certain"] > 300 and kinds["an error"] < 600


def test_the_random_programs_use_every_function():
    programs = [Maker(seed).program() for seed in range(3000)]
    text = " ".join(" ".join([*lines, expression.text]) for lines, expression in programs)
    assert not [name for name in [*FUNCTIONS, "sum", "solve", "while"] if f"{name}(" not in text]


def test_ordinary_work_draws_no_note_and_is_exact_in_cents(driver):
    noted, sums, inexact = count_nagging(driver, 2000)
    assert noted < 20 and sums > 1500 and inexact < sums / 1000


def test_a_million_terms_keep_twelve_digits(driver):
    reply, = ask(driver, ["sum(i, 1, 1e6, 1/i)"])
    true_sum = Decimal("14.3927267228657236313811274932")  # mpmath's harmonic(10**6)
    assert abs(Decimal(reply.value) - true_sum) <= Decimal(reply.bound) < Decimal("5e-11")


def test_whole_numbers_are_exact_on_the_way_past_2_to_the_64(driver):
    rng, cases = random.Random(64), []
    for _ in range(300):
        a, b, c, m = (rng.getrandbits(rng.choice([20, 40, 64, 64])) | 2 for _ in range(4))
        n = rng.randint(1, 63)
        cases += [
            (f"{a}*{b}%{m}", a * b % m), (f"{a}**{b}%{m}", pow(a, b, m)),
            (f"mod((-{a})**{b}, {m})", pow(-a, b, m)), (f"u64({a}**{b})", pow(a, b, 2**64)),
            (f"u64({a}*{b}+{c})", (a * b + c) % 2**64), (f"{a}*{b}>>64", a * b >> 64),
            (f"({a}*{b}-{c}*{m})%2**64 == 0", int((a * b - c * m) % 2**64 == 0)),
            (f"x={a}, (x<<{n} | x>>{64 - n}) & (1<<64)-1", (a << n | a >> 64 - n) % 2**64),
            (f"idiv({a}*{b}, {max(a, c)})", a * b // max(a, c)), (f"{a}*{b}/{a}", b),
            (f"f(p) = p, u32({a}*{b} + f({c}))", (a * b + c) % 2**32),
        ]
    replies = ask(driver, [text for text, _ in cases])
    assert not [(text, reply) for (text, whole), reply in zip(cases, replies)
                if reply.mark != "=" or Decimal(reply.value) != whole]


@pytest.mark.slow
def test_the_hifive1_finds_the_same_bounds_as_the_host(driver):
    """On rv32 a bound is in a value's padding, which any careless copy would drop."""
    programs = [Maker(seed).program() for seed in range(600)]
    scripts = [[":clear", *lines, f"bound({expression.text})"] for lines, expression in programs]
    lines = [line for script in scripts if max(map(len, script)) < 110 for line in script]
    compared = 0
    with Batch("hifive1") as console:
        for line, reply in zip(lines, ask(driver, lines)):
            answer = console.ask(line)
            if reply.mark == "=" and line.startswith("bound("):
                assert answer[-1] == f"= {reply.value}", line
                compared += 1
    assert compared > 200
