"""Pipes to a QEMU or a model that we start, and that never outlives the launcher."""

import ctypes
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from typing import IO, Optional

from .errors import Failure
from .link import Link, PoweredOff

ENDING_SECONDS = 30


class Emulator(Link):
    def __init__(self, qemu: "subprocess.Popen[bytes]", log: IO[bytes], pipe: tuple[int, int],
                 has_store: bool):
        assert qemu.stdin
        super().__init__("QEMU", pipe[0], qemu.stdin.fileno())
        self.qemu, self.log, self.has_store = qemu, log, has_store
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

    def obey_exit_request(self, status: int) -> None:
        self.requested_status = status
        self.end()

    def end(self) -> None:
        """QEMU writes the Unleashed's flash to its file some time after the firmware wrote it.
        Asked to end, it finishes that first, provided that its output is not left to back up."""
        if self.has_store:
            self.qemu.terminate()
            deadline = time.monotonic() + ENDING_SECONDS
            while self.qemu.poll() is None and time.monotonic() < deadline:
                if select.select([self.incoming], [], [], 0.01)[0]:
                    os.read(self.incoming, 65536)
        self.qemu.kill()

    def why_closed(self) -> Failure:
        status = self.qemu.wait()
        self.log.seek(0)
        lines = self.log.read().decode(errors="replace").splitlines()
        if self.requested_status is not None:
            status = self.requested_status
            lines = [line for line in lines if "terminating on signal" not in line]
        reasons = [f": {line}" for line in lines if "warning:" not in line]
        if status == 0 and not reasons:  # QEMU gives 0 also when a signal ends it, but says so
            return PoweredOff("the firmware powered off")
        return Failure(f"QEMU ended with status {status}{reasons[0] if reasons else ''}")


def die_with_parent(by_signal: int) -> None:
    """Covers the one way out that runs none of our code: SIGKILL."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, by_signal)


def those_given(*descriptors: Optional[int]) -> list[int]:
    return [descriptor for descriptor in descriptors if descriptor is not None]


def open_emulator(
    command: list[str], stack: ExitStack, store_lock: Optional[int] = None,
    uart: Optional[int] = None,
) -> Emulator:
    has_store = store_lock is not None
    log = stack.enter_context(tempfile.TemporaryFile())
    pipe = os.pipe()
    stack.callback(os.close, pipe[0])
    qemu = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=pipe[1], stderr=log,
        pass_fds=those_given(store_lock, uart),
        preexec_fn=lambda: die_with_parent(signal.SIGTERM if has_store else signal.SIGKILL),
    )
    stack.enter_context(qemu)
    emulator = Emulator(qemu, log, pipe, has_store)
    stack.callback(emulator.end)
    return emulator


class Model(Link):
    """Our model of the HiFive1, or rp2350js. It gives its reason for stopping on our stderr."""

    def __init__(self, model: "subprocess.Popen[bytes]", name: str):
        assert model.stdin and model.stdout
        super().__init__(name, model.stdout.fileno(), model.stdin.fileno())
        self.model = model

    def why_closed(self) -> Failure:
        if (status := self.model.wait()) == 0:
            return PoweredOff("the firmware powered off")
        return Failure(f"{self.name} ended with status {status}")


def open_model(
    command: list[str], stack: ExitStack, store_lock: Optional[int], uart: Optional[int],
    name: str = "the model",
) -> Model:
    model = stack.enter_context(subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        pass_fds=those_given(store_lock, uart),
        preexec_fn=lambda: die_with_parent(signal.SIGKILL),
    ))
    stack.callback(model.kill)
    return Model(model, name)
