"""A save with a line that fails at boot, as on a smaller board or in another application."""

import re

import pytest
from flash_image import Flash, build, newest_text

TOO_LONG = "1+" * 600 + "1"
# Each would run if its first line were simply left out.
BODY = "spilt = 1\n"


def left_out(console):
    """The count of items, and the first line at fault, that the boot warned of."""
    found = re.search(r"warning: .* does not fit this build: left out (\d+) items? from line (\d+)",
                      console.banner)
    return int(found[1]), int(found[2])


@pytest.mark.slow
@pytest.mark.parametrize(("board", "item", "line", "cause"), [
    ("hifive1", f"y = {TOO_LONG}\n", 3, "line too long"),
    ("hifive1", ":later on\n", 3, "unknown command"),
    ("hifive1", f":later f(x) = {{\n{BODY}}}\n", 3, "unknown command"),
    ("hifive1", f"f(x) = {{ {TOO_LONG}\n{BODY}}}\n", 3, "line too long"),
    ("hifive1", f"f(x) = {{\n{TOO_LONG}\nx += [1]\n{BODY}}}\n", 4, "line too long"),
    ("hifive1", f"f()=x += [{'(' * 20}1{')' * 20}]\n", 3, "limit"),
    ("hifive1", f":asm f\n{BODY}:end\n", 3, "no room for the assembler"),
    ("virt", f":asm f\n;{TOO_LONG}\n{BODY}:end\n", 4, "line too long"),
    ("hifive1", f"v = [{TOO_LONG}]\nv += [2]\n", 3, "line too long"),
    ("hifive1", f"v = [1]\nv += [{TOO_LONG}]\nv += [3]\nif (approx(0, inf)) {{ v += [] }};\n",
     4, "line too long"),
], ids=["line", "command", "command's block", "block's head", "block's body", "like a list",
        "no assembler", "assembly", "list's start", "list's rest"])
def test_all_else_comes_back_and_no_job_starts(tmp_path, board, item, line, cause):
    region = build(f":autostart sleep(1e6)\nx = 1\n{item}z = [1]\nz += [2]\ng() = 3\n")
    with Flash(tmp_path, board, region).boot() as console:
        assert re.findall("error: .*", console.banner)[0].count(cause) == 1
        assert console.banner.count("error: ") == 1 and left_out(console) == (1, line)
        assert console.run(":list", ":autostart", ":jobs") == [
            "x = 1", "z = [1, 2]", "g() = 3", ":autostart sleep(1e6)"]


@pytest.mark.slow
@pytest.mark.parametrize("rest", [":later on\n", ":asm f\n", "f(x) = {\n", "x = 2"],
                         ids=["command", "assembly", "block", "unfinished"])
def test_it_is_kept_until_erase(tmp_path, rest):
    text = f":autostart save()\nx = 1\n{rest}"
    flash = Flash(tmp_path, "virt", build(text))
    before = flash.read()
    with flash.boot() as console:
        assert left_out(console)[0] == 1 and "until :erase" in console.banner
        for line in (":save", "save()", "save() &"):
            assert "not restored" in "".join(console.run(line, ":wait"))
        assert console.ask(":saved") == text.splitlines() and flash.read() == before
        assert console.run(":erase", ":save", "save()") == ["erased", "saved", "= 0"]
    assert "x = 1\n" in newest_text(flash.read())


def test_a_list_that_outgrows_the_hifive1_leaves_room_for_the_rest(tmp_path):
    virt = Flash(tmp_path, "virt")
    with virt.boot() as console:
        console.run("big = []; while (len(big) < 1000) { push(big, 1/7) }", "huge = []",
                    "while (len(huge) < 600) { push(huge, 2) }", "small = [1, 2]", "f(x) = 2*x",
                    ":patch f(x) = orig(x) + 1", ":fix 1", ":clear ans", ":save")
    with Flash(tmp_path, "hifive1", virt.read()).boot() as console:
        assert "out of memory" in console.banner and left_out(console)[0] == 2
        assert console.run(":list", "f(sum(small))") == ["small = [1, 2]", "f(x) = 2*x", "= 7.0"]
