"""Reads transcripts, in the form that CONTRIBUTING.md describes."""

MESSAGES = ("error", "warning", "note")


def exchanges(text):
    """Pairs each line typed at a prompt with the lines under it."""
    pairs = []
    for line in text.splitlines():
        if line.startswith(("> ", "... ")):
            pairs.append((line.split(" ", 1)[1], []))
        elif line and not line.startswith("#"):
            pairs[-1][1].append(line)
    return pairs


def agrees(actual, expected):
    """A message need only hold the expected words, and `~ *` is any marked value."""
    kind, _, words = expected.partition(":")
    if kind in MESSAGES:
        return actual.startswith(f"{kind}: ") and words.strip() in actual
    return actual == expected or (expected == "~ *" and actual.startswith("~ "))
