"""The examples' thermostat and logger on the HiFive1's model, with nobody at the console; and a
power cut at each step of the journal's work. `make soak` gives the day its full length, and tries
every step."""

import os
import re
from decimal import Decimal

import pytest
from harness import MODEL, ROOT
from store.flash_image import Flash
from store.journal_image import Entry, build_journal, read_events, read_records, store_with
from unattended.left_alone import HEATER, POWER_CUT, leave, rows, times

IS_FULL = "SOAK_SECONDS" in os.environ
# The time between power cuts.
SPAN = int(os.environ.get("SOAK_SECONDS", 800)) // 4
FAULTS = ["nack", "skip", "sda", "scl", "arbitration"]
FAULT_SECONDS = 12
# In the second span, pin 18 makes the thermostat's reading hang.
HANG_AT = 85
HANG = ":patch celsius() = { if (pin(18)) { sleep(1e6) }; orig() }"
# The thermostat's period and watchdog, and time for a reading that fails.
PERIOD, WATCHDOG, SLACK = 2, 10, 0.2


def install(flash):
    program = [line for name in ("thermostat", "logger")
               for line in (ROOT / f"examples/{name}.calc").read_text().splitlines()
               if not line.endswith("&")]
    stay = leave(flash, ":batch script", *program, HANG, ":autostart input(18); thermostat()",
                 ":autostart logger(60)", ":save")
    assert "saved" in stay.lines and not any("error" in line for line in stay.lines), stay.lines


def faults_in(span):
    """Each kind and its start. All cover a whole minute, and so one of the logger's readings."""
    starts = range(55, SPAN - FAULT_SECONDS, max(2, SPAN // 600) * 60)
    return [(FAULTS[(2 * span + n) % len(FAULTS)], start) for n, start in enumerate(starts)]


def is_heating(stay, start, end):
    changes = [(time, state) for time, pin, state in stay.pins if pin == HEATER]
    earlier = [state for time, state in changes if time <= start]
    return "high" in earlier[-1:] + [state for time, state in changes if start < time < end]


def test_a_day_with_nobody_there(tmp_path):
    flash = Flash(tmp_path, MODEL)
    install(flash)
    power_on = "boot after power-on, or the reset button"
    events, readings = [power_on], []  # a reading is its boot, its minute, and whether it fails
    for span in range(4):
        faults = faults_in(span)
        hang = [f"--drive=18=1@{HANG_AT}", f"--drive=18=0@{HANG_AT + PERIOD}"] if span == 1 else []
        stay = leave(flash, seconds=SPAN + 30, options=[
            "--attach=room", *hang,
            *(f"--fault={kind}@{start}+{FAULT_SECONDS}" for kind, start in faults)])
        assert not re.search(rb"error|fatal", stay.output)
        assert is_heating(stay, 50, 55)
        for kind, start in faults:
            assert not is_heating(stay, start + PERIOD + SLACK, start + FAULT_SECONDS), kind

        restarts = times(stay, "input")
        assert len(restarts) == (1 if hang else 0)
        for restart in restarts:
            assert is_heating(stay, HANG_AT, HANG_AT) and restart < HANG_AT + PERIOD + WATCHDOG
            assert not is_heating(stay, restart - 0.0005, restart + 1)
            assert is_heating(stay, restart, restart + 5)
        for booted, ended in zip([0, *restarts], [*restarts, SPAN + 30]):
            events.append("boot after the watchdog of job 1" if booted else power_on)
            readings += [
                (len(events), minute,
                 any(0 < booted + 60 * minute - start < FAULT_SECONDS for _, start in faults))
                for minute in range(1, int(ended - booted) // 60 + 1)]

    lines = leave(flash, ":batch on", ":kill all", ":records", ":events", seconds=59).lines
    table = rows(line for line in lines if re.match(r"\d+,", line))
    records = table[:-len(events) - 1]
    assert [(row.serial, row.boot, row.fields) for row in table[len(records):]] == [
        (boot, boot, [text]) for boot, text in enumerate([*events, power_on], 1)]
    assert [row.serial for row in records] == list(range(1, len(readings) + 1))
    assert [(row.boot, row.uptime // 60, row.fields[0] == "nan") for row in records] == readings
    for row in records:
        # The room starts at 15 degrees after a cut, and takes under six minutes to warm up.
        coldest = Decimal("20.6") if row.uptime > 400 else 15
        assert row.uptime % 60 < 1
        assert row.fields[0] == "nan" or coldest < Decimal(row.fields[0]) < Decimal("21.4")
    print(f"{len(records)} records, {sum(fails for *_, fails in readings)} of them failed readings")


# The ring is full, and the newest sector has room for one record more.
OLD = [Entry(n, 1, n, 0, [n, -n]) for n in range(1, 160 * 94)]
FIRST = len(OLD) + 1
# A pin shows each confirmation at once, which the serial line would not.
APPEND = f"for (n = {FIRST}; n < {FIRST + 3}; n += 1) {{ record(n, -n); pin(20, n%2) }}"


def after_each_cut(folder, *lines):
    """Yields the stay that was cut, and the serial numbers that the next boot finds."""
    region = store_with(build_journal(OLD))
    steps = leave(Flash(folder, MODEL, region), *lines).steps
    print(f"{steps} steps")
    for step in range(1, steps + 1) if IS_FULL else range(steps, 0, -(steps // 6)):
        flash = Flash(folder, MODEL, region)
        cut = leave(flash, *lines, options=[f"--cut-at={step}"])
        assert cut.status == POWER_CUT
        shown = leave(flash, ":batch on", "record(0, 0)", f":records from {FIRST - 5}").lines
        *found, fresh = read_records(flash.read_journal())
        assert fresh.content == [0, 0] and fresh.serial >= FIRST + len(cut.pins), step
        assert all(record.content == [record.serial, -record.serial] for record in found), step
        assert [row.serial for row in rows(line for line in shown if re.match(r"\d+,", line))] == [
            record.serial for record in [*found, fresh] if record.serial >= FIRST - 5], step
        assert read_events(flash.read_journal())[-1].boot == fresh.boot, step
        yield cut, [record.serial for record in found]


@pytest.mark.slow
def test_a_cut_while_appending(tmp_path):
    for cut, found in after_each_cut(tmp_path, APPEND):
        assert found[-1] - len(OLD) - len(cut.pins) in (0, 1)
        assert found == list(range(found[0], found[-1] + 1)) and len(found) >= 14400


@pytest.mark.slow
def test_a_cut_while_erasing(tmp_path):
    for _, found in after_each_cut(tmp_path, ":records erase"):
        assert found == [] or (found == list(range(found[0], FIRST)) and len(found) >= 14400)
