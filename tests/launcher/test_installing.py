"""rvcalc --install and Board.install()."""

import os
import re
import signal
from pathlib import Path

import pytest
from harness import ROOT, TIMEOUT, image, model_command
from launching import command, ending, read_until, rvcalc, started
from rvcalc import Error, Failure, emulate
from rvcalc.session import BANNER_END

OLD = """limit = 40; total = 7
old(x) = x + 1
:patch sqrt(x) = orig(abs(x))
:autostart while (every(60)) { old(1) }
"""
NEW = "limit = 50\nnew(x) = 2*x\n:autostart while (every(60)) { new(1) }\n"


def said(board, text):
    return [reply.text for reply in board.run(text) if reply.kind == "output"]


def state(board):
    lines = said(board, ":list\n:patches\n:autostart")
    jobs = [re.sub(r".* s  ", "job: ", line) for line in said(board, ":jobs")]
    return [line for line in lines + jobs if not line.startswith("ans = ")]


OLD_STATE = ["limit = 40", "total = 7", "old(x) = x + 1", "1 active: sqrt(x) = orig(abs(x))",
             ":autostart while (every(60)) { old(1) }", "job: while (every(60)) { old(1) }"]
NEW_STATE = ["limit = 50", "total = 7", "new(x) = 2*x", ":autostart while (every(60)) { new(1) }",
             "job: while (every(60)) { new(1) }"]


def skip_seconds(seconds):
    """A line that moves the HiFive1's timer on."""
    return f"poke32(0x0200BFF8, peek32(0x0200BFF8) + {seconds}*32768); sleep(0.01)\n"


def backups():
    return list(Path(os.environ["XDG_STATE_HOME"]).glob("rvcalc/*.calc"))


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "new.calc").write_bytes(text.encode())
        return tmp_path / "new.calc"
    return write


@pytest.fixture
def heard():
    return []


@pytest.fixture
def blank(tmp_path, heard):
    """The HiFive1, since it has the least memory."""
    model_command(image("hifive1", emulated=False))
    with emulate(model=True, attach="room", store=tmp_path / "store", timeout=TIMEOUT,
                 listen=heard.append) as board:
        yield board


@pytest.fixture
def board(blank):
    blank.run(f"{OLD}:save\n:reset")
    return blank


@pytest.mark.parametrize("text", [
    NEW,
    "\ufeff" + NEW.replace("\n", "\r\n").replace(" = 50", "\t= 50").rstrip(),
    f":kill all\n:erase\n:autostart off\n{NEW} : save # keep it\n:reset\n:quit\nlimit = 60",
    f"{NEW}while (1) {{ watchdog(60); save() }} &\n:wait",
], ids=["plain", "notepad", "own_commands", "saving_job"])
def test_the_program_is_replaced_and_other_variables_stay(board, file, text):
    board.install(file(text))
    assert state(board) == NEW_STATE
    (backup,) = backups()
    assert set(OLD_STATE[:3]) <= set(backup.read_text().splitlines())


def test_every_kind_of_variable_stays(board, file):
    board.run("old = [1, 1/3]; t = 5; third = 1/3\nwatchdog(x) = {\nt(x)\nlimit = 3 }\n溫度(x) = x")
    kept = said(board, ":list t third") + ["old = [1, approx(0.3333333333333333333)]"]
    board.install(file(NEW))
    assert sorted(state(board)) == sorted(NEW_STATE + kept)


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "reason"), [
    (":save\n1 +\n", "new.calc:5: "), ("save(); 1", "new.calc:4: the flash cannot be changed"),
    ("f(x) = {\n1", "new.calc:4: the file ends before"), ("old(1)", "unknown function"),
    (':erase\nfail("no") &\n:wait', "new.calc:5: no"), (":records erase", "cannot be changed"),
    (":autostart 1\n:autostart 2\nxs = []; for (i = 0; i < 250; i += 1) { push(xs, i) }",
     "out of memory for the :autostart jobs"),
    (":autostart nwe(1)", "needs the unknown function 'nwe'"),
    (":autostart late()\nlate() = { sleep(60); SQRT(old(1)) }", "unknown function 'old'"),
], ids=["syntax", "save", "block", "old_function", "job", "records", "no_room", "typo", "callee"])
def test_after_a_failure_the_board_is_back_at_its_last_save(board, file, ending, reason):
    with pytest.raises(Error, match=f"was not installed: .*{reason}.*back at its last save$"):
        board.install(file(NEW + ending))
    assert state(board) == OLD_STATE and not backups()


@pytest.mark.slow
@pytest.mark.parametrize("job", ["new(limti)", "watchdog(0.001); while (1) {}"])
def test_a_job_that_fails_at_once_is_reported_and_the_old_program_is_kept(board, file, job):
    with pytest.raises(Failure, match="was saved, but failed after the restart: ") as raised:
        board.install(file(f"{NEW}:autostart {job}"))
    (backup,) = backups()
    assert str(raised.value).endswith(str(backup))
    board.install(backup)
    assert state(board) == OLD_STATE


@pytest.mark.slow
def test_what_was_not_saved_is_left_in_a_file(board, file):
    board.run("total = 8")
    with pytest.raises(Error) as raised:
        board.install(file("1 +"))
    (backup,) = backups()
    assert str(raised.value).endswith(str(backup)) and state(board) == OLD_STATE
    board.install(backup)
    assert state(board) == [line.replace("= 7", "= 8") for line in OLD_STATE]


@pytest.mark.slow
def test_a_board_that_was_never_saved(blank, file):
    blank.run("total = 7\nmine(x) = x")
    with pytest.raises(Error, match="still has no save"):
        blank.install(file(f"{NEW}1 +"))
    assert state(blank) == ["total = 7", "mine(x) = x"] and not said(blank, ":saved")
    blank.install(file(NEW))
    assert state(blank) == NEW_STATE


@pytest.mark.slow
def test_a_table_that_fills_the_pool_can_be_installed_again(blank, file):
    for first in 1000, 2000:
        rows = "".join(f"{n}, {n + 1}, {n + 2}, {n + 3},\n" for n in range(first, first + 140, 4))
        blank.install(file(f"table = [\n{rows}0]\nwhile (len(table) < 380) {{ push(table, 0) }}"))
        assert blank.evaluate("table[139]").value == first + 139
    blank.install(file("table = [\ntable[1]]"))
    assert said(blank, ":list table") == ["table = [2001]"]


def test_a_watchdog_that_a_failed_job_has_left_does_not_bite(board, file):
    with pytest.raises(Error):
        board.run(f'watchdog({TIMEOUT}), fail("hung") &\n:wait')
    board.install(file(NEW + skip_seconds(2 * TIMEOUT)))
    assert state(board) == NEW_STATE


@pytest.mark.slow
def test_a_job_in_the_file_draws_a_note(blank, heard):
    blank.install(ROOT / "examples/thermostat.calc")
    (note,) = [reply for reply in heard if reply.kind == "note"]
    assert "only an :autostart job" in note.text and "thermostat.calc:" in note.place


def test_with_the_cable_cut_the_board_goes_back_by_itself(board, file, monkeypatch):
    link = board._session.link
    send = link.send

    def send_until_cut(data):
        if data == b"cut\n":
            monkeypatch.setattr(link, "send", lambda _: send_until_cut(data))
            raise Failure("the cable was cut")
        send(data)

    monkeypatch.setattr(link, "send", send_until_cut)
    with pytest.raises(Failure, match=r"goes back to its last save within \d+ s") as raised:
        board.install(file(f"{NEW}cut"))
    monkeypatch.setattr(link, "send", send)
    send(skip_seconds(re.search(r"within (\d+)", str(raised.value))[1]).encode())
    read_until(link.incoming, BANNER_END.encode())
    assert state(board) == OLD_STATE


@pytest.mark.slow
def test_the_command(file):
    """With no --store, it is the board's usual one."""
    def run(*arguments, **options):
        return rvcalc("--harts", 1, *arguments, board="virt", **options)

    status, output, errors = run("--install", "-", input=f"{OLD}:asm one\nhalt\n:end\n1/0;\n")
    assert (status, output) == (0, "")
    assert errors.endswith("rvcalc: installed <stdin>, and restarted the board\n")
    status, _, errors = run("--install", file("1\nlimit = )"), "-e", "never")
    assert status == 1 and "new.calc:2: error: " in errors and "never" not in errors

    words = command("--install", file('limit = 1;\nprint("half"); while (1) { }'), board="virt")
    with started(words) as launcher:
        assert launcher.stdout.readline() == "half\n"
        launcher.send_signal(signal.SIGINT)
        status, _, errors = ending(launcher)
    assert status == -signal.SIGINT and "interrupted. The board is back at its last save" in errors

    status, output, _ = run("--install", file("limit += 1"), "-e", ":list", "-e", "limit")
    lines = [line for line in output.splitlines() if not line.startswith("ans = ")]
    assert (status, lines) == (0, ["limit = 41", "total = 7", "41"])


@pytest.mark.parametrize(("text", "more", "status", "reason"), [
    (" \n", [], 2, "is empty"), ("1\n\x1b", [], 2, "new.calc:2: control character"),
    ("1", ["other"], 2, "takes one file"), ("1", [], 1, "Nothing has changed"),
])
def test_what_is_refused_before_anything_changes(file, text, more, status, reason):
    """QEMU cannot write the HiFive1's flash."""
    result = rvcalc("--install", file(text), *more)
    assert result[:2] == (status, "") and reason in result[2]
