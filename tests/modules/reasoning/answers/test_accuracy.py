"""A floor under the answers for a sample venue that no model was fitted to."""

import asyncio

from firmware_app.admin import demo
from firmware_app.bench import answers
from firmware_app.modules.control.cues import EndVisit
from scripts.bench.samples import VENUES

VENUE = VENUES / "theatre"
# A little below what is measured, since processors round 8-bit arithmetic differently.
LEAST_RIGHT, MOST_WRONG, MOST_INVENTED = 60, 8, 3


def test_accuracy_on_a_sample_venue_has_not_dropped(kiosk):
    rig, questions = kiosk.rig, answers.read_questions(VENUE)
    rig.clock.skip_days((demo.venue_time(VENUE) - rig.clock.local()).total_seconds() / 86_400)
    with kiosk.library() as library:
        library.add(demo.documents_of(VENUE))

    async def visits():
        replies = []
        for question in questions:
            turns = [*question.get("before", []), question["ask"]]
            replies.append([await rig.type(turn) for turn in turns][-1])
            rig.modules.cues.post(end := EndVisit())
            await asyncio.wrap_future(end.done)
        return iter(replies)

    replies = rig.play(visits)
    score = answers.score(questions, lambda turns: next(replies))
    assert score["right"] >= LEAST_RIGHT, score
    assert score["wrong"] <= MOST_WRONG, score
    assert score["invented"] <= MOST_INVENTED, score
