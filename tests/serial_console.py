"""Drives the real firmware through its serial console on QEMU or on the model."""

import os
import re
import select
import subprocess
import tempfile
import time

import pyte

from harness import MODEL, TIMEOUT, image, machine_command

FLOW_CONTROL = b"\x11\x13"
PATIENCE = float(os.environ.get("PATIENCE", TIMEOUT / 3))


def longer_and_longer():
    """Pauses, in seconds, for a test of what a board does while it is not spoken to. Such a test
    cannot poll, so it starts again with the next pause if it finds that it came too soon."""
    pause = 0.1
    while pause < PATIENCE:
        yield pause
        pause *= 2
    raise AssertionError("no pause was long enough")


class Console:
    """A booted machine. Use it in a `with` block."""

    def __init__(self, machine="virt", elf=None, extra=(), pass_fds=(), **options):
        self.board = machine.split("-")[0]
        elf = elf or image(self.board, emulated=machine != MODEL)
        command = machine_command(machine, elf, **options) + list(extra)
        # QEMU's SiFive UART drops output when a pipe is full, but never when it goes to a file.
        self.output = tempfile.TemporaryFile()
        self.position = 0
        # QEMU ends with the tests, however they end.
        self.process = subprocess.Popen(
            ["setpriv", "--pdeathsig", "TERM", "timeout", "7200", *command],
            stdin=subprocess.PIPE, stdout=self.output, stderr=subprocess.DEVNULL, bufsize=0,
            pass_fds=pass_fds,
        )
        os.set_blocking(self.process.stdin.fileno(), False)
        self.unread = b""
        try:
            self.greet()
        except AssertionError:
            self.close()
            raise

    def greet(self):
        self.banner = self.expect(rb"leave\.\r\n> ")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self.process.terminate()
        self.process.wait(TIMEOUT)
        self.process.stdin.close()
        self.output.close()

    def receive_raw(self):
        data = os.pread(self.output.fileno(), 1 << 20, self.position)
        self.position += len(data)
        return data

    def receive(self):
        data = self.receive_raw().translate(None, FLOW_CONTROL)
        self.unread += data
        return data

    def send(self, data):
        data = data.encode() if isinstance(data, str) else data
        while data:
            assert select.select([], [self.process.stdin], [], PATIENCE)[1], "input is not taken"
            data = data[self.process.stdin.write(data) or 0:]

    def until(self, condition, what):
        """Receives until the condition holds, and returns its value."""
        deadline = time.monotonic() + PATIENCE
        pause = 0.0002
        while not (result := condition()):
            alive = self.process.poll() is None and time.monotonic() < deadline
            if not self.receive():
                assert alive, f"no {what} after: {self.unread[-2000:].decode(errors='replace')}"
                time.sleep(pause)
                pause = min(2 * pause, 0.02)
        return result

    def expect(self, pattern):
        """Returns the output up to the end of the pattern's first match."""
        match = self.until(lambda: re.search(pattern, self.unread), pattern)
        text, self.unread = self.unread[:match.end()], self.unread[match.end():]
        return text.decode(errors="replace")

    def type(self, keys):
        """Sends keys and Enter, and returns the lines between the echo and the next prompt."""
        self.send(keys)
        self.send("\r")
        return self.reply()

    def reply(self):
        self.expect(rb"\r\n")
        lines = self.expect(rb"(\A|\n|\r)(> |\.\.\. )").split("\r\n")[:-1]
        return [line.rsplit("\r", 1)[-1] for line in lines]


class Batch(Console):
    """The console in batch mode, where the end of each reply is certain."""

    def greet(self):
        super().greet()
        self.ask(":batch on")

    def reply(self):
        lines = self.expect(rb"(?m)^\.\r\n").split("\r\n")[:-2]
        return [line for line in lines if line != ".."]

    def ask(self, line):
        return self.ask_all([line])[0]

    def ask_all(self, lines):
        self.send("".join(f"{line}\n" for line in lines))
        return [self.reply() for _ in lines]

    def run(self, *lines):
        """The replies to several lines, run together."""
        return [line for reply in self.ask_all(lines) for line in reply]

    def value(self, formula):
        (reply,) = self.ask(formula)
        assert reply[:2] in ("= ", "~ "), reply
        return reply[2:]

    def poll(self, line, condition):
        """Asks again and again until the reply meets the condition."""
        deadline = time.monotonic() + PATIENCE
        while not condition(reply := self.ask(line)):
            assert time.monotonic() < deadline, reply
            time.sleep(0.02)
        return reply

    def hear(self, words, said=()):
        """Asks for news until a line has these words in it. Returns `said` and all that came."""
        said = list(said)

        def is_heard(reply):
            said.extend(reply)
            return any(words in line for line in said)
        self.poll("", is_heard)
        return said

    def limits(self):
        """What :limits says, as {name: (limit, used)}, with None for a number that it leaves out.
        The shares of the arena are indented."""
        def number(column):
            return int(column) if column.strip(" -") else None
        return {row[:16].rstrip(): (number(row[16:23]), number(row[23:]))
                for row in self.ask(":limits")[1:]}

    def holdings(self):
        """The same, less what depends on where the free bytes lie."""
        return {name: row for name, row in self.limits().items()
                if name.strip() not in ("arena bytes", "gaps", "free bytes", "for a job")}


class Terminal(Console):
    """The console as a person sees it. With `answers`, the terminal replies to queries."""

    def __init__(self, machine="virt", columns=80, rows=24, answers=True, **options):
        self.screen = pyte.Screen(columns, rows)
        if answers:
            self.screen.write_process_input = self.send
        self.stream = pyte.ByteStream(self.screen)
        super().__init__(machine, **options)

    def receive(self):
        data = super().receive()
        self.stream.feed(data)
        return data

    def rows(self):
        return [row.rstrip() for row in self.screen.display]

    def text(self):
        return "\n".join(self.rows()).rstrip()

    def shows(self, *rows, cursor=None):
        """Waits until the screen ends in these rows, with the cursor on the last of them."""
        def matches():
            end = self.screen.cursor.y + 1
            return tuple(self.rows()[end - len(rows):end]) == rows and not any(
                self.rows()[end:]) and cursor in (None, self.screen.cursor.x)
        self.until(matches, f"{rows} with the cursor at {cursor}")

    def shows_match(self, pattern):
        return self.until(lambda: re.search(pattern, self.text()), pattern)
