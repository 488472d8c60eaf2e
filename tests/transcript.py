"""Reads and follows transcripts, in the form that CONTRIBUTING.md describes."""

import re

from harness import SPARE_WORDS

MESSAGES = ("error", "warning", "note")


def numbered_exchanges(text):
    """Each line typed at a prompt, with its number before it and the lines under it after it."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("> ", "... ")) or line in (">", "..."):
            found.append((number, line.partition(" ")[2], []))
        elif line and not line.startswith("#"):
            if not found:
                raise ValueError(f"line {number} is a reply, but nothing was typed after a `> `")
            found[-1][2].append(line)
    return found


def exchanges(text):
    return [(typed, expected) for _, typed, expected in numbered_exchanges(text)]


def agrees(actual, expected):
    """A message need only hold the expected words, and `~ *` is any marked value."""
    kind, _, words = expected.partition(":")
    if kind in MESSAGES:
        return actual.startswith(f"{kind}: ") and words.strip() in actual
    return actual == expected or (expected == "~ *" and actual.startswith("~ "))


def is_message(line):
    return line.partition(":")[0] in MESSAGES


def matches(actual, expected):
    """The source and caret under a message may be left out. So may further notes, but only from
    a reply that lists a message or `note?`."""
    allows_notes = "note?" in expected or any(map(is_message, expected))
    wanted = [line for line in expected if line != "note?"]
    for line in actual:
        if wanted and agrees(line, wanted[0]):
            del wanted[0]
        elif not (allows_notes and line.startswith(("  ", "note: "))):
            return False
    return not wanted


def check(typed, actual, expected):
    assert matches(actual, expected), (typed, actual)


def follow(transcript, answer, board):
    """The messages keep their order, and so does the rest, but the two may interleave."""
    text = transcript.read_text()
    if re.search(r"\bport\b", text):
        answer(f"port = {SPARE_WORDS[board]};")
    for typed, expected in exchanges(text):
        check(typed, sorted(answer(typed), key=is_message), sorted(expected, key=is_message))
