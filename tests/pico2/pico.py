"""Boots the Pico 2's image on rp2350js."""

from pathlib import Path

from harness import CROSS_COMPILE, PICO, image, run
from serial_console import Batch

FAST = f"{PICO}-fast"


def loading(name):
    return f"--load={Path(__file__).with_name(name)}.mjs"


def boot(*options, machine=FAST, **others):
    return Batch(machine, extra=options, **others)


def storing(path):
    """The options for a store in that file, which at first is blank flash."""
    if not path.exists():
        path.write_bytes(b"\xff" * (992 << 10))
    return f"--store={path}", "--store-start=0x300000"


def symbols():
    rows = run([f"{CROSS_COMPILE}nm", image(PICO).with_suffix(".elf")]).stdout.splitlines()
    return {name: int(address, 16) for address, _, name in map(str.split, rows)}
