"""Reads each board's emulator.ini, which says how it is emulated. The launcher has no list of
boards: it knows those that lie beside the images, and any other by its folder."""

import configparser
import dataclasses
import os
import sys
from pathlib import Path
from typing import Any

from .errors import Failure

FILE_NAME = "emulator.ini"
RP2350JS = "rp2350js"
STORE_KINDS = ("virtio", "chip", "preloaded")
PARENT = Path(__file__).resolve().parents[1]
IS_CHECKOUT = (PARENT / "installed_rvcalc.py").is_file()
# Where `make install` may have put its files, if this package was installed in another way.
PREFIXES = (sys.prefix, "~/.local", "/usr/local", "/usr")


@dataclasses.dataclass(frozen=True)
class Machine:
    """docs/boards.md explains the fields, which but for the name are the file's settings."""

    name: str
    program: str
    build: str
    machine: str = ""
    cpu: str = ""
    image: str = "elf"
    harts: int = 1
    most_harts: int = 0
    monitor_harts: int = 0
    has_uart1: bool = False
    has_model: bool = False
    store: str = ""
    store_start: int = 0
    chip_bytes: int = 0


def home() -> Path:
    """The checkout, or else the folder that `make install` filled. The Python package has no
    firmware, since building that takes a cross compiler."""
    if IS_CHECKOUT:
        return PARENT.parent
    shares = [Path(os.path.expanduser(prefix), "share", "rvcalc") for prefix in PREFIXES]
    for folder in (PARENT, *shares):
        if any(folder.glob(f"boards/*/{FILE_NAME}")):
            return folder
    raise Failure("an emulator needs the firmware, which the Python package does not include: run "
                  "`make install PREFIX=~/.local` in rvcalc's source folder")


def parse_setting(name: str, text: str) -> Any:
    kinds = {field.name: field.type for field in dataclasses.fields(Machine)[1:]}
    if name not in kinds:
        raise ValueError(f"there is no setting {name}")
    if kinds[name] is bool:
        if text not in ("yes", "no"):
            raise ValueError(f"{name} must be yes or no")
        return text == "yes"
    if name == "store" and text not in STORE_KINDS:
        raise ValueError(f"store must be one of {', '.join(STORE_KINDS)}")
    try:
        return int(text, 0) if kinds[name] is int else text
    except ValueError:
        raise ValueError(f"{name} must be a whole number") from None


def read(file: Path) -> Machine:
    parser = configparser.ConfigParser(interpolation=None)
    name = Path(os.path.abspath(file)).parent.name
    try:
        parser.read_string(file.read_text(encoding="utf-8"), file.name)
        settings = {key: parse_setting(key, text) for key, text in parser.items("emulator")}
        program = settings.get("program", "")
        if program != RP2350JS and not (program.startswith("qemu-") and "machine" in settings):
            raise ValueError(f"program must be {RP2350JS}, or a QEMU with its machine")
    except (configparser.Error, ValueError) as error:
        raise Failure(f"{file}: {str(error).splitlines()[0]}") from None
    return Machine(name, **{"build": name, "most_harts": settings.get("harts", 1), **settings})


def names() -> list[str]:
    return sorted(file.parent.name for file in home().glob(f"boards/*/{FILE_NAME}"))


class Machines:
    def __getitem__(self, board: str) -> Machine:
        """A board's name, or with a slash in it the path of its folder."""
        is_path = os.sep in board
        file = (Path(board) if is_path else home() / "boards" / board) / FILE_NAME
        if file.is_file():
            return read(file)
        if is_path:
            raise Failure(f"there is no {file}, to say how that board is emulated")
        raise Failure(f"there is no board {board}; choose from {', '.join(names())}, or give the "
                      "path of a board's folder")


MACHINES = Machines()
