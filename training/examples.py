"""Reads venues as Usher does, and writes what the models are fitted on as one JSON file.

    .venv/bin/python -m training.examples OUT.json [CHECK_FOLDER...]

The folders to check on have a `questions.jsonl`. They are scored, and never fitted to.
"""

import json
import re
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from firmware_app.admin.demo import documents_of, venue_time
from firmware_app.contracts.documents import Passage
from firmware_app.language.en import model_text
from firmware_app.modules.domain.ingest.read import read_document

HERE = Path(__file__).parent
TODAY = date(2027, 1, 1)
MOST_HOLDERS = 4  # a key phrase that more passages hold does not say which of them answers


def labelled(folder: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each question, the one before it, and its key phrases: none if it is unanswerable."""
    if (checked := folder / "questions.jsonl").exists():
        for each in map(json.loads, checked.read_text("utf-8").splitlines()):
            yield each["ask"], " ".join(each.get("before", [])), each.get("any_of", [])
        return
    for line in filter(None, (folder / "questions.txt").read_text("utf-8").splitlines()):
        said, _, keys = line.rpartition(" | ")
        earlier, _, ask = said.rpartition(" >> ")
        yield ask, earlier, [] if keys.strip() == "-" else keys.split(" ; ")


def venue(folder: Path, is_check: bool) -> dict[str, Any]:
    passages: list[Passage] = []
    indexed, notes = [], []
    today = venue_time(folder).date() if is_check else TODAY
    for file in documents_of(folder):
        read = read_document(file, today, "dmy").passages
        places = {passage.subject: passage.place for passage in read if passage.place}
        for before, passage in zip([None, *read], read, strict=False):
            indexed.append(model_text.indexed(passage, places.get(passage.subject)))
            notes.append(model_text.note(passage, places.get(passage.subject), before))
        passages += read
    texts, questions = [_folded(passage.text) for passage in passages], []
    for ask, earlier, keys in labelled(folder):
        holders = [[n for n, text in enumerate(texts) if _folded(key) in text] for key in keys]
        right = {n for each in holders if is_check or len(each) <= MOST_HOLDERS for n in each}
        if right or not keys or is_check:  # reading may have reworded a key phrase
            question = {"ask": ask, "earlier": earlier, "answerable": bool(keys)}
            questions.append(question | {"right": sorted(right)})
    group = folder.parent.name if is_check else ""
    return {"group": group, "indexed": indexed, "notes": notes, "questions": questions}


def _folded(text: str) -> str:
    return re.sub(r"[^\w£$€]", "", text.lower())


def lines_in(folder: str) -> dict[str, list[str]]:
    files = sorted((HERE / folder).glob("*.txt"))
    return {file.stem: file.read_text("utf-8").strip().splitlines() for file in files}


def concern_lines() -> dict[str, list[str]]:
    """With foreign prose, which is often half heard in English, and with the mishearings."""
    prose = lines_in("languages").items()
    foreign = [line for name, lines in prose if name.startswith("innocent_") for line in lines]
    return lines_in("concerns") | lines_in("misheard") | {"innocent-foreign": foreign}


def main(out: Path, checks: list[Path]) -> None:
    venues = {f.name: venue(f, False) for f in sorted((HERE / "venues").iterdir())}
    venues |= {f"{f.parent.name}/{f.name}": venue(f, True) for f in checks}
    lines = {name: lines_in(name) for name in ("intents", "talk", "backstories")}
    lines["concerns"] = concern_lines()
    out.write_text(json.dumps({"venues": venues, **lines}), "utf-8")
    fitted = [q for each in venues.values() if not each["group"] for q in each["questions"]]
    print(f"{len(fitted)} questions and {sum(map(len, lines['intents'].values()))} intent examples")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
