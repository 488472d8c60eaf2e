"""Copies an application out of the tree, and builds it there."""

import contextlib
import shutil

from harness import BUILDS, ROOT, make, run


def copy_out(source, parent):
    folder = parent / source.split("/")[-1]
    shutil.copytree(ROOT / source, folder, ignore=shutil.ignore_patterns("build"))
    return folder


def attempt(folder, *words, **options):
    """Runs make for the application. Newlib is there already, so that it builds nothing shared."""
    make("BOARD=virt", "EMULATED=1", "all")
    make("BOARD=hifive1", "EMULATED=1", "all")
    return run(["make", f"APP={folder}", *words], timeout=900, **options)


def build(folder, board, *words, check_stacks=True):
    """Returns the image for QEMU. After a small edit, checking its stacks is most of the work."""
    suffix = "-checked" if "CHECKS=1" in words else ""
    elf = folder / f"{BUILDS[board]}{suffix}" / f"{folder.name}.elf"
    result = attempt(folder, f"BOARD={board}", "EMULATED=1", *words, "all" if check_stacks else elf)
    assert result.returncode == 0, result.stderr
    return elf


@contextlib.contextmanager
def edited(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new), errors="surrogateescape")
    try:
        yield
    finally:
        file.write_text(text)
