"""Everything that visitors say in the examples, for the models of how speech ends."""

import re
import zlib
from pathlib import Path

HERE = Path(__file__).parent
HELD_BACK = 25  # one in so many


def utterances(held_back: bool) -> list[str]:
    files = [f for name in ("intents", "talk", "concerns") for f in (HERE / name).glob("*.txt")]
    files += HERE.glob("backstories/*.txt")
    lines = [line for f in files for line in _lines(f)]
    for file in HERE.glob("venues/*/questions.txt"):
        lines += (ask for line in _lines(file) for ask in line.partition(" | ")[0].split(" >> "))
    for file in HERE.glob("dialogues/*.txt"):
        lines += (side for line in _lines(file) if " | " in line for side in line.split(" | "))
    worded = sorted({line for line in lines if re.search("[a-z]", line)})
    return [line for line in worded if (zlib.crc32(line.encode()) % HELD_BACK == 0) == held_back]


def _lines(file: Path) -> list[str]:
    return [line.strip() for line in file.read_text("utf-8").splitlines()]
