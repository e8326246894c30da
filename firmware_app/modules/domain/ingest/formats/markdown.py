"""Markdown, and plain text, whose lists and underlined headings are written the same way."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from firmware_app.contracts.blocks import Block, LeftOut
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats import page_source
from firmware_app.modules.domain.ingest.formats.html import blocks_of
from firmware_app.modules.domain.ingest.formats.source import text_of

_UNDERLINE = re.compile(r"(?<=\S\n)[ \t]*([~*_^])\1{2,}[ \t]*$", re.M)
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[A-Z][a-z]+\b)", re.M)
# Markdown would take these for a link's address and for a list of one item.
_NOTE = re.compile(r"^(?=\[\^[\w-]+\]:|\[\d\d?\]: (?!<|\w+:|[/#]))", re.M)
_LONE_STAR = re.compile(r"^\* .*(?:\n+(?:\* | ).*)*", re.M)
_INNER_STAR = re.compile(r"(?<=[^\W_])\*(?=[^\W_])")  # in a code or a sum, and never emphasis
_STARRED = re.compile(r"^[^*\n]*[^*\s]\*(?![*\w])", re.M)
_LONG_LINE = re.compile(rf"^.{{{limits.PARAGRAPH_CHARACTERS + 1}}}", re.M)


def read(path: Path) -> list[Block | LeftOut]:
    title, text = page_source.split(text_of(path))
    # Patterns that look for gaps are slow on a very long one.
    text = re.sub(r"(?<=[ \t]{80})[ \t]+", "", text.replace("\xa0", " "))
    if long := _LONG_LINE.search(text):
        limits.check(len(long[0]), limits.PARAGRAPH_CHARACTERS, "characters in a paragraph")
    is_plain = path.suffix.lower() in (".txt", ".text")
    if is_plain:
        text = _UNDERLINE.sub("---", text)
    text = _INNER_STAR.sub(r"\\*", _NOTE.sub(r"\\", text))
    if _STARRED.search(text):
        text = _LONE_STAR.sub(lambda run: run[0] if "\n* " in run[0] else "\\" + run[0], text)
    options = {"breaks": True, "html": not is_plain, "maxNesting": limits.NESTING + 2}
    # Indentation is layout here, never code.
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(_TIGHT_HEADING.sub(r"\1 ", text))
    for token in tokens:
        if token.map and token.nesting == 1:
            token.attrSet("data-line", token.map[0] + 1)
    blocks = blocks_of(parser.renderer.render(tokens, parser.options, {}), typed=True)
    return page_source.titled(title, blocks)
