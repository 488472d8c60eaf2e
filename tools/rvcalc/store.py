"""The file that stands for an emulated board's flash."""

import errno
import fcntl
import os
import stat
import struct
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Optional

from .boards import MACHINES
from .errors import Failure
from .script import printable

SECTOR_BYTES = 4096
# The two regions of kernel/flash.c, the console's and the application's, one after the other.
# Release 1.1 had nothing else.
REGIONS_BYTES = (64 + 16) * SECTOR_BYTES
# The journal follows them.
JOURNAL_BYTES = 168 * SECTOR_BYTES
STORE_BYTES = REGIONS_BYTES + JOURNAL_BYTES
ERASED = b"\xff"


def is_whole_chip(board: str) -> bool:
    """Otherwise the file holds just the store."""
    return MACHINES[board].store == "chip"


def start_in_file(board: str) -> int:
    return MACHINES[board].store_start if is_whole_chip(board) else 0


def file_size(board: str) -> int:
    return MACHINES[board].chip_bytes if is_whole_chip(board) else STORE_BYTES


def erase(descriptor: int, start: int, end: int) -> bool:
    """Writes from the start upwards. Returns False if the disk has no room for it all."""
    try:
        return os.pwrite(descriptor, ERASED * (end - start), start) == end - start
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        return False


def missing_from(board: str, descriptor: int) -> Optional[int]:
    """Where the part of the store begins that the file lacks; None if the file is no store. A new
    file lacks it all, and one of release 1.1 lacks the journal. If a launcher was killed while it
    added the journal, the file has the start of that, all erased."""
    found = os.fstat(descriptor)
    size, start = found.st_size, start_in_file(board)
    if not stat.S_ISREG(found.st_mode):
        return None
    if size == 0:
        return start
    journal = os.pread(descriptor, JOURNAL_BYTES, start + REGIONS_BYTES)
    rest = journal.lstrip(ERASED)
    if not is_whole_chip(board):
        is_short = REGIONS_BYTES <= size < STORE_BYTES and not rest
        return size if size == STORE_BYTES or is_short else None
    if size != file_size(board):
        return None
    # Zeros are holes in the file, unless a partition table may have given them to a file system.
    is_hole = not any(rest) and not any(os.pread(descriptor, SECTOR_BYTES, 0))
    return start + STORE_BYTES - (len(rest) if is_hole else 0)


def claim(board: str, path: Path, stack: ExitStack) -> int:
    """Locks the file, and adds what it lacks as blank flash. Returns the descriptor that holds the
    lock: QEMU inherits that, so the lock lasts for as long as QEMU may write."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    stack.callback(os.close, descriptor)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Failure(f"the store {path} is in use by another rvcalc") from None
    size = os.fstat(descriptor).st_size
    if (missing := missing_from(board, descriptor)) is None:
        raise Failure(f"{path} is not a store for {board}, which has {file_size(board)} bytes")
    if not erase(descriptor, missing, start_in_file(board) + STORE_BYTES):
        os.ftruncate(descriptor, size)
        raise Failure(f"there is no room for the store {path}")
    if size == 0:
        os.ftruncate(descriptor, file_size(board))
    return descriptor


def state_folder() -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (state if state.is_absolute() else Path(os.path.expanduser("~/.local/state"))) / "rvcalc"


def claim_default(board: str, image: Path, stack: ExitStack) -> Optional[tuple[Path, int]]:
    """Each application has one for each board. The console is still of use without it."""
    path = state_folder() / f"{image.stem}-{MACHINES[board].name}.store"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path, claim(board, path, stack)
    except (Failure, OSError) as reason:
        print(f"rvcalc: this run cannot save: {printable(str(reason))}", file=sys.stderr)
        return None


def as_elf(path: Path, address: int, stack: ExitStack) -> Path:
    """QEMU can only preload some boards' flash, and refuses a raw file larger than its RAM."""
    header_bytes, segment_bytes, executable, risc_v, loaded = 52, 32, 2, 243, 1
    header = struct.pack("<16s2H5I6H", b"\x7fELF\1\1\1", executable, risc_v, 1, 0, header_bytes,
                         0, 0, header_bytes, segment_bytes, 1, 0, 0, 0)
    segment = struct.pack("<8I", loaded, header_bytes + segment_bytes, address, address,
                          STORE_BYTES, STORE_BYTES, 0, 0)
    elf = Path(stack.enter_context(tempfile.TemporaryDirectory()), "store.elf")
    elf.write_bytes(header + segment + path.read_bytes())
    return elf


def quoted(path: Path) -> str:
    return str(path.absolute()).replace(",", ",,")


def qemu_options(board: str, path: Optional[Path], stack: ExitStack) -> list[str]:
    machine = MACHINES[board]
    if path is None:
        # Such a machine always has a chip. If that were blank, :save would seem to work.
        zeros = f"if=mtd,driver=null-co,size={machine.chip_bytes},read-zeroes=on"
        return ["-drive", zeros] if is_whole_chip(board) else []
    if machine.store == "preloaded":
        return ["-device", f"loader,file={quoted(as_elf(path, machine.store_start, stack))}"]
    drive = f"format=raw,file.driver=file,file.locking=off,file.filename={quoted(path)}"
    if is_whole_chip(board):
        return ["-drive", f"if=mtd,{drive}"]
    return ["-drive", f"if=none,id=store,{drive}", "-global", "virtio-mmio.force-legacy=false",
            "-device", "virtio-blk-device,drive=store,bus=virtio-mmio-bus.0,werror=report"]
