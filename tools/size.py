"""Prints an image's flash and RAM by part, and its stacks with what they need at worst."""

import argparse
import re
from collections import Counter
from pathlib import Path

from link_map import pieces

NOT_LOADED = {".bss", ".main_stack", ".boot_stacks", ".patch_area"}
IN_RAM = NOT_LOADED | {".data", ".ram_code", ".ram_tables"}


def part_of(origin: str) -> str:
    """Such as console, lib/fxp or libc.a."""
    folders = origin.split("/")
    return "/".join(folders[:2 if folders[0] == "lib" else 1])


def region_sizes(elf: Path) -> dict[str, int]:
    rows = re.findall(r"^(CODE|RAM) +0x\w+ +(0x\w+)", elf.with_suffix(".map").read_text(), re.M)
    return {name: int(size, 16) for name, size in rows}


def print_memory(elf: Path) -> None:
    flash: Counter[str] = Counter()
    ram: Counter[str] = Counter()
    for piece in pieces(elf):
        flash[part_of(piece.origin)] += piece.size if piece.output not in NOT_LOADED else 0
        ram[part_of(piece.origin)] += piece.size if piece.output in IN_RAM else 0
    print(f"{str(elf):28}{'flash':>9}{'RAM':>10}")
    for part in sorted(flash):
        print(f"  {part:26}{flash[part]:9}{ram[part]:10}")
    print(f"  {'total':26}{sum(flash.values()):9}{sum(ram.values()):10}")
    if "CODE" in (regions := region_sizes(elf)):
        print(f"  {'limit':26}{regions['CODE']:9}{regions['RAM']:10}")


def print_stacks(elf: Path, chains: bool) -> None:
    print(f"  {'stack':26}{'needs':>9}{'has':>10}")
    for row in elf.with_suffix(".stacks").read_text().splitlines():
        name, needs, has, chain = row.split("\t")
        print(f"    {name:24}{needs:>9}{has:>10}" + (f"\n      {chain}" if chains else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("elf", type=Path)
    parser.add_argument("--chains", action="store_true", help="show each stack's deepest calls")
    options = parser.parse_args()
    print_memory(options.elf)
    print_stacks(options.elf, options.chains)


if __name__ == "__main__":
    main()
