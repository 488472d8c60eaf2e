"""rvcalc --records and --events."""

import csv
import io

import pytest
from launching import ending, played_board, rvcalc
from rvcalc import journal


def dumped(option, *lines):
    with played_board(option) as (board, launcher):
        board.answer_greeting()
        board.answer(".")
        assert board.answer(*lines, ".") == option.replace("--", ":")
        return ending(launcher)


def test_records_get_a_header_one_width_and_nothing_else():
    assert dumped("--records", "7,1,0.5,,-21.5", "\\9,9,9,,9", "..", "[1] = 5",
                  "8,2,60,2026-12-30T08:15:00Z,1e-30,nan,-inf") == (
        0,
        "serial,boot,uptime,date,value1,value2,value3\n"
        "7,1,0.5,,-21.5,,\n"
        "8,2,60,2026-12-30 08:15:00,1e-30,nan,-inf\n",
        "9,9,9,,9\n5\n")


def test_an_empty_journal_has_a_header_and_one_that_cannot_be_read_has_none():
    assert dumped("--events") == (0, "serial,boot,uptime,date,event\n", "")
    assert dumped("--records", "error: no store") == (1, "", "rvcalc: error: no store\n")


def test_a_garbled_row_is_not_written():
    assert dumped("--records", "1,1,1,,5", "2,1,2,,=5") == (
        2, "", "rvcalc: a row of :records was garbled on its way: 2,1,2,,=5\n")


def test_15000_rows():
    rows = [f"{n},1,{60 * n}.25,,{n}.5,-{n},1234567890.123456,1234567890.123456,1234567890.123456"
            for n in range(15000)]
    status, output, _ = dumped("--records", *rows)
    assert status == 0 and output.splitlines()[1:] == rows


@pytest.mark.parametrize(("text", "cell"), [
    ('too hot, "really": 5 - 3 = 2', 'too hot, "really": 5 - 3 = 2'),
    ("=1+1", "'=1+1"), ("+1", "'+1"), ("-1+A1", "'-1+A1"), ("@SUM(A1)", "'@SUM(A1)"),
    ("  =1", "'  =1"), ("\uff1d1", "'\uff1d1"), ("\t=1", "?=1"), ('",=1', '",=1'),
    ('a;=1;"=2; b', "a;'=1;'\"=2; b"),
])
def test_an_event_stays_text(text, cell):
    row, output = '3,1,2.5,,"{}"'.format(text.replace('"', '""')), io.StringIO()
    journal.write_csv("events", [journal.split("events", row)], output)
    assert list(csv.reader(output.getvalue().splitlines()))[1:] == [["3", "1", "2.5", "", cell]]


@pytest.mark.parametrize(("arguments", "reason"), [
    ("--records --events", "not allowed with"),
    ("--events -i", "--events cannot go with -i"),
    ("--records -e :quit", "ended with :quit, before --records had run"),
])
def test_what_cannot_go_together_is_refused(arguments, reason):
    status, output, errors = rvcalc(*arguments.split())
    assert (status, output) == (2, "") and reason in errors


def test_the_firmwares_journal(tmp_path):
    store = ["--store", tmp_path / "s"]
    script = (':date 2031-02-03T04:00:00Z\nrecord(1.5); record(-2, 1e30, 3); print("aside");\n'
              'fail("=1, \\"x\\"") &\n')
    status, output, errors = rvcalc(*store, "--records", "-", input=script, board="virt")
    header, *rows = csv.reader(output.splitlines())
    assert status == 1 and "aside\n" in errors and header[-2:] == ["value2", "value3"]
    assert [row[4:] for row in rows] == [["1.5", "", ""], ["-2", "1e30", "3"]]
    assert all(row[3].startswith("2031-02-03 04:0") for row in rows)

    status, output, errors = rvcalc(*store, "--events", board="virt")
    events = [row["event"] for row in csv.DictReader(output.splitlines())]
    assert (status, errors) == (0, "") and any('=1, "x"' in event for event in events)
    assert not any(event.startswith("=") for event in events)
