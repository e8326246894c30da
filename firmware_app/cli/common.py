"""What several commands share."""

BENCH_PARTS = (
    *("hearing", "visit", "answers", "caution", "spoken", "search", "adding", "conduct"),
    *("gaps", "long-visit", "pre-emption", "own-speech", "interruptions", "pauses"),
    *("ablation", "month", "social-costs", "social-gaps"),
    *("sight", "direction", "voiceprints", "hall", "control"),
    *("console", "kills", "full-disk", "year", "replug", "idle", "connections", "soak"),
)


def printable(line: str) -> str:
    """A visitor's or a document's text must not steer the operator's terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)
