"""Each language has a folder here, which is reached only through the `Language` protocol."""

from firmware_app.contracts.language.protocol import Language
from firmware_app.language.en.english import English

language: Language = (
    English()
)  # the one that the venue's documents are in, and that Usher thinks in
