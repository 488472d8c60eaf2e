"""Pins at the console: on QEMU's GPIO, which its qtest protocol drives and reads from outside, and
on the model."""

import socket

import pytest

from bench_top import Wired, error
from harness import MODEL, ROOT
from serial_console import Batch, Console
from store.flash_image import Flash
from transcript import follow

GPIO = {"hifive1": 0x10012000, "unleashed": 0x10060000}
OUTPUT_ENABLE, OUTPUT = 0x08, 0x0C
A, B, C = 0, 1, 2  # free on both boards


class Probed(Batch):
    def __init__(self, machine):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            super().__init__(machine, pass_fds=[theirs.fileno()], extra=[
                "-accel", "tcg", "-qtest", "chardev:qtest", "-qtest-log", "none",
                "-chardev", f"socket,id=qtest,fd={theirs.fileno()}"])
            self.qtest = ours.makefile("rw")

    def close(self):
        super().close()
        self.qtest.close()

    def command(self, text):
        print(text, file=self.qtest, flush=True)
        status, *answer = self.qtest.readline().split()
        assert status == "OK", (text, answer)
        return answer

    def drive(self, pin, *levels):
        for level in levels:
            self.command(f"set_irq_in /machine/soc unnamed-gpio-in {pin} {level}")

    def driven(self, pin):
        """The level that the chip drives, or None."""
        enabled, levels = (int(self.command(f"readl {GPIO[self.board] + offset:#x}")[0], 16)
                           for offset in (OUTPUT_ENABLE, OUTPUT))
        return levels >> pin & 1 if enabled >> pin & 1 else None


@pytest.fixture(params=["hifive1", "unleashed-smp"])
def board(request):
    with Probed(request.param) as booted:
        yield booted


@pytest.mark.parametrize("machine", ["hifive1", MODEL])
def test_transcript(machine):
    with Console(machine) as console:
        follow(ROOT / "tests/devices/pins_transcript.txt", console.type, console.board)


def test_levels_go_both_ways(board):
    for level in (1, 0, 1):
        board.drive(A, level)
        assert board.value(f"pin({A})") == str(level) == board.value(f"pin({B}, {level})")
        assert (board.driven(A), board.driven(B)) == (None, level)
    assert board.value(f"input({B}), input({C}, 1), pin({C})") == "1" and board.driven(B) is None
    assert "cannot pull down" in error(board, f"input({C}, -1)")


@pytest.mark.parametrize(("way", "before", "after"), [(1, 0, 1), (-1, 1, 0), (0, 0, 1), (0, 1, 0)])
def test_an_edge_ends_the_wait_for_it(board, way, before, after):
    board.drive(A, before)
    board.value(f"pin({A})")
    board.drive(A, after, before)  # too early to count
    assert board.value(f"edge({A}, {way}, 0.02)") == "0"
    board.run(f"edge({A}, {way}) &")
    board.poll(":jobs", lambda reply: "sleeping" in reply[0])
    board.drive(A, after)
    assert board.ask(":wait") == ["[1] = 1"]


def test_the_other_edge_does_not(board):
    board.drive(A, 1)
    board.run(f"edge({A}, 1) &")
    board.poll(":jobs", lambda reply: "sleeping" in reply[0])
    board.drive(A, 0)
    assert board.value("sleep(0.05)") == "0" and board.ask(":kill 1") == ["[1] killed"]


def test_pulses_are_counted_for_each_pin_while_the_console_is_idle(board):
    board.drive(A, 0)
    board.drive(B, 0)
    assert board.value(f"pulses({A}) + pulses({B})") == "0"
    for count in range(1, 6):
        board.drive(A, 1, 0)
        assert board.value(f"pulses({A})") == str(count)
    assert board.value(f"pulses({B})") == "0"


@pytest.mark.slow
def test_two_jobs_never_undo_each_others_writes(board):
    board.ask("toggle(n) = sum(i, 1, 30000, pin(n, i & 1) != pin(n))")
    board.run("lost = [9, 9, 9];", f"lost[0] = toggle({A}); &", f"lost[1] = toggle({B}); &",
              f"lost[2] = toggle({C})", ":wait")
    assert board.ask("lost") == ["= [0, 0, 0]"]


ENDINGS = {"an error": "fail(1)", "a fault in a try": "try { 1/0 } catch { fail() }",
           "a trap": "peek32(0x7f000000)"}


@pytest.mark.parametrize("job", ["", " &"], ids=["line", "job"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_failure_makes_its_pins_safe_and_no_others(board, ending, job):
    board.run(f"pin_safe({A}, 0); pin({C}, 1)")
    reply = board.run(f"pin({A}, 1); pin({B}, 1); {ENDINGS[ending]}{job}", ":wait")
    assert any("error: " in line for line in reply)
    assert [board.driven(pin) for pin in (A, B, C)] == [0, None, 1]


def test_an_error_that_is_caught_leaves_them(board):
    board.run(f"pin_safe({A}, 0)", f"try {{ pin({A}, 1); fail(1) }} catch {{ 0 }}")
    assert board.driven(A) == 1


def test_ctrl_c_makes_them_safe(board):
    board.send(f"pin_safe({A}, 1); pin({A}, 0); print(7); edge({B}, 0)\n")
    board.expect(rb"7\r\n")
    assert board.driven(A) == 0
    board.send("\x03")
    assert board.reply() == ["error: interrupted"] and board.driven(A) == 1


def test_a_pin_belongs_to_whoever_drove_it_last(board):
    board.run(f"pin_safe({A}, 0); pin_safe({B}, 0)", f"pin({A}, 1); pin({B}, 1); sleep(inf) &")
    board.poll(f"pin({B})", lambda reply: reply == ["= 1"])
    assert any(line.endswith("output of job 1") for line in board.ask(":pins"))
    board.run(f"pin({B}, 1)", "fail(1)")
    assert (board.driven(A), board.driven(B)) == (1, 1)
    board.ask(":kill 1")
    assert (board.driven(A), board.driven(B)) == (0, 1)


@pytest.mark.parametrize(("machine", "line", "message"), [
    ("hifive1", "pin(16)", "pin 16 is in use by the console"),
    ("hifive1", "pwm(17, 50, 0.5)", "pin 17 is in use by the console"),
    ("hifive1", "input(6)", "pin 6: this board has no such pin"),
    ("hifive1", "pin(19, 2)", "a level must be a whole number from 0 to 1, not 2"),
    ("hifive1", "pin(19, 0.5)", "not 0.5"), ("hifive1", "pin(-1, 0)", "not -1"),
    ("hifive1", "pin(256 + 19, 0)", "not 275"), ("hifive1", "edge(19, 2)", "a direction must be"),
    ("hifive1", "edge(19, 1, nan)", "0 or more seconds"), ("hifive1", "adc(0)", "no converter"),
    ("hifive1", "i2c_read(0x76, 0, 1)", "try the model"),
    ("hifive1", "pwm(19, 50, 0.5)", "try the model"),
    ("unleashed", "pin(10, 0)", "pin 10 is in use by the reset circuit"),
    ("unleashed", "pin(17)", "only an output"),
])
def test_what_is_refused(machine, line, message):
    with Batch(machine) as console:
        assert message in error(console, line)


def test_a_board_without_devices_says_so():
    with Batch("virt") as console:
        console.ask("v = [1];")
        for line in ("pin(1)", "pin(1, 1)", "pin_safe(1, 0)", "input(1)", "edge(1, 1)", "pulses(1)",
                     "pwm(1, 50, 0)", "i2c_read(9, 0, 1)", "i2c_write(9, 0)", "i2c_setup(1k)",
                     "spi(1, v)", "spi_setup(1M)", "uart_write(1)", "uart_read(v, 1, 1)",
                     "uart_setup(9600)", ":pins", ":i2c"):
            assert "this board has no" in error(console, line), line


def test_a_name_of_the_users_own_still_wins():
    with Batch("hifive1") as console:
        assert console.run("pin(x) = 2*x", "edge = 4", "pin(edge)")[-1] == "= 8"


# ---- On the model, which keeps time ----


@pytest.mark.slow
def test_pulses_are_all_counted_beside_busy_jobs():
    with Wired("--drive=20=0@0", "--drive=20=20000Hz@1", "--drive=20=0@1.249975") as board:
        board.run("pulses(20)", "while (uptime() < 1.3) { sin(2) }; &", ":wait")
        assert board.value("pulses(20)") == "5000"


@pytest.mark.slow
def test_pulses_warns_once_if_it_may_have_missed_some_during_a_save(tmp_path):
    signal = ["--drive=20=0@0", "--drive=20=20000Hz@1", "--drive=20=0@1.999975", "--drive=23=0@0"]
    with Wired(*signal, f"--store={Flash(tmp_path, MODEL).path}") as board:
        warning, count = board.ask("pulses(20), pulses(23), sleep(1.1 - uptime()), save(), "
                                   "sleep(2.1 - uptime()), pulses(20)")
        assert "may have been missed" in warning and 15000 < int(count.removeprefix("= ")) < 20000
        assert board.run("pulses(23)", "x = 1;", ":save", "pulses(20)") == ["= 0", "saved", count]


def test_a_signal_that_is_too_fast_is_an_error_and_starves_nobody():
    with Wired("--drive=20=2000000Hz@1", "--drive=20=0@1.5", "--drive=20=10Hz@5") as board:
        assert float(board.value("pulses(20), sleep(1.2 - uptime()), uptime()")) < 1.21
        assert "too fast" in error(board, "sleep(0.4), pulses(20)")
        assert board.value("pulses(20), sleep(5.45 - uptime()), pulses(20)") == "5"


def test_the_wait_for_an_edge_sleeps_and_ends_promptly():
    with Wired("--drive=20=0@0", "--drive=20=1@30") as board:
        assert 30 <= float(board.value("edge(20, 1), uptime()")) < 30.001
        assert float(board.value("load(1)")) < 0.02


def test_a_restart_passes_through_the_safe_levels():
    with Wired() as board:
        board.run("pin_safe(20, 0); pin(20, 1)")
        board.send(":reset\n")
        board.expect(rb"leave\.")
        assert board.states(20) == ["low", "high", "low", "input"]
