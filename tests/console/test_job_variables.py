"""What a job shares with the console, and what is said when it shares less than it seems to."""

import re
import time

import pytest
from harness import SPARE_WORDS
from serial_console import longer_and_longer

DOZEN = "a1=a2=a3=a4=a5=a6=a7=a8=a9=b1=b2=b3=1;"


@pytest.fixture
def held(batch):
    """A console on which a job waits at `held.wait` until `held.release` is typed. The signal is a
    word of memory, so that no variable or function has a part in it."""
    port = SPARE_WORDS[batch.board]
    batch.wait = f"while (!peek32({port})) {{ sleep(0.01) }}"
    batch.release, batch.hold = f"poke32({port}, 1);", f"poke32({port}, 0);"
    batch.ask(batch.hold)
    return batch


def count(words, reply):
    return sum(bool(re.search(words, line)) for line in reply if not line.startswith("  "))


@pytest.mark.parametrize(("cause", "message"), [
    ("1/0", "warning: division by zero"), ("third*3 == 1", "note: too close")])
@pytest.mark.parametrize("then", ["sleep(0.01)", "every(0.01)", "print(7)"])
def test_an_endless_job_shows_its_first_message_once_while_it_runs(batch, cause, message, then):
    batch.ask("third = 1/3; turns = 0;")
    reply = batch.ask(f"{{ global turns; while (1) {{ x = {cause}; turns += 1; {then} }} }} &")
    reply += batch.ask("while (turns < 5) { sleep(0.01) };")
    assert count(rf"^\[1\] {message}", reply) == 1
    assert count(message, batch.ask(":kill 1")) == 0


def test_a_job_that_never_waits_shows_its_warning_when_it_is_killed(batch):
    reply = batch.run("seen = 0;", "{ global seen; while (1) { x = 1/0; seen = 1 } } &",
                      "while (!seen) { sleep(0.01) };", ":kill 1")
    assert count("warning: division by zero", reply) == 1 and "[1] killed" in reply


def test_a_line_shows_its_warning_while_it_runs_and_when_it_is_stopped(console):
    console.send("while (1) { x = 1/0; sleep(0.01) }\r")
    console.expect(rb"warning: division by zero")
    console.send("\x03")
    assert "warning" not in console.expect(rb"interrupted\r\n")
    console.send("while (1) { x = 1/0 }\r")
    console.expect(rb"running for 1 s")
    console.send("\x03")
    assert console.expect(rb"interrupted\r\n").count("warning: division by zero") == 1


def test_a_warning_does_not_stall_a_job_between_lines_of_batch_mode(batch):
    """Nothing may be printed then, yet the job must be done well before the next line comes."""
    for pause in longer_and_longer():
        batch.ask("done = 0;")
        reply = batch.ask("{ global done; sleep(0.1); x = 1/0; sleep(0.01); done = uptime() } &")
        time.sleep(0.4 + pause)
        reply += batch.run("done > 0 && uptime() - done > 0.2", ":wait")
        assert count("division by zero", reply) == 1
        if "= 1" in reply:
            break


def test_assigning_what_a_job_reads_from_its_copy_draws_a_note(batch):
    batch.run("goal = 1; deep = 1; live = 1; other = 1;", "f() = deep",
              "{ global live; while (1) { x = goal + f() + live; sleep(0.01) } } &")
    for line in ("goal = 2;", "deep += 1;"):
        notes = [text for text in batch.ask(line) if text.startswith("note: ")]
        assert len(notes) == 1 and re.search(r"job 1|\[1\]", notes[0]) and "global" in notes[0]
    assert batch.run("live = 2;", "other = 2;", "fresh = goal;") == []
    batch.ask(":kill 1")
    assert batch.ask("goal = 3;") == []


OWN_COPY = r"^\[1\] note: it changed only its own copy of n; .* global n$"


@pytest.mark.parametrize("counting", ["n += 1", "n = n + 1", "n++"])
def test_a_count_in_a_job_s_own_copy_draws_a_note_when_it_is_missed(held, counting):
    held.run("n = i = 0; v = [0];", f"i = 1; {counting}; v[0] = 1; {held.wait} &",
             "while (!v[0]) { sleep(0.01) };")
    reply = held.ask("2*n")
    assert count(OWN_COPY, reply) == 1 and reply[-1] == "= 0"
    assert held.run("for (i = 0; i < 2; i++) { };", "v[0];") == []
    assert count(OWN_COPY, held.run(held.release, ":wait")) == 1


@pytest.mark.parametrize("job", ["n = 5; n += 1", "{ global n; n += 1 }", "if (0) { n += 1 }",
                                 "m = n; m += 1"])
def test_a_job_that_loses_no_count_ends_with_no_note(batch, job):
    assert not count("note", batch.run("n = 0;", f"{job} &", ":wait"))


@pytest.mark.parametrize("command", [":clear v", ":clear"])
@pytest.mark.parametrize("change", ["push(v, 1)", "v += [1]", "v[0] = 1"])
def test_a_job_fails_on_a_list_that_was_cleared(held, command, change):
    reply = held.run("v = [5];", f"{held.wait}; {change} &", command, held.release, ":wait")
    assert count(r"^\[1\] error: ", reply) == 1 and not count("^v ", held.ask(":list"))


def test_a_push_that_is_waiting_for_memory_does_not_bring_its_list_back(virt):
    for _ in range(10):
        reply = virt.run("v = [1];", "while (1) { push(v, 1) } &", ":clear v", "sleep(0.02);")
        assert not count("^v ", virt.ask(":list"))
        assert count(r"^\[1\] error: ", reply + virt.ask(":wait")) == 1


@pytest.mark.parametrize("command", [":clear v", ":clear"])
def test_clear_says_so_if_a_job_can_bring_the_name_back(held, command):
    for first, change in (("v = 5", "global v; v = 1"), ("v = [5]", "v = [1]"),
                          ("v = 5", "f()"), ("v = 5", "v = [1]")):
        held.run(held.hold, f"{first};", "f() = { global v; v = 1 }")
        assert held.ask(f"{{ {held.wait}; {change} }} &") == ["[1] started"]
        said = held.ask(command)
        held.run(held.release, ":wait")
        assert count("job", said) or not count("^v ", held.ask(":list")), change


def test_clear_is_quiet_about_a_name_that_no_job_can_bring_back(held):
    assert held.run("v = w = 5;", f"{{ global w; {held.wait}; w = 1 }} &", ":clear v") == [
        "[1] started"]


def test_a_global_is_the_console_s_throughout_the_job(batch):
    batch.run("tick() = { global n; n += 1 }", "twice() = { tick(); tick() }", "look() = n",
              "$(bump, n += 10)")
    for job, result, left in [
        ("tick(); n", 1, 1), ("twice(); look()", 2, 2), ("n = 5; tick()", 6, 6),
        ("n = 5; if (0) { twice() }; n", 5, 5), ("global n; n = 5; look()", 5, 5),
        ("n = 5; global n; n", 5, 5), ("global n; bump(); n", 10, 10),
        ("n = 5; look()", 5, 0), ("bump()", 10, 0),
    ]:
        reply = batch.run("n = 0;", f"{{ {job} }} &", ":wait", "n")
        assert reply[-2:] == [f"[1] = {result}", f"= {left}"], job


def test_a_job_s_line_sees_the_console_change_a_name_that_its_function_declares(held):
    reply = held.run("n = 0;", "tick() = { global n; n += 1 }", f"{held.wait}; n + 0*tick() &",
                     "n = 7;", held.release, ":wait")
    assert "[1] = 7" in reply and not count("note", reply)


@pytest.mark.slow
@pytest.mark.parametrize(("total", "step"), [
    ("n", "n += 1"), ("n", "add()"), ("n", "n -= one() - 2"), ("v[1]", "v[1] += 1"),
    ("v[1]", "v[one()] += one()")])
def test_no_count_is_lost_among_jobs_and_the_prompt(batch, total, step):
    jobs, turns = 2 if batch.board == "hifive1" else 4, 10000
    loop = f"for (i = 0; i < {turns}; i += 1) {{ {step} }};"
    batch.run("n = go = 0; v = [0, 0];", "one() = 1", "add() = { global n; n += 1 }",
              *[f"{{ global n, go; while (!go) {{ sleep(0.001) }}; {loop} }}; &"] * jobs,
              f"go = 1; {loop}", ":wait")
    assert batch.ask(total) == [f"= {(jobs + 1) * turns}"]


def test_an_update_works_out_its_right_side_first(batch):
    batch.run("set() = { global n; n = 10; v[0] = 10; 1 }", "add() = { global n; n += set() }")
    for line in ("add()", "n += set()", "v[0] += set()"):
        assert batch.run("n = 0; v = [0];", line) == ["= 11"], line
        assert batch.run("n = 0; v = [0];", f"{line} &", ":wait")[-1] == "[1] = 11", line


def test_a_local_that_is_never_read_draws_a_warning_if_a_variable_has_its_name(batch):
    batch.ask("rate = 0.19;")
    for text in ("f(r) = rate = r", "f(r) = { if (r > 0) { rate = r }; 0 }"):
        assert count("^warning: .*global", batch.ask(text)) == 1, text
    for text in ("f(r) = { rate = r; 2*rate }", "f(r) = { global rate; rate = r }",
                 "f(rate) = rate = 1", "f(r) = unheard = r", "f(r) = r*rate"):
        assert batch.ask(text) == ["defined f"], text


@pytest.mark.parametrize(("mistake", "meanwhile"), [
    ("typo", []), ("typo(1)", []), ("typo[0]", []), ("len(typo)", []), ("typo += 1", []),
    ("typo(other)", []), ("a0", []), ("f()", ["f() = a1 + typo"]), ("f()", [":clear f"]),
    ("f()", ["f() = b3"]), ("f()", ["f() = { c = [1]; global d; d = b3[0] }"]),
    ("f()", [":patch f() = b3 + orig()"]),
])
def test_a_mistake_in_a_job_is_an_error_however_many_names_came_later(held, mistake, meanwhile):
    first = ["f() = missing"] if meanwhile else []
    reply = held.run(*first, f"{held.wait}; {mistake} &", DOZEN, *meanwhile, held.release, ":wait")
    assert count(r"^\[1\] error: ", reply) == 1 and held.ask("a1 + b3") == ["= 2"]
