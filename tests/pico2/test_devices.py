"""The Pico 2's pins, PWM, converter and buses on rp2350js, with jumpers between its pins.

Registers are read at the addresses, and by the formulas, of the RP2350's data sheet.
"""

import re

import pytest

from devices.bench_top import Wired, error
from harness import PICO, ROOT, TIMEOUT
from pico import storing
from serial_console import Console
from transcript import follow
from unattended.left_alone import crashing

FAST = f"{PICO}-fast"
CLOCK = 150_000_000
OUT, IN = 2, 3
AT_SDA, AT_SCL, AT_RX = 6, 7, 10
WIRES = [(OUT, IN), (AT_SDA, 4), (AT_SCL, 5), (8, 9), (AT_RX, 9), (19, 16)]
PWM, I2C0, SPI0, UART1 = 0x400a8000, 0x40090000, 0x40080000, 0x40078000


@pytest.fixture(scope="module")
def shared_board():
    with Wired("--attach=bme280", "--attach=thermistor", *[f"--wire={a}-{b}" for a, b in WIRES],
               machine=FAST) as console:
        yield console


@pytest.fixture
def board(shared_board):
    """The counters are stopped too, since a fast one is slow to emulate."""
    shared_board.run(":kill all", "i2c_setup(0), spi_setup(0), uart_setup(0)",
                     "for (n = 2; n < 29; n += 1) { input(n) }",
                     f"for (n = 0; n < 8; n += 1) {{ poke32({PWM} + 0x14*n, 0) }}")
    shared_board.log.read()
    return shared_board


def peek(board, address):
    return int(board.value(f"peek32({address})"))


# ---- Pins ----

def test_transcript(tmp_path):
    """With this chip's registers, and one of its console's pins."""
    text = (ROOT / "tests/devices/pins_transcript.txt").read_text()
    text = text.replace("0x10012008", "0xd0000030").replace("0x1001200c", "0xd0000010")
    (tmp_path / "pins.txt").write_text(text.replace("pin(17,", "pin(1,"))
    with Console(FAST) as console:
        follow(tmp_path / "pins.txt", console.type, PICO)


@pytest.mark.parametrize(("line", "words"), [
    ("pin(0, 1)", "in use by the console"), ("input(1)", "in use by the console"),
    ("pwm(0, 50, 0.5)", "in use by the console"), ("v = [1], spi(1, v)", "in use by the console"),
    ("uart_setup(9600, 0, 1, 0)", "in use by the console"), ("pin(29, 1)", "supply's divider"),
    ("pin(30)", "no such pin"), ("i2c_setup(100k), pin(5, 0)", "in use by I2C"),
    ("pwm(2, 8.9, 0.5)", "that rate"), ("pwm(2, 101M, 0.5)", "that rate"),
    ("i2c_setup(1200)", "that rate"), ("i2c_setup(1000001)", "that rate"),
    ("spi_setup(2300)", "that rate"), ("spi_setup(75000001)", "that rate"),
    ("uart_setup(143)", "that rate"), ("uart_setup(10M)", "that rate"),
    ("adc(5)", "from 0 to 4"), ("pin(27, 1), adc(1)", "is an output"),
    ("pin(18, 1), spi_setup(1M)", "one of its pins"),
])
def test_what_is_refused(board, line, words):
    assert words in error(board, line)


def test_levels_and_pulls(board):
    assert [board.value(f"pin({OUT}, {level}), pin({IN})") for level in (1, 0, 1)] == [*"101"]
    assert [board.value(f"input(12, {pull}), pin(12)") for pull in (1, -1, 1)] == [*"101"]


def test_erratum_e9_does_not_hold_a_pin_high(board):
    """The last line turns the input buffer on by hand, to show that the emulator has the fault."""
    released = f"pin({OUT}, 1), pin({IN}), input({OUT}), pin({IN})"
    assert board.value(f"input({IN}, -1), {released}") == "0"
    assert "overflow" in error(board, f"pin({OUT}, 1), 9e999*10")
    assert board.value(f"pin({IN})") == "0"
    assert "E9" in error(board, f"edge({IN}, 1, 0)") and "E9" in error(board, f"pulses({IN})")
    assert board.value(f"edge({OUT}, -1, 0), input({OUT}, -1), {released}") == "0"
    assert board.value(f"input({OUT}, -1), poke32({0x4003a004 + 4 * IN}, 0x40), {released}") == "1"


@pytest.mark.slow
@pytest.mark.parametrize(("way", "before", "seen"), [(1, 0, 1), (1, 1, 0), (-1, 1, 1), (-1, 0, 0),
                                                     (0, 0, 1), (0, 1, 1)])
def test_edge_sees_just_its_own_kind(board, way, before, seen):
    board.value(f"pin({OUT}, {before})")
    assert board.value(f"edge({IN}, {way}, 0.01)") == "0"
    said = board.run(f"edge({IN}, {way}, 5) &", f"sleep(0.05), pin({OUT}, {1 - before});", ":wait")
    assert f"[1] = {seen}" in said


@pytest.mark.parametrize("pin", [2, 15, 21, 28])
def test_pulses_counts_a_pwm_in_each_word_of_the_registers(board, pin):
    count = board.value(f"pwm({pin}, 200, 0.5), a = pulses({pin}), sleep(0.5), pulses({pin}) - a")
    assert int(count) in (100, 101)


@pytest.mark.slow
def test_pulses_warns_if_a_pin_rose_during_a_save(tmp_path):
    with Wired(*storing(tmp_path / "store"), machine=FAST) as board:
        reply = board.ask("pwm(13, 50k, 0.5), pulses(13), save(), pulses(13);")
        assert len(reply) == 1 and "may have been missed" in reply[0]


def test_pulses_keep_up_with_90_kilohertz_and_give_up_on_more(board):
    line = "pwm(13, {}, 0.5), a = pulses(13), t = uptime(), sleep(0.01), n = pulses(13) - a, " \
           "t = uptime() - t, input(13), n/t"
    assert float(board.value(line.format("90k"))) == pytest.approx(90000, rel=0.03)
    assert "too fast" in error(board, line.format("2M"))


def test_jobs_on_both_cores_never_undo_each_others_pins(board):
    board.ask("flip(n) = sum(i, 1, 400, pin(n, i % 2) != pin(n))")
    said = board.run("flip(12) &", "flip(14) &", ":wait")
    assert {"[1] = 0", "[2] = 0"} <= set(said)
    assert board.states(12) == ["high", "low"] * 200


# ---- Safe levels ----

def test_a_kill_leaves_a_pwm_at_its_safe_level_and_lets_go_of_another_pin(board):
    board.run("pin_safe(20, 0), pwm(20, 100, 0.5), pin(14, 1), sleep(inf) &")
    board.poll("pin(14)", lambda reply: reply == ["= 1"])
    board.run(":kill 1")
    assert re.findall(r"pin (\d+ \w+)", board.log.read()) == [
        "20 low", "20 pwm", "14 high", "14 input", "20 low"]


@pytest.mark.slow
@pytest.mark.parametrize("failure", ["crash()", "watchdog(0.02), sleep(inf)"])
def test_a_fatal_trap_or_a_watchdog_makes_pins_safe_while_the_other_core_drives_one(failure):
    """The log does not show a reset, so each last state is the driver's work."""
    with Wired(machine=FAST, elf=crashing(PICO)) as board:
        board.run("pin_safe(20, 0), pwm(14, 1000, 0.5), pin(12, 1)", "while (1) { pin(20, 1) } &")
        board.send(f"while (!pin(20)) {{ }}, {failure}\n")
        board.expect(rb"fatal: illegal|restarted for the watchdog")
        if failure == "crash()":
            board.process.wait(TIMEOUT)
        last = dict(re.findall(r"pin (\d+) (\w+)", board.log.read()))
    assert last == {"20": "low", "14": "input", "12": "input"}


# ---- PWM ----

@pytest.mark.parametrize("hertz", [9, 50, 440, 1000, 25000, 75_000_000])
def test_pwm_makes_the_frequency_that_it_yields(board, hertz):
    made = float(board.value(f"f = pwm(14, {hertz}, 0.5), input(14), pwm(14, 1000, 0), f"))
    _, frequency, _, duty = board.states(14)[0].split()
    assert made == pytest.approx(hertz, rel=0 if CLOCK % hertz == 0 else 2**-16)
    assert (float(frequency), duty) == (pytest.approx(made, abs=0.001), "0.5000")


def test_pwm_reaches_both_extremes(board):
    for duty in (0, 1):
        assert board.value(f"pwm({OUT}, 1000, {duty}), sleep(0.002), edge({IN}, 0, 0.01)") == "0"
        assert board.value(f"pin({IN})") == str(duty)


def test_pins_that_share_a_counter_or_an_output_cannot_disagree(board):
    board.value("pwm(11, 1000, 0.25), pwm(10, 1000, 0.5), pwm(11, 1000, 0.75)")
    assert peek(board, PWM + 5 * 0x14 + 0xc) == 37500 << 16 | 25000
    assert "shares its PWM output" in error(board, "pwm(27, 1000, 0.25)")
    assert "another rate" in error(board, "pwm(10, 500, 0.25)")
    assert "another rate" in error(board, "input(10), pwm(26, 500, 0.25)")
    assert board.value("pin(11, 0), pwm(26, 500, 0.25)") == "500"


# ---- The converter ----

def test_adc_reads_a_pin_the_supply_and_the_thermometer(board):
    step = 3.3 / 4096
    # The thermistor at 25.08 C has 9963 ohms. A pull that was left on would be 0.15 V off.
    assert float(board.value("input(26, -1), adc(0)")) == pytest.approx(
        3.3 * 9963 / 19963, abs=step)
    assert float(board.value("3*adc(3)")) == pytest.approx(5, abs=3 * step)
    assert float(board.value("27 - (adc(4) - 0.706)/0.001721")) == pytest.approx(25.08, abs=0.5)


def test_jobs_on_both_cores_each_get_their_own_channel(board):
    board.ask("spread(n) = { first = adc(n); sum(i, 1, 200, adc(n) != first) }")
    assert {"[1] = 0", "[2] = 0"} <= set(board.run("spread(0) &", "spread(3) &", ":wait"))


# ---- I2C ----

def test_i2c_reads_writes_and_scans(board):
    assert board.value("i2c_read(0x76, 0xD0, 1)") == str(0x60)
    assert board.value("v = [], i2c_read(0x76, 0x88, 26, v), v[0] + 256*v[1]") == "27504"
    assert board.value("i2c_write(0x76, 0xF2, 5, 0xF5, 8), i2c_write(0x76, 0xF2)") == "1"
    assert board.value("i2c_read(0x76, -1, 4) & 0xFF0000FF") == str(0x05000008)
    assert board.value("i2c_write(0x76)") == "0"
    assert re.findall(r" ([0-7][0-9a-f])\b", "".join(board.ask(":i2c"))) == ["76"]


@pytest.mark.parametrize("call", ["write(0x50)", "write(0x50, 1)", "write(0x50, 1, 2, 3)",
                                  "read(0x50, -1, 1)", "read(0x50, 7, 3)"])
def test_i2c_names_a_missing_device_and_goes_on(board, call):
    assert "0x50: no acknowledge of its address" in error(board, f"i2c_{call}")
    assert board.value("i2c_read(0x76, 0xD0, 1)") == str(0x60)


@pytest.mark.parametrize(("hertz", "least_low", "least_high"), [
    (100_000, 4.7e-6, 4.0e-6), (400_000, 1.3e-6, 0.6e-6), (1_000_000, 0.5e-6, 0.26e-6)])
def test_i2c_keeps_the_times_of_the_standard(board, hertz, least_low, least_high):
    """The emulator does not keep the register of spikes, of which 50 ns are 8 cycles."""
    assert board.value(f"i2c_setup({hertz})") == str(hertz)
    high, low = peek(board, I2C0 + 0x1c) + 8 + 7, peek(board, I2C0 + 0x20) + 1
    assert (high + low) * hertz == CLOCK and low / CLOCK >= least_low and high / CLOCK >= least_high


@pytest.mark.parametrize(("pin", "line"), [(AT_SDA, "SDA"), (AT_SCL, "SCL")])
def test_i2c_names_a_stuck_line_and_goes_on_once_it_is_free(board, pin, line):
    assert f"{line} is stuck low" in error(board, f"pin({pin}, 0), i2c_read(0x76, 0xD0, 1)")
    assert board.value("i2c_read(0x76, 0xD0, 1)") == str(0x60)


def start_a_long_read(board):
    """The controller's status shows when it is under way."""
    board.run("i2c_setup(1250)", "v = []", "while (1) { i2c_read(0x76, 0, 5000, v) } &")
    board.poll(f"peek32({I2C0 + 0x70}) & 0x20", lambda reply: reply == ["= 32"])


@pytest.mark.parametrize(("pin", "words"), [(AT_SDA, "arbitration"), (AT_SCL, "SCL is stuck")])
def test_i2c_survives_a_line_that_is_pulled_low_within_a_transfer(board, pin, words):
    start_a_long_read(board)
    assert words in "".join(board.run(f"pin({pin}, 0)", ":wait"))
    assert board.value(f"input({pin}), i2c_read(0x76, 0xD0, 1)") == str(0x60)


def test_a_kill_ends_an_i2c_transfer_with_a_stop(board):
    start_a_long_read(board)
    assert board.run(":kill 1", f"peek32({I2C0 + 0x70}) & 0x20") == ["[1] killed", "= 0"]
    assert board.value("i2c_read(0x76, 0xD0, 1)") == str(0x60)


def test_i2c_clocks_a_device_off_sda(board):
    """The job plays a device that lets go at the third fall of SCL."""
    board.run("i2c_setup(100k)", f"pin({AT_SDA}, 0), sum(i, 1, 3, edge({AT_SCL}, -1)), "
              f"input({AT_SDA}); &")
    board.poll(f"peek32(0xd0000030) >> {AT_SDA} & 1", lambda reply: reply == ["= 1"])
    assert "= 96" in board.ask("i2c_read(0x76, 0xD0, 1)")
    assert board.states(5).count("low") >= 3


def test_jobs_on_both_cores_take_turns_on_i2c(board):
    board.run("i2c_setup(1M)", "same(at, byte) = sum(i, 1, 50, i2c_read(0x76, at, 1) == byte)")
    said = board.run("same(0xD0, 0x60) &", "same(0xA1, 75) &", ":wait")
    assert {"[1] = 50", "[2] = 50"} <= set(said)


# ---- SPI ----

def test_spi_exchanges_bytes_while_its_select_is_low(board):
    assert board.run("v = [1, 0x80, 0xA5]", "spi(17, v)", "v[0]<<16 | v[1]<<8 | v[2]")[-2:] == [
        "= 3", f"= {0x0180a5}"]
    (_, first), (fell, second), (rose, third) = board.changes(17)
    assert (first, second, third) == ("high", "low", "high") and rose - fell >= 24e-6


@pytest.mark.parametrize(("hertz", "mode"), [(2400, 0), (400_000, 1), (4_000_000, 2),
                                             (75_000_000, 3)])
def test_spi_has_the_rate_that_it_yields_and_its_mode(board, hertz, mode):
    made = int(board.value(f"spi_setup({hertz}, {mode})"))
    control, prescaler = peek(board, SPI0), peek(board, SPI0 + 0x10)
    assert 0.98 * hertz < made == CLOCK // (prescaler * (1 + (control >> 8))) <= hertz
    polarity, phase = divmod(mode, 2)
    assert control & 0xff == phase << 7 | polarity << 6 | 8 - 1


def test_a_kill_ends_an_spi_transfer_between_two_bytes(board):
    board.run("spi_setup(2400)", "v = []", "for (i = 0; i < 200; i += 1) { push(v, i) }",
              "while (1) { spi(17, v) } &")
    board.poll(f"peek32({SPI0 + 0xc}) & 0x10", lambda reply: reply == ["= 16"])
    assert board.run(":kill 1", f"peek32({SPI0 + 0xc}) & 0x10") == ["[1] killed", "= 0"]
    assert board.states(17)[-1] == "high"
    assert board.value("v = [7], spi(17, v), v[0]") == "7"


# ---- The second UART ----

@pytest.mark.parametrize(("baud", "parity", "stop_bits", "format_bits"), [
    (300, 0, 1, 0x70), (19200, 1, 1, 0x72), (115200, 2, 2, 0x7e), (3_000_000, 0, 2, 0x78)])
def test_the_uart_has_its_rate_and_parity(board, baud, parity, stop_bits, format_bits):
    made = int(board.value(f"uart_setup({baud}, {parity}, {stop_bits}, 11)"))
    divisor = peek(board, UART1 + 0x24) + peek(board, UART1 + 0x28) / 64
    assert made == round(CLOCK / 16 / divisor) == pytest.approx(baud, rel=0.001)
    assert peek(board, UART1 + 0x2c) == format_bits
    assert board.value('v = [], uart_read(v, 0, 0), uart_write("hi"), uart_read(v, 2, 1), v[1]') \
        == str(ord("i"))
    (rose, _), (fell, _) = board.changes(11)[-2:]
    byte_time = (9 + bool(parity) + stop_bits) / baud
    assert 2 * byte_time - 1e-6 <= fell - rose < 2.3 * byte_time + 100e-6


def test_bytes_that_have_not_interrupted_yet_are_read_or_discarded(board):
    board.run("uart_setup(300)", "v = []")
    assert board.value("uart_read(v, 0, 0), uart_write(1, 2, 3), uart_read(v, 9, 0)") == "3"
    assert board.value("uart_write(4), uart_read(v, 0, 0), uart_read(v, 9, 0.2)") == "0"


def test_the_uarts_late_interrupt_is_no_gap(board):
    """The last three of seven bytes interrupt six bytes' time after the first four."""
    board.run("uart_setup(9600)", "v = []", "uart_read(v, 0, 0)")
    said = board.run("uart_read(v, 99, inf, 0.002) &", 'sleep(0.01), uart_write("1234567");',
                     ":wait")
    assert "[1] = 7" in said


def test_lost_and_damaged_bytes_are_errors(board):
    board.run("uart_setup(1M)", "v = [], uart_read(v, 0, 0)",
              "for (i = 0; i < 256; i += 1) { push(v, i) }")
    assert board.value("uart_write(v), uart_read(v, 256, 1), v[255]") == "255"
    assert "were lost" in error(board, "uart_write(v, 1), uart_read(v, 1, 1)")
    # With its interrupt masked, as during a write to the flash, the FIFO loses a frame's end.
    assert "were lost" in error(
        board, f'poke32({UART1 + 0x38}, 0), uart_write("{"x" * 33}"), uart_read(v, 1, 0)')
    assert "no stop bit" in error(board, f"pin({AT_RX}, 0), uart_read(v, 1, 1)")
    assert board.value("uart_write(9), uart_read(v, 1, 1), v[0]") == "9"
