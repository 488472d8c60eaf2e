"""Replaces the program on a board, wholly or not at all.

The new program is built up in the board's memory, and is saved only once all of it has run. Until
then the flash has the old one, so any restart undoes the work. Three things make that safe:

- What the board holds is first copied to a file on the host, since a restart loses what is unsaved.
  That file outlasts a success, because the new program may fail when nobody is watching.
- The script is made to fail on purpose, so the firmware refuses any save before ours.
- The board's watchdog is left running, so the board restarts by itself if the cable is cut.
"""

import os
import re
import tempfile
import time
from pathlib import Path
from typing import Iterable, Optional

from .batch import Runner
from .errors import Error, Failure
from .replies import Reply, raise_first_error
from .script import NO_PLACE, Line
from .store import state_folder

# In the lines of :list, which has the variables, then the functions, and then ans.
FUNCTION_HEAD = re.compile(r"(?::asm (?=\S+$)|(?=[^\s(]+\s*(\(|/\*)))(?P<name>[^\s(/]+)")
VARIABLE_LINE = re.compile(r"(if \(approx\(0, inf\)\) \{ )?(?P<name>[^\s(]+) \+?= (?P<list>\[)?")
PATCH_HEAD = re.compile(r"\d+ (active|in transition \(.*?\)): (?P<source>(?P<name>[^\s(,]+).*)")

# In the lines of the file.
DONE_AT_THE_END = re.compile(r"\s*:\s*(save|erase|reset)\s*(#.*|//.*|/\*.*\*/\s*)?")
QUIT = re.compile(r"\s*(:\s*quit|quit|exit)\s*(#.*|//.*)?")
LIST_ASSIGNMENT = re.compile(r"\s*(?P<name>[^\s=]+)\s*=\s*\[")

# In the console's messages.
NEVER_SAVED = "nothing is saved"
SCRIPT_HAS_FAILED = "an earlier line of this script has failed"
OBSTACLE_TO_JOBS = ":autostart job"

LONGEST_WATCHDOG_SECONDS = 60000
SECONDS_FOR_JOBS_TO_START = 0.2


def output_of(replies: Iterable[Reply]) -> list[str]:
    return [reply.text for reply in replies if reply.kind == "output"]


def says(replies: Iterable[Reply], words: str) -> Optional[Reply]:
    messages = (reply for reply in replies if reply.kind in ("note", "error") and not reply.job)
    return next((reply for reply in messages if words in reply.text), None)


def leading_variables(listing: list[str]) -> list[str]:
    count = next((i for i, line in enumerate(listing) if not VARIABLE_LINE.match(line)), None)
    return listing[:count]


def as_patch_command(line: str) -> str:
    head = PATCH_HEAD.fullmatch(line)
    return f":patch {head['source']}" if head else line


def replaced_list(lines: list[Line]) -> Optional[str]:
    """The name of the list that the first lines assign, if they cannot be reading its old self."""
    if not (found := LIST_ASSIGNMENT.match(lines[0].text)):
        return None
    name = found["name"]
    for text in [lines[0].text[found.end():], *(line.text for line in lines[1:])]:
        if "(" in text or re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
            return None
        if "]" in text.partition("#")[0]:
            return None if text.endswith("\\") else name
    return None


class Installation:
    def __init__(self, runner: Runner, name: str, program: list[Line]) -> None:
        self.runner, self.session, self.listen = runner, runner.session, runner.listen
        self.name, self.program = name, program
        self.listing: list[str] = []  # what :list and :patches said at the start
        self.patches: list[str] = []
        self.backup: Optional[Path] = None
        self.has_unsaved_lines = self.was_never_saved = False
        self.watchdog_seconds = 0
        # How far it has got, for undo().
        self.has_stopped_jobs = self.can_go_back = self.may_have_saved = False

    def must(self, text: str) -> list[Reply]:
        replies = self.runner.ask(text)
        raise_first_error(reply for reply in replies if not reply.job)
        return replies

    def note(self, text: str, place: str = NO_PLACE) -> None:
        self.listen(Reply("note", text, None, place, f"note: {text}"))

    def allow_saving(self, is_allowed: bool) -> None:
        list(self.session.start_afresh(NO_PLACE))
        if not is_allowed:
            self.runner.ask("(")

    def check_board_can_save(self) -> None:
        """A :save that is sure to be refused still tells whether there is any other obstacle."""
        self.must(":saved")
        self.allow_saving(False)
        if not says(replies := self.runner.ask(":save"), SCRIPT_HAS_FAILED):
            raise_first_error(replies)

    def has_watchdog(self) -> bool:
        """A program may have a function of its own by that name, and an application none."""
        return says(self.runner.ask(":list watchdog"), "built-in") is not None

    def stop_jobs(self) -> None:
        """A job that has failed may have left its watchdog running."""
        self.has_stopped_jobs = True
        self.runner.ask(":kill all")
        if self.has_watchdog():
            self.runner.ask("watchdog(0);")

    def back_up(self) -> None:
        state_folder().mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(
            ".calc", time.strftime("before-install-%Y%m%d-%H%M%S-"), state_folder())
        self.backup = Path(name)
        # Only now, when it is known that there can be a backup. Jobs would print into it.
        with open(descriptor, "w", encoding="utf-8") as file:
            self.stop_jobs()
            self.listing = output_of(self.must(":list"))
            self.patches = [line for line in output_of(self.runner.ask(":patches"))
                            if not line.endswith(", native")]
            state = [*output_of(self.runner.ask(":autostart")), *self.listing,
                     *map(as_patch_command, self.patches)]
            file.writelines(f"{line}\n" for line in state)
            file.flush()
            os.fsync(descriptor)
        saved = self.must(":saved")
        self.was_never_saved = says(saved, NEVER_SAVED) is not None
        unsaved = set(state) - set(output_of(saved))
        self.has_unsaved_lines = any(not line.startswith("ans = ") for line in unsaved)

    def prepare_way_back(self) -> None:
        # After failures in a row, the old jobs may have been waiting to start.
        self.runner.ask(":autostart off")
        self.stop_jobs()
        if self.was_never_saved:
            self.allow_saving(True)
            self.must(":save")
            self.allow_saving(False)
        self.can_go_back = True

    def arm_watchdog(self) -> None:
        """A line that fails leaves its deadline standing, with no job to take up memory."""
        if self.watchdog_seconds or not self.has_watchdog():
            return
        texts = [*self.listing, *(line.text for line in self.program)]
        sending = sum(0.1 + len(text.encode()) / 1000 for text in texts)
        seconds = int(min(4 * self.session.timeout + sending, LONGEST_WATCHDOG_SECONDS))
        self.runner.ask(f"watchdog({seconds}), watchdog(-1)")
        self.watchdog_seconds = seconds

    def clear_function(self, name: str) -> None:
        """:clear also takes a variable of that name, which is therefore put back."""
        listed = output_of(self.runner.ask(f":list {name}"))
        variable = leading_variables(listed)
        head = FUNCTION_HEAD.match(listed[len(variable)]) if listed != variable else None
        if head and head["name"] == name:
            self.must(f":clear {name}")
            for line in variable:
                self.must(line)

    def remove_program(self) -> None:
        for head in filter(None, map(PATCH_HEAD.fullmatch, self.patches)):
            self.runner.ask(f":unpatch {head['name']}")
        # A line in a function's body can look like a head too, so clear_function() makes sure.
        heads = filter(None, map(FUNCTION_HEAD.match, self.listing))
        for name in dict.fromkeys(head["name"] for head in heads):
            self.clear_function(name)

    def reword(self, reply: Reply) -> Reply:
        """The refusal to save is our own doing. A job that meets it was about to be stopped."""
        if reply.kind != "error" or SCRIPT_HAS_FAILED not in reply.text:
            return reply
        text = "the flash cannot be changed while the file is being installed"
        return reply._replace(kind="note" if reply.job else "error", text=text)

    def send(self, line: Line) -> list[Reply]:
        with self.runner.listening(lambda reply: self.listen(self.reword(reply))):
            replies = [self.reword(reply) for reply in self.runner.send(line)]
        raise_first_error(replies)
        return replies

    def run_program(self) -> None:
        variables = map(VARIABLE_LINE.match, leading_variables(self.listing))
        old_lists = {found["name"] for found in variables if found and found["list"]}
        for index, line in enumerate(self.program):
            if not self.session.lacking:
                if DONE_AT_THE_END.fullmatch(line.text):
                    continue
                if QUIT.fullmatch(line.text):
                    self.note("the file is taken to end here", line.place)
                    break
                # A small pool cannot hold a long table twice.
                if old_lists and (name := replaced_list(self.program[index:])) in old_lists:
                    old_lists.remove(name)
                    self.runner.ask(f"{name} = [];")
            self.send(line)
        if self.session.lacking:
            raise Error("the file ends before this is finished", self.runner.block_start)

    def stop_new_jobs(self) -> None:
        if not self.runner.job_places:
            return
        for reply in self.send(Line(NO_PLACE, ":kill all")):
            if reply.kind == "status" and reply.job in self.runner.job_places:
                self.note("this job was stopped; only an :autostart job runs after the restart",
                          self.runner.job_places[reply.job][0])

    def save(self) -> None:
        """A job that cannot start must be found before the last save has been replaced."""
        if obstacle := says(self.runner.ask(":autostart"), OBSTACLE_TO_JOBS):
            raise Error(obstacle.text)
        self.allow_saving(True)
        self.may_have_saved = True
        replies = self.runner.ask(":save")
        self.may_have_saved = any(reply.line == "saved" for reply in replies)
        raise_first_error(replies)
        for reply in replies:
            self.listen(reply)

    def undo(self) -> str:
        """Returns what has become of the board."""
        if not self.can_go_back:
            return "The jobs have been stopped" if self.has_stopped_jobs else "Nothing has changed"
        watch, self.session.while_waiting = self.session.while_waiting, lambda: None
        try:
            self.session.has_failed = True
            self.session.connect()
            self.must(":reset")
            self.allow_saving(True)
            if self.may_have_saved:
                return "The board has restarted with the old program or the new; see :saved"
            if not self.was_never_saved:
                return "The board is back at its last save"
            self.must(":erase")
            return "The board has its variables and definitions back, and still has no save"
        except Failure:
            wait = f"within {self.watchdog_seconds} s" if self.watchdog_seconds else "when reset"
            return f"The board goes back to its last save {wait}"
        finally:
            self.session.while_waiting = watch

    def give_up(self) -> str:
        outcome = self.undo()
        if self.backup and (self.has_unsaved_lines or self.may_have_saved):
            return f"{outcome}. What it held before is in {self.backup}"
        if self.backup:
            self.backup.unlink(missing_ok=True)
        return outcome

    def restart(self) -> None:
        """A job that fails at once may only lack its sensor, so the new program stays."""
        try:
            replies = self.runner.send(Line(NO_PLACE, ":reset"))
            time.sleep(SECONDS_FOR_JOBS_TO_START)
            for reply in replies + self.runner.send(Line(NO_PLACE, "")):
                # The board's own warnings at a boot are of a watchdog, or of a save that it lost.
                if reply.kind == "error" or (reply.kind == "warning" and not reply.job):
                    raise Failure(reply.text)
        except Failure as failure:
            raise Failure(f"{self.name} was saved, but failed after the restart: {failure}. "
                          f"What the board held before is in {self.backup}") from None

    def run(self) -> None:
        try:
            self.check_board_can_save()
            self.back_up()
            self.prepare_way_back()
            self.arm_watchdog()
            self.remove_program()
            self.arm_watchdog()  # if the old program's own function was hiding it
            self.run_program()
            self.stop_new_jobs()
            self.save()
        except Error as error:
            where = "" if error.place in ("", NO_PLACE) else f"{error.place}: "
            raise Error(f"{self.name} was not installed: {where}{error}. {self.give_up()}",
                        error.place, error.job) from None
        except Failure as failure:
            outcome = self.give_up()
            raise Failure(f"installing {self.name} broke off: {failure}. {outcome}") from None
        except BaseException:
            self.note(f"installing {self.name} was interrupted. {self.give_up()}")
            raise
        self.restart()
