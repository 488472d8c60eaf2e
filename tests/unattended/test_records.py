"""record(), :records and :events at the console."""

import os
import random
import re
import signal
import time
from pathlib import Path

import pytest
from harness import MODEL
from left_alone import PADDING, leave, rows, texts, times
from store.flash_image import SECTOR, Flash, build
from store.journal_image import (EVENTS_START, Entry, build_journal, read_events, read_records,
                                 store_with)

POWER_ON = "boot after power-on, or the reset button"
IN_A_SECTOR = (SECTOR - 26) // 43  # records of two numbers


@pytest.fixture
def virt(tmp_path):
    return Flash(tmp_path, "virt-smp")


def holding(folder, machine, count):
    records = [Entry(n, 1, 60000 * n, 0, [n, -n]) for n in range(1, count + 1)]
    return Flash(folder, machine, store_with(build_journal(records)))


def serials(console, line):
    return [row.serial for row in rows(console.ask(line))]


def test_a_whole_number_of_twenty_digits_is_printed_in_full(virt):
    with virt.boot() as console:
        console.ask("record(0xffffffffffffffff, -12345678901234567891)")
        assert console.ask(":records")[0].endswith(f",{2**64 - 1},-12345678901234567891")


@pytest.mark.parametrize("machine", ["virt", "hifive1"])
def test_the_form_of_the_csv_owes_nothing_to_the_display_settings(tmp_path, machine):
    journal = build_journal(
        [Entry(7, 2, 1005, 0, ["19.99", -1, 255]),
         Entry(8, 3, 86400000 * 60, 1798618500, ["nan", "-inf", "1e40", "9999999999999999999"])],
        [Entry(5, 3, 20, 1798618500, 'say "hi", größe'), Entry(6, 3, 21, 0, "a\nb\033[2J\x11")])
    with Flash(tmp_path, machine, store_with(journal)).boot() as console:
        console.run(":base 16", ":digits 2", ":fix 1")
        assert console.run(":records", ":events from 5")[:4] == [
            "7,2,1.005,,19.99,-1,255",
            "8,3,5184000.000,2026-12-30T08:15:00Z,nan,-inf,1e40,9999999999999999999",
            '5,3,0.020,2026-12-30T08:15:00Z,"say ""hi"", größe"', '6,3,0.021,,"a b?[2J?"']


@pytest.mark.parametrize("machine", ["virt-smp", "unleashed-smp", MODEL])
def test_records_come_back_and_each_boot_has_its_number(tmp_path, machine):
    flash = Flash(tmp_path, machine)
    for line in ("record(1/3)", "record(1, 2, 3, 4, 5, 6, 7, -8.5) &"):
        with flash.boot() as console:
            console.run(line, ":wait")
    with flash.boot() as console:
        assert [(row.serial, row.boot, row.fields) for row in rows(console.ask(":records"))] == [
            (1, 1, ["0.3333333333333333"]), (2, 2, [*"1234567", "-8.5"])]
        assert [(row.boot, row.fields) for row in rows(console.ask(":events"))] == [
            (boot, [POWER_ON]) for boot in (1, 2, 3)]


def test_choosing_and_erasing(tmp_path):
    with holding(tmp_path, "virt", 200).boot() as console:
        everything = list(range(1, 201))
        for words, expected in [("", everything), ("2", [199, 200]), ("0", []), ("999", everything),
                                ("from 198", [198, 199, 200]), ("from 0", everything),
                                ("from 201", []), ("4294967295", everything)]:
            assert serials(console, f":records {words}") == expected, words
        for line in (":records -1", ":records from", ":records 1 2", ":records from 1 2",
                     ":records all", ":records erase now", ":records 1.5", ":events erase"):
            assert console.ask(line)[0].startswith("error: usage"), line
        for line in ("record()", "record(1, 2, 3, 4, 5, 6, 7, 8, 9)", 'record("a")'):
            assert console.ask(line)[0].startswith("error"), line
        assert console.run(":records erase", ":records", "record(5)") == ["erased", "= 0"]
        assert serials(console, ":records") == [201] and texts(console.ask(":events")) == [POWER_ON]


def test_a_failed_script_cannot_erase_the_records(tmp_path):
    with holding(tmp_path, "virt", 3).boot() as console:
        assert "has failed" in console.run(":batch script", "1", "typo", ":records erase")[-1]
        assert serials(console, ":records") == [1, 2, 3]


@pytest.mark.slow
def test_a_busy_logger_turns_the_ring_keeps_ten_days_and_spares_the_events(tmp_path):
    count = 159 * IN_A_SECTOR - 50
    with holding(tmp_path, "virt", count).boot() as console:
        console.run('fail("early") &', ":wait")
        console.ask(f"for (n = {count + 1}; n <= {count + 210}; n += 1) {{ record(n, -n) }}")
        kept = rows(console.ask(":records"))
        first, count = kept[0].serial, count + 210
        assert 1 < first <= count - 10 * 24 * 60 + 1
        assert [(row.serial, row.fields) for row in kept] == [
            (n, [str(n), str(-n)]) for n in range(first, count + 1)]
        assert texts(console.ask(":events")) == [POWER_ON, "job 1 failed: early"]
        capacity, used = console.limits()["record bytes"]
        assert 43 * len(kept) <= used <= capacity < used + SECTOR


def test_limits_shows_the_use(virt):
    with virt.boot() as console:
        assert [console.limits()[name][1] for name in ("record bytes", "event bytes")] == [0, 0]
        console.ask("record(1, 2)")
        before = console.limits()["record bytes"][1]
        console.ask("record(1, 2)")
        assert console.limits()["record bytes"][1] == before + 43


def test_trying_the_firmware_writes_no_flash(tmp_path):
    stay = leave(Flash(tmp_path, MODEL), "x = 1", "fail(1) &", ":wait", ":records", ":events",
                 ":limits", ":records erase", ":date 2026-12-30T08:15:00Z", ":reset", *PADDING,
                 "watchdog(0.001); while (1) { }")
    assert stay.output.count(b"Type :help") == 3 and stay.steps == 0


def test_the_save_and_an_applications_record_are_spared(tmp_path):
    theirs = build("x = 5\n").ljust(64 * SECTOR, b"\xff") + build("an application's own")
    flash = Flash(tmp_path, "virt", theirs)
    with flash.boot() as console:
        console.run("for (i = 0; i < 200; i += 1) { record(i, x) }", ":records erase", "record(x)")
        assert flash.read() == theirs.ljust(EVENTS_START, b"\xff")
        console.run(":save", ":erase")
    assert [record.content for record in read_records(flash.read_journal())] == [[5]]


def test_a_failure_is_an_event_and_its_text_stays_one_field(virt):
    with virt.boot() as console:
        console.run(":save", "sleep(1e6) &", ":kill 1", "fail(1)", "1/0 &", ":wait")
        for text in (r'=1+1,\"x\",', "é" * 200):
            console.run(f'fail("{text}") &', ":wait")
        console.run("peek32(0x18000000) &", ":wait")
        boot, formula, long, trap = texts(console.ask(":events"))
    assert (boot, formula) == (POWER_ON, 'job 1 failed: =1+1,"x",')
    assert re.fullmatch(r"job 1 failed: é+(\.\.\.)?", long) and "0x18000000" in trap
    assert len(read_events(virt.read_journal())) == 4  # which decodes them strictly


def test_a_job_that_cannot_start_at_boot_is_an_event(tmp_path):
    save = ":autostart 1\nv = []\nwhile (len(v) < 480) { push(v, 0) }\n"
    with Flash(tmp_path, MODEL, build(save)).boot() as console:
        assert texts(console.ask(":events")) == [POWER_ON, "an :autostart job could not be started"]


def test_a_doubtful_digit_gets_one_note(virt):
    with virt.boot() as console:
        reply = console.ask("record(approx(1, 0.5)); record(approx(2, 0.5))")
        assert sum("not every recorded digit" in line for line in reply) == 1


def test_a_job_records_on_time_while_the_records_are_printed(tmp_path):
    flash = holding(tmp_path, MODEL, 500)
    stay = leave(flash, ":batch on", "while (every(0.1)) { record(1, 1); pin(20, !pin(20)) } &",
                 ":records", seconds=3)
    printed = [row.serial for row in rows(line for line in stay.lines if line.count(",") == 5)]
    assert printed == list(range(1, 501))
    turns = [record.uptime_ms // 100 for record in read_records(flash.read_journal())[500:]]
    assert turns == list(range(turns[0], 30)) and len(times(stay, "high")) > 10


def test_ctrl_c_ends_a_long_listing(tmp_path):
    stay = leave(holding(tmp_path, MODEL, 2000), ":records", " " * 150, "\x03", "6*7")
    assert "error: interrupted" in stay.lines and "= 42" in stay.lines and len(stay.lines) < 500


@pytest.mark.slow
def test_killing_qemu_loses_no_confirmed_record(virt):
    """KILLS=100 is the full run."""
    chance = random.Random(1)
    for _ in range(int(os.environ.get("KILLS", 4))):
        with virt.boot() as console:
            last = [0, *serials(console, ":records 1")][-1]
            console.send(f"for (n = {last + 1}; 1; n += 1) {{ record(n, -n); print(n) }}\n")
            console.until(lambda: re.search(rb"\d\r\n", console.unread), "record")
            time.sleep(chance.uniform(0, 0.1))
            pid = console.process.pid  # of `timeout`, whose child is QEMU
            os.kill(int(Path(f"/proc/{pid}/task/{pid}/children").read_text()), signal.SIGKILL)
            console.process.wait()
            console.receive()
            confirmed = int(re.findall(rb"(\d+)\r\n", console.unread)[-1])
        records = read_records(virt.read_journal())
        assert records[-1].serial - confirmed in (0, 1) and len(records) >= min(confirmed, 14400)
        assert [record.content for record in records] == [
            [n, -n] for n in range(records[0].serial, records[-1].serial + 1)]
