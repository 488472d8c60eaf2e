"""Background jobs and the load average."""

import re
import time

import pytest
from serial_console import Batch, longer_and_longer


def job(console, number=1):
    """What :jobs says: the state, the hart and the CPU time."""
    row = next(row for row in console.ask(":jobs") if row.startswith(f"[{number}] "))
    state, hart, cpu = re.match(r"\S+ (\w+) +hart (\d) +cpu ([\d.]+) s", row).groups()
    return state, int(hart), float(cpu)


def test_a_job_works_on_a_copy_of_the_variables(batch):
    batch.ask("n=20")
    assert batch.run("sleep(0.05), n=fib(n) & # later", "n=1", ":wait", "n+ans")[-1] == "= 2"
    replies = batch.run("n=20", "n=fib(n) &", ":wait", "n")
    assert "only its own copy of n" in replies.pop(2)
    assert replies == ["= 20", "[1] started", "[1] = 6765", "= 20"]


def test_what_a_job_reports(batch):
    for formula, lines in [
        ("1/3", ["[1] ~ 0.3333333333333333"]),
        ("1/0", ["[1] warning: division by zero", "  1/0", "   ^", "[1] = inf"]),
        ("print(1, 2), 3", ["1 2", "[1] = 3"]),
    ]:
        assert batch.run(f"{formula} &", ":wait") == ["[1] started", *lines]
    assert batch.run("9e999*10 &", ":wait")[1].startswith("[1] error: overflow")
    for line, words in [("f(x) = 1 &", "cannot define"), ("&", "formula"), ("1 &&", ""),
                        ("1+ &", ""), (":kill 1", "no job 1"), (":pause 99", "no job 99")]:
        assert re.match(f"error: .*{words}", batch.ask(line)[0]), line


def test_commands_take_several_jobs(virt):
    virt.run(*["sleep(inf) &"] * 4, "stop() = 0", "while(!stop(), sleep(0.01)), 7 &")
    assert virt.ask(":pause 1, %3") == ["[1] paused", "[3] paused"]
    assert virt.run("stop() = 1", ":wait 5 3") == [
        "defined stop", "[5] = 7", "note: job 3 is paused"]
    assert virt.ask(":wait 5") == [] and "no job 99" in virt.ask(":wait 99")[0]
    assert virt.ask(":resume all") == [f"[{n}] resumed" for n in (1, 2, 3, 4)]
    assert sorted(virt.ask(":kill 1 9 2")) == [
        "[1] killed", "[2] killed", "error: there is no job 9; see :jobs"]
    assert virt.ask(":kill 3 x")[0].startswith("error: usage")
    assert virt.ask(":pause all") == ["[3] paused", "[4] paused"]


@pytest.mark.slow
def test_the_console_answers_and_the_load_climbs_beside_a_spinning_job(batch):
    assert re.fullmatch(r"0\.00 0\.00 0\.00 1/1 \d+", batch.ask(":load")[0])
    batch.ask("while(1, 0) &")
    assert batch.value("6*7") == "42"
    (line,) = batch.poll(":load", lambda reply: not reply[0].startswith("0.00"))
    assert re.fullmatch(r"0\.\d\d 0\.0\d 0\.0\d 2/2 \d+", line)
    assert float(batch.value("load(1)")) > float(batch.value("load(15)"))
    assert re.search(r"[.:#]\| last 5 min", "\n".join(batch.ask(":top")))


def test_a_job_that_ended_between_replies_frees_its_number(batch):
    for pause in longer_and_longer():
        batch.ask("sleep(0.01), 5 &")
        time.sleep(pause)
        reply = batch.ask("sleep(inf) &")
        if reply[0] != "[2] started":
            break
        batch.ask(":kill all")
    assert reply in (["[1] = 5", "[1] started"], ["[1] started"])


def test_pause_resume_and_kill(batch):
    batch.ask("while(1, 0) &")
    assert batch.run(":pause 1", ":wait") == ["[1] paused", "note: job 1 is paused"]
    batch.poll(":jobs", lambda reply: job(batch)[0] == "paused")
    paused = job(batch)
    batch.ask("sleep(0.2)")
    assert job(batch) == paused and paused[0] == "paused"
    assert batch.ask(":resume 1") == ["[1] resumed"]
    batch.poll(":jobs", lambda reply: job(batch)[2] > paused[2])
    assert batch.run(":pause 1", ":kill 1", ":jobs") == ["[1] paused", "[1] killed"]


def test_a_killed_job_gives_back_everything(batch):
    batch.run("f(n) = n ? 1+f(n-1) : sleep(inf)", "1")
    before = batch.holdings()
    for formula in ["while(1, 0)", "f(10)", "while(1, print())"] * 5:
        assert batch.run(f"{formula} &", "sleep(0.001), 1", ":kill all")[-1] == "[1] killed"
    assert batch.holdings() == before and " 1/1 " in batch.ask(":load")[0]


def test_a_job_sees_a_redefinition_and_survives_a_clear(batch):
    batch.run("go() = 1", "while(go(), 0), 5 &")
    assert "[1] = 5" in batch.run("go() = 0", ":wait")
    batch.run("go() = 1", "while(go(), 0) &")
    assert any(re.match(r"\[1\] error: unknown", line) for line in batch.run(":clear", ":wait"))


def test_jobs_spread_over_the_harts_and_move(virt):
    virt.run(*["while(1, 0) &"] * 4)
    assert {job(virt, number)[1] for number in (1, 2, 3, 4)} == {0, 1, 2, 3}
    for hart in (3, 0, 2):
        assert virt.ask(f":move 1 {hart}") == [f"[1] moved to hart {hart}"]
        virt.poll(":jobs", lambda reply: job(virt)[1] == hart)
    assert virt.ask(":move 1 4") == ["error: there is no hart 4; this board has 0 1 2 3"]


@pytest.mark.slow
def test_four_jobs_that_wake_on_one_hart_spread_unless_they_are_pinned(virt):
    def harts():
        return {job(virt, number)[1] for number in (1, 2, 3, 4)}

    virt.run(*["sleep(3), while(1, 0) &"] * 4)
    virt.poll(":jobs", lambda reply: harts() == {0, 1, 2, 3})
    virt.run(*(f":move {number} 2" for number in (1, 2, 3, 4)), "sleep(0.2)")
    assert harts() == {2}


def test_output_from_several_harts_never_mixes(virt):
    lines = virt.run(*(f"sum(i, 1, 100, print({', '.join(digit * 9)})) &" for digit in "1234"),
                     ":wait")
    printed = [line for line in lines if not line.startswith("[")]
    assert sorted(printed) == [" ".join(digit * 9) for digit in "1234" for _ in range(100)]


def test_a_long_foreground_calculation_starves_nobody():
    with Batch("virt") as console:
        waiting = "{ global go; while (!go) { sleep(0.01) }; sum(i, 1, 1000, i) } &"
        assert console.run("go = 0;", waiting) == ["[1] started"]
        console.send("go = 1; while (1) { }\n")
        console.expect(rb"\A(\.\.\r\n)*\[1\] = 500500\r\n")
        console.send("\x03")
        assert console.reply() == ["error: interrupted"]
