"""The launcher's --store, and the stores that it keeps for a terminal."""

import os
import re
import signal
from contextlib import ExitStack
from zlib import crc32

import pytest
from launching import (ENVIRONMENT, command, eventually, has_ended, qemu_of, read_until, rvcalc,
                       started, terminal)
from rvcalc import Failure
from rvcalc.store import REGIONS_BYTES, claim
from store.flash_image import build

WRITERS = ["virt", "unleashed"]


@pytest.mark.slow
@pytest.mark.parametrize("board", WRITERS)
@pytest.mark.parametrize("ending", ["0", ":quit"])
def test_a_new_file_holds_the_save_that_ended_the_run(tmp_path, board, ending):
    store = ["--store", tmp_path / "odd, name:1"]
    status, output, errors = rvcalc(*store, "-e", "x = 6", "-e", ":save", "-e", ending, board=board)
    assert (status, output.split()[0], errors) == (0, "6", "")
    assert rvcalc(*store, "-e", "x*7", board=board) == (0, "42\n", "")


@pytest.mark.parametrize("board", WRITERS)
def test_a_script_has_no_store_unless_it_is_given_one(tmp_path, board):
    environment = ENVIRONMENT | {"XDG_STATE_HOME": str(tmp_path)}
    status, _, errors = rvcalc("-e", ":save", board=board, env=environment)
    assert status == 1 and "there is no store" in errors and not any(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("board", WRITERS)
def test_a_script_goes_on_after_a_reset_and_waits_for_no_autostarted_job(tmp_path, board):
    script = "x = 1\n:autostart while(1, sleep(1))\n:save\nx = 2\n:reset\nx\n"
    assert rvcalc("--store", tmp_path / "s", board=board, input=script) == (
        0, "1\n2\n1\n", "")


@pytest.mark.slow
def test_a_script_sees_the_first_words_of_a_job_that_started_at_boot(tmp_path):
    store = ["--store", tmp_path / "s"]
    rvcalc(*store, board="virt", input=':autostart print("t,v"); print(0); print(1);\n:save\n')
    assert rvcalc(*store, "-e", ":wait all", board="virt") == (0, "t,v\n0\n1\n", "")


@pytest.mark.parametrize("board", WRITERS)
def test_a_script_hears_what_jobs_say_after_a_reset(tmp_path, board):
    script = 'sleep(1e6) &\n:autostart print("t,v"); print(0); typo\n:save\n:reset\n:wait all\n'
    status, output, errors = rvcalc("--store", tmp_path / "s", board=board, input=script)
    assert (status, output) == (1, "t,v\n0\n")
    assert re.match("<stdin>:[45]: error: unknown variable 'typo'", errors)


@pytest.mark.slow
def test_a_script_hears_of_a_job_that_could_not_start_at_boot(tmp_path):
    """The HiFive1 has no memory for three jobs beside these variables."""
    jobs = "".join(f":autostart sleep({n}e6)\n" for n in (1, 2, 3))
    script = "".join(f"v{n} = 0;\n" for n in range(80)) + jobs + ":save\n"
    assert rvcalc("--store", tmp_path / "s", board="virt", input=script) == (0, "", "")
    status, _, errors = rvcalc("--store", tmp_path / "s", "-e", ":reset")
    assert status == 1
    assert {"rvcalc: error: out of memory for a job",
            "-e:1: error: out of memory for a job"} <= set(errors.splitlines())


def test_saved_and_erased_are_not_output(tmp_path):
    script = ':save\n:erase\nprint("saved"); print("erased");\n'
    assert rvcalc("--store", tmp_path / "s", board="virt", input=script) == (
        0, "saved\nerased\n", "")


@pytest.mark.slow
@pytest.mark.parametrize(("mistake", "saving"), [
    ("g(x) = x +", ":save"), ("typo", "save()"), ("typo", "save() &"), (":nothing", ":erase"),
    (") 1", ":save"), ("1" * 2000, ":save"), ("typo &\n:wait", ":save"),
    ("typo\n:reset\nx = 2;", ":save"), ("typo &\n:wait\n:reset\nx = 2;", ":save"),
], ids=lambda text: text[:16])
def test_a_script_that_has_failed_leaves_the_store_alone(tmp_path, mistake, saving):
    store = tmp_path / "s"
    assert rvcalc("--store", store, board="virt", input="x = 1;\n:save\n") == (0, "", "")
    before = store.read_bytes()[:REGIONS_BYTES]  # the journal after them notes each boot
    script = f"{mistake}\nx = 2\n{saving}\n"
    status, _, errors = rvcalc("--store", store, board="virt", input=script)
    assert status == 1 and "error: an earlier line of this script has failed" in errors
    assert store.read_bytes()[:REGIONS_BYTES] == before


@pytest.mark.slow
def test_a_warning_or_a_job_from_boot_does_not_stop_a_save(tmp_path):
    store = ["--store", tmp_path / "s"]
    script = ":autostart typo\n:save\n:reset\n:wait all\n1/0;\n:reset\n:wait all\nx = 2;\n:save\n"
    status, _, errors = rvcalc(*store, board="virt", input=script)
    assert status == 1 and errors.count("error: ") == errors.count("variable 'typo'") == 2
    assert rvcalc(*store, "-e", "x", board="virt")[1] == "2\n"


@pytest.mark.slow
def test_saved_is_a_backup_even_of_lines_that_look_like_replies(tmp_path):
    script = ("saved = [1];\ndefined (x) = x\n:asm f\nerror: halt\n:end\n:patch f(x) = {\n  x\n}\n"
              ":autostart sleep(1e6)\n:fix 2\n:save\n")
    assert rvcalc("--store", tmp_path / "old", board="virt", input=script) == (0, "", "")
    names = "saved = [1]\ndefined (x) = x\n:asm f\nerror: halt\n:end\nans = 1\n"
    backup = (f":autostart sleep(1e6)\n{names}:digits 16\n:base 10\n:fix 2\n"
              ":patch f(x) = {\n  x\n}\n")
    assert rvcalc("--store", tmp_path / "old", board="virt", input=":saved\n:list\n") == (
        0, backup + names, "")
    assert rvcalc("--store", tmp_path / "new", board="virt", input=backup + ":save\n")[0] == 0
    assert rvcalc("--store", tmp_path / "new", "-e", ":saved", board="virt") == (0, backup, "")


@pytest.mark.slow
def test_the_hifive1_restores_what_virt_saved_and_a_script_hears_of_damage(tmp_path):
    store = tmp_path / "s"
    rvcalc("--store", store, board="virt", input="x = 1111\n:save\nx = 2222\n:save\n")
    assert rvcalc("--store", store, input="x\nx = 0\n:reset\nx\n") == (0, "2222\n0\n2222\n", "")
    store.write_bytes(store.read_bytes().replace(b"2222", b"2223"))
    status, output, errors = rvcalc("--store", store, "-e", "x")
    assert (status, output) == (1, "1111\n")
    assert errors.startswith("rvcalc: warning: the store's last save is damaged")


def file_of_1_1(path, board, journal=b""):
    """It has x = 42 saved. Returns where the journal goes."""
    start = 31 << 20 if board == "unleashed" else 0
    with path.open("wb") as file:
        file.truncate(32 << 20 if board == "unleashed" else 0)
        file.seek(start)
        file.write(build("x = 42\n").ljust(320 << 10, b"\xff") + journal)
    return start + (320 << 10)


def test_a_file_of_1_1_still_opens(tmp_path):
    file_of_1_1(tmp_path / "s", "hifive1")
    assert rvcalc("--store", tmp_path / "s", "-e", "x") == (0, "42\n", "")


@pytest.mark.parametrize("board", WRITERS)
@pytest.mark.parametrize("added_before_a_kill", [0, 1, 4096, (672 << 10) - 1])
def test_a_file_of_1_1_gets_a_blank_journal(tmp_path, board, added_before_a_kill):
    start = file_of_1_1(tmp_path / "s", board, b"\xff" * added_before_a_kill)
    before = (tmp_path / "s").read_bytes()
    with ExitStack() as stack:
        claim(board, tmp_path / "s", stack)
    whole = before[:start] + b"\xff" * (672 << 10) + before[start + (672 << 10):]
    assert crc32((tmp_path / "s").read_bytes()) == crc32(whole)


@pytest.mark.slow
@pytest.mark.parametrize("place", [512, (31 << 20) + (320 << 10), (31 << 20) + (991 << 10)])
def test_other_data_in_the_unleasheds_file_is_kept(tmp_path, place):
    file_of_1_1(tmp_path / "s", "unleashed")
    with (tmp_path / "s").open("r+b") as file:
        file.seek(place)
        file.write(b"EFI PART")
    before = crc32((tmp_path / "s").read_bytes())
    with ExitStack() as stack:
        claim("unleashed", tmp_path / "s", stack)
    assert crc32((tmp_path / "s").read_bytes()) == before


@pytest.mark.parametrize("tail", [b"mine", b"\xff" * (673 << 10)], ids=["text", "too long"])
def test_a_longer_file_is_no_store_of_1_1(tmp_path, tail):
    size = file_of_1_1(tmp_path / "s", "virt", tail) + len(tail)
    with ExitStack() as stack, pytest.raises(Failure, match="not a store"):
        claim("virt", tmp_path / "s", stack)
    assert (tmp_path / "s").stat().st_size == size


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    status, _, errors = rvcalc("--store", tmp_path / "notes", "-e", ":save", board="virt")
    assert status == 2 and "not a store" in errors and (tmp_path / "notes").read_text() == "mine"
    status, _, errors = rvcalc("--store", tmp_path / "none/s", "-e", "1")
    assert status == 2 and "No such file" in errors


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_second_user_is_refused_until_the_first_has_been_killed(tmp_path, ending):
    store = ["--store", tmp_path / "s"]
    with started(command(*store, board="unleashed")) as first:
        qemu = qemu_of(first)
        print("x = 5", file=first.stdin, flush=True)
        assert first.stdout.readline() == "5\n"
        status, _, errors = rvcalc(*store, "-e", "1", board="unleashed")
        assert status == 2 and "in use by another rvcalc" in errors
        print("save()", file=first.stdin, flush=True)
        assert first.stdout.readline() == "0\n"
        first.send_signal(ending)
        first.wait()
        eventually(lambda: has_ended(qemu))
    assert rvcalc(*store, "-e", "x", board="unleashed") == (0, "5\n", "")


@pytest.mark.slow
def test_a_terminal_keeps_a_store_and_a_second_one_runs_without(tmp_path):
    words = ["env", f"XDG_STATE_HOME={tmp_path}", *command(board="virt")]
    for line, reply in ((b"x = 77\r:save\r", rb"saved"), (b"x+1\r", rb"= 78")):
        with terminal() as (ours, theirs), started(words, stdin=theirs, stdout=theirs) as first:
            read_until(ours, rb"leave\.\r\n> ")
            with terminal() as (other, its), started(words, stdin=its, stdout=its) as second:
                assert "this run cannot save" in second.stderr.readline()
                read_until(other, rb"leave\.\r\n> ")
            os.write(ours, line)
            read_until(ours, reply)
            os.write(ours, b"\x1d")
            assert first.wait() == 0
    assert os.listdir(tmp_path / "rvcalc") == ["rvcalc-virt.store"]
