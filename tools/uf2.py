"""Turns an Intel .hex file into a UF2 file, which a board's boot drive takes."""

import argparse
import struct
from pathlib import Path

PAGE_BYTES, PAYLOAD_ROOM = 256, 476
MAGIC_START, MAGIC_END, HAS_FAMILY = (0x0A324655, 0x9E5D5157), 0x0AB16F30, 0x2000
DATA_RECORD, UPPER_ADDRESS_RECORD = 0, 4


def pages_of(text: str) -> dict[int, bytearray]:
    """Each page that the file touches, by its address. The rest of a page is erased flash."""
    pages: dict[int, bytearray] = {}
    upper = 0
    for line in text.split():
        record = bytes.fromhex(line[1:])
        offset, kind, data = int.from_bytes(record[1:3], "big"), record[3], record[4:-1]
        if kind == UPPER_ADDRESS_RECORD:
            upper = int.from_bytes(data, "big") << 16
        elif kind == DATA_RECORD:
            for address, byte in enumerate(data, upper + offset):
                if (start := address - address % PAGE_BYTES) not in pages:
                    pages[start] = bytearray(b"\xff" * PAGE_BYTES)
                pages[start][address - start] = byte
    return pages


def blocks_of(pages: dict[int, bytearray], family: int) -> bytes:
    return b"".join(
        struct.pack(f"<8I{PAYLOAD_ROOM}sI", *MAGIC_START, HAS_FAMILY, address, PAGE_BYTES, number,
                    len(pages), family, pages[address], MAGIC_END)
        for number, address in enumerate(sorted(pages))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hex", type=Path)
    parser.add_argument("uf2", type=Path)
    parser.add_argument("--family", type=lambda text: int(text, 0), required=True,
                        help="the number by which the board knows an image for its chip")
    options = parser.parse_args()
    options.uf2.write_bytes(blocks_of(pages_of(options.hex.read_text()), options.family))


if __name__ == "__main__":
    main()
