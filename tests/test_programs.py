"""Runs each C test program on every machine that its "Runs on:" line names."""

import re

from harness import ROOT, host_program, image, run, run_image


def programs():
    for source in sorted(ROOT.glob("tests/*/*.c")):
        text = source.read_text()
        lines = re.findall(r"^// Runs on: (.*)", text, re.MULTILINE)
        assert lines or "\nTEST(" not in text, f"{source} does not say where it runs"
        for line in lines:
            for machine in line.split():
                yield str(source.relative_to(ROOT).with_suffix("")), machine


def pytest_generate_tests(metafunc):
    file, on = metafunc.config.getoption("program"), metafunc.config.getoption("on")
    chosen = [
        (program, machine) for program, machine in programs()
        if file in ("", f"{program}.c") and on in ("", machine)
    ]
    assert chosen, f"no test program {file} runs on {on or 'any machine'}"
    metafunc.parametrize(("program", "machine"), chosen)


def test_program(program, machine, pytestconfig):
    only = pytestconfig.getoption("only")
    if machine == "host":
        result = run([host_program(program), only])
    else:
        result = run_image(machine, image(machine.split("-")[0], program), only)
    # The firmware's own output comes after OpenSBI's banner.
    print(re.sub(r"(?s).*Boot HART MEDELEG[^\n]*", "", result.stdout) + result.stderr)
    assert result.returncode == 0
    # A machine that powers off early also gives status 0.
    assert re.search(r"^tests run: [1-9]\d*, failed: 0$", result.stderr, re.MULTILINE)
