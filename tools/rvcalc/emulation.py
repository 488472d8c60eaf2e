"""What is asked of an emulated board, and the start of QEMU or the model to match."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from . import Failure, images, store, uart
from .emulator import open_emulator, open_model
from .link import Link
from .machines import MACHINES, qemu_command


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
    if board not in MACHINES:
        raise Failure(f"there is no board {board}; choose from {', '.join(MACHINES)}")
    machine = MACHINES[board]
    for name in ("icount", "gdb"):
        if wanted.model and getattr(wanted, name):
            raise Failure(f"--{name} cannot go with --model")
    for name in ("attach", "pins"):
        if not wanted.model and getattr(wanted, name):
            raise Failure(f"--{name} needs --model")
    if wanted.model and board != "hifive1":
        raise Failure(f"--model is of hifive1, and there is none of {board}")
    if wanted.uart is not None and not machine.has_uart1:
        raise Failure(f"--uart needs hifive1 or unleashed: {board} has no second UART")
    if wanted.uart == "":
        raise Failure(f"--uart needs a path, or `{uart.NEW_PTY}`")
    if wanted.harts is not None and not 1 <= wanted.harts <= machine.most_harts:
        raise Failure(f"{board} cannot have {wanted.harts} harts; the most is {machine.most_harts}")
    if wanted.icount and (wanted.harts or 1) + machine.monitor_harts > 1:
        raise Failure("--icount needs virt or hifive1 with one hart: while it counts, QEMU runs "
                      "one hart at a time, and one that waits for another stalls the machine")


def find_image(wanted: Emulation) -> Path:
    image = wanted.image or images.find().image(wanted.board, wanted.model)
    if not image.is_file():
        raise Failure(f"there is no firmware image {image}")
    return image


def claim_store(wanted: Emulation, image: Path, stack: ExitStack) -> Optional[tuple[Path, int]]:
    if wanted.store is not None:
        return wanted.store, store.claim(wanted.board, wanted.store, stack)
    return store.claim_default(wanted.board, image, stack) if wanted.wants_default_store else None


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
        command = images.find().model_command(image, path) + model_options(wanted, uart1)
        return open_model(command, stack, lock, uart1)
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
