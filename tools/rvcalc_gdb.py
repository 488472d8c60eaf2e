"""Teaches gdb about rvcalc: an fxp prints as a number, and `tasks` shows where each of the kernel's
tasks is. `make gdb` loads this file."""

import re
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any, Iterator, NamedTuple, Optional

import gdb
import gdb.unwinder

# From lib/fxp/fxp_inline.h and lib/fxp/internal/number.h.
NEGATIVE, NOT_A_NUMBER, MARKED, SPECIAL, EXPONENT_SHIFT = 1, 2, 4, 8, 4
NAN_BIT, FAULT_BITS = 0x80, 0x7f
FAULTS = ["", "overflow", "division by zero", "domain", "word overflow", "negative shift"]
# From lib/coro/scheduler.h and lib/coro/riscv/machine.h.
WAITING = 1
SAVED_REGISTERS = ["ra", "sp", *(f"s{number}" for number in range(12))]
# A list that is longer than this has been overwritten.
MOST_RECORDS = 1000
MOST_FRAMES = 50
JUMP_INTO_VM = re.compile(r"j\s+(?P<target>0x\w+) <mx_\w+_run\+")


def format_fxp(coefficient: int, tag: int) -> Optional[str]:
    """None for what lib/mathex keeps in place of a number, such as an empty variable."""
    if tag & NOT_A_NUMBER:
        return None
    sign = "-" if tag & NEGATIVE else ""
    if tag & SPECIAL:
        name, fault = "nan" if coefficient & NAN_BIT else f"{sign}inf", coefficient & FAULT_BITS
        return None if fault >= len(FAULTS) else f"{name} ({FAULTS[fault]})" if fault else name
    # Above its low 16 bits, lib/mathex keeps an error bound.
    exponent = ((tag + 0x8000 & 0xffff) - 0x8000) >> EXPONENT_SHIFT
    number = Decimal(f"{sign}{coefficient}e{exponent}").normalize()
    text = f"{number:f}" if -7 < number.adjusted() < 20 else f"{number:e}".replace("+", "")
    return f"~{text}" if tag & MARKED else text


class Number:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


def find_printer(value: Any) -> Optional[Number]:
    if value.type.strip_typedefs().unqualified().tag != "fxp":
        return None
    try:
        text = format_fxp(int(value["coefficient"]), int(value["tag"]))
    except gdb.error:  # a part is optimised out, which gdb's own form shows
        return None
    return Number(text) if text else None


def follow(first: Any, kind: str) -> Iterator[Any]:
    """The records of a list, as pointers to that kind of struct."""
    pointer = gdb.lookup_type(f"struct {kind}").pointer()
    record = first.cast(pointer)
    for _ in range(MOST_RECORDS):
        if not int(record):
            return
        yield record
        record = record["next"].cast(pointer)
    raise gdb.GdbError(f"the list of struct {kind} has no end")


def live_tasks() -> list[Any]:
    first = gdb.lookup_static_symbol("first_record")
    if first is None:
        raise gdb.GdbError("this program does not have rvcalc's kernel")
    tasks = [task for task in follow(first.value(), "task") if task["live"]]
    if not tasks:
        raise gdb.GdbError("there are no tasks yet")
    return tasks


def hart_id(scheduler: Any) -> int:
    return int(scheduler.cast(gdb.lookup_type("struct hart").pointer())["id"])


def running_on(task: Any) -> Optional[int]:
    for scheduler in follow(gdb.parse_and_eval("coro_shared.harts"), "coro_hart"):
        if scheduler["current"] == task["coro"].address:
            return hart_id(scheduler)
    return None


def describe(task: Any) -> str:
    name = task["name"].string(errors="replace")
    name += f" {int(task['number'])}" if task["number"] else ""
    home = task["coro"]["home"]
    if (hart := running_on(task)) is not None:
        return f"{name}: running on hart {hart}"
    if not int(home) or not int(home["hart"]):
        return f"{name}: suspended"
    state = "waiting" if task["coro"]["flags"] & WAITING else "ready"
    return f"{name}: {state} on hart {hart_id(home['hart'])}"


def select_hart(hart: int) -> None:
    """Each hart is a thread to gdb."""
    for thread in (thread for inferior in gdb.inferiors() for thread in inferior.threads()):
        thread.switch()
        if int(gdb.newest_frame().read_register("mhartid")) == hart:
            return
    raise gdb.error(f"gdb is not attached to hart {hart}")


def write_registers(values: dict[str, int]) -> None:
    for name, value in values.items():
        gdb.newest_frame().select()
        gdb.execute(f"set var ${name} = {value:#x}", to_string=True)


@contextmanager
def registers_of(task: Any) -> Iterator[None]:
    """Lends the selected hart to a task that is not running, since gdb unwinds only from a hart."""
    saved = {name: int(task["coro"]["context"][i]) for i, name in enumerate(SAVED_REGISTERS)}
    saved["pc"] = saved["ra"] - 2  # within the call, and so on its line
    frame, word = gdb.newest_frame(), gdb.lookup_type("unsigned long")
    own = {name: int(frame.read_register(name).cast(word)) for name in saved}
    try:
        write_registers(saved)
        yield
    finally:
        write_registers(own)


def backtrace(task: Any, options: str) -> str:
    command = f"backtrace {options or MOST_FRAMES}"
    if (hart := running_on(task)) is not None:
        select_hart(hart)
        return str(gdb.execute(command, to_string=True))
    with registers_of(task):
        return str(gdb.execute(command, to_string=True))


@contextmanager
def selection_kept() -> Iterator[None]:
    thread, level = gdb.selected_thread(), gdb.selected_frame().level()
    try:
        yield
    finally:
        thread.switch()
        gdb.execute(f"select-frame level {level}")


class Tasks(gdb.Command):  # type: ignore[misc]
    """List the kernel's tasks, with a backtrace of each.
Usage: tasks [ARGUMENTS OF backtrace]"""

    def invoke(self, arguments: str, from_terminal: bool) -> None:
        for task in live_tasks():
            print(describe(task))
            with selection_kept():
                try:
                    print(backtrace(task, arguments))
                except gdb.error as error:
                    print(f"No backtrace: {error}\n")


class FrameId(NamedTuple):
    sp: Any
    pc: Any


class JumpTable(gdb.unwinder.Unwinder):  # type: ignore[misc]
    """On the HiFive1 the VM goes through a table of jumps, which has no debugging information.
    A frame there is treated as if it had been called from where it is about to go."""

    def __call__(self, frame: Any) -> Any:
        pc = frame.read_register("pc")
        address = int(pc)
        if (block := gdb.block_for_pc(address)) and not (block.is_static or block.is_global):
            return None
        try:
            (instruction,) = frame.architecture().disassemble(address)
        except gdb.MemoryError:
            return None
        if not (jump := JUMP_INTO_VM.match(instruction["asm"])):
            return None
        caller = frame.create_unwind_info(FrameId(frame.read_register("sp"), pc))
        for name in SAVED_REGISTERS:
            caller.add_saved_register(name, frame.read_register(name))
        # gdb looks up the byte before a return address.
        caller.add_saved_register("pc", gdb.Value(int(jump["target"], 16) + 1).cast(pc.type))
        return caller


def kill_qemu(event: Any) -> None:
    """For start_gdb.py. Otherwise gdb detaches as it quits, and waits five seconds for QEMU to end.
    QEMU may have gone already, or may close the pipe before gdb has had the last word."""
    with suppress(gdb.error):
        gdb.execute("with confirm off -- kill")


gdb.unwinder.register_unwinder(None, JumpTable("rvcalc's table of jumps"), replace=True)
gdb.pretty_printers.append(find_printer)
Tasks("tasks", gdb.COMMAND_STACK)
