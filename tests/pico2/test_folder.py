"""The Pico 2's folder: its UF2 file and drive, its emulator.ini, and a copy outside the tree."""

import re
import shutil
import struct
from decimal import Decimal

import pytest

import rvcalc
from harness import CROSS_COMPILE, PICO, ROOT, TIMEOUT, image, make, run, succeed
from rvcalc import rp2350js

OWN_RULES = """
IMAGES += srec
FLASH := by_post
%.srec: %.elf
\t$(OBJCOPY) -O srec $< $@
flash-by_post: $$(IMAGE).srec
\techo posting $<
"""


def test_the_kernel_boot_and_the_console_use_no_chips_driver():
    sources = [path for folder in ("kernel", "boot", "console")
               for path in (ROOT / folder).rglob("*.[chS]")]
    includes = {header for path in sources
                for header in re.findall(r'#include "drivers/(.*)"', path.read_text())}
    assert {"timer.h", "intc.h", "tty_line.h", "flash_chip.h"} < includes
    assert [name for name in includes if "/" in name or name in ("clint.h", "fe310.h")] == []


@pytest.mark.slow
def test_a_copy_outside_the_tree_runs_the_meter_and_may_add_a_format(tmp_path):
    board, app = tmp_path / "kettle", tmp_path / "meter_app"
    shutil.copytree(ROOT / "boards/pico2", board)
    shutil.copytree(ROOT / "examples/meter_app", app, ignore=shutil.ignore_patterns("build"))
    header = board / "board.h"
    header.write_text(header.read_text().replace("Raspberry Pi Pico 2\"", "a kettle\""))
    with (board / "board.mk").open("a") as settings:
        settings.write(OWN_RULES)
    image(PICO)  # so that newlib is there
    words = ["make", f"BOARD={board}", f"APP={app}"]
    assert f"posting {app}/build/kettle/meter_app.srec" in succeed([*words, "flash"])

    script = "\n".join([":version", ":meter test", "while(kwh() < 0.003, sleep(0.1));",
                        ":meter live", "sleep(0.3);", ":meter"])
    version, *rows = succeed([*words, "run"], input=script).splitlines()
    used, billed, cost = (Decimal(row.split()[1]) for row in rows)
    assert ", a kettle, " in version and used == billed >= Decimal("0.003") and cost == used / 4


@pytest.mark.slow
def test_the_launcher_keeps_a_store_across_a_reset_and_a_run(tmp_path):
    image(PICO)
    options = {"store": tmp_path / "store", "timeout": TIMEOUT}
    with rvcalc.emulate(PICO, **options) as board:
        board.run("x = 19.99\n:save\nx = 0\n:reset")
        assert board.evaluate("x*3").value == Decimal("59.97")
    with rvcalc.emulate(PICO, **options) as board:
        assert board.evaluate("x").value == Decimal("19.99")


@pytest.mark.parametrize(("settings", "reason"), [
    (None, "there is no .*emulator.ini"), ("program = spike", "must be rp2350js, or a QEMU"),
    ("program = qemu-system-riscv32", "with its machine"), ("hearts = 2", "no setting hearts"),
    ("harts = two", "harts must be a whole number"), ("has_uart1 = 1", "yes or no"),
    ("store = tape", "one of virtio"), ("[emulator]", "already exists"),
])
def test_a_wrong_description_is_named(tmp_path, settings, reason):
    if settings is not None:
        (tmp_path / "emulator.ini").write_text(f"[emulator]\n{settings}\n")
    with pytest.raises(rvcalc.Failure, match=reason):
        rvcalc.emulate(str(tmp_path))


@pytest.mark.parametrize(("options", "reason"), [
    ({"harts": 1}, "always has 2 harts"), ({"uart": "f"}, "no second UART"),
    ({"image": ROOT / "README.md"}, "not a UF2 file"),
])
def test_what_rp2350js_cannot_do_is_refused(options, reason):
    with pytest.raises(rvcalc.Failure, match=reason):
        rvcalc.emulate(PICO, **options)


@pytest.mark.parametrize(("script", "reason"), [
    ("echo altered >package.tgz", "wrong checksum"), ("echo offline >&2; exit 1", "offline"),
])
def test_nothing_is_kept_of_a_fetch_that_went_wrong(tmp_path, monkeypatch, script, reason):
    (tmp_path / "npm").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(rvcalc.Failure, match=reason):
        rp2350js.library()
    assert list((tmp_path / "rvcalc").iterdir()) == []


def test_the_uf2_file_holds_the_image_and_stays_out_of_the_store(tmp_path):
    uf2 = image(PICO).read_bytes()
    succeed([f"{CROSS_COMPILE}objcopy", "-O", "binary", "--gap-fill=0xff",
             image(PICO).with_suffix(".elf"), tmp_path / "bin"])
    blocks = list(struct.iter_unpack("<8s6I256s220xI", uf2))
    for number, (magic, *fields, _, end) in enumerate(blocks):
        assert (magic, end) == (b"UF2\nWQ]\x9e", 0x0AB16F30)
        assert fields == [0x2000, 0x10000000 + 256 * number, 256, number, len(blocks), 0xE48BFF5A]
    flash = b"".join(block[7] for block in blocks)
    assert flash.startswith((tmp_path / "bin").read_bytes()) and len(flash) < 3 << 20


def flash(*settings):
    make(f"BOARD={PICO}", "all")
    return run(["make", "flash", f"BOARD={PICO}", *settings])


@pytest.mark.slow
def test_flashing_copies_to_the_boards_drive_and_to_no_other_folder(tmp_path):
    drive = tmp_path / "a drive"
    drive.mkdir()
    for settings in ([], [f"DEST={drive}"], [f"DEST={drive}/none"]):
        result = flash(*settings)
        assert result.returncode != 0 and "Hold BOOTSEL" in result.stderr
    info = "UF2 Bootloader v1.0\nModel: Raspberry Pi {0}\nBoard-ID: {0}\n"
    (drive / "INFO_UF2.TXT").write_text(info.format("RPI-RP2"))
    assert "is the drive of RPI-RP2" in flash(f"DEST={drive}").stderr
    assert [path.name for path in drive.iterdir()] == ["INFO_UF2.TXT"]
    (drive / "INFO_UF2.TXT").write_text(info.format("RP2350"))
    assert flash(f"DEST={drive}").returncode == 0
    assert (drive / "rvcalc.uf2").read_bytes() == image(PICO).read_bytes()
