"""I2C and SPI at the console, against the model's BME280 and flash."""

import re
import struct

import pytest

from bench_top import Wired, error

# From the worked example in the BMP280's data sheet.
CALIBRATION = struct.pack("<HhhHhhhhhhhh", 27504, 26435, -1000, 36477, -10685, 3024, 2855, 140, -7,
                          15500, -14600, 6000)
ID = "i2c_read(0x76, 0xD0, 1)"
FLASH_ID = "v = [0x9F, 0, 0, 0], spi(2, v), v[1]<<16 | v[2]<<8 | v[3]"


@pytest.fixture
def board():
    with Wired("--attach=bme280,flash") as booted:
        yield booted


def elements(board, name):
    return bytes(int(board.value(f"{name}[{i}]")) for i in range(int(board.value(f"len({name})"))))


# ---- I2C ----


def test_registers_are_read_as_a_number_or_into_a_list(board):
    assert board.value(ID) == "96"
    assert int(board.value("i2c_read(0x76, 0x88, 8)")) == int.from_bytes(CALIBRATION[:8], "big")
    assert board.value("v = [9], i2c_read(0x76, 0x88, 24, v)") == "24"
    assert elements(board, "v") == CALIBRATION
    assert int(board.value("i2c_write(0x76, 0x89), i2c_read(0x76, -1, 1)")) == CALIBRATION[1]


def test_bytes_and_lists_are_written(board):
    assert board.value("v = [0xF5, 0xA0], i2c_write(0x76, 0xF2, 3, v)") == "4"
    assert board.value("i2c_read(0x76, 0xF2, 1) << 8 | i2c_read(0x76, 0xF5, 1)") == str(0x3A0)


@pytest.mark.parametrize("hertz", [10000, 100000, 400000])
def test_the_rate_is_kept(board, hertz):
    true = int(board.value(f"v = [], i2c_setup({hertz})"))
    taken = float(board.value("t = uptime(), i2c_read(0x76, 0x88, 24, v), uptime() - t"))
    assert 0.99 * hertz < true <= hertz and 27 * 9 / true < taken < 27 * 9 / true * 1.4 + 0.002


def test_a_scan_looks_as_i2cdetects_does(board):
    rows = board.ask(":i2c")
    assert rows[0] == "     0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f"
    assert rows[1] == "00:" + "   " * 8 + " --" * 8 and rows[2] == "10:" + " --" * 16
    assert rows[8:] == ["70: -- -- -- -- -- -- 76 --"]


@pytest.mark.parametrize(("line", "message"), [
    ("i2c_read(0x77, 0, 1)", "I2C device 0x77: no acknowledge of its address"),
    ("i2c_read(0xEC, 0, 1)", "an address of 7 bits"), ("i2c_read(0x76, 0, 9)", "without a list"),
    ("i2c_read(0x76, 0, 9, 5)", "must be the name of a list"), ("i2c_setup(2M)", "that rate"),
    ("v = [], i2c_read(0x76, 0, 9999, v)", "out of memory"),
    ("i2c_write(0x76, 0xF5, 0xA0, 256)", "not 256"), ("i2c_write(0x76, 0xF5, 0xA0, nan)", "nan"),
    ("v = [0xF5, 0xA0, 0.5], i2c_write(0x76, v)", "0.5"),
])
def test_a_refused_transfer_sends_nothing_and_leaves_the_bus_working(board, line, message):
    assert message in error(board, line)
    assert board.value("i2c_read(0x76, 0xF5, 1)") == "0" and board.value(ID) == "96"


@pytest.mark.parametrize(("fault", "message"), [
    ("nack", "no acknowledge"), ("sda", "SDA is stuck low"), ("scl", "SCL is stuck low"),
    ("arbitration", "arbitration was lost"),
])
def test_a_fault_is_named_and_the_bus_works_afterwards(fault, message):
    with Wired("--attach=bme280", f"--fault={fault}@1+5") as board:
        assert board.value(ID) == "96"
        board.wait_until(1.1)
        for _ in range(2):
            reason = error(board, ID)
            assert reason.startswith("I2C device 0x76: ") and message in reason
        board.wait_until(6.1)
        assert board.value(ID) == "96"


# The fault begins at each of several bits of a read. I2C has no checksum, so a glitch on a line may
# go unseen.
@pytest.mark.slow
@pytest.mark.parametrize("fault", ["nack", "sda", "scl", "arbitration", "jam"])
@pytest.mark.parametrize("lasts", [0.003, 1])
def test_a_fault_in_the_middle_of_a_transfer_never_outlasts_its_cause(fault, lasts):
    starts = [6 * turn + 0.0002 + turn * 0.000171 for turn in range(1, 13)]
    length = "" if fault == "jam" else f"+{lasts}"
    with Wired("--attach=bme280", *(f"--fault={fault}@{at:.6f}{length}" for at in starts)) as board:
        board.ask("v = [];")
        for turn in range(1, 13):
            reply = board.ask(f"sleep({6 * turn} - uptime()), i2c_read(0x76, 0x88, 24, v)")
            if reply == ["= 24"] and fault in ("nack", "arbitration"):
                assert elements(board, "v") == CALIBRATION
            else:
                assert reply == ["= 24"] or reply[0].startswith("error: I2C device 0x76: "), reply
            board.wait_until(6 * turn + 3)
            assert board.value(ID) == "96"


def test_a_device_that_was_left_holding_sda_is_clocked_free():
    with Wired("--attach=bme280", "--fault=jam@1") as board:
        board.value(ID)
        board.wait_until(1.1)
        assert board.value(ID) == "96"


def test_a_scan_names_a_stuck_line():
    with Wired("--fault=sda@0") as board:
        assert "SDA is stuck low" in error(board, ":i2c")


# ---- SPI ----


def test_a_flash_is_written_and_read_back(board):
    assert int(board.value(FLASH_ID)) == 0xEF4014
    board.value("v = [6], spi(2, v), v = [2, 0, 1, 0, 0x12, 0xC4], spi(2, v), sleep(0.01)")
    assert board.value("v = [3, 0, 1, 0, 0, 0, 0], spi(2, v)") == "7"
    assert elements(board, "v")[4:] == b"\x12\xc4\xff"
    assert board.states(2) == ["high", "low"] * 4 + ["high"]


def test_the_mode_and_the_rate_are_set(board):
    assert board.value("spi_setup(3M, 3)") == str(128000000 // 43)
    assert int(board.value(FLASH_ID)) == 0xEF4014
    board.value("spi_setup(100k, 1)")
    assert int(board.value(FLASH_ID)) != 0xEF4014
    (low, _), (high, _) = board.changes(2)[-2:]
    assert 32 / 100000 < high - low < 2 * 32 / 100000


@pytest.mark.parametrize(("line", "message"), [
    ("spi(16, v)", "in use by the console"), ("spi(5, v)", "pin 5 is in use by SPI"),
    ("spi(7, v)", "no such pin"), ("spi(2, 1)", "must be the name of a list"),
    ("push(v, -1), spi(2, v)", "not -1"), ("spi_setup(1k)", "that rate"),
    ("spi_setup(1M, 4)", "a mode must be"),
])
def test_a_refused_exchange_selects_nothing(board, line, message):
    assert message in error(board, f"v = [6], {line}") and "low" not in board.states(2)
    assert int(board.value(FLASH_ID)) == 0xEF4014


# ---- Both ----


@pytest.mark.parametrize(("use", "setup", "pin", "name"), [
    (ID, "i2c_setup", 12, "I2C"), (FLASH_ID, "spi_setup", 5, "SPI"),
    ("uart_write(1)", "uart_setup", 23, "the UART"),
])
def test_a_bus_and_a_pin_exclude_each_other(board, use, setup, pin, name):
    board.value(f"pin({pin}, 0)")
    assert "one of its pins is in use" in error(board, use)
    board.value(f"input({pin}), {use}")
    assert error(board, f"pin({pin}, 0)") == f"pin {pin} is in use by {name}"
    assert any(row.startswith(f"{pin:3} ") and row.endswith(name) for row in board.ask(":pins"))
    assert board.value(f"{setup}(0), pin({pin}, 1)") == "1"


@pytest.mark.slow
def test_the_transfers_of_two_jobs_never_mix(board):
    first, second = (int.from_bytes(CALIBRATION[at:at + 8], "big") for at in (0, 8))
    board.ask("wrong(register, n) = sum(i, 1, 150, i2c_read(0x76, register, 8) != n)")
    board.run("v = [0, 0];", f"v[0] = wrong(0x88, {first}) + 1; &",
              f"v[1] = wrong(0x90, {second}) + 1; &")
    assert board.run("wrong(0x88, 1)", ":wait", "v") == ["= 150", "= [1, 1]"]


def test_the_exchanges_of_two_jobs_never_mix(board):
    board.run("spi_setup(40k); a = []; b = []; v = [0, 0];",
              "id(w) = { while (len(w)) { pop(w) }; push(w, 0x9F); push(w, 0); spi(2, w); w[1] }",
              "v[0] = sum(i, 1, 200, id(a) == 0xEF); &", "v[1] = sum(i, 1, 200, id(b) == 0xEF); &",
              ":wait")
    assert board.ask("v") == ["= [200, 200]"]


SLOW = {
    "i2c": ("i2c_setup(2k)", "i2c_read(0x76, 0x88, 24, w)", ID, 0x60),
    "spi": ("spi_setup(40k), while (len(w) < 60) { push(w, 0) }", "spi(2, w)", FLASH_ID, 0xEF4014),
}


@pytest.mark.slow
@pytest.mark.parametrize("command", [":kill 1", ":pause 1"])
@pytest.mark.parametrize("bus", SLOW)
def test_a_job_that_is_stopped_in_mid_transfer_leaves_the_bus_free(board, bus, command):
    setup, transfer, probe, answer = SLOW[bus]
    board.value(f"w = [], {setup}")
    for turn in range(6):
        board.run(f"while (1) {{ {transfer} }} &", f"sleep({0.003 + 0.013 * turn})", command)
        assert int(board.value(probe)) == answer
        board.ask(":kill 1")
    assert bus == "i2c" or board.states(2)[-1] == "high"


# The sensor answers with the top bit of 0x60, so it holds SDA low and no stop can be made. Unless
# that byte is read, the bus is freed only after a time-out, by clocks that the GPIO makes.
def test_a_read_that_is_killed_during_its_address_ends_with_a_stop(board):
    board.value("i2c_setup(800), i2c_write(0x76, 0xD0)")
    board.run("i2c_read(0x76, -1, 1) &", "sleep(0.002)", ":kill 1")
    assert board.value(ID) == "96" and "low" not in board.states(13)


def test_a_transfer_sleeps_and_ctrl_c_ends_it(board):
    board.send("v = [], i2c_setup(800), print(7), while (1) { i2c_read(0x76, 0x88, 200, v) }\n")
    board.expect(rb"7\r\n")
    board.send("\x03")
    assert board.reply() == ["error: interrupted"] and board.value(ID) == "96"
    # Nearly all of the 2.3 s that this takes is left to others.
    board.run("i2c_read(0x76, 0x88, 200, v), sleep(inf) &", "sleep(3)")
    assert float(re.search(r"cpu (\S+) s", board.ask(":jobs")[0])[1]) < 0.4
