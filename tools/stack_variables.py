"""Finds an image's variables that hold or point to a TASK_STACK, from its debugging information.

A variable's own size would not do: it may be an array of stacks, or a struct with one inside.
"""

import re
from pathlib import Path
from typing import Iterator

from disassembly import dump

# The one member of the struct that TASK_STACK declares.
STACK_MEMBER = "task_stack"
ENTRY = re.compile(
    r"<(\d+)><(\w+)>: Abbrev Number: \d+ "
    r"\(DW_TAG_(variable|member|typedef|(?:array|pointer|structure|union|volatile)_type)\)\n"
    r"((?: {4}<.*\n)*)"
)


def stack_variables(objdump: str, elf: Path) -> dict[int, int]:
    """For each one's address, the size of the smallest stack in it, guard included."""
    parts: dict[str, list[str]] = {}  # of an entry: its type, or its members
    stack_sizes: dict[str, int] = {}
    addresses: dict[str, int] = {}
    tags: dict[str, str] = {}
    enclosing: dict[int, tuple[str, str]] = {}
    for depth, entry, tag, text in ENTRY.findall(dump(objdump, str(elf), "--dwarf=info")):
        enclosing[int(depth)] = (entry, text)
        tags[entry] = tag
        parts[entry] = re.findall(r"DW_AT_(?:type|specification) *: .*<0x(\w+)>", text)
        if tag == "member":
            struct, about = enclosing[int(depth) - 1]
            parts[struct].append(entry)
            if re.search(rf"DW_AT_name .*: {STACK_MEMBER}$", text, re.MULTILINE):
                stack_sizes[struct] = int(re.findall(r"byte_size *: .*?(\w+)\n", about)[0], 0)
        elif address := re.search(r"\(DW_OP_addr: (\w+)\)", text):
            addresses[entry] = int(address[1], 16)

    def sizes_in(entry: str, behind_pointer: bool = False) -> Iterator[int]:
        """A pointer counts only if it leads straight to a stack."""
        if entry in stack_sizes:
            yield stack_sizes[entry]
        if not behind_pointer or tags.get(entry) == "typedef":
            for part in parts.get(entry, []):
                yield from sizes_in(part, behind_pointer or tags[entry] == "pointer_type")

    # The linker gives the address 0 to what it has dropped.
    return {
        address: min(sizes) for entry, address in addresses.items()
        if address != 0 and (sizes := list(sizes_in(entry)))
    }
