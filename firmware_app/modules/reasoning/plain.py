"""Puts settled words into a response."""

from firmware_app.contracts.escalation import Announcement, News
from firmware_app.contracts.response import FinalResponse, Origin
from firmware_app.language.en import news, phrases
from firmware_app.language.en.sentences import ends_sentence, split_clauses, stands_alone


def say(text: str, response: FinalResponse, origin: Origin = Origin.PUBLIC) -> None:
    for clause in split_clauses(text):
        response.add(clause, origin)


def end_sentence(response: FinalResponse) -> None:
    """After a silence, a clause that can stand alone is better left as it is."""
    may_stay = response.stalled.is_set() and stands_alone(response.text)
    if not (may_stay or ends_sentence(response.text)):
        say(phrases.SENTENCE_ENDING, response)


def announce(announcement: Announcement, response: FinalResponse) -> None:
    say(news.lead_in(announcement), response)
    is_to_them = announcement.news in (News.REPLY, News.ANSWER)
    say(announcement.text, response, Origin.FREE if is_to_them else Origin.PUBLIC)
