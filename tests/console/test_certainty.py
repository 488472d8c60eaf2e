"""What the console says of a result's error, where a transcript cannot show it."""

import re


def test_a_job_has_the_bounds_of_its_variables_and_notes_of_its_own(batch):
    batch.ask("reading = approx(4712.3, 20);")
    replies = batch.ask("reading &") + batch.ask(":wait")
    assert replies[-2:] == ["[1] note: only 2 digits are certain", "[1] ~ 4712.3"]


def test_a_job_s_global_keeps_its_bound_or_its_doubt(batch):
    batch.ask("a = b = 1;")
    batch.ask("{global a, b; a = approx(5, 0.25); if (1/3+1/3+1/3 == 1) { b = 2 }} &")
    batch.ask(":wait")
    assert batch.ask(":list a b") == ["a = approx(5, 0.25)", "b = approx(1, inf)"]


def test_bits_warns_of_a_lost_units_digit(batch):
    assert batch.ask(":bits approx(12)")[0].startswith("~ 12")
    assert batch.ask(":bits approx(12, 3)")[0].startswith("warning: no digit is certain")


def test_the_listing_restores_each_bound(batch):
    batch.ask("a = 1/3*7, b = (1+1/3e12)**3e12, c = cos(2**80), d = 1e-999/10, f = 0*a;")
    bounds = "print(bound(a), bound(b), bound(c), bound(d), bound(f));"
    listing, before = batch.ask(":list"), batch.ask(bounds)
    batch.ask(":clear")
    for line in listing:
        batch.ask(line)
    assert batch.ask(":list") == listing and batch.ask(bounds) == before


def test_doubt_is_shared_before_a_line_or_a_job_waits(batch):
    batch.ask("n = g = 0;")
    batch.ask("{global g; if (1/3+1/3+1/3 == 1) { g = 1 }; sleep(3600)} &")
    batch.ask("{global n; while (n < 4) { sleep(0.01) }; sleep(0.1); n} &")
    replies = batch.ask("for (x = 0; x < 1; x += 1/3) { n += 1 }; sleep(0.3);")
    assert "[2] ~ 4" in replies + batch.ask(":wait 2")
    batch.poll(":list g", lambda reply: reply == ["g = approx(0, inf)"])


def test_doubt_is_shared_at_once_by_a_line_or_a_job_that_stays_busy(batch):
    batch.ask("n = g = seen = 0; v = [];")
    batch.ask("{global g; if (1/3+1/3+1/3 == 1) { g = 1 }; while (1) { }} &")
    batch.ask("{global n, seen; while (n < 4) { }; seen = 1; print(bound(n), bound(len(v)))} &")
    replies = batch.ask("for (x = 0; x < 1; x += 1/3) { n += 1; x < 9 || push(v, 1) };"
                        " while (!seen) { };")
    assert "inf inf" in replies + batch.ask(":wait 2")
    assert batch.ask(":list g") == ["g = approx(0, inf)"]


def test_digits_does_not_lower_the_count_of_certain_places(batch):
    assert batch.run(":digits 3", ":fix 8", "approx(1234.5678, 0.00005)") == [
        "note: only 8 digits are certain", "~ 1234.56780000"]


def test_few_digits_are_certain_only_if_rounding_to_them_leaves_room(batch):
    assert batch.run(":digits 3", "approx(1.231, 0.008)", "approx(1.234, 0.008)") == [
        "~ 1.23", "note: only 2 digits are certain", "~ 1.23"]


def test_watch_does_not_leave_an_equals_sign_on_a_value_that_has_come_into_doubt(console):
    console.type("n = 0")
    console.send(":watch n += 1, n<3 ? 2.5 : n<5 ? approx(2.5, 1) : 1/4\r")
    assert re.findall(r" s  (.*)\r", console.expect(rb"0\.25\r\n")) == [
        "= 2.5", "~ 2.5  (not every digit is certain)", "= 0.25"]
