"""Three jobs with a turn a second, and a reset midway: a filter, a PID loop and a saving meter.

The model of the HiFive1 skips its idle time. QEMU cannot on four harts, so there a turn comes each
millisecond.
"""

import os
import re
import time
from decimal import Decimal

import pytest
from harness import MODEL, SPARE_WORDS
from serial_console import PATIENCE
from store.flash_image import Flash

TURNS = int(os.environ.get("SOAK_SECONDS", 1200)) // 2
TURNS_A_SAVE = 300
# All three count their turns in n. Each has its own copy of the other variables. They are terse and
# reuse names, since three jobs fill the HiFive1. save() hands the meter's total to the console.
JOBS = """{global n;y=0;for(i=0;i<N&&every(P);i+=1){
y+=(100.3+i%2-y)/10;poke32(PORT,round(y));n+=1};round(y,6)} &
{global n;y=20;s=e=0;for(i=0;i<N&&every(P);i+=1){d=e;e=50+5*(i%400<200)-y;s+=e
y+=(max(0,min(100,2*e+s/20+(e-d)/4))-y+20)/50;poke32(PORT,round(y));n+=1};y} &
{global n;for(i=1;i<=N&&every(P);i+=1){total+=0.01;n+=1;i%SAVE||save()}} &"""


def filtered():
    y = Decimal(0)
    for i in range(TURNS):
        y += (Decimal("100.3") + i % 2 - y) / 10
    return round(y, 6)


def controlled():
    heat, integral, last_error = Decimal(20), Decimal(0), Decimal(0)
    for i in range(TURNS):
        error = 50 + 5 * (i % 400 < 200) - heat
        integral += error / 10
        power = max(0, min(100, 2 * error + integral / 2 + (error - last_error) / 4))
        heat += (power - (heat - 20)) / 50
        last_error = error
    return heat


def run_jobs(console, period):
    """Returns each job's mark and result, by its number. `:wait` would send a heartbeat for each
    second of the day, so this polls for as long as the jobs are getting on."""
    settings = {"N": TURNS, "P": period, "SAVE": TURNS_A_SAVE, "PORT": SPARE_WORDS[console.board]}
    said = console.run(*re.sub("[A-Z]+", lambda name: str(settings[name[0]]), JOBS).split("\n"))
    progress = deadline = None
    while len(results := re.findall(r"(?m)^\[(\d)\] ([=~]) (.*)", "\n".join(said))) < 3:
        assert not [line for line in said if re.match(r"(\[\d\] )?(error|warning|fatal)", line)]
        time.sleep(0.05)
        reply = console.ask(":list n")
        said += [line for line in reply if not line.startswith("n = ")]
        if reply != progress:
            progress, deadline = reply, time.monotonic() + PATIENCE
        assert time.monotonic() < deadline, console.ask(":jobs")
    return {int(job): (mark, Decimal(value)) for job, mark, value in results}


@pytest.mark.slow
@pytest.mark.parametrize(("machine", "period"), [(MODEL, 1), ("virt-smp", 0.001)])
def test_three_jobs_keep_their_totals(tmp_path, machine, period):
    assert TURNS % TURNS_A_SAVE == 0
    flash = Flash(tmp_path, machine)
    for half in range(2):
        with flash.boot(hurry=True) as console:
            console.run("n = 0" if half else "n = total = 0")
            results = run_jobs(console, period)
            assert results[1] == ("=", filtered())
            assert abs(results[2][1] - controlled()) < Decimal("1e-12")
            assert console.ask("n") == [f"= {3 * TURNS}"]
            assert float(console.value("uptime()")) >= (TURNS - 1) * period
    with flash.boot() as console:
        assert Decimal(console.value("total")) == Decimal(2 * TURNS) / 100
