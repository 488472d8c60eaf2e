"""Runs the C test programs with the standard library alone, for `make suite`."""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, host_program, image, machine_command, make, run, run_image
from rvcalc.machines import hifive1_has_chips_timer


def programs():
    """Each program with each machine that its "Runs on:" line names."""
    for source in sorted(ROOT.glob("tests/*/*.c")):
        text = source.read_text()
        lines = re.findall(r"^// Runs on: (.*)", text, re.MULTILINE)
        assert lines or "\nTEST(" not in text, f"{source} does not say where it runs"
        for line in lines:
            for machine in line.split():
                yield str(source.relative_to(ROOT).with_suffix("")), machine


def needs_fine_timer(program, machine):
    """The test of time sleeps for ten years, and QEMU's clock cannot count 256 times as far."""
    return (machine == "hifive1-icount" and program != "tests/kernel/time"
            and hifive1_has_chips_timer())


def run_with_fine_timer(program, only):
    """Under -icount an instruction lasts a nanosecond, and the tests time runs of a few hundred.
    A count of the chip's timer is 30 us. So QEMU makes instructions 256 times as long, and the
    program is told that the timer is 256 times as fast: to it, they last a nanosecond again."""
    folder = "build/hifive1-fine-timer"
    make("BOARD=hifive1", "EMULATED=1", "CHECKS=1", f"QEMU_TIMER_HZ={32768 << 8}",
         f"BUILD={folder}", f"{folder}/{program}.elf")
    command = machine_command("hifive1-icount", ROOT / folder / f"{program}.elf", semihosting=only)
    return run([word.replace("shift=0", "shift=8") for word in command])


def run_on_cortex_m0(program, only):
    elf = f"build/cortex-m0/{program}.elf"
    make(elf)
    return run(["qemu-system-arm", "-M", "microbit", "-display", "none", "-nodefaults",
                "-nic", "none", "-semihosting-config", f"enable=on,arg={only}", "-kernel", elf])


def run_program(program, machine, only=""):
    """Returns whether it passed, and what it printed."""
    try:
        if machine.startswith("host"):
            result = run([host_program(program, narrow=machine == "host-narrow"), only])
        elif machine == "cortex-m0":
            result = run_on_cortex_m0(program, only)
        elif needs_fine_timer(program, machine):
            result = run_with_fine_timer(program, only)
        else:
            elf = image(machine.split("-")[0], program, checked=True)
            result = run_image(machine, elf, only)
    except subprocess.TimeoutExpired as hang:
        return False, f"{(hang.stderr or b'').decode(errors='replace')}it did not end\n"
    # A machine that powers off early also gives status 0.
    counted = re.search(r"^tests run: [1-9]\d*, failed: 0$", result.stderr, re.MULTILINE)
    # The firmware's own output comes after OpenSBI's banner.
    output = re.sub(r"(?s).*Boot HART MEDELEG[^\n]*\n", "", result.stdout) + result.stderr
    return result.returncode == 0 and bool(counted), output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("file", "on", "only"):
        parser.add_argument(f"--{name}", default="")
    options = parser.parse_args()
    if options.only and not options.file:
        sys.exit("suite: ONLY names a test within one program, so give FILE too")
    # The host and the Cortex-M0 need their own compilers, so they take part only when asked.
    chosen = [
        (program, machine) for program, machine in programs()
        if options.file in ("", f"{program}.c") and options.on in ("", machine)
        and (not machine.startswith(("host", "cortex")) or options.file or options.on)
    ]
    if not chosen:
        sys.exit(f"suite: no test program {options.file} runs on {options.on or 'any machine'}")

    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda pair: run_program(*pair, options.only), chosen)
        for (program, machine), (passed, output) in zip(chosen, results):
            print(f"{'ok  ' if passed else 'FAIL'} {program}.c on {machine}", flush=True)
            if options.file or not passed:
                print(output, end="")
            failed += not passed
    print(f"{len(chosen) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
