""":save and its kin, on the firmware."""

import os
import random
import re
import signal
import time
from pathlib import Path

import pytest
from flash_image import Flash, build, newest_text
from harness import MODEL, ROOT, SPARE_WORDS
from rvcalc import VERSION
from serial_console import Batch, Console

WRITERS = ["virt-smp", "unleashed-smp", MODEL]
RESTORED = "Restored the last save."
SETTINGS = ":digits 16\n:base 10\n"


@pytest.fixture(params=WRITERS)
def flash(request, tmp_path):
    return Flash(tmp_path, request.param)


@pytest.fixture
def virt(tmp_path):
    return Flash(tmp_path, "virt-smp")


def reset(console):
    console.send(":reset\n")
    console.expect(rb"restarting\r\n")
    console.greet()


def test_everything_comes_back(flash):
    assembly = [] if flash.machine == MODEL else [":asm twice", "; doubles", "add #0 #0 #0", ":end"]
    with flash.boot() as console:
        assert "Ctrl-X" not in console.banner
        console.run("price = 19.99", "third = 1/3", "big = -9.999999999999999999e999", "pi = 3",
                    "größe = inf", "gross(net) = round(net*1.19, 2)", *assembly,
                    ":patch gross(x) = orig(x) + 1", ":patch sqrt(x) = 7",
                    ":patch gross(x) = 2*orig(x)", ":unpatch sqrt", ":digits 5", ":fix 12",
                    ":base 16", "255")
        listing = console.ask(":list")
        assert len(listing) == 7 + len(assembly) and console.ask(":save") == ["saved"]
    with flash.boot() as console:
        assert RESTORED in console.banner and console.ask(":list") == listing
        assert console.run("ans", ":base 10", "gross(100)", ":fix off", "third", "sqrt(4)",
                           ":digits 19", "third") == [
            "= 0xff", "= 240.000000000000", "~ 0.33333", "= 2", "~ 0.3333333333333333333"]


def test_a_long_list_comes_back(virt):
    with virt.boot() as console:
        console.run("v = []; for (i = 0; i < 500; i += 1) { push(v, i/7) }", "none = []",
                    "if (1/3+1/3+1/3 == 1) { push(none, 1) }", ":save")
        listing = console.ask(":list")
    with virt.boot() as console:
        assert console.ask(":list") == listing and console.value("len(v)") == "500"
        assert console.ask("len(none)")[-1] == "~ 0"


PROGRAM = """readings = [1.5, 1/3, -2e-900]
for (i = 0; i < 25; i += 1) { push(readings, i/7) }
none = []
count = 0
tally(x) = {
\tglobal count  # a comment with { and \\ in it
    if (x > 0) {
        count += x

    } else { printf("no # of %d} \\"é\\"", x) }
    count
}
push(x) = x
:patch sqrt(x) = {
    orig(x) + 1
}
:autostart {
    global count
    tally(5); sleep(1e6)
}
:save"""


@pytest.mark.parametrize("reader", ["virt-smp", "hifive1"])
def test_lists_and_blocks_come_back(virt, tmp_path, reader):
    with virt.boot() as console:
        replies = console.run(*PROGRAM.split("\n"))
        assert replies[-1] == "saved" and not any(line.startswith("error") for line in replies)
        listing = console.run(":list", ":autostart", ":patches")
    with Flash(tmp_path, reader, virt.read()).boot() as console:
        console.poll("count", lambda reply: reply == ["= 5"])
        console.run("count = 0", "ans = 0")
        assert console.run(":list", ":autostart", ":patches") == listing
        assert console.run("len(readings)", "readings[1]", "readings[17]", "sqrt(4)") == [
            "= 28", "~ 0.3333333333333333", "= 2", "= 3"]
        assert console.ask("tally(-1)") == ['no # of -1} "é"', "= 0"]


@pytest.mark.slow
def test_a_job_keeps_its_total_while_another_changes_what_is_being_saved(virt):
    with virt.boot() as console:
        console.run("total = 0, noise = 0, v = [0]",
                    "{ global noise; while (1) { noise = noise ? 0 : -1/3; v[0] = noise } } &",
                    "{ global total; for (i = 0; i < 30; i += 1) { total += 0.1; save() } } &",
                    ":wait 2")
    with virt.boot() as console:
        assert RESTORED in console.banner and console.ask("total") == ["= 3"]
        assert {console.value("noise"), console.value("v[0]")} <= {"0", "-0.3333333333333333"}


def test_a_list_that_a_job_is_sorting_is_saved_whole(virt):
    with virt.boot() as console:
        console.run("v = []; for (i = 1; i <= 300; i += 1) { push(v, i) }",
                    "sleep(1e6) &", ":pause 1",
                    "while (1) { for (i = 0; i < 300; i += 1) { v[i] = -v[i] }; sort(v) } &")
        for _ in range(8):
            assert console.run("sleep(0.01)", ":save")[-1] == "saved"
            elements = ",".join(re.findall(r"\[(.*)\]", newest_text(virt.read()))).split(",")
            assert sorted(abs(int(each)) for each in elements) == list(range(1, 301))
        assert [row.split()[1] == "paused" for row in console.ask(":jobs")] == [True, False]


@pytest.mark.parametrize("reader", ["virt", "hifive1"])
def test_bounds_come_back_and_do_not_grow(virt, tmp_path, reader):
    formulas = ["1/3", "approx(4712.3, 0.2)", "approx(2, 0)", "(1 + 1e-15/3) - 1", "sin(1e22/7)",
                "exp(200/7)", "sum(i, 1, 1000, 1/i)", "1/3 - 1/3", "1e-999/7", "(1e30/3) % 7"]
    questions = [":digits 19", *(f"{use}(x{n})" for n in range(len(formulas))
                                 for use in ("", "bound")), "bound(v[1])", ":list"]
    with virt.boot() as console:
        console.run(*(f"x{n} = {each}" for n, each in enumerate(formulas)), "v = [x1, x3]", ":save")
        answers = console.ask_all(questions)
    with Flash(tmp_path, reader, virt.read()).boot() as console:
        assert RESTORED in console.banner and console.ask_all(questions) == answers


def test_the_patch_of_a_cleared_function_does_not_spoil_the_save(virt):
    with virt.boot() as console:
        console.run("f(x) = 1", ":patch f(x) = 2", ":patch uptime() = 7", ":clear")
        assert console.ask(":save") == [
            "saved", "note: the patch of f is not saved, since that function has no definition"]
        reset(console)
        assert RESTORED in console.banner and console.ask("uptime()") == ["= 7"]


def test_the_record_is_as_documented(flash):
    with flash.boot() as console:
        console.run("f(x) = x", "b = 2, a = 0.10", ":autostart f(a) &", ":save")
    assert newest_text(flash.read()) == (
        f":autostart f(a)\na = 0.1\nb = 2\nf(x) = x\nans = 0.1\n{SETTINGS}")


@pytest.mark.parametrize("machine", [*WRITERS, "hifive1"])
def test_an_image_of_version_1_keeps_opening(tmp_path, machine):
    """Never write version1.bin anew: it stands for what is in the field."""
    region = (ROOT / "tests/store/version1.bin").read_bytes()
    with Flash(tmp_path, machine, region).boot() as console:
        assert RESTORED in console.banner and "[1] started" in console.banner
        assert console.run("bill(100)", "third", ":autostart") == [
            "= 32.00", "~ 0.33", ":autostart sleep(3600)"]


@pytest.mark.slow
def test_an_alarm_runs_again_after_a_reset_and_with_no_input(flash):
    with flash.boot(Console) as console:
        console.type("limit = 40")
        console.type("alarm(x) = x > limit ? print(911, x) : 0")
        console.type(":autostart while(1, (sleep(0.2), alarm(42)))")
        assert console.type(":jobs") == [] and console.type(":save") == ["saved"]
        console.type("limit = 50")
        reset(console)
        console.expect(rb"911 42\r\n")
    with flash.boot(Console) as console:
        console.expect(rb"911 42\r\n")


def test_saving_the_same_writes_nothing_even_after_a_boot(flash):
    with flash.boot() as console:
        assert console.run("x = 1/7", ":clear ans", ":save")[-1] == "saved"
    before = flash.read()
    with flash.boot() as console:
        assert console.run(":save", ":save") == ["saved", "saved"]
    assert flash.read() == before


def test_erase(flash):
    with flash.boot() as console:
        assert console.run("x = 1", ":save", ":erase", "x") == ["= 1", "saved", "erased", "= 1"]
        reset(console)
        assert "Ctrl-X" not in console.banner and console.ask(":list") == []


def test_a_job_that_ran_before_erase_cannot_undo_it(virt):
    saver = "{ global go; while (!go) { sleep(0.01) }; save() } &"
    with virt.boot() as console:
        console.run("go = 0", ":save", saver, ":erase")
        assert "[1] error: the store was erased" in "".join(console.run("go = 1", ":wait"))
        assert newest_text(virt.read()) == ""
        assert "[1] = 0" in console.run("save() &", ":wait")
        assert "[1] = 0" in console.run("go = 0", saver, ":erase", ":save", "go = 1", ":wait")
    assert newest_text(virt.read()).startswith("go = 1\n")


@pytest.mark.parametrize("reader", ["virt", "hifive1"])
def test_saved_prints_the_save_and_not_the_present(tmp_path, reader):
    """Characters of each length fall across the pieces that it is read in."""
    lines = [f'f{n}() = print("{"x" * n}{"é單𝄞" * 6}")' for n in range(9)]
    with Flash(tmp_path, reader, build("x = 1\n", "\n".join(lines) + "\n")).boot() as console:
        assert console.run(":clear", ":saved") == lines


def test_a_job_saves_its_own_variables_even_while_the_prompt_sleeps(virt):
    stage = SPARE_WORDS["virt"]
    with virt.boot() as console:
        console.run("total = 1", f"total = 99; while (!peek32({stage})) {{ sleep(0.01) }}; "
                    f"result = save(); poke32({stage}, 2); result &")
        assert "[1] = 0" in console.run(
            f"total = 2; poke32({stage}, 1); while (peek32({stage}) < 2) {{ sleep(0.01) }}; "
            "total = 3", ":wait")
    assert newest_text(virt.read()).startswith("total = 99\n")


def test_a_job_saves_beside_a_busy_prompt_and_can_be_killed(virt):
    with virt.boot() as console:
        reply = console.run("x = saved = 0",
                            "{ global x, saved; while (!x) { sleep(0.01) }; save(); saved = 1 } &",
                            "while (!saved) { x = 1 }; x = 2", ":wait")
        assert "[1] = 1" in reply and "x = 1\n" in newest_text(virt.read())
        assert console.run("while(1, save()) &", ":kill 1")[-1] == "[1] killed"


def test_a_failed_script_binds_neither_earlier_jobs_nor_whoever_comes_next(virt):
    with virt.boot() as console:
        console.run("go = 0", "{ global go; while (!go) { sleep(0.01) }; save() } &",
                    ":batch script", "typo")
        assert "has failed" in console.ask(":save")[0]
        assert "[1] = 0" in console.run("go = 1", ":wait")
        console.send("\x03")
        assert console.run(":save", ":batch script", ":save") == ["saved", "saved"]


def test_autostart_checks_lists_and_forgets(virt):
    with virt.boot() as console:
        assert console.ask(":autostart 1 +")[0].startswith("error: ")
        assert "usage" in console.ask(":autostart off &")[0]
        assert "cannot define" in console.ask(":autostart f(x) = 1")[0]
        assert console.run(":autostart sleep(1e6)", ":autostart sleep(99) &",
                           ":autostart sleep(99)", ":autostart", ":save") == [
            ":autostart sleep(1e6)", ":autostart sleep(99)", "saved"]
        reset(console)
        console.ask(":wait")  # which would otherwise take eleven days
        assert "sleep(1e6)" in console.ask(":jobs")[0]
        assert console.run(":autostart off", ":autostart") == []


def test_the_hifive1_restores_and_says_that_it_cannot_save(tmp_path):
    with Flash(tmp_path, "hifive1", build("x = 1\n", "x = 2\n")).boot() as console:
        assert console.value("x") == "2"
        for line in (":save", ":erase", "save()"):
            assert "QEMU's cannot be written" in console.ask(line)[0]
        console.run("x = 3")
        assert "the limit is" in console.run(*(f":autostart {n}" for n in range(2, 9)))[-1]
        reset(console)
        assert console.value("x") == "2"


def test_with_no_store_saving_is_an_error():
    with Batch("virt") as console:
        assert all("--store" in console.ask(line)[0] for line in (":save", "save()", ":saved"))
        assert console.run("save() = 5", "save()")[-1] == "= 5"


class HoldingTheKey(Batch):
    def greet(self):
        self.send("\x18" * 64)  # more than are lost while the UART is set up
        super().greet()


class PressingTheKey(Batch):
    def greet(self):
        self.expect(rb"Hold Ctrl-X")
        self.send("\x18" * 5)
        super().greet()


class Impatient(Batch):
    def greet(self):
        self.expect(rb"Hold Ctrl-X")
        self.send("\x03\x03")
        super().greet()


@pytest.mark.parametrize("machine", ["virt-smp", "hifive1"])
def test_ctrl_x_skips_a_save_that_locks_the_console(tmp_path, machine):
    flash = Flash(tmp_path, machine, build("x = 1\nwhile(1, 0)\n"))
    with flash.boot(HoldingTheKey) as console:
        assert "was skipped" in console.banner and console.ask(":list") == []
        assert all("not restored" in console.ask(line)[0] for line in ("save()", ":save"))
        assert console.ask(":saved") == ["x = 1", "while(1, 0)"]


@pytest.mark.parametrize("machine", ["virt-smp", "hifive1"])
def test_ctrl_x_may_follow_the_invitation(tmp_path, machine):
    """The board waits half a second for it. A busy host may miss that, but not every time."""
    def is_skipped():
        with Flash(tmp_path, machine, build("x = 1\n")).boot(PressingTheKey) as console:
            return "was skipped" in console.banner
    assert any(is_skipped() for _ in range(20))


def test_ctrl_c_does_not_cut_a_restore_short(tmp_path):
    with Flash(tmp_path, "virt", build("x = sleep(0.1) + 1\ny = 2\n")).boot(Impatient) as console:
        assert RESTORED in console.banner and console.ask("x + y") == ["= 3"]


def test_a_damaged_save_falls_back_and_is_left_alone(tmp_path):
    region = build("x = 1\n", "x = 2\n").replace(b"x = 2", b"x = 3")
    flash = Flash(tmp_path, "virt", region)
    with flash.boot() as console:
        assert "last save is damaged" in console.banner and console.value("x") == "1"
        assert console.ask("x = 4, save()") == ["= 0"]
    assert flash.read()[:160] == region[:160] and newest_text(flash.read()).startswith("x = 4\n")


def test_a_newer_format_is_left_alone(tmp_path):
    flash = Flash(tmp_path, "virt", build("x = 1\n", "x = 2\n", version=2))
    before = flash.read()
    with flash.boot() as console:
        assert "later release" in console.banner and console.ask(":list") == []
        assert "later release" in console.ask(":save")[0] and "error" in console.ask("save()")[0]
        assert "later release" in console.ask(":saved")[0] and flash.read() == before
        assert console.run(":erase", ":saved", ":save") == [
            "erased", "note: nothing is saved", "saved"]


def test_the_hifive1_reports_a_save_that_is_too_large_for_it(tmp_path):
    region = build("".join(f"v{n} = {n}\n" for n in range(1000)))
    with Flash(tmp_path, "hifive1", region).boot() as console:
        assert re.search(r"error: .*memory.*\nwarning: .* from line \d+ on", console.banner)
        assert console.ask(":list v7") == ["v7 = 7"]
        assert console.run(":clear", "1 + 1") == ["= 2"]


def test_a_full_hifive1_comes_back_whole(tmp_path):
    lines = [f"f{n}(x) = x{'+x*1.5' * 20}" for n in range(10)] + [f"v{n} = 1/3" for n in range(300)]
    with Batch("hifive1") as console:
        assert "out of memory" in "".join(console.run(*lines, *(f"g{n}()=1" for n in range(9))))
        listing = console.ask(":list")
    with Flash(tmp_path, "hifive1", build("\n".join(listing) + "\n")).boot() as console:
        assert RESTORED in console.banner and console.ask(":list") == listing
        assert console.ask("6*7") == ["= 42"]


def test_a_line_that_could_not_be_read_back_is_not_saved(virt):
    with virt.boot() as console:
        assert console.ask("v" * 1018 + "=1/3")[0].startswith("~")
        assert "too long to be read back" in console.ask(":save")[0]
    assert set(virt.read()) == {0xff}


@pytest.mark.slow
def test_too_much_leaves_the_last_save(virt):
    with virt.boot() as console:
        console.run("x = 1", ":save")
        before = virt.read()
        console.run(*(f"f{n}({'x' * 490}) = {'x' * 490}{' ' * 25}+1" for n in range(127)))
        assert "too much for the store" in console.ask(":save")[0] and virt.read() == before


@pytest.mark.slow
def test_the_unleashed_touches_only_its_own_blank_region(tmp_path):
    flash = Flash(tmp_path, "unleashed", b"\xff" * 70000 + b"a boot loader")
    before = flash.path.read_bytes()
    with flash.boot() as console:
        assert "holds other data" in console.ask(":save")[0]
    assert flash.path.read_bytes() == before

    flash = Flash(tmp_path, "unleashed")
    with flash.boot() as console:
        assert console.ask(":save") == ["saved"]
    chip = flash.path.read_bytes()
    assert not chip[:31 << 20].strip(b"\0") and not chip[65472 * 512:].strip(b"\0")
    assert not flash.read(64 * 4096, 16 * 4096).strip(b"\xff")


@pytest.mark.slow
def test_killing_qemu_loses_nothing_that_was_confirmed(virt):
    """KILLS=100 is the full run. Each save is over 10 KB, so the ring turns every two dozen."""
    chance = random.Random(1)
    with virt.boot() as console:
        console.run(*(f"f{n}(x) = x{'+x' * 450}" for n in range(11)), "a = 0, z = 0", ":save")
    confirmed = in_flight = 0
    for _ in range(int(os.environ.get("KILLS", 6))):
        with virt.boot() as console:
            assert "warning" not in console.banner and console.value("f10(1)") == "451"
            count = int(console.value("a"))
            assert count == int(console.value("z")) and count in (confirmed, confirmed + 1)
            in_flight += count - confirmed
            console.send("while(1, (a += 1, z += 1, save(), print(a)))\n")
            console.until(lambda: re.search(rb"\d\r\n", console.unread), "save")
            time.sleep(chance.uniform(0, 0.2))
            pid = console.process.pid  # of `timeout`, whose child is QEMU
            os.kill(int(Path(f"/proc/{pid}/task/{pid}/children").read_text()), signal.SIGKILL)
            console.process.wait()
            console.receive()
            confirmed = int(re.findall(rb"(\d+)\r\n", console.unread)[-1])
    print(f"{confirmed} saves; {in_flight} came back that had not been confirmed")
    assert int(re.search(r"z = (\d+)", newest_text(virt.read()))[1]) - confirmed in (0, 1)


@pytest.mark.parametrize(("machine", "name"), [("virt", "QEMU virt"), ("hifive1", "HiFive1 Rev B")])
def test_version(machine, name):
    with Batch(machine) as console:
        (reply,) = console.ask(":version")
    assert re.fullmatch(rf"rvcalc {re.escape(VERSION)}, {name}, build [0-9a-f]{{12}}", reply)


@pytest.mark.slow
def test_ans_comes_back_as_it_was(virt):
    with virt.boot() as console:
        console.run("x = 1", ":clear ans", "ans(x) = 2", ":save")
        reset(console)
        assert console.ask(":list") == ["x = 1", "ans(x) = 2"]
        console.run("ans = []; while(len(ans) < 25, push(ans, 1))", ":save")
        reset(console)
        assert RESTORED in console.banner and console.ask("sum(ans)") == ["= 25"]


def test_a_patch_of_any_built_in_is_saved_in_any_spelling(virt):
    with virt.boot() as console:
        console.run(":patch bound(x) = 3", ":patch SIN(x) = 4", "SUM(x) = 1", ":patch SUM(x) = 5",
                    ":clear SUM")
        assert console.ask(":save")[1:] == [
            "note: the patch of SUM is not saved, since that function has no definition"]
        reset(console)
        assert RESTORED in console.banner and console.run("bound(1)", "SIN(1)") == ["= 3", "= 4"]
