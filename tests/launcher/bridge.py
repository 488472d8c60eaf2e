"""What lies between a program and a real HiFive1: a driver, a USB adapter, a wire and a FIFO.

QEMU's UART makes a sender wait, and a pseudo-terminal obeys XOFF, so neither loses a byte. Here
bytes take their time, and one that finds the firmware's ring and the UART's FIFO full is gone.
"""

import collections
import os
import select
import socket
import termios
import threading
import time
import tty

from serial_console import Console

XON, XOFF = 0x11, 0x13
BYTE_SECONDS = 10 / 115200
FIFO_BYTES = 8
# An adapter polled every millisecond, which holds what it receives for an FTDI's default time.
USB_OUT_SECONDS, USB_IN_SECONDS = 0.001, 0.016
# The UART's interrupts, enabled and pending. The firmware masks receiving when its ring is full.
ENABLED, PENDING, RECEIVE = 0x10013010, 0x10013014, 2
# A busy host can hold up the bridge or QEMU for longer than any adapter would.
STALL_SECONDS, RECOVERY_SECONDS = 0.008, 0.25


class Wire:
    """One direction. Bytes leave at the baud rate, and arrive after a delay."""

    def __init__(self, delay):
        self.delay = delay
        self.waiting = bytearray()
        self.under_way = collections.deque()
        self.free_from = 0

    def arrivals(self, now, held=False):
        while self.waiting and not held and self.free_from <= now:
            self.free_from += BYTE_SECONDS
            self.under_way.append((self.free_from + self.delay, self.waiting.pop(0)))
        self.free_from = max(self.free_from, now)
        arrived = bytearray()
        while self.under_way and self.under_way[0][0] <= now:
            arrived.append(self.under_way.popleft()[1])
        return arrived


class Bridge:
    """A booted HiFive1 behind the port `device`. Use it in a `with` block.

    With IXON set, a driver that `obeys` stops at XOFF, and one that does not swallows it. Unless
    `strict`, nothing is dropped just after a stall, which is the host's fault and not the sender's.
    """

    def __init__(self, obeys, strict=False):
        self.obeys, self.strict = obeys, strict
        self.dropped = self.stops = self.most_after_stop = 0
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        os.set_blocking(self.master, False)
        self.device = os.ttyname(self.slave)
        self.start_qemu()
        self.down, self.up = Wire(USB_OUT_SECONDS), Wire(USB_IN_SECONDS)
        self.unread = bytearray()
        self.after_stop = None  # how much the program has written since it was given XOFF
        self.held = False
        self.fifo_room = FIFO_BYTES
        self.excused_for = 0
        self.running = True
        self.thread = threading.Thread(target=self.run)
        self.thread.start()

    def start_qemu(self):
        """QEMU's qtest protocol reads the UART's registers while the firmware runs."""
        ours, theirs = socket.socketpair()
        qtest = ["-accel", "tcg", "-qtest", "chardev:qtest", "-qtest-log", "none",
                 "-chardev", f"socket,id=qtest,fd={theirs.fileno()}"]
        with ours, theirs:
            self.board = Console("hifive1", extra=qtest, pass_fds=[theirs.fileno()],
                                 semihosting=None)
            self.registers = ours.makefile("rw")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.running = False
        self.thread.join()
        self.board.close()
        self.registers.close()
        os.close(self.master)
        os.close(self.slave)

    def receive_bit(self, register):
        print(f"readl {register:#x}", file=self.registers, flush=True)
        return bool(int(self.registers.readline().split()[1], 16) & RECEIVE)

    def run(self):
        kept_up = before = time.monotonic()
        while self.running:
            time.sleep(0.001)
            ring_is_full = not self.receive_bit(ENABLED)
            fifo_is_empty = not self.receive_bit(PENDING)
            now = time.monotonic()
            if now - kept_up > STALL_SECONDS and not self.strict:
                self.excused_for = RECOVERY_SECONDS
            elif not ring_is_full:
                self.excused_for -= now - before
            before = now
            if ring_is_full or fifo_is_empty:
                kept_up = now
            self.to_board(now, ring_is_full)
            self.to_program(now)

    def take_from_program(self):
        data = os.read(self.master, 65536) if select.select([self.master], [], [], 0)[0] else b""
        self.down.waiting += data
        if self.after_stop is not None:
            self.after_stop += len(data)
            self.most_after_stop = max(self.most_after_stop, self.after_stop)

    def to_board(self, now, ring_is_full):
        self.take_from_program()
        data = self.down.arrivals(now, self.held)
        if ring_is_full and self.excused_for <= 0:
            self.dropped += len(data[self.fifo_room:])
            del data[self.fifo_room:]
            self.fifo_room -= len(data)
        else:
            self.fifo_room = FIFO_BYTES
        self.board.send(data)

    def to_program(self, now):
        # QEMU sends at once what the chip would keep in its ring, which XON and XOFF go ahead of.
        waiting = self.up.waiting
        for byte in self.board.receive_raw():
            ahead = max(FIFO_BYTES, waiting.rfind(XON) + 1, waiting.rfind(XOFF) + 1)
            waiting.insert(ahead if byte in (XON, XOFF) else len(waiting), byte)

        data = self.up.arrivals(now)
        signals = [byte for byte in data if byte in (XON, XOFF)]
        if termios.tcgetattr(self.slave)[0] & termios.IXON:
            data = data.translate(None, bytes([XON, XOFF]))
            self.held = self.obeys and signals[-1] == XOFF if signals else self.held
        self.unread += data
        if self.unread and select.select([], [self.master], [], 0)[1]:
            del self.unread[:os.write(self.master, self.unread)]
        if signals:
            self.after_stop = None
            self.stops += signals.count(XOFF)
            if signals[-1] == XOFF and not self.unread:
                self.take_from_program()
                self.after_stop = 0
