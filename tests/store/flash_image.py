"""Reads and writes stores as lib/store/README.md describes them, without the library's code."""

import struct
import zlib
from contextlib import ExitStack, contextmanager

from harness import MODEL
from rvcalc import store
from serial_console import Batch

SECTOR, SLOT, SECTORS = 4096, 32, 64
MARK, MAGIC = b"rvcalc lib/store".ljust(SLOT, b"\xff"), b"rvS\xc0"
ROOM = SECTOR - SLOT


def place_of(offset):
    """Where a byte lies that is so far into the ring, not counting the marks."""
    return offset // ROOM * SECTOR + SLOT + offset % ROOM


def build(*texts, version=1):
    """The console's region with these records; `version` is that of the last."""
    flow = b""
    for number, text in enumerate(texts, 1):
        data = text.encode()
        fields = MAGIC + struct.pack(
            "<4I", version if number == len(texts) else 1, number, len(data), zlib.crc32(data))
        header = fields + struct.pack("<2I", zlib.crc32(fields, place_of(len(flow))), number)
        flow += header.ljust(SLOT, b"\xff") + data + b"\xff" * (-len(data) % SLOT)
    sectors = (MARK + flow[at:at + ROOM].ljust(ROOM, b"\xff") for at in range(0, len(flow), ROOM))
    return b"".join(sectors)


def newest_text(region):
    flow = b"".join(region[at + SLOT:at + SECTOR] for at in range(0, SECTORS * SECTOR, SECTOR))
    records = []
    for at in range(0, len(flow), SLOT):
        magic, version, number, length, crc, own_crc, seal = struct.unpack_from("<4s6I", flow, at)
        if (magic, seal, own_crc) == (MAGIC, number, zlib.crc32(flow[at:at + 20], place_of(at))):
            records.append((number, version, crc, at + SLOT, length))
    _, version, crc, start, length = max(records)
    data = (flow * 2)[start:start + length]
    assert (version, zlib.crc32(data)) == (1, crc)
    return data.decode()


class Flash:
    """A board's file, which starts with `region` in it and is otherwise blank."""

    def __init__(self, folder, machine, region=b""):
        self.machine, self.board = machine, machine.split("-")[0]
        self.path = folder / "a, b.store"
        with self.path.open("wb") as file:
            file.truncate(store.file_size(self.board))
            file.seek(store.start_in_file(self.board))
            file.write(region.ljust(store.STORE_BYTES, b"\xff"))

    def read(self, start=0, size=store.REGIONS_BYTES):
        with self.path.open("rb") as file:
            file.seek(store.start_in_file(self.board) + start)
            return file.read(size)

    def read_journal(self):
        return self.read(store.REGIONS_BYTES, store.JOURNAL_BYTES)

    @contextmanager
    def boot(self, kind=Batch, hurry=False, **options):
        """With `hurry`, the model skips the time in which the board is idle."""
        with ExitStack() as stack:
            extra = ([f"--store={self.path}", *["--hurry"] * hurry] if self.machine == MODEL
                     else store.qemu_options(self.board, self.path, stack))
            yield stack.enter_context(kind(self.machine, extra=extra, **options))
