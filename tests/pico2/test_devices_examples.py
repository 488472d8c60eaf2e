"""The examples that use devices, as they are, on the emulated Pico 2."""

import pytest

from devices.bench_top import Wired, compensated, error
from harness import PICO


def pico(*parts):
    return Wired(*[f"--attach={part}" for part in parts], machine=f"{PICO}-fast")


@pytest.mark.slow
def test_blink_and_fade():
    with pico() as board:
        assert board.paste("examples/blink.calc") == []
        changes = board.changes(25)
    blinks, fade = changes[1:7], [float(state.split()[-1]) for _, state in changes[7:-1]]
    assert [state for _, state in blinks] == ["high", "low"] * 3
    assert changes[0][1] == changes[-1][1] == "low"
    assert [time - blinks[0][0] for time, _ in blinks] == pytest.approx(
        [0.25 * i for i in range(6)], abs=0.002)
    assert fade == pytest.approx([(1 - abs(i) / 20)**2 for i in range(-20, 21)], abs=1e-4)


@pytest.mark.slow
def test_the_alarm():
    with pico() as board:
        said = board.paste("examples/alarm.calc")
    assert [line for line in said if ": " in line] == [
        "alarm: 26.5 is above 25.0", "clear: 26.5 is below 28.0"]


@pytest.mark.slow
def test_the_bme280_gives_the_data_sheets_results():
    celsius, pascals, humidity = compensated()
    with pico("bme280") as board:
        assert board.paste("examples/bme280.calc") == [
            f"{celsius:.2f} C, {pascals / 100:.2f} hPa, {humidity:.1f} %"]


@pytest.mark.slow
def test_the_modbus_master_reads_the_meter():
    with pico("meter") as board:
        assert board.paste("examples/modbus.calc") == ["230.5 V, 4.25 A, 979.6 W"]
        assert error(board, "read_float(1, 100)") == "the unit refuses with exception 2"
        assert error(board, "read_float(2, 0)") == "no reply from unit 2"


@pytest.mark.slow
def test_the_thermostat_heats_the_room_and_is_left_off_when_it_is_killed():
    """The room starts at 15 C, and gains 0.05 C between two readings."""
    with pico("room") as board:
        board.paste("examples/thermostat.calc")
        board.value("while (!pin(20)) { sleep(0.1) }, wanted = celsius(), "
                    "while (pin(20)) { sleep(0.1) }, 0")
        assert 0.2 < float(board.value("celsius() - wanted")) < 0.35
        board.value("wanted = 99, while (!pin(20)) { sleep(0.1) }, 0")
        board.run(":kill 1")
        assert board.states(20) == ["low", "high", "low", "high", "low"]


@pytest.mark.slow
def test_the_thermistor_is_read_by_the_adc():
    """The air has 25.08 C, where the example's made-up readings would give 30.9."""
    with pico("thermistor") as board:
        assert board.paste("examples/thermistor.calc")[0] == "median 25.1 C, mean 25.1 C"
