"""The journal's format, and kernel/logbook.h on each board's flash."""

import os
import random
import signal
import subprocess
import time
from contextlib import ExitStack
from decimal import Decimal

import pytest
from flash_image import Flash
from harness import MODEL, TIMEOUT, image, machine_command, run
from journal_image import (EVENTS_START, SECTOR, Entry, build_journal, read_events, read_records,
                           store_with)
from rvcalc import store
from test_partitions import BOOT, STORE_FIRST, STORE_LAST, partitioned

JOURNAL_LAST = 65471  # a block of the Unleashed's chip
YEAR_2100 = 4102444800

RECORDS = [Entry(1, 0x010203, 0x0405060708, 0x0109080706, [Decimal("19.99"), -1])]
EVENTS = [Entry(1, 7, 1000, 0, "größe")]
# Version 1, field by field from JOURNAL.md, with the CRCs from zlib. Never change these.
FIRST_SECTOR = "72764ac1 01000000 00000000 01000000 01000000 c63ad1fd 00 ff"
SECOND_HEADER = "72764ac1 01000000 01000000 01000000 01000000 a9767466 ff ff"
RECORD = "00 25 030201 0807060504 0607080901 0100fffe00000000000007cf 010100000000000000000001"
EVENT = "00 14 070000 e803000000 0000000000 6772c3b6c39f65"
PINNED = b"".join(bytes.fromhex(start).ljust(sectors * SECTOR, b"\xff") for start, sectors in [
    (FIRST_SECTOR, 1), (f"{SECOND_HEADER} {EVENT} ace789a6", 7),
    (FIRST_SECTOR, 1), (f"{SECOND_HEADER} {RECORD} 2c06dee7", 159)])


def probe_command(flash, argument, stack):
    elf = image(flash.board, "tests/store/logbook_probe", emulated=flash.machine != MODEL)
    return machine_command(flash.machine, elf, semihosting=str(argument)) + (
        [f"--store={flash.path}", "--hurry"] if flash.machine == MODEL
        else store.qemu_options(flash.board, flash.path, stack))


def probe(flash, argument):
    with ExitStack() as stack:
        result = run(probe_command(flash, argument, stack))
    assert result.returncode == 0, result.stderr
    return [line.strip() for line in result.stderr.splitlines() if not line.startswith("qemu-")]


def numbered(count):
    return [Entry(serial, 4, serial, 0, [serial, -serial]) for serial in range(1, count + 1)]


def test_python_reads_and_writes_the_bytes_of_version_1():
    assert build_journal(RECORDS, EVENTS) == PINNED
    assert (read_records(PINNED), read_events(PINNED)) == (RECORDS, EVENTS)


@pytest.mark.parametrize("machine", ["virt", "unleashed", "hifive1", MODEL])
def test_the_firmware_reads_version_1_and_writes_nothing(tmp_path, machine):
    flash = Flash(tmp_path, machine, store_with(PINNED))
    assert probe(flash, "show") == [
        f"1 {0x010203} {0x0405060708} {0x0109080706} 19.99 -1", "1 7 1000 0 größe"]
    assert flash.read_journal() == PINNED


@pytest.mark.parametrize("machine", ["virt", "unleashed", MODEL])
def test_the_firmware_writes_what_python_would(tmp_path, machine):
    flash = Flash(tmp_path, machine)
    assert probe(flash, 90) + probe(flash, 10) == [str(serial) for serial in range(1, 101)]
    journal = flash.read_journal()
    records, events = read_records(journal), read_events(journal)
    assert [(record.boot, record.content) for record in records] == [
        (1 if serial <= 90 else 2, [serial, -serial]) for serial in range(1, 101)]
    assert [(event.boot, event.content) for event in events] == [(1, "started"), (2, "started")]
    assert all(0 <= record.date - YEAR_2100 < TIMEOUT for record in records)
    assert journal == build_journal(records, events) and not flash.read().strip(b"\xff")


def test_a_full_ring_turns_as_python_has_it(tmp_path):
    old = numbered(94 * 161 - 1)
    flash = Flash(tmp_path, "virt", store_with(build_journal(old)))
    probe(flash, 2)
    journal = flash.read_journal()
    records = read_records(journal)
    assert records[:-2] == old[3 * 94:] and records[-1].boot == 5
    assert journal == build_journal(old + records[-2:], read_events(journal))


def test_a_later_format_is_left_alone(tmp_path):
    journal = build_journal(RECORDS, EVENTS, version=2)
    flash = Flash(tmp_path, "virt", store_with(journal))
    lines = probe(flash, 1) + probe(flash, "show")
    assert len(lines) == 3 and all("later release" in line for line in lines)
    assert flash.read_journal() == journal


def test_other_data_is_left_alone(tmp_path):
    flash = Flash(tmp_path, "virt", store_with(b"a file system"))
    before = flash.read_journal()
    assert "holds other data" in probe(flash, 1)[0] and flash.read_journal() == before


def test_a_file_of_release_1_1_still_saves_and_the_journal_says_what_it_lacks(tmp_path):
    flash = Flash(tmp_path, "virt")
    os.truncate(flash.path, EVENTS_START)
    assert "too short for the journal" in probe(flash, 1)[0]
    with flash.boot() as console:
        assert console.run("x = 2", ":save") == ["= 2", "saved"]
    assert flash.path.stat().st_size == EVENTS_START


@pytest.mark.parametrize("theirs", [STORE_LAST + 1, JOURNAL_LAST])
def test_anothers_partition_over_the_journal_is_not_written(tmp_path, theirs):
    flash = partitioned(tmp_path, [*BOOT, ("rvcalc", STORE_FIRST, STORE_LAST),
                                   ("more", theirs, theirs)])
    assert "partition table gives the journal's place" in probe(flash, 1)[0]
    assert not flash.read_journal().strip(b"\xff")


def test_a_partition_of_our_own_holds_the_journal(tmp_path):
    flash = partitioned(tmp_path, [*BOOT, ("rvcalc", STORE_FIRST, JOURNAL_LAST),
                                   ("more", JOURNAL_LAST + 1, 65494)])
    assert probe(flash, 1) == ["1"]


@pytest.mark.slow
def test_killing_qemu_loses_no_record_that_was_confirmed(tmp_path):
    flash, chance = Flash(tmp_path, "virt"), random.Random(1)
    for _ in range(int(os.environ.get("KILLS", 6))):
        with ExitStack() as stack, subprocess.Popen(
                ["timeout", str(TIMEOUT), *probe_command(flash, 10**9, stack)], text=True,
                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
        ) as qemu:
            confirmed = qemu.stderr.readline()
            time.sleep(chance.uniform(0, 0.1))
            with open(f"/proc/{qemu.pid}/task/{qemu.pid}/children") as children:
                os.kill(int(children.read()), signal.SIGKILL)
            confirmed += qemu.stderr.read()
        last = int(confirmed.rsplit("\n", 2)[-2])
        records = read_records(flash.read_journal())
        assert records[-1].serial in (last, last + 1) and len(records) >= min(last, 14400)
        assert [record.content for record in records] == [
            [serial, -serial] for serial in range(records[0].serial, records[-1].serial + 1)]
