"""The command line of each emulated board: QEMU's, or that of our own model of the HiFive1."""

import functools
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

from .boards import IS_CHECKOUT, MACHINES, home
from .errors import Failure

OLDEST_QEMU = (5, 2)


def ask(qemu: str, *arguments: str, monitor: str = "") -> str:
    try:
        return subprocess.run([qemu, *arguments], input=monitor, capture_output=True,
                              errors="replace", timeout=60).stdout
    except FileNotFoundError:
        raise Failure(f"{qemu} is not installed; Debian has it in qemu-system-misc") from None
    except subprocess.TimeoutExpired:
        raise Failure(f"{qemu} does not answer") from None


@functools.cache
def release(qemu: str) -> tuple[int, ...]:
    """A QEMU that does not say is taken for a new one."""
    found = re.search(r"version (\d+)\.(\d+)", ask(qemu, "--version"))
    return tuple(map(int, found.groups())) if found else (99, 0)


def without_zfa(qemu: str) -> str:
    """Zfa needs the FPU, and QEMU has had it on since 8.1, which spelt it with a capital."""
    if release(qemu) < (8, 1):
        return ""
    return ",Zfa=false" if release(qemu) == (8, 1) else ",zfa=false"


@functools.cache
def hifive1_has_chips_timer() -> bool:
    machine = MACHINES["hifive1"]
    devices = ask(machine.program, "-M", machine.machine, "-S", "-display", "none",
                  "-nodefaults", "-monitor", "stdio", monitor="info qtree\nquit\n")
    return "timebase-freq = 32768 " in devices


def installed_build(board: str) -> str:
    """QEMU may have been upgraded since the images were built. Once its HiFive1 has the chip's
    timer, the chip's own image is the one that keeps time."""
    return board if board == "hifive1" and hifive1_has_chips_timer() else MACHINES[board].build


@dataclass(frozen=True)
class Built:
    """A folder with the images and the model, laid out as build/ is."""

    folder: Path
    qemu_build: Callable[[str], str] = lambda board: MACHINES[board].build

    def image(self, board: str, for_chip: bool) -> Path:
        machine = MACHINES[board]
        build = machine.name if for_chip else self.qemu_build(board)
        return self.folder / build / f"rvcalc.{machine.image}"

    def model_command(self, image: Path, store: Optional[Path] = None) -> list[str]:
        model = self.folder / "model" / "hifive1-model"
        if not model.is_file():
            raise Failure(f"there is no {model}; `make hifive1-model` builds it")
        return [str(model), str(image.absolute()), *([f"--store={store}"] if store else [])]


def find_built() -> Built:
    return Built(home() / "build") if IS_CHECKOUT else Built(home(), installed_build)


def qemu_command(
    board: str,
    image: Path,
    *,
    harts: Optional[int] = None,
    sstc: bool = True,
    icount: bool = False,
    serial: str = "stdio,signal=off",
    semihosting: Optional[str] = "",
) -> list[str]:
    """Boots `image`. `semihosting` is the command line that it sees, or None for no semihosting."""
    machine = MACHINES[board]
    if release(machine.program) < OLDEST_QEMU:
        raise Failure("QEMU {}.{} is too old; rvcalc needs {}.{} or later".format(
            *release(machine.program), *OLDEST_QEMU))
    command = [machine.program, "-M", machine.machine, "-kernel", str(image)]
    command += ["-smp", str((harts or machine.harts) + machine.monitor_harts)]
    command += ["-display", "none", "-monitor", "none", "-nic", "none"]
    command += ["-chardev", f"{serial},id=console", "-serial", "chardev:console"]
    if machine.cpu:
        cpu = machine.cpu + (without_zfa(machine.program) if "f=false" in machine.cpu else "")
        command += ["-cpu", cpu if sstc else f"{cpu},sstc=false"]
    if icount:
        command += ["-icount", "shift=0,sleep=off"]
    if semihosting is not None:
        line = f"rvcalc {semihosting}".strip().replace(",", ",,")
        command += ["-semihosting-config", f"enable=on,target=native,arg={line}"]
    return command
