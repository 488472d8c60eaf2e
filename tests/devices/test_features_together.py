"""Where pins and buses meet machine code, saving and the journal, on the model and the Pico 2."""

import pytest

from bench_top import Wired, error
from harness import MODEL, PICO
from pico2.pico import storing
from unattended.left_alone import rows, texts

HEATER, OTHER = 20, 21
# The first two words of the calibration in the BMP280's data sheet, 27504 and 26435.
CALIBRATION = "0x706B4367"


@pytest.fixture(params=[MODEL, pytest.param(f"{PICO}-fast", marks=pytest.mark.slow)])
def board(request, tmp_path):
    file, start = storing(tmp_path / "store")
    store = [file] if request.param == MODEL else [file, start]
    with Wired("--attach=bme280", *store, machine=request.param) as booted:
        yield booted


def is_compiled(listing):
    return any("machine code, " in line for line in listing)


def uses(board):
    """{pin: the rest of its row in :pins}"""
    return {int(row[:3]): row[3:] for row in board.ask(":pins")[1:]}


def restart(board):
    board.send(":reset\n")
    board.expect(rb"restarting\r\n")
    board.greet()


def test_a_try_in_machine_code_catches_each_error_once_and_leaves_the_pins(board):
    board.run(f"pin_safe({HEATER}, 0)", "f(n) = { c = 0; for (i = 0; i < n; i += 1) {",
              f"  try {{ pin({HEATER}, i%300 == 299 ? 2 : 1); c += idiv(100, i%70) }}",
              "  catch { c += 1000 } }; return c }")
    expected = sum(1000 if i % 300 == 299 or i % 70 == 0 else 100 // (i % 70) for i in range(2000))
    assert board.value("f(2000)") == str(expected) and is_compiled(board.ask(":dis f"))
    assert board.states(HEATER)[-2:] == ["low", "high"]


def test_an_error_that_machine_code_raises_again_makes_the_pins_safe(board):
    board.run(f"pin_safe({HEATER}, 0)", "f() = { for (i = 0; 1; i += 1) {",
              f"  try {{ pin({HEATER}, 1); t = 1%(i-900) }} catch {{ fail() }} }} }}")
    assert "division by zero" in error(board, "f()") and is_compiled(board.ask(":dis f"))
    assert board.states(HEATER)[-3:] == ["low", "high", "low"]


def test_a_job_that_is_killed_in_machine_code_leaves_its_pins_safe(board):
    board.run(f"pin_safe({HEATER}, 0)", "f() = { while (1) {",
              f"  try {{ pin({HEATER}, 1); pin({OTHER}, 1) }} catch {{ }} }} }}", "f() &")
    board.poll(":dis f", is_compiled)
    assert uses(board)[HEATER].endswith("output of job 1")
    assert board.ask(":kill 1") == ["[1] killed"]
    assert board.states(HEATER)[-3:] == ["low", "high", "low"]
    assert uses(board)[OTHER].endswith("input")


READER = ("reader() = { global reads, wrong; while (reads >= 0) {",
          f"  wrong += i2c_read(0x76, 0x88, 4) != {CALIBRATION}; reads += 1 }} }}")


@pytest.mark.parametrize("writing", [":save", "save()", "record(kept)"])
def test_writing_the_flash_spoils_no_transfer_of_a_job(board, writing):
    """At this rate the job is nearly always in the middle of one."""
    board.run("i2c_setup(2k); reads = wrong = 0", *READER, "reader() &")
    for kept in range(1, 5):
        board.value(f"kept = {kept}, sleep({0.007 * kept})")
        assert board.ask(writing) in (["saved"], ["= 0"])
    board.value("before = reads, while (reads < before + 2) { sleep(0.05) }")
    assert board.value("wrong") == "0"
    restart(board)
    if "save" in writing:
        assert board.value("kept") == "4"
    else:
        assert texts(board.ask(":records")) == ["1", "2", "3", "4"]


def test_a_job_saves_in_the_middle_of_a_transfer_at_the_prompt(board):
    board.run("i2c_setup(2k); v = []",
              "{ while (!len(v)) { sleep(0.01) }; kept = 7; save() }; &")
    assert board.value("i2c_read(0x76, 0x88, 200, v)") == "200"
    assert board.value(f"(v[0]<<24 | v[1]<<16 | v[2]<<8 | v[3]) == {CALIBRATION}") == "1"
    assert board.ask(":wait") == []
    restart(board)
    assert board.value("kept") == "7"


def test_a_full_pool_stops_no_record_event_or_save(board):
    board.run("v = []; is_full = 0",
              "{ global is_full; while (!is_full) { sleep(0.1) }; record(9); fail(\"over\") } &")
    assert "out of memory" in error(board, "while (1) { push(v, 1) }")
    length = board.value("len(v)")
    assert board.value("record(1, 2, 3, 4, 5, 6, 7, 8)") == "0"
    assert "[1] error: over" in board.run("is_full = 1;", ":wait")
    assert [row.fields for row in rows(board.ask(":records"))] == [list("12345678"), ["9"]]
    assert texts(board.ask(":events"))[-1] == "job 1 failed: over"
    assert board.ask(":save") == ["saved"]
    restart(board)
    assert board.value("len(v)") == length, board.banner
