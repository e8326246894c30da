"""Cleans typed text, and tells a line that the margin broke from one that stands by itself."""

import html
import re
import unicodedata
from itertools import pairwise

from firmware_app.language.en.spoken.figures import TILDE, is_tilde_range
from firmware_app.language.en.spoken.vocabulary import DANGLING
from firmware_app.language.en.written.grammar import has_stop, ordinary_case
from firmware_app.language.en.written.labels import split_pair
from firmware_app.language.en.written.lines import is_entry
from firmware_app.language.en.written.questions import ANSWER_MARK, QUESTION_MARK
from firmware_app.language.en.written.subjects import is_sentence

BULLET = re.compile(
    r"[•◦▪▫■□●○‣⁃►▸➢✓✔\uf0a7\uf0b7]\s*|[-*–—·+]\s+|(?P<number>\(?\d{1,2}[.)]|\(?[a-z]\))\s+"
)
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufeff\x1a¶"))
# Ligatures and full-width letters. NFKC on everything would also turn ½ and ² into plain digits.
_WIDE = (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F))
_PLAIN = _UNSEEN | {code: unicodedata.normalize("NFKC", chr(code)) for code in _WIDE}
_MARKUP = re.compile(r"</?(?:b|i|u|a|p|em|strong|span|div)(?: [^<>]*)?>|\*\*", re.I)
_TICKS = dict.fromkeys("✓✔✅", "yes") | dict.fromkeys("✗✘❌", "no")
HEADING_WORDS = 8


def lines_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    text = re.sub(r"(?<=[^\S\n]{4})[^\S\n\t]+", "", text)  # four spaces are as much a gap as forty
    lines = (re.sub(r"[^\S\t]", " ", line).strip() for line in text.splitlines())
    return [re.sub(TILDE, _dash_in_range, line) for line in lines if line]


def _dash_in_range(tilde: re.Match[str]) -> str:
    line, at = tilde.string, tilde.start()
    is_range = is_tilde_range(line[max(0, at - 40) : at], line[at + 1 : at + 40])
    return "-" if is_range else tilde[0]


def one_line(text: str) -> str:
    return " ".join(" ".join(lines_of(text)).split())


def cell_text(text: str) -> str:
    """One line, without the markup that a website's export leaves in a cell."""
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _MARKUP.sub("", text))
    lines = lines_of(re.sub(r"<br ?/?>", "\n", text))
    if len(lines) > 1:
        lines = [re.sub(rf"^(?:{BULLET.pattern})", "", line) or line for line in lines]
    joined = "".join(
        line + (" " if has_stop(line) or _runs_on(line, after) else "; ")
        for line, after in pairwise(lines)
    )
    if len(lines) == 1 and (said := _TICKS.get(lines[0].rstrip("\ufe0f"))):
        return said
    return ordinary_case(one_line(joined + "".join(lines[-1:])))


def could_head(line: str) -> bool:
    if line.endswith("?"):
        return True
    short = len(line.split()) <= HEADING_WORDS and sum(map(str.isalpha, line)) > 2
    return short and not is_entry(line) and not has_stop(line) and not is_sentence(line.lower())


def is_title(line: str) -> bool:
    plain = not re.search(r"[,:;]|\d-| [-–—] ", re.sub(r"\(.*\)", "", line)) and line[:1].isupper()
    return plain and len(line.split()) <= 6 and could_head(line) and not BULLET.match(line)


def _runs_on(line: str, after: str) -> bool:
    last = line.rsplit(" ", 1)[-1]
    return after[0].islower() or after[0] == "(" or line[-1] in ",;:&/-–" or last in DANGLING


def unwrapped(lines: list[str]) -> list[str]:
    """Joins the lines that only the margin broke."""
    width = max(map(len, lines), default=0)
    is_prose = any(re.search(r"[a-z\d)][.!?](?: |$)", line) for line in lines)
    entries: list[list[str]] = []
    for line in lines:
        if entries and _continues(entries[-1], line, width if is_prose else None):
            entries[-1].append(line)
        else:
            entries.append([line])
    return [re.sub(r"(?<=[a-z]-)\n", "", "\n".join(entry)).replace("\n", " ") for entry in entries]


def _continues(entry: list[str], line: str, width: int | None) -> bool:
    last = entry[-1]
    marked = QUESTION_MARK.match(line) or ANSWER_MARK.match(line) or BULLET.match(line)
    if (
        marked
        or "\t" in line
        or "\t" in last
        or (last.isupper() != line.isupper() and could_head(last if last.isupper() else line))
    ):
        return False
    if last.endswith("?") and not any(map(has_stop, entry[:-1])) and ". " not in last[4:]:
        return False
    if last.endswith(":"):
        return line[0].islower()
    if has_stop(last):
        is_next = line.endswith((":", "?")) and ". " not in line
        return not (
            is_next or split_pair(line) or (is_title(line) and width and len(line) < width / 2)
        )
    if _runs_on(last, line):
        return True
    if width is None or (split_pair(line) and split_pair(entry[0])):
        return False
    return len(last) + len(line.split()[0]) >= max(0.8 * width, 24)
