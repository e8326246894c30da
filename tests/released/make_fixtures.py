"""Makes the data folder, the backup and the export in this folder, with the code of 175e5b1.

    python tests/released/make_fixtures.py

It needs the project's environment, git's history and the `all-minilm-l6-v2` model, which is that
commit's embedder. The visits are played on that commit's own test rig, on a virtual clock. Word
overlap stands in for its ranker and judge, and a guard that finds nothing for its guard, since
those models are no longer fetched. The rig has its own stand-ins for speech and for the
language model.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
from datetime import date
from pathlib import Path

COMMIT = "175e5b1"
HERE = Path(__file__).resolve().parent
SETTINGS = """\
# Written by hand.
[persona]
preset = "museum-guide"
name = "Juniper"

[social.mood]
max_step = 0.25

[speaking]
pronunciations = { "Weir" = "Weer" }

[directions]
boathouse = 90
"""
FILES = {
    "guide.md": """\
# Otter Mill

The mill is open from 9 am to 6 pm every day.

Sledges can be hired at the gatehouse for £2.

Parking is behind the granary.
""",
    "places.csv": "Place,Where,Map\nBoathouse,By the weir,weir.png\n",
    "summer.md": "# Summer fair\n\nThe summer fair has a coconut shy on the lower meadow.\n",
}


class WordOverlap:
    def score(self, question, text):
        asked, said = (
            {w.strip("?.,") for w in t.lower().split() if len(w) > 4} for t in (question, text)
        )
        return 10.0 if asked & said else -10.0


class NoConcerns:
    def assess(self, text, topics=()):
        from firmware_app.engines.guard import read_examples

        from firmware_app.contracts.conduct import Assessment

        return Assessment(dict.fromkeys(read_examples(), 0.0), 0.0)


def text_models(scratch):
    from firmware_app.contracts.knowledge import TextModels
    from firmware_app.engines import guard
    from firmware_app.engines.text.models import TextEmbedder
    from firmware_app.runtime.folders import models_folder

    embedder = TextEmbedder(models_folder() / "all-minilm-l6-v2/all-minilm-l6-v2.npz", 1)
    guard.fit(embedder, guard.read_examples("sorter"), scratch / "sorter.npz")
    sorter = guard.ExampleGuard(embedder, scratch / "sorter.npz")
    return TextModels(embedder, WordOverlap(), WordOverlap(), NoConcerns(), sorter)


def add_knowledge(data, scratch, clock, embedder):
    from firmware_app.library import open_library, version_of
    from PIL import Image

    from firmware_app.contracts.documents import Place
    from firmware_app.contracts.knowledge import Validity
    from firmware_app.modules.domain.editing import reworded

    for name, text in FILES.items():
        (scratch / name).write_text(text, "utf-8")
    Image.new("RGB", (32, 24), "teal").save(scratch / "weir.png")
    with open_library(data, clock, embedder) as library:
        library.add([scratch / "guide.md", scratch / "places.csv"])
        library.add([scratch / "summer.md"], Validity(date(2030, 5, 1), date(2030, 8, 31)))
        guide, passages = library.opened("guide.md")
        (index,) = (n for n, each in enumerate(passages) if "Parking" in each.text)
        correction = "Parking is beside the orchard."
        library.revise(guide.name, version_of(guide), lambda old: reworded(old, index, correction))
        library.teach(["Can I bring my dog?", "Are dogs allowed?"], "Dogs on leads only.")
        library.keep_place(Place("Bakery", ("bread shop",), "shop", "In the yard", ""), None, "")


def play_visits(rig):
    """Gives the enrolled visitor's code."""
    from tests.control.conftest import Operator
    from tests.recognition.front import Front

    front, operator = Front(rig), Operator(rig)
    _, code = front.enrolled("Zelphine", "I love quokkas.", "I'm going to see the narwhal.")

    async def visit():
        await front.tell(
            "Can I hire sledges?", "Do you sell stamps?", "Can I speak to a real person?"
        )
        await front.leave()
        await operator.does("goal", text="The shop shuts early today.", minutes=600)
        await operator.does("autonomy", level="approve-actions")
        await operator.does("deny", what="point")

    rig.play(visit)
    return code


def make(scratch):
    """Runs with that commit's code on the path."""
    from firmware_app.backups.making import back_up
    from firmware_app.console import package
    from firmware_app.console.password import Password

    from firmware_app.settings import load_settings
    from tests.rig import Rig

    assert Path(package.__file__).is_relative_to(scratch)
    (data := scratch / "data").mkdir()
    (data / "settings.toml").write_text(SETTINGS, "utf-8")
    rig = Rig(load_settings(data), data, text_models(scratch))
    add_knowledge(data, scratch, rig.clock, rig.text_models.embedder)
    (HERE / "visitor-code.txt").write_text(play_visits(rig) + "\n")
    password = Password(data)
    password.replace(password.record, "a long enough one")
    (HERE / "backup.usher").unlink(missing_ok=True)
    back_up(data, HERE / "backup.usher", rig.clock)
    package.write(data, HERE / "export.venue")
    with tarfile.open(HERE / "data.tar.gz", "w:gz") as archive:
        archive.add(data, ".")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        export = ["git", "archive", COMMIT, "firmware_app", "config", "models", "tests"]
        code = subprocess.run(export, cwd=HERE.parents[1], check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x", "-C", scratch], input=code.stdout, check=True)
        environment = os.environ | {"PYTHONPATH": scratch, "USHER_PROFILE": "lite"}
        subprocess.run([sys.executable, __file__, scratch], env=environment, check=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        make(Path(sys.argv[1]))
    else:
        main()
