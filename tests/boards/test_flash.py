"""`make flash` with a stand-in for OpenOCD, and with a folder for the boot partition."""

import os
import re
import sys

import pytest
from harness import CROSS_COMPILE, ROOT, make, run

LINUX = b"default l0\r\nlabel l0\r\n\tlinux /vmlinuz"


def flash(board, *settings):
    make(f"BOARD={board}", "all")
    return run(["make", "flash", f"BOARD={board}", *settings])


def openocd(folder, says, status):
    """The real one would reprogram any board that is plugged into this machine."""
    program = folder / "openocd"
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >"$0.log"\necho {says}\nexit {status}\n')
    program.chmod(0o755)
    return f"OPENOCD={program}"


def test_openocd_gets_the_image_for_the_silicon(tmp_path):
    assert flash("hifive1", openocd(tmp_path, "Verified OK", 0), "EMULATED=").returncode == 0
    assert (tmp_path / "openocd.log").read_text().splitlines()[-4:] == [
        "-f", "board/sifive-hifive1-revb.cfg",
        "-c", "program {build/hifive1/rvcalc.hex} verify reset exit",
    ]


@pytest.mark.parametrize(("says", "message"), [
    ("Error: No J-Link device found", "flash: no board is attached"),
    ("Error: checksum mismatch", "checksum mismatch\nflash: OpenOCD failed"),
])
def test_openocd_fails(tmp_path, says, message):
    result = flash("hifive1", openocd(tmp_path, says, 1))
    assert result.returncode != 0 and message in result.stderr


def test_nothing_is_loaded_outside_the_400_kib_between_the_boot_loader_and_the_store():
    make("BOARD=hifive1", "all")
    ranges = []
    for record in (ROOT / "build/hifive1/rvcalc.hex").read_text().split():
        count, high, low, kind, *data = bytes.fromhex(record[1:])
        if kind == 4:
            base = data[0] << 24 | data[1] << 16
        elif kind == 0:
            ranges.append((base + (high << 8 | low), count))
    headers = run([f"{CROSS_COMPILE}readelf", "-lW", "build/hifive1/rvcalc.elf"]).stdout
    for start, size in re.findall(r"LOAD +\S+ \S+ (\S+) (\S+)", headers):
        ranges.append((int(start, 16), int(size, 16)))
    assert min(start for start, size in ranges if size) == 0x20010000
    assert max(start + size for start, size in ranges if size) <= 0x20010000 + 400 * 1024


@pytest.mark.parametrize("board", ["unleashed", "unmatched"])
def test_an_empty_partition_gets_the_image_and_a_menu(tmp_path, board):
    card = tmp_path / "Jo's \"SD\" card"
    card.mkdir()
    assert flash(board, f"DEST={card}").returncode == 0
    assert (card / "rvcalc.bin").read_bytes() == (ROOT / f"build/{board}/rvcalc.bin").read_bytes()
    assert "kernel /rvcalc.bin" in (card / "extlinux/extlinux.conf").read_text()
    assert sorted(os.listdir(card)) == ["extlinux", "rvcalc.bin"]


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["extlinux", "boot/extlinux"])
def test_a_menu_that_is_there_gains_one_entry(tmp_path, folder):
    menu = tmp_path / folder / "extlinux.conf"
    menu.parent.mkdir(parents=True)
    menu.write_bytes(LINUX)
    for _ in range(2):
        assert "default is unchanged" in flash("unleashed", f"DEST={tmp_path}").stdout
    assert menu.read_bytes().startswith(LINUX + b"\nlabel rvcalc\n")
    assert menu.read_bytes().count(b"\nlabel rvcalc") == 1
    assert list(tmp_path.rglob("*.conf")) == [menu]


@pytest.mark.parametrize(("name", "text", "warning"), [
    ("extlinux/extlinux.conf", b"## Do not edit; use: u-boot-update\n" + LINUX, "will drop this"),
    ("extlinux/extlinux.conf", LINUX, None),
    ("boot.scr", b"", "takes over"), ("boot/boot.scr.uimg", b"", "takes over"),
    ("EFI/BOOT/BOOTRISCV64.EFI", b"", "takes over"), ("notes.txt", b"", None),
])
def test_warnings_about_the_cards_own_boot(tmp_path, name, text, warning):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(text)
    result = flash("unleashed", f"DEST={tmp_path}")
    warnings = re.findall("flash: warning: .*", result.stderr)
    assert result.returncode == 0 and len(warnings) == bool(warning)
    assert all(warning in each for each in warnings)


def test_each_application_has_its_own_file_and_entry(tmp_path):
    card = tmp_path / "card"
    card.mkdir()
    for name in ("meter", "rvcalc", "meter"):
        (tmp_path / f"{name}.bin").write_text(name)
        run([sys.executable, "tools/flash.py", tmp_path / f"{name}.bin", "--partition", card])
    menu = (card / "extlinux/extlinux.conf").read_text()
    assert re.findall(r"(?s)\nlabel (\w+).*?kernel /(\S+)", menu) == [
        ("meter", "meter.bin"), ("rvcalc", "rvcalc.bin")]
    assert all((card / f"{name}.bin").read_text() == name for name in ("meter", "rvcalc"))


def test_only_a_folder_is_written_to(tmp_path):
    disk = tmp_path / "disk.img"
    disk.write_text("partitions")
    for destination, message in ((disk, "not a folder"), (tmp_path / "no", "not a"), ("", "DEST=")):
        result = flash("unleashed", f"DEST={destination}")
        assert result.returncode != 0 and message in result.stderr
    assert disk.read_text() == "partitions" and os.listdir(tmp_path) == ["disk.img"]


def test_virt_has_nothing_to_flash():
    assert "nothing to flash" in flash("virt").stderr
