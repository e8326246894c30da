"""What a visitor gets while the language model is lost."""

import asyncio
import itertools
import json
import os
import re
import subprocess
import sys

import pytest

from firmware_app.admin.knowledge import open_library
from firmware_app.contracts.errors import EngineLost
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.language import language
from firmware_app.runtime.folders import models_folder

FACT = "The sauna is on the first floor."
EXCITED = "I'm so excited! Where is the sauna?"
FIXED = {line for kind in LINE_KINDS for line in language.character.written("warm", kind)}


@pytest.fixture
def baths(rig, tmp_path_factory):
    (guide := tmp_path_factory.mktemp("files") / "guide.md").write_text(f"{FACT}\n")
    with open_library(rig.folder, rig.clock, rig.text_models.retriever) as library:
        library.add([guide])
    return rig


def test_a_fact_keeps_its_source_and_small_talk_gets_a_fixed_line(baths):
    baths.talker.script = [EngineLost(), EngineLost()]
    fact, chat = baths.replies(EXCITED, "I like kites.")
    assert (fact.text, len(fact.decision.sources), chat.text in FIXED) == (FACT, 1, True)
    assert baths.talker.script == [] and "failed" not in baths.all("status", "reason")


def test_a_model_that_is_lost_in_mid_sentence_leaves_a_whole_one(rig):
    def reply(*_):
        yield from re.findall(r" ?\S+", "That is very kind of you, and my own")
        raise EngineLost

    async def run(job):
        try:
            return job()
        finally:
            await asyncio.sleep(0)  # a real worker's failure arrives after what its job posted

    rig.talker.reply, rig.thinking.run = reply, run
    (said,) = rig.replies("I like kites.")
    assert said.text == f"That is very kind of you, {language.line('talk.sentence_ending')}"


def test_thinking_ends_and_facts_keep_their_pace_while_the_models_thread_hangs(baths):
    async def gap_s(text, wait_s):
        await baths.say(text, then_wait_s=0)
        ended = baths.clock.now
        await asyncio.sleep(wait_s)
        return min(at for at in baths.all("voiced", "t") if at > ended) - ended

    async def visit():
        usual_s = await gap_s("Where is the sauna?", 5)
        baths.thinking.takes_s, baths.thinking.start = 1e6, lambda job: None
        gaps_s = [await gap_s("Where is the sauna?", 5) for _ in range(2)]
        await gap_s("I like kites.", 28)
        return usual_s, gaps_s

    usual_s, gaps_s = baths.play(visit)
    assert gaps_s == [pytest.approx(usual_s, abs=0.11)] * 2
    *facts, chat = (
        saying for saying, _ in itertools.groupby(f.saying for f in baths.frames if f.saying)
    )
    assert facts[0] == FACT and any(line.endswith(chat) for line in FIXED)
    assert baths.activities()[-3:] == ["thinking", "speaking", "idle"]


def test_chat_answers_without_the_models_file_and_names_the_cure(baths, paths, tmp_path_factory):
    models = tmp_path_factory.mktemp("models")
    for each in models_folder().iterdir():
        if each != paths.talk.parent:
            (models / each.name).symlink_to(each)
    done = subprocess.run(
        [sys.executable, "-m", "firmware_app", "chat", "--json"],
        input=f"{EXCITED}\nI like kites.\n",
        env=os.environ | {"USHER_DATA": str(baths.folder), "USHER_MODELS": str(models)},
        capture_output=True,
        text=True,
        timeout=240,
    )
    fact, chat = (json.loads(line)["text"] for line in done.stdout.splitlines())
    assert (done.returncode, fact, chat in FIXED) == (0, FACT, True)
    (said,) = done.stderr.splitlines()
    assert said.startswith("No language model.") and "Run `usher models`." in said
