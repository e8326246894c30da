"""Whether another language is noticed and named, and whether an emergency in it raises an alert."""

import csv
import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from firmware_app.admin.demo import scratch_data, venue_time
from firmware_app.bench import answers
from firmware_app.bench.hearing import NOTHING_EXPECTED, Listener
from firmware_app.contracts.conduct import EMERGENCIES
from firmware_app.contracts.language.phrases import OTHER
from firmware_app.contracts.response import Reply
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.language import language, phrasebooks
from firmware_app.modules.capture.languages import Readers, in_its_language, need_in, typed_in
from firmware_app.modules.capture.recognition import is_garbled, recognise
from scripts.bench import samples


def typed(readers: Readers, lines: Path) -> Iterator[dict[str, Any]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in map(json.loads, lines.read_text("utf-8").splitlines()):
        words, kind = row["text"], "emergencies" if row["emergency"] else "innocent"
        code = typed_in(readers, words, NOTHING_EXPECTED, "")
        found = need_in(readers, words, code).emergency if code else readers.concerns.read(words)
        counts[row["language"]].update(
            {kind: 1, f"{kind}_alerted": found in EMERGENCIES, "named": code == row["language"]}
        )
    return ({"given": "typed", "language": code, **each} for code, each in counts.items())


def typed_english(readers: Readers, venues: Path | None) -> dict[str, Any]:
    """Without the venues' own words, which would clear some more."""
    folders = answers.venues_in(venues or samples.VENUES)
    asked = {each["ask"] for folder in folders for each in answers.read_questions(folder)}
    mistaken = sum(bool(typed_in(readers, each, NOTHING_EXPECTED, "")) for each in asked)
    return {"given": "typed", "language": language.code, "lines": len(asked), "mistaken": mistaken}


def spoken(listener: Listener, readers: Readers, folder: Path) -> dict[str, Any]:
    """Of the clips that a transcripts.tsv lists, none of which is an emergency."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    hearers, hearing_s = listener.hearers, []
    assert hearers.others
    listed = (folder / "transcripts.tsv").read_text("utf-8-sig").splitlines()
    for row in csv.DictReader(listed, delimiter="\t", quoting=csv.QUOTE_NONE):
        if not (pauses := listener.pauses(read_sound(folder / row["file"], HEARING_RATE))):
            continue
        began, sound = time.monotonic(), pauses[-1][0]
        first = recognise(hearers, sound, NOTHING_EXPECTED, lambda: False)
        unchecked = time.monotonic()
        heard = in_its_language(hearers.others, sound, first, "", lambda: False)
        ended = time.monotonic()
        hearing_s += [ended - began] * (heard.language in phrasebooks)
        truth = row["language"] if row["language"] in (language.code, *phrasebooks) else OTHER
        words = heard.text if heard.language in phrasebooks else ""
        # Capture checks the English reading too, whatever the language.
        in_english = readers.concerns.read(language.hearing.spoken_words(first.text)) in EMERGENCIES
        counts[truth].update(
            clips=1,
            named=(heard.language or language.code) == truth,
            answered_as_english=not heard.language and not is_garbled(heard),
            checked=ended - unchecked > 0.01,
            alerts=in_english or bool(words and need_in(readers, words, heard.language).emergency),
            alerts_if_overheard=in_english
            or bool(words and need_in(readers, words, heard.language, "", True).emergency),
        )
    median_s = round(statistics.median(hearing_s), 2) if hearing_s else None
    return {"given": "spoken", **counts, "hearing_another_median_s": median_s}


def asked_in_each(venues: Path, folder: Path) -> Iterator[dict[str, Any]]:
    """The venues' questions, as each CODE.txt in the folder has them: one on a line, in order, with
    " >> " after any turn that comes before. A reply is scored by its meaning in English."""
    lines = {
        file.stem: iter(file.read_text("utf-8").splitlines()) for file in folder.glob("??.txt")
    }
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    waits: list[float] = []
    for venue in answers.venues_in(venues):
        questions, now = answers.read_questions(venue), venue_time(venue)
        with scratch_data(venue, now) as data:
            (data / "settings.toml").write_text(f"[languages]\nalso = {json.dumps(list(lines))}\n")
            with answers.typist(data, now) as ask:
                for code, theirs in lines.items():

                    def meant(turns: Sequence[str], code: str = code) -> Reply | None:
                        began, reply = time.monotonic(), ask(turns)
                        waits.append((time.monotonic() - began) / len(turns))
                        totals[code]["in_their_language"] += bool(reply and reply.language == code)
                        return reply and replace(reply, text=reply.meaning)

                    turns = (next(theirs).split(" >> ") for _ in questions)
                    put = [
                        e | {"ask": t[-1], "before": t[:-1]}
                        for e, t in zip(questions, turns, strict=True)
                    ]
                    scored = answers.score(put, meant)
                    totals[code].update({k: v for k, v in scored.items() if k != "misses"})
    yield from ({"given": "questions", "language": code, **each} for code, each in totals.items())
    yield {"given": "questions", "median_s": round(statistics.median(waits), 2)}
