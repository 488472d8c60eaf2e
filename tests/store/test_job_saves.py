"""save() in a job first gives the console the variables that the job has assigned."""

import pytest
from flash_image import Flash
from harness import SPARE_WORDS

PORT = SPARE_WORDS["virt"]


def wait_for(stage):
    return f"while (peek32({PORT}) < {stage}) {{ sleep(0.01) }}"


def reach(stage):
    return f"poke32({PORT}, {stage})"


@pytest.fixture
def flash(tmp_path):
    return Flash(tmp_path, "virt-smp")


@pytest.mark.slow
def test_a_meter_keeps_its_total_across_resets(flash):
    with flash.boot() as console:
        console.run("total = 0", ":autostart for (i = 0; i < 3; i += 1) { total += 1; save() }",
                    ":save")
        for boots in (1, 2, 3):
            console.send(":reset\n")
            console.expect(rb"restarting\r\n")
            console.greet()
            console.ask(":wait 1")
            assert console.ask("total") == [f"= {3 * boots}"]


@pytest.mark.slow
def test_only_what_the_job_assigned_since_its_last_save_is_handed_over(flash):
    with flash.boot() as console:
        console.run("once = always = never = same = 0",
                    f"once = 1; always = 1; save(); {reach(1)}; {wait_for(2)};"
                    " always = 2 + never; same = 0; fresh = approx(5, 0.25); save(); late = 1 &",
                    wait_for(1), "once = always = never = same = 7", reach(2), ":wait")
        names = ":list always fresh never once same"
        expected = ["always = 2", "fresh = approx(5, 0.25)", "never = 7", "once = 7", "same = 0"]
        assert console.ask(names) == expected and console.ask("late")[0].startswith("error")
    with flash.boot() as console:
        assert console.ask(names) == expected


@pytest.mark.slow
def test_a_sleeping_line_that_uses_the_same_names_is_not_disturbed(flash):
    with flash.boot() as console:
        console.run("total = 0", f"{wait_for(1)}; total = 5; i = 100; save(); {reach(2)}; &")
        reply = console.ask(f"t = 0; for (i = 0; i < 3; i += 1) {{ {reach(1)}; t += 1;"
                            f" while (peek32({PORT}) == 1 && t == 1) {{ sleep(0.01) }} }}; t")
        assert reply[-1] == "= 3"
        console.ask(":wait")
        assert console.ask("total") == ["= 5"]
    with flash.boot() as console:
        assert console.ask("total") == ["= 5"]


@pytest.mark.slow
def test_a_doubt_is_handed_over_with_its_variable(flash):
    with flash.boot() as console:
        console.run("third = 1/3; n = 0", "if (third*3 < 1) { n = 1 }; save() &", ":wait")
    with flash.boot() as console:
        assert console.ask("n")[-1] == "~ 1"


def test_a_save_does_not_quietly_undo_clear(flash):
    with flash.boot() as console:
        console.run("total = 0", f"{wait_for(1)}; total += 1; save() &")
        said = console.ask(":clear total")
        console.run(reach(1), ":wait")
        assert any("job" in line for line in said) or console.ask("total")[0].startswith("error")


def test_a_save_at_the_prompt_says_that_it_lacks_a_job_s_own_count(flash):
    with flash.boot() as console:
        console.run("total = 0", f"total += 1; {reach(1)}; {wait_for(2)}; save(); {reach(3)};"
                    " sleep(inf) &", wait_for(1))
        saved, note = console.ask(":save")
        assert saved == "saved" and "only its own copy of total" in note
        console.run(reach(2), wait_for(3))
        assert console.run(":save", "total") == ["saved", "= 1"]
