"""Writes the list of everyday words, which are those that the examples use most.

.venv/bin/python -m training.words
"""

import re
import textwrap
from collections import Counter
from pathlib import Path

from firmware_app.language import en, phrasebooks
from firmware_app.language.en.text import words

HERE = Path(__file__).parent
LEAST_USES = 3
LEAST_VENUES = 3  # whose questions have a word with a capital, for it to be no private name


def main() -> None:
    asked = [
        re.sub(r" \| .*", "", file.read_text("utf-8"))
        for file in HERE.glob("venues/*/questions.txt")
    ]
    english = (f for f in HERE.glob("[ict]*/*.txt") if f.stem.rpartition("-")[2] not in phrasebooks)
    said = [file.read_text("utf-8") for file in english]
    uses = Counter(word for text in (*asked, *said) for word in words(text))
    capitals = Counter(
        word for text in asked for word in set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b", text))
    )
    common = [word for word, count in uses.items() if count >= LEAST_USES]
    common += [word for word, count in capitals.items() if count >= LEAST_VENUES]
    listed = textwrap.fill(" ".join(sorted(common)), 100)
    Path(en.__file__).with_name("everyday.txt").write_text(f"{listed}\n", "utf-8")


if __name__ == "__main__":
    main()
