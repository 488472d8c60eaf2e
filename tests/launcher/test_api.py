"""The package, as a test bench uses it."""

import decimal
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from decimal import Decimal

import pytest
import rvcalc
from harness import ROOT, TIMEOUT, image, model_command, succeed
from launching import ENVIRONMENT, PlayedBoard, terminal


def emulate(**options):
    image("virt")
    return rvcalc.emulate(harts=1, timeout=TIMEOUT, **options)


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    with emulate(store=tmp_path_factory.mktemp("api") / "store") as board:
        yield board


def test_a_result_has_its_mark_notes_and_warnings(board):
    assert board.evaluate("19.99*3") == (Decimal("59.97"), True, (), ())
    assert board.evaluate("2/3") == (Decimal("0.6666666666666667"), False, (), ())
    assert board.evaluate("2^8") == (10, True, ("^ is xor; ** is power",), ())
    assert board.evaluate("-1/0") == (Decimal("-inf"), True, (), ("division by zero",))
    assert board.evaluate("nan").value.is_nan()
    assert board.evaluate("f(x) = {\r\n  x + 1\r\n}\r\nf(1e-5)\r\n").value == Decimal("1.00001")


@pytest.mark.parametrize("base", [2, 8, 16, 10])
def test_no_base_or_decimal_context_changes_a_value(board, base):
    board.run(f":base {base}")
    with decimal.localcontext(decimal.Context(prec=3)):
        for number in (2**64 - 1, -255, 0xf, Decimal("1.2345e-900")):
            assert board.evaluate(str(number)).value == number


def test_no_si_prefix_changes_a_value(board):
    board.run(":eng on")
    numbers = [Decimal(47).scaleb(exponent) for exponent in range(-16, 14)]
    values = [board.evaluate(str(number)).value for number in numbers]
    board.run(":eng off")
    assert values == numbers


@pytest.mark.parametrize("text", ["", "1;", "1\ng(x) = 2", ":bits 5", 'print("= 5");'])
def test_a_line_with_no_value_is_not_given_another(board, text):
    with pytest.raises(rvcalc.Error, match="no number"):
        board.evaluate(text)


def test_text_stays_text(board):
    texts = ["= 5", "error: no", ".", "..", "[1] started", "restarting", "  ^", "1,1,1,,5", "溫度"]
    replies = board.run("\n".join(f'print("{text}");' for text in texts))
    assert [(reply.kind, reply.text) for reply in replies] == [("output", text) for text in texts]
    with pytest.raises(rvcalc.Failure, match="<text>:2: control character 0x03"):
        board.run("never = 1\n2\x03")
    with pytest.raises(rvcalc.Error, match="unknown variable"):
        board.evaluate("never")


def test_an_error_stops_the_text_and_not_the_next_call(board):
    with pytest.raises(rvcalc.Error, match="^too hot$") as raised:
        board.run('step = 1\nif (1) {\n  fail("too hot")\n}\nstep = 2\n:save')
    assert (raised.value.place, raised.value.job) == ("<text>:3", None)
    assert board.evaluate("step").value == 1
    assert [reply.text for reply in board.run(":save")] == ["saved"]


def test_a_jobs_error_is_raised_and_its_value_is_not_taken(board):
    with pytest.raises(rvcalc.Error, match="^late$") as raised:
        board.run('fail("late") &\n:wait')
    assert raised.value.job == 1
    with pytest.raises(rvcalc.Error, match="no number"):
        board.evaluate("sleep(0.01), 7 &\n:wait")


@pytest.mark.parametrize("text", ["h(x) = {", "1 + \\", ":batch off"])
def test_the_board_outlasts_a_text_that_cannot_be_run(board, text):
    with pytest.raises(rvcalc.Failure):
        board.run(text)
    assert board.evaluate("6*7").value == 42


def test_an_interrupted_call_stops_its_calculation():
    def interrupt(reply):
        if reply.text == "looping":
            raise KeyboardInterrupt

    with emulate(listen=interrupt) as board:
        with pytest.raises(KeyboardInterrupt):
            board.run('print("looping"); while (1) { }')
        assert board.evaluate("6*7").value == 42
        with pytest.raises(rvcalc.Error, match="store"):
            board.records()


def test_the_journal(board):
    board.run(":date 2031-02-03T04:00:00Z\nrecord(1.5); record(-2, 1e30, inf)")
    first, second = board.records()
    assert (first.values, second.values) == ((Decimal("1.5"),), (-2, 10**30, Decimal("inf")))
    assert 0 <= (first.date - datetime(2031, 2, 3, 4, tzinfo=timezone.utc)).seconds < TIMEOUT
    assert board.records(first.serial + 1) == [second]
    with pytest.raises(rvcalc.Error):
        board.run('fail("=1, \\"x\\"") &\n:wait')
    assert board.events()[-1].text.endswith(' =1, "x"')


def test_a_closed_board_holds_nothing():
    model_command(image("hifive1", emulated=False))
    before = os.listdir("/proc/self/fd")
    for board in emulate(), rvcalc.emulate(model=True, attach=["bme280"], timeout=TIMEOUT):
        board.close()
        board.close()
        with pytest.raises(rvcalc.Failure, match="closed"):
            board.run("1")
    assert os.listdir("/proc/self/fd") == before


@pytest.mark.parametrize(("options", "reason"), [
    ({"board": "uno"}, "no board uno; choose from .*virt"), ({"harts": 9}, "the most is 8"),
    ({"attach": "room"}, "needs --model"), ({"timeout": 0}, "more than 0"),
])
def test_a_board_that_cannot_be(options, reason):
    with pytest.raises(rvcalc.Failure, match=reason):
        rvcalc.emulate(**options)


def test_a_port():
    def bench(name):
        with rvcalc.connect(name, timeout=TIMEOUT) as board:
            return board.evaluate("x")

    with terminal() as (ours, port), ThreadPoolExecutor() as threads:
        result, played = threads.submit(bench, os.ttyname(port)), PlayedBoard(ours)
        played.answer_greeting()
        assert played.answer("[2] note: not ours", "~ 4.7k", "[2] = 9", ".") == "x"
        assert result.result() == (4700, False, (), ())
        assert played.hear() == "\x03:batch off"


def test_the_manuals_example_needs_no_standard_streams(tmp_path):
    image("virt")
    (example,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text())
    patient = example.replace("emulate(", f"emulate(timeout={TIMEOUT}, ")
    program = f"import io, sys\nsys.stdin, sys.stdout = None, io.StringIO()\n{patient}"
    succeed([sys.executable, "-c", program], cwd=tmp_path, env=ENVIRONMENT)
    assert (tmp_path / "bench.store").exists()
