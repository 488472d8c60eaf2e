"""Connects the emulated board's second UART to a terminal, a new pty or a file."""

import os
import stat
import sys
import termios
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Optional

from .errors import Failure

NEW_PTY = "pty"


def make_raw(terminal: int) -> None:
    """Every byte then passes unchanged. A serial port keeps its speed, parity and stop bits."""
    _, _, control, _, *speeds, keys = termios.tcgetattr(terminal)
    control = control & ~termios.CSIZE | termios.CS8 | termios.CREAD | termios.CLOCAL
    keys[termios.VMIN], keys[termios.VTIME] = 1, 0
    termios.tcsetattr(terminal, termios.TCSANOW, [0, 0, control, 0, *speeds, keys])


def open_pty(announcement: str, stack: ExitStack) -> int:
    """Returns the board's end, and prints the name of the user's. We hold that open too, so
    programs may come and go there without a hang-up."""
    boards_end, users_end = os.openpty()
    stack.callback(os.close, boards_end)
    stack.callback(os.close, users_end)
    make_raw(users_end)
    print(announcement, os.ttyname(users_end), file=sys.stderr)
    return boards_end


def open_path(path: Path, stack: ExitStack) -> int:
    is_device = path.is_char_device()
    if path.exists() and not (is_device or path.is_file()):
        raise Failure(f"--uart needs a terminal or a plain file, and {path} is neither")
    access = os.O_RDWR if is_device else os.O_WRONLY | os.O_CREAT | os.O_APPEND
    # Without O_NONBLOCK, opening a serial port can wait for its carrier.
    descriptor = os.open(path, access | os.O_NOCTTY | os.O_NONBLOCK, 0o666)
    stack.callback(os.close, descriptor)
    return descriptor


def keep_raw(terminal: int, stack: ExitStack) -> None:
    settings = termios.tcgetattr(terminal)

    @stack.callback
    def restore() -> None:
        with suppress(termios.error):  # its other end may have gone
            termios.tcsetattr(terminal, termios.TCSANOW, settings)

    make_raw(terminal)


def connect(name: str, store_lock: Optional[int], stack: ExitStack) -> int:
    """Returns the descriptor for QEMU or the model. That of a plain file cannot be read."""
    if name == NEW_PTY:
        return open_pty("rvcalc: UART1 is", stack)
    descriptor = open_path(Path(name), stack)
    if store_lock is not None and os.path.sameopenfile(descriptor, store_lock):
        raise Failure(f"--uart cannot have {name}, which is the store")
    if os.isatty(descriptor):
        if os.path.sameopenfile(descriptor, 0):
            raise Failure(f"--uart cannot have {name}, which is standard input")
        keep_raw(descriptor, stack)
    return descriptor


def qemu_options(descriptor: int) -> list[str]:
    """They must follow the console's -serial. QEMU's `pipe` takes any device, and unlike its
    `serial` leaves the settings alone."""
    is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
    kind = "file,append=on" if is_file else "pipe"
    return ["-add-fd", f"fd={descriptor},set=1", "-chardev", f"{kind},id=uart1,path=/dev/fdset/1",
            "-serial", "chardev:uart1"]
