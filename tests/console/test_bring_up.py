""":dump, :watch, crc32, csr and every."""

import re
import zlib
from fractions import Fraction

import pytest

from serial_console import Batch
from test_commands import address_of

SAMPLE = b"rvcalc \x1b[2J\x00\x7f\xff.\r\n%s123456789 ABC"


@pytest.fixture
def at(batch):
    """The address of the sample, which is in the far end of the history, unused in batch mode."""
    address = address_of(batch.board, "history") + 100 & ~7
    batch.run(f"at = {address}", *(f"poke8(at+{i}, {byte})" for i, byte in enumerate(SAMPLE)))
    return address


def rows_of(address, data, size):
    for start in range(0, len(data), 16):
        row = data[start:start + 16]
        items = [row[i:i + size][::-1].hex() for i in range(0, len(row), size)]
        text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        yield f"{address + start:08x}: {' '.join(items):{32 + 16 // size - 1}}  {text}"


def test_dump_shows_items_of_each_width(batch, at):
    for bits, count in [(8, 21), (16, 9), (32, 8), (64, 3)]:
        size = bits // 8
        assert batch.ask(f":dump at, max({count}, 1), {bits}") == [
            *rows_of(at, SAMPLE[:count * size], size)]
    assert batch.ask(":dump at + 1  3 8") == [*rows_of(at + 1, SAMPLE[1:4], 1)]
    whole = batch.ask(":dump at")
    assert len(whole) == 8 and whole[:2] == [*rows_of(at, SAMPLE, 4)]


def test_dump_stops_at_a_fault_and_keeps_what_came_before():
    with Batch("hifive1") as console:
        row, error = console.ask(":dump 0x80003ff8, 100")
        assert re.fullmatch(r"80003ff8: \w{8} \w{8} {20}.{8}", row)
        assert error == "error: bad address 0x80004000: load access fault"
        assert "bad address 0x80004000" in console.ask("crc32(0x80003ff8, 100)")[0]


def test_bad_arguments(batch):
    for line, words in [
        (":dump", "usage"), (":dump 1,", "usage"), (":dump 0, 1, 8, 1", "usage"),
        (":dump -4", "bad address"), (":dump 2", "misaligned"), (":dump 0, 0", "COUNT"),
        (":dump 0, 1.5", "COUNT"), (":dump 0, 1, 12", "BITS"), (":dump nil", "unknown variable"),
        ("crc32(0.5, 1)", "bad address"), ("crc32(0, -1)", "bad length"),
        ("crc32(16, 0xffffffffffffffff)", "bad length"), ("csr(0x1000)", "0xfff"),
        ("csr(0x7ff)", "no such CSR"), ("every(0)", "period"), ("every(-1)", "period"),
        ("every(nan)", "period"), ("every(inf)", "period"), (":watch", "usage"),
        (":watch f(x) = 1", "cannot define"), (":watch nil", "unknown variable"),
    ]:
        reply = batch.ask(line)
        assert reply[0].startswith("error: ") and words in reply[0], line


def test_crc32_is_zlib_s(batch, at):
    for start, length in [(0, 0), (0, 1), (3, 20), (0, len(SAMPLE))]:
        assert int(batch.value(f"crc32(at+{start}, {length})")) == zlib.crc32(
            SAMPLE[start:start + length])


@pytest.mark.parametrize("line", [":dump 0x80200000, 1e7", "while(1, crc32(0x80200000, 1e5))",
                                  "every(1e30)"])
def test_ctrl_c_stops_them(virt, line):
    virt.send(f"{line}\n")
    virt.expect(rb"\r\n")
    virt.send("\x03")
    assert "error: interrupted" in virt.reply()


def test_csr_reads_the_trap_vector(batch):
    """That is mtvec in machine mode, and stvec in supervisor mode, which may not read mtvec."""
    vector = address_of(batch.board, "trap_vector")
    assert int(batch.value("csr(0x305)" if batch.board == "hifive1" else "csr(0x105)")) == vector
    assert "privilege" in batch.ask("csr(0x105)" if batch.board == "hifive1" else "csr(0x305)")[0]


def test_every_does_not_drift():
    """Time follows the instructions while a job spins, so the host's load delays no tick."""
    with Batch("hifive1", extra=["-icount", "shift=6"]) as console:
        console.ask("while(1, 0) &")
        lines = console.ask(
            "for (n = 0; n < 12 && every(0.123); n += 1) { print(uptime()); sleep(0.05) }")
    ticks = [divmod(Fraction(line) + Fraction(1, 10**6), Fraction("0.123")) for line in lines[:-1]]
    assert [count - ticks[0][0] for count, _ in ticks] == list(range(12))
    assert max(late for _, late in ticks) < Fraction("0.025")


def test_watch_prints_changes_until_a_key(console):
    console.type("n = 0")
    console.send(":watch n += 1, n<3 ? 0x8F : n<5 ? 0x172 : 1/4\r")
    text = console.expect(rb"0\.25\r\n")
    assert re.findall(r"\d+\.\d s  (.*)\r", text) == [
        "= 143  0x8f", "= 370  0x172  set 8 6-4  cleared 7 3-2 0", "= 0.25"]
    console.send("q")
    assert console.expect(rb"> ").strip() == ">"
    assert console.type("6*7") == ["= 42"]


def test_a_program_gets_one_sample(batch):
    assert batch.ask(":watch 255") == ["0.0 s  = 255  0xff"]
    assert batch.ask(":watch approx(2.5, 1)") == ["0.0 s  ~ 2.5  (not every digit is certain)"]
    assert batch.run(":fix 1", ":watch 2.25") == ["0.0 s  ~ 2.3"]
