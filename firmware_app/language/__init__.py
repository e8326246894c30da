"""Each language has a folder here, which is reached only through the `Language` protocol."""

from firmware_app.contracts.language.protocol import Language
from firmware_app.language.en.english import English

# The one that the venue's documents are in, and that Usher thinks in.
language: Language = English()
