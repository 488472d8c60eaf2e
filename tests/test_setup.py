"""The make targets that a newcomer meets first."""

import os
import re
import subprocess
import sys

import pytest

from harness import ROOT, TIMEOUT, image, run


def test_help_lists_the_targets():
    listed = set(re.findall(r"^  make (\S+)", run(["make", "help"]).stdout, re.MULTILINE))
    assert listed >= {"run", "debug", "test", "bench", "flash", "install", "patch", "clean"}


@pytest.mark.parametrize("installs", [True, False])
def test_a_missing_package_is_announced_then_installed_or_named(tmp_path, installs):
    # Stand-ins come first on PATH, so nothing is really installed.
    stand_ins = {
        "sudo": '"$@"',
        "apt-get": f'echo 12; [ "$1" != install ] || cp "$0" {tmp_path}/odd-gcc' * installs,
    }
    for name, script in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    on_debian = os.path.exists("/etc/debian_version")
    result = run(["make", "need-build", "CROSS_COMPILE=odd-"],
                 env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert ("Installing Debian packages" in result.stderr) == on_debian
    assert "gcc-riscv64-unknown-elf" in result.stderr
    assert (result.returncode == 0) == (installs and on_debian)


@pytest.mark.parametrize(("setting", "says", "refusal"), [
    ("CROSS_COMPILE={}/", "8.3.0", "is version 8.3.0, and rvcalc needs 10 or later"),
    ("CROSS_COMPILE={}/", "10.2.0", ""),
    ("PYTHON={}/gcc", "Python 3.8.10", "is version 3.8.10, and rvcalc needs 3.9 or later"),
    ("PYTHON={}/gcc", "Python 3.10.1", ""),
])
def test_a_tool_that_is_too_old_is_refused(tmp_path, setting, says, refusal):
    (tmp_path / "gcc").write_text(f"#!/bin/sh\necho {says}\n")
    (tmp_path / "gcc").chmod(0o755)
    result = run(["make", "need-build", setting.format(tmp_path)])
    assert (result.returncode != 0) == bool(refusal) and refusal in result.stderr


@pytest.mark.slow
def test_the_suite_needs_no_python_package(tmp_path):
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    bare.chmod(0o755)
    image("hifive1", "tests/kernel/irq", checked=True)
    words = ["make", "suite", f"PYTHON={bare}", "FILE=tests/kernel/irq.c", "ON=hifive1"]
    assert run(words).stdout.endswith("1 passed, 0 failed\n")
    failing = run([*words, "ONLY=no_such_test"])
    assert failing.returncode != 0 and failing.stdout.endswith("0 passed, 1 failed\n")


@pytest.mark.slow
def test_debug_waits_for_gdb():
    elf = image("virt")
    debug = subprocess.Popen(
        ["timeout", str(TIMEOUT), "make", "debug"], cwd=ROOT, text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
    )
    hint = next(line for line in debug.stderr if "Waiting for" in line)
    commands = [hint.split("'")[1], "break main", "continue", "detach"]
    gdb = run(["gdb-multiarch", "-nx", "-batch", elf,
               *(word for command in commands for word in ("-ex", command))])
    assert debug.communicate("6*7\n")[0] == "42\n"
    assert "Breakpoint 1, main ()" in gdb.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "complaint"), [
    ("-Wpadded", "padding struct"), ("-fno-omit-frame-pointer", "stack"),
], ids=["warning", "frames"])
def test_another_compiler_stops_only_a_strict_run(tmp_path, flags, complaint):
    image("hifive1")  # newlib is built before the two runs, so that they say nothing of it
    # The rest is compiled as usual, and so comes from the cache of objects.
    kernel = f"--eval={tmp_path}/kernel/%.o {tmp_path}/lib/coro/%.o: EXTRA_CFLAGS = {flags}"
    words = ["make", "run", "BOARD=hifive1", kernel, f"BUILD={tmp_path}",
             f"EMULATED_BUILD={tmp_path}"]
    lenient = run([*words, "STRICT="], input="6*7\n", timeout=900)
    assert (lenient.returncode, lenient.stdout) == (0, "42\n")
    assert re.search(f"warning: .*{complaint}", lenient.stderr)
    strict = run([*words, "STRICT=1"], input="6*7\n", timeout=900)
    assert strict.returncode != 0 and re.search(f"error: .*{complaint}", strict.stderr)
