"""What is asked of an emulated board, and the start of an emulator to match."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from . import rp2350js, store, uart
from .boards import MACHINES, RP2350JS
from .emulator import open_emulator, open_model
from .errors import Failure
from .link import Link
from .machines import find_built, qemu_command


@dataclass(frozen=True)
class Emulation:
    """Most fields are the command's options of the same name."""

    board: str
    model: bool = False
    attach: Sequence[str] = ()
    pins: bool = False
    uart: Optional[str] = None
    harts: Optional[int] = None
    image: Optional[Path] = None
    store: Optional[Path] = None
    wants_default_store: bool = False
    icount: bool = False
    # Where QEMU is to wait for a debugger, in the form that its -gdb takes.
    gdb: Optional[str] = None


def default_board(model: Optional[bool]) -> str:
    return "hifive1" if model else "virt"


def check(wanted: Emulation) -> None:
    """Refuses what cannot go together."""
    board = wanted.board
    machine = MACHINES[board]
    is_qemu = not wanted.model and machine.program != RP2350JS
    for name in ("icount", "gdb"):
        if not is_qemu and getattr(wanted, name):
            raise Failure(f"--{name} cannot go with {'--model' if wanted.model else board}")
    for name in ("attach", "pins"):
        if is_qemu and getattr(wanted, name):
            raise Failure(f"--{name} needs --model, or a board that rp2350js runs")
    if wanted.model and not machine.has_model:
        raise Failure(f"--model is of hifive1, and there is none of {board}")
    if wanted.uart is not None and not machine.has_uart1:
        raise Failure(f"--uart cannot be used: the emulated {board} has no second UART for it")
    if wanted.store is not None and is_qemu and not machine.store:
        raise Failure(f"--store cannot be used: the emulated {board} has no flash")
    if machine.program == RP2350JS and wanted.harts not in (None, machine.harts):
        raise Failure(f"{board} always has {machine.harts} harts")
    if wanted.uart == "":
        raise Failure(f"--uart needs a path, or `{uart.NEW_PTY}`")
    if wanted.harts is not None and not 1 <= wanted.harts <= machine.most_harts:
        raise Failure(f"{board} cannot have {wanted.harts} harts; the most is {machine.most_harts}")
    if wanted.icount and (wanted.harts or 1) + machine.monitor_harts > 1:
        raise Failure("--icount needs virt or hifive1 with one hart: while it counts, QEMU runs "
                      "one hart at a time, and one that waits for another stalls the machine")


def find_image(wanted: Emulation) -> Path:
    image = wanted.image or find_built().image(wanted.board, wanted.model)
    if not image.is_file():
        raise Failure(f"there is no firmware image {image}")
    return image


def claim_store(wanted: Emulation, image: Path, stack: ExitStack) -> Optional[tuple[Path, int]]:
    if wanted.store is not None:
        return wanted.store, store.claim(wanted.board, wanted.store, stack)
    machine = MACHINES[wanted.board]
    if wanted.wants_default_store and (machine.store or machine.program == RP2350JS):
        return store.claim_default(wanted.board, image, stack)
    return None


def model_options(wanted: Emulation, uart1: Optional[int]) -> list[str]:
    words = [f"--attach={name}" for names in wanted.attach for name in names.split(",")]
    words += ["--pins"] if wanted.pins else []
    return words + ([] if uart1 is None else [f"--uart-fd={uart1}"])


def start(wanted: Emulation, stack: ExitStack) -> Link:
    """Follows check(). The emulator runs until the stack is closed."""
    image = find_image(wanted)
    path, lock = claim_store(wanted, image, stack) or (None, None)
    uart1 = None if wanted.uart is None else uart.connect(wanted.uart, lock, stack)
    if wanted.model:
        command = find_built().model_command(image, path) + model_options(wanted, uart1)
        return open_model(command, stack, lock, uart1)
    if (machine := MACHINES[wanted.board]).program == RP2350JS:
        flash = [f"--store={path}", f"--store-start={machine.store_start}"] if path else []
        command = rp2350js.command(image, *flash, *model_options(wanted, uart1))
        return open_model(command, stack, lock, uart1, RP2350JS)
    harts = wanted.harts or (1 if wanted.icount else None)
    # Semihosting would let a script's poke open the user's files.
    command = qemu_command(wanted.board, image, harts=harts, semihosting=None)
    command += store.qemu_options(wanted.board, path, stack)
    if uart1 is not None:
        command += uart.qemu_options(uart1)
    if wanted.icount:
        command += ["-icount", "shift=0"]  # unlike the benchmarks', it lets an idle machine sleep
    if wanted.gdb:
        command += ["-S", "-gdb", wanted.gdb]
    return open_emulator(command, stack, lock, uart1)
