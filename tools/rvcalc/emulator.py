"""Pipes to a QEMU of our own, which never outlives the launcher."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from typing import IO, Optional

from . import Failure
from .link import Link, PoweredOff

# How boot/emulator.c asks for the end, with a status; or the start of that, if more is to come.
EXIT_REQUEST = re.compile(rb"\xff\xfe(?P<status>.)|\xff\xfe?\Z", re.DOTALL)


class Emulator(Link):
    def __init__(self, qemu: "subprocess.Popen[bytes]", log: IO[bytes], pipe: tuple[int, int]):
        assert qemu.stdin
        super().__init__("QEMU", pipe[0], qemu.stdin.fileno())
        self.qemu, self.log = qemu, log
        self.qemu_output: Optional[int] = pipe[1]
        self.held_back = b""
        self.requested_status: Optional[int] = None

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

    def take_signals(self, data: bytes) -> bytes:
        if self.requested_status is not None:
            return b""
        data, self.held_back = self.held_back + data, b""
        if not (request := EXIT_REQUEST.search(data)):
            return data
        if request["status"] is None:
            self.held_back = request[0]
        else:
            self.requested_status = request["status"][0]
            self.qemu.kill()
        return data[:request.start()]

    def why_closed(self) -> Failure:
        status = self.qemu.wait()
        if self.requested_status is not None:
            status = self.requested_status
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


def open_emulator(command: list[str], stack: ExitStack) -> Emulator:
    log = stack.enter_context(tempfile.TemporaryFile())
    pipe = os.pipe()
    # The second UART shares the console's pipe, so its exit request comes after the last words.
    spare_uart = ["-add-fd", f"fd={pipe[1]},set=1", "-serial", "chardev:spare",
                  "-chardev", "file,id=spare,path=/dev/fdset/1,append=on"]
    qemu = subprocess.Popen(
        command + spare_uart, stdin=subprocess.PIPE, stdout=pipe[1], stderr=log,
        pass_fds=pipe[1:], preexec_fn=die_with_parent,
    )
    stack.enter_context(qemu)
    stack.callback(qemu.kill)
    return Emulator(qemu, log, pipe)
