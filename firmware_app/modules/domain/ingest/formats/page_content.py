"""Reduces a web page to what it tells a visitor, with its folded answers opened."""

import re

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from firmware_app.contracts.blocks import IS_REVIEW, LeftOut
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.source import unread_pictures
from firmware_app.modules.domain.ingest.marks import UNFILLED, marked

HEADING = re.compile("^h[1-6]$")
_UNREAD = re.compile(
    "head|title|script|style|noscript|template|svg|canvas|iframe|object|video|audio|dialog"
    "|applet|noembed|noframes|select|textarea|rt"
)
_UNREAD_ROLES = {"search", "dialog", "alertdialog", "doc-backlink"}
_UNREAD_NAME = re.compile(
    r"modal|sr-only|visually-?hidden|screen-reader-text|skip-link|footnote-back(?:ref)?"
    r"|reversefootnote|material-(?:icons|symbols)[\w-]*"
)
_FURNITURE_ROLES = {"navigation", "menu", "menubar"}
_FURNITURE_NAME = re.compile(
    r"(?:(?:main|site|top)[-_])?nav(?:bar|igation)?|(?:bread-?)?crumbs?|pagination|(?:[\w-]+[-_])?caption"
    r"(?:-text)?|[\w-]*(?:cookies?[-_]?(?:banner|notice|consent|bar|law|popup|message|notification)"
    r"|gdpr|onetrust|cookiebot|cmplz|newsletter|subscribe|mc_embed|share-?(?:buttons|links))[\w-]*"
    r"|(?:get|no)[-_]?flash|browser[-_]?upgrade"
)
_REVIEW_NAME = re.compile(
    r"(?:[\w-]+[-_])?testimonials?(?:[-_][\w-]+)?|(?:(?:customer|guest|google|user)[-_])?reviews?"
    r"(?:[-_]+(?:card|item|list|text|body|content|slider|carousel|section))?"
)
_ZERO = re.compile(r"\s*[£$€¥₹]? ?0(?:[.,]00)?\s*")
_FACT = re.compile(r"[£$€¥₹] ?\d|\d[:.]\d\d\b|\d ?[ap]\.?m\b", re.I)
_FORM_CHARACTERS = 1_500  # some sites wrap the whole page in a form
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_SHOWN_WHEN_WIDE = re.compile(
    r"(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)"
)
_PANEL = re.compile(r"accordion|collapse|faq|answer|toggle")
_MESSAGE = re.compile(r"error|success|invalid|alert|status|empty|no-?results")
_TARGETS = ("aria-controls", "data-target", "data-bs-target", "data-tab")
_TOGGLES = ("aria-expanded", "data-toggle", "data-bs-toggle")
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.I)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.I)
_STRUCK_NAMES = {"line-through", "text-decoration-line-through", "strike", "strikethrough"}


class Content:
    def __init__(self, soup: BeautifulSoup) -> None:
        self.left_out: list[LeftOut] = []
        self._soup = soup
        self._struck, self._raised = _STRUCK_NAMES | self._styled(_STRUCK), self._styled(_RAISED)
        self._ids = {str(tag["id"]): tag for tag in soup.find_all(id=True)}
        self._panels: set[int] = set()
        self._notes: set[str] = set()
        self._pictures = 0
        self._is_scripted = soup.script is not None

    def prune(self) -> None:
        for tag in self._soup.find_all(True):
            self._open_panel(tag)
            self._link_note(tag)
        self._prune(self._soup, 0, struck=False, raised=False)
        self.left_out += unread_pictures(self._pictures)

    def _styled(self, look: re.Pattern[str]) -> set[str]:
        """The classes that the page's own style sheets give this look, wherever they are."""
        rules = (r.rpartition("{") for s in self._soup("style") for r in s.get_text().split("}"))
        return {
            found[1].lower()
            for selectors, _, body in rules
            if look.search(body)
            for selector in selectors.rpartition("{")[2].split(",")
            if (found := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()))
        }

    def _open_panel(self, tag: Tag) -> None:
        """A tab's or a button's words become the heading of the panel that it opens."""
        control, panel = tag, None
        if tag.get("role") == "tabpanel":
            control, panel = self._ids.get(str(tag.get("aria-labelledby")), tag), tag
        elif not tag.attrs.keys().isdisjoint(_TARGETS + _TOGGLES) or tag.get("role") == "tab":
            names = (str(tag.get(name, "")).lstrip("#") for name in (*_TARGETS, "href"))
            panel = next((self._ids[name] for name in names if name in self._ids), None)
        if panel is None or panel is control or id(panel) in self._panels:
            return
        self._panels.add(id(panel))
        holds_panel = any(parent is control for parent in panel.parents)
        if not (holds_panel or control.find_parent(HEADING) or control.find(HEADING)):
            summary = self._soup.new_tag("summary", string=control.get_text(" "))
            control.clear()
            panel.insert(0, summary)
            panel.name = "details" if panel.name in ("div", "section") else panel.name

    def _link_note(self, link: Tag) -> None:
        """A raised link to a place on the page becomes a footnote as Markdown writes one."""
        target = str(link.get("href", ""))
        note = self._ids.get(target[1:]) if link.name == "a" and target[:1] == "#" else None
        if note is None or note.name in ("a", "sup") or HEADING.match(note.name):
            return
        raised = link.parent if link.parent and link.parent.name == "sup" else link.sup
        if raised and len(link.get_text()) <= 5:
            key = "[^" + re.sub(r"\W", "-", target[1:])[-40:] + "]"
            raised.name, link.name, link.string = "span", "span", key
            if key not in self._notes:
                self._notes.add(key)
                for back in note("a", href=re.compile("^#")):
                    back.clear()
                text = re.sub(
                    r"^\W*\d{1,2}[.)\]]? (?=[A-Z])", "", " ".join(note.get_text().split())
                )
                note.string = f"{key}: {text}"

    def _prune(self, parent: Tag, depth: int, struck: bool, raised: bool) -> None:
        limits.check(depth, limits.NESTING, "levels of nesting")
        if struck or raised:  # all at once, since replacing one child searches through them all
            children = [
                marked(re.sub(r"\s+", " ", child), struck=struck, raised=raised)
                if type(child) is NavigableString
                else child
                for child in parent.children
            ]
            parent.clear()
            parent.extend(children)
        for child in [child for child in parent.children if isinstance(child, Tag)]:
            names, style = _names(child), str(child.get("style", ""))
            if _is_unread(child, names) or _is_furniture(child, names):
                child.clear()
            elif _is_hidden(child, names) and not self._is_folded(child, names):
                if len(words := child.get_text(" ").split()) > 8:
                    self.left_out.append(LeftOut("", " ".join(words), "it is hidden on the page"))
                child.clear()
            elif _is_review(child, names):
                if text := " ".join(child.get_text(" ").split()):
                    self.left_out.append(LeftOut("", text, IS_REVIEW))
                child.clear()
            elif self._is_scripted and _awaits_sum(child):
                child.string = UNFILLED
            else:
                self._pictures += child.name == "img" and parent.name != "a"
                is_struck = child.name in ("del", "s", "strike") or _STRUCK.search(style)
                is_raised = child.name == "sup" or _RAISED.search(style)
                self._prune(
                    child,
                    depth + 1,
                    struck=bool(struck or is_struck or names & self._struck),
                    raised=bool(raised or is_raised or names & self._raised),
                )

    def _is_folded(self, tag: Tag, names: set[str]) -> bool:
        """Whether a visitor can open it, unlike a message that waits for something to happen."""
        if id(tag) in self._panels or tag.get("hidden") == "until-found":
            return True
        name = " ".join([*names, str(tag.get("role", ""))])
        if tag.has_attr("aria-live") or _MESSAGE.search(name):
            return False
        label = next((s for s in tag.previous_siblings if isinstance(s, Tag)), None)
        if label is None or not (words := label.get_text().strip(" \n\t+−-▼▾›")):
            return False
        is_label = len(words.split()) <= 12 and not words.endswith(".")
        return "?" in words[-3:] or bool(is_label and _PANEL.search(name))


def _names(tag: Tag) -> set[str]:
    return {name.lower() for key in ("class", "id") for name in tag.get_attribute_list(key) if name}


def _is_unread(tag: Tag, names: set[str]) -> bool:
    if tag.name in ("button", "label"):  # an accordion's button is its question
        return "?" not in tag.text and not tag.find_parent(HEADING) and not tag.find(HEADING)
    return bool(
        _UNREAD.fullmatch(tag.name)
        or tag.get("role") in _UNREAD_ROLES
        or any(map(_UNREAD_NAME.fullmatch, names))
    )


def _is_furniture(tag: Tag, names: set[str]) -> bool:
    """A menu, form, caption or notice. It stays if a price or a time has been put in it."""
    if tag.name in ("html", "body", "main"):
        return False
    is_marked = (
        tag.name == "nav"
        or (tag.name == "form" and len(" ".join(tag.text.split())) < _FORM_CHARACTERS)
        or _is_caption(tag)
        or tag.get("role") in _FURNITURE_ROLES
        or any(map(_FURNITURE_NAME.fullmatch, names))
    )
    return is_marked and not tag.find(["h1", "main"]) and not _FACT.search(tag.get_text(" "))


def _is_review(tag: Tag, names: set[str]) -> bool:
    is_marked = (
        any(map(_REVIEW_NAME.fullmatch, names))
        or tag.get("itemprop") == "review"
        or str(tag.get("itemtype")).endswith("/Review")
        or (tag.name == "blockquote" and tag.find(["cite", "footer"]))
    )
    is_page = tag.name in ("html", "body", "main")
    return bool(is_marked and not is_page and not tag.find(["h1", "main"]))


def _awaits_sum(tag: Tag) -> bool:
    """A nought in an element that a script can address is where a basket or a calculator starts."""
    is_addressed = tag.name == "output" or tag.has_attr("id")
    return bool(is_addressed and _ZERO.fullmatch(tag.string or ""))


def _is_caption(tag: Tag) -> bool:
    """Markdown has no captions, so people put a line in italics under the picture."""
    if tag.name == "figcaption":
        beside = (tag.find_previous_sibling(), tag.find_next_sibling())
        return not any(other and (other.name == "table" or other.table) for other in beside)
    line = tag.parent
    if tag.name != "em" or not line or line.name != "p" or len(line.contents) > 4:
        return False
    above = line if line.img else line.find_previous_sibling()
    is_picture = above and above.name == "p" and above.img
    return bool(above and is_picture and {above.text.strip(), line.text.strip()} <= {"", tag.text})


def _is_hidden(tag: Tag, names: set[str]) -> bool:
    return bool(
        tag.has_attr("hidden")
        or tag.get("aria-hidden") == "true"
        or _HIDDEN.search(str(tag.get("style", "")))
        or (names & {"hidden", "d-none"} and not any(map(_SHOWN_WHEN_WIDE.match, names)))
    )
