"""Links a C file against a built image, and writes the console lines that load it.

console/patch/loader.h describes the format.
"""

import argparse
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

TOOLS = Path(__file__).parent
BYTES_PER_LINE = 64
# Two links that differ only in their base show where the pointers are.
FIRST_BASE, SECOND_BASE = 0x80000000, 0x80100000


def tool(*command: object) -> str:
    result = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit("error: the patch was not built")
    return result.stdout


def jumps_into(symbols: str) -> str:
    """Assembly that reaches each of the image's library functions by its absolute address."""
    return "".join(
        f'.section .text.{name},"ax"\n.globl {name}\n{name}: ld t1, 1f\njr t1\n'
        f'.section .rodata.{name},"a"\n.balign 8\n1: .dword 0x{address}\n'
        for address, name in re.findall(r"^(\w+) T ((?:fxp|mathex)_\w+)$", symbols, re.MULTILINE)
    )


def pack(first: bytes, second: bytes) -> bytes:
    """The patch as if linked for address 0, then the offsets of its pointers, then their count."""
    words, offsets = [], []
    pairs = zip(struct.iter_unpack("<Q", first), struct.iter_unpack("<Q", second), strict=True)
    for index, ((word,), (moved,)) in enumerate(pairs):
        if moved - word == SECOND_BASE - FIRST_BASE:
            offsets.append(8 * index)
            word -= FIRST_BASE
        elif moved != word:
            sys.exit(f"error: the patch cannot be moved: an odd address at offset {8 * index:#x}")
        words.append(word)
    return struct.pack(f"<{len(words)}Q{len(offsets) + 1}I", *words, *offsets, len(offsets))


def console_lines(image_id: str, payload: bytes) -> list[str]:
    chunks = (payload[at:at + BYTES_PER_LINE] for at in range(0, len(payload), BYTES_PER_LINE))
    return [
        f":native begin {image_id} {len(payload)} {zlib.crc32(payload):#010x}",
        *(f":native data {chunk.hex()}" for chunk in chunks),
        ":native end",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross", required=True, help="the toolchain's prefix")
    parser.add_argument("--image", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("source", type=Path)
    parser.add_argument("rest", nargs="+", help="flags, and objects for what the image left out")
    options = parser.parse_args()
    cross = options.cross

    symbols = tool(f"{cross}nm", options.image)
    if " patch_area\n" not in symbols:
        sys.exit(f"error: {options.image} takes no native patches; formula patches still work")
    image_id = tool(f"{cross}readelf", "--notes", options.image).split("Build ID:")[1].split()[0]

    with tempfile.TemporaryDirectory() as folder:
        jumps, elf, raw = (Path(folder, name) for name in ("jumps.S", "patch.elf", "patch.bin"))
        jumps.write_text(jumps_into(symbols))
        linked = []
        for base in (FIRST_BASE, SECOND_BASE):
            # The first definition of a name wins, so a jump into the image beats a fresh copy.
            tool(f"{cross}gcc", options.source, jumps, *options.rest, "-lc", "-lgcc", "-o", elf,
                 "-nostdlib", f"-Wl,--defsym=patch_base={base:#x},-T,{TOOLS / 'patch.ld'}",
                 "-Wl,--gc-sections,--no-relax,--allow-multiple-definition",
                 "-Wl,--entry=rvcalc_patch,--require-defined=rvcalc_patch")
            tool(f"{cross}objcopy", "-O", "binary", elf, raw)
            linked.append(raw.read_bytes())
        tool(sys.executable, TOOLS / "check_image.py", f"{cross}objdump", elf)
    options.output.write_text("\n".join(console_lines(image_id, pack(*linked))) + "\n")


if __name__ == "__main__":
    main()
