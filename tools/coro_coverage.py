"""Runs instrumented test images on QEMU, and reports their joint coverage of lib/coro."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from rvcalc.machines import qemu_command

GCOVR = [sys.executable, "-m", "gcovr", "--filter", "lib/coro/"]


def trace(image: Path, build: Path, gcov: str) -> Path:
    """Runs one image, writes out the counters that it prints, and has gcovr read them."""
    # An image whose source names -icount machines needs that clock, and gets one hart.
    icount = "-icount" in image.relative_to(build).with_suffix(".c").read_text()
    run = subprocess.run(
        qemu_command("virt", image, harts=1 if icount else 4, icount=icount),
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600,
    )
    if run.returncode != 0:
        sys.exit(f"{image} failed:\n{run.stdout}{run.stderr.split('gcda')[0]}")
    for old in build.rglob("*.gcda"):
        old.unlink()
    for name, digits in re.findall(r"^gcda\t(.+)\t(\w+)$", run.stderr, re.MULTILINE):
        Path(name).write_bytes(bytes.fromhex(digits))
    result = image.with_suffix(".json")
    subprocess.run([*GCOVR, "--gcov-executable", gcov, "--json", result, build], check=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcov")
    parser.add_argument("build", type=Path)
    parser.add_argument("images", type=Path, nargs="+")
    options = parser.parse_args()
    traces = [
        f"--add-tracefile={trace(image, options.build, options.gcov)}" for image in options.images
    ]
    page = options.build / "index.html"
    subprocess.run(
        [*GCOVR, *traces, "--print-summary", "--txt", "-", "--html-details", page], check=True
    )


if __name__ == "__main__":
    main()
