"""Each language has a folder here, which is reached only through the `Language` protocol."""

from pathlib import Path

from firmware_app.contracts.language.phrases import Phrasebook
from firmware_app.contracts.language.protocol import Language
from firmware_app.language.en.english import English
from firmware_app.language.phrasebook import FolderPhrasebook

# The one that the venue's documents are in, and that Usher thinks in.
language: Language = English()

# By code, those in which it always helps in an emergency, and which the operator may turn on.
phrasebooks: dict[str, Phrasebook] = {
    path.parts[-3]: FolderPhrasebook(path.parents[1], language)
    for path in sorted(Path(__file__).parent.glob("*/lines/phrases.toml"))
}
