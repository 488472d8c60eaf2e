"""Booting, quitting, pasting and interrupting."""

import os
import re
import time
from pathlib import Path

import pytest

from harness import BOARDS, TIMEOUT
from serial_console import Batch, Console, Terminal


@pytest.mark.parametrize(("machine", "described"), [
    ("virt", "QEMU virt, 1 hart"), ("virt-smp-sbi", "QEMU virt, 4 harts"),
    ("unleashed-smp", "HiFive Unleashed, 4 harts"), ("hifive1", "HiFive1 Rev B, 1 hart"),
])
def test_banner(machine, described):
    with Terminal(machine, answers=False) as terminal:
        what, board, hint, prompt = terminal.text().splitlines()[-4:]
        assert what.startswith("rvcalc: ") and (board, prompt) == (described, ">")
        assert ":help" in hint and ":quit" in hint


@pytest.mark.parametrize("harts", [2, 3, 8])
def test_any_number_of_harts(harts):
    with Batch("virt", harts=harts) as console:
        assert f"{harts} harts" in console.banner
        console.run(*["while(1, 0) &"] * harts)
        assert len({row.split()[3] for row in console.ask(":jobs")}) == harts


@pytest.mark.parametrize(("board", "keys"), [
    *((board, ":quit\r") for board in BOARDS), ("virt", "quit\r"), ("virt", " exit \r"),
    ("virt", "\4"), ("virt", "while(1, 0) &\r:quit\r"),
])
def test_quitting_ends_qemu(board, keys):
    with Console(board) as console:
        console.send(keys)
        assert console.process.wait(TIMEOUT) == 0


def test_a_board_that_cannot_power_off_says_so():
    with Console("hifive1", semihosting=None) as console:
        assert "cannot power" in console.type(":quit")[0]
        assert console.type("6*7") == ["= 42"]


def test_an_idle_console_leaves_the_host_alone():
    def cpu_seconds(pid):
        fields = Path(f"/proc/{pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    with Console("virt-smp") as console:
        pid = console.process.pid
        (qemu,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        before = cpu_seconds(qemu)
        time.sleep(1)
        assert cpu_seconds(qemu) - before < 0.1


def test_each_line_ending_ends_one_line(console):
    console.send("1\r2\n3\r\n4\n")
    output = console.expect(b"= 4\r\n> ")
    assert output == "1\r\n= 1\r\n> 2\r\n= 2\r\n> 3\r\n= 3\r\n> 4\r\n= 4\r\n> "


@pytest.mark.slow
def test_a_paste_of_10000_lines_arrives_whole(console):
    console.send("n=0\r" + "n=n+1\r" * 10000 + "-n\r")
    output = console.expect(rb"= -\d+\r\n")
    assert re.findall(r"^= (.*)\r", output, re.MULTILINE) == [*map(str, range(10001)), "-10000"]


def test_overfilling_the_ring_during_a_sleep_loses_nothing(console):
    console.send("n=0, sleep(0.5)\r" + f"n+=1{' ' * 95}\r" * 100 + "6*7+n*1000\r")
    assert "error" not in console.expect(b"= 100042\r\n")


@pytest.mark.parametrize("line", [
    "while(1, 0)", "sleep(1e30)", "f(n) = f(n+1), f(0)", "sum(i, 1, 1e18, i)",
    "while(1, print(1))", ":plot x, 0, 1, while(1, 0)", "while(1, 0) &\r:wait",
])
def test_ctrl_c_stops(console, line):
    console.send(f"kept=7\r{line}\r")
    console.expect(re.escape(line.split("\r")[-1]).encode() + b"\r\n")
    console.send("kept=8\r\x03")
    console.expect(b"error: interrupted\r\n> ")
    assert console.type("kept") == ["= 7"]


def test_ctrl_c_is_seen_behind_a_full_ring(console):
    ring = {"virt": 4096, "hifive1": 256}[console.board]
    console.send("while(1, 0)\r")
    console.expect(b"\r\n")
    console.send("1+1\r" * (ring // 4) + "\x03")
    assert "= 2" not in console.expect(b"error: interrupted\r\n> ")
    assert console.type("6*7") == ["= 42"]


def test_a_long_calculation_shows_its_time_and_how_to_stop_it(terminal):
    terminal.send("while(1, 0)\r")
    terminal.shows_match(r"\nrunning for \d+ s; Ctrl-C stops it$")
    terminal.send("\x03")
    terminal.shows("> while(1, 0)", "error: interrupted", ">")


@pytest.mark.slow
def test_batch_mode_has_no_echo_and_ends_each_reply(batch):
    naps = "sum(i, 1, 150, sleep(0.01))"  # on a stalled host, one long sleep may have no heartbeat
    batch.send(f"1+\\\n2\n\n# nothing\n1\t+\t1\r\n{naps}\n4\x7f\n:batch off\n")
    output = batch.expect(b"> ")
    assert re.match(r"\.\n= 3\n\.\n\.\n\.\n= 2\n\.\n(\.\.\n)+= 0\n\.\nerror: [^\x1b]*\n\.\n",
                    output.replace("\r", ""))


def test_in_a_script_each_dot_says_what_is_unfinished(batch):
    batch.send(":batch script\n1+\\\n2\n:asm f\n\n:end ; done\n: batch off\n6*7\n")
    output = batch.expect(b"= 42\r\n.\r\n")
    block = "" if batch.board == "hifive1" else ":end"  # it has no assembler, and says so at once
    assert re.findall(r"(?m)^\.(?!\.)(.*)\r", output) == ["", "\\", "", block, block, *[""] * 3]
    assert "error: a script cannot use :batch" in output
    batch.send("\x03")
    assert batch.run("1+\\", "2", ":batch on") == ["= 3"]


def test_a_nul_does_not_cut_a_line_short(batch):
    assert batch.ask("12\x003")[0].startswith("error: the line holds a NUL")


def test_a_job_speaks_only_inside_a_reply_in_batch_mode(batch):
    replies = batch.ask("sleep(0.05), 5 &")
    time.sleep(0.2)
    batch.receive()
    assert batch.unread == b""
    assert replies + batch.ask(":wait") == ["[1] started", "[1] = 5"]
