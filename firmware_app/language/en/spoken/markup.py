"""Takes out of a model's reply, as it streams, whatever is written but not meant to be said."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator

from firmware_app.language.en.spoken import unspoken
from firmware_app.language.en.spoken.lookahead import Lookahead
from firmware_app.language.en.spoken.vocabulary import STARTERS

# All three count as white space.
LINE = "\n"
ITEM = "\f"  # a list item or a block begins
ASIDE = "\v"  # an emoji or a stage direction stood here

_MARKS = ".,;:!?…"
_CLOSERS = "\"'”’)"

_ASIDE_CHARS = 120  # how far to look for a closing mark
_BLOCK_TAGS = re.compile(r"br|p|div|li|ul|ol|tr|td|h\d")
_EMOTICON = re.compile(
    r""">?[:;=][-'^]?(?:\)+|\(+|[DPpOo|*\]]|/(?!/))(?!\w) | :[a-z_]{3,}: | </?3+(?!\w) | [xX]D+\b
    | \^[_.-]?\^ | [-oOT>]_[-oOT<](?!\w) | ¯\S+¯""",
    re.VERBOSE,
)


def _punctuated(pieces: Iterable[str]) -> Iterator[str]:
    """Single-spaced text in which every line and list item is a sentence."""
    source = Lookahead(pieces)
    last = mark = gap = ""  # `mark` is `last`, looking through closing quotes
    for char in source:
        if char.isspace():
            gap += char if char not in gap else ""
            if last and last != " " and mark in _MARKS:
                last = " "
                yield last  # at once, because it settles the mark before it
            continue
        decimal = char == "." and (gap or not last) and source.peek().isdecimal()
        is_mark = char in _MARKS and not decimal
        if is_mark and last in ("", " ", "!", "?", ",", ";", ":"):
            continue  # it has nothing to punctuate, or only repeats the last mark
        if gap and last and not is_mark and char != ")" and last != "(":
            if mark not in _MARKS and _starts_sentence(char, gap, source):
                mark = "."
                yield mark
            if last != " ":
                yield " "
        elif char == "—" and last.isalpha():
            gap = " "
            last = mark = char
            yield " —"
            continue
        if ITEM in gap and mark not in (",", ";"):
            word = source.run(str.isalpha, limit=1)
            char = char.upper() if not word.isupper() else char  # not "IPhone"
        yield char
        last, gap = char, ""
        mark = mark if char in _CLOSERS and mark else char


def _starts_sentence(char: str, gap: str, source: Lookahead) -> bool:
    if ITEM in gap or (LINE in gap and not char.islower()):
        return True
    return ASIDE in gap and char.isupper() and char + source.run(str.isalpha) in STARTERS


class MarkupFilter:
    """Iterates over the speakable characters, and pulls a piece only when it needs one."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self.thinking = self.ended = False
        self._source = Lookahead(self._without_tags(Lookahead(pieces)))
        self._lead = ""  # the last few characters kept
        self._emphasised = False
        self._next_inline_item = 0

    def __iter__(self) -> Iterator[str]:
        yield from _punctuated(self._kept())
        self.ended = True

    def _without_tags(self, source: Lookahead) -> Iterator[str]:
        for char in source:
            if char == "<" and source.at("!--"):
                source.skip_past("-->")
            elif char == "<" and (tag := _tag(source)) is not None:
                name = re.split(r"[\s/>]", tag.lower())[0]
                if name in unspoken.THOUGHT_TAGS or name in ("script", "style"):
                    yield " "
                    self.thinking = True
                    source.skip_past(f"</{name}>")
                    self.thinking = False
                elif _BLOCK_TAGS.fullmatch(name or tag.strip("/>").lower()):
                    yield ITEM
            elif char in "`~" and source.at(char * 2):
                source.take(len(source.run(char.__eq__)))
                source.skip_past(char * 3)
                yield LINE
            elif char == "&" and (name := source.run(lambda c: c.isalnum() or c == "#", limit=8)):
                entity = f"&{name};"
                known = source.at(";", len(name)) and html.unescape(entity) != entity
                yield html.unescape("&" + source.take(len(name) + 1)) if known else char
            elif char.isspace():
                yield LINE if char in "\n\r" else " "
            elif char != "`" and unicodedata.category(char) not in ("Cc", "Cs"):
                yield char

    def _kept(self) -> Iterator[str]:
        source, line_start = self._source, True
        while source.peek():
            if line_start and not source.peek().isspace() and self._label():
                continue
            if line_start and (marker := self._line_marker()) is not None:
                kept = marker
            else:
                kept = self._inline()
                line_start = kept in (LINE, ITEM) or (line_start and not kept.strip())
            self._lead = (self._lead + kept)[-40:]
            yield kept

    def _label(self) -> bool:
        """Drops "Assistant:". After "User:" the model is inventing the visitor's turn."""
        source = self._source
        opening = source.run(lambda char: char in "*_")
        name = source.run(str.isalpha, len(opening)).lower()
        if name not in unspoken.OWN_LABELS | unspoken.VISITOR_LABELS:
            return False
        closing = source.run(lambda char: char in "*_:", len(opening + name))
        if ":" not in closing:
            return False
        source.take(len(opening + name + closing))
        if name in unspoken.VISITOR_LABELS:
            if self._lead.strip():
                source.close()
            source.skip_past(LINE)
        return True

    def _line_marker(self) -> str | None:
        source = self._source
        char = source.peek()
        if char == "#" and source.at(" ", len(source.run("#".__eq__))):
            source.skip_past(LINE)
            return ITEM
        if char in "-=*_+>|:•◦▪‣·–—":
            marks = source.run(lambda c: c in char + "|:-")
            if source.peek(len(marks)) in ("", " ", LINE) or char in "•◦▪‣":
                if not (marks == "*" and self._starred_direction(marks)):
                    source.take(len(marks))
                return ITEM
        stars = source.run("*".__eq__)
        number = source.run(str.isdecimal, len(stars), limit=2)
        # A reply may open with a number as its whole answer: "12. They are all upstairs."
        if number and (self._lead.strip() or number == "1") and self._item(stars + number):
            return ITEM
        return None

    def _item(self, number: str) -> bool:
        source = self._source
        found = source.at(number) and any(
            source.at(mark, len(number)) for mark in (". ", ") ", ".*")
        )
        source.take(len(number) + 1 if found else 0)
        return found

    def _inline(self) -> str:
        """Reads one character or one construct, and returns what is kept of it."""
        source, lead = self._source, self._lead
        char, word_start = source.peek(), not lead[-1:].isalnum()
        if char.isdecimal() and lead.endswith(" "):
            expected = 1 if lead.endswith(": ") else self._next_inline_item
            if expected and self._item(str(expected)):
                self._next_inline_item = expected + 1
                return ITEM
        if char in ":;" or (word_start and _may_be_face(source)):
            face = _EMOTICON.match(source.run(lambda c: not c.isspace()))
            if face:
                source.take(face.end())
                return ASIDE
        if word_start and (source.at("http://") or source.at("https://")):
            address = source.run(lambda c: not c.isspace(), limit=500).rstrip(".,;:!?)*\"'")
            return re.split(r"[/?#]", source.take(len(address)) + "//")[2]
        if char in "*_" or source.at("~~"):
            return self._emphasis(source.run(char.__eq__))
        if char in "([" or (word_start and source.at("![")):
            return self._bracket()
        source.take()
        if _is_picture(char):
            return ASIDE
        if char == "|":  # a table's cells
            return "" if source.peek() in ("", LINE) else ", "
        return "" if char in "\\]\ufe0e\ufe0f" else char

    def _emphasis(self, marks: str) -> str:
        source, lead = self._source, self._lead
        closes = bool(lead[-1:].strip()) and (self._emphasised or marks == "_")
        if not closes and self._starred_direction(marks):
            return ASIDE
        source.take(len(marks))
        if closes and self._emphasised:
            self._emphasised = False
            return ""
        if marks == "_" and lead[-1:].isalnum():
            return marks if source.peek().isalnum() else ""
        operand = lead.rstrip(" ")[-1:].isalnum() and source.at(" ") and source.peek(1).isalnum()
        if marks == "*" and (lead[-1:].isdecimal() or (lead.endswith(" ") and operand)):
            return marks
        self._emphasised = not lead[-1:].isalnum() and bool(source.peek().strip())
        return ""

    def _starred_direction(self, marks: str) -> bool:
        source = self._source
        if not source.peek(len(marks) + source.at(" ", len(marks))).isalpha():
            return False
        if source.at(" ", len(marks)) and self._lead[-1:].strip():
            return False
        aside = source.run(lambda c: c not in (marks[0], LINE), len(marks), _ASIDE_CHARS)
        end = len(marks + aside)
        closed = source.peek(end) == marks[0]
        if not closed and (source.peek(end) or aside.startswith(" ")):
            return False
        end += len(source.run(marks[0].__eq__, end, len(marks)))
        acted = unspoken.is_stage_direction(aside, self._lead)
        apart = self._lead.rstrip()[-1:] in ("", ".", "!", "?") or self._lead.endswith(LINE)
        if not acted and apart and len(marks) == 1:
            # Emphasis runs on into its sentence; an action is followed by a new one.
            then = source.peek(end + len(source.run(" ".__eq__, end)))
            alone = not then.strip() or then.isupper() or _is_picture(then)
            acted = alone and (aside[:1].islower() or unspoken.sounds_acted(aside))
        source.take(end if acted else 0)
        return acted

    def _bracket(self) -> str:
        source = self._source
        opening = source.take(2 if source.at("!") else 1)
        closing = ")" if opening == "(" else "]"
        aside = source.run(lambda c: c not in (closing, LINE), limit=_ASIDE_CHARS)
        if opening == "(":
            linked = re.match(r"https?://\S*$", aside)
            if not linked and not unspoken.is_stage_direction(aside.strip("*_"), ""):
                return opening
        elif source.at("](", len(aside)):
            source.take(len(aside))
            source.skip_past(")")
            source.push("" if opening == "![" else aside)
            return ""
        source.take(len(aside) + source.at(closing, len(aside)))
        return ASIDE


def _tag(source: Lookahead) -> str | None:
    """Takes the rest of a tag, even one that the end of the stream cut short."""
    if not (source.peek().isalpha() or source.at("|") or (source.at("/") and not source.at("/3"))):
        return None
    tag = source.run(lambda char: char not in "<>\n", limit=500)
    if source.peek(len(tag)) not in (">", ""):
        return None
    return source.take(len(tag) + 1)


def _may_be_face(source: Lookahead) -> bool:
    return source.peek() in "=<>^¯" or (source.peek() in "xXoOT-" and source.peek(1) in ("_", "D"))


def _is_picture(char: str) -> bool:
    if char in "°№℃℉" or char.isascii():
        return False
    return (
        unicodedata.category(char) in ("So", "Sk", "Me", "Cf", "Co", "Cn")
        or char in "‼⁉ℹ↔⤴⤵〰〽◻◼◽◾"
    )
