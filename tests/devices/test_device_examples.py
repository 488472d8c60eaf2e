"""The examples that use devices, on the model of the HiFive1, each with a job to spare."""

import math

import pytest

from apps.outside import attempt, copy_out
from bench_top import Wired, compensated, error


def has_a_job_to_spare(board):
    return board.run("2 + 2 &", "sleep(0.1)")[1].endswith("] = 4")


def test_blink_and_fade():
    with Wired() as board:
        assert board.paste("examples/blink.calc") == [] and has_a_job_to_spare(board)
        changes = board.changes(19)
    blinks, fade = changes[1:7], [float(state.split()[-1]) for _, state in changes[7:-1]]
    assert [state for _, state in blinks] == ["low", "high"] * 3 and changes[-1][1] == "high"
    assert [time - blinks[0][0] for time, _ in blinks] == pytest.approx(
        [0.25 * i for i in range(6)], abs=0.002)
    assert fade == pytest.approx([1 - (1 - abs(i) / 20)**2 for i in range(-20, 21)], abs=1e-4)


def test_the_bme280_gives_the_data_sheets_results():
    celsius, pascals, humidity = compensated()
    with Wired("--attach=bme280", "--fault=skip@9+3") as board:
        assert board.paste("examples/bme280.calc") == [
            f"{celsius:.2f} C, {pascals / 100:.2f} hPa, {humidity:.1f} %"]
        assert board.value("celsius(raw)") == "25.08"
        assert float(board.value("pascals(raw)")) == pytest.approx(pascals, abs=0.05)
        assert float(board.value("humidity(raw)")) == pytest.approx(humidity, abs=0.01)
        assert board.run("celsius(measure()) &", ":wait") == ["[1] started", "[1] = 25.08"]
        board.wait_until(9.1)
        assert "has not measured" in error(board, "measure()")


@pytest.mark.slow
def test_the_thermostat_holds_the_room():
    with Wired("--attach=room") as board:
        board.paste("examples/thermostat.calc")
        assert has_a_job_to_spare(board)
        for wanted in (21, 18):
            board.value(f"wanted = {wanted}, sleep(360), low = 99, high = 0")
            board.value("for (n = 0; n < 40 && every(3); n += 1) { low = min(low, celsius()); "
                        "high = max(high, celsius()) }")
            assert wanted - 0.35 < float(board.value("low")) < wanted - 0.1
            assert wanted + 0.1 < float(board.value("high")) < wanted + 0.35


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["nack", "sda", "scl", "arbitration", "skip"])
def test_a_sensor_that_fails_turns_the_heater_off_until_it_is_back(fault):
    with Wired("--attach=room", f"--fault={fault}@101+50") as board:
        board.paste("examples/thermostat.calc")
        board.value("while (uptime() < 160) { sleep(1) }")
        changes = board.changes(20)
    assert [state for _, state in changes[:4]] == ["low", "high", "low", "high"]
    assert [math.floor(time) for time, _ in changes[2:4]] == [102, 152]


def test_a_killed_thermostat_leaves_the_heater_off():
    with Wired("--attach=room") as board:
        board.paste("examples/thermostat.calc")
        board.value("wanted = 99, sleep(5)")
        assert board.states(20)[-1] == "high"
        board.run(":kill 1", "sleep(60)")
        assert board.states(20) == ["low"]


@pytest.mark.slow
def test_the_modbus_master_reads_the_meter_and_names_what_goes_wrong():
    with Wired("--attach=meter", "--fault=noise@10+2", "--fault=silence@15+2") as board:
        assert board.paste("examples/modbus.calc") == ["230.5 V, 4.25 A, 979.6 W"]
        assert error(board, "read_float(1, 100)") == "the unit refuses with exception 2"
        assert error(board, "read_float(2, 0)") == "no reply from unit 2"
        board.wait_until(10.1)
        assert error(board, "read_float(1, 0)") == "a damaged reply"
        board.wait_until(15.1)
        assert error(board, "read_float(1, 0)") == "no reply from unit 1"
        board.wait_until(20)
        board.ask("while (1) { sin(2) } &")
        assert board.run("sum(i, 1, 20, read_float(1, 12)) &", ":wait 2")[-1] == "[2] = 19592.5"


def test_the_modbus_master_leaves_the_line_quiet_between_frames():
    with Wired("--attach=meter") as board:
        board.paste("examples/modbus.calc")
        _, _, (sent, _), (again, _), *_ = board.changes(11)
    # The meter replies after 10 ms, with 9 characters. Modbus then asks for a silence of 3.5.
    assert again - sent > 0.010 + (9 + 3.5) * 10 / 9600


@pytest.mark.slow
def test_an_application_uses_the_drivers_and_takes_text_and_lists(tmp_path):
    folder = copy_out("examples/sampler_app", tmp_path)
    built = attempt(folder, "BOARD=hifive1")
    assert built.returncode == 0, built.stderr
    with Wired("--attach=bme280", elf=folder / "build/hifive1/sampler_app.elf") as board:
        assert board.value("sleep(1), mean(samples)") == str(519888 >> 4)
        assert board.value("sum(i, 1, 300, i2c_read(0x76, 0xD0, 1))") == str(300 * 0x60)
        assert error(board, "pin(22, 1)") == "pin 22 is in use by the application"
        assert board.states(22) == ["low", "high"]
        # The usual example of an NMEA sentence ends in *28.
        assert board.value('xor_sum("GPGLL,5300.97914,N,00259.98174,E,125926,A")') == str(0x28)
        assert board.value("v = [1, 2, 4], xor_sum(v)") == "7"
        assert "name of a list" in error(board, "xor_sum(1)")
        assert "whole numbers" in error(board, "v = [-1], xor_sum(v)")
    with Wired("--attach=bme280", "--fault=skip@0",
               elf=folder / "build/hifive1/sampler_app.elf") as board:
        assert board.value("sleep(1), samples[0]") == "nan" and board.states(22) == ["low"]


def test_the_examples_in_the_help_work():
    with Wired("--attach=bme280,flash") as board:
        names = [row.split("(")[0] for row in board.ask(":help devices") if "(" in row[:12]]
        assert len(names) == 15
        for name in names:
            reply = board.ask(board.ask(f":help {name}")[2].removeprefix("  Example: "))
            assert reply[0].startswith("error: adc" if name == "adc" else "= "), (name, reply)
