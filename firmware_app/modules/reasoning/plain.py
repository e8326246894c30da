"""Puts settled words into a response."""

from collections.abc import Callable

from firmware_app.contracts.escalation import Announcement, News
from firmware_app.contracts.response import FinalResponse, Origin
from firmware_app.language import language
from firmware_app.modules.reasoning.answers import other_languages


def say(text: str, response: FinalResponse, origin: Origin = Origin.PUBLIC) -> None:
    if response.is_interpreted:
        response.drafted += [(text, origin)] * bool(text)
        return
    for clause in language.text.split_clauses(text):
        response.add(clause, origin)


def end_sentence(response: FinalResponse) -> None:
    """After a silence, a clause that can stand alone is better left as it is."""
    may_stay = response.stalled.is_set() and language.text.stands_alone(response.text)
    if not (may_stay or language.text.ends_sentence(response.text)):
        say(language.line("talk.sentence_ending"), response)


def announce(
    announcement: Announcement,
    response: FinalResponse,
    in_character: Callable[[str], str],
    emergency_message: str,
) -> None:
    is_advice, theirs = announcement.text == emergency_message, ""
    response.is_interpreted &= not is_advice  # those nearby may understand the operator's words
    if not response.is_interpreted:
        theirs = other_languages.lead_in(announcement, response, is_advice)
    say(theirs or in_character(_lead_in(announcement)), response)
    is_to_them = announcement.news in (News.REPLY, News.ANSWER)
    say(announcement.text, response, Origin.FREE if is_to_them else Origin.PUBLIC)


def _lead_in(announcement: Announcement) -> str:
    """What comes before the operator's words."""
    news, about = announcement.news, announcement.about
    if about and language.lines(f"staff.naming.{news}"):
        named = language.lines(f"staff.subjects.{about}") or language.lines("staff.subjects.other")
        return language.line(f"staff.naming.{news}", subject=named[0])
    if news is News.DONE and not announcement.text:
        return language.line("staff.done")
    return "".join(language.lines(f"staff.lead_ins.{news}"))
