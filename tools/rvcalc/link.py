"""The serial line to the firmware: pipes to a QEMU of our own, or a flashed board's port."""

import ctypes
import os
import select
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from typing import IO, Optional

from . import Failure

XON_XOFF = b"\x11\x13"


class PoweredOff(Failure):
    """The firmware ended QEMU in good order."""


class Link:
    """Sending never blocks: what the firmware is not yet taking goes out during later receives."""

    def __init__(self, name: str, incoming: int, outgoing: int) -> None:
        self.name = name
        self.incoming, self.outgoing = incoming, outgoing
        self.unsent = bytearray()
        os.set_blocking(outgoing, False)

    def send(self, data: bytes) -> None:
        self.unsent += data
        self.flush()

    def flush(self) -> None:
        try:
            del self.unsent[:os.write(self.outgoing, self.unsent)]
        except BlockingIOError:
            pass
        except OSError:
            self.unsent.clear()  # the line is closed, which reading will find out and explain

    def wait(self, seconds: Optional[float], *others: int) -> list[int]:
        """Returns those of `incoming` and the others that can be read; none if time runs out."""
        while True:
            writing = [self.outgoing] if self.unsent else []
            readable, writable, _ = select.select([self.incoming, *others], writing, [], seconds)
            if writable:
                self.flush()
            if readable or not writable:
                return readable

    def receive(self) -> bytes:
        try:
            data = os.read(self.incoming, 65536)
        except OSError:
            data = b""
        if not data:
            raise self.why_closed()
        return data.translate(None, XON_XOFF)

    def why_closed(self) -> Failure:
        return Failure(f"{self.name} was disconnected")


class Emulator(Link):
    def __init__(self, qemu: "subprocess.Popen[bytes]", log: IO[bytes], pipe: tuple[int, int]):
        assert qemu.stdin
        super().__init__("QEMU", pipe[0], qemu.stdin.fileno())
        self.qemu, self.log = qemu, log
        self.qemu_output: Optional[int] = pipe[1]

    def wait(self, seconds: Optional[float], *others: int) -> list[int]:
        # While we too hold its output open, QEMU's end does not show as the end of that pipe.
        while self.qemu_output is not None:
            ready = super().wait(0.1, *others)
            if self.incoming in ready or self.qemu.poll() is not None:
                self.make_output_block(self.qemu_output)
            elif ready or seconds is not None and (seconds := seconds - 0.1) <= 0:
                return ready
        return super().wait(seconds, *others)

    def make_output_block(self, output: int) -> None:
        """QEMU starts by making it non-blocking, and its SiFive UART then drops what won't fit."""
        os.set_blocking(output, True)
        os.close(output)
        self.qemu_output = None

    def why_closed(self) -> Failure:
        status = self.qemu.wait()
        self.log.seek(0)
        lines = self.log.read().decode(errors="replace").splitlines()
        reasons = [f": {line}" for line in lines if "warning:" not in line]
        if status == 0 and not reasons:  # QEMU gives 0 also when a signal ends it, but says so
            return PoweredOff("the firmware powered off")
        return Failure(f"QEMU ended with status {status}{reasons[0] if reasons else ''}")


def die_with_parent() -> None:
    """Covers the one way out that runs none of our code: SIGKILL."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)


def open_emulator(command: list[str], stack: ExitStack) -> Link:
    log = stack.enter_context(tempfile.TemporaryFile())
    pipe = os.pipe()
    try:
        qemu = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=pipe[1], stderr=log, preexec_fn=die_with_parent
        )
    except FileNotFoundError:
        raise Failure(f"{command[0]} is not installed; Debian has it in qemu-system-misc") from None
    stack.enter_context(qemu)
    stack.callback(qemu.kill)
    return Emulator(qemu, log, pipe)


def open_port(device: str, stack: ExitStack) -> Link:
    try:
        import serial
    except ImportError:
        raise Failure("--port needs pyserial; Debian has it in python3-serial") from None
    try:
        port = stack.enter_context(serial.Serial(device, 115200, xonxoff=True, exclusive=True))
    except serial.SerialException as error:
        reason = os.strerror(error.errno) if error.errno else "not a serial port"
        if isinstance(error.__context__, BlockingIOError):
            reason = "another program has it open"
        raise Failure(f"cannot open {device}: {reason}") from None
    return Link(device, port.fileno(), port.fileno())
