"""Puts an image on a board: through OpenOCD, onto a mounted boot partition for U-Boot, or onto
the drive that a boot ROM shows for UF2 files."""

import argparse
import errno
import os
import re
import subprocess
import sys
from pathlib import Path

ENTRY = "\nlabel {name}\n\tmenu label {name}\n\tkernel /{name}.bin\n"
DRIVE_INFO = "INFO_UF2.TXT"
# In U-Boot's order. A new file in the first place would hide a system's own in the second.
MENUS = ("extlinux/extlinux.conf", "boot/extlinux/extlinux.conf")
# What U-Boot would have started, had it found no menu first. FAT ignores the case of names.
OTHER_WAYS_TO_BOOT = re.compile(r"(boot/)?(boot\.scr(\.uimg)?|uenv\.txt)|efi/boot", re.IGNORECASE)


def program(image: Path, openocd: str, board_file: str) -> None:
    """The .hex carries its own addresses, so only the sectors that it lies in are erased."""
    command = [openocd, "-c", "gdb_port disabled; tcl_port disabled; telnet_port disabled"]
    command += ["-f", board_file, "-c", f"program {{{image}}} verify reset exit"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if "No J-Link device found" in result.stdout:
        sys.exit("flash: no board is attached, or this user may not open its USB device")
    if result.returncode != 0:
        sys.exit(f"{result.stdout}flash: OpenOCD failed, for the reason above")
    print(f"Programmed and verified {image}. The console is at 115200 baud.")


def write_through(path: Path, mode: str, data: bytes) -> None:
    """The card may be pulled as soon as we have said that it is ready."""
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def copy_image(image: Path, partition: Path) -> None:
    """A card that is full keeps the image it had."""
    partial = partition / f"{image.name}.new"
    partial.unlink(missing_ok=True)
    try:
        write_through(partial, "xb", image.read_bytes())
        partial.replace(partition / image.name)
    finally:
        partial.unlink(missing_ok=True)


def warn_of_takeover(partition: Path, menu: Path, name: str) -> None:
    paths = (path.relative_to(partition) for top in ("*", "*/*") for path in partition.glob(top))
    if others := sorted(str(path) for path in paths if OTHER_WAYS_TO_BOOT.fullmatch(str(path))):
        print(f"flash: warning: {name} takes over this card's boot, since U-Boot prefers {menu} "
              f"to {' and '.join(others)}. Delete that menu to boot as before.", file=sys.stderr)
    else:
        print("It is the only entry, so U-Boot starts it in place of any later partition's system.")


def copy(image: Path, destination: str) -> None:
    partition = Path(destination)
    if not destination:
        sys.exit("flash: mount the card's boot partition, and name that folder with DEST=")
    if not partition.is_dir():
        sys.exit(f"flash: {partition} is not a folder; DEST is where the boot partition is mounted")
    menus = [partition / name for name in MENUS]
    menu = next((path for path in menus if path.exists()), menus[0])
    if menu.exists() and not menu.is_file():
        sys.exit(f"flash: {menu} is not a plain file")
    entries = menu.read_bytes() if menu.exists() else b""

    copy_image(image, partition)
    name = image.stem
    entry = os.fsencode(ENTRY.format(name=name))
    if not re.search(rb"(?m)^[ \t]*(?i:label)[ \t]+%s[ \t\r]*$" % re.escape(os.fsencode(name)),
                     entries):
        menu.parent.mkdir(exist_ok=True)
        write_through(menu, "ab", entry)
    print(f"Copied {image} to {partition}. It is the entry `{name}` in {menu}.")
    if entries.replace(entry, b"").strip():
        print(f"Its default is unchanged: choose {name} in U-Boot, or say `default {name}`.")
    else:
        warn_of_takeover(partition, menu, name)
    if b"u-boot-update" in entries:
        print(f"flash: warning: u-boot-update writes {menu}, and will drop this entry at the next "
              "kernel update. Flash again then, or set U_BOOT_UPDATE=false in /etc/default/u-boot.",
              file=sys.stderr)


def copy_to_drive(image: Path, destination: str, board_id: str) -> None:
    """The drive is no real disk: the board acts on each block as it comes, and restarts after the
    last. So the file cannot be renamed or read back."""
    how = "Hold BOOTSEL while you plug the board in, and name the drive that appears with DEST="
    drive = Path(destination)
    if not destination or not (drive / DRIVE_INFO).is_file():
        sys.exit(f"flash: {drive if destination else 'DEST'} is not a board's boot drive, which "
                 f"has a file {DRIVE_INFO}. {how}")
    info = (drive / DRIVE_INFO).read_text(errors="replace")
    found = re.search(r"(?m)^Board-ID: *(.*?)\s*$", info)
    if not found or found[1] != board_id:
        sys.exit(f"flash: {drive} is the drive of {found[1] if found else 'an unknown board'}, "
                 f"and this image is for the {board_id}")
    try:
        write_through(drive / image.name, "wb", image.read_bytes())
    except OSError as error:
        if error.errno not in (errno.EIO, errno.ENODEV):
            raise
        sys.exit(f"flash: {drive} went away ({error.strerror}). The board does that once it has "
                 "the whole image, so look for its serial port; if there is none, flash it again")
    print(f"Copied {image} to {drive}. The board restarts, and then has a USB serial port.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    route = parser.add_mutually_exclusive_group(required=True)
    route.add_argument("--openocd", nargs=2, metavar=("PROGRAM", "BOARD_FILE"))
    route.add_argument("--partition", metavar="FOLDER")
    route.add_argument("--drive", metavar="FOLDER")
    parser.add_argument("--board-id", default="", help=f"what the drive's {DRIVE_INFO} must say")
    options = parser.parse_args()
    try:
        if options.openocd:
            program(options.image, *options.openocd)
        elif options.drive is not None:
            copy_to_drive(options.image, options.drive, options.board_id)
        else:
            copy(options.image, options.partition)
    except OSError as error:
        sys.exit(f"flash: {error.filename or options.partition or options.drive}: {error.strerror}")


if __name__ == "__main__":
    main()
