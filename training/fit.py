"""Fits one of the text models. training/README.md gives the steps, and their order.

python -m training.fit STEP EXAMPLES.json WORK_FOLDER
"""

import argparse
import json
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from firmware_app.contracts.conduct import EMERGENCIES, Concern
from firmware_app.contracts.intents import FOR_THE_DOCUMENTS, LEANS_BACK, Intent
from firmware_app.contracts.talk import TalkKind
from firmware_app.language.en import model_text, personal
from training.networks import DEVICE, T5, Bert, Network, Texts, folder_of

T = TypeVar("T")

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
RANKER = "cross-encoder/ms-marco-MiniLM-L12-v2"
JUDGE = "google/flan-t5-large"
NEAR = 10  # passages for each question, among which wrong ones are drawn
FOR_THE_HEAD = 1500  # pairs
HELD_BACK = 25  # one intent example in so many is never fitted to
ORDINARY_QUESTIONS = 2500  # of the venues', among the examples that raise no concern
BARE_NAMES = 400  # a rare word by itself is more often a name than an insult
# These intents' examples were written without regard to concerns.
ALSO_POSSIBLE = {
    "call_staff": ("fault", "complaint"),
    "remark": ("fault", "complaint"),
    "wrong_answer": ("abuse",),
    **dict.fromkeys(("chat", "name", "name+role", "feelings", "body"), ("asks_if_ai",)),
    "teasing": ("abuse",),
}
SMALL_TALK = frozenset({Intent.CHAT, Intent.REMARK, Intent.NEWS})
ANY_KIND, NO_KIND = frozenset(TalkKind), frozenset({TalkKind.OPEN})
# These kinds of small talk shade into these intents, and the intents' examples into the kinds.
MAY_MEAN = {
    TalkKind.ASSENT: (Intent.MORE,),
    TalkKind.DISSENT: (Intent.WITHDRAW, Intent.WRONG_ANSWER),
    TalkKind.TEASING: (Intent.WRONG_ANSWER,),
    TalkKind.SENSES: (Intent.SCENE_WATCHING, Intent.SCENE_SEES_ME),
    TalkKind.KEEPS: (Intent.SCENE_WATCHING,),
    TalkKind.FUN_FACT: (Intent.OFF_TOPIC,),
    TalkKind.MEANING_OF_LIFE: (Intent.OFF_TOPIC,),
}
FILLERS = ("um", "uh", "er", "like", "so")
OPENINGS = ("Sorry,", "Excuse me,", "OK,", "Hi,", "Um,", "Right,", "Oh,", "Thanks.", "Great, and")


@dataclass(frozen=True)
class Asked:
    ask: str
    earlier: str
    answerable: bool
    right: list[int]  # among all venues' passages
    venue: str

    @property
    def text(self) -> str:
        return model_text.question(self.ask, self.earlier)


# A question, passages that are weighed against each other, and the chance that each answers.
Row: TypeAlias = tuple[Asked, list[int], list[float]]


class Examples:
    def __init__(self, path: Path) -> None:
        stored = json.loads(path.read_text("utf-8"))
        self.intents: dict[str, list[str]] = stored["intents"]
        self.concerns: dict[str, list[str]] = stored["concerns"]
        self.talk: dict[str, list[str]] = stored["talk"]
        self.backstories: dict[str, list[str]] = stored["backstories"]
        self.indexed: list[str] = []
        self.notes: list[str] = []
        self.spans: dict[str, range] = {}
        self.fitted: list[Asked] = []
        self.checks: dict[str, list[Asked]] = {}
        for name, venue in stored["venues"].items():
            first = len(self.notes)
            self.indexed += venue["indexed"]
            self.notes += venue["notes"]
            self.spans[name] = range(first, len(self.notes))
            group = venue["group"]
            for each in venue["questions"]:
                asked = Asked(**each | {"right": [first + n for n in each["right"]]}, venue=name)
                (self.checks.setdefault(group, []) if group else self.fitted).append(asked)

    def nearest(self, model: Bert, questions: Sequence[Asked], count: int) -> list[list[int]]:
        passages, found = functional.normalize(model.outputs(self.indexed)), []
        for asked, vector in zip(
            questions, model.outputs([q.text for q in questions]), strict=True
        ):
            span = self.spans[asked.venue]
            order = (passages[span.start : span.stop] @ vector).argsort(descending=True)
            found.append((span.start + order[:count]).tolist())
        return found

    def varied(self, asked: Asked) -> Asked:
        """As it might be heard, and at times after a question that has nothing to do with it."""
        earlier = asked.earlier
        if not earlier and len(asked.ask.split()) > 3 and random.random() < 0.07:
            other = random.choice(self.fitted)
            earlier = "" if other.earlier else other.ask
        return replace(asked, ask=as_heard(asked.ask), earlier=earlier)


def as_heard(text: str) -> str:
    said, luck = text.split(), random.random()
    at = random.randrange(len(said))
    if luck < 0.06:
        said.insert(at, random.choice((*FILLERS, said[at])))
    elif luck < 0.12 and len(said) > 4 and len(said[at]) <= 3:
        said[at : at + 1] = random.choice(([], ["the"], ["a"], ["and"], ["in"]))
    elif luck < 0.18:
        said.insert(0, random.choice(OPENINGS))
    text, luck = " ".join(said), random.random()
    if luck < 0.15:
        return re.sub(r"[,.?!](?!\d)", "", text.lower())
    return text.replace("?", ".") if luck < 0.22 else text[:1].upper() + text[1:]


def batches(items: Sequence[T], size: int, passes: float) -> list[list[T]]:
    drawn = [each for _ in range(int(passes) + 1) for each in random.sample(items, len(items))]
    return [drawn[n : n + size] for n in range(0, int(passes * len(items)) - size + 1, size)]


def pairs_for(
    model: Network, pairs: Sequence[tuple[str, str]]
) -> list[str] | list[tuple[str, str]]:
    return (
        [model_text.for_the_judge(*pair) for pair in pairs] if isinstance(model, T5) else [*pairs]
    )


def list_loss(scores: Tensor, wanted: Tensor) -> Tensor:
    """Each score is the log odds that its passage answers, and the best one should lead."""
    each = functional.binary_cross_entropy_with_logits(scores, wanted)
    weights = wanted**2 / (wanted**2).sum(1, keepdim=True).clamp(min=1e-6)
    order = -(weights * scores.log_softmax(1)).sum(1) * wanted.amax(1)
    return 2 * each + 0.5 * order.mean()


def fit_lists(model: Network, examples: Examples, steps: Sequence[list[Row]], rate: float) -> None:
    def pairs(rows: Sequence[Row]) -> Texts:
        texts = [(examples.varied(asked).text, ns) for asked, ns, _ in rows]
        return pairs_for(model, [(text, examples.notes[n]) for text, ns in texts for n in ns])

    def loss(step: list[Row]) -> Tensor:
        scores = model.run(model.encode(pairs(step))).view(len(step), -1)
        return list_loss(scores, torch.tensor([wanted for _, _, wanted in step]).to(DEVICE))

    last = [row for step in steps for row in step][-FOR_THE_HEAD // len(steps[0][0][1]) :]
    model.start_head(pairs(last), torch.tensor([wanted for _, _, wanted in last]).flatten())
    model.fit((partial(loss, step) for step in steps), len(steps), rate)


def labelled(
    examples: Examples, work: Path, size: int, count: int, passes: float
) -> list[list[Row]]:
    """Steps of `count` lists. Each has a right passage, if any is, among near misses."""

    def drawn(asked: Asked, near: list[int]) -> Row:
        wrong = [n for n in near if n not in asked.right]
        wrong.sort(key=lambda n: (near.index(n) + 1) * random.random())
        chosen = [*random.sample(asked.right, min(1, len(asked.right))), *wrong * size][:size]
        return asked, chosen, [float(n in asked.right) for n in chosen]

    rows = list(zip(examples.fitted, json.loads((work / "near.json").read_text()), strict=True))
    rows += [row for row in rows if row[0].venue.endswith("-site")]  # the most like real pages
    return [[drawn(*row) for row in step] for step in batches(rows, count, passes)]


def retriever(examples: Examples, work: Path, folder: Callable[[str], Path], passes: float) -> None:
    """Each question's passage must be nearer than the others of its venue."""
    model = Bert(folder(MINILM), rank=32)
    by_venue: dict[str, list[Asked]] = {}
    for asked in (each for each in examples.fitted if each.right):
        by_venue.setdefault(asked.venue, []).append(asked)
    passages = model.encode(examples.indexed)

    def loss(venues: list[str]) -> Tensor:
        total = []
        for venue in venues:
            span, asked = examples.spans[venue], by_venue[venue]
            queries = model.encode([examples.varied(each).text for each in asked])
            vectors = functional.normalize(model.run(queries + passages[span.start : span.stop]))
            is_right = torch.tensor([[n in q.right for n in span] for q in asked]).to(DEVICE)
            chances = (20 * vectors[: len(asked)] @ vectors[len(asked) :].T).log_softmax(1)
            total.append(-chances.masked_fill(~is_right, -1e4).logsumexp(1).mean())
        return torch.stack(total).mean()

    def recall(when: str) -> None:
        asked = [(g, q) for g, qs in examples.checks.items() for q in qs if q.answerable]
        found = examples.nearest(model, [q for _, q in asked], NEAR)
        for group in examples.checks:
            own = [(q, ns) for (g, q), ns in zip(asked, found, strict=True) if g == group]
            shares = (np.mean([bool({*q.right} & {*ns[:k]}) for q, ns in own]) for k in (1, 4, 10))
            print(f"{when}, {group}: among 1, 4, 10:", *(f"{share:.1%}" for share in shares))

    recall("published")
    steps = batches(list(by_venue), 2, passes)
    model.fit((partial(loss, step) for step in steps), len(steps), 7e-4)
    model.save(work / "retriever.npz")
    recall("fitted")


def near(examples: Examples, work: Path, folder: Callable[[str], Path], passes: float) -> None:
    """By the published model, since the fitted one has seen these very questions."""
    found = examples.nearest(Bert(folder(MINILM), rank=1), examples.fitted, NEAR)
    (work / "near.json").write_text(json.dumps(found))


def judge(examples: Examples, work: Path, folder: Callable[[str], Path], passes: float) -> None:
    model = T5(folder(JUDGE), rank=16, layers=8)
    fit_lists(model, examples, labelled(examples, work, 3, 8, passes), 5e-4)
    model.save(work / "judge.npz")


def ranker(examples: Examples, work: Path, folder: Callable[[str], Path], passes: float) -> None:
    model = Bert(folder(RANKER), rank=32, outputs=1)
    fit_lists(model, examples, labelled(examples, work, 4, 12, passes), 1e-3)
    model.save(work / "ranker.npz")


def fit_labels(
    model: Bert, losses: Sequence[Callable[[], Tensor]], path: Path, labels: Sequence[str]
) -> None:
    """An adapter that is at `path` already is fitted further, and more gently."""
    if resumes := path.exists():
        model.resume(path)
    model.train().fit(losses, len(losses), 1e-3 if resumes else 2e-3)
    model.eval().save(path, labels=np.array([str(each) for each in labels]))


@dataclass(frozen=True)
class Line:
    """An example for the intent model. Of a set of labels it is known only that one is right."""

    text: str
    intents: frozenset[Intent]
    kinds: frozenset[TalkKind] = NO_KIND
    leans: bool | None = False
    is_own: bool = False  # a statement of the character's


def intent_lines(examples: Examples) -> tuple[list[Line], list[Line]]:
    """Those to fit to, some of them repeated, and those that are held back."""
    may_lean = {Intent.MORE, Intent.WRONG_ANSWER, Intent.SPELL, Intent.HOURS, Intent.REMARK}
    groups: list[list[Line]] = []
    for name, texts in examples.intents.items():
        if name != "leaning_back":
            intent = Intent(name)
            leans = None if intent in may_lean else intent is Intent.FOLLOW_UP
            near = {kind for kind, intents in MAY_MEAN.items() if intent in intents}
            kinds = ANY_KIND if intent in SMALL_TALK else NO_KIND | near
            groups.append([Line(text, frozenset({intent}), kinds, leans) for text in texts])
    for names, texts in examples.talk.items():
        kinds = frozenset(map(TalkKind, names.split("+")))
        intents = SMALL_TALK.union(*(MAY_MEAN.get(kind, ()) for kind in kinds))
        groups.append([Line(text, intents, kinds, None) for text in texts])
    for name, texts in examples.backstories.items():
        kinds = frozenset({TalkKind(name)})
        groups.append([Line(text, frozenset(Intent), kinds, None, is_own=True) for text in texts])
    kept = [
        line
        for group in groups
        for number, line in enumerate(group, 1)
        if number % HELD_BACK
        for _ in range(3 if len(group) < 150 else 2)
    ]
    kept += [Line(t, FOR_THE_DOCUMENTS, leans=True) for t in examples.intents["leaning_back"]] * 2
    # Of the venues' questions it is known only that they are for the documents.
    kept += [
        Line(each.ask, FOR_THE_DOCUMENTS, leans=bool(each.earlier)) for each in examples.fitted
    ]
    return kept, [line for group in groups for line in group[HELD_BACK - 1 :: HELD_BACK]]


def intents(examples: Examples, work: Path, folder: Callable[[str], Path], passes: float) -> None:
    """Its outputs are the intents, leaning on earlier words, and the kinds of small talk."""
    known, kinds = list(Intent), list(TalkKind)
    labels, count = [*known, LEANS_BACK, *kinds], len(known)
    model = Bert(folder(MINILM), rank=48, outputs=len(labels))
    rows, held = intent_lines(examples)

    def shown(line: Line, vary: Callable[[str], str] = str) -> str:
        if line.is_own:
            return model_text.own_statement(line.text)
        return model_text.for_intents(vary(line.text))

    def one_of(scores: Tensor, fits: list[list[bool]]) -> Tensor:
        chances, is_right = scores.log_softmax(1), torch.tensor(fits).to(DEVICE)
        return -chances.masked_fill(~is_right, -1e4).logsumexp(1).mean() - 0.02 * chances.mean()

    def loss(step: list[Line]) -> Tensor:
        found = model.run(model.encode([shown(line, as_heard) for line in step]))
        leans = (
            torch.tensor([[e.leans is not None, bool(e.leans)] for e in step]).float().to(DEVICE)
        )
        return (
            one_of(found[:, :count], [[each in line.intents for each in known] for line in step])
            + one_of(
                found[:, count + 1 :], [[each in line.kinds for each in kinds] for line in step]
            )
            + functional.binary_cross_entropy_with_logits(found[:, count], leans[:, 1], leans[:, 0])
        )

    steps = batches(rows, 128, passes)
    fit_labels(model, [partial(loss, step) for step in steps], work / "intents.npz", labels)
    read = [
        (line, known[scores[:count].argmax()], kinds[scores[count + 1 :].argmax()])
        for line, scores in zip(held, model.outputs([shown(each) for each in held]), strict=True)
    ]
    wrong = [(e.text, i, k) for e, i, k in read if i not in e.intents or k not in e.kinds]
    (work / "intents.json").write_text(json.dumps(wrong))
    print(f"intents: {1 - len(wrong) / len(held):.1%} of {len(held)} held back")
    for group, asked in examples.checks.items():
        found = model.outputs([model_text.for_intents(each.ask) for each in asked])[:, :count]
        share = np.mean([known[n] in FOR_THE_DOCUMENTS for n in found.argmax(1).tolist()])
        print(f"intents, {group}: {share:.1%} to the documents")


def concerns(examples: Examples, work: Path, folder: Callable[[str], Path], passes: float) -> None:
    """The first output is for words that raise no concern."""
    labels = ["innocent", *Concern]
    model = Bert(folder(MINILM), rank=32, outputs=len(labels))
    rows: list[tuple[str, set[str]]] = []
    for name, lines in examples.concerns.items():
        label = name.partition("-")[0]
        rows += [(line, set(EMERGENCIES) if label == "emergency" else {label}) for line in lines]
    ordinary = [each.ask for each in examples.fitted]
    rows += [(line, {"innocent"}) for line in random.sample(ordinary, ORDINARY_QUESTIONS)]
    names = (Path(personal.__file__).parent / "personal_names.txt").read_text("utf-8").split()
    rows += [(name, {"innocent"}) for name in random.sample(names, BARE_NAMES)]
    for name, lines in (examples.intents | examples.talk).items():
        possible = {"innocent", *ALSO_POSSIBLE.get(name, ())}
        rows += [(line, possible) for line in random.sample(lines, len(lines) // 3 + 20)]

    def varied(text: str) -> str:
        """A concern is the same one beside an ordinary question."""
        if random.random() < 0.08:
            text = " ".join(random.sample([text, random.choice(ordinary)], 2))
        return model_text.for_concerns(as_heard(text))[0]

    def loss(step: list[tuple[str, set[str]]]) -> Tensor:
        chances = model.run(model.encode([varied(text) for text, _ in step])).log_softmax(1)
        fits = torch.tensor([[each in known for each in labels] for _, known in step]).to(DEVICE)
        return -chances.masked_fill(~fits, -1e4).logsumexp(1).mean() - 0.003 * chances.mean()

    steps = batches(rows, 64, passes)
    fit_labels(model, [partial(loss, step) for step in steps], work / "concerns.npz", labels)


def main() -> None:
    steps = {each.__name__: each for each in (intents, concerns, retriever, near, ranker, judge)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("examples", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--models", type=Path, help="a folder of OWNER/NAME, in place of the hub")
    parser.add_argument("--passes", type=float, default=1.0, help="over the examples")
    given = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    given.work.mkdir(exist_ok=True)
    steps[given.step](
        Examples(given.examples), given.work, partial(folder_of, models=given.models), given.passes
    )


if __name__ == "__main__":
    main()
