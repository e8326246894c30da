"""Whether a correction holds for other wordings of its question, and whether wordings are grouped.

data/wordings.jsonl is model-written, with near misses on purpose, and the thresholds were set on
it. A venue's own questions count as wordings of one another when they have the same key phrases.
"""

import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from firmware_app.admin.console.grouping import Groups
from firmware_app.admin.demo import scratch_data, venue_time
from firmware_app.admin.knowledge import open_library
from firmware_app.bench import answers
from firmware_app.contracts.documents import TYPED
from firmware_app.contracts.knowledge import TextModels

OWN = Path(__file__).parent / "data/wordings.jsonl"
# It shares no word with any question, so only the question that it was taught for can find it.
TERSE = "No, that has changed. Please ask at the desk."


@dataclass(frozen=True)
class Matter:
    asks: Sequence[str]
    correction: str = TERSE


def matters_in(venue: Path) -> list[Matter]:
    alike = defaultdict(list)
    for each in answers.read_questions(venue):
        if "any_of" in each and "before" not in each:
            alike[frozenset(each["any_of"])].append(each["ask"])
    return [Matter(list(dict.fromkeys(asks))) for asks in alike.values()]


def venues(folder: Path | None) -> Iterator[tuple[Path, list[Matter]]]:
    """With no folder, one that is made from our own wordings."""
    if folder:
        yield from ((each, matters_in(each)) for each in answers.venues_in(folder))
        return
    rows = [json.loads(line) for line in OWN.read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as name:
        (venue := Path(name)).joinpath("now.txt").write_text("2030-05-14T11:00")
        (venue / "guide.md").write_text("\n\n".join(each["document"] for each in rows), "utf-8")
        yield venue, [Matter(each["asks"], each["correction"]) for each in rows]


def corrections(folder: Path | None) -> Counter[str]:
    """Every other matter is corrected in its first wording, and all other wordings are asked."""
    counts: Counter[str] = Counter()
    for venue, matters in venues(folder):
        taught = [each for each in matters if each.asks[1:]][::2]
        with scratch_data(venue, now := venue_time(venue)) as data:
            with open_library(data) as library:
                names = [library.teach(m.asks[:1], m.correction)[0].name for m in taught]
            with answers.typist(data, now) as ask:
                for matter in matters if taught else ():
                    own = names[taught.index(matter)] if matter in taught else ""
                    for words in matter.asks[bool(own) :]:
                        reply = ask([words])
                        told = {each.document for each in reply.decision.sources} if reply else ()
                        counts["other_wordings" if own else "other_questions"] += 1
                        counts["held"] += own in told
                        counts["misapplied"] += any(n.startswith(TYPED) and n != own for n in told)
                        is_stale = own and told and own not in told
                        counts["still_from_documents"] += bool(is_stale)
    return counts


def grouping(folder: Path | None, models: TextModels) -> Counter[str]:
    """Counts pairs of questions."""
    counts: Counter[str] = Counter()
    for _, matters in venues(folder):
        matter_of = {ask: number for number, each in enumerate(matters) for ask in each.asks}
        groups = Groups(models.retriever, models.judge)
        for question in sorted(matter_of):
            groups.place(question)
        for one, other in combinations(matter_of, 2):
            is_alike = matter_of[one] == matter_of[other]
            is_joined = groups.leaders[one] == groups.leaders[other]
            counts["alike"] += is_alike
            counts["alike_and_grouped" if is_alike else "grouped_wrongly"] += is_joined
    return counts
