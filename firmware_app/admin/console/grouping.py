"""Groups the unanswered questions that one answer would serve."""

import numpy as np

from firmware_app.contracts.knowledge import Embedder, Scorer, Vectors
from firmware_app.contracts.language.questions import Gist
from firmware_app.language import language

GROUP_SIZE = 50  # as many wordings as one typed answer takes
JUDGED = 2  # groups, the nearest by meaning
NEAR_FROM = 0.35  # the least likeness of two questions' vectors
ALIKE = -2.0  # the judge's log odds, as the mean of reading each question against the other


class Groups:
    """Vectors alone put "changing room" nearer to "baby changing room" than "change a nappy"."""

    def __init__(self, embedder: Embedder, judge: Scorer) -> None:
        self._embedder, self._judge = embedder, judge
        self._placed: dict[str, tuple[Vectors, Gist]] = {}
        self.leaders: dict[str, str] = {}  # replaced, never changed, so that any thread may read it

    def keep_only(self, questions: set[str]) -> None:
        self._placed = {q: known for q, known in self._placed.items() if q in questions}
        self.leaders = {q: leader for q, leader in self.leaders.items() if q in questions}

    def place(self, question: str) -> None:
        """It may take the judge a second."""
        vector, gist = self._embedder.embed([question])[0], language.questions.gist(question)
        self.leaders = self.leaders | {question: self._leader_for(question, vector, gist)}
        self._placed[question] = vector, gist

    def _leader_for(self, question: str, vector: Vectors, gist: Gist) -> str:
        particulars, are_opposites = (
            language.questions.particulars,
            language.questions.are_opposites,
        )
        leaders = list(self.leaders.values())
        nearest: dict[str, str] = {}  # of each group with room, its member that is most alike
        likeness = {q: float(np.dot(own, vector)) for q, (own, _) in self._placed.items()}
        for other in sorted(likeness, key=likeness.__getitem__, reverse=True):
            if likeness[other] < NEAR_FROM or len(nearest) == JUDGED:
                break
            leader = self.leaders[other]
            is_apart = particulars(other) != particulars(question) or are_opposites(other, question)
            if leaders.count(leader) < GROUP_SIZE and not is_apart:
                if self._placed[other][1] == gist:
                    return leader
                nearest.setdefault(leader, other)
        odds = {leader: self._odds(question, other) for leader, other in nearest.items()}
        alike = (leader for leader in odds if odds[leader] >= ALIKE)
        return max(alike, key=odds.__getitem__, default=question)

    def _odds(self, one: str, other: str) -> float:
        note = language.model_text.question_note
        forward = self._judge.score(one, note(other))
        return (
            forward if forward < 2 * ALIKE else (forward + self._judge.score(other, note(one))) / 2
        )
