"""Reads a linked image's symbols and instructions through objdump."""

import re
import subprocess
from dataclasses import dataclass


@dataclass(frozen=True)
class Instruction:
    function: str
    address: int
    bits: int
    size: int
    mnemonic: str
    operands: str


def dump(objdump: str, elf: str, *options: str) -> str:
    command = [objdump, *options, elf]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def function_names(objdump: str, elf: str) -> set[str]:
    return set(re.findall(r"^\w+ .{6}F \S+\t.* (\S+)$", dump(objdump, elf, "-t"), re.MULTILINE))


def instructions(objdump: str, elf: str) -> list[Instruction]:
    found = []
    function = ""
    for line in dump(objdump, elf, "-d").splitlines():
        if label := re.fullmatch(r"[0-9a-f]+ <(.+)>:", line):
            function = label[1]
        elif code := re.fullmatch(r" *([0-9a-f]+):\t([0-9a-f]+) +\t(\S+)\t?(.*)", line):
            address, bits, mnemonic, operands = code.groups()
            size = len(bits) // 2
            found.append(
                Instruction(function, int(address, 16), int(bits, 16), size, mnemonic, operands)
            )
    return found
