"""What several commands share."""


def printable(line: str) -> str:
    """A visitor's or a document's text must not steer the operator's terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)
