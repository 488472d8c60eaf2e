"""The pins, the PWMs and the watchdog, against SiFive's RTL, and the options that go with them."""

import re
import subprocess

import pytest
from bare import assemble, run_on_model
from harness import TIMEOUT, model_command, run
from registers import (CAUSE, CLAIM, FALL, FALL_ENABLE, HZ, INPUT_ENABLE, INVERT, IOF_ENABLE,
                       IOF_SELECT, LEVELS, OUTPUT, OUTPUT_ENABLE, POWER_CUT, PULL_UP, RISE,
                       RISE_ENABLE, TICKS, TIME, cycles, listen_to, read, results, run_script,
                       script_command, sleep, until, wait_for, write)

PWM0, PWM1, PWM2 = 0x10015000, 0x10025000, 0x10035000
STICKY, ZERO, DEGLITCH, RUN, ONCE = 1 << 8, 1 << 9, 1 << 10, 1 << 12, 1 << 13
WATCHDOG = 0x10000000
CONFIG, COUNT, SCALED, FEED, KEY, COMPARE = 0, 8, 0x10, 0x18, 0x1c, 0x20


def start_pwm(base, config, compares, pin):
    return [[write(base + COMPARE + 4 * i, value) for i, value in enumerate(compares)],
            write(base, config), write(INPUT_ENABLE, 1 << pin), write(IOF_SELECT, 1 << pin),
            write(IOF_ENABLE, 1 << pin)]


def pin_log(folder, script, *options):
    results(folder, script, f"--pins={folder / 'log'}", *options)
    lines = (folder / "log").read_bytes().decode().split("\n")[:-1]
    return [re.fullmatch(r"(\d+\.\d{6}) pin ([^\r]*)", line).groups() for line in lines]


# With ZERO the count stays at compare 0 for one cycle only, whatever the scale.
@pytest.mark.parametrize(("base", "config", "compares", "pin", "period", "high"), [
    (PWM0, 8, [0, 0x140], 1, 256 << 8, 192 << 8),
    (PWM1, 0, [0, 0, 0xc000], 21, 65536, 16384),
    (PWM1, ZERO | 4, [5000, 1000], 19, 80001, 64001),
    (PWM2, 1 << 19, [0, 0, 0, 0x6000], 13, 65536, 16384),  # centred
    (PWM2, 1 << 25, [0, 10000, 30000], 11, 65536, 20000),  # ganged
])
def test_a_pwm_has_the_period_and_duty_of_the_rtl(tmp_path, base, config, compares, pin, period,
                                                  high):
    edges = [[wait_for(LEVELS, 1 << pin, level << pin), cycles()] for level in (0, 1, 0, 1)]
    script = [start_pwm(base, RUN | config, compares, pin), sleep(3),
              wait_for(LEVELS, 1 << pin, 1 << pin), edges]
    _, rise, fall, next_rise = results(tmp_path, script)
    assert [next_rise - rise, fall - rise] == pytest.approx([period, high], abs=40)
    assert pin_log(tmp_path, [script, write(INVERT, 1 << pin)])[-2][1] == (
        f"{pin} pwm {HZ / period:.3f} Hz {high / period:.4f}")
    assert (tmp_path / "log").read_text().endswith(f" {1 - high / period:.4f}\n")


def test_a_pwm_starts_stopped_with_rubbish_in_its_compares_and_scale(tmp_path):
    for base in (PWM0, PWM1, PWM2):
        count, runs, *rubbish = results(tmp_path, [
            read(base + COUNT), read(base, RUN | ONCE), read(base, 15), read(base + COMPARE + 4)])
        assert count == runs == 0 and all(rubbish)


def test_a_pwm_can_run_once_and_hold_its_result(tmp_path):
    assert results(tmp_path, [
        start_pwm(PWM1, ONCE | STICKY, [1, 60000], 19), read(LEVELS), sleep(1), read(LEVELS),
        read(PWM1, ONCE), read(PWM1 + COUNT)]) == [0, 1 << 19, 0, 0]


@pytest.mark.parametrize(("deglitch", "level"), [(0, 0), (DEGLITCH, 1 << 19)])
def test_deglitch_keeps_an_output_high_to_the_end_of_its_period(tmp_path, deglitch, level):
    assert results(tmp_path, [
        start_pwm(PWM1, RUN | deglitch | 4, [1, 100], 19), sleep(0.01),
        write(PWM1 + COMPARE + 4, 60000), read(LEVELS), sleep(0.06), read(LEVELS)]) == [level, 0]


@pytest.mark.parametrize(("enable", "source"), [(RISE_ENABLE, 8 + 19), (PULL_UP, 44 + 1)])
def test_a_pwm_wakes_the_core_through_its_pin_or_by_itself(tmp_path, enable, source):
    start, end, claimed = results(tmp_path, [
        start_pwm(PWM1, 8, [1, 50000], 19), write(enable, 1 << 19), listen_to(source),
        write(PWM1, RUN | 8), cycles(), sleep(5), cycles(), read(CLAIM)])
    assert end - start == pytest.approx(50000 << 8, abs=200) and claimed == source


def test_a_pwm_interrupts_again_in_the_period_after_its_request_was_completed(tmp_path):
    request = [sleep(5), cycles(), read(CLAIM), sleep(0.3), write(CLAIM, 45)]
    first, _, second, source = results(tmp_path, [
        start_pwm(PWM1, RUN | 8, [1, 50000], 19), listen_to(45), request, request])
    assert second - first == pytest.approx(1 << 24, abs=100) and source == 45


def test_edges_that_nobody_awaits_are_latched_and_take_no_host_time(tmp_path):
    """There are 2.8e12 of them, which no time-out would allow for."""
    pins = 1 << 1 | 1 << 9
    assert results(tmp_path, [
        start_pwm(PWM0, RUN | ZERO, [3, 2], 1), write(INPUT_ENABLE, pins), write(RISE, pins),
        write(FALL, pins), sleep(100000), read(RISE), read(FALL),
    ], "--drive=9=10000000Hz@1", "--cut-after=200000") == [pins, pins]


def test_a_drive_sets_a_pin_and_lets_it_go(tmp_path):
    look = [[until(time), read(LEVELS)] for time in (0.9, 1.1, 2.1, 3.1)]
    assert results(
        tmp_path, [write(INPUT_ENABLE, 3), write(PULL_UP, 1), look],
        "--drive=0=z@3", "--drive=0=0@1", "--drive=1=1@2", "--drive=1=z@3") == [1, 0, 2, 1]


def test_each_fall_of_a_square_wave_interrupts_until_the_wave_is_replaced(tmp_path):
    pin = 1 << 18
    pulse = [until(9), read(TIME), write(FALL, pin), read(CLAIM), write(CLAIM, 26)]
    found = results(tmp_path, [write(INPUT_ENABLE, pin), write(FALL_ENABLE, pin), listen_to(26),
                               [pulse] * 4], "--drive=18=4Hz@1", "--drive=18=0@1.75")
    assert found[0:8:2] == pytest.approx([t * TICKS for t in (1.125, 1.375, 1.625, 9)], abs=1)
    assert found[1:8:2] == [26, 26, 26, 0]


def unlocked(offset, value):
    return [write(WATCHDOG + KEY, 0x51f15e), write(WATCHDOG + offset, value)]


ONE_SECOND_WATCHDOG = [unlocked(COMPARE, TICKS >> 3), unlocked(CONFIG, RUN | 1 << 8 | 3)]


def test_the_log_shows_each_change_of_a_pin_and_a_reset(tmp_path):
    (tmp_path / "log").write_text("0.000000 pin 0 earlier\n")
    log = pin_log(tmp_path, [
        until(1), write(OUTPUT_ENABLE, 1 << 20), until(2), write(OUTPUT, 1 << 20),
        write(OUTPUT, 3 << 20), write(IOF_ENABLE, 3 << 16), ONE_SECOND_WATCHDOG, sleep(5)])
    assert [text for _, text in log] == ["0 earlier", "20 low", "20 high", "20 input"]
    assert [float(time) for time, _ in log] == pytest.approx([0, 1, 2, 3], abs=1e-4)


def test_the_log_goes_to_standard_error_with_crlf(tmp_path):
    command = script_command(tmp_path, write(OUTPUT_ENABLE, 1), "--pins")
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT)
    assert result.stderr.endswith(b" pin 0 low\r\n")


def test_a_fed_watchdog_waits_and_a_starved_one_resets_the_chip_but_not_its_ram(tmp_path):
    """The script is in RAM, and is not copied again."""
    meals = [[sleep(0.75), unlocked(FEED, 0xd09f00d)]] * 3
    before, fed, count, scaled, start, end, after, runs = results(tmp_path, [
        read(CAUSE), ONE_SECOND_WATCHDOG, meals, cycles(), sleep(0.5), read(WATCHDOG + COUNT),
        read(WATCHDOG + SCALED), read(CAUSE), unlocked(FEED, 1), sleep(5), cycles(), read(CAUSE),
        read(WATCHDOG, RUN)])
    assert (before, start, after, runs) == (0, 0, 2 << 8, 0)
    assert [count, scaled] == pytest.approx([TICKS // 2, TICKS // 16], abs=1)
    assert (end - fed) / HZ == pytest.approx(1, abs=0.01)


def test_the_watchdog_can_interrupt_instead_and_its_key_lasts_for_one_write(tmp_path):
    assert results(tmp_path, [
        write(WATCHDOG + KEY, 0x51f15e), read(WATCHDOG + KEY), write(WATCHDOG + COMPARE, 0x18000),
        read(WATCHDOG + KEY), read(WATCHDOG + COMPARE), listen_to(1), until(1),
        unlocked(CONFIG, RUN | ZERO), sleep(5), read(TIME, ~7), read(CLAIM), read(WATCHDOG),
        sleep(0.2501), read(WATCHDOG + COUNT, ~7), read(CAUSE),
    ]) == [1, 0, 0x8000, 2 * TICKS, 1, 1 << 28 | RUN | ZERO, TICKS // 4, 0]
    assert "without its key" in run_script(tmp_path, write(WATCHDOG + FEED, 0xd09f00d)).stderr


@pytest.mark.parametrize("body", ["1: wfi; j 1b", "1: j 1b"])
@pytest.mark.parametrize("hurry", [True, False])
def test_the_power_is_cut_on_time_whether_the_core_is_idle_or_busy(tmp_path, body, hurry):
    result = run(model_command(assemble(tmp_path, body), "--cut-after=0.125", "--summary",
                               *["--hurry"] * hurry))
    assert result.returncode == POWER_CUT
    assert int(re.search(r"cycles\t(\d+)", result.stderr)[1]) == pytest.approx(13.8e6 / 8, abs=20)


@pytest.mark.parametrize(("options", "message"), [
    ("--attach=flash,bme28", "not 'bme28'"), ("--attach=flash,", "not ''"),
    ("--attach=rooms", "not 'rooms'"), ("--fault=fire@1", "or silence, not 'fire'"),
    ("--fault=nack", "KIND@START"), ("--fault=sda@-1", "KIND@START"),
    ("--fault=sda@1+", "KIND@START"), ("--fault=sda@1+0", "last no time"),
    ("--fault=sda@1 " * 65, "at most 64"), ("--drive=32=1@0", "a pin from 0 to 31"),
    ("--drive=1=2@0", "a level of"), ("--drive=1=0Hz@0", "a level of"),
    ("--drive=1=1", "PIN=LEVEL@SECONDS"), ("--drive=1=1@nan", "a time from"),
    ("--cut-after=1s", "takes seconds"), ("--cut-after=1e7", "takes seconds"),
    ("--uart-fd=1", "from 3 up"), ("--uart-fd=9", "not open"),
    ("--uart-fd=9 --attach=meter", "cannot go with the meter"), ("--pins=/", "cannot write to"),
])
def test_a_bad_option_is_named(tmp_path, options, message):
    result = run_on_model(tmp_path, "", *options.split())
    assert result.returncode == 2 and message in result.stderr
